"""Give the figures of a table the scale and unit of their row, their column or the whole table."""

import re
from dataclasses import replace

from .text_captions import NO_CAPTION, Caption, find_scale_captions, read_label
from .text_layout import Cell, Table
from .text_measures import Source
from .text_numbers import Number
from .text_table_percents import spread_percent_signs
from .text_table_series import subject_words
from .text_units import is_currency

_PER_SHARE = re.compile(
    r"\bper[\s-]+(?:[a-z]+\s+){0,3}(?:share|unit|ads)\b|\beps\b|\b(?:exercise|share|stock|unit|average) price"
    r"|\baverage (?:grant.date )?fair value"
)
# "Income used in computing earnings per share" is a sum, and not a figure per share.
_BASIS = re.compile(r"\b(?:used (?:in|to|for)|on which|numerator|denominator|for (?:basic|diluted))\b")
_SHARES = re.compile(r"\b(?:shares|share (?:count|equivalents)|rsus|dilutive)\b(?! earnings| net| eps)")
_SHARE_COUNT = re.compile(r"\b(?:number of|average|outstanding|basic|dilut\w+|used in)\b|\Ashares\Z")
_CAPITAL = re.compile(r"\b(?:par value|authori[sz]ed|at cost)\b|\d,\d{3}")
_EARNINGS = re.compile(r"\b(?:income|earnings)\b")
_QUANTITY = re.compile(r"\b(?:qty|quantity)\b")
# No company has this many shares, so a count that a scale would take past it is written in full.
_MOST_SHARES = 10**11
_COUNT = re.compile(
    r"\b(?:number of|no\. of|headcount|quantity|qty|counts?)\b|\A(?:\S+ )?(?:employees|staff|stores|units)\Z"
)
_NO_AMOUNT = re.compile(r"\b(?:ratio|rank|age|rate)\W*\Z|\A(?:year|date|notes?|no\.?|id|#)\Z")
# "Except per share data" and "($1.30 per share)" do not say what the row itself holds.
_ASIDE = re.compile(r"\bexcept\b.*|\([^()\d]{0,24}\d[^()]{0,80}\)")
_KIND_OF_SHARE = re.compile(r"\W*(?:basic|diluted|assuming dilution|continuing|discontinued|class [a-c])")
_ONLY_A_SCALE = re.compile(r"\W*(?:\w+ )?in ")
_RECENT_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_SHORT_M = re.compile(r"[\d.]+ ?m")
_HOURS_AND_MINUTES = re.compile(r"\d ?h(?:rs?)? ?\d+ ?m\b|\dm ?\d+s\b")
_OF_TIME = re.compile(r"\b(?:duration|(?:run|up)?time|age|elapsed|length|spent|estimate|eta)\b")
_FOOTNOTE_MARK = re.compile(r"\(\d\)")


