"""Stream the rows of CSV, TSV, xlsx, JSON Lines and Parquet files, as people save them."""

import csv
import datetime
import json
import re
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from itertools import count, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")
MAX_LINE_CHARACTERS = 10_000_000
MAX_WORKBOOK_BYTES = 500_000_000
HEADER_SEARCH_ROWS = 50

# A column is the names that it may go by, the preferred one first.
Column = tuple[str, ...]
QUESTION: Column = ("question",)
CONTEXT: Column = ("context", "passage")
ANSWER: Column = ("answer",)
ID: Column = ("id", "query_id")

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
# A row's cells, or why they cannot be read.
_Record = Sequence[Any] | str


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet or editor shows. `position` counts only the rows that hold data.

    A row that cannot be read has a `problem`, and does not stop the rows after it.
    """

    number: int
    position: int
    cells: dict[str, Any]
    problem: str | None = None

    def name_of(self, column: Column) -> str | None:
        """The column's name as this file spells it."""
        return next((name for wanted in column for name in self.cells if column_key(name) == wanted), None)

    def get(self, column: Column) -> Any:
        name = self.name_of(column)
        return None if name is None else self.cells[name]

    @property
    def id(self) -> str:
        value = self.get(ID)
        return f"question-{self.position}" if is_blank(value) else str(value).strip()


