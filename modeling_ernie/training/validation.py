"""Predicts a split across processes, and fits the score's calibration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from accelerate import Accelerator
from accelerate.utils import gather_object
from scipy.optimize import minimize

from ..answering import Answerer, Prediction, calibration_inputs
from ..evaluation.scores import QuestionScore, score_questions
from .sources import Split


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
    return score_questions(
        [question for passage in split.passages for question in passage.questions], answers
    )


def fit_calibration(probabilities: Sequence[float], is_right: Sequence[float]) -> list[float]:
    """Beta calibration by maximum likelihood, with a weak pull towards leaving probabilities as they are."""
    inputs, signs = np.array([calibration_inputs(p) for p in probabilities]), 2 * np.array(is_right) - 1
    identity = np.array([1.0, 1.0, 0.0])

    def loss(parameters: np.ndarray) -> float:
        return np.logaddexp(0, -signs * (inputs @ parameters)).sum() + ((parameters - identity) ** 2).sum()

    return minimize(loss, identity, bounds=[(0.01, None), (0.01, None), (None, None)]).x.round(4).tolist()