def read_table(
    source: Source, table: Table, cells: dict[Cell, int], numbers: list[Number], caption: Caption
) -> Caption:
    """Change `numbers` in place, and return the caption of the whole table.

    `cells` gives the index of the number in each cell that is a figure.
    """
    lower = source.lower
    amounts = _amount_cells(lower, table, cells, numbers)
    amount_rows = {cell.row for cell in amounts}
    headers = [table.headers(column) for column in range(len(table.rows[0]))]
    columns = [_merged([read_label(source, cell.start, cell.end) for cell in over]) for over in headers]
    column_names = [_column_names(lower, over) for over in headers]
    caption = _caption_in_header(lower, headers, columns, {cell.column for cell in amounts}) or caption
    whole = caption
    periods = [not any(map(subject_words, names)) for names in column_names]
    # A scale over one period's column is also meant for the other periods.
    of_periods = _merged([column for column, is_period in zip(columns, periods, strict=True) if is_period])
    quantities = [index for index, names in enumerate(column_names) if any(map(_QUANTITY.search, names))]
    spread_percent_signs(lower, table, {cell: cells[cell] for cell in amounts}, numbers)
    _read_minutes(lower, table, cells, numbers)
    currencies: dict[int, str] = {}
    section = ""
    for index in range(table.header_rows, len(table.rows)):
        row = table.rows[index]
        label = "" if row[0] in cells else _name(lower, row[0])
        if index not in amount_rows:
            caption = [*find_scale_captions(source, row[0].start, row[-1].end, is_label=True), caption][0]
            if not (_KIND_OF_SHARE.fullmatch(label.rstrip(":")) and is_per_share(section)):
                section = label
            continue
        own = read_label(source, row[0].start, row[0].end) if label else NO_CAPTION
        is_under_section = _KIND_OF_SHARE.match(label) or (section.endswith(":") and is_per_share(section))
        names = [label, section] if is_under_section else [label]
        for cell in filter(amounts.__contains__, row):
            number, column = numbers[cells[cell]], columns[cell.column]
            currency = currencies.setdefault(cell.column, number.unit if is_currency(number.unit) else "")
            beside = of_periods if periods[cell.column] and caption.scale == 1 else NO_CAPTION
            shared = _merged([column, caption, beside, NO_CAPTION._replace(unit=currency)])
            # The hours of "Labour (hours)" are its quantity, and not its price.
            is_apart = quantities and cell.column not in quantities and not is_currency(own.unit)
            of_row = NO_CAPTION if is_apart else own
            governing = _for_cell(of_row, column, shared, names + column_names[cell.column], number)
            numbers[cells[cell]] = governing.applied_to(number)
    return whole


def _read_minutes(lower: str, table: Table, cells: dict[Cell, int], numbers: list[Number]) -> None:
    """Read "45m" as minutes in a column of times. A product's "Range 45m" over "Battery 2h" is not one."""
    for column in zip(*table.rows[table.header_rows :], strict=True):
        short = {cell for cell in column if cell in cells and _SHORT_M.fullmatch(lower, *cell[:2])}
        units = {numbers[cells[cell]].unit for cell in column if cell in cells and cell not in short}
        if not short or not units - {"day"} or not units <= {"day", "hour", "minute", "second"}:
            continue
        is_named = any(_OF_TIME.search(lower, *over[:2]) for over in table.headers(column[0].column))
        if is_named or any(_HOURS_AND_MINUTES.search(lower, *cell[:2]) for cell in column):
            for index in (cells[cell] for cell in short if numbers[cells[cell]].unit == "metre"):
                numbers[index] = replace(numbers[index], unit="minute")


def is_per_share(name: str) -> bool:
    """Whether a label names a figure per share, which no caption scales."""
    found = _PER_SHARE.search(name)
    return found is not None and not _BASIS.search(name, 0, found.start())


def _column_names(lower: str, headers: list[Cell]) -> list[str]:
    """Return a column's names, nearest first. "Income" under "Earnings per share" is not per share."""
    names = []
    for cell in headers:
        names.append(_name(lower, cell))
        if _EARNINGS.search(names[-1]):
            break
    return names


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
    if own.unit == "percent" and is_currency(number.unit):  # A sum of money is no percentage.
        own = NO_CAPTION
    if not shared.fits(own.unit) or own.unit == "percent":
        if own.unit == "percent":
            return own._replace(scale=1)
        return own if own.unit == column.unit else own._replace(scale=row.scale)
    is_money = is_currency(number.unit) or is_currency(row.unit)
    has_currency = is_currency(shared.unit)
    if not is_money and any(map(_SHARES.search, names)):
        is_counted = any(map(_SHARE_COUNT.search, names)) and not any(map(_CAPITAL.search, names))
        scale = row.scale if row.scale > 1 else is_counted and shared.share_scale or shared.scale
        return Caption(0, 0, scale if abs(number.value) * scale < _MOST_SHARES else 1)
    if any(map(is_per_share, names)):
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
