"""A text with all that is read from it, and places in it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from .text_dates import Date, find_dates
from .text_identifiers import find_identifiers
from .text_layout import Layout, read_layout
from .text_numbers import Number
from .text_quantities import read_quantities
from .text_units import UnitName, find_unit_names

Found = TypeVar("Found", Number, Date, UnitName)
_END = attrgetter("end")


@dataclass(frozen=True, order=True)
class Place:
    """A character range of the `context` or the `question`."""

    source: str
    start: int
    end: int


def _overlapping(found: Sequence[Found], start: int, end: int) -> Found | None:
    index = bisect_right(found, start, key=_END)
    return found[index] if index < len(found) and found[index].start < end else None


class Text:
    """`day_first` settles dates such as 05/03/2024 where the text does not."""

    def __init__(self, string: str, day_first: bool | None = None) -> None:
        self.string, self.day_first = string, day_first

    @cached_property
    def layout(self) -> Layout:
        return read_layout(self.string)

    @cached_property
    def numbers(self) -> list[Number]:
        return read_quantities(self.layout)

    @cached_property
    def dates(self) -> list[Date]:
        return find_dates(self.layout.closed, self.day_first, self.layout.column_headers)

    @cached_property
    def identifiers(self) -> list[tuple[int, int]]:
        return find_identifiers(self.layout.plain)

    @cached_property
    def unit_names(self) -> list[UnitName]:
        return find_unit_names(self.layout.plain)

    @cached_property
    def lowered(self) -> str:
        return self.string.lower()

    def quote(self, place: Place) -> str:
        """A place's words without markup, with line wraps and odd spaces read as plain spaces."""
        return " ".join(self.layout.plain[place.start : place.end].split())

    def date_at(self, place: Place) -> Date | None:
        return _overlapping(self.dates, place.start, place.end)

    def number_at(self, place: Place) -> Number | None:
        return _overlapping(self.numbers, self.anchor(place), place.end)

    def unit_name_at(self, place: Place) -> UnitName | None:
        return _overlapping(self.unit_names, place.start, place.end)

    def anchor(self, place: Place) -> int:
        """The offset that the network points at to mean this place: a date is named by its year."""
        date = _overlapping(self.dates, place.start, place.start + 1)
        if date and place.start <= date.anchor < place.end:
            return date.anchor
        number = _overlapping(self.numbers, place.start, place.start + 2)
        return number.start if number and number.start < place.end else place.start