def column_key(name: Any) -> str:
    return str(name).strip().casefold()


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def read_rows(
    path: str | Path, encoding: str = "utf-8-sig", required: Sequence[Column] = (QUESTION,)
) -> Iterator[Row]:
    """Yield the rows that are not empty. A sheet's header is its first row with the `required` columns."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        found = _under_header(_delimited_records(path, encoding, required), required)
    elif suffix == ".xlsx":
        found = _under_header(_workbook_records(path, required), required, may_overhang=True)
    elif suffix in (".jsonl", ".ndjson"):
        found = _json_lines(path, encoding)
    elif suffix == ".parquet":
        found = _parquet_rows(path)
    else:
        raise ValueError(f"unknown file type; expected {', '.join(TABLE_SUFFIXES)}")
    positions = count(1)
    for number, cells in found:
        if isinstance(cells, str):
            yield Row(number, next(positions), {}, cells)
        elif not all(map(is_blank, cells.values())):
            yield Row(number, next(positions), cells)


def missing_column(column: Column, present: Iterable[Any]) -> ValueError:
    names = ", ".join(repr(name) for name in present if not is_blank(name))
    hint = "; if this is UTF-16, pass --encoding utf-16-le" if "\\x00" in names else ""
    return ValueError(f"no {' or '.join(map(repr, column))} column; found {names[:200] or 'nothing'}{hint}")


def _absent(record: _Record, required: Sequence[Column]) -> list[Column]:
    keys = set() if isinstance(record, str) else set(map(column_key, record))
    return [column for column in required if keys.isdisjoint(column)]


def _best_header(records: Iterable[_Record], required: Sequence[Column]) -> Sequence[Any]:
    """The first row with every required column, or else the row most like a header."""
    best: Sequence[Any] = ()
    for record in islice(records, HEADER_SEARCH_ROWS):
        if isinstance(record, str):
            continue
        if not _absent(record, required):
            return record
        if all(map(is_blank, best)) or len(_absent(record, required)) < len(_absent(best, required)):
            best = record
    return best


def _closest(headers: dict[str, Sequence[Any]], required: Sequence[Column]) -> str:
    """The delimiter or sheet whose header has every required column, and is the widest."""
    choice = min(headers, key=lambda name: (len(_absent(headers[name], required)), -len(headers[name])))
    if absent := _absent(headers[choice], required):
        raise missing_column(absent[0], headers[choice])
    return choice


def _under_header(
    records: Iterator[_Record], required: Sequence[Column], may_overhang: bool = False
) -> Iterator[tuple[int, dict[str, Any] | str]]:
    numbered = enumerate(records, 1)
    header = next(record for _, record in numbered if not _absent(record, required))
    names = _column_names(header, required)
    for number, record in numbered:
        if isinstance(record, str):
            yield number, record
        elif not may_overhang and not all(map(is_blank, record[len(header) :])):
            yield (
                number,
                f"{len(record)} cells under a header of {len(header)}; quote cells that hold a separator",
            )
        else:
            cells: dict[str, Any] = dict.fromkeys(names.values(), "")
            for index, value in enumerate(record):
                if index in names or not is_blank(value):
                    cells[names.get(index, f"column_{index + 1}")] = value
            yield number, cells


def _column_names(header: Sequence[Any], required: Sequence[Column]) -> dict[int, str]:
    names: dict[int, str] = {}
    for index, cell in enumerate(header):
        if is_blank(cell):
            continue
        name = str(cell).strip()
        while column_key(name) in map(column_key, names.values()):
            if any(column_key(name) in column for column in required):
                raise ValueError(f"two columns are named {name!r}; rename one")
            name = f"{name}_{index + 1}"
        names[index] = name
    return names


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise ValueError(f"line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters")
            yield line


def _delimited_records(path: Path, encoding: str, required: Sequence[Column]) -> Iterator[_Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    headers = {mark: _best_header(_split(_lines(path, encoding), mark), required) for mark in _DELIMITERS}
    delimiter = _closest(headers, required)
    header = headers[delimiter]
    if len(header) == 1:  # In a plain list of questions, a comma is part of the question.
        return _split(_lines(path, encoding), _NO_DELIMITER)
    return _split(_lines(path, encoding), delimiter, is_spaced=header[1].startswith(" "))


def _split(lines: Iterator[str], delimiter: str, is_spaced: bool = False) -> Iterator[_Record]:
    """Parse CSV. The lines that a stray quote swallowed are read again, as rows of their own."""
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(again.popleft() if again else next(lines, ""))
        return taken[-1]

    while True:
        taken.clear()
        reader = csv.reader(iter(take, ""), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
        try:
            record = next(reader, None)
        except csv.Error:
            again.extendleft(line for line in reversed(taken[1:]) if line)
            if delimiter in ("\t", _NO_DELIMITER):  # These are often written with no quoting at all.
                yield taken[0].rstrip("\n").split(delimiter)
            else:
                yield 'a quote is not closed where its cell ends; write a quote inside a cell as ""'
            continue
        if record is None:
            return
        yield record


def _workbook_records(path: Path, required: Sequence[Column]) -> Iterator[_Record]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise ValueError(f"unpacks to {size:,} bytes; the limit is {MAX_WORKBOOK_BYTES:,}")
        import openpyxl  # Slow to import, and no other format needs it.

        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            headers = {sheet.title: _best_header(_sheet_records(sheet), required) for sheet in sheets}
            fitting = [title for title, header in headers.items() if not _absent(header, required)]
            if len(fitting) > 1:
                raise ValueError(f"the sheets {fitting[0]!r} and {fitting[1]!r} both fit; hide all but one")
            yield from _sheet_records(book[_closest(headers, required)])
    except (zipfile.BadZipFile, KeyError, ParseError) as error:
        raise ValueError(f"not an xlsx workbook, or a damaged one ({error})") from error


def _sheet_records(sheet: Any) -> Iterator[_Record]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    return ([_shown_value(cell) for cell in row] for row in sheet.iter_rows())


def _shown_value(cell: Any) -> Any:
    """A cell's value, with the formats that change its meaning: leading zeros, percentages and dates."""
    value = cell.value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        # Excel turns a typed "May 2020" or "3 May" into a whole date, and hides the part that it made up.
        shown = cell.number_format.lower()
        if "d" not in shown and "m" in shown:
            return f"{value:%B %Y}"
        return f"{value.day} {value:%B}" if "d" in shown and "y" not in shown else value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if type(value) in (int, float) and re.fullmatch(r"[#0,.]+ ?%", cell.number_format):
        return f"{Decimal(f'{value:.15g}').scaleb(2):f}%"
    if isinstance(value, str):
        return value.replace("_x000D_\n", "\n")  # How Excel stores a pasted CRLF.
    return "" if value is None else value


def _json_lines(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any] | str]]:
    for number, line in enumerate(_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield number, f"not JSON ({getattr(error, 'msg', error)})"
        else:
            yield (
                number,
                value if isinstance(value, dict) else f"expected an object, not {type(value).__name__}",
            )


def _parquet_rows(path: Path) -> Iterator[tuple[int, dict[str, Any] | str]]:
    import pyarrow.parquet  # Slow to import, and no other format needs it.

    with path.open("rb") as stream:
        batches = pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=256)
        yield from enumerate((cells for batch in batches for cells in batch.to_pylist()), 1)
