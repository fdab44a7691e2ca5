"""Finds the operands on which an operation gives a gold number or date.

A tree is first evaluated on NumPy arrays, and what comes close is then executed, so a new operation needs no
search code. Only shallow trees are searched, since deep ones fit by coincidence. A passage with many values
offers only those nearest to the question's words.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from ..program_choices import Operand, Program, askable_units, mentioned_scales
from ..program_errors import ImpossibleProgram
from ..program_executor import execute, value_of
from ..program_operations import Operation
from ..program_primitives import SCALE_SIZES
from ..program_tree import SLOT_NAMES, Hole, Node
from ..text_features import Feature
from ..text_groups import GROUPS, group_of
from ..text_passage import Place
from ..text_tokens import TokenizedText
from ..text_units import conversion

# How many values are offered to an operation of one, two and three operands.
_OFFERED = {1: 2000, 2: 120, 3: 40}
_OFFERED_DATES = 24
# How many values are offered to a set of each size.
_OFFERED_TO_SETS = {1: 120, 2: 60, 3: 40, 4: 26, 5: 18}
_MOST_MATCHES = 48
_ON_ARRAYS: dict[str, Callable[..., Any]] = {
    "amount": lambda a: a,
    "add": np.add,
    "subtract": np.subtract,
    "gap": lambda a, b: abs(a - b),
    "multiply": np.multiply,
    "divide": np.divide,
    "rate": np.divide,
    "abs": np.abs,
    "percent": lambda a: 100 * a,
    "part": lambda a, b: a * b / 100,
    "remainder": lambda a: 100 - a,
    "add_up": sum,
    "mean": lambda terms: sum(terms) / len(terms),
}


class Offer(NamedTuple):
    """`value` is a number's, as a float."""

    place: Place
    value: float = 0.0
    unit: str = ""


def _on_arrays(tree: Any, operands: Sequence[Any]) -> Any:
    if isinstance(tree, Node):
        return _ON_ARRAYS[tree.primitive](*(_on_arrays(argument, operands) for argument in tree.arguments))
    return operands[SLOT_NAMES.index(tree.name)] if isinstance(tree, Hole) else tree


@functools.cache
def _subsets(count: int, size: int) -> np.ndarray:
    return np.array(list(itertools.combinations(range(count), size)), np.int16).reshape(-1, size)


