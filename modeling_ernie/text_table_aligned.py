"""Find the tables whose cells are parted by two spaces or more: aligned, or ragged as on a receipt."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from .text_lists import BULLET
from .text_markup import LEADER, Line, Span, is_rule
from .text_table_cells import (
    MAX_HEADER_ROWS,
    MAX_PADDING,
    MAX_SECTION_ROWS,
    MONEY,
    WORD,
    YEAR,
    Grid,
    cell_texts,
    filled_out,
    is_figure,
    is_numbered_text,
    is_section_label,
    is_value,
    with_symbols_joined,
)

PIECE = re.compile(r"\S+(?: \S+| +:(?!\S))*")
DIGITS_AND_SIGNS = re.compile(r"[-+−–(),\d\s]")
SENTENCE_GAP = re.compile(r"\b[a-z]+[)\"”]?[.?!;,]  [A-Za-z(\"“]")
MIN_AGREEMENT = 0.8  # the share of rows that must keep to the columns

Pieces = dict[int, list[Span]]  # by line: the stretches of text between gaps of two spaces or more


def _pieces(line: Line, bare: str) -> list[Span]:
    """Split a line at its gaps. A bulleted line or a `key: value` line has none."""
    words = (
        LEADER.sub(lambda found: " " * len(found.group()), line.text) if "...." in line.text else line.text
    )
    if "  " not in words.strip() or BULLET.match(words) or is_rule(line):
        return []
    spans = [(line.start + found.start(), line.start + found.end()) for found in PIECE.finditer(words)]
    spans = with_symbols_joined(spans, bare)
    return [] if len(spans) < 2 or len(spans) == 2 and bare[spans[0][1] - 1] == ":" else spans


def find_aligned_grids(lines: list[Line], free: range, bare: str) -> Iterator[Grid]:
    """Find tables whose columns are parted by two spaces or more."""
    pieces = {i: spans for i in free if (spans := _pieces(lines[i], bare))}
    for run in _runs(list(pieces), lines, pieces, bare, across_gaps=False):
        pieces |= _mended(run, lines, pieces, bare, free.stop)
    floor = free.start
    for region in _runs(sorted(pieces), lines, pieces, bare, across_gaps=True):
        whole = _aligned(region, lines, pieces, bare, floor)
        for run in [region] if whole else _runs(region, lines, pieces, bare, across_gaps=False):
            grid = whole or _aligned(run, lines, pieces, bare, floor)
            yield from [grid] if grid else _ragged(run, pieces, bare)
            floor = run[-1] + 1


def _runs(
    numbers: list[int], lines: list[Line], pieces: Pieces, bare: str, across_gaps: bool
) -> list[list[int]]:
    """Group the lines that have columns. Rules, section rows and perhaps an empty line may come between."""
    runs: list[list[int]] = []
    for i in numbers:
        between = [lines[j] for j in range(runs[-1][-1] + 1, i) if not is_rule(lines[j])] if runs else []
        labels = [line for line in between if line.text.strip()]
        joins = bool(runs) and len(labels) <= MAX_SECTION_ROWS and all(map(is_section_label, labels))
        if joins and len(labels) < len(between):  # after an empty line, a new header starts a new table
            joins = across_gaps and len(between) - len(labels) == 1 and _has_figure(pieces[i], bare)
        if joins:
            runs[-1].append(i)
        else:
            runs.append([i])
    return runs


def _has_figure(spans: list[Span], bare: str) -> bool:
    return any(_values(spans, bare))


def _values(spans: list[Span], bare: str) -> tuple[bool, ...]:
    return tuple(map(is_value, cell_texts([spans[1:]], bare)[0]))


def _mended(run: list[int], lines: list[Line], pieces: Pieces, bare: str, stop: int) -> Pieces:
    """Split the rows that have one space where two were wanted, if that makes them like the other rows."""
    body = [i for i in run if any(map(is_figure, cell_texts([pieces[i][1:]], bare)[0]))]
    shapes = Counter(_values(pieces[i], bare) for i in body)
    shape = max(shapes, key=lambda each: (shapes[each], len(each)), default=())
    full = [i for i in run if len(pieces[i]) > len(shape)]
    # Without padding, as on a scanned receipt, cells line up only by chance.
    is_padded = any(right[0] - left[1] > 2 for i in full for left, right in pairwise(pieces[i]))
    if not shape or not (is_padded or len(shape) > 1 and all(shape) and shapes[shape] > 1):
        return {}
    places = [(start - lines[i].start, end - lines[i].start) for i in full for start, end in pieces[i][1:]]
    starts, ends = (
        {edge for edge, n in Counter(side).items() if is_padded and n >= max(2, len(full) // 4)}
        for side in zip(*places, strict=True)
    )
    reach, mended = min(places)[0], {}
    indents = {lines[i].indent for i in full}
    forms = {form for i in full for form in _forms(pieces[i], bare)}
    for i in range(run[0] + 1, min(run[-1] + 2, stop)):
        line, kept = lines[i], {start for start, _ in pieces.get(i, ())}
        words = with_symbols_joined([word.span() for word in WORD.finditer(bare, line.start, line.end)], bare)
        if len(kept) > len(shape) or len(words) < 2 or BULLET.match(line.text):
            continue
        cuts = []
        for start, end in words[1:]:
            # "Week 2" and "2 @ 0.75" end in figures too, so a cut needs the column's edge or another sign.
            is_pushed = is_padded and end - line.start > reach or MONEY.search(bare, start, end)
            is_likely = is_pushed if kept else i < run[-1] and len(shape) > 1 and all(shape)
            is_cell = is_value(bare[start:end]) and (end - line.start in ends or is_likely)
            if start not in kept and (is_cell or start - line.start in starts):
                cuts.append(start)
        kept.add(words[0][0])
        kept.update(cuts[len(kept) - len(shape) - 1 :])
        firsts = [n for n, (start, _) in enumerate(words) if start in kept]
        spans = [(words[first][0], words[after - 1][1]) for first, after in pairwise([*firsts, len(words)])]
        # The "8%" of "Sales tax 8%" is no quantity, and an indented "was 3.00" explains the row above.
        is_like = _values(spans, bare) == shape and _forms(spans, bare) <= forms
        if is_like and (i in pieces or line.indent in indents and bare[spans[0][1] - 1] != ":"):
            mended[i] = spans
    return mended


def _forms(spans: list[Span], bare: str) -> set[tuple[int, str]]:
    """Return each figure's column, with what it has beside digits and signs: "$." for "-$1,200.50"."""
    cells = enumerate(cell_texts([spans[1:]], bare)[0])
    return {(column, DIGITS_AND_SIGNS.sub("", cell)) for column, cell in cells if is_figure(cell)}


