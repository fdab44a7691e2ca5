#!/usr/bin/env bash
# Rebuilds the bundled checkpoint. Run it again after an interruption, and it resumes.
# Usage: recipe/train.sh DATA START_MODEL OUTPUT_DIR [RUN_DROP_FLAG...]
set -euo pipefail
data=$(realpath "$1") model=$(realpath "$2") output=$(realpath -m "$3")
shift 3
flags=("$@")
cd "$(dirname "$0")/.."

# stage NUMBER "SOURCE=THOUSANDS ..." RUN_DROP_FLAG...
stage() {
    local folder=$output/stage$1
    # shellcheck disable=SC2086  # the amounts are separate words
    [ -f "$folder.json" ] ||
        python -m recipe.build_data --data "$data" --output "$folder.json" --uses "$output/uses.json" --seed "$1" $2
    [ -f "$folder/model.safetensors" ] ||
        python run_drop.py --model_name_or_path "$model" --train_file "$folder.json" --num_train_epochs 1 \
            --questions_per_passage 96 --checkpointing_steps 100 --resume_from_checkpoint latest \
            --output_dir "$folder" "${@:3}" "${flags[@]}"
    model=$folder
}

read -ra operations < <(python -c "from modeling_ernie.program_operations import DEFAULT_OPERATIONS as names; print(*names)")
stage 1 "documents=600 sheets=110 plain=40 drop=70 everyday=130 tatqa=120 wtq=40 gsm8k=20 finqa=10" \
    --operations "${operations[@]}" --tokens_per_batch 1100 \
    --learning_rate 1.2e-4 --head_learning_rate 8e-4 --warmup_ratio 0.04 --final_rate_ratio 0.9
stage 2 "documents=1000 written=200 drop=380 sheets=300 tatqa=230 everyday=80 plain=80 wtq=120 gsm8k=40 finqa=20" \
    --tokens_per_batch 900 --gradient_accumulation_steps 2 \
    --learning_rate 1.4e-4 --head_learning_rate 9e-4 --warmup_ratio 0.02 --final_rate_ratio 0.65
stage 3 "documents=780 written=170 drop=150 sheets=260 tatqa=130 everyday=30 plain=20 wtq=40" \
    --tokens_per_batch 900 --gradient_accumulation_steps 2 \
    --learning_rate 1e-4 --head_learning_rate 6e-4 --warmup_ratio 0.02 --final_rate_ratio 0
stage 4 "sentences=36 written=18 drop=10 sheets=16 tatqa=5 everyday=4" \
    --tokens_per_batch 600 --gradient_accumulation_steps 2 --replay_ratio 0 \
    --learning_rate 3e-5 --head_learning_rate 2e-4 --warmup_ratio 0.1
long=(--tokens_per_batch 1500 --gradient_accumulation_steps 2 --replay_ratio 0)
short=(--tokens_per_batch 1100 --gradient_accumulation_steps 2 --replay_ratio 0)
stage 5 "documents=2400 written=600 drop=900 sheets=650 tatqa=330 sentences=80 everyday=100 plain=200 wtq=170 gsm8k=60 finqa=20" \
    "${long[@]}" --learning_rate 1.5e-4 --head_learning_rate 8e-4 --warmup_ratio 0.03 --final_rate_ratio 0.8
stage 6 "documents=1650 written=290 drop=1200 sheets=540 tatqa=220 sentences=30 everyday=60 plain=150 wtq=110 gsm8k=30" \
    "${long[@]}" --learning_rate 1.2e-4 --head_learning_rate 6.5e-4 --warmup_ratio 0.015 --final_rate_ratio 0
stage 7 "sentences=15 everyday=25 written=30 sheets=50 documents=70 drop=40 boolq=35" \
    "${short[@]}" --learning_rate 2e-5 --head_learning_rate 1.2e-4 --warmup_ratio 0.1
stage 8 "documents=1750 written=290 drop=970 sheets=520 tatqa=220 sentences=25 everyday=50 plain=200 wtq=100 gsm8k=70 boolq=40" \
    "${long[@]}" --learning_rate 1.4e-4 --head_learning_rate 7e-4 --warmup_ratio 0.03 --final_rate_ratio 0.75
stage 9 "documents=1600 written=450 written=300 drop=970 sheets=520 tatqa=220 sentences=25 everyday=40 plain=350 wtq=80 gsm8k=30 boolq=50" \
    "${long[@]}" --learning_rate 1.1e-4 --head_learning_rate 5.5e-4 --warmup_ratio 0.015 --final_rate_ratio 0
stage 10 "written=22 written=22 written=22 written=60 documents=170 drop=120 sheets=90 tatqa=25 plain=25 sentences=10 everyday=10 boolq=15" \
    "${short[@]}" --learning_rate 2e-5 --head_learning_rate 2.5e-4 --warmup_ratio 0.1

second=(python -m recipe.train_second_look --data "$data" --output "$output/second_look")
[[ ${flags[*]} != *bf16* ]] || second+=(--bf16)
"${second[@]}" --stage 1 --last-step 600 --final-rate 0.9
"${second[@]}" --stage 2 --last-step 1400 --final-rate 0
"${second[@]}" --stage 3 --last-step 1440 --final-rate 1
"${second[@]}" --stage 3 --last-step 2600 --final-rate 0.7
"${second[@]}" --stage 3 --last-step 3800 --final-rate 0.5
"${second[@]}" --stage 3 --last-step 5100 --final-rate 0
"${second[@]}" --stage 4 --last-step 5130 --final-rate 0.3
"${second[@]}" --stage 4 --last-step 5480 --final-rate 0
"${second[@]}" --stage 5 --last-step 5520 --final-rate 0.8
"${second[@]}" --stage 5 --last-step 6050 --final-rate 0.8
"${second[@]}" --stage 5 --last-step 8150 --final-rate 0.64
"${second[@]}" --stage 5 --last-step 14400 --final-rate 0

python -m recipe.build_data --data "$data" --output "$output/held_out.json" --held-out \
    documents=130 written=25 drop=55 sheets=25 tatqa=20 plain=70 boolq=10
assemble=(python -m recipe.assemble --first-look "$output/stage9" --first-look "$model"
    --second-look "$output/second_look/model.safetensors")
"${assemble[@]}" record "$output/held_out.json" "$output/contests.json"
"${assemble[@]}" fit "$output/contests.json" --output "$output/model"
python -m recipe.calibrate --data "$data" "$output/model"
