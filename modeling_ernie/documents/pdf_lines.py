"""What is printed on a PDF's page: its ruled tables, and its lines of words with the gaps in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from pdfminer.pdftypes import resolve1
from pdfplumber.utils import decode_text, extract_words
from pdfplumber.utils.text import LIGATURES

from .grids import carries_down
from .transcript import RAISED_DIGITS, one_line

# Distances are in font sizes.
_WORD_GAP = 0.15
_CELL_GAP = 0.8
_WIDEST_JUSTIFIED_GAP = 2.5
_SAME_LINE = 0.5
_RAISE = 0.2
_BULLET_GAP = 1.5
_DOT_POINTS = 6
_RULE_POINTS = 3
_FIELD_POINTS = 11
_SCAN_SHARE = 0.5  # of a page that a picture covers
_STAMP_CHARACTERS = 50  # A scanner may stamp this much text on its picture.
_SYMBOL_BULLET = re.compile("[\uf000-\uf0ff]")

Glyph = dict[str, Any]


class Phrase(NamedTuple):
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float


@dataclass(frozen=True)
class PrintedLine:
    phrases: list[Phrase]
    top: float
    size: float
    is_bold: bool

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


class RuledTable(NamedTuple):
    rows: list[list[str]]
    left: float
    top: float
    right: float
    bottom: float

    @property
    def phrases(self) -> list[Phrase]:
        """Across the page, it takes the room of one phrase."""
        return [Phrase("", self.left, self.right)]


@dataclass(frozen=True)
class PrintedPage:
    """`slanted` is the text that does not run from left to right, such as a watermark.

    `lacks_letters` says that a font does not tell which letters some words are made of.
    """

    number: int
    width: float
    height: float
    lines: list[PrintedLine]
    tables: list[RuledTable]
    slanted: str
    is_picture: bool
    lacks_letters: bool


def read_page(page: Any) -> PrintedPage:
    # Some programs make text bold by printing it twice.
    glyphs = list({(c["text"], round(c["x0"]), round(c["top"])): c for c in page.chars}.values())
    # The standard fonts show a bullet for this unused code.
    glyphs = [
        glyph | {"text": "•"} if glyph["text"] == "(cid:127)" and "+" not in glyph["fontname"] else glyph
        for glyph in glyphs
    ]
    is_unmapped = [glyph["text"].startswith("(cid:") for glyph in glyphs]
    lacks_letters = any(map(all, pairwise(is_unmapped)))  # A single one is usually a bullet.
    covered = sum(image["width"] * image["height"] for image in page.images) / (page.width * page.height)
    is_picture = 2 * sum(is_unmapped) > len(glyphs) or (
        len(glyphs) < _STAMP_CHARACTERS and covered > _SCAN_SHARE or not glyphs and covered > 0
    )
    glyphs = [glyph for glyph in glyphs if not glyph["text"].startswith("(cid:")]
    slanted = _slanted_text([glyph for glyph in glyphs if _is_slanted(glyph)])
    glyphs = [glyph for glyph in glyphs if not _is_slanted(glyph)]
    glyphs += _typed_values(page) if "AcroForm" in page.pdf.doc.catalog else []
    tables = []
    for table in page.filter(_is_rule).find_tables():
        inside = [glyph for glyph in glyphs if _is_within(glyph, table.bbox)]
        if rows := _ruled_rows(table, inside):
            tables.append(RuledTable(rows, *table.bbox))
            glyphs = [glyph for glyph in glyphs if not _is_within(glyph, table.bbox)]
    lines = list(_with_drawn_bullets(_lines(glyphs), page.curves))
    return PrintedPage(
        page.page_number, page.width, page.height, lines, tables, slanted, is_picture, lacks_letters
    )


def _with_drawn_bullets(lines: list[PrintedLine], curves: list[Glyph]) -> Iterator[PrintedLine]:
    """A browser draws its bullets as small circles, which are hollow in an inner list."""
    dots = {
        round(dot["top"]): dot
        for dot in reversed(curves)
        if 2 < dot["width"] < _DOT_POINTS and abs(dot["width"] - dot["height"]) < 0.1
    }
    for line in lines:
        first, *others = line.phrases
        level = filter(None, map(dots.get, range(round(line.top), round(line.top + line.size))))
        dot = next((dot for dot in level if 0 < first.left - dot["x1"] < _BULLET_GAP * line.size), None)
        if dot and not others:
            line = replace(line, phrases=[first._replace(text=f"{'•' if dot['fill'] else '◦'} {first.text}")])
        yield line


def _slanted_text(glyphs: list[Glyph]) -> str:
    """Words that are set apart with no space between them, as on a chart's axis, must not run together."""
    letters = [glyph["text"] for glyph in glyphs[:1]]
    for last, glyph in pairwise(glyphs):
        across = max(glyph["x0"] - last["x1"], last["x0"] - glyph["x1"])
        down = max(glyph["top"] - last["bottom"], last["top"] - glyph["bottom"])
        is_apart = max(across, down) > _WORD_GAP * max(glyph["width"], glyph["height"])
        letters.append(" " * is_apart + glyph["text"])
    return one_line("".join(letters))


