"""A page of a financial report, whose figures know the words that name them."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from modeling_ernie.text_passage import Place, Text
from recipe.generators.lines import YEAR, find_words, value_kind
from recipe.generators.table_spelling import SPELLINGS

from .matching import stems
from .placed_tables import Grid, is_read_as_written, place_table, tidy

_INTRODUCTION = re.compile(r":$|following table|table below|as follows", re.IGNORECASE)
_AMOUNT = re.compile(r"[-−(\s$£€]*\d[\d,.]*[\s%)]*")
_WORDS_BEFORE, _WORDS_AFTER = 160, 40


@dataclass(frozen=True)
class Figure:
    """`printed` is the value without its scale. A figure in prose has no row or column."""

    place: Place
    printed: Decimal
    label: str
    header: str
    section: str = ""
    row: int | None = None
    column: int | None = None

    @property
    def year(self) -> str:
        return next(iter(YEAR.findall(self.header)), "")

    def label_fit(self, asked: frozenset[str]) -> float:
        own = stems(self.label)
        shared = len(own & asked)
        if self.row is None:
            return 0.3 * shared
        return 0.5 * shared + shared / max(1, len(own)) + 0.2 * len(stems(self.section) & asked - own)

    def header_fit(self, asked: frozenset[str]) -> float:
        return 0.4 * len(stems(self.header) & asked) + 0.6 * (self.year in asked)

    def fit(self, asked: frozenset[str]) -> float:
        return self.label_fit(asked) + self.header_fit(asked)


class Report:
    """The table follows the paragraph that introduces it, or else opens the page."""

    def __init__(self, table: Grid, paragraphs: Sequence[str], spelling: str) -> None:
        self.rows = [[re.sub(r"(?<=[$£€(]) (?=[\d(])", "", cell) for cell in row] for row in tidy(table)]
        paragraphs = [" ".join(paragraph.split()) for paragraph in paragraphs]
        cut = next((index for index, words in enumerate(paragraphs, 1) if _INTRODUCTION.search(words)), 0)
        self.text: Text
        self.text, self.places = place_table(self.rows, spelling, paragraphs[:cut], paragraphs[cut:])
        has_amounts = (
            any(_AMOUNT.fullmatch(cell) and not YEAR.fullmatch(cell) for cell in row[1:]) for row in self.rows
        )
        self.depth = max(1, next((index for index, has in enumerate(has_amounts) if has), 1))

    def figures(self) -> list[Figure]:
        return [*self._cells(), *self._prose()]

    def _header(self, column: int) -> str:
        """A heading that spans several columns is written over only one, so each takes the nearest."""
        parts = []
        for row in self.rows[: self.depth]:
            filled = [index for index in range(1, len(row)) if row[index]]
            if filled:
                parts.append(row[min(filled, key=lambda index: (abs(index - column), index))])
        return " ".join(reversed(parts))

    def _cells(self) -> Iterator[Figure]:
        section = ""
        for row, (label, *cells) in enumerate(self.rows):
            section = section if any(cells) else label
            for column, place in enumerate(self.places[row]):
                number = self.text.number_at(place) if place.start < place.end else None
                if column and row >= self.depth and number and value_kind(self.text, place) == "number":
                    name = re.sub(r"\s*\(\w\)|:$", "", label) or f"total {section}"
                    yield Figure(
                        place, number.value / number.scale, name, self._header(column), section, row, column
                    )

    def _prose(self) -> Iterator[Figure]:
        string = self.text.string
        for number in self.text.numbers:
            place = Place("context", number.start, number.end)
            if not self.places[0][0].start <= number.start <= self.places[-1][
                -1
            ].end and not self.text.date_at(place):
                before = re.split(r"\. |\n", string[max(0, number.start - _WORDS_BEFORE) : number.start])[-1]
                after = re.split(r"\. |\n", string[number.end : number.end + _WORDS_AFTER])[0]
                yield Figure(place, number.value / number.scale, YEAR.sub("", before + after), after)


def spell_report(table: Grid, paragraphs: Sequence[str], rng: random.Random) -> Report:
    report = Report(table, paragraphs, rng.choice(SPELLINGS))
    return report if is_read_as_written(report.text, report.places) else Report(table, paragraphs, "markdown")


def cues_of(figures: Sequence[Figure], question: str) -> dict[Place, Place | None]:
    """Where the question names each figure, by whichever of its label, year and header tells them apart."""
    for part in ("label", "year", "header"):
        cues = {figure.place: find_words(getattr(figure, part), question) for figure in figures}
        if None not in cues.values() and len(set(cues.values())) == len(figures):
            return cues
    return {}
