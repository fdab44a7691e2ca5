"""The second look: a small encoder that reads a question together with a short excerpt.

Sequences are concatenated, never padded, so each is read the same in any batch.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from heapq import nlargest
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.models.bert.modeling_bert import BertLayer

from .net_encoder import run_layer
from .net_kernels import attend, send
from .text_excerpts import (
    EXCERPT_TOKENS,
    CharacterRange,
    CutPassage,
    Words,
    build_excerpt,
    is_telling,
    read_words,
)

NO_EVIDENCE = -12.0
_ROLES = ("question", "paragraph", "heading", "item", "field", "row", "header")
_COLUMN_MARKS = 12
# Match, boundary, role, column, header match and capital: see `_excerpt_marks`.
_MARK_SIZES = (3, 5, len(_ROLES), 1 + _COLUMN_MARKS, 2, 2)
_ROW_MULTIPLE = 32  # `project` wants few shapes.
_TOKENS_PER_PASS = 1024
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
    blank = (0,) * len(_MARK_SIZES)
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


class SecondLook(nn.Module):
    """A BERT encoder without a word-embedding table, since a checkpoint stores that once."""

    def __init__(self, encoder_config: Any) -> None:
        super().__init__()
        size = encoder_config.hidden_size
        self.position_embeddings = nn.Embedding(encoder_config.max_position_embeddings, size)
        self.token_type_embeddings = nn.Embedding(2, size)
        self.LayerNorm = nn.LayerNorm(size, encoder_config.layer_norm_eps)
        self.layer = nn.ModuleList(BertLayer(encoder_config) for _ in range(encoder_config.num_hidden_layers))
        self.marks = nn.ModuleList(
            nn.Embedding.from_pretrained(torch.zeros(count, size), freeze=False) for count in _MARK_SIZES
        )
        self.token_head = nn.Linear(size, 3)
        self.verdict_head = nn.Sequential(nn.Linear(2 * size, size), nn.GELU(), nn.Linear(size, len(Verdict)))

    def forward(self, word_embeddings: Tensor, pairs: Sequence[Pair]) -> list[PairScores]:
        lengths = [len(pair.rows) for pair in pairs]
        if max(lengths) > (limit := self.position_embeddings.num_embeddings):
            raise ValueError(f"a question and its excerpt have {max(lengths)} tokens; the limit is {limit}")
        device = word_embeddings.device
        ids, sides, *marks = send(torch.cat([pair.rows for pair in pairs]), device).T
        positions = send(torch.cat([torch.arange(length) for length in lengths]), device)
        states = self.position_embeddings(positions) + self.token_type_embeddings(sides)
        states = states + word_embeddings.detach()[ids].to(states.dtype)
        for table, mark in zip(self.marks, marks, strict=True):
            states = states + table(mark)
        states = functional.pad(self.LayerNorm(states), (0, 0, 0, -len(states) % _ROW_MULTIPLE))
        for layer in self.layer:
            states = run_layer(layer, states, sum(lengths), partial(_attend_within_pairs, lengths))
        by_pair = states[: sum(lengths)].split(lengths)
        return [self._score(pair, own) for pair, own in zip(pairs, by_pair, strict=True)]

    def _score(self, pair: Pair, states: Tensor) -> PairScores:
        states = torch.cat([states[:1], states[pair.excerpt]])
        starts, ends, evidence = self.token_head(states).float().T
        pooled = evidence.detach().softmax(0).to(states.dtype) @ states
        verdict = self.verdict_head(torch.cat([states[0], pooled])).float()
        return PairScores(starts.log_softmax(0), ends.log_softmax(0), evidence[1:], verdict.log_softmax(0))


def _attend_within_pairs(lengths: list[int], *projected: Tensor) -> Tensor:
    by_pair = zip(*(tensor.split(lengths, 2) for tensor in projected), strict=True)
    return torch.cat([attend(query, key, value) for query, key, value in by_pair])


@dataclass(frozen=True)
class Request:
    """`places` are character ranges of the passage that the excerpt should show, best first."""

    question: str
    passage: CutPassage
    places: Sequence[CharacterRange] = ()
    budget: int = EXCERPT_TOKENS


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


@torch.no_grad()
def reread(
    second_look: SecondLook, word_embeddings: Tensor, backend: Any, requests: Sequence[Request]
) -> list[Rereading]:
    """Reads each question with an excerpt around its places. `backend` neither pads nor truncates."""
    pairs = []
    for request in requests:
        question = read_words(backend, request.question)
        tokens = build_excerpt(request.passage, question, request.places, request.budget)
        pairs.append(make_pair(backend, question, request.passage, tokens))
    step = _TOKENS_PER_PASS // EXCERPT_TOKENS
    scores = [
        score
        for first in range(0, len(pairs), step)
        for score in second_look(word_embeddings, pairs[first : first + step])
    ]
    return [
        Rereading(request.passage, pair.tokens, score)
        for request, pair, score in zip(requests, pairs, scores, strict=True)
    ]
