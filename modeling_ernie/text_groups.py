"""The groups that one place stands for: its column, its row, its list, or its run of numbers."""

import re
from bisect import bisect_left
from collections.abc import Callable

from .text_layout import Cell
from .text_number_words import match_before
from .text_numbers import Number
from .text_passage import Place, Text
from .text_table_cells import is_figure, mostly_figures
from .text_table_entries import BALANCE
from .text_table_summaries import find_worded_sums
from .text_units import dimension_of

# "12, 40 and 7", or with a short label each: "Ayr 12; Cove 40".
_RUN_LINK = re.compile(r"[^\d.,;:|]{0,24}(?:[,;]|\band\b)[^\d.,;|]{0,32}")
# What a list's numbers are out of, or come to, is not one of them.
_OUT_OF_BEFORE = re.compile(r"\bout\s+of\s+(?:a\s+possible\s+)?\Z", re.IGNORECASE)
_SUMMARY_BEFORE = re.compile(
    r"\b(?:out\s+of|total(?:l?ing)?|averag(?:e|ing)|mean|median|maximum|altogether)\b[^,;.]{0,12}\Z",
    re.IGNORECASE,
)
_SUMMARY_HEADER = re.compile(r"(?i)(?:grand )?(?:totals?|sum|average|avg\.?|mean|ytd|% change)(?: \(.*\))?")
_TOTAL_ITEM = re.compile(r"(?i)(?:grand |sub-? ?)?total(?: due| cost)?[\s:=–-]+\W{0,3}\d[\d.,]*(?: ?\S+)?")
# Not "NA" or "NM", which are also places.
_NOTHING = re.compile(r"(?i)[-–—]+|n/a")
_REFERENCE = re.compile(r"(?i)\D*\b(?:see page|notes?|ref|section|clause|appendix)[ .:#]{1,3}\d[\d.]*\W*")
_SHORTEST_RUN = 4


def cell_place(cell: Cell) -> Place:
    return Place("context", cell.start, cell.end)


def cell_of(text: Text, place: Place) -> Cell | None:
    return text.layout.cell_at(place.start) if place.source == "context" else None


def beside(text: Text, place: Place, other: Place) -> Place | None:
    """The cell in the row of `place` and the column of `other`, or the merged label that covers it."""
    own, theirs = cell_of(text, place), cell_of(text, other)
    if own is None or theirs is None or own.table != theirs.table:
        return None
    table = text.layout.tables[own.table]
    row = own.row if theirs.column else table.carried_labels.get(own.row, own.row)
    return cell_place(table.rows[row][theirs.column])


def entry(text: Text, place: Place) -> Place:
    """The whole cell or list item that holds the place, else the place itself."""
    if cell := cell_of(text, place):
        return cell_place(cell)
    block = text.layout.block_at(place.start) if place.source == "context" else None
    return Place("context", block.start, block.end) if block and block.kind == "item" else place


def _column(text: Text, place: Place) -> list[Place]:
    if (cell := cell_of(text, place)) is None:
        return []
    table = text.layout.tables[cell.table]
    is_balance = any(BALANCE.search(text.layout.plain, *over[:2]) for over in table.headers(cell.column))
    left_out = table.summary_rows if is_balance else table.summary_rows | table.balance_rows
    rows = (row for row in range(table.header_rows, len(table.rows)) if row not in left_out)
    cells = (table.rows[row][cell.column] for row in rows)
    return [cell_place(each) for each in cells if each.start < each.end]


def is_dated(text: Text, cell: Place) -> bool:
    """As "3 May" is, but not "$400 (due 3 May)", whose number is an amount."""
    number = text.number_at(cell)
    date = text.date_at(Place("context", number.start, number.end) if number else cell)
    return bool(date and date.month)


def _without_remarks(text: Text, cells: list[Place]) -> list[Place]:
    """Leave "see note 2" and "due by 3 May" out of a column of figures. "About 500" is a figure."""

    def is_remark(cell: Place) -> bool:
        words = text.quote(cell)
        return not is_figure(words) and bool(_REFERENCE.fullmatch(words) or is_dated(text, cell))

    return (
        [cell for cell in cells if not is_remark(cell)] if mostly_figures(map(text.quote, cells)) else cells
    )


