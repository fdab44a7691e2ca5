"""What the second look is given to read, and what its scores say about the passage."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .text_excerpts import CharacterRange, CutPassage, Words, is_telling

NO_EVIDENCE = -12.0
_ROLES = ("question", "paragraph", "heading", "item", "field", "row", "header")
_COLUMN_MARKS = 12
# How many values each `_Column` from `MATCH` on can take.
MARK_SIZES = (3, 5, len(_ROLES), 1 + _COLUMN_MARKS, 2, 2)
_LONGEST_SPAN = 40
_SPANS_IN_OVERLAP = 20

_Bag = set[tuple[str, int]]  # Stems, with the repeats of each numbered.


class Verdict(IntEnum):
    ANSWERABLE = 0
    UNANSWERABLE = 1
    YES = 2
    NO = 3


class _Column(IntEnum):
    ID = 0
    SIDE = 1
    MATCH = 2  # 1 if the other side has the word too, and 2 if it is a telling one
    BOUNDARY = 3
    ROLE = 4
    TABLE_COLUMN = 5
    HEADER_MATCH = 6
    CAPITAL = 7


class _Boundary(IntEnum):
    NONE = 0
    SENTENCE = 1
    LINE = 2
    CELL = 3
    GAP = 4


@dataclass(frozen=True)
class Pair:
    """[CLS] question [SEP] excerpt [SEP]. A row holds a token's id, its side and its marks."""

    rows: Tensor
    tokens: list[int]  # The passage's tokens that make the excerpt.

    @property
    def excerpt(self) -> slice:
        return slice(len(self.rows) - len(self.tokens) - 1, -1)


@dataclass(frozen=True)
class PairScores:
    """`starts` and `ends` are log-probabilities over "no answer" and then the excerpt's tokens."""

    starts: Tensor
    ends: Tensor
    evidence: Tensor
    verdict: Tensor


def _runs(passage: CutPassage, tokens: list[int]) -> list[range]:
    """Splits an excerpt wherever it skips tokens, or enters another piece or cell."""
    piece_of, cells = passage.piece_of, passage.cells
    joints = [
        (previous, token)
        for previous, token in pairwise(tokens)
        if token != previous + 1
        or piece_of[token] != piece_of[previous]
        or cells[token] is not cells[previous]
    ]
    edges = [*tokens[:1], *chain.from_iterable(joints), *tokens[-1:]]
    return [range(first, last + 1) for first, last in zip(edges[::2], edges[1::2], strict=True)]


def make_pair(backend: Any, question: Words, passage: CutPassage, tokens: list[int]) -> Pair:
    opening, closing = backend.token_to_id("[CLS]"), backend.token_to_id("[SEP]")
    words, plain, asked = passage.words, passage.layout.plain, set(question.stems) - {""}
    shown = [words.stems[token] for token in tokens]
    matches = {stem: 1 + is_telling(stem) for stem in asked.intersection(shown)}
    rows = np.zeros((len(question.ids) + len(tokens) + 3, len(_Column)), np.int64)
    rows[:, _Column.ID] = [opening, *question.ids, closing, *[words.ids[token] for token in tokens], closing]
    rows[1:-1, _Column.MATCH] = [matches.get(stem, 0) for stem in (*question.stems, "", *shown)]
    row, previous = len(question.ids) + 2, None
    rows[row:, _Column.SIDE] = 1
    rows[row:-1, _Column.CAPITAL] = [plain[words.starts[token]].isupper() for token in tokens]
    for run in _runs(passage, tokens):
        rows[row, _Column.BOUNDARY] = _boundary(passage, run[0], previous)
        rows[row : row + len(run), _Column.ROLE : _Column.CAPITAL] = _setting(passage, run[0], asked)
        row, previous = row + len(run), run[-1]
    return Pair(torch.from_numpy(rows), tokens)


def _boundary(passage: CutPassage, token: int, previous: int | None) -> _Boundary:
    piece, cell = passage.piece_at(token), passage.cells[token]
    if previous is None or passage.piece_at(previous).block is not piece.block:
        return _Boundary.LINE
    if cell and cell is not passage.cells[previous]:
        return _Boundary.CELL
    if token > previous + 1:
        return _Boundary.GAP
    return _Boundary.SENTENCE if token == piece.tokens.start else _Boundary.NONE


def _setting(passage: CutPassage, token: int, asked: set[str]) -> tuple[int, int, bool]:
    """A token's role, its table column, and whether the question names that column."""
    kind, cell = passage.piece_at(token).block.kind, passage.cells[token]
    if cell is None:
        return _ROLES.index(kind), 0, False
    is_header = cell.row < passage.layout.tables[cell.table].header_rows
    return (
        _ROLES.index("header" if is_header else kind),
        1 + cell.column % _COLUMN_MARKS,
        not asked.isdisjoint(passage.header_stems(cell)),
    )


