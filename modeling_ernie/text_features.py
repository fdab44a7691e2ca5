"""The columns of a token table, and how a text's layout fills its share of them."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from .text_layout import Block, Layout


class Feature(IntEnum):
    """Orders are odd for the passage's values, even between them, and 0 for no value."""

    ID = 0
    STEM = 1  # a hash shared by the forms of a word; 0 past its first piece
    STARTS_WORD = 2
    ENDS_WORD = 3
    VALUE_ORDER = 4
    DATE_ORDER = 5
    MAGNITUDE = 6
    DATE_PARTS = 7
    SENTENCE = 8
    CLAUSE = 9
    LOG_VALUE = 10  # in thousandths
    UNIT = 11  # a hash of a number's unit
    VALUE_KIND = 12  # a hash of its dimension, or of being a time or an identifier
    ROLE = 13
    EDGES = 14  # 1 opens a cell or block, 2 closes one, and 3 does both
    BLOCK = 15
    TABLE = 16  # this and the next count from 1, with 0 outside tables
    COLUMN = 17
    STRETCHES = 18  # from here, the first token and the one past the last of each `Stretch`


class Role(IntEnum):
    PROSE = 0
    HEADING = 1
    ITEM = 2
    NESTED_ITEM = 3
    KEY = 4
    VALUE = 5
    HEADER = 6
    LABEL = 7
    CELL = 8
    TOTAL = 9


class Stretch(IntEnum):
    """The parts of a document that say what a token is about."""

    CELL = 0
    LINE = 1
    LABEL = 2  # a row's first cell, or a field's key
    HEADER = 3
    UPPER_HEADER = 4
    HEADING = 5
    LEAD = 6

    @cached_property
    def columns(self) -> slice:
        return slice(Feature.STRETCHES + 2 * self, Feature.STRETCHES + 2 * self + 2)


TABLE_WIDTH = Feature.STRETCHES + 2 * len(Stretch)
_ROLES = {"heading": Role.HEADING, "item": Role.ITEM, "field": Role.VALUE}


def holds_value(tokens: Any) -> Any:
    """Which tokens of an array or a tensor stand for a number or a date."""
    return (tokens[..., Feature.VALUE_ORDER] > 0) | (tokens[..., Feature.DATE_ORDER] > 0)


def mark_layout(table: np.ndarray, starts: Sequence[int], layout: Layout) -> None:
    """A single paragraph has no layout to mark."""
    if len(layout.blocks) > 1:
        marker = _Marker(table, starts, layout)
        for block in layout.blocks:
            marker.mark_block(block)


class _Marker:
    def __init__(self, table: np.ndarray, starts: Sequence[int], layout: Layout) -> None:
        self.table, self.starts, self.layout = table, starts, layout

    def tokens(self, part: Any) -> tuple[int, int]:
        return bisect_left(self.starts, part.start), bisect_left(self.starts, part.end)

    def mark_block(self, block: Block) -> None:
        first, stop = self.tokens(block)
        rows, blocks = self.table[first:stop], self.layout.blocks
        if first == stop:
            return
        rows[:, Feature.BLOCK], rows[:, Stretch.LINE.columns] = block.index, (first, stop)
        rows[0, Feature.SENTENCE] = rows[0, Feature.CLAUSE] = first > 0
        for stretch, index in ((Stretch.HEADING, block.heading), (Stretch.LEAD, block.lead)):
            if index is not None:
                rows[:, stretch.columns] = self.tokens(blocks[index])
        if block.table is not None and block.row is not None:
            self.mark_row(block.table, block.row)
            return
        is_nested = block.kind == "item" and block.lead is not None and blocks[block.lead].kind == "item"
        rows[:, Feature.ROLE] = Role.NESTED_ITEM if is_nested else _ROLES.get(block.kind, Role.PROSE)
        _mark_edges(rows)
        if (key_stop := bisect_left(self.starts, block.key_end)) > first:
            rows[: key_stop - first, Feature.ROLE] = Role.KEY
            rows[:, Stretch.LABEL.columns] = first, key_stop

    def mark_row(self, index: int, row: int) -> None:
        table = self.layout.tables[index]
        label = self.tokens(table.rows[row][0])
        for cell in table.rows[row]:
            first, stop = self.tokens(cell)
            if first == stop:
                continue
            rows = self.table[first:stop]
            rows[:, Feature.TABLE], rows[:, Feature.COLUMN] = index + 1, cell.column + 1
            rows[:, Stretch.CELL.columns], rows[:, Stretch.LABEL.columns] = (first, stop), label
            rows[0, Feature.CLAUSE] = first > 0
            _mark_edges(rows)
            if row < table.header_rows:
                rows[:, Feature.ROLE] = Role.HEADER
                continue
            rows[:, Feature.ROLE] = (
                Role.TOTAL if row in table.total_rows else Role.CELL if cell.column else Role.LABEL
            )
            for stretch, header in zip(
                (Stretch.HEADER, Stretch.UPPER_HEADER), table.headers(cell.column), strict=False
            ):
                rows[:, stretch.columns] = self.tokens(header)


def _mark_edges(rows: np.ndarray) -> None:
    rows[0, Feature.EDGES] += 1
    rows[-1, Feature.EDGES] += 2
