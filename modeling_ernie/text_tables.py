"""Tables: what one is, and how rows of cells become one, with its header and its totals."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .text_markup import Span, trimmed


class Cell(NamedTuple):
    """One cell of a table. A missing cell is empty: its start is its end."""

    start: int
    end: int
    table: int
    row: int
    column: int


@dataclass
class Table:
    """A rectangle of cells, whose first `header_rows` rows name the columns."""

    start: int
    end: int
    rows: list[list[Cell]]
    header_rows: int
    total_rows: frozenset[int]
    column_headers: list[list[Cell]] = field(default_factory=list, repr=False)

    def headers(self, column: int) -> list[Cell]:
        """Return the header cells over a column, nearest first, with those that span it."""
        return self.column_headers[column]


class Grid(NamedTuple):
    """The rows that one spelling found in the lines from `first` up to `stop`."""

    first: int
    stop: int
    rows: list[list[Span]]


def build_table(grid: Grid, bare: str, index: int) -> Table:
    rows = [
        [Cell(*trimmed(bare, *span), index, r, c) for c, span in enumerate(row)]
        for r, row in enumerate(grid.rows)
    ]
    totals = frozenset(
        r for r, row in enumerate(rows) if r and re.match("(?i)total", bare[row[0].start : row[0].end])
    )
    return Table(
        rows[0][0].start, rows[-1][-1].end, rows, 1, totals, [[c] if c.end > c.start else [] for c in rows[0]]
    )
