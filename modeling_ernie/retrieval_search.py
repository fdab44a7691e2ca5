"""Chooses what to read for a question: the best places on their own, and some of them together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from .retrieval import Collection
from .retrieval_contexts import Context
from .retrieval_pieces import SHORT_CHARACTERS

_MOST_PLACES, _MOST_PARTS = 6, 3
# As shares of the best place's strength.
_STRONG, _WORTH_READING, _WORTH_JOINING = 0.7, 0.4, 0.5
# In characters: a place in a long document, its excerpt, and all the excerpts that join the best one.
_ENOUGH, _MOST_AROUND, _EXCERPT, _MOST_JOINED = 900, 2400, 400, 900
_FEW_SENTENCES = 5000  # Characters, among which counts of words tell little.
# So little text is what a retriever has chosen already, perhaps not by its words: any of it may be read.
_FEW_CHARACTERS, _FEW_DOCUMENTS = 50_000, 20
# The share of the question's weight that makes a place worth joining though it is not strong.
_NEW_WORDS = 0.12
# An answer's score is multiplied by its place's strength to this power, and by `_CROWDED` if it was found in
# company that it did not need. One from two places needs both to be strong, or each to add to the other.
_STRENGTH_POWER, _CROWDED, _NEW_WORDS_WORTH = 2, 0.5, 2


@dataclass
class Hit:
    """A place that meets the question: a short document, or a stretch with its surroundings."""

    stretch: int
    pieces: range
    strength: float  # From 0 to 1, which is the best hit's.

    @property
    def relevance(self) -> float:
        return self.strength**_STRENGTH_POWER


class Search:
    """`hits` are the places that may be read on their own, best first."""

    def __init__(self, collection: Collection, question: str) -> None:
        self.collection, self.question, self.index = collection, question, collection.index
        self.match = self.index.match(question)
        scores, size = self.match.stretch_scores, collection.sizes[-1]
        self.strengths = scores / scores.max() if scores.max() else np.ones_like(scores)
        if size <= _FEW_SENTENCES:
            self.strengths = (1 + self.strengths) / 2
        self.hits: list[Hit] = []
        left = self.strengths.copy()
        while len(self.hits) < _MOST_PLACES and left.max() >= _WORTH_READING:
            self.hits.append(hit := self._hit(int(left.argmax())))
            left[self.index.stretch_of[hit.pieces[0]] : self.index.stretch_of[hit.pieces[-1]] + 1] = -1
        if size <= _FEW_CHARACTERS and len(collection) <= _FEW_DOCUMENTS:
            self.hits += self._passed_over()

    @cached_property
    def joined(self) -> list[list[int]]:
        """Excerpts of the best place, those with what it lacks of the question, and other strong ones."""
        weights, has = self.match.weights, self.match.in_piece
        parts = [self._excerpt(self.hits[0].pieces)]
        while len(parts) < _MOST_PARTS and len(weights):
            found = has[:, [*self.hits[0].pieces, *chain(*parts)]].any(axis=1)
            lacking = weights[~found] @ has[~found] / weights.sum()
            gains = np.maximum.reduceat(lacking, self.index.stretch_edges[:-1])
            worth = (gains >= _NEW_WORDS) * (self.strengths >= _WORTH_JOINING) * (gains + self.strengths)
            if not worth.any():
                break
            parts.append(self._excerpt(self._hit(int(worth.argmax())).pieces, lacking))
        parts += [self._excerpt(hit.pieces) for hit in self.hits[1:_MOST_PLACES] if hit.strength >= _STRONG]
        kept, room = parts[:1], _MOST_JOINED
        for part in parts[1:]:
            added = set(part).difference(self.hits[0].pieces, *kept)
            size = sum(len(self.collection.text_of(number)) for number in added)
            if added and size <= room:
                kept.append(part)
                room -= size
        return kept if len(kept) > 1 else []

    @cached_property
    def joined_relevance(self) -> float:
        """The most that an answer from two of the joined places could be believed."""
        return max((self._need(self.hits[0].pieces, part, part) for part in self.joined[1:]), default=0.0)

    def relevance(self, context: Context, evidence: set[int]) -> tuple[float, bool]:
        """How far to believe an answer from these pieces, and whether it combines several places."""
        if own := next((hit for hit in self.hits if context.chosen == set(hit.pieces)), None):
            return own.relevance, False
        places = {hit.pieces: hit for hit in map(self._hit_at, sorted(evidence & context.chosen))}
        if len(places) < 2:
            return _CROWDED * max((hit.relevance for hit in places.values()), default=1.0), False
        best, second, *_ = sorted(places.values(), key=lambda hit: -hit.strength)
        return best.relevance * self._need(best.pieces, second.pieces, sorted(evidence)), True

    def _need(self, best: range, second: Sequence[int], evidence: Sequence[int]) -> float:
        """How likely the question is to need a second place: it is as strong, or has words of its own."""
        has, weights = self.match.in_piece, self.match.weights
        is_new = has[:, evidence].any(axis=1) & ~has[:, best].any(axis=1)
        new_share = weights[is_new].sum() / max(weights.sum(), 1e-9)
        strength = self.strengths[self.index.stretch_of[second]].max()
        return min(1.0, float(strength ** (2 * _STRENGTH_POWER) + _NEW_WORDS_WORTH * new_share))

    def _passed_over(self) -> list[Hit]:
        """The best place of each document that has no hit yet."""
        seen, hits = {self.index.stretch_source[hit.stretch] for hit in self.hits}, []
        for stretch in np.argsort(-self.strengths, kind="stable").tolist():
            if (source := self.index.stretch_source[stretch]) not in seen:
                seen.add(source)
                hits.append(hit := self._hit(stretch))
                hit.strength = max(hit.strength, min(_WORTH_READING, self.hits[-1].strength))
        return hits

    def _hit_at(self, piece: int) -> Hit:
        return next((hit for hit in self.hits if piece in hit.pieces), None) or self._hit(
            int(self.index.stretch_of[piece])
        )

    def best_piece(self, pieces: set[int]) -> int:
        return max(sorted(pieces), key=lambda number: self.match.piece_scores[number])

    def _size(self, run: range) -> int:
        return int(self.collection.sizes[run.stop] - self.collection.sizes[run.start])

    def _hit(self, stretch: int) -> Hit:
        source = self.index.stretch_source[stretch]
        pieces = self.collection.source_pieces[source]
        if not self.collection.is_short[source]:
            pieces = self._surroundings(stretch)
        return Hit(stretch, pieces, float(self.strengths[stretch]))

    def _surroundings(self, stretch: int) -> range:
        """A stretch, and the better of its neighbours in turn, while they fit and have a reason to."""
        run = self._completed(self.index.pieces_of(stretch))
        while True:
            choices = []
            for number in self.index.beside(run):
                neighbour = self.index.stretch_of[number]
                added = self._completed(self.index.pieces_of(neighbour))
                grown = range(min(run.start, added.start), max(run.stop, added.stop))
                whole = self.collection.pieces[number].whole
                runs_on = whole.start < run.stop and run.start < whole.stop
                is_wanted = (
                    runs_on
                    or self._size(run) < _ENOUGH
                    or self.strengths[neighbour] >= (_STRONG * self.strengths[stretch])
                )
                if is_wanted and self._size(grown) <= _MOST_AROUND:
                    choices.append((self.strengths[neighbour], grown))
            if not choices:
                return run
            run = max(choices, key=lambda choice: choice[0])[1]

    def _completed(self, run: range) -> range:
        """With the rest of the tables and lists at its ends, unless they are long."""
        ends = []
        for number in (run[0], run[-1]):
            piece = self.collection.pieces[number]
            is_taken = piece.kind != "paragraph" and self._size(piece.whole) <= SHORT_CHARACTERS
            ends.append(piece.whole if is_taken else run)
        return range(min(ends[0].start, run.start), max(ends[1].stop, run.stop))

    def _excerpt(self, place: range, wanted: np.ndarray | None = None) -> list[int]:
        """What a place brings to a joined context: its best pieces, or first those that are `wanted`."""
        scores = self.match.piece_scores[place]
        best = int((scores if wanted is None else wanted[place]).argmax())
        distances = np.abs(np.arange(len(place)) - best)
        ranked = place.start + np.lexsort((distances, -scores, distances > 0))
        sizes = np.cumsum(self.collection.sizes[ranked + 1] - self.collection.sizes[ranked])
        return ranked[: max(1, np.count_nonzero(sizes <= _EXCERPT))].tolist()