class ArithmeticSearch:
    def __init__(self, passage: TokenizedText, question: TokenizedText) -> None:
        self.passage, self.question, self.texts = passage, question, (passage.text, question.text)
        self.numbers, self.dates = self._offered("numbers"), self._offered("dates")[:_OFFERED_DATES]

    def numeric(self, operation: Operation, gold: Decimal) -> list[Program]:
        """The programs that give the number; none for an operation that fits by many coincidences."""
        kinds = {(slot.kind, slot.is_set) for slot in operation.slots}
        if kinds == {("date", False)} and len(operation.slots) == 2:
            pairs = itertools.permutations(self.dates, 2)
            found = (each for pair in pairs if self._value(each := _program(operation, pair)) == gold)
        elif (
            set(operation.primitives) <= set(_ON_ARRAYS)
            and len(kinds) == 1
            and len(operation.slots) in _OFFERED
        ):
            found = (each for each in self._close(operation, gold) if self._value(each) == gold)
        else:
            return []
        matches = list(dict.fromkeys(itertools.islice(found, _MOST_MATCHES + 1)))
        is_simple = len(operation.slots) < 3 and not operation.slots[0].is_set
        return matches if len(matches) <= _MOST_MATCHES or is_simple else []

    def dated(self, operation: Operation, is_gold: Callable[[str], bool]) -> Iterator[Program]:
        periods = [offer for offer in self.numbers if offer.unit and conversion(offer.unit, "day")][
            :_OFFERED_DATES
        ]
        dates = self._offered("dates") if len(operation.slots) == 1 else self.dates
        offers = [dates if slot.kind == "date" else periods for slot in operation.slots]
        for chosen in itertools.product(*offers) if len(offers) <= 2 else ():
            try:
                if is_gold(execute(program := _program(operation, chosen), *self.texts).spans[0]):
                    yield program
            except ImpossibleProgram:
                continue

    def _offered(self, kind: str) -> list[Offer]:
        """The question's values, then the passage's by how much of the question is near."""
        stems = self.passage.table[:, Feature.STEM]
        asked = np.isin(stems, self.question.table[:, Feature.STEM]) & (stems > 0)
        _, which, counts = np.unique(stems, return_inverse=True, return_counts=True)
        nearness = np.convolve(asked / counts[which], np.hanning(41))[20:]
        nearest = sorted(getattr(self.passage, kind).items(), key=lambda pair: -nearness[pair[0]])
        return [
            Offer(
                Place(source, found.start, found.end),
                *((float(found.value), found.unit) if kind == "numbers" else ()),
            )
            for source, pairs in (("question", getattr(self.question, kind).items()), ("context", nearest))
            for _, found in pairs
        ]

    def _value(self, program: Program) -> Decimal | None:
        try:
            return value_of(program, *self.texts).rounded()
        except ImpossibleProgram:
            return None

    def _close(self, operation: Operation, gold: Decimal) -> Iterator[Program]:
        """A generous floating-point filter, in each scale and unit that may be asked for."""
        scales = mentioned_scales(*self.texts) if operation.is_amount else [""]
        for (unit, values), scale in itertools.product(self._in_units(operation), scales):
            size = SCALE_SIZES.get(scale[1:], 1)
            for results, choose in self._results(operation, values):
                is_close = np.abs(results / size - float(gold)) <= 0.0051 + 1e-9 * abs(float(gold))
                for indices in np.argwhere(is_close).tolist():
                    if operands := choose(indices):
                        yield Program(operation.name, operands, scale=scale, unit=unit)

    def _in_units(self, operation: Operation) -> Iterator[tuple[Place | None, np.ndarray]]:
        yield None, np.array([offer.value for offer in self.numbers])
        asked = self.question.text
        places = (
            {place for offer in self.numbers for place in askable_units(offer.unit, asked)}
            if operation.is_amount
            else ()
        )
        for place in sorted(places):
            named = asked.unit_name_at(place)
            factors = [
                float(named and offer.unit and conversion(offer.unit, named.name) or 1)
                for offer in self.numbers
            ]
            if set(factors) != {1.0}:
                yield place, np.array([offer.value for offer in self.numbers]) * factors

    def _results(
        self, operation: Operation, values: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Callable[[list[int]], tuple[Operand, ...]]]]:
        """Arrays of results, each with the way from an index in it to the operands."""
        places, arity = [offer.place for offer in self.numbers], len(operation.slots)
        with np.errstate(all="ignore"):
            if not operation.slots[0].is_set:
                results = _on_arrays(operation.tree, np.ix_(*[values[: _OFFERED[arity]]] * arity))
                yield (
                    results,
                    lambda indices: (
                        tuple(Operand((places[i],)) for i in indices) if len(set(indices)) == arity else ()
                    ),
                )
                return
            own = np.flatnonzero([place.source == "context" for place in places])
            sets = [own[_subsets(min(offered, len(own)), size)] for size, offered in _OFFERED_TO_SETS.items()]
            for subsets in [*sets, *self._groups] if arity == 1 else ():
                results = _on_arrays(operation.tree, [list(values[subsets.T])])
                yield (
                    results,
                    lambda indices, subsets=subsets: (  # type: ignore[misc]
                        Operand(tuple(sorted(places[i] for i in subsets[indices[0]]))),
                    ),
                )

    @functools.cached_property
    def _groups(self) -> list[np.ndarray]:
        """Whole columns, rows and lists that are too large to be among the subsets."""
        text = self.passage.text
        own = {
            offer.place.start: index
            for index, offer in enumerate(self.numbers)
            if offer.place.source == "context"
        }
        nearest = [self.numbers[index].place for index in own.values()][: _OFFERED[2]]
        groups = {group_of(text, place, group, "number") for place in nearest for group in GROUPS}
        numbers = (
            [text.number_at(member) for member in group]
            for group in sorted(groups)
            if len(group) > max(_OFFERED_TO_SETS)
        )
        return [
            np.array([[own[each.start] for each in group if each and each.start in own]]) for group in numbers
        ]


def _program(operation: Operation, offers: Sequence[Offer]) -> Program:
    return Program(operation.name, tuple(Operand((offer.place,)) for offer in offers))