def _typed_values(page: Any) -> Iterator[Glyph]:
    """What was typed into a form is no part of the page. Each value is set as one glyph in its field."""
    for widget in page.annots:
        field = {**(resolve1(widget["data"].get("Parent")) or {}), **widget["data"]}
        if isinstance(value := resolve1(field.get("V")), bytes) and (text := one_line(decode_text(value))):
            top = (widget["top"] + widget["bottom"] - _FIELD_POINTS) / 2
            box = {"x0": widget["x0"], "x1": widget["x1"], "top": top, "bottom": top + _FIELD_POINTS}
            yield box | {"text": text, "doctop": top, "size": _FIELD_POINTS, "fontname": "", "upright": True}


def _is_rule(shape: dict[str, Any]) -> bool:
    """A shaded row has edges too, but they part no cells."""
    is_drawn = shape["object_type"] in ("line", "rect", "curve")
    return is_drawn and (shape["stroke"] or min(shape["width"], shape["height"]) < _RULE_POINTS)


def _is_slanted(glyph: Glyph) -> bool:
    across, up = glyph["matrix"][:2]
    return bool(abs(up) > 0.1 * abs(across))


def _is_within(glyph: Glyph, box: tuple[float, float, float, float]) -> bool:
    x, y = (glyph["x0"] + glyph["x1"]) / 2, (glyph["top"] + glyph["bottom"]) / 2
    return bool(box[0] <= x < box[2] and box[1] <= y < box[3])


def _ruled_rows(table: Any, glyphs: list[Glyph]) -> list[list[str]]:
    """The cells' texts, or nothing where the rules are a frame, or do not part the rows."""
    rows: list[list[str]] = []
    merged: dict[int, tuple[float, str]] = {}
    for row in table.rows:
        in_row = [glyph for glyph in glyphs if _is_within(glyph, row.bbox)]
        cells, figures_stacked = [], 0
        for column, box in enumerate(row.cells):
            if box is None:
                bottom, text = merged.get(column, (0, ""))
                cells.append(text if row.bbox[1] < bottom - 1 and carries_down(text) else "")
                continue
            lines = [line.text for line in _lines([glyph for glyph in in_row if _is_within(glyph, box)])]
            figures_stacked += sum(not carries_down(line) for line in lines) > 1
            cells.append(" ".join(lines))
            merged[column] = box[3], cells[-1]
        if figures_stacked:
            return []
        rows.append(cells)
    return rows if sum(sum(map(bool, cells)) > 1 for cells in rows) > 1 or _is_one_row(rows) else []


def _is_one_row(rows: list[list[str]]) -> bool:
    """A table's last row may stand alone on a page."""
    return len(rows) == 1 and sum(map(bool, rows[0])) > 1


def _lines(glyphs: list[Glyph]) -> list[PrintedLine]:
    rows: list[list[Glyph]] = []
    words = extract_words(glyphs, x_tolerance_ratio=_WORD_GAP, y_tolerance=5, return_chars=True)
    for word in sorted(words, key=lambda word: word["bottom"]):
        word["size"] = max(glyph["size"] for glyph in word["chars"])
        if not rows or word["bottom"] - rows[-1][0]["bottom"] > _SAME_LINE * word["size"]:
            rows.append([])
        rows[-1].append(word)
    lines = (_line(sorted(row, key=lambda word: word["x0"])) for row in rows)
    return [line for line in lines if line.phrases]


def _line(words: list[Glyph]) -> PrintedLine:
    size = median(word["size"] for word in words)
    fonts = ["Courier" in word["chars"][0]["fontname"] for word in words[:2]]
    if words[0]["text"] == "o" and fonts == [True, False]:  # This is Word's inner bullet.
        words[0]["chars"][0]["text"] = "◦"
    phrases = [
        Phrase(one_line(" ".join(map(_spelled, group))), group[0]["x0"], group[-1]["x1"])
        for group in _grouped(words, size)
    ]
    is_bold = all("bold" in word["chars"][0]["fontname"].lower() for word in words)
    top = median(word["top"] for word in words)
    return PrintedLine([phrase for phrase in phrases if phrase.text], top, size, is_bold)


def _spelled(word: Glyph) -> str:
    """A raised digit is kept from joining the figure before it."""
    if _SYMBOL_BULLET.fullmatch(word["text"]):
        return "•"
    base = max(glyph["bottom"] for glyph in word["chars"])
    return "".join(
        glyph["text"].translate(RAISED_DIGITS)
        if glyph["size"] < word["size"] and glyph["bottom"] < base - _RAISE * word["size"]
        else LIGATURES.get(glyph["text"], glyph["text"])
        for glyph in word["chars"]
    )


def _grouped(words: list[Glyph], size: float) -> Iterator[list[Glyph]]:
    """Cut a line at its wide gaps. Justified prose has wide gaps too, but several alike in a row."""
    gaps = [(right["x0"] - left["x1"]) / size for left, right in pairwise(words)]
    start = 0
    for index, gap in enumerate(gaps):
        near = range(max(index - 2, 0), min(index + 3, len(gaps)))
        alike = sum(abs(gaps[other] - gap) < 0.03 for other in near)
        is_prose = sum(words[other]["text"][0].islower() for other in near) > 1
        if gap > _CELL_GAP and not (alike > 2 and is_prose and gap < _WIDEST_JUSTIFIED_GAP):
            yield words[start : index + 1]
            start = index + 1
    yield words[start:]
