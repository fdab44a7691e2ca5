"""Find a PDF's tables that have no grid, by how their cells line up."""

import re
from itertools import pairwise

from ..text_table_cells import FIGURE, YEAR, is_figure
from .pdf_lines import Phrase, PrintedLine

_RANGE = re.compile(r"(.+?) ?(?:[-–—−]| to ) ?(.+)")
_MAX_LABEL_LINES = 3
_TIGHTER = 0.87  # The lines of one cell are closer than this share of the step from row to row.
# In font sizes.
_LINE_STEP = 1.4
_ROOMY_STEP = 1.8
_TABLE_STEP = 3.2
_COLUMN_DRIFT = 4


def table_end(lines: list[PrintedLine], start: int) -> int:
    """Where the lines with several cells stop. Labels and wrapped cells may stand between them."""
    if len(lines[start].phrases) < 2:
        return start
    stop = start + 1
    for index in range(start + 1, len(lines)):
        line, last = lines[index], lines[stop - 1]
        step = (line.top - lines[index - 1].top) / line.size
        if step > _TABLE_STEP or index - stop > _MAX_LABEL_LINES:
            break
        if len(line.phrases) > 1:
            if not any(map(str.isdigit, line.text)) and _heads_another(
                lines[start:stop], line, step, index > stop
            ):
                break
            stop = index + 1
        elif sum(_overlap(line.phrases[0], phrase) > 0 for phrase in last.phrases) > 1:
            break
        elif index == stop > start + 1 and (step < 1 or step < _LINE_STEP and line.text[0].islower()):
            stop = index + 1
    return stop


def _heads_another(table: list[PrintedLine], line: PrintedLine, step: float, follows_label: bool) -> bool:
    if len(table) < 2 or step < _LINE_STEP:
        return False
    is_wider = step > _ROOMY_STEP and all(len(line.phrases) > len(above.phrases) for above in table)
    return is_wider or follows_label and _has_figure(table[-1])


def aligned_rows(lines: list[PrintedLine]) -> list[list[str]]:
    """Each phrase goes to the column that it overlaps most."""
    columns = _columns(lines)
    rows = []
    for group in _lines_by_row(lines):
        cells = [""] * len(columns)
        for line in group:
            for index, phrase in enumerate(line.phrases):
                if len(line.phrases) != len(columns):
                    overlaps = [_overlap(phrase, column) for column in columns]
                    index = overlaps.index(max(overlaps))
                cells[index] = f"{cells[index]} {phrase.text}".strip()
        rows.append(cells)
    return rows


def _columns(lines: list[PrintedLine]) -> list[Phrase]:
    """The fullest lines set the columns. A header need not stand squarely over its figures."""
    fullest, *others = sorted(lines, key=lambda line: -len(line.phrases))
    columns = list(fullest.phrases)
    for line in others:
        drift = 0 if _has_figure(line) and 1 < len(line.phrases) < len(columns) else _COLUMN_DRIFT * line.size
        for phrase in line.phrases:
            overlaps = [_overlap(phrase, column) for column in columns]
            met = [index for index, overlap in enumerate(overlaps) if overlap > 0]
            if len(met) == 1 and len(line.phrases) > 1:
                column = columns[met[0]]
                columns[met[0]] = Phrase("", min(column.left, phrase.left), max(column.right, phrase.right))
            elif max(overlaps) < -drift:
                columns.append(phrase)
    return sorted(columns, key=lambda column: column.left)


def _lines_by_row(lines: list[PrintedLine]) -> list[list[PrintedLine]]:
    """A row has one main line. The other lines of its wrapped cells are close to it."""
    has_figures = sum(map(_has_figure, lines)) > 1
    is_main = [len(line.phrases) > 1 and (_has_figure(line) or not has_figures) for line in lines]
    tops = [line.top for line, main in zip(lines, is_main, strict=True) if main]
    row_step = min((below - above for above, below in pairwise(tops)), default=0)
    rows, has_main = [[lines[0]]], is_main[0]
    for (above, line), main in zip(pairwise(lines), is_main[1:], strict=True):
        step = line.top - above.top
        is_close = step < _LINE_STEP * line.size and (step < _TIGHTER * row_step or line.text[0].islower())
        # Under a tight header, the first line of figures is no part of it.
        if is_close and not (main and (has_main or len(above.phrases) > 1)):
            rows[-1].append(line)
            has_main = has_main or main
        else:
            rows.append([line])
            has_main = main
    return rows


def _has_figure(line: PrintedLine) -> bool:
    return any(is_figure(phrase.text) or _is_range(phrase.text) for phrase in line.phrases)


def _is_range(text: str) -> bool:
    """A span of years, such as 2019-20, is no more an amount than a year is."""
    found = _RANGE.fullmatch(text)
    if not found or not all(map(FIGURE.fullmatch, found.groups())):
        return False
    low, high = found.groups()
    return not (YEAR.fullmatch(low) and (YEAR.fullmatch(high) or len(high) <= 2))


def _overlap(one: Phrase, other: Phrase) -> float:
    """The width that two phrases share, or minus the distance between them."""
    return min(one.right, other.right) - max(one.left, other.left)
