"""Teach the bundled model a small domain, and print the gain there and the cost on DROP.

    python -m benchmarks.own_data --drop_file DEV --output_dir runs/own_data

The domain is in benchmarks/kiln_logs. Any other flag goes to the run of run_drop.py that fine-tunes.
Runs that are finished are not run again.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from .runs import run_drop
from .tables import print_table

TABLES = Path(__file__).parent / "kiln_logs"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--drop_file", type=Path, required=True, help="questions in DROP's JSON layout")
    parser.add_argument("--output_dir", type=Path, required=True, help="gets a folder for each run")
    parser.add_argument("--model_name_or_path", help="the checkpoint to teach (default: the bundled model)")
    parser.add_argument("--max_eval_samples", help="score only this many of DROP's questions")
    arguments, flags = parser.parse_known_args(argv)
    if not arguments.drop_file.is_file():
        parser.error(f"--drop_file {arguments.drop_file}: no such file")
    folder, taught = arguments.output_dir, arguments.output_dir / "model"
    start = ["--model_name_or_path", arguments.model_name_or_path] if arguments.model_name_or_path else []
    limit = ["--max_eval_samples", arguments.max_eval_samples] if arguments.max_eval_samples else []

    # With no validation file the last step is kept, so the test table has no say in the model.
    train = run_drop(taught, [*start, *flags, "--train_file", TABLES / "train.csv"])["train"]
    # Scores left by an earlier fine-tuning of this folder must not pass for those of the new model.
    version = f"{(taught / 'model.safetensors').stat().st_mtime_ns:x}"
    models = {"before": start, f"after_{version}": ["--model_name_or_path", taught]}
    rows = []
    for name, data in (("kiln_logs", [TABLES / "test.csv"]), ("drop", [arguments.drop_file, *limit])):
        before, after = (
            run_drop(folder / f"{name}_{stage}", [*model, "--eval_only", "--validation_file", *data])[
                "validation"
            ]
            for stage, model in models.items()
        )
        figures = (f"{summary['exact_match']:.1f} / {summary['f1']:.1f}" for summary in (before, after))
        label = name if before["official"] else f"{name} (not DROP's official score)"
        rows.append((label, before["count"], *figures, f"{after['f1'] - before['f1']:+.1f}"))
    print(
        f"\nFine-tuned on {train['questions']} questions ({train['without_derivation']} with no derivation): "
        f"{train['steps']} steps in {train['seconds']:.0f} s"
    )
    print_table(("EM / F1", "questions", "before", "after", "change in F1"), rows)


if __name__ == "__main__":
    main()
