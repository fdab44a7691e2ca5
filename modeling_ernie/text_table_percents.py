"""Find the percentages of a table that prints their sign only on the first and the last of a run."""

import re
from dataclasses import replace
from decimal import Decimal

from .text_layout import Cell, Table
from .text_numbers import Number

_PROPORTION = re.compile(r"\b(?:margins?|rates?|growth|percent(?:age)?|yield)\W*\Z|\A(?:as a )?(?:%|percent)")
_WHOLE = re.compile(r"\b(?:revenues?|sales)\b")
# How far rounded percentages may miss their total.
_ROUNDING = Decimal("0.25")


def spread_percent_signs(lower: str, table: Table, cells: dict[Cell, int], numbers: list[Number]) -> None:
    """Change `numbers` in place. `cells` gives the index of the number in each cell that is an amount."""
    if not any(numbers[index].unit == "percent" for index in cells.values()):
        return
    rows = table.rows[table.header_rows :]
    units = [{numbers[cells[cell]].unit for cell in row if cell in cells} for row in rows]
    for column in range(len(table.rows[0])):
        run: list[int] = []  # The last percentage, and the bare figures since.
        section, is_first, spreads, is_beside_amounts = "", True, False, False
        for row, row_units in zip(rows, units, strict=True):
            label = lower[row[0].start : row[0].end]
            if not row_units:
                section, is_first, run = (
                    label,
                    True,
                    run if spreads and not _PROPORTION.search(section) else [],
                )
            if (index := cells.get(row[column])) is None:
                continue
            number, bare = numbers[index], []
            if number.unit == "percent":
                if abs(sum(numbers[each].value for each in run) - number.value) <= _ROUNDING:
                    bare = run
                if is_first:  # It opens a column of percentages beside amounts, or a section of them.
                    is_beside_amounts = len(row_units) > 1
                    is_whole = number.value == 100 and _WHOLE.search(label) is not None
                    spreads = is_beside_amounts or is_whole or _PROPORTION.search(section) is not None
                run = [index]
            elif number.unit or number.scale > 1 or abs(number.value) > (999 if is_beside_amounts else 100):
                run, spreads = [], False
            elif run and (spreads or _PROPORTION.search(label)):
                bare = [index]
            elif run:
                run.append(index)
            is_first = False
            for each in bare:
                numbers[each] = replace(numbers[each], unit="percent")
