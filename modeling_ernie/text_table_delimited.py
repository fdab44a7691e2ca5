"""Find the tables whose cells are parted by a character: bars, tabs, commas or semicolons."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from .text_lists import BULLET
from .text_markup import Line, Span, is_rule
from .text_table_cells import (
    CLOSING_SYMBOLS,
    MAX_PADDING,
    MAX_SECTION_ROWS,
    OPENING_SYMBOLS,
    YEAR,
    Grid,
    cell_texts,
    filled_out,
    is_figure,
    is_numbered_text,
    is_section_label,
    mostly_figures,
    with_symbols_joined,
)

BAR = re.compile(r"[|│║](?<!\\.)")
TAB = re.compile(r"\t")
SEPARATOR = re.compile(r"[|│║\t](?<!\\.)")
CSV_FIELDS = {
    mark: re.compile(rf' ?"((?:[^"]|"")*+)"(?={mark}|[\r\n]|\Z)|[^{mark}\r\n\f\u2028\u2029]*')
    for mark in ";,"
}
DOUBLED_QUOTE = re.compile('""')
COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")
THOUSANDS = re.compile(r"(?<=\d),\d{3}(?!\d)")
BRACKETED_ASIDE = re.compile(r"\([^(),]{1,80}, [^()]{1,200}\):?\Z")  # "(in millions, except shares)"
OPEN_FIGURE = re.compile(r" ?[-($£€¥₹]{0,3}[1-9]\d{0,2}(?:,\d{3}){0,12}")
THREE_DIGITS = re.compile(r"\d{3}(?:\.\d+)?\)?")
TIGHT_COMMA = re.compile(r"(?<!\d),(?=\S)|,(?!\s|\Z|\d{3}(?!\d))")  # neither prose's nor a thousands mark
SUM_IN_SENTENCE = re.compile(r"[^\W\d] \(?[$£€¥₹]\d{1,3}(?:,\d{3})++(?:\.\d+)?+(?:[.;)]|,? [^\W\d])")
MAX_SPACED_CELL_WORDS = 4


def _split(line: Line, separator: re.Pattern[str]) -> list[Span]:
    cuts = [-1, *(found.start() for found in separator.finditer(line.text)), len(line.text)]
    return [(line.start + left + 1, line.start + right) for left, right in pairwise(cuts)]


def find_bar_grids(lines: list[Line], free: range, bare: str) -> Iterator[Grid]:
    """Find Markdown tables, with or without their outer bars and rule, and tables drawn as a grid."""
    for has_bars, numbers in groupby(free, lambda i: bool(BAR.search(lines[i].text)) or is_rule(lines[i])):
        run = list(numbers)
        written = [i for i in run if not is_rule(lines[i])] if has_bars else []
        if not written:
            continue
        rules = [i for i in run if i > written[0] and is_rule(lines[i]) and set(lines[i].text) & set("|+├╠")]
        # In a grid with a rule under every row, the header's rule is the double one.
        rule = next((i for i in rules if "=" in lines[i].text), rules[0] if rules else None)
        rows = [_split(lines[i], BAR) for i in written]
        is_framed = 2 * sum(not bare[slice(*row[0])].strip() for row in rows) > len(rows)
        if is_framed:
            rows = [row[(not bare[slice(*row[0])].strip()) :] for row in rows]
            rows = [row[:-1] if len(row) > 1 and not bare[slice(*row[-1])].strip() else row for row in rows]
        is_even = len({len(row) for row in rows}) == 1 and not any(
            BULLET.match(lines[i].text) for i in written
        )
        if rule is not None or len(rows) > 1 and (is_framed or is_even):
            ruled = sum(i < rule for i in written) if rule is not None else 0
            is_declared = rule is not None and (len(rules) == 1 and ruled == 1 or "=" in lines[rule].text)
            placed = _placed_by_bars(rows, [lines[i] for i in written])
            if grid := _rectangle(placed, written, lines, bare):
                yield grid._replace(ruled_rows=ruled, declares_header=is_declared)


def _placed_by_bars(rows: list[list[Span]], lines: list[Line]) -> list[dict[int, Span]]:
    """Number each row's cells. In a drawn grid, a cell that spans columns goes in the first of them."""
    edges = [[start - line.start for start, _ in row] for row, line in zip(rows, lines, strict=True)]
    widest = max(edges, key=len)
    columns = {edge: column for column, edge in enumerate(widest)}
    is_drawn = all(edge in columns for row in edges for edge in row)
    return [
        dict(zip(map(columns.__getitem__, row_edges), row, strict=True)) if is_drawn else dict(enumerate(row))
        for row, row_edges in zip(rows, edges, strict=True)
    ]


