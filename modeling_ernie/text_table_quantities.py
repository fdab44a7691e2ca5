"""Give the figures of a table the scale and unit of their row, their column or the whole table."""

import re
from dataclasses import replace

from .text_captions import NO_CAPTION, Caption, find_scale_captions, read_label
from .text_layout import Cell, Table
from .text_measures import Source
from .text_numbers import Number
from .text_units import is_currency

PER_SHARE = re.compile(
    r"\bper[\s-]+(?:[a-z]+\s+){0,3}(?:share|unit|ads)\b|\beps\b|\b(?:exercise|share|stock|unit|average) price"
    r"|\baverage (?:grant.date )?fair value"
)
_SHARES = re.compile(r"\b(?:shares|share count|rsus)\b")
_COUNT = re.compile(
    r"\b(?:number of|no\. of|headcount|quantity|qty|count)\b|\A(?:\S+ )?(?:employees|staff|stores|units)\Z"
)
_NO_AMOUNT = re.compile(r"\b(?:ratio|rank|age|rate)\W*\Z|\A(?:year|date|notes?|no\.?|id|#)\Z")
# "Except per share data" and "($1.30 per share)" do not say what the row itself holds.
_ASIDE = re.compile(r"\bexcept\b.*|\([^()\d]{0,24}\d[^()]{0,80}\)")
_KIND_OF_SHARE = re.compile(r"\W*(?:basic|diluted|continuing|discontinued|class [a-c])")
_ONLY_A_SCALE = re.compile(r"\W*(?:\w+ )?in ")
_RECENT_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_FOOTNOTE_MARK = re.compile(r"\(\d\)")


def read_table(
    source: Source, table: Table, cells: dict[Cell, int], numbers: list[Number], caption: Caption
) -> None:
    """Change `numbers` in place. `cells` gives the index of the number in each cell that is a figure."""
    lower = source.lower
    amounts = _amount_cells(lower, table, cells, numbers)
    amount_rows = {cell.row for cell in amounts}
    headers = [table.headers(column) for column in range(len(table.rows[0]))]
    columns = [_merged([read_label(source, cell.start, cell.end) for cell in over]) for over in headers]
    column_names = [[_name(lower, cell) for cell in over] for over in headers]
    caption = _caption_in_header(lower, headers, columns, {cell.column for cell in amounts}) or caption
    currencies: dict[int, str] = {}
    section = ""
    for index in range(table.header_rows, len(table.rows)):
        row = table.rows[index]
        label = "" if row[0] in cells else _name(lower, row[0])
        if index not in amount_rows:
            caption = [*find_scale_captions(source, row[0].start, row[-1].end, is_label=True), caption][0]
            section = label
            continue
        own = read_label(source, row[0].start, row[0].end) if label else NO_CAPTION
        is_under_section = _KIND_OF_SHARE.match(label) or (
            section.endswith(":") and PER_SHARE.search(section)
        )
        names = [label, section] if is_under_section else [label]
        for cell in filter(amounts.__contains__, row):
            number, column = numbers[cells[cell]], columns[cell.column]
            currency = currencies.setdefault(cell.column, number.unit if is_currency(number.unit) else "")
            shared = _merged([column, caption, NO_CAPTION._replace(unit=currency)])
            governing = _for_cell(own, column, shared, names + column_names[cell.column], number)
            numbers[cells[cell]] = governing.applied_to(number)


def _name(lower: str, cell: Cell) -> str:
    return _ASIDE.sub("", lower[cell.start : cell.end]).strip()


def _amount_cells(lower: str, table: Table, cells: dict[Cell, int], numbers: list[Number]) -> set[Cell]:
    """Leave out headers, rows and columns of years, and columns of footnote marks, which lose their sign."""
    body = {cell: lower[cell.start : cell.end] for cell in cells if cell.row >= table.header_rows}
    unmarked = {cell.column for cell, written in body.items() if not _FOOTNOTE_MARK.fullmatch(written)}
    for cell in [cell for cell in body if cell.column not in unmarked and not table.headers(cell.column)]:
        mark = numbers[cells[cell]]
        numbers[cells[cell]] = replace(mark, value=abs(mark.value))
        del body[cell]
    others = [cell for cell, written in body.items() if not _RECENT_YEAR.fullmatch(written)]
    rows, columns = {cell.row for cell in others}, {cell.column for cell in others}
    is_narrow = len({cell.column for cell in body}) == 1
    return {cell for cell in body if cell.column in columns and (is_narrow or cell.row in rows)}


def _caption_in_header(
    lower: str, headers: list[list[Cell]], columns: list[Caption], amount_columns: set[int]
) -> Caption | None:
    """Return a scale that the header gives to the whole table: over the labels, or alone in its cell."""
    scaled = [index for index, column in enumerate(columns) if column.scale > 1]
    for index in scaled:
        is_alone = len(headers[index]) > 1 and any(
            cell.start <= columns[index].start < cell.end and _ONLY_A_SCALE.match(lower, cell.start, cell.end)
            for cell in headers[index]
        )
        if index < min(amount_columns, default=0) or (is_alone and len(scaled) == 1):
            return columns[index]
    return None


def _for_cell(row: Caption, column: Caption, shared: Caption, names: list[str], number: Number) -> Caption:
    """Join what a cell's row and column say with what it shares, unless its names make it an exception."""
    own = _merged([column, row] if column.unit == "percent" else [row, column])
    if not shared.fits(own.unit) or own.unit == "percent":
        return own if own.unit == column.unit != "percent" else own._replace(scale=row.scale)
    is_money = is_currency(number.unit) or is_currency(row.unit)
    has_currency = is_currency(shared.unit)
    if not is_money and any(map(_SHARES.search, names)) and has_currency:
        return Caption(0, 0, _merged([row, shared]).scale)
    if any(map(PER_SHARE.search, names)) and (is_money or not any(map(_SHARES.search, names))):
        return _merged([row, shared._replace(scale=1)])
    if not is_money and (
        any(map(_NO_AMOUNT.search, names)) or (has_currency and any(map(_COUNT.search, names)))
    ):
        return row if is_currency(column.unit) else own
    return _merged([own, shared])


def _merged(captions: list[Caption]) -> Caption:
    """Return the first scale and the first unit among captions that are ordered nearest first."""
    scaled = next((caption for caption in captions if caption.scale > 1), NO_CAPTION)
    measured = next((caption for caption in captions if caption.unit), NO_CAPTION)
    return scaled._replace(unit=measured.unit, per=measured.per)
