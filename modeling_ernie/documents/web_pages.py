"""Read HTML as a browser shows it: headings, paragraphs, lists and tables."""

import re
import warnings
from pathlib import Path

import lxml  # noqa: F401  (Beautiful Soup's own complaint would not name the missing extra.)
from bs4 import BeautifulSoup, NavigableString, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.element import PreformattedString

from .grids import carries_down
from .plain import meant_encoding, read_text
from .transcript import RAISED_DIGITS, Place, TableRow, Transcript, one_line

NUMBERS_IN_TEXT = "data-numbers-in-text"  # Marks a list whose items begin with their own numbers.
_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "nav", "select", "iframe"}
_STRUCK_OUT = {"del", "s", "strike"}
_HIDDEN_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_STRUCK_STYLE = re.compile(r"(?i)text-decoration(?:-line)?\s*:[\w\s#]{0,40}line-through")
_TICK_OR_CROSS = re.compile(
    r"(?i)yes|no|tick|cross|check(?:ed| ?mark)?|(?:not )?(?:included|available)|[✓✔✗✘]"
)
_WHOLE_PRICE = re.compile(r"[$£€] ?\d[\d,]*\.?$")
_HEADING = re.compile(r"h[1-6]")
_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure"
    r"|footer|form|h[1-6r]|header|li|main|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_MAX_COLUMN_SPAN = 1000
_MAX_SECTION_NAME = 60


def read_html(path: Path, encoding: str) -> Transcript:
    declared = EncodingDetector.find_declared_encoding(path.read_bytes(), is_html=True)
    transcript = Transcript()
    add_html(transcript, read_text(path, meant_encoding(declared, encoding)))
    return transcript


def add_html(transcript: Transcript, html: str) -> None:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    for tag in page.find_all(_is_unseen):
        tag.extract()
    for tag in page.find_all(style=_STRUCK_STYLE):
        tag.clear()  # A cell keeps its place.
    for tag in page.find_all("sup"):
        _set_apart(tag)
    boxes = page.select("input[type=checkbox i]")
    if any(box.has_attr("checked") for box in boxes):  # Otherwise they only select rows or open menus.
        for box in boxes:
            box.replace_with("[x] " if box.has_attr("checked") else "[ ] ")
    writer = _PageWriter(transcript)
    writer.write(page)
    writer.end_paragraph()


def _is_unseen(tag: Tag) -> bool:
    is_way_back = str(tag.get("href")).startswith(("#footnote-ref", "#endnote-ref"))
    is_hidden = tag.has_attr("hidden") or bool(_HIDDEN_STYLE.search(str(tag.get("style"))))
    return tag.name in _UNSEEN or tag.name in _STRUCK_OUT or is_hidden or is_way_back


def _set_apart(raised: Tag) -> None:
    """Keep a footnote's mark, an exponent or a price's cents from joining the figure before it."""
    text = "" if raised.find("a") or raised.find_parent("a") else raised.get_text()
    if re.fullmatch(r"\.?\d\d", text):
        before = "".join(map(str, reversed(raised.find_all_previous(string=True, limit=2))))
        if _WHOLE_PRICE.search(before):
            raised.string = text[-2:] if before.endswith(".") else f".{text[-2:]}"
            return
    raised.string = text.translate(RAISED_DIGITS)


