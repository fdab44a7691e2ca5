"""Put what is on a PDF's page in reading order, where it is set in columns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from .pdf_lines import PrintedLine, RuledTable

Item = PrintedLine | RuledTable

_MIN_COLUMN_LINES = 3
_MIN_PROSE_WORDS = 4
# In font sizes.
_INDENT = 3
_BREAK = 2


def columns_of(items: list[Item]) -> Iterator[list[Item]]:
    """Split items, sorted from the top, at a gutter. What crosses it, such as a title, ends the columns."""
    gutter = _gutter(items)
    if gutter is None:
        yield from [items] * bool(items)
        return
    whole: list[Item] = []
    for crosses, group in groupby(items, lambda item: _crosses(item, gutter)):
        band = list(group)
        end = _end_of_columns(band, gutter)
        sides = [
            [part for item in band[:end] if (part := _side(item, gutter, left))] for left in (True, False)
        ]
        if crosses or not all(sides) or _gutter(band) is None:
            whole += band
        else:
            yield from [whole] * bool(whole)
            yield from (column for side in sides for column in columns_of(side))
            whole = band[end:]
    yield from [whole] * bool(whole)


def _gutter(items: list[Item]) -> float | None:
    """Where running prose stands beside more prose, or beside a ruled table.

    A table's cells seldom start in lower case, so the gap between two of its columns is no gutter.
    """
    prose = [
        (phrase, item.top)
        for item in items
        if isinstance(item, PrintedLine)
        for phrase in item.phrases
        if phrase.text[0].islower() and len(phrase.text.split()) >= _MIN_PROSE_WORDS
    ]
    starts = Counter(round(phrase.left) for phrase, _ in prose)
    for start in sorted(start for start, count in starts.items() if count >= _MIN_COLUMN_LINES):
        if sum(phrase.right < start - 1 for phrase, _ in prose) >= _MIN_COLUMN_LINES:
            return start - 2
    for table in (item for item in items if isinstance(item, RuledTable)):
        beside = [phrase for phrase, top in prose if table.top <= top < table.bottom]
        if len(beside) >= _MIN_COLUMN_LINES:
            return table.left - 1 if beside[0].left < table.left else table.right + 1
    return None


def _end_of_columns(band: list[Item], gutter: float) -> int:
    """The first break after the last line of the right column."""
    end = len(band)
    for index in reversed(range(1, len(band))):
        item, above = band[index], band[index - 1]
        if isinstance(item, RuledTable):
            if item.left > gutter:
                break
        elif any(
            0 < phrase.left - gutter < _INDENT * item.size
            for phrase in item.phrases
            if not phrase.text[-1].isdigit()
        ):
            break
        elif isinstance(above, PrintedLine) and item.top - above.top > _BREAK * above.size:
            end = index
    else:
        return len(band)
    tables = (item for item in band[:end] if isinstance(item, RuledTable))
    return len(band) if end < len(band) and any(table.bottom > band[end].top for table in tables) else end


def _crosses(item: Item, gutter: float) -> bool:
    return any(span.left < gutter < span.right for span in item.phrases)


def _side(item: Item, gutter: float, is_left: bool) -> Item | None:
    if isinstance(item, RuledTable):
        return item if (item.left < gutter) == is_left else None
    phrases = [phrase for phrase in item.phrases if (phrase.left < gutter) == is_left]
    return replace(item, phrases=phrases) if phrases else None