def _is_tab_row(line: Line) -> bool:
    """Say whether a line has a tab that does more than indent it or follow a bullet or a key."""
    if "\t" not in line.text or is_rule(line):
        return False
    cells = [cell for cell in line.text.split("\t") if cell.strip()]
    if len(cells) == 2 and cells[0].rstrip().endswith(":"):
        return False
    return len(cells) > 1 and not (BULLET.match(line.text) and (len(cells) == 2 or len(cells[0].strip()) > 1))


def _goes_on(above: list[str], below: list[str]) -> bool:
    """Say whether a row after an empty one is of the same table: a new one would open with a header."""
    shapes = [
        [(is_figure(cell.strip()), cell.strip()[:1].isdigit()) for cell in row] for row in (above, below)
    ]
    is_closed = any("total" in cell.lower() for cell in above)
    return shapes[0] == shapes[1] and any(figure for figure, _ in shapes[0]) and not is_closed


def find_tab_grids(lines: list[Line], free: range, bare: str) -> Iterator[Grid]:
    """Find tables of tab-separated values, with the section rows between their rows."""
    runs: list[list[int]] = []
    for i in free:
        if _is_tab_row(lines[i]):
            between = range(runs[-1][-1] + 1, i) if runs else range(0)
            if len(between) == 1 and not lines[i - 1].text.strip():
                is_joined = _goes_on(lines[i - 2].text.split("\t"), lines[i].text.split("\t"))
                between = range(0)  # The empty row is none of the table's.
            else:
                is_joined = len(between) <= MAX_SECTION_ROWS and all(
                    is_section_label(lines[j]) for j in between
                )
            if runs and is_joined:
                runs[-1] += [*between, i]
            else:
                runs.append([i])
    for number, run in enumerate(runs):
        # A row with one cell filled belongs at an edge too, if its tabs say which column that cell is in.
        floor = runs[number - 1][-1] + 1 if number else free.start
        ceiling = runs[number + 1][0] if number + 1 < len(runs) else free.stop
        if run[0] > floor and lines[run[0] - 1].text.startswith("\t") and is_section_label(lines[run[0] - 1]):
            run.insert(0, run[0] - 1)
        while (
            run[-1] + 1 < ceiling
            and lines[run[-1] + 1].text.endswith("\t")
            and lines[run[-1] + 1].text.strip()
        ):
            run.append(run[-1] + 1)
        written = [i for i in run if not is_rule(lines[i])]
        rows = [_split(lines[i], TAB) for i in written]
        compact = [_compacted(row, bare) for row in rows]
        # Tabs that only line text up come in runs of any length.
        if (
            len({len(row) for row in rows if len(row) > 1})
            > 1
            == len({len(row) for row in compact if len(row) > 1})
        ):
            rows = compact
        if len(rows) < 2 or is_numbered_text(
            [row[not bare[slice(*row[0])].strip() :] for row in compact], bare
        ):
            continue
        if grid := _rectangle(_placed_in_order(rows, bare), written, lines, bare):
            yield grid


def _compacted(row: list[Span], bare: str) -> list[Span]:
    return row[:1] + with_symbols_joined([span for span in row[1:] if bare[slice(*span)].strip()], bare)


