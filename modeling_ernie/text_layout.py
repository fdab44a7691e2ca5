"""Read a text's layout: its blocks, its tables, and the text itself without markup."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from .text_blocks import Block, LineGroup, group_lines, heading_marks, make_block
from .text_lists import is_short_form, nest
from .text_markup import Line, Span, blanked, find_footnote_marks, find_markup, split_lines
from .text_table_cells import Grid
from .text_tables import Cell, Table, build_table, find_grids

__all__ = ["Block", "Cell", "Layout", "Table", "read_layout"]

INK = re.compile(r"[\S\t]+")
START = attrgetter("start")
MAX_CAPTION_LENGTH = 120


@dataclass
class Layout:
    """A text's blocks and tables. `plain` is the text with spaces for markup and one "|" between cells."""

    text: str
    plain: str
    blocks: list[Block]
    tables: list[Table]

    @cached_property
    def closed(self) -> str:
        """The plain text with a bar after each table row, so that no value runs on into the next."""
        ends = [block.end for block in self.blocks if block.table is not None]
        return blanked(self.plain, (), [end for end in ends if self.plain[end : end + 1].isspace()])

    @cached_property
    def column_headers(self) -> dict[int, str]:
        """Each body cell's nearest header in lower case, by the offset at which the cell starts."""
        headers = {}
        for table in self.tables:
            names = [
                self.plain[over[0].start : over[0].end].lower() if over else ""
                for over in table.column_headers
            ]
            for row in table.rows[table.header_rows :]:
                headers.update({cell.start: name for cell, name in zip(row, names, strict=True)})
        return headers

    def block_at(self, offset: int) -> Block | None:
        """Return the block that holds the character at an offset."""
        index = bisect_right(self.blocks, offset, key=START) - 1
        return self.blocks[index] if index >= 0 and offset < self.blocks[index].end else None

    def cell_at(self, offset: int) -> Cell | None:
        """Return the cell that holds the character at an offset."""
        block = self.block_at(offset)
        if block is None or block.table is None or block.row is None:
            return None
        row = self.tables[block.table].rows[block.row]
        cell = row[bisect_right(row, offset, key=START) - 1]
        return cell if offset < cell.end else None


def read_layout(text: str) -> Layout:
    """Find the paragraphs, headings, list items, fields and tables of a text."""
    lines, quote_marks = split_lines(text)
    bare = blanked(text, quote_marks + find_markup(text, lines))
    grids = find_grids(lines, bare)
    tables = [build_table(grid, bare, index) for index, grid in enumerate(grids)]
    groups = group_lines(lines, bare, {i for grid in grids for i in range(grid.first, grid.stop)})
    # A table ends the lists above it, as a heading does.
    parts: list[LineGroup | Grid] = sorted([*groups, *grids], key=attrgetter("first"))
    flowing = [part if isinstance(part, LineGroup) and not part.is_heading else None for part in parts]
    places = nest(
        [group.marker if group else None for group in flowing],
        [lines[group.first].indent if group else 0 for group in flowing],
    )
    marks, bars = _table_marks(grids, tables, lines, bare)
    marks += _list_marks(flowing, [first for first, _ in places], lines, bare)
    marks += [span for group in groups if group.is_heading for span in heading_marks(lines[group.first])]
    # Blanked any earlier, a footnote's mark would leave two spaces, which part cells.
    plain = blanked(bare, marks + find_footnote_marks(text), bars)
    return Layout(text, plain, _linked_blocks(parts, places, tables, lines, plain), tables)


def _table_marks(
    grids: list[Grid], tables: list[Table], lines: list[Line], bare: str
) -> tuple[list[Span], list[int]]:
    """Return all that lies between cells, to be blanked, and the offset of the bar in each boundary."""
    marks: list[Span] = []
    bars: list[int] = []
    for grid, table in zip(grids, tables, strict=True):
        edges = [
            lines[grid.first].start,
            *(edge for row in table.rows for cell in row for edge in cell[:2]),
            lines[grid.stop - 1].end,
        ]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        marks += [*grid.inner_marks, *(found.span() for gap in gaps for found in INK.finditer(bare, *gap))]
        for row in table.rows:
            bars += [right.start - 1 for left, right in pairwise(row) if left.end < right.start]
    return marks, bars


def _list_marks(
    groups: list[LineGroup | None], firsts: list[int | None], lines: list[Line], bare: str
) -> list[Span]:
    """Return every bullet, and the numbers of the lists whose items nobody would cite by number."""
    lists = defaultdict(list)
    for group, first in zip(groups, firsts, strict=True):
        if group and group.marker:
            lists[first].append(
                (group.marker, bare[group.marker.span[1] : lines[group.stop - 1].end].strip())
            )
    marks = []
    for items in lists.values():
        is_counted = any(marker.in_sequence for marker, _ in items)
        if not items[0][0].is_number or is_counted and is_short_form([words for _, words in items]):
            marks += [marker.span for marker, _ in items]
    return marks


def _linked_blocks(
    parts: list[LineGroup | Grid],
    places: list[tuple[int | None, int | None]],
    tables: list[Table],
    lines: list[Line],
    plain: str,
) -> list[Block]:
    """Make the blocks, and tie each to its heading, its list and the block that leads into it."""
    blocks: list[Block] = []
    block_of_part: dict[int | None, int] = {}
    lists: dict[int, tuple[int, int | None]] = {}  # by first item: the list's id and its lead
    remaining_tables = iter(tables)
    heading = None
    for number, (part, (first, holder)) in enumerate(zip(parts, places, strict=True)):
        lead, list_id = block_of_part.get(holder), None
        if isinstance(part, Grid):
            made, lead = _row_blocks(next(remaining_tables)), _introduction(blocks, plain)
        else:
            made = [make_block(part, lines, plain)]
        if first is not None:
            list_id, lead = lists.setdefault(
                first, (len(lists), _introduction(blocks, plain) if lead is None else lead)
            )
        for block in made:
            if block.start < block.end:
                block.index, block.heading, block.lead, block.list_id = len(blocks), heading, lead, list_id
                block_of_part[number] = block.index
                blocks.append(block)
                heading = block.index if block.kind == "heading" else heading
    return blocks


def _row_blocks(table: Table) -> list[Block]:
    rows = [filled for row in table.rows if (filled := [cell for cell in row if cell.start < cell.end])]
    return [
        Block("row", row[0].start, row[-1].end, key_end=row[0].start, table=row[0].table, row=row[0].row)
        for row in rows
    ]


def _introduction(blocks: list[Block], plain: str) -> int | None:
    """Return the index of the last block, if it can introduce the list or table that comes next."""
    if not blocks or blocks[-1].kind == "row":
        return None
    block = blocks[-1]
    is_caption = block.kind in ("heading", "paragraph") and block.end - block.start <= MAX_CAPTION_LENGTH
    return block.index if is_caption or plain[block.end - 1] == ":" else None
