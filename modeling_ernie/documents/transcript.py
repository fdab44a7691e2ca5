"""A file's content as Markdown, with the place in the file that each part came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from ..limits import MAX_COLLECTION_CHARACTERS, check_size
from ..text_layout import read_layout
from ..text_table_delimited import BAR
from ..text_tables import SAMPLE_ROWS

# Such as {"page": 3} or {"sheet": "Sales", "cell": "B4"}, from the widest part to the narrowest.
Place = dict[str, str | int]

RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAMED_PARTS = ("sheet", "section")
_INVISIBLE = re.compile("[\0\xad\u200b\ufeff\ud800-\udfff]")


class TableRow(NamedTuple):
    """`letters` are a spreadsheet's names for the columns; `place` then holds the `row`."""

    cells: Sequence[str]
    place: Place
    letters: Sequence[str] = ()


class _Mark(NamedTuple):
    start: int
    place: Place
    letters: Sequence[str] = ()


class Transcript:
    """Readers add to it in order. `problems` says what they had to leave out."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.attachments: list[tuple[str, bytes]] = []
        self.length = 0
        self._pieces: list[str] = []
        self._marks: list[_Mark] = []

    @cached_property
    def text(self) -> str:
        pieces, self._pieces = self._pieces, []
        return "".join(pieces)

    def add(self, text: str, place: Place, after: str = "\n\n", letters: Sequence[str] = ()) -> None:
        """Append text, parted from what came before by `after`. A `line` in the place is its first."""
        if text.strip():
            after = after if self.length else ""
            self._marks.append(_Mark(self.length + len(after), place, letters))
            self._pieces.append(after + text)
            self.length += len(after) + len(text)
            check_size("file", self.length, MAX_COLLECTION_CHARACTERS, "characters or more")

    def add_table(self, rows: Iterable[TableRow], has_header: bool = False) -> None:
        """Append a Markdown table. The rule goes under its first row unless that row holds data."""
        filled = [row for row in rows if any(map(str.strip, row.cells))]
        width = max((len(row.cells) for row in filled), default=0)
        lines = [_markdown_row([*row.cells, *[""] * (width - len(row.cells))]) for row in filled]
        if len(lines) > 1 and (has_header or _starts_with_header(lines)):
            lines[0] += "\n" + _markdown_row(["---"] * width)
        for number, (line, row) in enumerate(zip(lines, filled, strict=True)):
            self.add(line, row.place, "\n" if number else "\n\n", row.letters)

    def place_at(self, offset: int) -> Place:
        mark = self._marks[max(bisect_right(self._marks, offset, key=attrgetter("start")) - 1, 0)]
        place = dict(mark.place)
        if "line" in place:
            place["line"] = int(place["line"]) + self.text.count("\n", mark.start, offset)
        if mark.letters:
            column = len(BAR.findall(self.text, mark.start, offset)) - 1
            place["cell"] = f"{mark.letters[min(max(column, 0), len(mark.letters) - 1)]}{place.pop('row')}"
        return place

    def citation_at(self, offset: int) -> Place:
        """The place's parts, and `location`, which says it in words."""
        place = self.place_at(offset)
        return place | {"location": describe(place)}


def describe(place: Place) -> str:
    """The place in words, as in `sheet "Sales", cell B4`."""
    return ", ".join(
        str(value) if part == "part" else f'{part} "{value}"' if part in _NAMED_PARTS else f"{part} {value}"
        for part, value in place.items()
    )


def one_line(text: str) -> str:
    """The text with single spaces, and without the characters that take no room."""
    return re.sub(r"[^\S\xa0\u202f]+", " ", _INVISIBLE.sub("", text)).strip()


def _markdown_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(BAR.sub(r"\\\g<0>", one_line(cell)) for cell in cells) + " |"


def _starts_with_header(lines: list[str]) -> bool:
    return any(table.header_rows for table in read_layout("\n".join(lines[:SAMPLE_ROWS])).tables[:1])
