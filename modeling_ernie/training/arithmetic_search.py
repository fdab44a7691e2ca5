"""Finds the operands on which an operation gives a gold number.

Operations are tried by calling them, on NumPy arrays first, so a new one on numbers or dates needs no
search code. To keep the cost bounded, a passage with many values offers only those nearest to the
question's words.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from ..program_choices import SCALES, ImpossibleProgram
from ..program_executor import round_quotient
from ..program_operations import UNSIGNED, Operation
from ..text_tokens import Feature, TokenizedText

Match = tuple[Operation, str, tuple[int, ...]]
# How many values are offered to an operation of one, two and three operands.
_OFFERED = {1: 2000, 2: 120, 3: 40}
_OFFERED_DATES = 40
# How many values are offered to a set of each size.
_OFFERED_TO_SETS = {1: 120, 2: 60, 3: 40, 4: 26, 5: 18}
_MOST_MATCHES = 48


class ArithmeticSearch:
    def __init__(self, passage: TokenizedText, operations: Sequence[Operation]) -> None:
        self.passage = passage
        self.operations = [op for op in operations if op.returns in ("amount", "number", "quotient")]

    def search(self, gold: Decimal, question: TokenizedText) -> Iterator[Match]:
        """Yields (operation, scale, positions). Skips an operation that fits by many coincidences."""
        numbers, dates = (self._offered(kind, question) for kind in ("numbers", "dates"))
        mentioned = self.passage.text.scales | question.text.scales
        for operation in self.operations:
            kind = operation.operands[0]
            for scale in (scale for scale in SCALES if scale in mentioned) if operation.is_scalable else [""]:
                if kind == "date":
                    found = _match_dates(operation, dates[:_OFFERED_DATES], gold)
                elif kind == "number":
                    found = _match_numbers(operation, numbers, gold, SCALES[scale])
                elif kind == "numbers":
                    found = _match_sets(
                        operation, [pair for pair in numbers if pair[0] >= 0], gold, SCALES[scale]
                    )
                else:
                    continue
                matches = list(itertools.islice(found, _MOST_MATCHES + 1))
                if len(matches) <= _MOST_MATCHES or (kind != "numbers" and len(operation.operands) < 3):
                    yield from ((operation, scale, positions) for positions in matches)

    def _offered(self, kind: str, question: TokenizedText) -> list[tuple[int, Any]]:
        """(position, value) pairs: the question's, then the passage's by how much of the question is near."""
        stems = self.passage.table[:, Feature.STEM]
        asked = np.isin(stems, question.table[:, Feature.STEM]) & (stems > 0)
        _, which, counts = np.unique(stems, return_inverse=True, return_counts=True)
        nearness = np.convolve(asked / counts[which], np.hanning(41))[20:]
        values = sorted(getattr(self.passage, kind).items(), key=lambda pair: -nearness[pair[0]])
        return [(-1 - token, value) for token, value in getattr(question, kind).items()] + values


def _gives(operation: Operation, operands: Sequence[Any], gold: Decimal, scale: Decimal) -> bool:
    try:
        value = Decimal(operation.compute(*operands)) * scale
    except (ArithmeticError, ImpossibleProgram):
        return False
    value = abs(value) if operation.name in UNSIGNED else value
    return (round_quotient(value) if operation.returns == "quotient" else value) == gold


def _near(operation: Operation, results: np.ndarray, gold: Decimal, scale: Decimal) -> np.ndarray:
    """A generous floating-point filter, ahead of the exact check."""
    results = np.abs(results) if operation.name in UNSIGNED else results
    slack = 0.0051 if operation.returns == "quotient" else 1e-6
    return np.abs(results * float(scale) - float(gold)) <= slack + 1e-9 * abs(float(gold))


def _match_numbers(
    operation: Operation, numbers: list[tuple[int, Any]], gold: Decimal, scale: Decimal
) -> Iterator[tuple[int, ...]]:
    arity = len(operation.operands)
    values = np.array([float(number.value) for _, number in numbers[: _OFFERED[arity]]])
    with np.errstate(all="ignore"):
        close = _near(operation, operation.compute(*np.ix_(*[values] * arity)), gold, scale)
    for indices in np.argwhere(close).tolist():
        if len(set(indices)) == arity and _gives(
            operation, [numbers[i][1].value for i in indices], gold, scale
        ):
            yield tuple(numbers[index][0] for index in indices)


@functools.cache
def _subsets(count: int, size: int) -> np.ndarray:
    return np.array(list(itertools.combinations(range(count), size)), np.int16).reshape(-1, size)


def _match_sets(
    operation: Operation, numbers: list[tuple[int, Any]], gold: Decimal, scale: Decimal
) -> Iterator[tuple[int, ...]]:
    values = np.array([float(number.value) for _, number in numbers])
    for size, offered in _OFFERED_TO_SETS.items():
        subsets = _subsets(min(offered, len(values)), size)
        close = _near(operation, operation.compute(list(values[subsets.T])), gold, scale)
        for indices in subsets[close].tolist():
            if _gives(operation, [[numbers[index][1].value for index in indices]], gold, scale):
                yield tuple(numbers[index][0] for index in indices)


def _match_dates(
    operation: Operation, dates: list[tuple[int, Any]], gold: Decimal
) -> Iterator[tuple[int, ...]]:
    if gold != gold.to_integral_value():
        return
    for pairs in itertools.permutations(dates, len(operation.operands)):
        if _gives(operation, [date for _, date in pairs], gold, Decimal(1)):
            yield tuple(position for position, _ in pairs)
