"""Read a document's numbers with the scales and units that its captions, headers and labels give them."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from operator import attrgetter

from .text_captions import Caption, find_scale_captions, read_label
from .text_layout import Block, Cell, Layout, Table
from .text_measures import YEAR, Source
from .text_number_figures import LABEL_BEFORE
from .text_number_words import EXACT, GAP, MONTH_NAME, is_ordinal, match_before
from .text_numbers import Number, find_numbers
from .text_units import UNITS

START = attrgetter("start")
NO_CAPTION = Caption(0, 0)
# A caption may stand this many blocks above what it governs.
CAPTION_REACH = 3
_PER_SHARE = re.compile(r"\bper[\s-]+(?:[a-z]+\s+){0,3}(?:share|unit|ads)\b|\beps\b|\b(?:exercise|share|stock|unit|average) price")
_SHARE_COUNT = re.compile(r"\bshares\b|\bnumber of\b")
_KIND_OF_SHARE = re.compile(r"\W*(?:basic|diluted|continuing|discontinued)")
_NO_AMOUNT = re.compile(
    r"\b(?:ratio|rank|age|employees|headcount|quantity|qty|count)\b|\b(?:rate|years?|date)\W*\Z(?<!the year)(?<!of year)"
    r"(?<!one year)(?<!prior year)(?<!current year)|\A(?:notes?|no\.?|id|#)\Z"
)
_DATED = re.compile(rf"\d|\b(?:{MONTH_NAME}|within|after|than|for|due|end|beginning|years)\b")
_NO_AMOUNT_AFTER = re.compile(rf"[-/:]\d|{GAP}(?:{MONTH_NAME}|[ap]\.?m|times|each|per|a share)\b")
_COUNTED_AFTER = re.compile(r" (?:people|staff|(?!was|has|as|is|plus|versus|less)[a-z]+s)\b")
_RECENT_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_MARK_BEFORE = re.compile(r"[(\[]\Z")
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)")
_AROUND_A_FIGURE = re.compile(r"[^\w]*(?:[A-Za-z]{1,3}\W*)?")
_AFTER_A_FIGURE = re.compile(r"\W*(?:\(\w\)\W*|\[\w+\]\W*|[A-Za-z]{1,3}\W*)?")


def read_quantities(layout: Layout) -> list[Number]:
    """Return the numbers of a document in order, each at its full value and with its unit."""
    source = Source(layout.plain)
    numbers = find_numbers(layout.plain)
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
        elif (cell := layout.cell_at(number.start)) and _is_figure_of(source.text, cell.start, cell.end, number):
            in_cells[block.table].setdefault(cell, index)
    for table, cells in in_cells.items():
        _read_table(source, layout.tables[table], cells, numbers, governing[next(iter(cells.values()))])
    return numbers


def _governing_captions(layout: Layout, source: Source, numbers: list[Number], captions: list[Caption]) -> list[Caption]:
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
    return block is not None and not re.search(r"\btable\b|:\Z", source.lower[max(block.start, caption.start - 120) : min(block.end, caption.end + 120)])


def _stretch(layout: Layout, source: Source, numbers: list[Number], caption: Caption, limit: int) -> tuple[int, int]:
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
            return (caption.end if has_amounts else following.start), layout.tables[following.table].end
        if not _SENTENCE_END.search(source.text, following.start, following.end):
            end = following.end
        elif end > block.end or index - block.index >= CAPTION_REACH:
            break
    above = layout.blocks[block.index - 1].table if block.index else None
    if above is not None and end <= block.end and not has_amounts and block.end - block.start <= 120:
        return layout.tables[above].start, layout.tables[above].end
    return caption.end, end


def _in_prose(source: Source, block: Block, number: Number, caption: Caption) -> Number:
    if block.start < block.key_end <= number.start and _is_figure_of(source.text, block.key_end, block.end, number):
        label = read_label(source, block.start, block.key_end)
        if label.scale > 1 or label.unit:
            return _governed(number, label)
    if caption.scale == 1 or not _is_amount(source, number, caption):
        return number
    line = source.lower[max(block.start, number.start - 48) : number.start].rpartition("\n")[2]
    return number if _PER_SHARE.search(line.rpartition(". ")[2]) else _governed(number, caption)


def _is_amount(source: Source, number: Number, caption: Caption) -> bool:
    """Whether a number outside a table is one of the figures that a caption speaks of."""
    lower, start, end = source.lower, number.start, number.end
    if not lower[end - 1].isdecimal() and number.value >= 0 or is_ordinal(lower, end) or _NO_AMOUNT_AFTER.match(lower, end):
        return False
    if number.unit:
        return _fits(number.unit, caption) and not number.per
    return not (
        YEAR.fullmatch(lower, start, end)
        or number.value == 0
        or (label := match_before(LABEL_BEFORE, lower, start)) and not re.match(r"\d\s", label[0])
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
    return bool(number.unit or (after and not after[0].strip().isalpha())) and not is_ordinal(text, number.end)


def _fits(unit: str, caption: Caption) -> bool:
    """Whether a caption's scale is meant for an amount in this unit."""
    return not unit or unit == caption.unit or (UNITS[unit].dimension == "money" and unit not in ("cent", "penny"))


