"""Read a document's numbers with the scales and units that its captions, headers and labels give them."""

import re
from bisect import bisect_left
from collections import defaultdict
from operator import attrgetter

from .text_captions import NO_CAPTION, Caption, find_scale_captions, read_label
from .text_durations import join_durations
from .text_layout import Block, Cell, Layout, Table
from .text_measures import YEAR, Source
from .text_number_figures import LABEL_BEFORE
from .text_number_words import GAP, MONTH_NAME, is_ordinal, match_before
from .text_numbers import Number, find_numbers
from .text_table_quantities import is_per_share, read_table
from .text_table_series import continues
from .text_table_units import read_column_units
from .text_units import is_currency

START = attrgetter("start")
# A caption may stand this many blocks above what it governs.
CAPTION_REACH = 3
_LONGEST_NOTE = 120
# In words, as in "square miles".
_LONGEST_UNIT = 2
_LABEL_REACH = 48
_NO_AMOUNT_AFTER = re.compile(rf"[-/:]\d|{GAP}(?:{MONTH_NAME}|[ap]\.?m|times|each|per|a share)\b")
_COUNTED_AFTER = re.compile(r" (?:people|staff|(?!was|has|as|is|plus|versus|less)[a-z]+s)\b")
_NETTED = re.compile(r"\b(?:net of|less)\b(?!.*\b(?:par|per)\b).*")
_MARK_BEFORE = re.compile(r"[(\[]\Z")
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)")
_AROUND_A_FIGURE = re.compile(r"[^\w]*(?:[A-Za-z]{1,3}\W*)?")
_AFTER_A_FIGURE = re.compile(r"\W*(?:\(\w\)\W*|\[\w+\]\W*|[A-Za-z]{1,3}\W*)?")


def read_quantities(layout: Layout) -> list[Number]:
    """Return the numbers of a document in order, each at its full value and with its unit."""
    source = Source(layout.closed)
    numbers = join_durations(source.lower, find_numbers(source.text), layout.column_headers)
    captions = [
        caption
        for block in layout.blocks
        if block.table is None
        for caption in find_scale_captions(source, block.start, block.end, is_label=False)
    ]
    governing = _governing_captions(layout, source, numbers, captions)
    in_cells: dict[int, dict[Cell, int]] = defaultdict(dict)
    for index, number in enumerate(numbers):
        block = layout.block_at(number.start)
        if block is None:
            continue
        if block.table is None:
            numbers[index] = _in_prose(source, block, number, governing[index])
        elif (cell := layout.cell_at(number.start)) and _is_figure_of(
            source.text, cell.start, cell.end, number
        ):
            in_cells[block.table].setdefault(cell, index)
    last, carried = None, NO_CAPTION
    for index, cells in in_cells.items():
        table, caption = layout.tables[index], governing[next(iter(cells.values()))]
        if last and carried.scale > 1 and caption.start <= carried.start and continues(source, last, table):
            caption = carried
        last, carried = table, read_table(source, table, cells, numbers, caption)
        _scale_labels(source, table, numbers, carried)
    for index, table in enumerate(layout.tables):
        read_column_units(source, table, in_cells[index], numbers)
    return numbers


def _scale_labels(source: Source, table: Table, numbers: list[Number], caption: Caption) -> None:
    """Scale the sums inside labels such as "Receivables, net of allowances of $985"."""
    for label in (row[0] for row in table.rows if caption.scale > 1):
        if netted := _NETTED.search(source.lower, label.start, label.end):
            for index in range(*(bisect_left(numbers, edge, key=START) for edge in netted.span())):
                if is_currency(numbers[index].unit):
                    numbers[index] = caption.applied_to(numbers[index])


def _governing_captions(
    layout: Layout, source: Source, numbers: list[Number], captions: list[Caption]
) -> list[Caption]:
    """Return the caption outside the tables that governs each number."""
    governing = [NO_CAPTION] * len(numbers)
    general = [caption for caption in captions if caption.general and _is_sentence(layout, source, caption)]
    stops = [caption.start for caption in general[1:]] + [len(source.text)]
    # The first general statement also covers what is above it, since it is often a footnote.
    stretches = list(zip(general, [0, *stops], stops, strict=False))
    limits = [caption.start for caption in captions[1:]] + [len(source.text)]
    stretches += [
        (caption, *_stretch(layout, source, numbers, caption, limit))
        for caption, limit in zip(captions, limits, strict=False)
    ]
    for caption, start, end in stretches:
        first, stop = bisect_left(numbers, start, key=START), bisect_left(numbers, end, key=START)
        governing[first:stop] = [caption] * (stop - first)
    return governing


