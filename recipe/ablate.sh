#!/usr/bin/env bash
# What each ingredient of the training data is worth: equal short runs, from real questions alone upwards.
# Usage: recipe/ablate.sh DROP_TRAIN DROP_DEV XQUAD TATQA EVERYDAY OUTPUT_DIR [ROW...]
set -euo pipefail
drop=$1 dev=$2 xquad=$3 tatqa=$4 everyday=$5 output=$6
shift 6
here=$(dirname "$0")
[ $# -gt 0 ] || set -- real programs programs+variation programs+sheets programs+generators programs+other \
    programs+variation+sheets+generators+other

for row in "$@"; do
    data=$drop
    if [ "$row" != real ]; then
        data=$output/$row.json
        # shellcheck disable=SC2086  # the row's name lists its ingredients
        python "$here/build_data.py" --drop "$drop" --xquad "$xquad" --tatqa "$tatqa" --output "$data" \
            --size 0.25 --only ${row//+/ }
    fi
    python "$here/../run_drop.py" --model_name_or_path cross-encoder/ms-marco-MiniLM-L12-v2 --num_hidden_layers 8 \
        --train_file "$data" --validation_file "$dev" --max_train_steps 450 --questions_per_passage 96 \
        --head_learning_rate 1e-3 --mixed_precision bf16 --output_dir "$output/$row"
    python "$here/../run_drop.py" --model_name_or_path "$output/$row" --eval_only --validation_file "$everyday" \
        --output_dir "$output/$row-everyday"
done
