"""Reads and checks passages and files of questions before the model loads."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from modeling_ernie.data.columns import CONTEXT
from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from modeling_ernie.data.table_passages import passages_from_table
from modeling_ernie.data.tables import is_table, read_rows
from modeling_ernie.data.text_files import decoded, naming_file, open_text, unless_utf_8
from modeling_ernie.limits import MAX_CONTEXT_CHARACTERS, check_text


def read_context(path: Path | None, encoding: str, encoding_flag: str = "--encoding") -> str:
    """The passage in a text file, or on standard input."""
    with naming_file(path or "standard input", encoding_flag):
        if path is not None:
            with open_text(path, encoding) as stream:
                return _read_checked(stream, encoding_flag)
        wrapper = decoded(sys.stdin.buffer, encoding)
        try:
            return _read_checked(wrapper, encoding_flag)
        finally:
            wrapper.detach()


def _read_checked(stream: TextIO, encoding_flag: str) -> str:
    text = stream.read(MAX_CONTEXT_CHARACTERS + 1)
    if "\0" in text:
        raise ValueError(f"not plain text; if it is UTF-16, pass {encoding_flag} utf-16-le")
    if len(text) > MAX_CONTEXT_CHARACTERS:
        raise ValueError(f"the context is over the limit of {MAX_CONTEXT_CHARACTERS:,} characters")
    check_text("context", text)
    return text


@dataclass(frozen=True)
class Source:
    """A file of questions. `context` is the passage that `--context-file` gives to every row."""

    path: Path
    encoding: str
    is_table: bool
    context: str | None
    split: str | None

    def passages(self) -> list[Passage]:
        if self.context is None:
            return read_passages(self.path, self.encoding, split=self.split)
        with naming_file(self.path):
            return passages_from_table(self.path, self.encoding, self.context)


def open_source(path: Path, arguments: argparse.Namespace) -> Source:
    encoding, context_encoding, context = arguments.encoding, arguments.context_encoding, None
    if arguments.context_file and not context_encoding:
        encoding, context_encoding = (unless_utf_8(file, encoding) for file in (path, arguments.context_file))
    with naming_file(path):
        has_rows = is_table(path, encoding)
        first = next(read_rows(path, encoding), None) if has_rows and arguments.context_file else None
    if arguments.context_file:
        if not has_rows:
            raise ValueError(f"--context-file applies only to a table, not to {path}")
        if first and (name := first.name_of(CONTEXT)):
            raise ValueError(f"{path} has its own {name!r} column; rename it, or leave out --context-file")
        context = read_context(arguments.context_file, context_encoding, "--context-encoding")
    is_zip = path.suffix.lower() == ".zip"
    if arguments.split and not is_zip:
        raise ValueError(f"--split applies only to DROP's zip, not to {path}")
    return Source(path, encoding, has_rows, context, (arguments.split or "dev") if is_zip else None)
