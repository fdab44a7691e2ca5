"""From a gold answer to the derivations that give it, as the factors of `net_loss.py`."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from ..data.formulas import operand_orders
from ..data.records import Answer, Question
from ..net_loss import FACTORS, KINDS, LABEL_COLUMNS
from ..program_calendar import spell_date
from ..program_choices import Program
from ..program_errors import ImpossibleProgram
from ..program_items import RELATIONS
from ..program_operations import FORMULAS, Operation, find_operation
from ..text_passage import Text
from ..text_tokens import TokenizedText
from .arithmetic_search import ArithmeticSearch
from .program_factors import Derivation, Factor, ProgramFactors, choose, cue_factors
from .span_search import find_options, find_spans

# In hundredths of a nat. These heads can memorise an answer without reasoning, so where an
# operation explains it too, that is preferred.
_SHORTCUT: Factor = ("weight", -200)
_LARGEST_COUNT = 20
_MOST_TAGGINGS = 12
_SMALLER_WINS = ("smaller_option", "earlier_option", "first_option")


def as_rows(derivations: Sequence[Derivation]) -> list[list[int]]:
    """Rows of (derivation, factor, a, b, c, d, e)."""
    return [
        [number, FACTORS.index(name), *arguments, *[0] * (LABEL_COLUMNS - 3 - len(arguments))]
        for number, derivation in enumerate(derivations)
        for name, *arguments in derivation
    ]


def gold_number(answer: Answer) -> Decimal | None:
    try:
        value = (
            Decimal(answer.spans[0].replace(",", "").rstrip("%").lstrip("$"))
            if len(answer.spans) == 1
            else None
        )
    except InvalidOperation:
        return None
    return value if value is not None and value.is_finite() and abs(value.adjusted()) < 100 else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


class Deriver:
    """Finds derivations for the questions of one passage, among the given operations."""

    def __init__(self, passage: TokenizedText, operations: Sequence[str]) -> None:
        self.passage, self.names = passage, list(operations)
        self.operations = [find_operation(name) for name in operations]

    def derive(self, question: Question, tokens: TokenizedText) -> list[Derivation]:
        """The question's own program if the heads can express it, else all that give its first answer."""
        if question.program and (known := list(self.of_known(question.program, tokens))):
            return known
        # Whatever else gives the answer of a known calculation does so by coincidence.
        if question.program and find_operation(question.program.operation).gives != "quotes":
            return []
        return self.search(question.answers[0], tokens) if question.answers else []

    def of_known(self, program: Program, question: TokenizedText) -> Iterator[Derivation]:
        """Any order of a sum's terms or a product's factors will do.

        Labels write them in either. Held to each label's order, a model hedges, and so doubts long formulas.
        """
        orders = operand_orders(program.operation) if program.operation in self.names else []
        # A threshold may name its slot.
        for order in orders[:1] if program.bounds else orders:
            variant = replace(program, operands=tuple(program.operands[slot] for slot in order))
            with contextlib.suppress(ImpossibleProgram):
                yield ProgramFactors(variant, self.passage, question).derivation(self.names)

    def search(self, answer: Answer, question: TokenizedText) -> list[Derivation]:
        if not answer.spans:
            return [self.choose(operation) for operation in self.named("none")]
        if (
            len(answer.spans) == 1
            and (verdicts := self.named(answer.spans[0].lower().rstrip(".")))
            and verdicts[0].gives == "truth"
        ):
            return [self.choose(verdicts[0])]
        found: list[Derivation] = []
        if (value := gold_number(answer)) is not None:
            found += [*self.computed(value, question), *self.counted(value, question)]
        if answer.type != "number" or not found:
            found += self.dated(answer, question)
        if len(answer.spans) > 1:
            found += self.listed(answer)
        elif answer.type not in ("number", "date") or not found:
            found += self.quoted(answer.spans[0], question)
        return found

    def choose(self, operation: Operation) -> Derivation:
        return choose(operation, self.names)

    def named(self, name: str) -> list[Operation]:
        return [operation for operation in self.operations if operation.name == name]

    def of_found(self, program: Program, question: TokenizedText) -> Iterator[Derivation]:
        """An answer does not tell whether an operand was pointed at or picked from a set."""
        with contextlib.suppress(ImpossibleProgram):
            factors = ProgramFactors(program, self.passage, question).derivation(self.names)
            yield [
                ("pointer", *rest) if name == "direct" else (name, *rest)
                for name, *rest in factors
                if name != "pick"
            ]

    def computed(self, value: Decimal, question: TokenizedText) -> Iterator[Derivation]:
        search = ArithmeticSearch(self.passage, question)
        for operation in self.operations:
            if operation.gives == "number" and operation.name in FORMULAS:
                for program in search.numeric(operation, value):
                    yield from self.of_found(program, question)

    def counted(self, value: Decimal, question: TokenizedText) -> Iterator[Derivation]:
        if value != value.to_integral_value() or not 0 <= value <= _LARGEST_COUNT:
            return
        count = int(value)
        if "count" in self.names:
            chosen: Derivation = [*self.choose(find_operation("count")), ("no_bounds",)]
            yield [*chosen, ("size", count)]
            for relation, token in self.possible_bounds(question):
                yield [*chosen, ("bound", relation, token), ("size", count, relation, token)]
        if count < 10 and "count_difference" in self.names:
            yield [*self.choose(find_operation("count_difference")), ("size_gap", count)]
        if count < 10:
            yield from (
                [*self.choose(operation), ("tally", count), _SHORTCUT] for operation in self.named("tally")
            )

    @staticmethod
    def possible_bounds(question: TokenizedText) -> list[tuple[int, int]]:
        limits = [token for token in question.numbers if token not in question.dates][:2]
        return list(itertools.product(range(1, len(RELATIONS) + 1), limits))

    def dated(self, answer: Answer, question: TokenizedText) -> Iterator[Derivation]:
        gold, dates = answer.spans[0], Text(answer.spans[0]).dates
        is_date = len(dates) == 1 and dates[0].end - dates[0].start == len(gold)
        if len(answer.spans) > 1 or (answer.type != "date" and not is_date):
            return
        spellings = [_words(gold), *([_words(spell_date(dates[0]))] if is_date else [])]
        search = ArithmeticSearch(self.passage, question)
        for operation in self.operations:
            if operation.gives == "date":
                for program in search.dated(operation, lambda spelled: _words(spelled) in spellings):
                    yield from self.of_found(program, question)

    def quoted(self, gold: str, question: TokenizedText) -> Iterator[Derivation]:
        options = find_options(gold, question)
        shortcut = [_SHORTCUT] if options and self.comparisons else []
        if options:
            yield from self.compared(*options)
        for first, last in find_spans(gold, self.passage):
            yield from ([*self.choose(op), ("span", first, last), *shortcut] for op in self.named("span"))
            yield from (
                [*self.choose(op), ("owned_by_slot", first, last), *shortcut] for op in self.named("owner")
            )
        for first, last in find_spans(gold, question):
            yield from (
                [*self.choose(op), ("question_span", 0, first, last), *shortcut]
                for op in self.named("question_span")
            )

    def compared(self, winner: int, options: dict[int, tuple[int, int]]) -> Iterator[Derivation]:
        named: Derivation = [("question_span", 1 + slot, *span) for slot, span in options.items()]
        named += cue_factors(options)
        for operation in self.comparisons:
            greater, slot = winner ^ (operation.tree.primitive in _SMALLER_WINS), operation.slots[0]
            order = (
                ("sizes_ordered", greater) if slot.is_set else ("ordered", greater, KINDS.index(slot.kind))
            )
            yield [*self.choose(operation), *named, order]

    @property
    def comparisons(self) -> list[Operation]:
        return [each for each in self.operations if each.quotes == "options" and each.name in FORMULAS]

    def listed(self, answer: Answer) -> Iterator[Derivation]:
        places = [find_spans(span, self.passage) for span in dict.fromkeys(answer.spans)]
        if not all(places):
            return
        for spans in itertools.islice(itertools.product(*places), _MOST_TAGGINGS):
            ordered = sorted(spans)
            if all(one[1] < other[0] for one, other in itertools.pairwise(ordered)):
                tagged: Derivation = [("tagged", *span) for span in ordered]
                yield from ([*self.choose(op), ("untagged",), *tagged] for op in self.named("spans"))
