"""Chooses what to read for a question: the best places on their own, and some of them together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .retrieval import Collection
from .retrieval_contexts import Context
from .retrieval_pieces import SHORT_CHARACTERS

_MOST_PLACES, _PLACES_READ_FIRST = 6, 3
# As shares of the best place's strength.
_STRONG, _WORTH_READING, _WORTH_JOINING = 0.7, 0.4, 0.4
# In characters: a place in a long document, and all the places that are joined.
_ENOUGH, _MOST_AROUND, _MOST_JOINED = 900, 3200, 5000
_LONGEST_PARAGRAPH = 3500
# The share of the question's weight that makes a place worth joining though it is not strong.
_NEW_WORDS = 0.12
# An answer's score is multiplied by its place's strength to this power, and by `_CROWDED` if it was found in
# company that it did not need. One from two places needs both to be strong, or each to add to the other.
_STRENGTH_POWER, _CROWDED, _NEW_WORDS_WORTH = 2, 0.7, 3


@dataclass
class Hit:
    """A place that meets the question: a short document, or a stretch with its surroundings."""

    stretch: int
    pieces: range
    strength: float  # From 0 to 1, which is the best hit's.


class Search:
    def __init__(self, collection: Collection, question: str) -> None:
        self.collection, self.question, self.index = collection, question, collection.index
        self.match = self.index.match(question)
        scores = self.match.stretch_scores
        self.strengths = scores / scores.max() if scores.max() else np.ones_like(scores)
        self.hits: list[Hit] = []
        if self.size(range(len(collection.pieces))) <= _MOST_JOINED:
            self.strengths = (1 + self.strengths) / 2  # Among a few sentences, counts of words tell little.
        left = self.strengths.copy()
        while len(self.hits) < _MOST_PLACES and left.max() >= _WORTH_READING:
            self.hits.append(hit := self._hit(int(left.argmax())))
            left[self.index.stretch_of[hit.pieces[0]] : self.index.stretch_of[hit.pieces[-1]] + 1] = -1
            left[hit.stretch] = -1

    def first_contexts(self) -> list[Context]:
        contexts = [Context(self.collection, hit.pieces) for hit in self.hits[: self._strong]]
        joined = self._joined()
        return contexts + ([Context(self.collection, joined)] if joined else [])

    def further_contexts(self) -> list[Context]:
        """What to read if the first contexts do not tell."""
        return [Context(self.collection, hit.pieces) for hit in self.hits[self._strong :]]

    def relevance(self, context: Context, evidence: set[int]) -> tuple[float, bool]:
        """How far to believe an answer from these pieces, and whether it combines several places."""
        places = {hit.pieces: hit.strength for hit in map(self._hit_at, evidence & context.chosen)}
        own = next((hit for hit in self.hits if context.chosen == set(hit.pieces)), None)
        if own:
            return own.strength**_STRENGTH_POWER, False
        if len(places) < 2:
            return _CROWDED * max(places.values(), default=1.0) ** _STRENGTH_POWER, False
        best, *others = sorted(places, key=lambda place: -places[place])
        has = self.match.in_piece
        is_new = has[:, sorted(evidence)].any(axis=1) & ~has[:, best].any(axis=1)
        new_share = self.match.weights[is_new].sum() / max(self.match.weights.sum(), 1e-9)
        need = min(1.0, places[others[0]] ** (2 * _STRENGTH_POWER) + _NEW_WORDS_WORTH * float(new_share))
        return places[best] ** _STRENGTH_POWER * need, True

    def _hit_at(self, piece: int) -> Hit:
        return next((hit for hit in self.hits if piece in hit.pieces), None) or self._hit(
            int(self.index.stretch_of[piece])
        )

    def best_piece(self, pieces: set[int]) -> int:
        return max(sorted(pieces), key=lambda number: self.match.piece_scores[number])

    def size(self, run: range) -> int:
        return int(self.collection.sizes[run.stop] - self.collection.sizes[run.start])

    @cached_property
    def _strong(self) -> int:
        return sum(hit.strength >= _STRONG for hit in self.hits[:_PLACES_READ_FIRST])

    def _hit(self, stretch: int) -> Hit:
        source = self.index.stretch_source[stretch]
        pieces = self.collection.source_pieces[source]
        if not self.collection.is_short[source]:
            pieces = self._surroundings(stretch)
        return Hit(stretch, pieces, float(self.strengths[stretch]))

    def _surroundings(self, stretch: int) -> range:
        """A stretch, and the better of its neighbours in turn, while they fit and have a reason to."""
        run = self._completed(self.index.pieces_of(stretch))
        within = self.collection.source_pieces[self.index.stretch_source[stretch]]
        while True:
            choices = []
            for number in (run.start - 1, run.stop):
                if number not in within:
                    continue
                neighbour = self.index.stretch_of[number]
                added = self._completed(self.index.pieces_of(neighbour))
                grown = range(min(run.start, added.start), max(run.stop, added.stop))
                whole = self.collection.pieces[number].whole
                runs_on = whole.start < run.stop and run.start < whole.stop
                is_wanted = (
                    runs_on
                    or self.size(run) < _ENOUGH
                    or self.strengths[neighbour] >= (_STRONG * self.strengths[stretch])
                )
                if is_wanted and self.size(grown) <= _MOST_AROUND:
                    choices.append((self.strengths[neighbour], grown))
            if not choices:
                return run
            run = max(choices, key=lambda choice: choice[0])[1]

    def _completed(self, run: range) -> range:
        """With the rest of the paragraphs, tables and lists at its ends, unless they are long."""
        ends = []
        for number in (run[0], run[-1]):
            piece = self.collection.pieces[number]
            most = _LONGEST_PARAGRAPH if piece.kind == "paragraph" else SHORT_CHARACTERS
            ends.append(piece.whole if self.size(piece.whole) <= most else run)
        return range(min(ends[0].start, run.start), max(ends[1].stop, run.stop))

    def _joined(self) -> set[int]:
        """The best place, those that have what it lacks of the question, and the other strong ones."""
        weights, first = self.match.weights, self.hits[0]
        parts = [self._core(first)]
        while len(parts) < _PLACES_READ_FIRST and len(weights):
            found = self.match.in_piece[:, [number for part in parts for number in part]].any(axis=1)
            lacking = weights[~found] @ self.match.in_piece[~found] / weights.sum()
            gains = np.maximum.reduceat(lacking, self.index.stretch_edges[:-1])
            worth = (gains >= _NEW_WORDS) * (self.strengths >= _WORTH_JOINING) * (gains + self.strengths)
            if not worth.any():
                break
            parts.append(self._core(self._hit(int(worth.argmax()))))
        parts += [self._core(hit) for hit in self.hits[1:] if hit.strength >= _STRONG]
        joined, room = set(parts[0]), max(_MOST_JOINED - self.size(parts[0]), _MOST_JOINED // 2)
        for part in parts[1:]:
            if not joined.issuperset(part) and self.size(part) <= room:
                joined.update(part)
                room -= self.size(part)
        return set() if joined <= set(first.pieces) else joined

    def _core(self, hit: Hit) -> range:
        """What a hit brings to a joined context."""
        if 3 * self.size(hit.pieces) <= _MOST_JOINED:
            return hit.pieces
        stretch = self.index.pieces_of(hit.stretch)
        completed = self._completed(stretch)
        return completed if 2 * self.size(completed) <= _MOST_JOINED else stretch
