"""Keeps the likeliest few choices at each step of decoding."""

import heapq
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Choice = TypeVar("Choice")
Weighted = list[tuple[float, Choice]]


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


@dataclass(frozen=True)
class Beam:
    """Keeps at most `width` choices at each step, none less likely than `floor` times the best."""

    width: int
    floor: float

    def likeliest(self, probabilities: np.ndarray, factor: int = 1) -> Weighted[int]:
        order = np.argsort(-probabilities, kind="stable")[: self.width * factor].tolist()
        return self.prune([(float(probabilities[index]), index) for index in order], factor)

    def prune(self, choices: Weighted[Choice], factor: int = 1) -> Weighted[Choice]:
        best = heapq.nlargest(self.width * factor, choices, key=lambda pair: pair[0])
        return [pair for pair in best if pair[0] > best[0][0] * self.floor]
