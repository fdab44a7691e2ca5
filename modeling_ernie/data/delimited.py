"""Split CSV and TSV into records, and catch the rows that a stray quote or separator has bent."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from .columns import CONTEXT, QUESTION, Column, Record, best_header, closest_header, column_key
from .text_files import MAX_LINE_CHARACTERS, read_lines

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_UNCLOSED_QUOTE = 'a quote is not closed where its cell ends; write a quote inside a cell as ""'
# The "200 seats." that is left of "Labor won 1,200 seats."
_REST_OF_A_NUMBER = re.compile(r"\d{3}\b.*[.?!]")


def delimited_records(path: Path, encoding: str, required: Sequence[Column]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    headers = {mark: best_header(_split(read_lines(path, encoding), mark), required) for mark in _DELIMITERS}
    delimiter = closest_header(headers, required)
    header = headers[delimiter]
    # In a plain list of questions, a comma is part of the question.
    return _split(read_lines(path, encoding), _NO_DELIMITER if len(header) == 1 else delimiter, header)


def _split(lines: Iterator[str], delimiter: str, header: Sequence[str] = ()) -> Iterator[Record]:
    """Parse CSV. The lines that a stray quote swallowed are read again, as rows of their own."""
    keys = [column_key(name) for name in header]
    is_spaced = len(header) > 1 and header[1].startswith(" ")
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(again.popleft() if again else next(lines, ""))
        return taken[-1]

    while True:
        taken.clear()
        reader = csv.reader(iter(take, ""), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
        instead: Record = _UNCLOSED_QUOTE
        try:
            record = next(reader, None)
        except csv.Error:
            if delimiter in ("\t", _NO_DELIMITER):  # These are often written with no quoting at all.
                instead = taken[0].rstrip("\n").split(delimiter)
        else:
            if record is None:
                return
            if not _swallows_rows(record, taken, delimiter, keys):
                yield _spill(record, taken, delimiter, keys) or record
                continue
        again.extendleft(line for line in reversed(taken[1:]) if line)
        yield instead


def _swallows_rows(record: list[str], lines: list[str], delimiter: str, keys: list[str]) -> bool:
    """Whether a cell of several lines is really whole rows, between one stray quote and another."""
    if len(lines) == 1 or not keys:
        return False
    first, *others = (line.rstrip("\n").split(delimiter) for line in lines if line.strip())
    if len(first) < len(keys):
        return False
    whole = [cells for cells in others if len(cells) == len(keys)]
    asks = (
        cell.rstrip('" ').endswith("?")
        for cells in whole
        for key, cell in zip(keys, cells, strict=True)
        if key in QUESTION
    )
    # A quoted table of its own has shorter lines in its middle than at its ends, unless it ends the row.
    is_grid = delimiter == "\t" and len(whole) == len(others) > 1 and "\n" not in record[-1]
    return is_grid or any(asks)


def _spill(record: list[str], lines: list[str], delimiter: str, keys: list[str]) -> str | None:
    """The complaint about a sentence that runs on past an unquoted comma, into the next column."""
    if delimiter not in ",;":
        return None
    for key, cell, following in zip(keys, record, record[1:], strict=False):
        if (
            key not in QUESTION + CONTEXT
            or cell != cell.strip()
            or cell[-1:] in ".?!"
            or not following.strip()
        ):
            continue
        cuts_a_number = delimiter == "," and cell[-1].isdigit() and _REST_OF_A_NUMBER.fullmatch(following)
        if (following.startswith(" ") or cuts_a_number) and f"{cell}{delimiter}{following}" in "".join(lines):
            return (
                f"the {key} seems to run on into the next column, at {following.strip()[:30]!r}; "
                "quote cells that hold a separator"
            )
    return None
