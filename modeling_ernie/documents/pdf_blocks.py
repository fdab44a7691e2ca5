"""Put a page's lines in reading order, as headings, paragraphs and tables without rules."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ..text_table_cells import CLAUSE_NUMBER, OPENING_SYMBOLS, is_figure
from .pdf_lines import Phrase, PrintedLine, PrintedPage, RuledTable

# A heading or paragraph, or a table's rows.
PageBlock = str | list[list[str]]
_Item = PrintedLine | RuledTable

_BULLET = re.compile(r"[•◦▪■●○‣·*–-]")
_ITEM_START = re.compile(rf"(?:{_BULLET.pattern}) ")
_MIN_COLUMN_LINES = 3
_MIN_PROSE_WORDS = 4
_MAX_TITLE_LENGTH = 100
_MAX_LABEL_LINES = 2
# Distances are in font sizes.
_TITLE_SIZE = 1.15
_PARAGRAPH_STEP = 1.3  # times the usual step from line to line
_TABLE_STEP = 3.2
_LETTER_WIDTH = 0.55


def blocks_of(page: PrintedPage) -> list[PageBlock]:
    sizes = Counter[float]()
    for line in page.lines:
        sizes[round(line.size, 1)] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    columns = list(_columns(sorted([*page.lines, *page.tables], key=lambda item: item.top)))
    blocks: list[PageBlock] = []
    for column in columns:
        for is_line, items in groupby(column, lambda item: isinstance(item, PrintedLine)):
            run = list(items)
            if not is_line:
                blocks += [item.rows for item in run if isinstance(item, RuledTable)]
                continue
            lines = [_with_markers_joined(item) for item in run if isinstance(item, PrintedLine)]
            right = max(_extent(item)[1] for item in column)
            if len(columns) == 1:  # A page of short lines does not show its margin.
                right = max(right, 0.75 * page.width)
            blocks += _line_blocks(lines, body_size, right)
    return blocks + [page.slanted] * bool(page.slanted)


def _extent(item: _Item) -> tuple[float, float]:
    if isinstance(item, RuledTable):
        return item.left, item.right
    return item.phrases[0].left, item.phrases[-1].right


def _columns(items: list[_Item]) -> Iterator[list[_Item]]:
    """Split the items at a gutter. Whatever crosses it, such as a title, ends the columns above."""
    gutter = _gutter([item for item in items if isinstance(item, PrintedLine)])
    if gutter is None:
        yield from [items] * bool(items)
        return
    for crosses, group in groupby(items, lambda item: _crosses(item, gutter)):
        band = list(group)
        if crosses or _gutter([item for item in band if isinstance(item, PrintedLine)]) is None:
            yield band
            continue
        for is_left in (True, False):
            yield from _columns([part for item in band if (part := _side(item, gutter, is_left))])


def _gutter(lines: list[PrintedLine]) -> float | None:
    """Where running prose stands on both sides. A table's cells seldom start in lower case."""
    prose = [
        (phrase, line.top)
        for line in lines
        for phrase in line.phrases
        if phrase.text[0].islower() and len(phrase.text.split()) >= _MIN_PROSE_WORDS
    ]
    starts = Counter(round(phrase.left) for phrase, _ in prose)
    for start in sorted(start for start, count in starts.items() if count >= _MIN_COLUMN_LINES):
        if sum(phrase.right < start - 1 for phrase, _ in prose) >= _MIN_COLUMN_LINES:
            return start - 2
    return None


def _crosses(item: _Item, gutter: float) -> bool:
    spans = [item] if isinstance(item, RuledTable) else item.phrases
    return any(span.left < gutter < span.right for span in spans)


def _side(item: _Item, gutter: float, is_left: bool) -> _Item | None:
    if isinstance(item, RuledTable):
        return item if (item.left < gutter) == is_left else None
    phrases = [phrase for phrase in item.phrases if (phrase.left < gutter) == is_left]
    return replace(item, phrases=phrases) if phrases else None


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
        stop = _table_end(lines, index)
        if stop > index + 1:
            yield from _paragraphs(lines[start:index], body_size, right)
            yield _aligned_rows(lines[index:stop])
            start = stop
        index = max(stop, index + 1)
    yield from _paragraphs(lines[start:], body_size, right)


def _table_end(lines: list[PrintedLine], start: int) -> int:
    """Where the lines with several cells stop. Labels and wrapped cells may stand between them."""
    if len(lines[start].phrases) < 2:
        return start
    stop = start + 1
    for index in range(start + 1, len(lines)):
        line, last = lines[index], lines[stop - 1]
        if line.top - lines[index - 1].top > _TABLE_STEP * line.size or index - stop > _MAX_LABEL_LINES:
            break
        if len(line.phrases) > 1:
            is_new_header = index > stop and not any(char.isdigit() for char in line.text)
            if is_new_header and any(is_figure(phrase.text) for phrase in last.phrases):
                break
            stop = index + 1
        elif sum(_overlap(line.phrases[0], phrase) > 0 for phrase in last.phrases) > 1:
            break
        elif index == stop and _wraps(line, lines[index - 1]) and stop > start + 1:
            stop = index + 1
    return stop


def _overlap(one: Phrase, other: Phrase) -> float:
    """The width that two phrases share, or minus the distance between them."""
    return min(one.right, other.right) - max(one.left, other.left)


def _wraps(line: PrintedLine, above: PrintedLine) -> bool:
    is_close = line.top - above.top < _PARAGRAPH_STEP * line.size
    return is_close and all(phrase.text[0].islower() for phrase in line.phrases) and len(line.phrases) < 2


def _aligned_rows(lines: list[PrintedLine]) -> list[list[str]]:
    """The fullest lines set the columns, and each phrase goes to the one that it overlaps most."""
    columns: list[Phrase] = []
    for line in sorted(lines, key=lambda line: -len(line.phrases)):
        for phrase in line.phrases:
            met = [index for index, column in enumerate(columns) if _overlap(phrase, column) > 0]
            if len(met) == 1:
                column = columns[met[0]]
                columns[met[0]] = Phrase("", min(column.left, phrase.left), max(column.right, phrase.right))
            elif not met and len(columns) < max(len(each.phrases) for each in lines) + 1 - _is_full(
                line, columns
            ):
                columns.append(phrase)
    columns.sort(key=lambda column: column.left)
    rows: list[list[str]] = []
    for number, line in enumerate(lines):
        if not number or not _wraps(line, lines[number - 1]):
            rows.append([""] * len(columns))
        for index, phrase in enumerate(line.phrases):
            if len(line.phrases) != len(columns):
                index = max(range(len(columns)), key=lambda index: _overlap(phrase, columns[index]))
            rows[-1][index] = f"{rows[-1][index]} {phrase.text}".strip()
    return rows


def _is_full(line: PrintedLine, columns: list[Phrase]) -> bool:
    return len(line.phrases) == len(columns)


def _paragraphs(lines: list[PrintedLine], body_size: float, right: float) -> Iterator[str]:
    """A line that was full runs on into the next. One that was not keeps its line break."""
    steps = sorted(
        (below.top - above.top) / below.size for above, below in zip(lines, lines[1:], strict=False)
    )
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
        for above, line in zip(group, group[1:], strict=False):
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
    return text + line.text if re.search(r"\w[-–]$", text[-2:]) else f"{text} {line.text}"
