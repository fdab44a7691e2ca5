"""Reads any system's predictions, and pairs them with the gold questions."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from modeling_ernie.data.answer_cells import cell_spans
from modeling_ernie.data.columns import is_blank, missing_column
from modeling_ernie.data.records import Question
from modeling_ernie.data.tables import Row, is_table, read_rows
from modeling_ernie.data.text_files import naming_file, read_json

from .outputs import from_text

Prediction = dict[str, Any]
# Each id's predictions in the file's order. None stands for a row that `predict` could not answer.
Predictions = dict[str, list[Prediction | None]]
_ANSWER = ("spans", "answer", "prediction")


def read_predictions(path: Path, encoding: str) -> Predictions:
    with naming_file(path, "--predictions-encoding"):
        if path.suffix.lower() == ".json" and not is_table(path, encoding):
            return _from_drop_json(read_json(path, encoding))
        found: Predictions = {}
        for row in read_rows(path, encoding, [_ANSWER]):
            try:
                found.setdefault(from_text(row.id), []).append(_from_row(row))
            except ValueError as error:
                raise ValueError(f"row {row.number}: {error}") from error
        return found


def _from_drop_json(data: Any) -> Predictions:
    if not isinstance(data, dict):
        raise ValueError("expected a JSON object from each query id to its answer")
    return {
        name: [None if answer is None else {"spans": _spans(answer, f"the answer for {name!r}")}]
        for name, answer in data.items()
    }


def _spans(answer: Any, name: str) -> list[str]:
    spans = answer if isinstance(answer, list) else [answer]
    if not all(isinstance(span, str | int | float) for span in spans):
        raise ValueError(f"{name} must be text or a list of texts; do the predictions come before the gold?")
    spans = [("yes" if span else "no") if isinstance(span, bool) else span for span in spans]
    return [] if spans == [""] else [str(span) for span in spans]  # SQuAD writes no answer as "".


def _from_row(row: Row) -> Prediction | None:
    def cell(*names: str) -> Any:
        value = row.get(names)
        return None if is_blank(value) else from_text(value) if isinstance(value, str) else value

    if row.problem:
        raise ValueError(row.problem)
    if row.name_of(_ANSWER) is None:
        raise missing_column(_ANSWER, row.cells)
    if (answer := cell(*_ANSWER)) is None:
        return None
    if isinstance(answer, str):
        answer = list(cell_spans(answer) if answer.startswith("[") else [answer])
    score, evidence = cell("score"), cell("evidence")
    try:
        score = None if score is None else float(score)
    except (TypeError, ValueError):
        raise ValueError(f"the score {score!r} is not a number such as 0.75") from None
    if isinstance(evidence, str) and evidence.startswith("[{"):
        evidence = json.loads(evidence)
    described = {name: cell(name) for name in ("question", "operation", "explanation", "display")}
    return described | {"spans": _spans(answer, "the answer"), "score": score, "evidence": evidence}


def pair(questions: Sequence[Question], predictions: Predictions) -> list[Prediction | None]:
    """Each question's prediction, or None.

    Where an id repeats, its predictions go to its questions in order, among those that quote the same
    question. One prediction serves them all, as it does in the official script.
    """
    seen: Counter[tuple[str, str | None]] = Counter()
    asked = Counter(question.id for question in questions)
    paired: list[Prediction | None] = []
    for question in questions:
        candidates, text = predictions.get(question.id, []), None
        if any(candidate and candidate.get("question") for candidate in candidates):
            text = _words(question.text)
            same = [item for item in candidates if item and _words(item.get("question")) == text]
            if not same and asked[question.id] == 1:
                raise ValueError(
                    f"the prediction for {question.id!r} is not about {question.text!r:.80}; "
                    "give both files the same id column, or the same order"
                )
            candidates = list(same)
        if len(candidates) > asked[question.id] and any(item != candidates[0] for item in candidates):
            raise ValueError(f"there are {len(candidates)} different predictions for {question.id!r}")
        paired.append(candidates[min(seen[question.id, text], len(candidates) - 1)] if candidates else None)
        seen[question.id, text] += 1
    return paired


def _words(text: Any) -> str:
    return " ".join(str(text).casefold().split())
