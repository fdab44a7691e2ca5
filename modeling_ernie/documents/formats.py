"""Which reader a file's name calls for."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from .transcript import Transcript

Reader = Callable[[Path, str], Transcript]

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".log")
# A reader's module is imported on first use, so that a missing library costs only its own format.
_READERS = {
    ".csv": ("sheets", "read_csv"),
    ".tsv": ("sheets", "read_csv"),
    ".xlsx": ("sheets", "read_workbook"),
    ".xlsm": ("sheets", "read_workbook"),
    ".pdf": ("pdf", "read_pdf"),
    ".docx": ("word", "read_word"),
    ".html": ("web_pages", "read_html"),
    ".htm": ("web_pages", "read_html"),
    ".xhtml": ("web_pages", "read_html"),
    ".eml": ("mail", "read_mail"),
}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), ".pdf"),
    ".msg": ".eml",
}
_SNIFFED_BYTES = 4096


def is_plain_text(path: Path) -> bool:
    """Whether a file that was asked for by name is taken as it stands, whatever its suffix."""
    suffix = path.suffix.lower()
    if suffix in _READERS or suffix in _SAVE_AS or path.is_dir():
        return False
    if suffix in TEXT_SUFFIXES or not path.is_file():  # A pipe can be read only once.
        return True
    with path.open("rb") as stream:
        start = stream.read(_SNIFFED_BYTES)
    return b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff"))


def reader_for(path: Path, is_named: bool) -> Reader:
    """In a folder, a file of an unknown type is not tried as text: it may be code or data."""
    suffix = path.suffix.lower()
    if suffix in TEXT_SUFFIXES or is_named and is_plain_text(path):
        module, function = "plain", "read_plain"
    elif suffix in _READERS:
        module, function = _READERS[suffix]
    elif suffix in _SAVE_AS:
        raise ValueError(f"{suffix} files are not read; save it as {_SAVE_AS[suffix]}")
    else:
        raise ValueError("unknown file type; expected text, Markdown, HTML, PDF, docx, xlsx, CSV or .eml")
    reader: Reader = getattr(import_module(f".{module}", __package__), function)
    return reader
