"""Read text and Markdown, which stay as they are."""

from pathlib import Path

from ..data.text_files import open_text, unless_utf_8
from .transcript import Transcript


def read_text(path: Path, encoding: str) -> str:
    with open_text(path, unless_utf_8(path, encoding)) as stream:
        text = stream.read()
    if "\0" in text:
        raise ValueError("not plain text; if it is UTF-16, pass --encoding utf-16-le")
    return text


def read_plain(path: Path, encoding: str) -> Transcript:
    return as_transcript(read_text(path, encoding))


def as_transcript(text: str) -> Transcript:
    transcript = Transcript()
    transcript.add(text, {"line": 1})
    return transcript
