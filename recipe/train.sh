#!/usr/bin/env bash
# Rebuilds the bundled checkpoint. Run it again after an interruption, and it resumes.
# Usage: recipe/train.sh DROP_TRAIN DROP_DEV XQUAD TATQA OUTPUT_DIR [RUN_DROP_FLAG...]
set -euo pipefail
drop=$1 dev=$2 xquad=$3 tatqa=$4 output=$5
shift 5
here=$(dirname "$0")

[ -f "$output/mixture.json" ] ||
    python "$here/build_data.py" --drop "$drop" --xquad "$xquad" --tatqa "$tatqa" --output "$output/mixture.json"

# The encoder's top four layers are left out: trained for ranking, they make all of a text's tokens alike.
python "$here/../run_drop.py" --model_name_or_path cross-encoder/ms-marco-MiniLM-L12-v2 --num_hidden_layers 8 \
    --train_file "$output/mixture.json" --validation_file "$dev" --num_train_epochs 1 --questions_per_passage 96 \
    --head_learning_rate 1e-3 --warmup_ratio 0.03 --mixed_precision bf16 --eval_steps 100000 \
    --fit_calibration --save_dtype float16 --resume_from_checkpoint latest --output_dir "$output/model" "$@"
