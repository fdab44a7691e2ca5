"""From head scores to answers: propose the likely programs, execute them, and pool equal answers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from .decoding_beam import Beam, Weighted, likeliest_first, softmax
from .decoding_operands import OperandDecoder
from .decoding_signs import odds_of
from .decoding_spans import SpanDecoder
from .net_pairs import MASKED
from .program_choices import SCALES, Program, askable_units, mentioned_scales
from .program_errors import ImpossibleProgram, Refusal
from .program_executor import chosen_places, execute
from .program_operations import Operation, find_operation
from .program_results import Result
from .program_tree import SLOT_NAMES
from .text_passage import Place
from .text_tokens import TokenizedText

_USUAL_BEAM = Beam(4, 0.02)


@dataclass
class Candidate:
    """An answer, the summed probability of the programs that give it, and the likeliest of them.

    A refusal's `program` is `none`, and `refused` is the one that was tried.
    """

    probability: float
    program: Program
    result: Result
    refused: Program | None = None


def answer_key(result: Result) -> frozenset[str]:
    return frozenset(span.lower().removeprefix("the ") for span in result.spans)


class Decoder:
    """Decodes one question's scores."""

    def __init__(
        self,
        scores: dict[str, np.ndarray],
        operations: Sequence[str],
        passage: TokenizedText,
        question: TokenizedText,
        beam: Beam = _USUAL_BEAM,
    ) -> None:
        self.scores, self.operations, self.beam = scores, operations, beam
        self.passage, self.question = passage, question
        self.texts = (passage.text, question.text)
        self.operands = OperandDecoder(scores, passage, question, beam)
        self.spans = SpanDecoder(scores, passage, question, beam)

    def best(self, count: int, ranked: list[Candidate] | None = None) -> list[Candidate]:
        """Up to `count` distinct answers, best first, starting with any that are already `ranked`.

        The best does not depend on `count`.
        """
        found = ranked or self.candidates or self.last_resort
        if len(found) < count:
            known = {answer_key(candidate.result) for candidate in found}
            ceiling = found[-1].probability if found else 1.0
            found = found + [
                replace(candidate, probability=min(candidate.probability, ceiling))
                for candidate in self.widened(count)
                if answer_key(candidate.result) not in known
            ]
        return found[:count] or [self.candidate(0.0, Program("none"))]

    @cached_property
    def last_resort(self) -> list[Candidate]:
        return self.widened(1)[:1]

    def candidate(self, probability: float, program: Program) -> Candidate:
        return Candidate(probability, program, execute(program, *self.texts))

    def widened(self, count: int) -> list[Candidate]:
        beam = Beam(count + 5, 0.0)
        return type(self)(self.scores, self.operations, self.passage, self.question, beam).candidates

    @cached_property
    def chances(self) -> dict[str, float]:
        """Each operation's probability, among those that the texts have enough values for."""
        logits = self.scores["operation_logits"]
        values = sum(len({*text.numbers, *text.dates}) for text in (self.passage, self.question))
        if values < len(SLOT_NAMES):
            logits = logits + [MASKED * (find_operation(name).values > values) for name in self.operations]
        return dict(zip(self.operations, softmax(logits).tolist(), strict=True))

    def likely_operations(self) -> Weighted[str]:
        """No answer must be likelier than not; it should not win because the rest is divided."""
        return self.beam.prune(
            [(chance, name) for name, chance in self.chances.items() if name != "none" or chance > 0.5], 3
        )

    @cached_property
    def candidates(self) -> list[Candidate]:
        pooled: dict[frozenset[str], Candidate] = {}
        best, total = 0.0, 1.0

        def matters(choice: tuple[float, object]) -> bool:
            return choice[0] >= best * self.beam.floor and len(pooled) <= 2 * self.beam.width

        operations = [(chance, find_operation(name)) for chance, name in self.likely_operations()]
        unquoted = likeliest_first(takewhile(matters, operations), self.programs)
        programs = likeliest_first(takewhile(matters, unquoted), self.quoted)
        for probability, program in takewhile(matters, programs):
            for found in sorted(self.answers(probability, program), key=lambda each: -each.probability):
                odds = self.odds(found)
                total += found.probability * (odds - 1)
                found.probability *= odds
                best = max(best, found.probability)
                known = pooled.setdefault(answer_key(found.result), found)
                if known is not found:
                    known.probability += found.probability
                if known.program.operation == "tally" and found.result.evidence:
                    known.program, known.result = found.program, found.result
        for candidate in pooled.values():
            candidate.probability /= total
        return sorted(pooled.values(), key=lambda candidate: -candidate.probability)

    def odds(self, found: Candidate) -> float:
        """What one program gains or loses, the others pay for or share."""
        return odds_of(found.program, found.result, self.passage.text)

    def answers(self, probability: float, program: Program) -> Iterator[Candidate]:
        """The program's answer, in each unit and scale that may be wanted. A refusal is an answer too."""
        for plain in self.executed(probability, program):
            if plain.result.type != "number" or not find_operation(program.operation).is_amount:
                yield plain
                continue
            for chance, unit in self.units(plain.result.unit):
                for share, scale in self.scales:
                    odds = probability * chance * share
                    if unit or scale:
                        yield from self.executed(odds, replace(program, unit=unit, scale=scale))
                    else:
                        yield Candidate(odds, program, plain.result)

    def executed(self, probability: float, program: Program) -> list[Candidate]:
        try:
            return [self.candidate(probability, program)]
        except Refusal as refusal:
            result = Result((), "none", str(refusal), is_refusal=True)
            return [Candidate(probability, Program("none"), result, program)]
        except ImpossibleProgram:
            return []

    def units(self, unit: str | None) -> Weighted[Place | None]:
        named = askable_units(unit, self.question.text)
        if not named:
            return [(1.0, None)]
        logits = [0.0, *(self.scores["unit_logits"][self.question.token_at(place.start)] for place in named)]
        return [
            (chance, [None, *named][index])
            for chance, index in self.beam.likeliest(softmax(np.array(logits)))
        ]

    @cached_property
    def scales(self) -> Weighted[str]:
        names = mentioned_scales(*self.texts)
        chances = softmax(self.scores["scale_logits"][[SCALES.index(name) for name in names]])
        return [(chance, names[index]) for chance, index in self.beam.likeliest(chances)]

    def programs(self, operation: Operation) -> Iterator[tuple[float, Program]]:
        """The ways to fill in an operation, but for its spans."""
        if operation.quotes == "tally":
            tallies = self.beam.likeliest(softmax(self.scores["tally_logits"]))
            yield from ((chance, Program(operation.name, tally=tally)) for chance, tally in tallies)
            return
        for chance, operands in self.operands.tuples(operation):
            yield (
                chance,
                Program(operation.name, operands, bounds=self.operands.bounds_for(operation, operands)),
            )

    def quoted(self, program: Program) -> Weighted[Program]:
        head = find_operation(program.operation).quotes
        if head in ("", "tally"):
            return [(1.0, program)]
        return [(share, replace(program, spans=spans)) for share, spans in self.quotes(head, program)]

    def quotes(self, head: str, program: Program) -> Weighted[tuple[Place, ...]]:
        """Doubt about where the evidence or an option lies is not doubt about the answer."""
        heads: dict[str, Callable[[], Weighted[tuple[Place, ...]]]] = {
            "passage_span": lambda: _singly(self.spans.in_passage),
            "question_span": lambda: _singly(self.spans.in_question()),
            "tagged_spans": self.spans.tagged,
            "evidence": lambda: [(1.0, (self.spans.in_passage[0][1],))],
            "options": lambda: [(1.0, pair) for _, pair in self.spans.options[:1]],
            "owner": lambda: _singly(self.owner(program)),
            "owners": lambda: self.owners(program),
        }
        return heads[head]()

    def owner(self, program: Program) -> Weighted[Place]:
        try:
            return self.spans.owners_of(chosen_places(program, 0, *self.texts)[0])
        except ImpossibleProgram:
            return []

    def owners(self, program: Program) -> Weighted[tuple[Place, ...]]:
        """The owners of items that a filter removes do not matter."""
        try:
            kept = set(chosen_places(program, 0, *self.texts))
        except ImpossibleProgram:
            return []
        owners = [
            self.spans.owners_of(item)[0] if item in kept else (1.0, item)
            for item in program.operands[0].items
        ]
        return [(math.prod(chance for chance, _ in owners), tuple(span for _, span in owners))]


def _singly(spans: Weighted[Place]) -> Weighted[tuple[Place, ...]]:
    return [(chance, (span,)) for chance, span in spans]