def _aligned(run: list[int], lines: list[Line], pieces: Pieces, bare: str, floor: int) -> Grid | None:
    """Make a grid of lines whose pieces fall in the same columns, if they do."""
    if len(run) < 2 or is_numbered_text([pieces[i] for i in run], bare):
        return None
    if len(run) == 2 and _has_figure(pieces[run[0]], bare) and not _has_figure(pieces[run[1]], bare):
        return None
    places = {i: [(start - lines[i].start, end - lines[i].start) for start, end in pieces[i]] for i in run}
    top = next((r for r, i in enumerate(run[: MAX_HEADER_ROWS + 1]) if _has_figure(pieces[i], bare)), None)
    body = run[top or 0 :]
    # A mended row may be out of line, and would add columns or join them.
    even = {i: row for i, row in places.items() if all(b[0] - a[1] > 1 for a, b in pairwise(row))}
    columns = _columns([even.get(i, []) for i in body]) or _columns([places[i] for i in body])
    # The header shows the columns that the body leaves empty, but a spanning one would hide the gaps.
    if top and len(places[run[top - 1]]) > len(columns):
        with_header = _columns([even.get(i, []) for i in run[top - 1 :]])
        columns = with_header if len(with_header) > len(columns) else columns
    edges = [start for start, _ in columns]
    clean = sum(
        i not in even or len({bisect_right(edges, start) for start, _ in places[i]}) == len(places[i])
        for i in body
    )
    if clean < MIN_AGREEMENT * len(body) or len(columns) * len(run) > MAX_PADDING * sum(
        map(len, places.values())
    ):
        return None
    is_padded = any(right[0] - left[1] > 2 for i in body for left, right in pairwise(places[i]))
    is_prose = 2 * sum(bool(SENTENCE_GAP.search(lines[i].text)) for i in run) > len(run)
    if not (
        top is not None
        and is_padded
        and len(body) > 1
        or not is_prose
        and _is_flush(list(places.values()), len(columns))
    ):
        return None
    first = run[0]
    if (
        first > floor
        and is_section_label(lines[first - 1])
        and not is_rule(lines[first - 1])
        and lines[first - 1].indent >= columns[0][1]
    ):
        first -= 1  # a heading over the columns of figures
    return _placed_grid(range(first, run[-1] + 1), body[0], columns, lines, pieces, bare)


