"""Score predictions question by question, and sum them up by answer type, operation and confidence."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from statistics import fmean
from typing import Any

from ..data.records import Question
from .official import Metric, as_spans, score_answer, score_best

CALIBRATION_BINS = 10
COVERAGE_PERCENTS = (50, 80)


@dataclass(frozen=True)
class QuestionScore:
    """Exact match and F1 run from 0 to 1. `type` is the best gold's, and `score` the model's confidence."""

    id: str
    exact_match: float
    f1: float
    type: str
    operation: str | None = None
    score: float | None = None
    missing: bool = False


def score_questions(
    questions: Sequence[Question],
    predictions: Sequence[Mapping[str, Any] | None],
    metric: Metric = score_answer,
) -> list[QuestionScore]:
    """Score each question against the prediction at its position. None counts as wrong."""
    if len(questions) != len(predictions):
        raise ValueError(f"Got {len(predictions)} predictions for {len(questions)} questions")
    return [_score_question(*pair, metric) for pair in zip(questions, predictions, strict=True)]


def _score_question(
    question: Question, prediction: Mapping[str, Any] | None, metric: Metric
) -> QuestionScore:
    # The official script counts a question whose golds are all blank, as wrong.
    types = [answer.type for answer in question.answers] or ["unlabelled"]
    if prediction is None:
        return QuestionScore(question.id, 0.0, 0.0, types[0], missing=True)
    name = f"the prediction for question {question.id!r}"
    if not isinstance(prediction, Mapping) or "spans" not in prediction:
        raise ValueError(f"Expected a mapping with 'spans' as {name}")
    spans = as_spans(prediction["spans"], f"'spans' of {name}")
    score, operation = prediction.get("score"), prediction.get("operation")
    if score is not None and not (isinstance(score, Real) and 0 <= float(score) <= 1):
        raise ValueError(f"'score' of {name} must be a number from 0 to 1, not {score!r}")
    if not isinstance(operation, str | None):
        raise ValueError(f"'operation' of {name} must be a string, not {operation!r}")
    exact_match, f1, best = score_best(spans, [answer.spans for answer in question.answers], metric)
    confidence = None if score is None else float(score)
    return QuestionScore(question.id, exact_match, f1, types[best], operation, confidence)


def summarise(scores: Sequence[QuestionScore]) -> dict[str, Any]:
    """Return a summary that JSON can hold, with every figure from 0 to 100.

    Where predictions have scores, `calibration` covers those predictions, and `coverage` gives the results
    on the most confident share of all questions, those without a score coming last.
    """
    if not scores:
        raise ValueError("There are no questions to score")
    summary = _means(scores) | {
        "missing": sum(score.missing for score in scores),
        "by_type": _grouped(scores, lambda score: score.type),
        "by_operation": _grouped(scores, lambda score: score.operation),
    }
    # The sort is stable and ignores correctness, so ties flatter nobody.
    ranked = sorted(scores, key=lambda score: 1 if score.score is None else -score.score)
    if rated := [score for score in ranked if score.score is not None]:
        summary["calibration"] = _calibration(rated[::-1])
        summary["coverage"] = {
            str(percent): _means(ranked[: math.ceil(len(ranked) * percent / 100)])
            for percent in COVERAGE_PERCENTS
        }
    return summary


def _means(scores: Sequence[QuestionScore]) -> dict[str, Any]:
    return {
        "exact_match": 100 * fmean(score.exact_match for score in scores),
        "f1": 100 * fmean(score.f1 for score in scores),
        "count": len(scores),
    }


def _grouped(scores: Sequence[QuestionScore], key: Callable[[QuestionScore], str | None]) -> dict[str, Any]:
    groups = defaultdict(list)
    for score in scores:
        if (name := key(score)) is not None:
            groups[name].append(score)
    return {
        name: _means(groups[name]) for name in sorted(groups, key=lambda name: (-len(groups[name]), name))
    }


def _calibration(rising: Sequence[QuestionScore]) -> dict[str, Any]:
    """Compare confidence with exact match in bins that hold equally many questions."""
    edges = sorted({len(rising) * index // CALIBRATION_BINS for index in range(CALIBRATION_BINS + 1)})
    bins = [
        {"confidence": 100 * fmean(score.score or 0.0 for score in rising[start:end])}
        | _means(rising[start:end])
        for start, end in zip(edges, edges[1:], strict=False)
    ]
    error = sum(row["count"] * abs(row["confidence"] - row["exact_match"]) for row in bins) / len(rising)
    return {"expected_calibration_error": error, "bins": bins}


def format_summary(summary: Mapping[str, Any]) -> str:
    """Lay a summary out as plain-text tables."""
    tables = {
        "": {"overall": summary},
        "answer type": summary["by_type"],
        "operation": summary["by_operation"],
        "coverage": {f"{percent}%": row for percent, row in summary.get("coverage", {}).items()},
    }
    width = max(len(name) for title, rows in tables.items() for name in (title, *rows))
    blocks = [_table(title, list(rows.items()), width) for title, rows in tables.items() if rows]
    if calibration := summary.get("calibration"):
        blocks.append(
            _table("confidence", [(f"{row['confidence']:.1f}", row) for row in calibration["bins"]], width)
        )
        blocks.append(f"Expected calibration error: {calibration['expected_calibration_error']:.2f} points")
    if summary["missing"]:
        blocks.append(f"Missing predictions, counted as wrong: {summary['missing']}")
    return "\n\n".join(blocks)


def _table(title: str, rows: list[tuple[str, Mapping[str, Any]]], width: int) -> str:
    lines = [
        f"{name:<{width}} {row['exact_match']:7.2f} {row['f1']:7.2f} {row['count']:7d}" for name, row in rows
    ]
    return "\n".join([f"{title:<{width}} {'EM':>7} {'F1':>7} {'count':>7}", *lines])
