"""Group the lines of a PDF's page into headings, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from ..text_blocks import key_length
from ..text_table_cells import CLAUSE_NUMBER, OPENING_SYMBOLS, is_figure
from .pdf_columns import columns_of
from .pdf_hyphens import WRAP
from .pdf_lines import Phrase, PrintedLine, PrintedPage, RuledTable
from .pdf_tables import aligned_rows, table_end

# A heading or paragraph, or a table's rows.
PageBlock = str | list[list[str]]

_BULLET = re.compile(r"[•◦▪■●○‣·*–☐☑☒-]")
_ITEM_START = re.compile(rf"(?:{_BULLET.pattern}) ")
_MAX_TITLE_LENGTH = 100
# Distances are in font sizes.
_TITLE_SIZE = 1.15
_PARAGRAPH_STEP = 1.3  # times the usual step from line to line
_LETTER_WIDTH = 0.55


def blocks_of(page: PrintedPage) -> list[PageBlock]:
    sizes = Counter[float]()
    for line in page.lines:
        sizes[round(line.size, 1)] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    columns = list(columns_of(sorted([*page.lines, *page.tables], key=lambda item: item.top)))
    blocks: list[PageBlock] = []
    for column in columns:
        for is_line, items in groupby(column, lambda item: isinstance(item, PrintedLine)):
            run = list(items)
            if not is_line:
                blocks += [item.rows for item in run if isinstance(item, RuledTable)]
                continue
            lines = [_with_markers_joined(item) for item in run if isinstance(item, PrintedLine)]
            right = max(item.phrases[-1].right for item in column)
            if len(columns) == 1:  # A page of short lines does not show its margin.
                right = max(right, 0.75 * page.width)
            blocks += _line_blocks(lines, body_size, right)
    return blocks + [page.slanted] * bool(page.slanted)


def _with_markers_joined(line: PrintedLine) -> PrintedLine:
    """A bullet, a clause's number, a key or a currency sign is set off from its text, but is no cell."""
    phrases: list[Phrase] = []
    for phrase in line.phrases:
        last = phrases[-1].text if phrases else ""
        opens = len(line.phrases) == 2 and (
            _BULLET.fullmatch(last)
            or last.endswith(":")
            or CLAUSE_NUMBER.fullmatch(last)
            and not is_figure(phrase.text)
        )
        if last in OPENING_SYMBOLS:
            phrases[-1] = phrase._replace(text=last + phrase.text)
        elif opens:
            phrases[-1] = Phrase(f"{last} {phrase.text}", phrases[-1].left, phrase.right)
        else:
            phrases.append(phrase)
    return replace(line, phrases=phrases)


def _line_blocks(lines: list[PrintedLine], body_size: float, right: float) -> Iterator[PageBlock]:
    start = index = 0
    while index < len(lines):
        stop = table_end(lines, index)
        if stop > index + 1:
            yield from _paragraphs(lines[start:index], body_size, right)
            yield from _table_or_fields(aligned_rows(lines[index:stop]))
            start = stop
        index = max(stop, index + 1)
    yield from _paragraphs(lines[start:], body_size, right)


def _table_or_fields(rows: list[list[str]]) -> list[PageBlock]:
    """An address beside an invoice's `key: value` lines is laid out as a table, but read by column."""
    with_fields = sum(any(key_length(cell) and not cell.endswith(":") for cell in row) for row in rows)
    if 2 * with_fields < len(rows) or any(is_figure(cell) for row in rows for cell in row):
        return [rows]
    return ["\n".join(filter(None, column)) for column in zip(*rows, strict=True) if any(column)]


def _paragraphs(lines: list[PrintedLine], body_size: float, right: float) -> Iterator[str]:
    """A line that was full runs on into the next. One that was not keeps its line break."""
    steps = sorted((below.top - above.top) / below.size for above, below in pairwise(lines))
    usual_step = min(steps[len(steps) // 4], 2.4) if len(steps) > 3 else 1.2
    groups: list[list[PrintedLine]] = []
    for line in lines:
        above = groups[-1][-1] if groups else None
        if (
            above is None
            or line.top - above.top > _PARAGRAPH_STEP * usual_step * line.size
            or abs(line.size - above.size) > 0.5
            or line.is_bold != above.is_bold
            and not line.text[0].islower()
        ):
            groups.append([])
        groups[-1].append(line)
    for group in groups:
        text = group[0].text
        for above, line in pairwise(group):
            text = _joined(text, above, line, right)
        stands_out = group[0].size > _TITLE_SIZE * body_size or group[0].is_bold
        is_title = stands_out and len(text) <= _MAX_TITLE_LENGTH and not re.search(r"\n|: |\.$", text)
        yield f"# {text}" if is_title else text


def _joined(text: str, above: PrintedLine, line: PrintedLine, right: float) -> str:
    word = line.text.split()[0]
    is_full = above.phrases[-1].right + (len(word) + 1) * _LETTER_WIDTH * line.size > right
    starts_item = _ITEM_START.match(line.text) or CLAUSE_NUMBER.fullmatch(word) and text[-1] in ".;:"
    if not is_full or starts_item:
        return f"{text}\n{line.text}"
    return text + WRAP + line.text if re.search(r"\w[-–]$", text[-2:]) else f"{text} {line.text}"
