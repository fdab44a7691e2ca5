"""`ernie-drop score`: exact match and F1, and the report."""

import argparse
import json
from collections.abc import Sequence

from .console import complain, counted, printable
from .inputs import read_passages
from .outputs import check_destination, whole_file
from .predictions import pair, read_predictions
from .torchless import readers

_UNOFFICIAL = (
    "Not the official score: the gold file holds the Hub's flattened validation answers. "
    "Score against DROP's own JSON or zip for that."
)


def run(arguments: argparse.Namespace) -> int:
    if arguments.report:
        check_destination(arguments.report, [arguments.predictions, arguments.gold, arguments.context_file])
    predictions = read_predictions(arguments.predictions, arguments.predictions_encoding)
    passages = read_passages(arguments.gold, arguments)
    questions = [question for passage in passages for question in passage.questions]
    if not any(question.answers for question in questions):
        raise ValueError(f"{arguments.gold}: there are no gold answers")
    paired = pair(questions, predictions)

    from .report import Case, render_report  # With scipy, which bad input need not wait for.
    from .torchless import scores

    results = scores.score_questions(questions, paired)
    is_official = not readers.has_flattened_answers(arguments.gold, arguments.encoding)
    known = {question.id for question in questions}
    missing = [result.id for result in results if result.missing]
    unknown = [name for name in predictions if name not in known]
    summary = scores.summarise(results)
    notes = [] if is_official else [_UNOFFICIAL]
    if missing:
        notes.append(
            f"{counted(len(missing), 'question')} with no prediction, counted as wrong: {_some(missing)}"
        )
    if unknown:
        notes.append(
            f"{counted(len(unknown), 'prediction')} for no gold question, left out: {_some(unknown)}"
        )
    if arguments.report:
        contexts = (passage.context for passage in passages for _ in passage.questions)
        cases = [Case(*parts) for parts in zip(contexts, questions, paired, results, strict=True)]
        title = f"{arguments.predictions.name} against {arguments.gold.name}"
        with whole_file(arguments.report) as stream:
            stream.write(render_report(title, summary, cases, notes))
    if arguments.json:
        print(json.dumps(summary | {"official": is_official, "missing_ids": missing, "unknown_ids": unknown}))
    else:
        # The notes give the missing predictions, with their ids.
        table = scores.format_summary(summary | {"missing": 0}).replace("\x1b", "\\x1b")
        print("\n\n".join([table, *map(printable, notes)]))
    if arguments.report:
        complain(f"wrote {arguments.report}")
    return 0


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