class _PageWriter:
    """Paragraphs are counted from the last heading, and tables from the top."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.section: Place = {}
        self.paragraphs = self.tables = self.list_depth = 0
        self.words: list[str] = []
        self.marker: str | None = None
        self.follows_item = False

    def write(self, parent: Tag) -> None:
        pending = parent.contents[::-1]  # Old pages leave thousands of <font> tags open: too deep to recurse.
        while pending:
            node = pending.pop()
            if not isinstance(node, Tag):
                self.words.append(re.sub(r"[\r\n]", " ", str(node)) if _is_text(node) else "")
            elif node.name == "br":
                self.words.append("\n")
            elif _BLOCK.fullmatch(node.name):
                self._write_block(node)
            else:
                pending += node.contents[::-1]

    def _write_block(self, tag: Tag) -> None:
        self.end_paragraph()
        if _HEADING.fullmatch(tag.name):
            self._write_heading(tag)
        elif tag.name == "pre":
            for line_break in tag.find_all("br"):
                line_break.replace_with("\n")
            self._add(tag.get_text().strip("\n"))
        elif tag.name == "table" and _holds_data(tag):
            self._write_table(tag)
        elif tag.name in ("ul", "ol"):
            self._write_list(tag)
        else:
            self.write(tag)
            self.end_paragraph()

    def end_paragraph(self) -> None:
        lines = [one_line(line) for line in "".join(self.words).split("\n")]
        self.words.clear()
        if text := "\n".join(lines).strip():
            indent = "   " * self.list_depth
            self._add((indent if self.marker is None else self.marker) + text.replace("\n", "\n" + indent))

    def _add(self, text: str) -> None:
        self.paragraphs += 1
        after = "\n" if self.follows_item and self.list_depth else "\n\n"
        self.transcript.add(text, self.section | {"paragraph": self.paragraphs}, after)
        self.marker, self.follows_item = None, self.list_depth > 0

    def _write_heading(self, tag: Tag) -> None:
        if title := _flat_text(tag):
            name = title if len(title) <= _MAX_SECTION_NAME else f"{title[:_MAX_SECTION_NAME].rstrip()}…"
            self.section, self.paragraphs, self.follows_item = {"section": name}, 0, False
            self.transcript.add(f"{'#' * int(tag.name[1])} {title}", self.section)

    def _write_list(self, tag: Tag) -> None:
        step, start = (-1, len(tag.find_all("li", recursive=False))) if tag.has_attr("reversed") else (1, 1)
        number, indent = _whole_number(tag, "start", start), "   " * self.list_depth
        self.list_depth += 1
        for node in tag.children:
            if isinstance(node, Tag):
                if node.name == "li":
                    number = _whole_number(node, "value", number)
                    marker = f"{number}. " if tag.name == "ol" else "- "
                    self.marker = indent + ("" if tag.has_attr(NUMBERS_IN_TEXT) else marker)
                    number += step
                self._write_block(node)
            elif _is_text(node):
                self.words.append(one_line(str(node)))
        self.end_paragraph()
        self.list_depth -= 1
        self.marker, self.follows_item = None, self.list_depth > 0

    def _write_table(self, table: Tag) -> None:
        if table.caption:
            self._write_block(table.caption)
        self.tables += 1
        rows = sorted(table.find_all("tr"), key=lambda row: bool(row.parent and row.parent.name == "tfoot"))
        has_header = bool(rows[0].find("th")) and not rows[0].find("td")
        self.transcript.add_table(
            (
                TableRow(cells, self.section | {"table": self.tables, "row": number})
                for number, cells in enumerate(_grid(rows), 1)
            ),
            has_header,
        )
        self.follows_item = False


def _is_text(node: object) -> bool:
    return isinstance(node, NavigableString) and not isinstance(node, PreformattedString)


def _holds_data(table: Tag) -> bool:
    """A table around other tables, or with one row or one column, only arranges the page."""
    widths = [len(row.find_all(["td", "th"])) for row in table.find_all("tr")]
    return not table.find("table") and len(widths) > 1 and max(widths) > 1


def _grid(rows: list[Tag]) -> list[list[str]]:
    """The cells' texts, each in the column where it shows."""
    placed: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["td", "th"]):
            while column in placed[number]:
                column += 1
            pictures = (str(picture["alt"]) for picture in cell.find_all("img", alt=True))
            text = _flat_text(cell) or " ".join(filter(_TICK_OR_CROSS.fullmatch, pictures))
            width = min(max(_whole_number(cell, "colspan", 1), 1), _MAX_COLUMN_SPAN)
            height = _whole_number(cell, "rowspan", 1) or len(rows)
            for covered in placed[number : number + height]:
                covered |= dict.fromkeys(range(column, column + width), "")
                covered[column] = text if covered is placed[number] or carries_down(text) else ""
    return [[cells.get(column, "") for column in range(max(cells, default=0) + 1)] for cells in placed]


def _flat_text(tag: Tag) -> str:
    def text_of(node: object) -> str:
        if not isinstance(node, Tag):
            return str(node) if _is_text(node) else ""
        inner = "".join(map(text_of, node.children))
        return f" {inner} " if node.name == "br" or _BLOCK.fullmatch(node.name) else inner

    return one_line(text_of(tag))


def _whole_number(tag: Tag, attribute: str, default: int) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", str(tag.get(attribute)))
    return int(digits[1]) if digits else default
