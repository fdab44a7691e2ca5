"""A table as named columns of one kind each."""

import random
import re
from collections import Counter
from dataclasses import dataclass

from modeling_ernie.text_groups import cell_place
from modeling_ernie.text_layout import Table
from modeling_ernie.text_numbers import Number
from modeling_ernie.text_passage import Place, Text

from ..lines import YEAR, unmarked, value_kind
from ..wording import at, plural, require
from .phrasing import name, one_of

_LONGEST_NAME_WORDS = 7
_OLD_YEAR = re.compile(r"1\d{3}")
_NOT_AN_AMOUNT = re.compile(
    r"(?i)\b(id|no|number|rank|pos|position|code|zip|year|season|week|round|pick|game)\b|#|ID$|_id$"
)


@dataclass(frozen=True)
class Column:
    """`cells` are the filled ones by row, without totals. `kind` is `number`, `date` or `span`."""

    header: Place
    title: str
    kind: str
    cells: dict[int, Place]

    def __str__(self) -> str:
        return at(self.header)


@dataclass(frozen=True)
class Records:
    """The `key` column names the rows, and `labels` are those of its texts that name one row only."""

    text: Text
    columns: list[Column]
    key: Column
    labels: dict[int, str]

    @property
    def amounts(self) -> list[Column]:
        numeric = (
            each
            for each in self.columns
            if each.kind == "number"
            and each is not self.key
            and not all(map(_OLD_YEAR.fullmatch, self.texts(each)))
        )
        return [
            column
            for column in numeric
            if not _NOT_AN_AMOUNT.search(column.title) or YEAR.search(column.title)
        ]

    @property
    def years(self) -> dict[str, Column]:
        """The columns of amounts by the year over them, where each has a year of its own."""
        dated = [
            (years[0], column) for column in self.amounts if len(years := YEAR.findall(column.title)) == 1
        ]
        return dict(dated) if len(dict(dated)) == len(dated) else {}

    @property
    def categories(self) -> list[Column]:
        worded = (column for column in self.columns if column.kind == "span")
        return [column for column in worded if 1 < len(set(self.texts(column))) < len(column.cells)]

    def texts(self, column: Column) -> list[str]:
        return [self.text.quote(cell) for cell in column.cells.values()]

    def number(self, cell: Place) -> Number:
        number = self.text.number_at(cell)
        require(number)
        assert number
        return number

    def rows(self, rng: random.Random, count: int, *columns: Column) -> list[int]:
        """Named rows that have a cell in all these columns."""
        return rng.sample([row for row in self.labels if all(row in each.cells for each in columns)], count)

    def label(self, row: int, rng: random.Random) -> str:
        words = self.labels[row]
        if words.isdigit() and not YEAR.fullmatch(words):
            return f"{name(self.key.title, rng)} {words}"
        return words.lower() if rng.random() < 0.3 else words

    def thing(self, rng: random.Random) -> str:
        """What one row is."""
        is_noun = re.fullmatch(r"(?i)(?!wh)[a-z]{3,}", self.key.title) and rng.random() < 0.75
        return self.key.title.lower() if is_noun else rng.choice(["row", "entry", "line", "record"])

    def things(self, rng: random.Random) -> str:
        return plural(self.thing(rng))

    def row_filter(self, rng: random.Random) -> tuple[Column, str]:
        column = one_of(rng, self.categories)
        value = rng.choice(self.texts(column))
        require(
            value == unmarked(value) and len(value.split()) <= _LONGEST_NAME_WORDS and value[:1].isalnum()
        )
        return column, value


def read_records(text: Text, table: Table) -> Records | None:
    """None for a table without headers, or without a column that names its rows."""
    body = [row for row in range(table.header_rows, len(table.rows)) if row not in table.summary_rows]
    columns = []
    for index in range(len(table.rows[0])) if table.header_rows else ():
        cells = {row: cell_place(cell) for row in body if (cell := table.rows[row][index]).start < cell.end}
        headers = [cell_place(cell) for cell in table.headers(index)]
        if len(cells) > 1 and (headers or not index):
            kind, share = Counter(value_kind(text, cell) for cell in cells.values()).most_common(1)[0]
            title = " ".join(text.quote(header) for header in reversed(headers))
            columns.append(
                Column(
                    next(iter(headers), Place("context", 0, 0)),
                    title,
                    kind if share >= 0.8 * len(cells) else "span",
                    cells,
                )
            )
    titles = Counter(column.title for column in columns)
    columns = [
        each
        for each in columns
        if titles[each.title] == 1
        and (len(each.title.split()) <= _LONGEST_NAME_WORDS or YEAR.search(each.title))
    ]
    for key in sorted(columns[:3], key=lambda column: ("span", "date", "number").index(column.kind)):
        words = {
            row: unmarked(re.sub(r"\s*\(\w\)|:$", "", text.quote(cell))) for row, cell in key.cells.items()
        }
        counts = Counter(each.lower() for each in words.values())
        labels = {
            row: each
            for row, each in words.items()
            if counts[each.lower()] == 1
            and re.search(r"\w", each)
            and len(each.split()) <= _LONGEST_NAME_WORDS
        }
        if len(labels) >= 0.7 * len(body) and columns[1:] and (key.kind != "number" or key is columns[0]):
            return Records(text, columns, key, labels)
    return None
