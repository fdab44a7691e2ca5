"""Find the runs of lines that spell a table."""

import re

from .text_markup import Line, is_rule
from .text_tables import Grid


def find_grids(lines: list[Line], bare: str) -> list[Grid]:
    grids, i = [], 0
    while i < len(lines):
        for mark in "|\t,":
            rows: list[list[tuple[int, int]]] = []
            j = i
            while j < len(lines) and mark in lines[j].text and (mark != "," or ", " not in lines[j].text):
                line = lines[j]
                cuts = [
                    line.start - 1,
                    *(line.start + m.start() for m in re.finditer(re.escape(mark), line.text)),
                    line.end,
                ]
                row = [(a + 1, b) for a, b in zip(cuts, cuts[1:], strict=False)]
                if line.text.startswith("|"):
                    row = row[1:-1]
                if not is_rule(line):
                    if len(row) < 2 or rows and len(row) != len(rows[0]):
                        break
                    rows.append(row)
                j += 1
            if len(rows) > 1:
                grids.append(Grid(i, j, rows))
                i = j - 1
                break
        i += 1
    return grids