def _placed_in_order(rows: list[list[Span]], bare: str) -> list[dict[int, Span]]:
    """Number each row's cells. A header that is short because it has no corner cell moves to the right."""
    width = max(map(len, rows))
    has_labels = not mostly_figures(bare[slice(*row[0])].strip() for row in rows)
    placed = [dict(enumerate(row)) for row in rows]
    for r, cells in enumerate(cell_texts(rows[:2], bare)):
        if not has_labels or not 1 < len(cells) < width or not cells[0] or any(map(is_figure, cells)):
            break
        if r == 0 and (width - 1) % len(cells) == 0 or len(cells) == width - 1 and YEAR.search(cells[0]):
            step = (width - 1) // len(cells)
            placed[r] = {1 + step * column: span for column, span in enumerate(rows[r])}
    return placed


def find_csv_grids(lines: list[Line], free: range, bare: str) -> Iterator[Grid]:
    """Find tables of values separated by semicolons or commas."""
    i = free.start
    while i < free.stop - 1:
        stop = i + 1
        for mark in CSV_FIELDS:
            if mark in lines[i].text and mark in lines[i + 1].text and _may_head_csv(lines[i], mark):
                rows, stop = _csv_rows(lines, range(i, free.stop), bare, mark)
                is_apart = not any(lines[j].text.strip() for j in (i - 1, stop) if 0 <= j < len(lines))
                is_spaced, *others = (f"{mark} " in _unquoted(line) for line in lines[i:stop])
                if _is_csv(cell_texts(rows, bare), is_spaced, is_apart):
                    quotes = DOUBLED_QUOTE.finditer(bare, lines[i].start, lines[stop - 1].end)
                    ends = [Line(row[-1][1], "") for row in rows]
                    padded = [
                        filled_out(dict(enumerate(row)), len(rows[0]), end)
                        for row, end in zip(rows, ends, strict=True)
                    ]
                    marks = [(found.start(), found.start() + 1) for found in quotes]
                    yield Grid(i, stop, padded, inner_marks=marks, may_merge=False)
                    break
                # Reading them again from each row would take quadratic time. Only a title is stepped over.
                if len(rows) > 2 and (any(others) or not is_spaced):
                    break
                stop = i + 1
        i = stop


def _unquoted(line: Line) -> str:
    return "x".join(line.text.strip().split('"')[::2])


def _may_head_csv(line: Line, mark: str) -> bool:
    """Say whether a line could be the first row of a table, rather than prose or a number with commas."""
    words = _unquoted(line)
    if (
        mark not in words
        or words.endswith(mark)
        or "  " in words
        or BULLET.match(words)
        or words.startswith("# ")
        or BRACKETED_ASIDE.search(words)
    ):
        return False
    if f"{mark} " in words:
        return (
            all(len(cell.split()) <= MAX_SPACED_CELL_WORDS for cell in words.split(mark)) and ":" not in words
        )
    if mark == "," and not COMMA_OUTSIDE_NUMBER.search(words):
        return words.count(",") > max(1, len(THOUSANDS.findall(words))) and " " not in words
    return True


def _csv_rows(lines: list[Line], free: range, bare: str, mark: str) -> tuple[list[list[Span]], int]:
    """Read records for as long as they fit the first, and return them with the line at which they stop."""
    rows: list[list[Span]] = []
    i = free.start
    stop = i
    while i < free.stop and mark in lines[i].text:
        row, offset = [], lines[i].start
        while found := CSV_FIELDS[mark].match(bare, offset, lines[free.stop - 1].end):
            row.append(found.span(found.lastindex or 0))
            offset = found.end() + 1
            if bare[found.end() : offset] != mark:
                break
        if rows and mark == "," and len(row) > len(rows[0]):
            row = _with_thousands_joined(row, len(rows[0]), bare)
        if rows and mark == "," and _cuts_figure_in_prose(row, lines[i], lines[free.start], bare):
            break
        is_short_row = bool(rows) and len(rows[0]) <= 2 * len(row) and 1 < len(row) < len(rows[0])
        if rows and len(row) != len(rows[0]) and not (is_short_row and f"{mark} " not in _unquoted(lines[i])):
            break
        if i > stop and not _goes_on(*cell_texts([rows[-1], row], bare)):
            break
        rows.append(row)
        while i < free.stop and lines[i].start < offset:  # a quoted field may hold line breaks
            i += 1
        stop, i = i, i + (i < free.stop and not lines[i].text.strip())
    return rows, stop


