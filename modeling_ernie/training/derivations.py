"""From a gold answer to the derivations that give it, as the factors of `likelihood.py`."""

import itertools
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation

from ..data.records import Answer, Question
from ..net_loss import FACTORS, KIND_COLUMNS, KINDS
from ..program_choices import PICK_NAMES, RELATIONS, SCALES, ImpossibleProgram, Place, Program, Text
from ..program_executor import picked_item
from ..program_operations import OPERATIONS, SET_KINDS, SMALLER_WINS, Operation
from ..text_tokens import TokenizedText
from .arithmetic_search import ArithmeticSearch
from .span_search import find_options, find_spans

Factor = tuple[str, *tuple[int, ...]]
Derivation = list[Factor]
# In hundredths of a nat. These heads can memorise an answer without reasoning, so where an
# operation explains it too, that is preferred.
_SHORTCUT: Factor = ("weight", -200)
_LARGEST_COUNT = 20
_MOST_TAGGINGS = 12


def as_rows(derivations: Sequence[Derivation]) -> list[list[int]]:
    """Rows of (derivation, factor, a, b, c, d)."""
    return [
        [number, FACTORS.index(name), *arguments, *[0] * (4 - len(arguments))]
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


class Deriver:
    """Finds derivations for the questions of one passage, among the given operations."""

    def __init__(self, passage: TokenizedText, operations: Sequence[str]) -> None:
        self.passage = passage
        self.operations = [OPERATIONS[name] for name in operations]
        self.numbers = {name: number for number, name in enumerate(operations)}
        self.arithmetic = ArithmeticSearch(passage, self.operations)

    def derive(self, question: Question, tokens: TokenizedText) -> list[Derivation]:
        """The question's own program if it has one, else all that give its first answer."""
        if question.program and question.program.operation in self.numbers:
            derivation = self.of_program(question.program, tokens)
            if self.can_point(derivation, question.program, tokens):
                return [derivation]
        return self.search(question.answers[0], tokens) if question.answers else []

    def search(self, answer: Answer, question: TokenizedText) -> list[Derivation]:
        if not answer.spans:
            return [self.choose(operation) for operation in self.returning("none")]
        found: list[Derivation] = []
        if (value := gold_number(answer)) is not None:
            found += [*self.computed(value, question), *self.counted(value, question)]
        if answer.type != "number" or not found:
            found += self.dated(answer)
        if len(answer.spans) > 1:
            found += self.listed(answer)
        elif answer.type not in ("number", "date") or not found:
            found += self.quoted(answer.spans[0], question)
        return found

    def choose(self, operation: Operation, scale: str = "") -> Derivation:
        factors: Derivation = [("operation", self.numbers[operation.name])]
        return [*factors, ("scale", list(SCALES).index(scale))] if operation.is_scalable else factors

    def returning(self, returns: str) -> list[Operation]:
        return [operation for operation in self.operations if operation.returns == returns]

    def computed(self, value: Decimal, question: TokenizedText) -> Iterator[Derivation]:
        for operation, scale, positions in self.arithmetic.search(value, question):
            kinds = operation.operands
            if kinds[0] in SET_KINDS:
                yield [*self.choose(operation, scale), ("no_bounds",), *self.whole_set(0, positions)]
            else:
                pointers = [
                    ("pointer", slot, KINDS.index(kinds[slot]), at) for slot, at in enumerate(positions)
                ]
                yield [*self.choose(operation, scale), *pointers]

    def counted(self, value: Decimal, question: TokenizedText) -> Iterator[Derivation]:
        if value != value.to_integral_value() or not 0 <= value <= _LARGEST_COUNT:
            return
        count = int(value)
        if "count" in self.numbers:
            chosen: Derivation = [*self.choose(OPERATIONS["count"]), ("no_bounds",)]
            yield [*chosen, ("size", count)]
            for relation, token in self.possible_bounds(question):
                yield [*chosen, ("bound", relation, token), ("size", count, relation, token)]
        if count < 10 and "count_difference" in self.numbers:
            yield [*self.choose(OPERATIONS["count_difference"]), ("size_gap", count)]
        if count < 10:
            yield from (
                [*self.choose(operation), ("tally", count), _SHORTCUT]
                for operation in self.returning("tally")
            )

    @staticmethod
    def possible_bounds(question: TokenizedText) -> list[tuple[int, int]]:
        limits = [token for token in question.numbers if token not in question.dates][:2]
        return list(itertools.product(range(1, len(RELATIONS) + 1), limits))

    def dated(self, answer: Answer) -> Iterator[Derivation]:
        dates = Text(answer.spans[0]).dates
        if len(answer.spans) > 1 or (
            answer.type != "date" and not (dates and dates[0].end - dates[0].start == len(answer.spans[0]))
        ):
            return
        words = set(re.findall(r"\w+", answer.spans[0].lower()))
        for operation, (token, date) in itertools.product(self.returning("date"), self.passage.dates.items()):
            try:
                if set(operation.compute(date).lower().split()) == words:
                    yield [*self.choose(operation), ("pointer", 0, KINDS.index("date"), token)]
            except ImpossibleProgram:
                continue

    def quoted(self, gold: str, question: TokenizedText) -> Iterator[Derivation]:
        options = find_options(gold, question)
        shortcut = [_SHORTCUT] if options and self.returning("option") else []
        if options:
            yield from self.compared(*options)
        for first, last in find_spans(gold, self.passage):
            yield from ([*self.choose(op), ("span", first, last), *shortcut] for op in self.returning("span"))
            yield from (
                [*self.choose(op), ("owned_by_slot", first, last), *shortcut]
                for op in self.returning("owner")
            )
        for first, last in find_spans(gold, question):
            yield from (
                [*self.choose(op), ("question_span", 0, first, last), *shortcut]
                for op in self.returning("question_span")
            )

    def compared(self, winner: int, options: dict[int, tuple[int, int]]) -> Iterator[Derivation]:
        named: Derivation = [("question_span", 1 + slot, *span) for slot, span in options.items()]
        named += [
            ("cue", slot, *span, int(slot == option)) for slot in (0, 1) for option, span in options.items()
        ]
        for operation in self.returning("option"):
            greater, kind = winner ^ (operation.name in SMALLER_WINS), operation.operands[0]
            order = (
                ("sizes_ordered", greater) if kind in SET_KINDS else ("ordered", greater, KINDS.index(kind))
            )
            yield [*self.choose(operation), *named, order]

    def listed(self, answer: Answer) -> Iterator[Derivation]:
        places = [find_spans(span, self.passage) for span in dict.fromkeys(answer.spans)]
        if not all(places):
            return
        for spans in itertools.islice(itertools.product(*places), _MOST_TAGGINGS):
            ordered = sorted(spans)
            if all(one[1] < other[0] for one, other in itertools.pairwise(ordered)):
                tagged: Derivation = [("tagged", *span) for span in ordered]
                yield from ([*self.choose(op), ("untagged",), *tagged] for op in self.returning("spans"))

    @staticmethod
    def whole_set(slot: int, tokens: Sequence[int]) -> Derivation:
        return [("empty_set", slot), *(("member", slot, token) for token in dict.fromkeys(tokens))]

    def of_program(self, program: Program, question: TokenizedText) -> Derivation:
        operation = OPERATIONS[program.operation]
        factors = self.choose(operation, program.scale)
        cues = {
            slot: question.token_range(operand.cue)
            for slot, operand in enumerate(program.operands)
            if operand.cue
        }
        factors += [("cue", slot, *span, int(slot == other)) for slot in cues for other, span in cues.items()]
        for slot, (operand, kind) in enumerate(zip(program.operands, operation.operands, strict=True)):
            positions = [self.position(item, kind, question) for item in operand.items]
            if kind not in SET_KINDS:
                factors.append(("pick", slot, PICK_NAMES.index(operand.pick)))
            if kind in SET_KINDS or operand.pick != "direct":
                factors += self.whole_set(slot, positions)
            else:
                factors.append(("direct", slot, KINDS.index(kind), positions[0]))
        if any(factor[0] == "empty_set" for factor in factors):
            factors.append(("no_bounds",))
            factors += [
                (
                    "bound",
                    1 + list(RELATIONS).index(bound.relation),
                    -1 - self.position(bound.limit, "number", question),
                )
                for bound in program.bounds
            ]
        return factors + self.answer_factors(program, question)

    def can_point(self, derivation: Derivation, program: Program, question: TokenizedText) -> bool:
        """False where a program names something that the heads mask, such as the middle of a word."""
        for name, *arguments in derivation:
            if name in ("direct", "member"):
                kind, position = (arguments[1] if name == "direct" else KINDS.index("word")), arguments[-1]
                row = self.passage.table[position] if position >= 0 else question.table[-1 - position]
                if not row[KIND_COLUMNS[kind]] or (position < 0 and KINDS[kind] == "word"):
                    return False
        source = (
            "question" if OPERATIONS[program.operation].returns in ("option", "question_span") else "context"
        )
        return all(span.source == source for span in program.spans)

    def answer_factors(self, program: Program, question: TokenizedText) -> Derivation:
        returns = OPERATIONS[program.operation].returns
        spans = [
            (question if span.source == "question" else self.passage).token_range(span)
            for span in program.spans
        ]
        if returns == "span":
            return [("span", *spans[0])]
        if returns == "spans":
            return [("untagged",), *(("tagged", *span) for span in dict.fromkeys(spans))]
        if returns in ("question_span", "option"):
            return [("question_span", role, *span) for role, span in enumerate(spans, returns == "option")]
        if returns in ("owner", "owners"):
            items = (
                program.operands[0].items
                if returns == "owners"
                else (picked_item(program.operands[0], program.bounds, self.passage.text, question.text),)
            )
            return [
                ("owned_by_item", self.position(item, "word", question), *span)
                for item, span in zip(items, spans, strict=True)
            ]
        return [("tally", program.tally)] if returns == "tally" else []

    def position(self, item: Place, kind: str, question: TokenizedText) -> int:
        """The token that stands for a mention; a question's are negative."""
        tokens = question if item.source == "question" else self.passage
        date = tokens.text.date_at(item) if kind == "date" else None
        number = tokens.text.number_at(item) if kind in ("number", "numbers") else None
        offset = date.anchor if date else number.start if number else tokens.text.anchor(item)
        token = tokens.token_at(offset)
        return -1 - token if item.source == "question" else token
