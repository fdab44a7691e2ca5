"""Derivations for the poster's heads."""

import itertools
from collections.abc import Iterator
from decimal import Decimal

from ..data.records import Answer, Question
from ..poster import MINUS, PLUS
from ..text_tokens import TokenizedText
from .derivations import Deriver, gold_number
from .program_factors import Derivation
from .span_search import find_spans

_MOST_NUMBERS = 150


class PosterDeriver(Deriver):
    def derive(self, question: Question, tokens: TokenizedText) -> list[Derivation]:
        """A span of the passage if the answer is one; otherwise whatever the other heads can give."""
        if not question.answers or question.answers[0].type in ("none", "boolean"):
            return []
        answer = question.answers[0]
        if spans := [span for gold in answer.spans for span in find_spans(gold, self.passage)]:
            return [[("operation", self.names.index("span")), ("span", *span)] for span in spans]
        return list(self.without_span(answer, tokens))

    def without_span(self, answer: Answer, question: TokenizedText) -> Iterator[Derivation]:
        for operation, span in itertools.product(
            self.named("question_span"), find_spans(answer.spans[0], question)
        ):
            yield [*self.choose(operation), ("question_span", 0, *span)]
        value = gold_number(answer)
        if value is None:
            return
        if answer.type == "number" and value in range(10):
            yield from ([*self.choose(operation), ("tally", int(value))] for operation in self.named("tally"))
        for operation in self.named("signed_sum"):
            chosen: Derivation = [("operation", self.names.index(operation.name)), ("unsigned",)]
            yield from ([*chosen, *signs] for signs in self.signs(value))

    def signs(self, value: Decimal) -> Iterator[Derivation]:
        """Every sum or difference of two numbers that gives the value. A lone "two" is a coincidence."""
        numbers = itertools.islice(self.passage.numbers.items(), _MOST_NUMBERS)
        ordered = sorted(((number.value, token) for token, number in numbers), reverse=True)
        for (larger, first), (smaller, second) in itertools.combinations(ordered, 2):
            for sign, result in ((PLUS, larger + smaller), (MINUS, larger - smaller)):
                if result == value:
                    yield [("signed", PLUS, first), ("signed", sign, second)]