def _row(text: Text, place: Place) -> list[Place]:
    if (cell := cell_of(text, place)) is None:
        return []
    table = text.layout.tables[cell.table]
    cells = [
        each
        for each in table.rows[cell.row][1:]
        if each.start < each.end and text.number_at(cell_place(each))
    ]
    names = ["".join(text.quote(cell_place(over)) for over in table.headers(c.column)[:1]) for c in cells]
    totals = {index for index, name in enumerate(names) if _SUMMARY_HEADER.fullmatch(name)}
    sums = find_worded_sums(dict(enumerate(names)), [[text.quote(cell_place(c))] for c in cells], totals)
    entries = [each for index, each in enumerate(cells) if index not in sums]
    return list(map(cell_place, entries if len(entries) > 1 else cells))


def _list(text: Text, place: Place) -> list[Place]:
    block = text.layout.block_at(place.start)
    if block is None or block.list_id is None:
        return []
    return [
        Place("context", each.start, each.end)
        for each in text.layout.blocks
        if each.list_id == block.list_id
        and not _TOTAL_ITEM.fullmatch(text.layout.plain, each.start, each.end)
    ]


def _numbers_in(text: Text, place: Place) -> list[Number]:
    first, stop = (
        bisect_left(text.numbers, edge, key=lambda each: each.start) for edge in (place.start, place.end)
    )
    return text.numbers[first:stop]


def _like_numbers(text: Text, place: Place, items: list[Place]) -> list[Place]:
    """Each item's number that matches the one at `place`: the $35 of "Week 2: $35", given "Week 1: $20"."""
    chosen, own = text.number_at(place), _numbers_in(text, entry(text, place))
    if chosen is None or chosen not in own[1:]:
        return items
    kind = dimension_of(chosen.unit)
    index = -1 if any(dimension_of(each.unit) == kind for each in own[: own.index(chosen)]) else 0
    likes = ([each for each in _numbers_in(text, item) if dimension_of(each.unit) == kind] for item in items)
    return [
        Place("context", like[index].start, like[index].end) if like else item
        for item, like in zip(items, likes, strict=True)
    ]


def _run(text: Text, place: Place) -> list[Place]:
    if (number := text.number_at(place)) is None:
        return []
    numbers = text.numbers

    def is_linked(index: int) -> bool:
        one, other = numbers[index], numbers[index + 1]
        return one.unit == other.unit and bool(_RUN_LINK.fullmatch(text.layout.plain, one.end, other.start))

    first = last = own = bisect_left(numbers, number.start, key=lambda each: each.start)
    while first > 0 and is_linked(first - 1):
        first -= 1
    while last + 1 < len(numbers) and is_linked(last):
        last += 1
    asides = [
        index
        for index in range(first, last + 1)
        if match_before(
            _SUMMARY_BEFORE if index > first else _OUT_OF_BEFORE, text.layout.plain, numbers[index].start
        )
    ]
    if 2 * len(asides) <= last - first:  # Otherwise it is a list of totals.
        first = max([first, *(index + 1 for index in asides if index <= own)])
        last = min([last, *(index - 1 for index in asides if index >= own)])
    run = [Place("context", each.start, each.end) for each in numbers[first : last + 1]]
    return run if len(run) >= _SHORTEST_RUN else []


GROUPS: dict[str, Callable[[Text, Place], list[Place]]] = {
    "column": _column,
    "row": _row,
    "list": _list,
    "run": _run,
}


def group_of(text: Text, place: Place, group: str, kind: str, is_filtered: bool = False) -> tuple[Place, ...]:
    """The members of the place's group that hold a value of this kind: `number`, `date` or `word`.

    A column that `is_filtered` keeps its dashes and "n/a", since the filter may ask for just those. So does
    the first column, through which rows are counted.
    """
    members = GROUPS[group](text, place)
    if kind == "word":
        cell = cell_of(text, place)
        keeps_all = is_filtered or group != "column" or not (cell and cell.column)
        return tuple(each for each in members if keeps_all or not _NOTHING.fullmatch(text.quote(each)))
    if (group, kind) == ("column", "number"):
        members = _without_remarks(text, members)
    if (group, kind) == ("list", "number"):
        members = _like_numbers(text, place, members)
    return tuple(filter(text.number_at if kind == "number" else text.date_at, members))
