"""Read workbooks and CSV, with each cell as a spreadsheet shows it."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl

from ..data.cell_formats import as_decimal, shown_value
from ..data.text_files import MAX_LINE_CHARACTERS
from ..data.workbooks import merged_ranges
from .grids import SheetRow, add_sheet, carries_down, holds_values
from .office import check_archive
from .plain import read_text
from .transcript import Transcript, one_line

_DELIMITERS = "\t;,|"
_DELIMITER_LINE = re.compile(r"sep=(.)\n")
_SAMPLE_RECORDS = 200
# What a format writes beside the figures: [$€-407], "kg", \£ or a bare $. Padding writes nothing.
_LITERAL = re.compile(
    r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|([$£€¥₹ ])|[_*].|\[[^\]]*\]'
    r"|([0#?][0#?.,]*|(?i:general))(?:[eE][-+]0+)?"
)
_DEBIT_OR_CREDIT = re.compile(r'(?i)" ?[CD]r\b')
_SCALED = re.compile(r"[0#?],+(?![0#?,])")


def read_csv(path: Path, encoding: str) -> Transcript:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    text = read_text(path, encoding)
    if declared := _DELIMITER_LINE.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _evenness(text, mark))
        if not _evenness(text, delimiter):  # In a single column, a comma is part of the cell.
            delimiter = "\x1f"
    records = _records(text, delimiter)
    if delimiter == ",":
        _check_commas(records)
    rows = [_sheet_row(number, record) for number, record in enumerate(records, 1)]
    transcript = Transcript()
    add_sheet(transcript, rows, {})
    return transcript


def _evenness(text: str, delimiter: str) -> int:
    """How many of the first records the delimiter cuts into the same number of cells."""
    records = islice(csv.reader(io.StringIO(text), delimiter=delimiter), _SAMPLE_RECORDS)
    widths = [len(record) for record in records if record]
    count = max(Counter(width for width in widths if width > 1).values(), default=0)
    return count if count > 1 or len(widths) <= 2 else 0


def _records(text: str, delimiter: str) -> list[list[str]]:
    records: list[list[str]] = []
    try:
        records += csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error as error:
        if delimiter in ",;":
            raise ValueError(f"row {len(records) + 1}: a quote is not closed where its cell ends") from error
        return [line.split(delimiter) for line in text.split("\n")]  # Often written with no quoting at all.
    return records


def _check_commas(records: list[list[str]]) -> None:
    """An unquoted 1,200 makes its row longer than the header and the usual row, and would be read as 1."""
    widths = [*map(len, records), 0]
    usual = mode([width for width in widths if width] or [0])
    first = next((index for index, width in enumerate(widths) if width > usual), 0)
    if (
        not first
        or usual < 2
        or widths[first - 1] != usual
        or not any(map(str.strip, records[first][usual:]))
    ):
        return
    # Otherwise it heads a wider table, or is a note below this one.
    if widths[first + 1] == usual or holds_values(records[first][usual - 1 : usual]):
        raise ValueError(
            f"row {first + 1} has more cells than those above; put a cell with a comma in quotes"
        )


def _sheet_row(number: int, cells: list[str]) -> SheetRow:
    return SheetRow(number, {column: cell.strip() for column, cell in enumerate(cells, 1) if cell.strip()})


def read_workbook(path: Path, encoding: str) -> Transcript:
    check_archive(path)
    transcript = Transcript()
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),  # About styles that it cannot keep.
        closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            rows = list(_sheet_rows(sheet)) if sheet.sheet_state == "visible" else []
            if any(row.cells for row in rows):
                transcript.add(f"# {one_line(sheet.title)}", {"sheet": sheet.title})
                add_sheet(transcript, rows, {"sheet": sheet.title})
            if rows and (cell := _unsaved_formula(sheet)):
                raise ValueError(
                    f'the formula in sheet "{sheet.title}", cell {cell} has no saved value; '
                    "open the workbook in a spreadsheet program and save it"
                )
    return transcript


def _sheet_rows(sheet: Any) -> Iterator[SheetRow]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    merges, carried = merged_ranges(sheet), dict[int, tuple[int, str]]()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        row = _sheet_row(number, [_shown_text(cell.value, cell.number_format or "") for cell in cells])
        if row.cells:
            row.cells.update({column: text for column, (last, text) in carried.items() if number <= last})
        for index, last_row in merges.get(number, ()):
            if (text := row.cells.get(index + 1)) and carries_down(text):
                carried[index + 1] = last_row, text
        yield row


def _unsaved_formula(sheet: Any) -> str | None:
    """The first cell whose formula was written by a program that does not calculate."""
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}row"):
                for cell in element.iterfind("{*}c[{*}f]"):
                    if not cell.findtext("{*}v") and cell.get("t") != "str":
                        return str(cell.get("r"))
                element.clear()
    return None


def _shown_text(value: Any, number_format: str) -> str:
    """A number keeps its format's currency or unit, its grouping and its trailing zeros."""
    shown = shown_value(value, number_format)
    if isinstance(shown, bool):
        return str(shown).upper()
    if not isinstance(shown, int | float):
        return str(shown)
    section, *others = number_format.split(";")
    if shown < 0 and others and _DEBIT_OR_CREDIT.search(others[0]):
        section = others[0]
    before, figures, after = "", "", ""
    for *literals, digits in _LITERAL.findall(section):
        figures += digits
        before, after = (before, after + "".join(literals)) if figures else (before + "".join(literals), "")
    number = as_decimal(shown)
    if _SCALED.search(figures):  # The value is given in full, so the "M" or "k" after it must go.
        figures, after = ",", "".join(filter("$£€¥₹".__contains__, after))
    places = max(figures.partition(".")[2].count("0"), -int(number.as_tuple().exponent))
    before, after = (re.sub(r"[-()+]", "", part) for part in (before, after))
    return f"{'-' * (number < 0)}{before.lstrip()}{abs(number):{',' * (',' in figures)}.{places}f}{after}"
