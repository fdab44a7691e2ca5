"""Rerun the poster's four rows and its side experiment, and print them beside its figures.

    python -m benchmarks.poster --train_file TRAIN --validation_file DEV --output_dir runs/poster

Any other flag goes to run_drop.py, the same for every row. Rows that are finished are not run again.
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .runs import run_drop
from .tables import print_table

# Exact match and F1, by column.
Figures = dict[str, tuple[float, float]]
COLUMNS = ("overall", "date", "number", "span", "spans")
# Each row's folder, and the flags that follow --poster_heads.
ROWS = {
    "span": (),
    "count": ("count",),
    "count_question_span": ("count", "question_span"),
    "count_add_subtract": ("count", "add_subtract"),
    "number_values": ("count", "add_subtract", "--poster_number_values"),
}
# It runs first, so that a budget that is too small shows early.
FULL_DESIGN = "count_add_subtract"
# The poster gives no figures for its side experiment.
_PUBLISHED = {
    "span": ((24.2, 28.1), (31.3, 36.2), (13.8, 14.3), (47.9, 55.8), (0.0, 20.8)),
    "count": ((26.3, 29.7), (30.8, 34.3), (17.7, 18.0), (46.7, 53.8), (0.0, 20.9)),
    "count_question_span": ((26.3, 29.5), (29.1, 32.1), (16.1, 16.4), (49.9, 56.2), (0.0, 20.6)),
    "count_add_subtract": ((27.6, 30.7), (29.9, 31.2), (17.8, 18.0), (50.7, 56.8), (0.0, 21.0)),
}
POSTER = {row: dict(zip(COLUMNS, pairs, strict=True)) for row, pairs in _PUBLISHED.items()}
# The poster's claim, the row with the change, the row without it, and the columns that show it.
FINDINGS = (
    ("1. count adds 3 to 4 points on numbers", "count", "span", ("number", "overall")),
    ("2. question spans change little", "count_question_span", "count", ("span", "overall")),
    ("3. add/subtract adds little", "count_add_subtract", "count", ("number", "overall")),
    ("3. the numbers' values do not help it", "number_values", "count_add_subtract", ("number", "overall")),
)


def figures_of(summary: Mapping[str, Any]) -> Figures:
    groups = {"overall": summary, **summary["by_type"]}
    return {column: (group["exact_match"], group["f1"]) for column, group in groups.items()}


def difference(table: Mapping[str, Figures], row: str, baseline: str, column: str) -> str | None:
    changed, unchanged = (table.get(name, {}).get(column) for name in (row, baseline))
    if changed is None or unchanged is None:
        return None
    return f"{changed[0] - unchanged[0]:+.1f} / {changed[1] - unchanged[1]:+.1f}"


def _cells(figures: Figures) -> list[str | None]:
    return ["{:.1f} / {:.1f}".format(*figures[column]) if column in figures else None for column in COLUMNS]


def report(results: Mapping[str, Mapping[str, Any]]) -> None:
    """`results` holds each row's `all_results.json`."""
    ours = {row: figures_of(result["validation"]) for row, result in results.items()}
    train, validation = results["span"]["train"], results["span"]["validation"]
    print(
        f"\n{train['started_from']}, trained on {train['data']} ({train['questions']:,} questions) "
        f"and scored on {validation['data']} ({validation['count']:,} questions)"
    )
    if not validation["official"]:
        print("The validation answers are the Hub's flattened ones, so these are not official scores.")
    budget = ("steps", "kept_step", "questions_seen", "without_derivation", "seconds")
    print_table(
        ("row", *(key.replace("_", " ") for key in budget)),
        [(row, *(result["train"][key] for key in budget)) for row, result in results.items()],
    )
    print_table(
        ("EM / F1", *COLUMNS),
        [
            (label, *_cells(table[row]))
            for row in results
            for label, table in ((row, ours), ("  the poster", POSTER))
            if row in table
        ],
    )
    print_table(
        ("the poster's finding", "answers", "change in EM / F1", "on the poster"),
        [
            (claim, column, *(difference(table, row, baseline, column) for table in (ours, POSTER)))
            for claim, row, baseline, columns in FINDINGS
            for column in columns
        ],
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--train_file", nargs="+", required=True)
    parser.add_argument("--validation_file", required=True)
    parser.add_argument("--output_dir", type=Path, required=True, help="gets a folder for each row")
    arguments, flags = parser.parse_known_args(argv)
    if any(flag.startswith("--poster_") for flag in flags):
        parser.error("each row sets --poster_heads and --poster_number_values itself")
    flags += ["--train_file", *arguments.train_file, "--validation_file", arguments.validation_file]
    results = {
        row: run_drop(
            arguments.output_dir / row, [*flags, "--preset", "poster", "--poster_heads", *ROWS[row]]
        )
        for row in sorted(ROWS, key=lambda row: row != FULL_DESIGN)
    }
    report({row: results[row] for row in ROWS})


if __name__ == "__main__":
    main()