class Rereading:
    """What the second look made of one request. Ranges are in characters of the passage."""

    def __init__(self, passage: CutPassage, tokens: list[int], scores: PairScores) -> None:
        self._passage, self._tokens = passage, tokens
        no_start, *self._starts = scores.starts.tolist()
        no_end, *self._ends = scores.ends.tolist()
        self._evidence: list[float] = scores.evidence.tolist()
        self.null: float = no_start + no_end
        self.verdict: list[float] = scores.verdict.tolist()  # Indexed by `Verdict`.

    @cached_property
    def best_log_prob(self) -> float:
        """That of the likeliest span."""
        return float(self._spans[0].max(initial=-math.inf))

    def span_log_prob(self, start: int, end: int) -> float | None:
        """The log-probability that this range is the answer, or None if an end of it was not read."""
        tokens, read = self._passage.words.tokens(start, end), self._read(start, end)
        shown = self._tokens[read]
        if not shown or (shown[0], shown[-1]) != (tokens[0], tokens[-1]):
            return None
        return self._starts[read.start] + self._ends[read.stop - 1]

    def overlap(self, start: int, end: int) -> float:
        """The expected word F1 of this range against the likeliest spans; "no answer" counts as 0."""
        words, expected = self._bag(start, end), 0.0
        for probability, other in self._likeliest:
            if shared := len(words & other):
                expected += probability * 2 * shared / (len(words) + len(other))
        return expected

    def evidence_logit(self, start: int, end: int) -> float | None:
        """The highest evidence logit in this range, or None if none of it was read."""
        return max(self._evidence[self._read(start, end)], default=None)

    def missed_evidence(self, places: Sequence[CharacterRange]) -> float:
        """The highest evidence logit outside these places, and at least `NO_EVIDENCE`."""
        logits = self._evidence[:]
        for place in places:
            read = self._read(*place)
            logits[read] = [NO_EVIDENCE] * (read.stop - read.start)
        return max([NO_EVIDENCE, *logits])

    def best_spans(self, count: int) -> list[tuple[float, int, int]]:
        """The likeliest (log-probability, start, end), of whole words within one cell or block."""
        words, (log_probs, firsts, lasts) = self._passage.words, self._spans
        # Only those that reach the bar are sorted.
        kept = log_probs >= np.partition(log_probs, -count)[-count] if count < len(log_probs) else slice(None)
        spans = zip(log_probs[kept].tolist(), firsts[kept].tolist(), lasts[kept].tolist(), strict=True)
        return [
            (log_prob, words.starts[first], words.ends[last])
            for log_prob, first, last in sorted(spans, reverse=True)[:count]
        ]

    def _read(self, start: int, end: int) -> slice:
        """The part of the excerpt that lies in this range."""
        tokens = self._passage.words.tokens(start, end)
        return slice(bisect_left(self._tokens, tokens.start), bisect_left(self._tokens, tokens.stop))

    @cached_property
    def _spans(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The log-probabilities, first tokens and last tokens of all spans that could be an answer."""
        passage, tokens = self._passage, np.array(self._tokens, np.int64)
        starts_word = np.array([*passage.words.starts_word, True])
        firsts, lasts = starts_word[tokens].nonzero()[0], starts_word[tokens + 1].nonzero()[0]
        reach = np.minimum(self._room(), _LONGEST_SPAN)[firsts]
        rows, columns = ((lasts >= firsts[:, None]) & (lasts < (firsts + reach)[:, None])).nonzero()
        firsts, lasts = firsts[rows], lasts[columns]
        return np.array(self._starts)[firsts] + np.array(self._ends)[lasts], tokens[firsts], tokens[lasts]

    def _room(self) -> list[int]:
        """For each token, the most tokens that a span from it can have."""
        passage, room = self._passage, list[int]()
        following = None
        for run in reversed(_runs(passage, self._tokens)):
            block, cell = passage.piece_at(run[0]).block, passage.cells[run[0]]
            beyond = room[-1] if following == (run.stop, block.index, cell) else 0
            # A bar between two cells has no cell, so it parts them and is never an answer.
            is_bar = block.kind == "row" and cell is None
            room += [0] * len(run) if is_bar else range(beyond + 1, beyond + 1 + len(run))
            following = run.start, block.index, cell
        return room[::-1]

    @cached_property
    def _likeliest(self) -> list[tuple[float, _Bag]]:
        return [
            (math.exp(log_prob), self._bag(start, end))
            for log_prob, start, end in self.best_spans(_SPANS_IN_OVERLAP)
        ]

    def _bag(self, start: int, end: int) -> _Bag:
        words, counts, bag = self._passage.words, dict[str, int](), _Bag()
        for token in words.tokens(start, end):
            if words.starts_word[token] and (stem := words.stems[token]):
                counts[stem] = counts.get(stem, 0) + 1
                bag.add((stem, counts[stem]))
        return bag
