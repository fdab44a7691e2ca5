"""Find the titles, tables and notes in a sheet's rows."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from ..text_table_cells import YEAR, is_figure
from .transcript import Place, TableRow, Transcript, one_line

_MAX_PREAMBLE_ROWS = 20
_DATE_OR_AMOUNT = re.compile(r"\W{0,3}\d")


class SheetRow(NamedTuple):
    """A row's number, and its filled cells by column, both counted from 1."""

    number: int
    cells: dict[int, str]


def carries_down(text: str) -> bool:
    """A label merged down several rows belongs to each. An amount would then be added up twice."""
    return not is_figure(text)


def holds_values(cells: Iterable[str]) -> bool:
    """Whether a row has an amount or a date, which a header would not."""
    return any(_DATE_OR_AMOUNT.match(cell) and not YEAR.fullmatch(cell) for cell in cells)


def add_sheet(transcript: Transcript, rows: Iterable[SheetRow], place: Place) -> None:
    table: list[SheetRow] = []
    for run in _runs(rows):
        first = next((index for index, row in enumerate(run) if len(row.cells) > 1), len(run))
        if table and first < len(run) and _continues(table, run[first]):
            table += run
            continue
        _add_table(transcript, table, place)
        _add_lone_cells(transcript, run[:first], place)
        table = run[first:]
    _add_table(transcript, table, place)


def _runs(rows: Iterable[SheetRow]) -> Iterator[list[SheetRow]]:
    """The stretches between empty rows. A header also ends the labelled values that stand above it."""
    run: list[SheetRow] = []
    for row in rows:
        if row.cells:
            if run and (row.number > run[-1].number + 1 or _follows_preamble(run, row)):
                yield run
                run = []
            run.append(row)
    if run:
        yield run


def _follows_preamble(run: list[SheetRow], row: SheetRow) -> bool:
    if len(run) > _MAX_PREAMBLE_ROWS or len(row.cells) < 3 or holds_values(row.cells.values()):
        return False
    is_narrow = all(max(above.cells) - min(above.cells) < 2 for above in run)
    return is_narrow and any(holds_values(above.cells.values()) for above in run)


def _continues(table: list[SheetRow], row: SheetRow) -> bool:
    """Whether a row after a gap is more of the table, rather than the header of another."""
    columns = {column for above in (*table[:3], table[-1]) for column in above.cells}
    if not row.cells.keys() <= columns or _repeats_dates(table, row):
        return False
    is_all_words = not holds_values(table[-1].cells.values())
    return holds_values(row.cells.values()) or is_all_words and row.cells.keys() == columns


def _repeats_dates(table: list[SheetRow], row: SheetRow) -> bool:
    """Dates head each of several tables of figures, as in "Income, 31 Jan" and then "Costs, 31 Jan"."""
    header, titles, last = (
        [text for _, text in sorted(each.cells.items())[1:]] for each in (table[0], row, table[-1])
    )
    are_dates = holds_values(titles) and not any(map(is_figure, titles))
    return titles == header and are_dates and any(map(is_figure, last))


def _add_table(transcript: Transcript, rows: list[SheetRow], place: Place) -> None:
    columns = sorted({column for row in rows for column in row.cells})
    letters = list(map(get_column_letter, columns))
    transcript.add_table(
        TableRow([row.cells.get(column, "") for column in columns], place | {"row": row.number}, letters)
        for row in rows
    )


def _add_lone_cells(transcript: Transcript, rows: list[SheetRow], place: Place) -> None:
    """A title or a note is a paragraph, and a single column is a list under its first cell."""
    is_list = len(rows) > 2
    for index, (number, cells) in enumerate(rows):
        [(column, text)] = cells.items()
        cell: Place = place | {"cell": f"{get_column_letter(column)}{number}"}
        if is_list and index:
            transcript.add(f"- {one_line(text)}", cell, "\n" if index > 1 else "\n\n")
        else:
            transcript.add(one_line(text), cell)
