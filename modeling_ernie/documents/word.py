"""Read a Word document, by way of HTML."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import mammoth

from .office import check_archive
from .transcript import Transcript, one_line
from .web_pages import NUMBERS_IN_TEXT, add_html
from .word_rewriting import simplified

_STYLES = "p[style-name='Title'] => h1:fresh"
_MARGIN_PART = re.compile(r"word/(header|footer)\d*\.xml")
_PAGE_NUMBER_FIELD = re.compile(r"\b(?:NUM)?PAGES?\b")


def read_word(path: Path, encoding: str) -> Transcript:
    check_archive(path)
    html = mammoth.convert_to_html(simplified(path), style_map=_STYLES, convert_image=lambda image: []).value
    transcript = Transcript()
    # The list of footnotes, whose items have ids, is still to be counted.
    add_html(transcript, html.replace("<ol><li>", f"<ol {NUMBERS_IN_TEXT}><li>"))
    for text, part in _margins(path).items():
        transcript.add(text, {"part": f"page {part}"})
    return transcript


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
