"""Read a Word document, by way of HTML."""

import io
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import mammoth

from ..text_lists import NUMBER
from .office import check_archive
from .transcript import Transcript, one_line
from .web_pages import NUMBERS_IN_TEXT, add_html
from .word_numbering import Numbering, is_on

_STYLES = "p[style-name='Title'] => h1:fresh"
_MARGIN_PART = re.compile(r"word/(header|footer)\d*\.xml")
_PAGE_NUMBER_FIELD = re.compile(r"\b(?:NUM)?PAGES?\b")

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


def read_word(path: Path, encoding: str) -> Transcript:
    check_archive(path)
    html = mammoth.convert_to_html(_simplified(path), style_map=_STYLES, convert_image=lambda image: []).value
    transcript = Transcript()
    # The list of footnotes, whose items have ids, is still to be counted.
    add_html(transcript, html.replace("<ol><li>", f"<ol {NUMBERS_IN_TEXT}><li>"))
    for text, part in _margins(path).items():
        transcript.add(text, {"part": f"page {part}"})
    return transcript


def _simplified(path: Path) -> io.BytesIO:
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


def _margins(path: Path) -> dict[str, str]:
    """The paragraphs of the headers and footers, which mammoth leaves out, without page numbers."""
    found = {}
    with zipfile.ZipFile(path) as archive:
        for part in filter(None, map(_MARGIN_PART.fullmatch, archive.namelist())):
            for paragraph in ElementTree.fromstring(archive.read(part[0])).iterfind(".//{*}p"):
                fields = [code.text or "" for code in paragraph.iterfind(".//{*}instrText")]
                fields += [" ".join(field.attrib.values()) for field in paragraph.iterfind(".//{*}fldSimple")]
                runs = (
                    " " if element.tag.endswith(("}tab", "}br")) else element.text or ""
                    for element in paragraph.iter()
                    if element.tag.endswith(("}t", "}tab", "}br"))
                )
                text = one_line("".join(runs))
                if any(map(_PAGE_NUMBER_FIELD.search, fields)):
                    text = re.sub(r"(?i)(?:\bpage )?(?<!\S)\d{1,3}(?: ?(?:of|/) ?\d+)?$", "", text).strip()
                found[text] = part[1]
    return found
