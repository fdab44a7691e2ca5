"""`ernie-drop score`: exact match and F1, and the report."""

import argparse
import json
from collections.abc import Sequence

from modeling_ernie.data.readers import has_flattened_answers, is_drop_file
from modeling_ernie.evaluation import scores
from modeling_ernie.evaluation.by_value import score_as_written
from modeling_ernie.evaluation.official import score_answer

from .console import complain, counted, printable
from .inputs import open_source
from .outputs import check_destination, whole_file
from .predictions import pair, read_predictions
from .report import Case, render_report

_METRICS = {
    "official": (score_answer, "Metric: DROP's official one, which ignores signs."),
    "value": (score_as_written, "Metric: numbers by value and sign, and other answers as in DROP."),
}
_UNOFFICIAL = (
    "Not the official score: the gold file holds the Hub's flattened validation answers. "
    "Score against DROP's own JSON or zip for that."
)


def run(arguments: argparse.Namespace) -> int:
    if arguments.report:
        check_destination(arguments.report, [arguments.predictions, arguments.gold, *arguments.context_files])
    predictions = read_predictions(arguments.predictions, arguments.predictions_encoding)
    gold = open_source(arguments.gold, arguments)
    passages = gold.passages()
    questions = [question for passage in passages for question in passage.questions]
    if not any(question.answers for question in questions):
        raise ValueError(f"{arguments.gold}: there are no gold answers")
    paired = pair(questions, predictions)
    metric_name = arguments.metric or ("official" if is_drop_file(gold.path, gold.encoding) else "value")
    metric, metric_note = _METRICS[metric_name]
    results = scores.score_questions(questions, paired, metric)
    is_flattened = has_flattened_answers(gold.path, gold.encoding)
    known = {question.id for question in questions}
    missing = [result.id for result in results if result.missing]
    unknown = [name for name in predictions if name not in known]
    summary = scores.summarise(results)
    notes = [_UNOFFICIAL] if is_flattened else []
    if unlabelled := [question.id for question in questions if not question.answers]:
        notes.append(
            f"{counted(len(unlabelled), 'question')} with a blank gold answer, counted as wrong: "
            f'{_some(unlabelled)}. In DROP\'s layout, "no answer" is {{"spans": []}}.'
        )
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
            stream.write(render_report(title, summary, cases, metric_note, notes))
    if arguments.json:
        summary |= {"metric": metric_name, "official": metric_name == "official" and not is_flattened}
        print(json.dumps(summary | {"missing_ids": missing, "unknown_ids": unknown}))
    else:
        # The notes give the missing predictions, with their ids.
        table = scores.format_summary(summary | {"missing": 0}).replace("\x1b", "\\x1b")
        print("\n\n".join([table, metric_note, *map(printable, notes)]))
    if arguments.report:
        complain(f"wrote {arguments.report}")
    return 0


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
