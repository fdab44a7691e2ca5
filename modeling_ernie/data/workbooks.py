"""Stream the rows of the one sheet of an xlsx workbook that has the wanted columns."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse

from .cell_formats import shown_value
from .columns import Column, Record, absent_columns, best_header, closest_header, is_blank

MAX_WORKBOOK_BYTES = 500_000_000


def workbook_records(path: Path, required: Sequence[Column]) -> Iterator[Record]:
    try:
        check_unpacked_size(path)
        import openpyxl  # Slow to import, and no other format needs it.

        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            headers = {sheet.title: best_header(_sheet_records(sheet), required) for sheet in sheets}
            fitting = [title for title, header in headers.items() if not absent_columns(header, required)]
            if len(fitting) > 1:
                raise ValueError(f"the sheets {fitting[0]!r} and {fitting[1]!r} both fit; hide all but one")
            yield from _with_merged_cells(book[closest_header(headers, required)], required)
    except (zipfile.BadZipFile, KeyError, ParseError) as error:
        raise ValueError(f"not an xlsx workbook, or a damaged one ({error})") from error


def check_unpacked_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > MAX_WORKBOOK_BYTES:
        raise ValueError(f"unpacks to {size:,} bytes; the limit is {MAX_WORKBOOK_BYTES:,}")


def _sheet_records(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    return ([shown_value(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows())


def _with_merged_cells(sheet: Any, required: Sequence[Column]) -> Iterator[Record]:
    """Below the header, a cell merged down several rows belongs to each of them."""
    merges, is_below_header = merged_ranges(sheet), False
    carried: dict[int, tuple[int, Any]] = {}
    for number, record in enumerate(_sheet_records(sheet), 1):
        if is_below_header:
            for index, last_row in merges.get(number, ()):
                carried[index] = last_row, record[index] if index < len(record) else ""
            carried = {index: merge for index, merge in carried.items() if merge[0] >= number}
        if not all(map(is_blank, record)):
            for index, (_, value) in carried.items():
                record += [""] * (index + 1 - len(record))
                record[index] = value
        is_below_header = is_below_header or not absent_columns(record, required)
        yield record


def merged_ranges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """The column index and last row of each merged range, by its first row."""
    from openpyxl.worksheet.cell_range import CellRange

    merges = defaultdict(list)
    with sheet._get_source() as source:  # openpyxl lists merged ranges only for a sheet held whole in memory.
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                merged = CellRange(element.attrib["ref"])
                merges[merged.min_row].append((merged.min_col - 1, merged.max_row))
            element.clear()
    return merges
