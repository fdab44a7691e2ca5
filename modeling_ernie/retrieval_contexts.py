"""Writes chosen pieces out as a context, and traces places in it back to their documents."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import Any

from .retrieval import Collection
from .retrieval_overlaps import Part
from .text_passage import Place, Text

_PAGE_MARK = re.compile(r"(?i)page \d+(?: (?:of|/) \d+)?|\(?continued\)?")
_OFFSETS = ("start", "end", "anchor", "range_anchor")


class Context:
    """Pieces in the order of the collection, with their labels and notes, each exactly as it is written."""

    def __init__(self, collection: Collection, chosen: Iterable[int]) -> None:
        self.collection, pieces = collection, collection.pieces
        self.chosen = set(chosen)
        self.held = self.chosen.union(
            *(pieces[number].labels + pieces[number].notes for number in self.chosen)
        )
        self.sources = {pieces[number].source for number in self.held}
        once = [number for number in sorted(self.held) if collection.repeats.get(number) not in self.held]
        self.pieces, resumed = self._with_tables_joined(once)
        texts = [collection.text_of(number) for number in self.pieces]
        for index, (number, following) in enumerate(pairwise(self.pieces)):
            piece = pieces[number]
            if following == number + 1 and pieces[following].source == piece.source:
                continue
            is_next_line = following in resumed or (following in piece.whole and piece.kind != "paragraph")
            texts[index] = texts[index].rstrip("\r\n\f") + ("\n" if is_next_line else "\n\n")
        self.text = "".join(texts)
        self._starts = [0, *accumulate(map(len, texts))]

    def _with_tables_joined(self, numbers: list[int]) -> tuple[list[int], set[int]]:
        """Leaves out what a table repeats on each page or in each chunk, so that its columns are whole.

        Also returns the rows that then resume a table.
        """
        collection, kept, resumed = self.collection, list[int](), set[int]()
        above, above_stop, above_labels = "", 0, set[str]()
        for _, found in groupby(numbers, lambda number: collection.pieces[number].whole):
            run = list(found)
            header = collection.header_of(run[-1])
            if not header:
                kept += run
                continue
            between = (collection.wording([number]) for number in kept[above_stop:])
            if collection.wording(header) == above and all(
                words in above_labels or _PAGE_MARK.fullmatch(words) for words in between
            ):
                run = [number for number in run if number not in header]
                resumed.add(run[0])
                del kept[above_stop:]
            kept += run
            above, above_stop = collection.wording(header), len(kept)
            above_labels = {collection.wording([label]) for label in collection.pieces[header[0]].labels}
        return kept, resumed

    def piece_at(self, offset: int) -> int:
        return self.pieces[bisect_right(self._starts, offset) - 1]

    def locate(self, place: Place) -> list[Part]:
        """Where a place is written: in one part, unless it runs over a gap or into another document."""
        runs: list[tuple[int, int, int]] = []
        first, last = (bisect_right(self._starts, offset) - 1 for offset in (place.start, place.end - 1))
        for index in range(first, last + 1):
            piece = self.collection.pieces[self.pieces[index]]
            shift = piece.start - self._starts[index]
            start, end = max(place.start + shift, piece.start), min(place.end + shift, piece.end)
            if runs and (runs[-1][0], runs[-1][2]) == (piece.source, start):
                start = runs.pop()[1]
            if start < end:
                runs.append((piece.source, start, end))
        return [part for source, *run in runs for part in self.collection.sources[source].locate(*run)]

    def day_first(self) -> bool | None:
        """The order of day and month that its documents show, perhaps outside these pieces."""
        orders = {self.collection.day_first(source) for source in self.sources}
        return orders.pop() if len(orders) == 1 else None

    def read_apart(self, day_first: bool | None) -> Text:
        """The text, with each number and date as its own document gives it.

        Read together, one document's "in thousands", or its order of day and month, would govern another.
        """
        text = Text(self.text, day_first)
        text.numbers, text.dates = [], []
        for source in sorted(self.sources):
            own = Context(self.collection, self.chosen.intersection(self.collection.source_pieces[source]))
            read = Text(own.text, own.day_first() if day_first is None else day_first)
            text.numbers += self._moved_from(own, read.numbers)
            text.dates += self._moved_from(own, read.dates)
        return text

    def _moved_from(self, other: "Context", mentions: Sequence[Any]) -> list[Any]:
        moved = []
        for mention in mentions:
            theirs = bisect_right(other._starts, mention.start) - 1
            ours = bisect_left(self.pieces, other.pieces[theirs])
            if self.pieces[ours : ours + 1] == [other.pieces[theirs]]:
                moved.append(_shifted(mention, self._starts[ours] - other._starts[theirs]))
        return moved


def _shifted(mention: Any, shift: int) -> Any:
    changes = {name: at + shift for name in _OFFSETS if (at := getattr(mention, name, None)) is not None}
    if rival := getattr(mention, "rival", None):
        changes["rival"] = _shifted(rival, shift)
    return replace(mention, **changes)
