"""Exact match and F1 as DROP's official script computes them, quirks included.

Signs are invisible ("-7" matches "7"), "12.5%" loses its point, and "nan" is a number.
"""

import re
import string
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

_ARTICLE = re.compile(r"\b(?:a|an|the)\b")
_DROP_PUNCTUATION = str.maketrans("", "", string.punctuation)


def normalise_span(span: str) -> str:
    words = []
    for piece in re.split("[ -]", span.lower()):
        if not _is_number(piece):
            piece = piece.translate(_DROP_PUNCTUATION)
        if _is_number(piece):
            piece = str(float(piece))
        words += _ARTICLE.sub(" ", piece).split()
    return " ".join(words)


def as_spans(answer: object, name: str) -> list[str]:
    """Check that an answer is a list of strings. A bare string is one span, not its letters."""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, str):
        return [answer]
    if not isinstance(answer, list | tuple) or not all(isinstance(span, str) for span in answer):
        raise ValueError(f"{name} must be a string or a list of strings, not {answer!r:.80}")
    return list(answer)


def score_answer(prediction: Sequence[str], gold: Sequence[str]) -> tuple[float, float]:
    """Return exact match and F1, from 0 to 1. An empty gold is matched only by an empty prediction."""
    predicted = [normalise_span(span) for span in as_spans(prediction, "prediction")]
    expected = [normalise_span(span) for span in as_spans(gold, "gold")]
    exact_match = float(set(predicted) == set(expected) and len(predicted) == len(expected))
    if not predicted or not expected:
        return exact_match, exact_match
    pair_f1 = np.array([[_span_f1(guess, truth) for guess in predicted] for truth in expected])
    rows, columns = linear_sum_assignment(-pair_f1)
    paired = np.zeros(max(pair_f1.shape))
    paired[rows] = pair_f1[rows, columns]
    # NumPy's rounding, as in the official script: Python's differs on some halves.
    return exact_match, float(np.round(paired.mean(), 2))


Metric = Callable[[Sequence[str], Sequence[str]], tuple[float, float]]


def score_best(
    prediction: Sequence[str], golds: Sequence[Sequence[str]], metric: Metric = score_answer
) -> tuple[float, float, int]:
    """Return the best exact match and the best F1 over the golds, and the index of the best gold.

    Blank golds are skipped, and of equally good ones the last counts.
    """
    best_match, best_f1, best_index = 0.0, 0.0, 0
    for index, gold in enumerate(golds):
        if gold and not gold[0].strip():
            continue
        exact_match, f1 = metric(prediction, gold)
        best_match, best_f1 = max(best_match, exact_match), max(best_f1, f1)
        if (exact_match, f1) == (best_match, best_f1):
            best_index = index
    return best_match, best_f1, best_index


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _span_f1(predicted: str, expected: str) -> float:
    predicted_words, expected_words = set(predicted.split()), set(expected.split())
    shared = predicted_words & expected_words
    if any(map(_is_number, expected_words)) and not any(map(_is_number, shared)):
        return 0.0
    precision = len(shared) / len(predicted_words) if predicted_words else 1.0
    recall = len(shared) / len(expected_words) if expected_words else 1.0
    return 2 * precision * recall / (precision + recall) if precision or recall else 0.0