def _governed(number: Number, caption: Caption) -> Number:
    if number.scale == 1 and caption.scale > 1 and _fits(number.unit, caption):
        value = EXACT.multiply(number.value, caption.scale)
        number = replace(number, value=Decimal(int(value)) if value == int(value) else value, scale=caption.scale)
    if number.unit in ("", caption.unit):
        return replace(number, unit=caption.unit, per=number.per or caption.per)
    return number


def _read_table(source: Source, table: Table, cells: dict[Cell, int], numbers: list[Number], caption: Caption) -> None:
    """Give each figure of a table the scale and unit of its row, its column or the whole table."""
    lower = source.lower
    body = {cell: index for cell, index in cells.items() if cell.row >= table.header_rows}
    years = _year_cells(lower, body, numbers)
    body = {cell: index for cell, index in body.items() if cell not in years}
    figure_rows, figure_columns = {cell.row for cell in body}, {cell.column for cell in body}
    columns = {column: _merged([read_label(source, *cell[:2]) for cell in table.headers(column)]) for column in range(len(table.rows[0]))}
    headers = {column: " ".join(lower[cell.start : cell.end] for cell in reversed(table.headers(column))) for column in columns}
    for column, header in columns.items():
        says_in = re.search(r"\bin (?:\S+ )?(?:thous|mill|bill)", headers[column])
        is_only = sum(other.scale > 1 for other in columns.values()) == 1
        is_bare = all(re.match(r"\W*(?:\w+ )?in ", lower[c.start : c.end]) for c in table.headers(column) if c.start <= header.start < c.end)
        if header.scale > 1 and (column not in figure_columns or says_in and is_only and is_bare):
            caption = header
    currencies: dict[int, str] = {}
    section = ""
    for row_index in range(table.header_rows, len(table.rows)):
        row = table.rows[row_index]
        label = "" if row[0] in cells else lower[row[0].start : row[0].end]
        if row_index not in figure_rows:
            declared = find_scale_captions(source, row[0].start, row[-1].end, is_label=True)
            caption, section = (declared[0], "") if declared else (caption, label)
            continue
        own = read_label(source, row[0].start, row[0].end) if label else NO_CAPTION
        if not _KIND_OF_SHARE.match(label) and not section.endswith(":") or row_index - 1 in table.total_rows:
            section = ""
        for cell in filter(body.__contains__, row):
            number = numbers[body[cell]]
            names = (label, headers[cell.column], section if _PER_SHARE.search(section) or _SHARE_COUNT.search(section) else "")
            is_money = number.unit and UNITS[number.unit].dimension == "money"
            currency = currencies.setdefault(cell.column, number.unit if is_money else "")
            column = columns[cell.column]
            local = _merged([column, own] if column.unit == "percent" else [own, column])
            if _PER_SHARE.search(names[0] + " " + names[2]):
                local = local._replace(scale=own.scale)
            shared = _merged([column, caption, NO_CAPTION._replace(unit=currency)])
            numbers[body[cell]] = _governed(number, _for_cell(local, shared, names, bool(is_money)))


def _for_cell(local: Caption, shared: Caption, names: tuple[str, ...], is_money: bool) -> Caption:
    """Join what a cell's own labels say with what it shares, unless its names show it to be an exception."""
    names = tuple(name.partition("except")[0] for name in names)
    if local.unit and not _fits(local.unit, shared):
        return local
    is_count = any(_SHARE_COUNT.search(name) for name in names)
    if not is_count and any(_PER_SHARE.search(name) for name in names):
        return _merged([local, shared._replace(scale=1)])
    if not is_money and any(_NO_AMOUNT.search(name) and not _DATED.search(name) for name in names):
        return local
    if is_count and not is_money and shared.unit and UNITS[shared.unit].dimension == "money":
        is_shares = any("shares" in name for name in names)
        return Caption(0, 0, max(local.scale, shared.scale if is_shares else 1))
    return _merged([local, shared])


def _merged(captions: list[Caption]) -> Caption:
    """Return the first scale and the first unit among captions that are ordered nearest first."""
    scaled = next((caption for caption in captions if caption.scale > 1), NO_CAPTION)
    measured = next((caption for caption in captions if caption.unit), NO_CAPTION)
    return scaled._replace(unit=measured.unit, per=measured.per)


def _year_cells(lower: str, body: dict[Cell, int], numbers: list[Number]) -> set[Cell]:
    """Return the cells of the rows and columns that hold nothing but years."""
    others = [
        cell
        for cell, index in body.items()
        if numbers[index].unit or not _RECENT_YEAR.fullmatch(lower, numbers[index].start, numbers[index].end)
    ]
    rows, columns = {cell.row for cell in others}, {cell.column for cell in others}
    is_wide = len({cell.column for cell in body}) > 1
    return {cell for cell in body if cell.column not in columns or (is_wide and cell.row not in rows)}
