"""Rewrite a Word document into one that mammoth reads in full."""

import io
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from ..text_lists import NUMBER
from .word_numbering import Numbering, is_on

_FIELD_TAG = re.compile(rb"</?w:fldSimple\b(?:[^>\"]|\"[^\"]*\")*>")
_CARRIAGE_RETURN = re.compile(rb"<w:cr\s*/>")

_TEXT_PART = re.compile(r"word/(document|footnotes|endnotes)\d*\.xml")
_NUMBERING_PART = re.compile(r"word/numbering\d*\.xml")
_STYLES_PART = re.compile(r"word/styles\d*\.xml")
_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_LIST_DEPTHS = 5  # mammoth nests no deeper.
# mammoth gets these two lists in place of the file's own, whose overrides and styles it misreads.
_PLAIN_LISTS = "".join(
    f'<w:abstractNum w:abstractNumId="{form}">'
    + "".join(f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{form}"/></w:lvl>' for depth in range(_LIST_DEPTHS))
    + f'</w:abstractNum><w:num w:numId="{form}"><w:abstractNumId w:val="{form}"/></w:num>'
    for form in ("bullet", "decimal")
)


def simplified(path: Path) -> io.BytesIO:
    """mammoth skips automatic numbers, a simple field such as a column's sum, and one kind of line break."""
    stream = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(stream, "w") as copy:
        definitions = _parsed(archive, _NUMBERING_PART), _parsed(archive, _STYLES_PART)
        for name in archive.namelist():
            content = archive.read(name) if name.endswith((".xml", ".rels")) else b""
            content = _CARRIAGE_RETURN.sub(b"<w:br/>", _FIELD_TAG.sub(b"", content))
            if _NUMBERING_PART.fullmatch(name):
                content = f"<w:numbering {_NAMESPACE}>{_PLAIN_LISTS}</w:numbering>".encode()
            elif _TEXT_PART.fullmatch(name):
                content = _with_numbers(content, Numbering(*definitions))
            copy.writestr(name, content)
    return stream


def _parsed(archive: zipfile.ZipFile, part: re.Pattern[str]) -> ElementTree.Element:
    name = next(filter(part.fullmatch, archive.namelist()), None)
    return ElementTree.fromstring(archive.read(name) if name else "<missing/>")


def _with_numbers(content: bytes, numbering: Numbering) -> bytes:
    """The part with each paragraph's number typed before its text."""
    root = ElementTree.fromstring(content)
    for choice in root.findall(".//{*}AlternateContent/{*}Choice"):
        choice.clear()  # A text box is stored twice, and must count once.
    for run in root.iterfind(".//{*}r[{*}rPr]"):
        if is_on(run, "rPr/vanish"):  # Word neither shows nor prints it.
            run[:] = [part for part in run if not part.tag.endswith(("}t", "}tab", "}br"))]
    cells = (cell.findall("{*}p") for cell in root.iterfind(".//{*}tc"))
    whole_cells = {paragraphs[0] for paragraphs in cells if len(paragraphs) == 1}
    for paragraph in root.findall(".//{*}p[{*}pPr]"):
        is_removed = is_on(paragraph, "pPr/rPr/del") or is_on(paragraph, "pPr/rPr/moveFrom")
        if is_removed or (item := numbering.count(paragraph)) is None:
            continue
        if item.label and (_has_text(paragraph) or paragraph in whole_cells):
            run = ElementTree.fromstring(f"<w:r {_NAMESPACE}><w:t/></w:r>")
            run[0].text = f"{item.label} "
            paragraph.insert(1, run)
        # The layout reader opens no item at "2.1" or "Article I", so these stand apart as paragraphs.
        list_id = "bullet" if item.label is None else "decimal" if NUMBER.match(f"{item.label} text") else "0"
        place = f'<w:ilvl w:val="{min(item.depth, _LIST_DEPTHS - 1)}"/><w:numId w:val="{list_id}"/>'
        for properties in paragraph.iterfind("{*}pPr"):
            properties.insert(0, ElementTree.fromstring(f"<w:numPr {_NAMESPACE}>{place}</w:numPr>"))
    return ElementTree.tostring(root)


def _has_text(paragraph: ElementTree.Element) -> bool:
    runs = (run for run in paragraph.iterfind(".//{*}r") if not is_on(run, "rPr/strike"))
    return any((text.text or "").strip() for run in runs for text in run.iterfind("{*}t"))
