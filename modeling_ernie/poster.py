"""The heads of the design that Ernie starts from, for rerunning its experiment.

From the poster "Who is Ernie and if so how many?" (Albrecht, Wang and Zhu): a feed-forward head each
for a span, a count from 0 to 9, and a sign for every number of the passage.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .decoding import Candidate, Decoder
from .decoding_beam import Weighted, softmax
from .decoding_operands import place_at
from .net_heads import TALLIES
from .net_pairs import mask_edges
from .program_choices import Operand, Program
from .program_operations import Operation
from .text_features import Feature

UNUSED, PLUS, MINUS = range(3)
_USUAL_NUMBERS = 16  # In a passage of DROP.
_MOST_TERMS = 8


def embed_words(model: Any, tokens: Tensor, _: Tensor | None) -> Tensor:
    """The poster's encoder is told nothing but the words."""
    return model.get_input_embeddings()(tokens[..., Feature.ID])


class _SignLayer(nn.Linear):
    """Starts by leaving most numbers unused. At even odds, their summed loss drowns the other heads'."""

    def reset_parameters(self) -> None:
        super().reset_parameters()
        nn.init.constant_(self.bias[UNUSED], math.log(_USUAL_NUMBERS))


class _Term(NamedTuple):
    token: int
    sign: int


def _feed_forward(inputs: int, size: int, outputs: int, last: type[nn.Linear] = nn.Linear) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, size), nn.ReLU(), last(size, outputs))


class PosterHeads(nn.Module):
    """`operations` starts with `span`. `number_values` gives the sign head each number's value too."""

    def __init__(self, hidden_size: int, operations: Sequence[str], number_values: bool) -> None:
        super().__init__()
        self.span = _feed_forward(hidden_size, hidden_size, 2)
        self.selector = (
            _feed_forward(hidden_size, hidden_size, len(operations) - 1) if operations[1:] else None
        )
        self.tally = _feed_forward(hidden_size, hidden_size, TALLIES) if "tally" in operations else None
        self.question_span = (
            _feed_forward(hidden_size, hidden_size, 2) if "question_span" in operations else None
        )
        self.sign = (
            _feed_forward(2 * hidden_size + number_values, hidden_size, 3, _SignLayer)
            if "signed_sum" in operations
            else None
        )
        self.number_values = number_values

    def forward(
        self,
        passage_tokens: Tensor,
        passage_states: Tensor,
        question_tokens: Tensor,
        question_states: Tensor,
        *_: Tensor,
    ) -> dict[str, Tensor]:
        summary, words = question_states[:, 0], question_states[:, 1 : 1 + question_tokens.shape[1]]
        span = mask_edges(self.span(passage_states).transpose(1, 2), passage_tokens)
        scores = {"span_logits": span, "operation_logits": span.new_zeros(len(summary), 1)}
        if self.selector:
            # As in SQuAD 2.0, the span head says that the passage has no answer by pointing at [CLS].
            has_span = (span.logsumexp(-1) - self.span(summary)).sum(-1, keepdim=True)
            others = functional.logsigmoid(-has_span) + self.selector(summary).float().log_softmax(-1)
            scores["operation_logits"] = torch.cat([functional.logsigmoid(has_span), others], 1)
        if self.tally:
            scores["tally_logits"] = self.tally(summary).float()
        if self.question_span:
            scores["question_span_logits"] = mask_edges(
                self.question_span(words).transpose(1, 2), question_tokens
            )
        if self.sign:
            inputs = [passage_states, summary[:, None].expand_as(passage_states)]
            if self.number_values:
                inputs.append(
                    (passage_tokens[:, Feature.LOG_VALUE, None] / 10_000).expand(len(summary), -1, -1)
                )
            scores["sign_logits"] = self.sign(torch.cat(inputs, -1)).transpose(1, 2).float()
        return scores


class PosterDecoder(Decoder):
    def likely_operations(self) -> Weighted[str]:
        """The span is the answer unless its head says that there is none; only then the selector picks."""
        chances = softmax(self.scores["operation_logits"])
        others = [
            index
            for index, name in enumerate(self.operations[1:], 1)
            if name != "signed_sum" or len(self.passage.numbers) > 1
        ]
        chosen = 0 if chances[0] >= 0.5 else max(others, key=lambda index: chances[index], default=0)
        return [(float(chances[chosen]), self.operations[chosen])]

    def odds(self, found: Candidate) -> float:
        """The poster takes its heads' word."""
        return 1.0

    def answers(self, probability: float, program: Program) -> Iterator[Candidate]:
        """The poster has no heads for units or scales."""
        return iter(self.executed(probability, program))

    def programs(self, operation: Operation) -> Iterator[tuple[float, Program]]:
        if operation.name != "signed_sum":
            return super().programs(operation)
        return ((chance, self.signed_sum(pair)) for chance, pair in self.likely_pairs())

    def likely_pairs(self) -> Weighted[tuple[_Term, ...]]:
        """The head is trained on two numbers. Each number's likeliest sign alone is most often "unused"."""
        log_probs = torch.tensor(self.scores["sign_logits"]).log_softmax(0).tolist()
        gains = {
            _Term(token, sign): log_probs[sign][token] - log_probs[UNUSED][token]
            for token in self.passage.numbers
            for sign in (PLUS, MINUS)
        }
        terms = heapq.nlargest(_MOST_TERMS, gains, key=gains.__getitem__)
        pairs = [
            (one, other)
            for one, other in combinations(terms, 2)
            if one.token != other.token and PLUS in (one.sign, other.sign)
        ]
        unsigned = sum(log_probs[UNUSED][token] for token in self.passage.numbers)
        return [(math.exp(unsigned + gains[one] + gains[other]), (one, other)) for one, other in pairs]

    def signed_sum(self, pair: tuple[_Term, ...]) -> Program:
        """The head seldom knows which number is larger, so both orders of a subtraction give one answer."""
        tokens = sorted((term.token for term in pair), key=lambda token: -self.passage.numbers[token].value)
        places = tuple(place_at(self.passage, token, "number") for token in tokens)
        added = sum(term.sign == PLUS for term in pair)
        return Program("signed_sum", (Operand(places[:added]), Operand(places[added:])))
