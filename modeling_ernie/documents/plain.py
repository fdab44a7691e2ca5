"""Read text and Markdown, which stay as they are."""

import codecs
from pathlib import Path

from ..data.text_files import NotPlainTextError, open_text, unless_utf_8
from .transcript import Transcript

# What browsers and mail programs take these charsets to mean.
_SUPERSETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}


def meant_encoding(declared: str | None, encoding: str) -> str:
    """How to read a page or an email that is not UTF-8, given the charset that it declares and the user's."""
    try:
        name = codecs.lookup(declared or "utf-8").name
    except LookupError:
        return encoding
    return encoding if name == "utf-8" else _SUPERSETS.get(name, name)


def read_text(path: Path, encoding: str) -> str:
    with open_text(path, unless_utf_8(path, encoding)) as stream:
        text = stream.read()
    if "\0" in text:
        raise NotPlainTextError("not plain text")
    return text


def read_plain(path: Path, encoding: str) -> Transcript:
    return as_transcript(read_text(path, encoding))


def as_transcript(text: str) -> Transcript:
    transcript = Transcript()
    transcript.add(text, {"line": 1})
    return transcript