def _is_sentence(layout: Layout, source: Source, caption: Caption) -> bool:
    """Whether a caption is about more than the table that it introduces."""
    block = layout.block_at(caption.start)
    return block is not None and not re.search(
        r"\btable\b|:\Z",
        source.lower[
            max(block.start, caption.start - _LONGEST_NOTE) : min(block.end, caption.end + _LONGEST_NOTE)
        ],
    )


def _stretch(
    layout: Layout, source: Source, numbers: list[Number], caption: Caption, limit: int
) -> tuple[int, int]:
    """Return what a caption governs: the rest of its sentence, or else the table or lines beside it."""
    block = layout.block_at(caption.start)
    assert block is not None
    stop = _SENTENCE_END.search(source.text, caption.end, min(block.end, limit))
    end = stop.start() if stop else min(block.end, limit)
    inside = numbers[bisect_left(numbers, caption.end, key=START) : bisect_left(numbers, end, key=START)]
    has_amounts = any(_is_amount(source, number, caption) for number in inside)
    if has_amounts and (stop or block.kind != "paragraph" or "\n" not in source.text[caption.end : end]):
        return caption.end, end
    for index in range(block.index + 1, len(layout.blocks)):
        following = layout.blocks[index]
        if following.start >= limit:
            break
        if following.table is not None:
            start = caption.end if has_amounts else following.start
            return start, layout.tables[following.table].end
        if not _SENTENCE_END.search(source.text, following.start, following.end):
            end = following.end
        elif end > block.end or index - block.index >= CAPTION_REACH:
            break
    above = layout.blocks[block.index - 1].table if block.index else None
    if (
        above is not None
        and end <= block.end
        and not has_amounts
        and block.end - block.start <= _LONGEST_NOTE
    ):
        return layout.tables[above].start, layout.tables[above].end
    return caption.end, end


def _in_prose(source: Source, block: Block, number: Number, caption: Caption) -> Number:
    if block.start < block.key_end <= number.start and _is_figure_of(
        source.text, block.key_end, block.end, number
    ):
        label = read_label(source, block.start, block.key_end)
        if label.scale > 1 or label.unit:
            return label.applied_to(number)
    if caption.scale == 1 or not _is_amount(source, number, caption):
        return number
    line = source.lower[max(block.start, number.start - _LABEL_REACH) : number.start].rpartition("\n")[2]
    return number if is_per_share(line.rpartition(". ")[2]) else caption.applied_to(number)


def _is_amount(source: Source, number: Number, caption: Caption) -> bool:
    """Whether a number outside a table is one of the figures that a caption speaks of."""
    lower, start, end = source.lower, number.start, number.end
    if (
        not lower[end - 1].isdecimal()
        and number.value >= 0
        or is_ordinal(lower, end)
        or _NO_AMOUNT_AFTER.match(lower, end)
    ):
        return False
    if number.unit:
        return caption.fits(number.unit) and not number.per
    return not (
        YEAR.fullmatch(lower, start, end)
        or number.value == 0
        or (label := match_before(LABEL_BEFORE, lower, start))
        and not re.match(r"\d\s", label[0])
        or re.search(r"\bnotes? \Z", lower[max(0, start - 7) : start])
        or (end - start == 1 and match_before(_MARK_BEFORE, lower, start))
        or (caption.unit and _COUNTED_AFTER.match(lower, end))
    )


def _is_figure_of(text: str, start: int, end: int, number: Number) -> bool:
    """Whether a cell or a field's value is this number, and not a date or words that hold it."""
    before = _AROUND_A_FIGURE.fullmatch(text, start, number.start)
    if before is None or (not number.unit and any(map(str.isalpha, before[0]))):
        return False
    after = _AFTER_A_FIGURE.fullmatch(text, number.end, max(number.end, end))
    if number.unit:  # "4.5% Notes due 2030" is a name.
        most_words = 1 if YEAR.fullmatch(text, number.start, number.end) else _LONGEST_UNIT
        return len(text[number.end : end].split(maxsplit=most_words)) <= most_words
    is_year_with_caption = number.end < end and YEAR.fullmatch(text, number.start, number.end)
    return not (
        after is None or after[0].strip().isalpha() or is_year_with_caption or is_ordinal(text, number.end)
    )
