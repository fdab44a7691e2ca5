"""Keeps the likeliest few choices at each step of decoding."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from operator import itemgetter
from typing import Any, TypeVar, cast

import numpy as np

Choice = TypeVar("Choice")
Outcome = TypeVar("Outcome")
Method = TypeVar("Method", bound=Callable[..., Any])
Weighted = list[tuple[float, Choice]]
_CHANCE = itemgetter(0)


def remembered(method: Method) -> Method:
    """Keeps a method's results for as long as its object lives. Many programs share each choice."""
    name = f"_known_{method.__name__}"

    @wraps(method)
    def recall(self: object, *arguments: object) -> object:
        known = vars(self).setdefault(name, {})
        if (found := known.get(arguments)) is None:
            found = known[arguments] = method(self, *arguments)
        return found

    return cast(Method, recall)


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


@dataclass(frozen=True)
class Beam:
    """Keeps at most `width` choices at each step, none less likely than `floor` times the best."""

    width: int
    floor: float

    def likeliest(self, probabilities: np.ndarray, factor: int = 1) -> Weighted[int]:
        order = (-probabilities).argsort(kind="stable")[: self.width * factor]
        return self._above_floor(list(zip(probabilities[order].tolist(), order.tolist(), strict=True)))

    def prune(self, choices: Weighted[Choice], factor: int = 1) -> Weighted[Choice]:
        return self._above_floor(sorted(choices, key=_CHANCE, reverse=True)[: self.width * factor])

    def _above_floor(self, best: Weighted[Choice]) -> Weighted[Choice]:
        return [pair for pair in best if pair[0] > best[0][0] * self.floor]


def likeliest_first(
    choices: Iterable[tuple[float, Choice]], follow: Callable[[Choice], Iterable[tuple[float, Outcome]]]
) -> Iterator[tuple[float, Outcome]]:
    """The outcomes of choices, which come likeliest first too.

    No outcome is likelier than its choice, so each choice is followed only when its turn comes.
    """
    waiting: Weighted[Outcome] = []
    for chance, choice in choices:
        while waiting and waiting[0][0] >= chance:
            yield waiting.pop(0)
        waiting += [(chance * share, outcome) for share, outcome in follow(choice)]
        waiting.sort(key=_CHANCE, reverse=True)
    yield from waiting
