"""Read the units that only a table's columns show: a "Unit" or "Currency" column, or the sizes of du."""

import re
from bisect import bisect_left
from dataclasses import replace
from decimal import Decimal

from .text_layout import Cell, Table
from .text_measures import Source, read_measure
from .text_numbers import Number
from .text_units import DOLLARS, is_currency

_MEASURED = re.compile(r"(?:qty|quantity)(?: \w+)?|result|reading|weight|size|dose|usage|stock")
_MONEY = re.compile(r"(?:(?:unit|total|net) )?(?:amount|price|cost|total|fee|salary|balance|debit|credit)")
# Molar and soap, and the period of a price.
_MISLEADING = re.compile(r"[mnµμ]M|bar|(?i:hour|day|night|week|month|year)(?= amount)")
_SIZE = re.compile(r"(\d{1,4}(?:\.\d\d?)?)([KMGT]?)")
_BYTES = {"": "byte", "K": "kibibyte", "M": "mebibyte", "G": "gibibyte", "T": "tebibyte"}
_OF_SIZE = re.compile(r"(?:file |disk )?(?:size|used|usage|avail|available|free|quota)")
_NO_SIZE = re.compile(r"speed|band|link|rate|freq|flop|param|token|view|count|revenue|sales|cost|price|[$€£]")
_OF_FILES = re.compile(r"(?<![^\s|])[.~]?/[a-z.]|\b(?:file(?:system|name)?|folder|directory|disk)\b")


def read_column_units(source: Source, table: Table, cells: dict[Cell, int], numbers: list[Number]) -> None:
    """Change `numbers` in place. `cells` gives the index of the number in each cell that is a figure."""
    names = [source.lower[over[0].start : over[0].end] if over else "" for over in table.column_headers]
    _read_sizes(source, table, names, numbers)
    figures = sorted({cell.column for cell in cells})
    prices = {c for c in figures if re.search("price|cost|rate|fx", names[c])}

    def give(column: int, targets: list[int]) -> None:
        for row in table.rows[table.header_rows :]:
            written = source.text[row[column].start : row[column].end]
            # After a number that is no year or decade, a doubtful spelling is weighed as it is in prose.
            unit, per, end = read_measure(Source(probe := f"125 {written}"), 0, 3, Decimal(125))
            unit = source.dollar if written == "$" else unit
            for cell in (row[c] for c in targets if row[c] in cells and unit and end == len(probe)):
                number, name = numbers[cells[cell]], names[cell.column]
                fits = not _MEASURED.fullmatch(name) if is_currency(unit) else names[column] != "currency"
                is_open = not number.unit or unit in DOLLARS and source.text[cell.start] == "$"
                if fits and is_open and not _MISLEADING.match(f"{written} {name}"):
                    numbers[cells[cell]] = replace(number, unit=unit, per=number.per or per)

    if names.count("currency") == 1 and (column := names.index("currency")):
        money = sorted((c for c in figures if _MONEY.fullmatch(names[c])), key=lambda c: abs(c - column))
        give(column, money if prices <= set(money) else money[:1])  # A rate may convert the further sums.
    for column in [c for c, name in enumerate(names) if name in ("unit", "units", "uom")][:1]:
        left, right = [c for c in figures if c < column][-1:], [c for c in figures if c > column][:1]
        vague = [c for c in left if names[c] == "amount"] + [c for c in left + right if names[c] == "value"]
        measured = [c for c in left + right if _MEASURED.fullmatch(names[c]) and c not in prices]
        give(column, (measured if prices or "currency" in names else measured + vague)[:1])


def _read_sizes(source: Source, table: Table, names: list[str], numbers: list[Number]) -> None:
    """Read "350M" as bytes. With no "G" beside it and no files, it may be a fund or a toddler's size."""
    has_files = _OF_FILES.search(source.lower, table.start, table.end)
    for name, column in zip(names, zip(*table.rows[table.header_rows :], strict=True), strict=False):
        found = [_SIZE.fullmatch(source.text, *cell[:2]) for cell in column if cell.start < cell.end]
        letters = {size[2] for size in found if size} - {""}
        is_named = has_files and (_OF_SIZE.fullmatch(name) if name else not column[0].column)
        if all(found) and (letters and is_named or letters >= {"M", "G"} and not _NO_SIZE.search(name)):
            for size in filter(None, found):
                at = bisect_left(numbers, size.start(), key=lambda number: number.start)
                if at < len(numbers) and numbers[at].start == size.start():
                    numbers[at] = Number(size.start(), numbers[at].end, Decimal(size[1]), _BYTES[size[2]])