def _cuts_figure_in_prose(row: list[Span], line: Line, header: Line, bare: str) -> bool:
    """Say whether a line fits the header only by cutting a figure among words at its thousands marks."""
    words = _unquoted(line)
    if " " not in words or TIGHT_COMMA.search(words):
        return False
    is_cut = any(THOUSANDS.match(bare, end) for _, end in row[:-1])
    heading = _unquoted(header)
    is_under_prose = ", " in heading and not TIGHT_COMMA.search(heading)
    return is_cut and (is_under_prose or bool(SUM_IN_SENTENCE.search(words)))


def _with_thousands_joined(row: list[Span], width: int, bare: str) -> list[Span]:
    """Mend a record that unquoted figures such as 60,882,896 have made too long, if there is only one way."""
    for is_strict in (False, True):
        joined = row[:1]
        for start, end in row[1:]:
            head, group = bare[slice(*joined[-1])], bare[start:end].rstrip()
            is_sure = group.startswith("0") or not head.lstrip("-(")[:1].isdecimal() and "," not in head
            if (
                start == joined[-1][1] + 1
                and OPEN_FIGURE.fullmatch(head)
                and THREE_DIGITS.fullmatch(group)
                and (is_sure or not is_strict)
            ):
                joined[-1] = (joined[-1][0], end)
            else:
                joined.append((start, end))
        if len(joined) == width:
            return joined
    return row


def _is_csv(cells: list[list[str]], is_spaced: bool, is_apart: bool) -> bool:
    """Say whether records are a table. With a space after each comma, that takes a header over figures."""
    if len(cells) < 2 or len(cells[1]) != len(cells[0]) and len(cells) == 2:
        return False
    columns = list(zip(*cells[1:], strict=False))
    if is_spaced:
        is_terse = all(len(cell.split()) <= MAX_SPACED_CELL_WORDS for column in columns for cell in column)
        has_figures = any(all(map(is_figure, column)) for column in columns)
        is_headed = not any(cell[:1].isdigit() and not YEAR.fullmatch(cell) for cell in cells[0])
        return is_terse and has_figures and is_headed and len(cells) + len(columns) > 4
    return len(cells) > 2 or is_apart or any(map(mostly_figures, columns[1:]))


def _rectangle(
    placed: list[dict[int, Span]], written: list[int], lines: list[Line], bare: str
) -> Grid | None:
    """Make a grid of rows of cells, without its empty columns or columns that only hold "$", ")" or "%"."""
    width = max(max(row) for row in placed) + 1
    if width * len(placed) > MAX_PADDING * sum(map(len, placed)):
        return None
    texts = [{c: cell for c, span in row.items() if (cell := bare[slice(*span)].strip())} for row in placed]
    groups: list[list[int]] = []
    for column in sorted({column for row in texts for column in row}):
        if groups and _is_one_column(texts, groups[-1], column):
            groups[-1].append(column)
        else:
            groups.append([column])
    if len(groups) < 2:
        return None
    rows, inner_marks = [], []
    for row, filled, i in zip(placed, texts, written, strict=True):
        cells = {}
        for number, group in enumerate(groups):
            if spans := [row[c] for c in group if c in filled] or [row[c] for c in group[:1] if c in row]:
                cells[number] = (spans[0][0], spans[-1][1])
        rows.append(filled_out(cells, len(groups), lines[i]))
        inner_marks += [found.span() for span in cells.values() for found in SEPARATOR.finditer(bare, *span)]
    return Grid(written[0], written[-1] + 1, rows, inner_marks=inner_marks)


def _is_one_column(texts: list[dict[int, str]], group: list[int], column: int) -> bool:
    """Say whether a column and those before it meet only where one holds a symbol of the other's figure."""
    meetings = 0
    for row in texts:
        if column in row and (left := next((row[c] for c in reversed(group[-2:]) if c in row), None)):
            if left not in OPENING_SYMBOLS and row[column] not in CLOSING_SYMBOLS:
                return False
            meetings += 1
    return meetings > 0
