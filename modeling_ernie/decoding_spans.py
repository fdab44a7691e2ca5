"""Proposes spans: answers, a comparison's options, and the owners of items."""

import itertools
from functools import cached_property

import numpy as np
import torch

from .decoding_beam import Beam, Weighted, softmax
from .net_heads import owner_log_probs
from .program_choices import Place
from .text_tokens import Feature, TokenizedText

# A start and an end are chosen independently, so they can belong to two different answers.
_PER_SENTENCE_BREAK = 0.01


class SpanDecoder:
    def __init__(
        self, scores: dict[str, np.ndarray], passage: TokenizedText, question: TokenizedText, beam: Beam
    ) -> None:
        self.scores, self.passage, self.question, self.beam = scores, passage, question, beam
        self.known_owners: dict[Place, Weighted[Place]] = {}

    def in_passage(self) -> Weighted[Place]:
        return self.spans(self.passage, self.scores["span_logits"])

    def in_question(self) -> Weighted[Place]:
        return self.spans(self.question, self.scores["question_span_logits"][:2])

    def spans(self, text: TokenizedText, logits: np.ndarray) -> Weighted[Place]:
        starts, ends = (self.beam.likeliest(edge) for edge in softmax(logits[:, : len(text)]))
        sentence = text.table[:, Feature.SENTENCE]
        pairs = [
            (
                opens * closes * _PER_SENTENCE_BREAK ** int(sentence[last] - sentence[first]),
                text.span(first, last),
            )
            for (opens, first), (closes, last) in itertools.product(starts, ends)
            if first <= last
        ]
        return self.beam.prune(pairs) or [
            (starts[0][0] * self.beam.floor, text.span(starts[0][1], text.word_end(starts[0][1])))
        ]

    @cached_property
    def options(self) -> Weighted[tuple[Place, ...]]:
        """The best two spans that do not overlap. Doubt about their edges is not doubt about the choice."""
        logits = self.scores["question_span_logits"]
        pairs = [
            (one * other, (first, second))
            for one, first in self.spans(self.question, logits[2:4])
            for other, second in self.spans(self.question, logits[4:6])
            if first.end <= second.start or second.end <= first.start
        ]
        return [(chance**0.25, pair) for chance, pair in self.beam.prune(pairs)[:1]]

    def tagged(self) -> Weighted[tuple[Place, ...]]:
        words = np.flatnonzero(self.passage.table[:, Feature.STARTS_WORD])
        outside, begins, continues = softmax(self.scores["tag_logits"][:, words].T).T
        # The second bar is for when the first tags nothing.
        for bar in (0.6, 0.85):
            ranges: list[list[int]] = []
            for word in np.flatnonzero(outside < bar).tolist():
                if ranges and ranges[-1][1] == word - 1 and continues[word] > begins[word]:
                    ranges[-1][1] = word
                else:
                    ranges.append([word, word])
            chance = float(np.where(outside < bar, 1 - outside, outside).prod()) ** 0.5
            spans = (
                self.passage.span(int(words[first]), self.passage.word_end(int(words[last])))
                for first, last in ranges
            )
            if ranges:
                return [(chance, tuple(spans))]
        return []

    def owners_of(self, item: Place | None) -> Weighted[Place]:
        if item is None:
            return []
        if item not in self.known_owners:
            queries, keys = (
                torch.from_numpy(self.scores[name][None, :, : len(self.passage)])
                for name in ("owner_queries", "owner_keys")
            )
            anchor = torch.tensor([[self.passage.token_at(self.passage.text.anchor(item))]])
            edges = owner_log_probs(queries, keys, torch.from_numpy(self.passage.table).long()[None], anchor)
            self.known_owners[item] = self.spans(self.passage, edges[0, 0].numpy())
        return self.known_owners[item]
