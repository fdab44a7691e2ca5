"""What the network chooses: an operation, and the places in the text that it applies to."""

import operator
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from .program_errors import ImpossibleProgram
from .text_dates import Date, find_dates
from .text_numbers import Number, find_numbers

Found = TypeVar("Found", Number, Date)


@dataclass(frozen=True, order=True)
class Place:
    """A character range of the `context` or the `question`."""

    source: str
    start: int
    end: int


@dataclass(frozen=True)
class Operand:
    """One item, a set, or one `pick` from a set. `cue` is where the question names it."""

    items: tuple[Place, ...]
    pick: str = "direct"
    cue: Place | None = None


@dataclass(frozen=True)
class Bound:
    """A threshold in the question, which the members of every set must pass."""

    relation: str
    limit: Place


@dataclass(frozen=True)
class Program:
    """`spans` are the answer's candidates: plain spans, a comparison's options, or the items' owners."""

    operation: str
    operands: tuple[Operand, ...] = ()
    spans: tuple[Place, ...] = ()
    bounds: tuple[Bound, ...] = ()
    scale: str = ""
    tally: int = 0


@dataclass(frozen=True)
class Pick:
    """The item of a given rank, once a set is sorted by `value`, `date` or `place` in the text."""

    order: str
    descending: bool
    rank: int


PICKS = {
    "largest": Pick("value", True, 0),
    "second_largest": Pick("value", True, 1),
    "third_largest": Pick("value", True, 2),
    "smallest": Pick("value", False, 0),
    "second_smallest": Pick("value", False, 1),
    "earliest": Pick("date", False, 0),
    "latest": Pick("date", True, 0),
    "first": Pick("place", False, 0),
    "second": Pick("place", False, 1),
    "third": Pick("place", False, 2),
    "last": Pick("place", True, 0),
    "second_last": Pick("place", True, 1),
}
PICK_NAMES = ("direct", *PICKS)

RELATIONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
}

# "/million" answers in millions; "*thousand" expands figures that are given "in thousands".
SCALES = {
    "": Decimal(1),
    "/thousand": Decimal("1e-3"),
    "/million": Decimal("1e-6"),
    "/billion": Decimal("1e-9"),
    "*thousand": Decimal(1000),
    "*million": Decimal(1000000),
}


def date_order(date: Date) -> tuple[int, int, int]:
    """A sort key. A missing month or day sorts as the middle of its year or month."""
    return (date.year or 0, date.month or 6, date.day or 15)


def _overlapping(found: Sequence[Found], start: int, end: int) -> Found | None:
    index = bisect_right(found, start, key=lambda item: item.end)
    return found[index] if index < len(found) and found[index].start < end else None


class Text:
    """A string with the numbers and dates read from it."""

    def __init__(self, string: str) -> None:
        self.string = string

    @cached_property
    def numbers(self) -> list[Number]:
        return find_numbers(self.string)

    @cached_property
    def dates(self) -> list[Date]:
        return find_dates(self.string)

    @cached_property
    def scales(self) -> frozenset[str]:
        """The scales whose word occurs here; no answer is given in a unit that nobody mentions."""
        lowered = " ".join(self.string.lower().split())
        return frozenset(
            scale
            for scale in SCALES
            if (f"in {scale[1:]}s" if scale.startswith("*") else scale[1:]) in lowered
        )

    def date_at(self, mention: Place) -> Date | None:
        return _overlapping(self.dates, mention.start, mention.end)

    def number_at(self, mention: Place) -> Number | None:
        return _overlapping(self.numbers, self.anchor(mention), mention.end)

    def anchor(self, mention: Place) -> int:
        """The offset that the network points at to mean this mention: a date is named by its year."""
        date = _overlapping(self.dates, mention.start, mention.start + 1)
        if date and mention.start <= date.anchor < mention.end:
            return date.anchor
        number = _overlapping(self.numbers, mention.start, mention.start + 2)
        return number.start if number and number.start < mention.end else mention.start
