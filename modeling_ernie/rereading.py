"""What the second look is given to read, and what its scores say about the passage."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from heapq import nlargest
from typing import Any

import torch
from torch import Tensor

from .text_excerpts import CharacterRange, CutPassage, Words, is_telling

NO_EVIDENCE = -12.0
_ROLES = ("question", "paragraph", "heading", "item", "field", "row", "header")
_COLUMN_MARKS = 12
# Match, boundary, role, column, header match and capital: see `_excerpt_marks`.
MARK_SIZES = (3, 5, len(_ROLES), 1 + _COLUMN_MARKS, 2, 2)
_LONGEST_SPAN = 40
_SPANS_IN_OVERLAP = 20


class Verdict(IntEnum):
    ANSWERABLE = 0
    UNANSWERABLE = 1
    YES = 2
    NO = 3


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


def make_pair(backend: Any, question: Words, passage: CutPassage, tokens: list[int]) -> Pair:
    opening, closing = backend.token_to_id("[CLS]"), backend.token_to_id("[SEP]")
    shown = {passage.words.stems[token] for token in tokens}
    blank = (0,) * len(MARK_SIZES)
    rows = [(opening, 0, *blank)]
    rows += [
        (id_, 0, _match(stem, shown), *blank[1:])
        for id_, stem in zip(question.ids, question.stems, strict=True)
    ]
    rows.append((closing, 0, *blank))
    asked = set(question.stems)
    for previous, token in zip([-1, *tokens], tokens, strict=False):
        rows.append((passage.words.ids[token], 1, *_excerpt_marks(passage, token, previous, asked)))
    rows.append((closing, 1, *blank))
    return Pair(torch.tensor(rows), tokens)


def _match(stem: str, other_side: set[str]) -> int:
    return 1 + is_telling(stem) if stem and stem in other_side else 0


def _excerpt_marks(passage: CutPassage, token: int, previous: int, asked: set[str]) -> tuple[int, ...]:
    words, layout, cell = passage.words, passage.layout, passage.cells[token]
    piece = passage.pieces[passage.piece_at(token)]
    if previous < 0 or passage.pieces[passage.piece_at(previous)].block is not piece.block:
        boundary = _Boundary.LINE
    elif cell and cell is not passage.cells[previous]:
        boundary = _Boundary.CELL
    elif token > previous + 1:
        boundary = _Boundary.GAP
    else:
        boundary = _Boundary.SENTENCE if token == piece.tokens.start else _Boundary.NONE
    is_header = cell is not None and cell.row < layout.tables[cell.table].header_rows
    return (
        _match(words.stems[token], asked),
        boundary,
        _ROLES.index("header" if is_header else piece.block.kind),
        1 + cell.column % _COLUMN_MARKS if cell else 0,
        cell is not None and any(stem and stem in asked for stem in passage.header_stems(cell)),
        layout.plain[words.starts[token]].isupper(),
    )


class Rereading:
    """What the second look made of one request. Ranges are in characters of the passage."""

    def __init__(self, passage: CutPassage, tokens: list[int], scores: PairScores) -> None:
        self._passage, self._tokens = passage, tokens
        self._index = {token: index for index, token in enumerate(tokens)}
        no_start, *self._starts = scores.starts.tolist()
        no_end, *self._ends = scores.ends.tolist()
        self._evidence: list[float] = scores.evidence.tolist()
        self.null: float = no_start + no_end
        self.verdict: list[float] = scores.verdict.tolist()  # Indexed by `Verdict`.

    def span_log_prob(self, start: int, end: int) -> float | None:
        """The log-probability that this range is the answer, or None if an end of it was not read."""
        tokens = self._passage.words.tokens(start, end)
        if not tokens or tokens[0] not in self._index or tokens[-1] not in self._index:
            return None
        return self._starts[self._index[tokens[0]]] + self._ends[self._index[tokens[-1]]]

    def overlap(self, start: int, end: int) -> float:
        """The expected word F1 of this range against the likeliest spans; "no answer" counts as 0."""
        words, expected = self._bag(start, end), 0.0
        for probability, other in self._likeliest:
            if shared := (words & other).total():
                expected += probability * 2 * shared / (words.total() + other.total())
        return expected

    def evidence_logit(self, start: int, end: int) -> float | None:
        """The highest evidence logit in this range, or None if none of it was read."""
        tokens = self._passage.words.tokens(start, end)
        return max(
            (self._evidence[self._index[token]] for token in tokens if token in self._index), default=None
        )

    def missed_evidence(self, places: Sequence[CharacterRange]) -> float:
        """The highest evidence logit outside these places, and at least `NO_EVIDENCE`."""
        used = {token for place in places for token in self._passage.words.tokens(*place)}
        return max(
            [
                NO_EVIDENCE,
                *(self._evidence[index] for token, index in self._index.items() if token not in used),
            ]
        )

    def best_spans(self, count: int) -> list[tuple[float, int, int]]:
        """The likeliest (log-probability, start, end), of whole words within one cell or block."""
        words = self._passage.words
        return [
            (log_prob, words.starts[first], words.ends[last])
            for log_prob, first, last in nlargest(count, self._spans())
        ]

    def _spans(self) -> Iterator[tuple[float, int, int]]:
        passage, tokens = self._passage, self._tokens
        # A bar between two cells has no cell, so it parts them and is never an answer.
        homes = [(passage.pieces[passage.piece_at(token)].block, passage.cells[token]) for token in tokens]
        for index, first in enumerate(tokens):
            block, cell = homes[index]
            if not passage.words.starts_word[first] or (block.kind == "row" and cell is None):
                continue
            for other in range(index, min(index + _LONGEST_SPAN, len(tokens))):
                if tokens[other] - first != other - index or homes[other] != homes[index]:
                    break
                if passage.words.ends_word(tokens[other]):
                    yield self._starts[index] + self._ends[other], first, tokens[other]

    @cached_property
    def _likeliest(self) -> list[tuple[float, Counter[str]]]:
        return [
            (math.exp(log_prob), self._bag(start, end))
            for log_prob, start, end in self.best_spans(_SPANS_IN_OVERLAP)
        ]

    def _bag(self, start: int, end: int) -> Counter[str]:
        words = self._passage.words
        return Counter(
            words.stems[token]
            for token in words.tokens(start, end)
            if words.starts_word[token] and words.stems[token]
        )
