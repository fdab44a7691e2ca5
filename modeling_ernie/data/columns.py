"""The columns that a table of questions has, and the search for its header."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

HEADER_SEARCH_ROWS = 50

# A column is the names that it may go by, the preferred one first.
Column = tuple[str, ...]
QUESTION: Column = ("question",)
CONTEXT: Column = ("context", "passage")
ANSWER: Column = ("answer",)
ID: Column = ("id", "query_id")

# A row's cells, or why they cannot be read.
Record = Sequence[Any] | str


def column_key(name: Any) -> str:
    return str(name).strip().casefold()


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def missing_column(column: Column, present: Iterable[Any]) -> ValueError:
    names = ", ".join(repr(name) for name in present if not is_blank(name))
    hint = "; if this is UTF-16, pass --encoding utf-16-le" if "\\x00" in names else ""
    return ValueError(f"no {' or '.join(map(repr, column))} column; found {names[:200] or 'nothing'}{hint}")


def absent_columns(record: Record, required: Sequence[Column]) -> list[Column]:
    keys = set() if isinstance(record, str) else set(map(column_key, record))
    return [column for column in required if keys.isdisjoint(column)]


def best_header(records: Iterable[Record], required: Sequence[Column]) -> Sequence[Any]:
    """The first row with every required column, or else the row most like a header."""
    best: Sequence[Any] = ()
    for record in islice(records, HEADER_SEARCH_ROWS):
        if isinstance(record, str):
            continue
        if not absent_columns(record, required):
            return record
        if all(map(is_blank, best)) or len(absent_columns(record, required)) < len(
            absent_columns(best, required)
        ):
            best = record
    return best


def closest_header(headers: dict[str, Sequence[Any]], required: Sequence[Column]) -> str:
    """The delimiter or sheet whose header has every required column, and is the widest."""
    choice = min(
        headers, key=lambda name: (len(absent_columns(headers[name], required)), -len(headers[name]))
    )
    if absent := absent_columns(headers[choice], required):
        raise missing_column(absent[0], headers[choice])
    return choice
