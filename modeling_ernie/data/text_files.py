"""Open text and JSON files, and name the file in any complaint about it."""

import codecs
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

MAX_LINE_CHARACTERS = 10_000_000
_BLOCK_CHARACTERS = 1 << 20
UTF_8 = "utf-8-sig"
# UTF-32's mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: UTF_8,
}


class NotPlainTextError(ValueError):
    """The text holds nulls, as UTF-16 does when it is read as UTF-8."""


def decoded(stream: Any, encoding: str) -> io.TextIOWrapper:
    """The text of a buffered binary stream. A byte-order mark overrules `encoding`."""
    start = stream.peek(len(codecs.BOM_UTF32))
    return io.TextIOWrapper(
        stream, next((_MARKS[mark] for mark in _MARKS if start.startswith(mark)), encoding)
    )


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    return decoded(path.open("rb"), encoding)


def unless_utf_8(path: Path, encoding: str) -> str:
    """One name may be given for several files, and would garble those that are UTF-8."""
    if encoding == UTF_8 or not path.is_file():  # A pipe can be read only once.
        return encoding
    try:
        with path.open(encoding=UTF_8) as stream:
            has_nulls = any("\0" in block for block in iter(lambda: stream.read(_BLOCK_CHARACTERS), ""))
    except UnicodeDecodeError:
        return encoding
    return encoding if has_nulls else UTF_8


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with open_text(path, encoding) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise ValueError(f"line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters")
            yield line


def read_json(path: Path, encoding: str = UTF_8) -> Any:
    with open_text(path, encoding) as stream:
        return json.load(stream)


@contextmanager
def naming_file(path: str | Path, encoding_flag: str | None = "--encoding") -> Iterator[None]:
    """Put the file's name in front of any complaint about its content.

    `encoding_flag` is None where the user has no way to name an encoding.
    """
    try:
        yield
    except UnicodeDecodeError as error:
        remedy = f"name its encoding, as in {encoding_flag} cp1252" if encoding_flag else "save it as UTF-8"
        raise ValueError(
            f"{path}: not {error.encoding} text (byte 0x{error.object[error.start]:02x}); {remedy}"
        ) from error
    except NotPlainTextError as error:
        remedy = f"pass {encoding_flag} utf-16-le" if encoding_flag else "save it as UTF-8"
        raise ValueError(f"{path}: not plain text; if it is UTF-16, {remedy}") from error
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}: not valid JSON: {error}") from error
    except RecursionError as error:
        raise ValueError(f"{path}: nested too deeply to read") from error
    except (ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path}: {error}") from error
