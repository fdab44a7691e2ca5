"""Tables: what one is, where a text has them, and which of their rows are headers and totals."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .text_markup import Line, trimmed
from .text_table_aligned import find_aligned_grids
from .text_table_cells import (
    MAX_HEADER_ROWS,
    NO_VALUE,
    SAMPLE_ROWS,
    YEAR,
    Grid,
    cell_texts,
    is_figure,
    mostly_figures,
)
from .text_table_delimited import find_bar_grids, find_csv_grids, find_tab_grids
from .text_table_entries import find_balance_rows, find_carried_labels, find_heading_rows
from .text_table_spaced import find_headed_grids, find_single_space_grids
from .text_table_summaries import find_other_summaries, find_total_rows

# The surer spellings come first, and each reads only the lines that are left.
FINDERS = (
    find_bar_grids,
    find_tab_grids,
    find_csv_grids,
    find_aligned_grids,
    find_headed_grids,
    find_single_space_grids,
)
DIGITS = re.compile(r"\d+")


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
    summary_rows: frozenset[int]  # the totals, and all else that is no entry, such as a mean or a payment
    column_headers: list[list[Cell]] = field(default_factory=list, repr=False)
    balance_rows: frozenset[int] = frozenset()  # a statement's opening and closing balances
    carried_labels: dict[int, int] = field(default_factory=dict)  # by row: the row whose first cell it shares

    def headers(self, column: int) -> list[Cell]:
        """Return the header cells over a column, nearest first, with those that span it."""
        return self.column_headers[column]


def find_grids(lines: list[Line], bare: str) -> list[Grid]:
    """Find the runs of lines that spell a table, in order. `bare` is the text without its inline markup."""
    grids: list[Grid] = []
    for find in FINDERS if len(lines) > 1 else ():
        starts, stops = [0, *(grid.stop for grid in grids)], [*(grid.first for grid in grids), len(lines)]
        for free in map(range, starts, stops):
            grids += find(lines, free, bare)
        grids.sort(key=lambda grid: grid.first)
    return grids


def build_table(grid: Grid, bare: str, index: int) -> Table:
    """Make a grid's table, with its headers and its totals."""
    rows = [
        [Cell(*trimmed(bare, *span), index, r, c) for c, span in enumerate(row)]
        for r, row in enumerate(grid.rows)
    ]
    texts = cell_texts(grid.rows, bare)
    header_rows = _count_header_rows(texts, grid)
    headers: list[list[Cell]] = [[] for _ in rows[0]]
    for r in reversed(range(header_rows)):
        for owner, columns in _header_reaches(texts, r, header_rows, grid).items():
            for column in columns:
                headers[column].append(rows[r][owner])
    totals = find_total_rows(texts, header_rows)
    summaries = totals | find_other_summaries(texts, header_rows, totals)
    carried = find_carried_labels(texts, header_rows, summaries) if grid.may_merge else {}
    summaries |= grid.asides | find_heading_rows(texts, header_rows)
    balances = find_balance_rows(texts, header_rows)
    return Table(
        rows[0][0].start, rows[-1][-1].end, rows, header_rows, totals, summaries, headers, balances, carried
    )


def _count_header_rows(texts: list[list[str]], grid: Grid) -> int:
    if not grid.declares_header and _starts_with_data(texts):
        return 0
    count = 1
    if (
        grid.declares_header
        or grid.ruled_rows <= MAX_HEADER_ROWS
        and not any(is_figure(cell) for row in texts[: grid.ruled_rows] for cell in row)
    ):
        count = max(grid.ruled_rows, 1)
    while count < min(MAX_HEADER_ROWS, len(texts) - 1) and _extends_header(texts, count):
        count += 1
    return count


def _starts_with_data(texts: list[list[str]]) -> bool:
    """Say whether the first row is of a kind with the rows under it."""
    if len(texts) < 2 or not texts[0][0]:
        return False
    votes = []
    for name, *cells in zip(*texts[:SAMPLE_ROWS], strict=True):
        if DIGITS.search(name):
            below = next(filter(None, cells), "")
            votes.append(is_figure(name) and mostly_figures(cells) or _shape(name) == _shape(below))
        elif name and not NO_VALUE.fullmatch(name) and mostly_figures(cells):
            return False
    return any(votes) and (2 * sum(votes) > len(votes) or any(map(is_figure, texts[0][1:])))


def _shape(cell: str) -> str:
    return "year" if YEAR.fullmatch(cell) else DIGITS.sub("0", cell)


def _extends_header(texts: list[list[str]], r: int) -> bool:
    """Say whether row `r` names the columns further, under a row that leaves them unnamed or alike."""
    names = {c: name for c, name in enumerate(texts[r]) if c and name}
    if not names or any(is_figure(name) or NO_VALUE.fullmatch(name) for name in names.values()):
        return False
    above = texts[r - 1][1:]
    is_unfinished = not all(above) or len(set(above)) < len(above)
    has_label = bool(texts[r][0]) and not texts[r][0].startswith("(")
    if has_label and not is_unfinished and (texts[r - 1][0] or not all(map(YEAR.search, names.values()))):
        return False
    over_figures = sum(mostly_figures(row[c] for row in texts[r + 1 : r + SAMPLE_ROWS]) for c in names)
    return 2 * over_figures >= len(names) or over_figures > 0 and is_unfinished


def _header_reaches(texts: list[list[str]], r: int, header_rows: int, grid: Grid) -> dict[int, range]:
    """Return, for each filled cell of a header row, the columns that it names."""
    width = len(texts[r])
    reaches = {c: range(c, c + 1) for c in range(width) if texts[r][c]}
    owners = [c for c in reaches if c]
    if not owners or len(owners) == width - 1:
        return reaches
    if r + 1 == header_rows:  # only a note such as "(in millions)" spans the columns from the last row
        is_note = r > 0 and len(owners) == 1 and texts[r][owners[0]].lower().startswith(("(in ", "(dollars"))
        return reaches | {owners[0]: range(1, width)} if is_note else reaches
    below = texts[r + 1][1:]
    share, rest = divmod(width - 1, len(owners))
    repeats = below == below[:share] * len(owners) if len(owners) > 1 else all(map(YEAR.search, below))
    if not rest and all(below) and repeats:
        return reaches | {c: range(1 + n * share, 1 + (n + 1) * share) for n, c in enumerate(owners)}
    if grid.reaches is not None:
        return reaches | {c: range(c, grid.reaches.get((r, c), reaches[c]).stop) for c in owners}
    return reaches | {c: range(c, stop) for c, stop in zip(owners, [*owners[1:], width], strict=True)}
