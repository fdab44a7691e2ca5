"""Reads and checks passages and questions before the model loads."""

import argparse
import io
import re
import sys
from pathlib import Path
from typing import TextIO

from .torchless import limits, readers, records, table_passages, tables, text_numbers


def check_input(field: str, text: str) -> None:
    """Applies every limit on a `question` or `context` that needs no tokenizer."""
    limits.check_text(field, text)
    limits.check_size(field, len(text_numbers.find_numbers(text)), limits.MAX_CONTEXT_NUMBERS, "numbers")


def without_input_index(error: ValueError) -> str:
    """The pipeline's complaint about a single question, whose index says nothing."""
    return re.sub(r"^Input \d+: ", "", str(error)).rstrip(".")


def read_context(path: Path | None, encoding: str) -> str:
    """The passage in a text file, or on standard input."""
    with readers.naming_file(path or "standard input"):
        if path is not None:
            with path.open(encoding=encoding) as stream:
                return _read_checked(stream)
        wrapper = io.TextIOWrapper(sys.stdin.buffer, encoding)
        try:
            return _read_checked(wrapper)
        finally:
            wrapper.detach()


def _read_checked(stream: TextIO) -> str:
    text = stream.read(limits.MAX_CONTEXT_CHARACTERS + 1)
    if "\0" in text:
        raise ValueError("not plain text; if it is UTF-16, pass --encoding utf-16-le")
    if len(text) > limits.MAX_CONTEXT_CHARACTERS:
        raise ValueError(f"the context is over the limit of {limits.MAX_CONTEXT_CHARACTERS:,} characters")
    check_input("context", text)
    return text


def is_table(path: Path) -> bool:
    return path.suffix.lower() in tables.TABLE_SUFFIXES


def shared_context(path: Path, arguments: argparse.Namespace) -> str | None:
    """The passage that `--context-file` gives to every row of the table at `path`."""
    if arguments.context_file is None:
        return None
    if not is_table(path):
        raise ValueError(f"--context-file applies only to a table, not to {path}")
    with readers.naming_file(path):
        first = next(tables.read_rows(path, arguments.encoding), None)
    if first and (name := first.name_of(tables.CONTEXT)):
        raise ValueError(f"{path} has its own {name!r} column; rename it, or leave out --context-file")
    return read_context(arguments.context_file, arguments.encoding)


def read_passages(path: Path, arguments: argparse.Namespace) -> list[records.Passage]:
    if context := shared_context(path, arguments):
        with readers.naming_file(path):
            return table_passages.passages_from_table(path, arguments.encoding, context)
    split = arguments.split or ("dev" if path.suffix.lower() == ".zip" else None)
    return readers.read_passages(path, arguments.encoding, split=split)
