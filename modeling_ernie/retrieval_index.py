"""Ranks pieces, stretches and documents against a question's words, by BM25."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

import numpy as np

from .retrieval_pieces import SHORT_CHARACTERS, Piece
from .retrieval_terms import emphases, terms

# A stretch is a few pieces in a row. Its edges do not depend on the question, so the cache meets it again.
_STRETCH_CHARACTERS = 700
# Two paragraphs in a row are on different subjects if the cosine of their weighted terms is under this.
_SAME_SUBJECT = 0.04
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.6  # BM25's k1 and b.
_PIECE_SHARE, _PHRASE_SHARE, _DOCUMENT_SHARE = 0.5, 0.5, 0.5


@dataclass
class Match:
    """How a collection meets a question. The arrays have a row for each of the question's terms in it."""

    terms: list[str]
    weights: np.ndarray
    is_name: np.ndarray
    in_piece: np.ndarray  # In the piece's own words, its labels' or its document's name.
    in_source: np.ndarray
    piece_scores: np.ndarray
    stretch_scores: np.ndarray


class Index:
    """`names` are further words, each for a range of pieces."""

    def __init__(
        self, texts: Sequence[str], pieces: Sequence[Piece], names: Sequence[tuple[str, range]]
    ) -> None:
        self._positions: dict[str, array[int]] = defaultdict(partial(array, "i"))
        stops = list(range(1, len(pieces) + 1))
        for number, piece in enumerate(pieces):
            for label in piece.labels:
                stops[label] = number + 1
        worded = [texts[piece.source][piece.start : piece.end] for piece in pieces]
        lengths, first = [], 0
        for text in [*worded, *(name for name, _ in names)]:
            found = terms(text)
            for position, term in enumerate(found, first):
                self._positions[term].append(position)
            lengths.append(len(found))
            first += len(found) + 1  # The gap keeps a phrase within one piece.
        # A mention is in a piece, or in a name after the last piece. It holds for all that is under it.
        self._mention_at = np.repeat(np.arange(len(lengths), dtype=np.int32), np.add(lengths, 1))
        self._starts = np.array([*range(len(pieces)), *(reach.start for _, reach in names)])
        self._stops = np.array([*stops, *(reach.stop for _, reach in names)])
        self.stretch_edges = np.array([*_stretch_starts(pieces), len(pieces)])
        self.stretch_of = np.repeat(np.arange(len(self.stretch_edges) - 1), np.diff(self.stretch_edges))
        self.source_of = np.array([piece.source for piece in pieces])
        self.stretch_source = self.source_of[self.stretch_edges[:-1]]
        is_prose = np.array([piece.kind == "paragraph" for piece in pieces])
        opens_whole = np.array([piece.whole.start == number for number, piece in enumerate(pieces)])
        edges = self.stretch_edges[1:-1]
        may_turn = is_prose[edges - 1] & is_prose[edges] & opens_whole[edges]
        # For each stretch but the last, whether the next one carries it on.
        self._runs_on = (np.diff(self.stretch_source) == 0) & ~(may_turn & (self._cohesion() < _SAME_SUBJECT))
        sizes = np.array(lengths[: len(pieces)])
        self._surroundings_norm = _length_norm(self._with_neighbours(np.bincount(self.stretch_of, sizes)))
        self._source_norm = _length_norm(np.bincount(self.source_of, sizes))

    def match(self, question: str) -> Match:
        known = {term: emphasis for term, emphasis in emphases(question).items() if term in self._positions}
        count, stretches, sources = len(self.source_of), len(self.stretch_source), len(self._source_norm)
        weights, in_piece = np.zeros(len(known)), np.zeros((len(known), count), bool)
        in_source = np.zeros((len(known), sources), bool)
        piece_scores, nearby, overall = np.zeros(count), np.zeros(stretches), np.zeros(sources)
        for row, term in enumerate(known):
            mentions = self._mention_at[self._positions[term]]
            starts, stops = self._starts[mentions], self._stops[mentions]
            steps = np.bincount(starts, minlength=count + 1) - np.bincount(stops, minlength=count + 1)
            in_piece[row] = steps.cumsum()[:count] > 0
            counts = np.bincount(self.stretch_of[starts], minlength=stretches)
            counts = np.maximum(counts, np.logical_or.reduceat(in_piece[row], self.stretch_edges[:-1]))
            weight = weights[row] = known[term] * _rarity(counts)
            piece_scores += weight * in_piece[row]
            nearby += weight * _saturated(self._with_neighbours(counts), self._surroundings_norm)
            totals = np.bincount(self.source_of[starts], minlength=sources)
            in_source[row] = totals > 0
            overall += known[term] * _rarity(totals) * _saturated(totals, self._source_norm)
        best_pieces = np.maximum.reduceat(piece_scores, self.stretch_edges[:-1])
        scores = nearby + _PIECE_SHARE * best_pieces + _DOCUMENT_SHARE * overall[self.stretch_source]
        scores += _PHRASE_SHARE * self._phrase_scores(question)
        is_name = np.array([emphasis > 1 for emphasis in known.values()], bool)
        return Match(list(known), weights, is_name, in_piece, in_source, piece_scores, scores)

    def is_near(self, marked: np.ndarray) -> np.ndarray:
        """For each piece, whether its stretch or one beside it has a marked piece."""
        counts = np.logical_or.reduceat(marked, self.stretch_edges[:-1])
        return self._with_neighbours(counts)[self.stretch_of] > 0

    def beside(self, run: range) -> Iterator[int]:
        """The pieces just before and after a run, where they are on its subject."""
        for outside, inside in ((run.start - 1, run.start), (run.stop, run.stop - 1)):
            if 0 <= outside < len(self.stretch_of):
                earlier, later = sorted(self.stretch_of[[outside, inside]])
                if earlier == later or self._runs_on[earlier]:
                    yield outside

    def reach(self, label: int) -> int:
        """Where the pieces under a label stop."""
        return int(self._stops[label])

    def pieces_of(self, stretch: int) -> range:
        return range(self.stretch_edges[stretch], self.stretch_edges[stretch + 1])

    def _stretches_at(self, positions: np.ndarray) -> np.ndarray:
        return self.stretch_of[self._starts[self._mention_at[positions]]]

    def _phrase_scores(self, question: str) -> np.ndarray:
        """For each stretch, the rarity of the question's pairs of terms that it has side by side."""
        scores = np.zeros(len(self.stretch_source))
        for pair in dict.fromkeys(pairwise(terms(question))):
            if all(term in self._positions for term in pair):
                first, second = (np.asarray(self._positions[term]) for term in pair)
                found = self._stretches_at(np.intersect1d(first + 1, second, assume_unique=True))
                counts = np.bincount(found, minlength=len(scores))
                scores += _rarity(counts) * (counts > 0)
        return scores

    def _cohesion(self) -> np.ndarray:
        """For each stretch but the last, the cosine of its terms and the next one's, weighted by rarity."""
        count, positions = len(self.stretch_source), self._positions.values()
        term = np.repeat(np.arange(len(positions)), [len(each) for each in positions]).astype(np.int64)
        found = self._stretches_at(np.frombuffer(b"".join(positions), np.intc))
        keys = np.sort(term * (count + 1) + found)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        term, stretch = np.divmod(keys, count + 1)
        weights = np.log((count + 1) / np.bincount(term)[term]) ** 2
        is_shared = np.diff(keys, append=-1) == 1
        shared, own = (np.bincount(stretch, each, count) for each in (weights * is_shared, weights))
        return shared[:-1] / np.maximum(np.sqrt(own[:-1] * own[1:]), 1e-9)

    def _with_neighbours(self, counts: np.ndarray) -> np.ndarray:
        """Each stretch's count, and half that of those beside it that are on its subject."""
        adjoin = self._runs_on / 2
        spread = counts.astype(float)
        spread[1:] += adjoin * counts[:-1]
        spread[:-1] += adjoin * counts[1:]
        return spread


