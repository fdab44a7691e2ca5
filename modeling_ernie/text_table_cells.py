"""What the spellings of a table share: rows of spans, and the look of a cell that holds a figure."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .text_lists import CHECKBOX
from .text_markup import Line, Span

WORD = re.compile(r"\S+")
CURRENCY = r"(?:[A-Z]{0,2}[$£€¥₹]|[A-Z]{2,3}(?=[ (-]{0,2}\d+[.,]\d))"
FIGURE = re.compile(
    rf"[-+−–(~<>]{{0,2}}(?:{CURRENCY}\s*)?[-−(]?\s?(?P<digits>\.?\d[\d,.]*)(?<![,.])"
    r"(?:\s*[%)€*]){0,3}(?: ?(?!am|pm|AM|PM|st|nd|rd|th)[A-Za-z]{1,3})?"
)
YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|[A-Z*])?")
NO_VALUE = re.compile(r"(?i)[$£€]?\s*(?:[-–—]+|n/?a|n\.?m\.?|nil)\s*%?")
MONEY = re.compile(r"[$£€¥₹]|\d[.,]\d\d(?![\d%])")
CLAUSE_NUMBER = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
OPENING_SYMBOLS = frozenset(["$", "£", "€", "¥", "₹", "US$", "(", "$(", "($"])
CLOSING_SYMBOLS = frozenset([")", "%", ")%", "%)"])
MAX_SECTION_ROWS = 3  # rows in a run that hold only a label
MAX_LABEL_LENGTH = 200
SAMPLE_ROWS = 30  # enough rows to tell what a column holds, or to find what a total adds up
MAX_HEADER_ROWS = 4
MAX_PADDING = 20  # cells of the rectangle for each cell that is written


class Grid(NamedTuple):
    """The rectangle of spans that one spelling found in the lines from `first` up to `stop`."""

    first: int
    stop: int
    rows: list[list[Span]]
    ruled_rows: int = 0  # the rows over the first rule line
    declares_header: bool = False
    inner_marks: Sequence[Span] = ()  # markup inside cells
    # Where position shows it, the columns that the cell at (row, column) lies over.
    reaches: dict[tuple[int, int], range] | None = None
    asides: frozenset[int] = frozenset()  # rows that are no entries, such as the rest of a wrapped label
    may_merge: bool = True  # whether a blank may lie under a merged cell


def is_figure(cell: str) -> bool:
    """Say whether a cell holds an amount and little else. A year is not an amount."""
    return bool(FIGURE.fullmatch(cell)) and not YEAR.fullmatch(cell)


def is_value(cell: str) -> bool:
    """Say whether a cell holds a figure, or the dash or "n/a" that stands for one."""
    return is_figure(cell) or bool(NO_VALUE.fullmatch(cell))


def mostly_figures(cells: Iterable[str]) -> bool:
    """Say whether most of the cells that hold anything hold a figure."""
    votes = [is_figure(cell) for cell in cells if cell and not NO_VALUE.fullmatch(cell)]
    return 2 * sum(votes) > len(votes)


def is_section_label(line: Line) -> bool:
    """Say whether a line with no columns could be a row that only names the rows under it."""
    label = line.text.strip()
    return 0 < len(label) <= MAX_LABEL_LENGTH and not label.endswith(".") and not label.startswith("#")


def is_numbered_text(rows: list[list[Span]], bare: str) -> bool:
    """Say whether rows are only a list's items or a contract's clauses, set off from a number or a box."""
    numbered = [
        bool(CLAUSE_NUMBER.fullmatch(first) or len(rest) == 1 and CHECKBOX.fullmatch(first + rest[0][:1]))
        and not any(map(is_figure, rest))
        for first, *rest in cell_texts([row for row in rows if len(row) > 1], bare)
    ]
    return bool(numbered) and numbered[0] and 2 * sum(numbered) >= len(numbered)


def cell_texts(rows: list[list[Span]], bare: str) -> list[list[str]]:
    """Return the trimmed text of each span."""
    return [[bare[start:end].strip() for start, end in row] for row in rows]


def with_symbols_joined(spans: list[Span], bare: str) -> list[Span]:
    """Join each "$" that stands alone to the span after it, and each ")" or "%" to the span before."""
    joined: list[Span] = []
    is_open = False
    for start, end in spans:
        cell = bare[start:end].strip()
        if joined and (
            is_open
            and cell.lstrip("(.-–—")[:1] in "0123456789"
            or cell in CLOSING_SYMBOLS
            and bare[slice(*joined[-1])].rstrip(" )")[-1:].isdigit()
        ):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
        is_open = cell in OPENING_SYMBOLS
    return joined


def filled_out(placed: dict[int, Span], width: int, line: Line) -> list[Span]:
    """Make a row from spans by column. A missing cell is empty, and leaves room for a bar if it can."""
    row: list[Span] = []
    limits = [line.end] * (width + 1)
    for column in reversed(range(width)):
        limits[column] = placed[column][0] - 1 if column in placed else limits[column + 1]
    for column in range(width):
        offset = max(row[-1][1], min(row[-1][1] + 1, limits[column])) if row else line.start
        row.append(placed.get(column, (offset, offset)))
    return row
