"""The second look: a small encoder that reads a question together with a short excerpt.

Sequences are concatenated, never padded, so each is read the same in any batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.bert.modeling_bert import BertLayer

from .net_encoder import run_layer
from .net_int8 import rounded_for_attention
from .net_kernels import attend, round_rows, send
from .rereading import MARK_SIZES, Pair, PairScores, Rereading, Verdict, make_pair
from .text_excerpts import EXCERPT_TOKENS, CharacterRange, CutPassage, build_excerpt, read_words

_TOKENS_PER_PASS = 1024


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
            nn.Embedding.from_pretrained(torch.zeros(count, size), freeze=False) for count in MARK_SIZES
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
        states = round_rows(self.LayerNorm(states))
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


def _attend_within_pairs(lengths: list[int], *projected: Tensor) -> list[Tensor]:
    by_pair = zip(*(tensor.split(lengths, 2) for tensor in rounded_for_attention(projected)), strict=True)
    return [attend(query, key, value) for query, key, value in by_pair]


@dataclass(frozen=True)
class Request:
    """`places` are character ranges of the passage that the excerpt should show, best first."""

    question: str
    passage: CutPassage
    places: Sequence[CharacterRange] = ()
    budget: int = EXCERPT_TOKENS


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
