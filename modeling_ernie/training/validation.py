"""Predicts a split across processes, and fits the score's calibration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from accelerate import Accelerator
from accelerate.utils import gather_object
from scipy.optimize import minimize

from ..answering import Answerer, Prediction, calibrated, calibration_inputs
from ..evaluation.scores import QuestionScore, score_questions
from .sources import Split

# The existing calibration counts as this many questions.
_PRIOR_QUESTIONS = 100
_SPREAD = np.linspace(0.02, 0.98, 25)


def predict(
    accelerator: Accelerator, model: Any, tokenizer: Any, split: Split, batch_size: int
) -> list[Prediction]:
    """One answer per question, in order. Each passage goes to exactly one process."""
    own = list(enumerate(split.passages))[accelerator.process_index :: accelerator.num_processes]
    answerer, answered = Answerer(model.eval(), tokenizer), []
    for index, passage in own:
        try:
            found = answerer.answer(
                [(question.text, passage.context) for question in passage.questions], 1, batch_size
            )
        except ValueError as error:
            raise ValueError(f"Passage {passage.id}: {error}") from error
        answered.append((index, [answers[0] for answers in found]))
    return [
        answer
        for _, answers in sorted(gather_object(answered), key=lambda pair: pair[0])
        for answer in answers
    ]


def score(split: Split, answers: Sequence[Prediction]) -> list[QuestionScore]:
    return score_questions(split.questions, answers, split.metric)


def fit_calibration(
    probabilities: Sequence[float], is_right: Sequence[float], existing: Sequence[float]
) -> list[float]:
    """Beta calibration by maximum likelihood, which stays near the `existing` fit unless the data is ample.

    That fit enters as imagined questions that bear it out: half like the real ones, half of all confidences.
    """
    count, imagined = len(probabilities), [*probabilities, *_SPREAD]
    inputs = np.array([calibration_inputs(p) for p in (*probabilities, *imagined)])
    targets = np.array([*is_right, *(calibrated(p, existing) for p in imagined)])
    half = _PRIOR_QUESTIONS / 2
    weights = np.repeat([1, half / count, half / len(_SPREAD)], [count, count, len(_SPREAD)])

    def loss(parameters: np.ndarray) -> float:
        logits = inputs @ parameters
        return weights @ (np.logaddexp(0, logits) - targets * logits)

    return minimize(loss, existing, bounds=[(0.01, None), (0.01, None), (None, None)]).x.round(4).tolist()
