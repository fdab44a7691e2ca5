"""Find the tables whose cells are one space apart, as in the text of a PDF."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from .text_lists import BULLET
from .text_markup import Line, Span
from .text_number_words import MONTH_NAME
from .text_table_cells import (
    FIGURE,
    MAX_SECTION_ROWS,
    MONEY,
    WORD,
    YEAR,
    Grid,
    filled_out,
    is_figure,
    is_section_label,
    is_value,
)

CELL = re.compile(r"(?:[$£€] (?=\d))?\S+(?: [CD]R\b)?")
NAME = re.compile(
    r"(?i)(?:(?:unit|line|list|net|total|running) (?:price|cost|total|amount|balance)\b"
    r"|(?:paid|money) (?:in|out)\b|\S+)(?: \(\S{1,8}\))?"
)
LABEL_NAME = re.compile(r"(?i)description|details|particulars|(?:item|product|service)s?|payee|merchant")
AMOUNT_NAME = re.compile(r"(?i)qty|quantity|price|amount|(?:debit|credit|withdrawal|deposit)s?|.* (?:in|out)")
LAST_NAME = re.compile(r"\b(?:qty|quantity|price|cost|amount|total|balance)\b")
CODE_LINE = re.compile(r"(?i)\Aref\b|\d{5}\Z")  # "Ref 12", "Account 12345678"
TOTAL_LINE = re.compile(r"(?i)(?:grand )?total(?: due)?:? \W{0,2}\d")
MONTH = f"(?:{MONTH_NAME})"
# "2 @ 0.75", "Page 1 of 2", "Call 555 0100", "Updated May 2024" and "Payment is due within 30" are no rows.
REMARK = re.compile(
    rf"(?i)(?: @ \S+|\Apage \d+| 0\d{{3,}}|\b{MONTH} (?:\d\d?, )?(?:19|20)\d\d(?<!00)"
    r"| (?:of|within|until|before|than|is|are|by|at) \S+)\s*\Z"
)
TWO_YEARS = re.compile(rf"\b({YEAR.pattern}) (?!\1){YEAR.pattern}\s*\Z")
# The columns that may stand before the labels, by their names.
LEADS = {
    "date": re.compile(
        rf"(?i)(?:\d{{1,4}}[-/.]\d\d?(?:[-/.]\d{{1,4}})?|\d\d?[ -]{MONTH}(?:-\d\d)?|{MONTH} \d\d?)"
        r"(?:,?[ -]?(?:19|20)\d\d)?(?= )"
    ),
    **dict.fromkeys(("qty", "quantity"), re.compile(r"\d+(?:\.\d+)?(?= )")),
}
MAX_LABEL_WORDS = 6
MAX_NAMED_LABEL_WORDS = 12  # under a header such as "Description"
MIN_FULL_ROWS = 2 / 3


def find_headed_grids(lines: list[Line], free: range, bare: str) -> Iterator[Grid]:
    """Find the tables whose header says how many figures a row has, so that a row may be uneven."""
    i = free.start
    while i < free.stop - 1:
        is_header = (
            _may_head(lines[i])
            and not TWO_YEARS.search(lines[i + 1].text)  # Then this is a title, and the next line the header.
            # Reading a run again from each row that ends in a year would take quadratic time.
            and not (i > free.start and _closing_values(lines[i]) and _closing_values(lines[i - 1]))
        )
        grid = _headed(_spans(NAME, lines[i]), range(i, free.stop), lines, bare) if is_header else None
        yield from [grid] if grid else ()
        i = grid.stop if grid else i + 1


def _spans(pattern: re.Pattern[str], line: Line) -> list[Span]:
    return [(line.start + found.start(), line.start + found.end()) for found in pattern.finditer(line.text)]


def _may_head(line: Line) -> bool:
    if not is_section_label(line) or BULLET.match(line.text) or "  " in line.text.strip() or ":" in line.text:
        return False
    names = NAME.findall(line.text)
    return len(names) > 1 and _names_columns(names, len(names) - 1) and not is_value(names[-1])


def _closing_values(line: Line) -> list[str]:
    """Return the figures and dashes that end a line, last first."""
    words = [] if BULLET.match(line.text) or REMARK.search(line.text) else CELL.findall(line.text)
    values = list(takewhile(lambda word: is_value(word) or FIGURE.fullmatch(word.rstrip("-")), words[:0:-1]))
    label = words[: len(words) - len(values)]
    return values if values and len(label) <= MAX_NAMED_LABEL_WORDS and not label[-1].endswith(",") else []


def _headed(names: list[Span], free: range, lines: list[Line], bare: str) -> Grid | None:
    """Make the grid under a header. One word or two name the labels, unless it is worded like a bill's."""
    words = [bare[start:end].lower() for start, end in names]
    known = [n for n, word in enumerate(words[:-1]) if LABEL_NAME.fullmatch(word)]
    is_bill = bool(known and LAST_NAME.search(words[-1]))
    for label in known[-1:] if is_bill else range(1 if AMOUNT_NAME.fullmatch(words[1]) else 2):
        count, lead = len(names) - 1 - label, LEADS.get(words[0]) if is_bill and label else None
        values = _body(free[1:], lines, count, lead, is_bill)
        rows = [row for row in values.values() if row]
        full = sum(len(row) >= count for row in rows)
        # Any title could pass for another header, so most of its rows must fit it with figures alone.
        exact = sum(len(row) == count and all(map(is_figure, row)) for row in rows)
        fits = min(count, exact) > 1 and 2 * exact > len(rows) and not (label and max(map(len, rows)) > count)
        if (full * count > 1 if is_bill else fits) and full >= MIN_FULL_ROWS * len(rows):
            break
    else:
        return None
    spans = [[*names[: bool(lead)], (names[bool(lead)][0], names[label][1]), *names[-count:]]]
    for i, row in values.items():
        # Too few figures stay in the label, since their columns are unknown, unless one is the row's sum.
        is_sum = words[-1].endswith(("amount", "total")) or words[-1] in lines[i].text.lower()
        placed = count if len(row) >= count else int(is_sum and len(row) == 1)
        spans.append(_headed_row(lines[i], placed, lead, len(spans[0])))
    asides = frozenset(i - free.start for i, row in values.items() if not row)
    return Grid(free.start, free.start + len(spans), spans, asides=asides)


