"""Writes chosen pieces out as a context, and traces places in it back to their documents."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from .retrieval import Collection
from .retrieval_overlaps import Part
from .text_passage import Place


class Context:
    """Pieces in the order of the collection, with their labels and notes, each exactly as it is written."""

    def __init__(self, collection: Collection, chosen: Iterable[int]) -> None:
        self.collection, pieces = collection, collection.pieces
        self.chosen = set(chosen)
        notes = {note for number in self.chosen for note in pieces[number].notes}
        labels = {label for number in self.chosen for label in pieces[number].labels}
        self.pieces = sorted(self.chosen | notes | labels)
        texts = [collection.text_of(number) for number in self.pieces]
        for index, (number, following) in enumerate(zip(self.pieces, self.pieces[1:], strict=False)):
            piece = pieces[number]
            adjoins = following == number + 1 and pieces[following].source == piece.source
            if not adjoins and (following not in piece.whole or piece.kind == "paragraph"):
                texts[index] += "\n\n"
            elif not adjoins and texts[index][-1] not in "\r\n":
                texts[index] += "\n"
        self.text = "".join(texts)
        self._starts = [0, *accumulate(map(len, texts))]

    def piece_at(self, offset: int) -> int:
        return self.pieces[bisect_right(self._starts, offset) - 1]

    def offset_of(self, number: int) -> int:
        return self._starts[bisect_right(self.pieces, number) - 1]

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
