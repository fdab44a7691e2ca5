"""Stream the rows of CSV, TSV, xlsx, JSON and Parquet files, as people save them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from .columns import ID, QUESTION, Column, Record, absent_columns, column_key, is_blank
from .delimited import delimited_records
from .parquet import parquet_rows
from .text_files import UTF_8, read_json, read_lines
from .workbooks import workbook_records

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")
# A spreadsheet leaves these where a formula fails, and exports them as text.
_FORMULA_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")

# Each row's number, with its cells or why they cannot be read.
_Numbered = Iterator[tuple[int, dict[str, Any] | str]]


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
        if isinstance(value, float) and value.is_integer():  # As pandas saves whole numbers beside a gap.
            value = int(value)
        return f"question-{self.position}" if is_blank(value) else str(value).strip()


def is_table(path: Path, encoding: str = UTF_8) -> bool:
    """Whether the file holds rows. A `.json` file may, or it may nest its questions as DROP and SQuAD do."""
    suffix = path.suffix.lower()
    return _json_rows(path, encoding) is not None if suffix == ".json" else suffix in TABLE_SUFFIXES


def read_rows(
    path: str | Path, encoding: str = UTF_8, required: Sequence[Column] = (QUESTION,)
) -> Iterator[Row]:
    """Yield the rows that are not empty. A sheet's header is its first row with the `required` columns."""
    positions = count(1)
    for number, cells in _numbered(Path(path), encoding, required):
        if isinstance(cells, str):
            yield Row(number, next(positions), {}, cells)
        elif not all(map(is_blank, cells.values())):
            yield Row(number, next(positions), cells, _failed_formula(cells, required))


def _numbered(path: Path, encoding: str, required: Sequence[Column]) -> _Numbered:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return _under_header(delimited_records(path, encoding, required), required)
    if suffix == ".xlsx":
        return _under_header(workbook_records(path, required), required, may_overhang=True)
    if suffix in (".jsonl", ".ndjson"):
        return _json_lines(path, encoding)
    if suffix == ".parquet":
        return enumerate(parquet_rows(path), 1)
    if suffix != ".json":
        raise ValueError(f"unknown file type; expected .json, {', '.join(TABLE_SUFFIXES)}")
    if (rows := _json_rows(path, encoding)) is None:
        raise ValueError("expected a JSON list of rows")
    return rows


def _failed_formula(cells: dict[str, Any], required: Iterable[Column]) -> str | None:
    for name, value in cells.items():
        if value in _FORMULA_ERRORS and any(column_key(name) in column for column in required):
            return f"the {name!r} cell holds the spreadsheet error {value}"
    return None


def _under_header(
    records: Iterator[Record], required: Sequence[Column], may_overhang: bool = False
) -> _Numbered:
    numbered = enumerate(records, 1)
    header = next(record for _, record in numbered if not absent_columns(record, required))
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


def _json_rows(path: Path, encoding: str) -> _Numbered | None:
    """The rows of a `.json` file: a list, a list under "data", or one to a line (`datasets` does so)."""
    try:
        data = read_json(path, encoding)
    except json.JSONDecodeError as error:
        if error.lineno == 1 or isinstance(next(_json_lines(path, encoding), (0, ""))[1], str):
            raise
        return _json_lines(path, encoding)
    if isinstance(data, dict):
        listed = data.get("data")
        if _is_question_row(data):
            data = [data]
        elif isinstance(listed, list) and any(map(_is_question_row, listed[:1])):
            data = listed
    return enumerate(map(_as_cells, data), 1) if isinstance(data, list) else None


def _is_question_row(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(Row(0, 0, value).get(QUESTION), str)


def _as_cells(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else f"expected an object, not {type(value).__name__}"


def _json_lines(path: Path, encoding: str) -> _Numbered:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            cells = _as_cells(json.loads(line))
        except (ValueError, RecursionError) as error:
            cells = f"not JSON ({getattr(error, 'msg', error)})"
        yield number, cells
