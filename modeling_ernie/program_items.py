"""The things that a program points at, and the ways to narrow a set of them."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .program_calendar import in_order, lies_within
from .program_errors import ImpossibleProgram, Refusal
from .program_quantities import Quantity, alike, over_one_period
from .text_addresses import whole_addresses
from .text_dates import Date
from .text_groups import beside, cell_of, entry, is_dated
from .text_money_columns import is_transaction
from .text_number_words import CURRENCY_SIGNS
from .text_passage import Place, Text


@dataclass(frozen=True)
class Pick:
    """The member of a given rank, once a set is sorted by `number`, `date` or the place of each `word`."""

    kind: str
    descending: bool
    rank: int


PICKS = {
    "largest": Pick("number", True, 0),
    "second_largest": Pick("number", True, 1),
    "third_largest": Pick("number", True, 2),
    "smallest": Pick("number", False, 0),
    "second_smallest": Pick("number", False, 1),
    "earliest": Pick("date", False, 0),
    "latest": Pick("date", True, 0),
    "first": Pick("word", False, 0),
    "second": Pick("word", False, 1),
    "third": Pick("word", False, 2),
    "last": Pick("word", True, 0),
    "second_last": Pick("word", True, 1),
}
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
}
_LISTED = re.compile(r", |; ?")


@dataclass(frozen=True)
class Item:
    """A place in its text. With `reads_rival`, an ambiguous date has its other reading."""

    place: Place
    text: Text = field(compare=False)
    reads_rival: bool = field(default=False, compare=False)
    owner: "Item | None" = field(default=None, compare=False)

    @property
    def words(self) -> str:
        return self.text.quote(self.place)

    @property
    def is_cell(self) -> bool:
        return cell_of(self.text, self.place) is not None

    @property
    def uncut(self) -> "Item":
        """With the whole of any address, and with the first sign of "$80–$95"."""
        plain = self.text.layout.plain
        start, end = whole_addresses(plain, self.place.start, self.place.end)
        if start and plain[start - 1] in CURRENCY_SIGNS and plain[start - 1] in plain[start:end]:
            start -= 1
        return replace(self, place=Place(self.place.source, start, end))

    @property
    def entry(self) -> "Item":
        return replace(self, place=entry(self.text, self.place))

    @property
    def number(self) -> Quantity:
        if (number := self.text.number_at(self.place)) is None:
            raise ImpossibleProgram(f"{self.words!r} is not a number")
        return Quantity(
            number.value, (number.unit,) if number.unit else (), (number.per,) if number.per else ()
        )

    @property
    def date(self) -> Date:
        if (date := self.text.date_at(self.place)) is None:
            raise ImpossibleProgram(f"{self.words!r} is not a date")
        date = date.rival if self.reads_rival and date.rival else date
        # A question's offsets say nothing of the order in which the passage tells things.
        return replace(date, start=-1) if self.place.source == "question" else date

    def beside(self, other: "Item") -> "Item":
        """The cell in this item's row and the other's column."""
        if (place := beside(self.text, self.place, other.place)) is None:
            raise ImpossibleProgram(f"{self.words!r} and {other.words!r} are not in one table")
        return replace(self, place=place)


def are_debits(items: Sequence[Item]) -> bool:
    return bool(items) and all(
        (number := item.text.number_at(item.place))
        and number.value < 0
        and is_transaction(item.text, item.place)
        for item in items
    )


def ranks_by_size(items: Sequence[Item]) -> bool:
    """Among debits alone, the largest took the most. A limit such as -100 or 0 means their signs."""
    limits = [item for item in items if item.place.source == "question"]
    members = [item for item in items if item.place.source == "context"]
    return are_debits(members) and all(limit.number.value > 0 for limit in limits)


def _on_one_scale(items: Sequence[Item]) -> Sequence[Quantity]:
    """A table's 30 m and 50 kg rank as written. Its currencies do so only against a bare limit."""
    numbers = [item.number for item in items]
    try:
        return alike(over_one_period(numbers))
    except Refusal:
        limits = [item.number for item in items if not item.is_cell]
        if any(limit.unit for limit in limits) or not limits and any(n.dimension == "money" for n in numbers):
            raise
        return numbers


def sort_keys(items: Sequence[Item], kind: str) -> list[Any]:
    if kind == "number":
        values = [number.value for number in _on_one_scale(items)]
        return [*map(abs, values)] if ranks_by_size(items) else values
    return in_order([item.date for item in items]) if kind == "date" else [item.place for item in items]


def pick(items: Sequence[Item], name: str) -> Item:
    rule = PICKS[name]
    if len(items) <= rule.rank:
        raise ImpossibleProgram(f"the set is too small to have a {name} item")
    keys = sort_keys(items, rule.kind)
    return items[sorted(range(len(items)), key=keys.__getitem__, reverse=rule.descending)[rule.rank]]


def limit_kind(question: Text, limit: Place) -> str:
    """A threshold that is a bare year is compared as a number."""
    date = question.date_at(limit)
    return "date" if date and (date.month or date.seconds is not None) else "number"


def tested_cells(items: Sequence[Item], limit: Item, column: Sequence[Item]) -> dict[Item, Item]:
    """What a threshold tests for each item: itself, or, given a cell of another `column`, its row's there."""
    if not column:
        return {item: item for item in items}
    text = column[0].text
    if is_dated(text, column[0].place) and not limit.text.date_at(limit.place):
        raise ImpossibleProgram("a plain number is no limit on dates")
    value_at = text.date_at if limit_kind(limit.text, limit.place) == "date" else text.number_at
    cells = {item: item.beside(column[0]) for item in items}
    return {item: cell for item, cell in cells.items() if cell.words and value_at(cell.place)}


def keep(items: Sequence[Item], relation: str, limit: Item, column: Sequence[Item]) -> list[Item]:
    """The items that pass a threshold."""
    tested = tested_cells(items, limit, column)
    kind = limit_kind(limit.text, limit.place)
    *keys, threshold = sort_keys([*tested.values(), limit], kind)
    if kind == "date":
        pairs = zip(tested.values(), keys, strict=True)
        keys = [threshold if lies_within(cell.date, limit.date) else key for cell, key in pairs]
    return [item for item, key in zip(tested, keys, strict=True) if RELATIONS[relation](key, threshold)]


def where(items: Sequence[Item], relation: str, cell: Item) -> list[Item]:
    """The items in the rows `with` or `without` this cell's text in its column, alone or in a list."""
    wanted = cell.entry.words.casefold()
    return in_rows(items, relation, cell, lambda own: wanted in _values(own.words))


def in_rows(items: Sequence[Item], relation: str, cell: Item, test: Callable[[Item], bool]) -> list[Item]:
    """The items in the rows `with` or `without` a cell that passes the test, in this cell's column."""
    return [item for item in items if test(item.beside(cell)) == (relation == "with")]


def _values(words: str) -> list[str]:
    """A cell's text and what it lists. "Done, but needs rework" is a sentence, and lists nothing."""
    parts = _LISTED.split(words)
    is_sentence = words[:1].isupper() and any(part[:1].islower() and " " in part for part in parts)
    return [each.casefold() for each in ([words] if is_sentence else [words, *parts])]
