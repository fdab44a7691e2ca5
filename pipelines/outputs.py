"""Writes answers as JSON Lines, CSV or DROP's predictions JSON. A file appears only once it is whole."""

import csv
import json
import math
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from modeling_ernie.data.columns import column_key
from modeling_ernie.data.tables import Row

RESULT_KEYS = (
    "answer",
    "spans",
    "type",
    "unit",
    "display",
    "score",
    "start",
    "end",
    "operation",
    "explanation",
    "evidence",
)
CITING_KEYS = (*RESULT_KEYS, "document", "citation")
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-(\d[\d,]*\.?\d*|\.\d+)([eE][-+]?\d+)?%?")


def check_destination(path: Path, inputs: Sequence[Path | None]) -> None:
    if path.is_dir():
        raise ValueError(f"{path} is a folder; name a file to write")
    if not path.parent.is_dir():
        raise ValueError(f"{path.parent}: no such folder")
    if path.exists() and any(source and path.samefile(source) for source in inputs):
        raise ValueError(f"{path} is an input, and will not be overwritten; name another file")


@contextmanager
def whole_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """The file takes its name only when the block ends without error.

    Until then it has no name at all, so even a killed process leaves nothing behind.
    """
    partial = path.with_name(f".{path.name}.partial")
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # A lone surrogate is written as its JSON escape, and so does not cost the whole file.
        with tempfile.TemporaryFile(
            "w+", encoding=encoding, errors="backslashreplace", newline="", dir=path.parent
        ) as stream:
            yield stream
            stream.seek(0)
            partial.unlink(missing_ok=True)
            with partial.open("xb") as copy:
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                shutil.copyfileobj(stream.buffer, copy)  # type: ignore[type-var]
                copy.flush()
                os.fsync(copy.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
        signal.signal(signal.SIGTERM, previous)


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _plain(value: Any) -> Any:
    """What JSON can hold. Parquet also has NaN, dates, decimals and bytes."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value if isinstance(value, str | int | float | None) else str(value)


def _json(value: Any) -> str:
    # Many programs take these three characters for line ends.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _output_names(columns: Sequence[str], added: Sequence[str]) -> dict[str, str]:
    """The input's columns, with `input_` before those that clash with the answer's keys."""
    taken = {*map(column_key, columns), *added}
    names = {}
    for column in columns:
        name = column
        if column_key(column) in added:
            name = column_key(column)
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        names[column] = name
    return names


class Writer:
    """Takes each row with its result: the pipeline's keys, or, for a bad row, only `error`."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO, columns: Sequence[str], keys: Sequence[str]) -> None:
        self.stream, self.keys = stream, keys
        self.names = _output_names(columns, [*keys, "error"])

    def write(self, row: Row, result: dict[str, Any]) -> None:
        """Raises ValueError if the format has no room for this row."""
        raise NotImplementedError

    def finish(self) -> None:
        """Writes whatever closes the file."""

    def _record(self, row: Row, result: dict[str, Any]) -> dict[str, Any]:
        own = {self.names[name]: _plain(value) for name, value in row.cells.items()}
        return own | dict.fromkeys(self.keys) | result


class JsonLinesWriter(Writer):
    def write(self, row: Row, result: dict[str, Any]) -> None:
        self.stream.write(_json(self._record(row, result)) + "\n")


class CsvWriter(Writer):
    encoding = "utf-8-sig"  # Without the mark, Excel garbles accents.

    def __init__(self, stream: TextIO, columns: Sequence[str], keys: Sequence[str]) -> None:
        super().__init__(stream, columns, keys)
        self.header = [*self.names.values(), *keys, "error"]
        self.rows = csv.writer(stream)
        self.rows.writerow(map(as_text, self.header))

    def write(self, row: Row, result: dict[str, Any]) -> None:
        values = map(self._record(row, result).get, self.header)
        self.rows.writerow(
            as_text(value) if isinstance(value, str) else "" if value is None else _json(value)
            for value in values
        )


class DropWriter(Writer):
    """Query id to answer, as the official script reads it."""

    def __init__(self, stream: TextIO, columns: Sequence[str], keys: Sequence[str]) -> None:
        super().__init__(stream, columns, keys)
        self.written: dict[str, list[str]] = {}
        stream.write("{")

    def write(self, row: Row, result: dict[str, Any]) -> None:
        if "error" in result:
            return
        spans = result["spans"]
        if row.id not in self.written:
            answer = spans[0] if len(spans) == 1 else spans
            self.stream.write(f"{',' if self.written else ''}\n {json.dumps(row.id)}: {json.dumps(answer)}")
        if self.written.setdefault(row.id, spans) != spans:
            raise ValueError(f"the id {row.id!r} already has another answer; .jsonl and .csv keep both")

    def finish(self) -> None:
        self.stream.write("\n}\n")


WRITERS: dict[str, type[Writer]] = {".jsonl": JsonLinesWriter, ".csv": CsvWriter, ".json": DropWriter}
