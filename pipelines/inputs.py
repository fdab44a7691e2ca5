"""Reads and checks passages and files of questions before the model loads."""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from modeling_ernie.data.columns import CONTEXT
from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from modeling_ernie.data.table_passages import passages_from_table
from modeling_ernie.data.tables import Row, is_table, read_rows
from modeling_ernie.data.text_files import decoded, naming_file, open_text, read_lines, unless_utf_8
from modeling_ernie.documents import LoadedDocuments
from modeling_ernie.limits import MAX_CONTEXT_CHARACTERS, check_text

from .material import is_one_passage, read_documents

_LIST_SUFFIXES = ("", ".txt", ".md")
_LIST_MARKER = re.compile(r"\s*(?:[-*•]|\d{1,4}[.)])\s+")
_LIST_TITLE = re.compile(r"(?i)#+ .*[^?]|questions?:?")
_NAMES_SHOWN = 50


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


def listed_questions(path: Path, encoding: str) -> Iterator[Row]:
    """A question from each line, without its bullet or number. Headings and empty lines are passed over."""
    position = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        marker = _LIST_MARKER.match(line)
        question = line[marker.end() if marker else 0 :].strip()
        if "\0" in question:
            raise ValueError("not plain text; if it is UTF-16, pass --encoding utf-16-le")
        if question and not _LIST_TITLE.fullmatch(question):
            position += 1
            yield Row(number, position, {"question": question})


@dataclass(frozen=True)
class Source:
    """A file of questions. `--context-file` gives every row one `context`, or else `documents`."""

    path: Path
    encoding: str
    is_table: bool
    is_list: bool
    context: str | None
    documents: LoadedDocuments | None
    split: str | None

    def passages(self) -> list[Passage]:
        """Where there are documents, their names stand for the passage."""
        if self.documents:
            names = [document["id"] for document in self.documents.documents]
            context = f"Asked of {', '.join(names[:_NAMES_SHOWN])}{', ...' * (len(names) > _NAMES_SHOWN)}"
        elif self.context:
            context = self.context
        else:
            return read_passages(self.path, self.encoding, split=self.split)
        with naming_file(self.path):
            return passages_from_table(self.path, self.encoding, context)


def open_source(path: Path, arguments: argparse.Namespace) -> Source:
    files, encoding, context_encoding = (
        arguments.context_files,
        arguments.encoding,
        arguments.context_encoding,
    )
    if files and not context_encoding:
        encoding = unless_utf_8(path, encoding)
        context_encoding = (
            unless_utf_8(files[0], arguments.encoding) if len(files) == 1 else arguments.encoding
        )
    is_list = arguments.command == "predict" and path.suffix.lower() in _LIST_SUFFIXES and path.is_file()
    with naming_file(path):
        has_rows = is_table(path, encoding)
        first = next(read_rows(path, encoding), None) if has_rows and files else None
    if is_list and not files:
        raise ValueError(f"{path} is a list of questions; name the files or folders to ask with -f")
    if files and not (has_rows or is_list):
        raise ValueError(f"--context-file applies only to a table or a list of questions, not to {path}")
    if first and (name := first.name_of(CONTEXT)):
        raise ValueError(f"{path} has its own {name!r} column; rename it, or leave out --context-file")
    is_zip = path.suffix.lower() == ".zip"
    if arguments.split and not is_zip:
        raise ValueError(f"--split applies only to DROP's zip, not to {path}")
    context, documents = None, None
    if is_one_passage(files, context_encoding, "--context-encoding"):
        context = read_context(files[0], context_encoding, "--context-encoding")
    elif files:
        # The questions, and the answers of an earlier run, may lie in the folder that is asked.
        own = [getattr(arguments, name, None) for name in ("output", "predictions", "report")]
        documents = read_documents(files, context_encoding, [path, *filter(None, own)])
    split = (arguments.split or "dev") if is_zip else None
    return Source(path, encoding, has_rows, is_list, context, documents, split)