def _placed_grid(
    numbers: range, body_start: int, columns: list[Span], lines: list[Line], pieces: Pieces, bare: str
) -> Grid:
    """Put each line's pieces in the columns, and note how far the header's pieces reach."""
    rows: list[list[Span]] = []
    reaches: dict[tuple[int, int], range] = {}
    ruled_rows = 0
    for i in numbers:
        line = lines[i]
        if is_rule(line):
            ruled_rows = ruled_rows or len(rows)
        elif words := bare[line.start : line.end].strip():
            start = line.start + bare[line.start : line.end].index(words)
            spans = pieces.get(i, [(start, start + len(words))])
            if i < body_start and len(spans) < len(columns) and i in pieces:
                spans = _split_by_columns(spans, line, columns, bare)
            placed = _place(spans, line, columns)
            reaches |= {
                (len(rows), column): _reach(span, line, columns)
                for column, span in placed.items()
                if i < body_start
            }
            rows.append(filled_out(placed, len(columns), line))
    return Grid(numbers.start, numbers.stop, rows, ruled_rows, reaches=reaches)


def _columns(rows: list[list[Span]]) -> list[Span]:
    """Return the stretches of a line's width that the rows' pieces cover."""
    columns: list[Span] = []
    for start, end in sorted({span for row in rows for span in row}):
        if columns and start <= columns[-1][1]:
            columns[-1] = (columns[-1][0], max(end, columns[-1][1]))
        else:
            columns.append((start, end))
    return columns


def _is_flush(rows: list[list[Span]], width: int) -> bool:
    """Say whether most pieces after the first column share a left or a right edge with another row's."""
    spans = [span for row in rows for span in row[1:]]
    starts, ends = Counter(start for start, _ in spans), Counter(end for _, end in spans)
    needed = max(2, len(rows) // 4)
    flush = sum(max(starts[start], ends[end]) >= needed for start, end in spans)
    return width > 1 and flush >= MIN_AGREEMENT * min(len(spans), len(rows) * (min(map(len, rows)) - 1))


def _reach(span: Span, line: Line, columns: list[Span]) -> range:
    """Return the columns that a span lies over, or the nearest if it lies over none."""
    start, end = span[0] - line.start, span[1] - line.start
    first = bisect_right(columns, start, key=lambda column: column[1])
    stop = bisect_left(columns, end, key=lambda column: column[0])
    if first < stop:
        return range(first, stop)
    is_left = first == len(columns) or first > 1 and start - columns[first - 1][1] < columns[first][0] - end
    return range(first - is_left, first - is_left + 1)


def _place(spans: list[Span], line: Line, columns: list[Span]) -> dict[int, Span]:
    """Put each piece in its column. Pieces that fall in one column are one cell."""
    if len(spans) == len(columns):
        return dict(enumerate(spans))
    placed: dict[int, Span] = {}
    for span in spans:
        reach = _reach(span, line, columns)
        is_indented = span[0] - line.start > columns[0][1] // 2
        column = reach[1] if reach[0] == 0 and len(reach) > 1 and is_indented else reach[0]
        column = max(column, next(reversed(placed), 0))
        placed[column] = (placed.get(column, span)[0], span[1])
    return placed


def _split_by_columns(spans: list[Span], line: Line, columns: list[Span], bare: str) -> list[Span]:
    """Split a header whose names are one space apart, if that gives each column a name of its own."""
    words = [found.span() for span in spans for found in WORD.finditer(bare, *span)]
    reaches = [_reach(word, line, columns) for word in words]
    if any(len(reach) > 1 for reach in reaches) or len(set(reaches)) < len(columns):
        return spans
    return list(_place(words, line, columns).values())


def _ragged(run: list[int], pieces: Pieces, bare: str) -> Iterator[Grid]:
    """Make a grid of each run of neighbouring lines that have their figures in the same places."""
    shapes = {i: tuple(map(is_figure, cell_texts([pieces[i][1:]], bare)[0])) for i in run}
    for (_, shape), members in groupby(enumerate(run), lambda pair: (pair[1] - pair[0], shapes[pair[1]])):
        numbers = [i for _, i in members]
        above = numbers[0] - 1
        is_headed = shapes.get(above) == (False,) * len(shape) and (len(numbers) > 1 or sum(shape) > 1)
        if is_headed and not any(
            character.isdigit()
            for character in YEAR.sub("", bare[pieces[above][1][0] : pieces[above][-1][1]])
        ):
            numbers.insert(0, above)
        if any(shape) and len(numbers) > 1:
            yield Grid(numbers[0], numbers[-1] + 1, [pieces[i] for i in numbers])