def _body(
    free: range, lines: list[Line], count: int, lead: re.Pattern[str] | None, is_bill: bool
) -> dict[int, list[str]]:
    """Return the closing values of each line, down to the last that has `count` of them."""
    values: dict[int, list[str]] = {}
    last, is_money, is_closed, was_led, is_odd = free.start - 1, False, False, False, False
    for i in free if count else ():
        line = lines[i]
        row, is_led = _closing_values(line), bool(lead and lead.match(line.text))
        if is_closed and not is_led and (count == 1 or len(row) == 1):
            break
        if len(row) == 1 and not is_led:  # One figure is slight evidence of a row.
            has_money, is_resumed = bool(MONEY.search(row[0])), i > free.start and not values[i - 1]
            is_code = is_money and not has_money and (lead or count > 1 or CODE_LINE.search(line.text))
            if is_code or is_resumed and not (was_led if lead else has_money):
                row = []
        may_wrap = is_bill and not is_closed and is_section_label(line) and not _is_header(line)
        if i - last > MAX_SECTION_ROWS + 1 or not (row or may_wrap):
            break
        values[i], was_led, is_closed = row, is_led, bool(TOTAL_LINE.match(line.text))
        if len(row) >= count:
            is_odd = (is_money or is_odd) and is_figure(row[0]) and not MONEY.search(row[0])
            last, is_money = i, bool(MONEY.search(row[0]))
    # Under prices, "Table 12" may be a row or a note, so the table's end is unknown.
    return {} if is_odd else {i: row for i, row in values.items() if i <= last}


def _is_header(line: Line) -> bool:
    return _may_head(line) and any(map(LABEL_NAME.fullmatch, line.text.split()[:-1]))


def _headed_row(line: Line, count: int, lead: re.Pattern[str] | None, width: int) -> list[Span]:
    cells = _spans(CELL, line)
    words, placed = cells[: len(cells) - count], dict(enumerate(cells[len(cells) - count :], width - count))
    if lead and (found := lead.match(line.text)) and line.start + found.end() <= words[-1][1]:
        placed[0] = (line.start, line.start + found.end())
        words = [word for word in words if word[0] > placed[0][1]]
    if words:
        placed[int(bool(lead))] = (words[0][0], words[-1][1])
    return filled_out(placed, width, line)


def find_single_space_grids(lines: list[Line], free: range, bare: str) -> Iterator[Grid]:
    """Find runs of lines that each hold a label and as many figures, with the line that names them."""
    floor = free.start
    for count, numbers in groupby(free, lambda i: _closing_figures(lines[i])):
        run = list(numbers)
        if not count or len(run) < 2:
            continue
        words = [lines[i].text.split() for i in run]
        above = lines[run[0] - 1].text if run[0] > floor else ""
        names = above.split()
        is_headed = _names_columns(names, count) and not BULLET.match(above)
        if count == 1:  # a shop's name over its prices would pass for a header
            is_table = (
                is_headed and len(names) == 2 and all(len(row) == 2 and "." not in row[1] for row in words)
            )
        elif all(map(YEAR.fullmatch, words[0][-count:])):
            is_table, is_headed = True, False
        else:
            is_table = (is_headed or len(run) > 2) and not all(YEAR.fullmatch(row[-1]) for row in words)
        if is_table:
            run = [run[0] - 1, *run] if is_headed else run
            yield Grid(run[0], run[-1] + 1, [_single_space_row(lines[i], count) for i in run])
            floor = run[-1] + 1


def _closing_figures(line: Line) -> int:
    """Count the figures that end a line after a short label."""
    if not line.text.rstrip().rstrip("%)")[-1:].isdigit() or BULLET.match(line.text):
        return 0
    words = line.text.split()
    count = next((n for n, word in enumerate(reversed(words)) if not FIGURE.fullmatch(word)), len(words))
    count -= count == len(words) and not all(map(YEAR.fullmatch, words))
    return count if len(words) - count <= MAX_LABEL_WORDS and not words[-count - 1 :][0].endswith(",") else 0


def _names_columns(names: list[str], count: int) -> bool:
    """Say whether a line's words could name a column of labels and `count` columns of figures."""
    if not count <= len(names) <= count + 2 or names[-1][-1] in ".:,;" or names[0].startswith("#"):
        return False
    if any(map(AMOUNT_NAME.fullmatch, names[1:-count])):  # "Debit Credit" over one figure: it may be either
        return False
    cases = {name[0].islower() for name in names if name[0].isalpha()}
    return len(cases) == 1 and not any(map(is_figure, names))


def _single_space_row(line: Line, count: int) -> list[Span]:
    spans = _spans(WORD, line)
    label = (spans[0][0], spans[-count - 1][1]) if len(spans) > count else (line.start, line.start)
    return [label, *spans[-count:]]