def _rarity(counts: np.ndarray) -> float:
    holders = np.count_nonzero(counts)
    return float(np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5)))


def _length_norm(lengths: np.ndarray) -> np.ndarray:
    return _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))


def _saturated(counts: np.ndarray, norm: np.ndarray) -> np.ndarray:
    return counts * (_SATURATION + 1) / (counts + norm)


def _stretch_starts(pieces: Sequence[Piece]) -> list[int]:
    """A stretch ends when full, or when half full before a heading or a whole that would not fit.

    A paragraph that could be read whole is never divided.
    """
    starts = []
    for _, numbers in groupby(range(len(pieces)), lambda number: pieces[number].source):
        opened = None
        for number in numbers:
            piece = pieces[number]
            size = 0 if opened is None else piece.start - opened
            whole_size = pieces[piece.whole[-1]].end - pieces[piece.whole.start].start
            if number == piece.whole.start:
                opens_more = piece.kind == "heading" or size + whole_size > _STRETCH_CHARACTERS
                is_due = size >= _STRETCH_CHARACTERS / (2 if opens_more else 1)
            else:
                is_kept_whole = piece.kind == "paragraph" and whole_size <= SHORT_CHARACTERS
                is_due = size >= _STRETCH_CHARACTERS and not is_kept_whole
            if opened is None or (is_due and number - 1 not in piece.labels):
                starts.append(number)
                opened = piece.start
    return starts
