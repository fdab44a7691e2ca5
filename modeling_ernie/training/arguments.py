"""The flags of `run_drop.py`, named as in transformers' example scripts."""

import argparse
import math
from collections.abc import Callable, Sequence
from pathlib import Path

POSTER_HEADS = {"count": "tally", "question_span": "question_span", "add_subtract": "signed_sum"}


def _at_least(minimum: float, kind: type = int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not minimum <= (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}, and finite")
        return value

    return number


def parse_arguments(argv: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="run_drop.py", description="Train or evaluate Ernie.", allow_abbrev=False
    )
    count, amount = _at_least(1), _at_least(0, float)

    add = parser.add_argument_group("model").add_argument
    add("--model_name_or_path", help="an encoder or an Ernie checkpoint (default: the bundled model)")
    add("--joint", action="store_true", help="from an encoder: read the passage anew with each question")
    add(
        "--operations",
        nargs="+",
        metavar="NAME",
        help="names or formulas to choose among, beside those of the training data's programs",
    )
    add("--num_hidden_layers", type=count, help="from an encoder: keep only its lowest layers")
    add("--dropout", type=amount, default=0.0, help="from an encoder: its dropout rate (default: 0)")

    add = parser.add_argument_group("the poster's experiment").add_argument
    add("--preset", choices=("poster",), help="the original design (default encoder: BERT-base)")
    add(
        "--poster_heads",
        nargs="*",
        choices=POSTER_HEADS,
        help="beside the span head (default: count add_subtract)",
    )
    add(
        "--poster_number_values",
        action="store_true",
        help="feed the numbers' values to the add/subtract head",
    )

    add = parser.add_argument_group("data").add_argument
    add(
        "--train_file", nargs="+", type=Path, help="DROP's JSON or zip, the Hub's layout, SQuAD's, or a table"
    )
    add("--validation_file", type=Path, help="likewise; a zip given to --train_file supplies its dev split")
    add("--dataset_name", help="a dataset in the layout of ucinlp/drop, the default when no file is given")
    add("--encoding", default="utf-8-sig", help="of the text files (default: UTF-8)")
    add("--max_train_samples", type=count, help="train on the first passages, up to this many questions")
    add("--max_eval_samples", type=count, help="evaluate on the first passages, up to this many questions")
    add(
        "--replay_ratio",
        type=amount,
        help="general questions to mix in for each of yours (default: 1 from an Ernie model, else 0)",
    )
    add("--preprocessing_num_workers", type=count)

    add = parser.add_argument_group("training").add_argument
    add("--eval_only", action="store_true", help="score the model without training it")
    add("--num_train_epochs", type=count, default=3)
    add("--max_train_steps", type=count, help="overrides --num_train_epochs")
    add(
        "--max_train_minutes",
        type=_at_least(1e-3, float),
        help="a time budget; the learning rate decays within it",
    )
    add("--per_device_train_batch_size", type=count, default=2, help="passages (default: 2)")
    add("--tokens_per_batch", type=count, help="pack each batch to about this many tokens instead")
    add(
        "--questions_per_passage",
        type=count,
        default=16,
        help="a passage with more is read again (default: 16)",
    )
    add("--per_device_eval_batch_size", type=count, default=32, help="questions (default: 32)")
    add("--gradient_accumulation_steps", type=count, default=1)
    add("--learning_rate", type=amount, help="the encoder's (default: 1.5e-4 from an encoder, else 3e-5)")
    add("--head_learning_rate", type=amount, help="(default: 5 times --learning_rate)")
    add("--warmup_ratio", type=amount, default=0.05)
    add("--final_rate_ratio", type=amount, default=0.0, help="the share of the learning rate left at the end")
    add("--weight_decay", type=amount, default=0.01)
    add("--max_grad_norm", type=amount, default=1.0)
    add("--mixed_precision", choices=("no", "bf16", "fp16"), help="(default: accelerate's setting)")
    add("--seed", type=_at_least(0), default=42)

    add = parser.add_argument_group("output").add_argument
    add("--output_dir", type=Path, required=True)
    add("--overwrite_output_dir", action="store_true", help="replace an earlier run")
    add("--resume_from_checkpoint", help="a step folder, or 'latest' for the newest in --output_dir")
    add("--checkpointing_steps", type=count, default=500)
    add("--eval_steps", type=count, default=2000, help="the best evaluated model is the one kept")
    add("--logging_steps", type=count, default=50)
    add(
        "--fit_calibration",
        action="store_true",
        help="fit the score's three parameters on the validation data",
    )
    add("--save_dtype", choices=("float32", "float16", "int8"), default="float32")
    add("--with_tracking", action="store_true")
    add("--report_to", default="all", help="the tracker to use (default: all that are installed)")
    add("--push_to_hub", action="store_true")
    add("--hub_model_id", help="(default: the name of --output_dir)")
    add("--hub_public", action="store_true", help="make the repo public, even one that is private now")

    arguments = parser.parse_args(argv)
    if arguments.dataset_name and (arguments.train_file or arguments.validation_file):
        parser.error("give --dataset_name or files, not both")
    if arguments.validation_file and not arguments.train_file and not arguments.eval_only:
        parser.error("give --train_file to train, or --eval_only to score")
    if arguments.eval_only and arguments.resume_from_checkpoint:
        parser.error("to score a run, give it as --model_name_or_path, not --resume_from_checkpoint")
    if not arguments.preset and (arguments.poster_heads is not None or arguments.poster_number_values):
        parser.error("--poster_heads and --poster_number_values need --preset poster")
    if arguments.preset:
        if arguments.operations:
            parser.error("with --preset poster, choose heads with --poster_heads")
        heads = ("count", "add_subtract") if arguments.poster_heads is None else arguments.poster_heads
        arguments.operations = ["span", *(POSTER_HEADS[head] for head in dict.fromkeys(heads))]
        arguments.model_name_or_path = arguments.model_name_or_path or "google-bert/bert-base-uncased"
        arguments.learning_rate = 3e-5 if arguments.learning_rate is None else arguments.learning_rate
        arguments.joint = True
    return arguments
