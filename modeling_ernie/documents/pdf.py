"""Read a PDF's pages, and join the tables and paragraphs that run from one page to the next."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError, PDFPasswordIncorrect
from pdfplumber.utils.exceptions import PdfminerException

from .grids import holds_values
from .pdf_blocks import PageBlock, blocks_of
from .pdf_hyphens import Spelling
from .pdf_lines import PrintedPage, read_page
from .transcript import TableRow, Transcript

MAX_PAGES = 10_000
_MARGIN = 0.1  # The share of a page's height in which running heads and page numbers stand.
_PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:page )?(\d{1,5})(?: ?(?:of|/) ?\d+)?[-–\s]*")
_AMOUNT = re.compile(r"[$£€] ?\d|\d[.,]\d\d$")
_PAGES_NAMED = 8

# pdfminer logs each oddity of a font, which Python would print in the absence of any handler.
for _library in ("pdfminer", "pdfplumber"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_pdf(path: Path, encoding: str) -> Transcript:
    try:
        with pdfplumber.open(path) as pdf:
            if len(pdf.pages) > MAX_PAGES:
                raise ValueError(f"has {len(pdf.pages):,} pages; the limit is {MAX_PAGES:,}")
            pages = list(_read_pages(pdf))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFPasswordIncorrect | PDFEncryptionError):
            raise ValueError("encrypted; save a copy without a password") from error
        raise
    scanned = [str(page.number) for page in pages if page.is_picture]
    if scanned and not any(page.lines or page.tables for page in pages if not page.is_picture):
        raise ValueError("scanned, with no text to read; run it through OCR first")
    transcript = Transcript()
    if scanned:
        transcript.problems.append(f"left out page {_listed(scanned)}: scanned, with no text to read")
    if partial := [str(page.number) for page in pages if page.lacks_letters and not page.is_picture]:
        transcript.problems.append(
            f"left out words of page {_listed(partial)}: their font gives no text; run it through OCR"
        )
    _write(transcript, [(page.number, blocks_of(page)) for page in _without_running_heads(pages)])
    return transcript


def _listed(pages: list[str]) -> str:
    more = len(pages) - _PAGES_NAMED
    return ", ".join(pages[:_PAGES_NAMED]) + (f" and {more} more" if more > 0 else "")


def _read_pages(pdf: Any) -> Iterator[PrintedPage]:
    for page in pdf.pages:
        yield read_page(page)
        page.close()  # Otherwise every character of every page stays in memory.


def _without_running_heads(pages: list[PrintedPage]) -> Iterator[PrintedPage]:
    """Keep a running head only on its first page and a foot on its last, where neither cuts a table."""
    heads = _edge_repeats(pages, 1)
    feet = _edge_repeats(pages[::-1], -1)[::-1]
    for page, head, foot in zip(pages, heads, feet, strict=True):
        yield replace(page, lines=page.lines[head : len(page.lines) - foot])


def _edge_repeats(pages: list[PrintedPage], step: int) -> list[int]:
    """How many of each page's first or last lines are its number, or stood there on an earlier page."""
    last_seen: dict[tuple[str, int], int] = {}
    counts = []
    for page in pages:
        count, own_number = 0, re.compile(rf"(?i)\bpage {page.number}\b")
        for index, line in enumerate(page.lines[::step]):
            if (line.top if step > 0 else page.height - line.top - line.size) > _MARGIN * page.height:
                break
            number = _PAGE_NUMBER.fullmatch(line.text)
            is_number = number and ("age" in line.text or not index and int(number[1]) <= page.number)
            key = own_number.sub("", line.text), round(line.top)
            is_repeat = key in last_seen
            if index:  # Further in, a repeat may be a table's row, a bill's total or a returning customer.
                is_label = own_number.search(line.text) or len(line.phrases) == 1
                is_unbroken = last_seen.get(key) == page.number - step
                is_repeat = is_unbroken and bool(is_label) and not _AMOUNT.search(line.text)
            if count == index and (is_number or is_repeat):
                count += 1
            last_seen[key] = page.number
        counts.append(count)
    return counts


def _write(transcript: Transcript, pages: list[tuple[int, list[PageBlock]]]) -> None:
    table: list[TableRow] = []
    last_text, is_mid_word = "", False
    texts = [block if isinstance(block, str) else "" for _, blocks in pages for block in blocks]
    spelling, later_texts = Spelling("\n".join(texts)), iter(texts[1:])
    for number, blocks in pages:
        for index, block in enumerate(blocks):
            following = next(later_texts, "")
            if isinstance(block, str) or not _carries_on(table, block, is_atop_page=index == 0):
                transcript.add_table(table)
                table = []
            if isinstance(block, str):
                runs_on = block[0].islower() and last_text[-1:] not in ".!?:" and last_text[0] != "#"
                after = "" if is_mid_word else " " if runs_on else "\n\n"
                is_mid_word = spelling.is_cut_between(block, following)
                transcript.add(spelling.mended(block[:-1] if is_mid_word else block), {"page": number}, after)
                last_text = block
            else:
                repeats_header = bool(table) and block[0] == table[0].cells
                table += [TableRow(cells, {"page": number}) for cells in block[repeats_header:]]
                last_text = ""
    transcript.add_table(table)


def _carries_on(table: list[TableRow], rows: list[list[str]], is_atop_page: bool) -> bool:
    """Whether rows go on with the table before them: under its header again, or under none."""
    if not table or len(rows[0]) != len(table[0].cells):
        return False
    return rows[0] == table[0].cells or is_atop_page and holds_values(rows[0])
