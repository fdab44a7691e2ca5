"""From head scores to answers: propose the likely programs, execute them, and pool equal answers."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .decoding_beam import Beam, Weighted, softmax
from .decoding_operands import OperandDecoder
from .decoding_spans import SpanDecoder
from .program_choices import SCALES, ImpossibleProgram, Operand, Place, Program
from .program_executor import Result, execute, picked_item
from .program_operations import OPERATIONS, SAME_UNIT, Operation
from .text_tokens import TokenizedText

_USUAL_BEAM = Beam(4, 0.02)
_IMPLAUSIBLE = 0.1
_PERCENT = re.compile(r"\s*(?:%|per\s?cent)", re.IGNORECASE)


@dataclass
class Candidate:
    """An answer, the summed probability of the programs that give it, and the likeliest of them."""

    probability: float
    program: Program
    result: Result


def _key(result: Result) -> frozenset[str]:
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
        self.operands = OperandDecoder(scores, passage, question, beam)
        self.spans = SpanDecoder(scores, passage, question, beam)

    def best(self, count: int) -> list[Candidate]:
        """Up to `count` distinct answers, best first. The best does not depend on `count`."""
        found = self.candidates() or self.widened(1)[:1]
        if len(found) < count:
            known = {_key(candidate.result) for candidate in found}
            ceiling = found[-1].probability if found else 1.0
            found += [
                replace(candidate, probability=min(candidate.probability, ceiling))
                for candidate in self.widened(count)
                if _key(candidate.result) not in known
            ]
        nothing = Program("none")
        return found[:count] or [
            Candidate(0.0, nothing, execute(nothing, self.passage.text, self.question.text))
        ]

    def widened(self, count: int) -> list[Candidate]:
        beam = Beam(count + 5, 0.0)
        return type(self)(self.scores, self.operations, self.passage, self.question, beam).candidates()

    def likely_operations(self) -> Weighted[int]:
        """No answer must be likelier than not; it should not win because the rest is divided."""
        likely = self.beam.likeliest(softmax(self.scores["operation_logits"]))
        return [
            (chance, index) for chance, index in likely if self.operations[index] != "none" or chance > 0.5
        ]

    def candidates(self) -> list[Candidate]:
        programs = [
            (chance * share, program)
            for chance, index in self.likely_operations()
            for share, program in self.programs(OPERATIONS[self.operations[index]])
        ]
        pooled: dict[frozenset[str], Candidate] = {}
        best = 0.0
        for probability, program in sorted(programs, key=lambda pair: -pair[0]):
            if probability < best * self.beam.floor:
                break
            try:
                result = execute(program, self.passage.text, self.question.text)
            except ImpossibleProgram:
                continue
            probability *= self.plausibility(program, result)
            best = max(best, probability)
            pooled.setdefault(_key(result), Candidate(0.0, program, result)).probability += probability
        return sorted(pooled.values(), key=lambda candidate: -candidate.probability)

    def plausibility(self, program: Program, result: Result) -> float:
        """Slots point independently, so they can land on one item or date, or on a percentage and a count."""
        if len(set(result.anchors)) < len(result.anchors):
            return _IMPLAUSIBLE
        if result.spans == ("0",) and "date" in OPERATIONS[program.operation].operands:
            return _IMPLAUSIBLE
        if program.operation in SAME_UNIT:
            texts = {"context": self.passage.text.string, "question": self.question.text.string}
            if len({bool(_PERCENT.match(texts[item.source], item.end)) for item in result.anchors}) > 1:
                return _IMPLAUSIBLE
        return 1.0

    def programs(self, operation: Operation) -> Iterator[tuple[float, Program]]:
        name, returns = operation.name, operation.returns
        if returns == "tally":
            tallies = self.beam.likeliest(softmax(self.scores["tally_logits"]))
            return ((chance, Program(name, tally=tally)) for chance, tally in tallies)
        return (
            (
                chance * share * scale_chance,
                Program(name, operands, spans, self.operands.bounds_for(operation, operands), scale),
            )
            for chance, operands in self.operands.tuples(operation)
            for share, spans in self.answer_spans(returns, operands)
            for scale_chance, scale in (self.scales if operation.is_scalable else [(1.0, "")])
        )

    @cached_property
    def scales(self) -> Weighted[str]:
        mentioned = self.passage.text.scales | self.question.text.scales
        # A question that names a unit rules out the passage's others.
        if asked := {scale for scale in self.question.text.scales if scale.startswith("/")}:
            mentioned = frozenset({"", *asked})
        indices = [index for index, scale in enumerate(SCALES) if scale in mentioned]
        names = list(SCALES)
        return [
            (chance, names[indices[index]])
            for chance, index in self.beam.likeliest(softmax(self.scores["scale_logits"][indices]))
        ]

    def answer_spans(self, returns: str, operands: tuple[Operand, ...]) -> Weighted[tuple[Place, ...]]:
        if returns == "spans":
            return self.spans.tagged()
        if returns == "option":
            return self.spans.options
        if returns == "owners":
            owners = [best for item in operands[0].items for best in self.spans.owners_of(item)[:1]]
            return [(math.prod(chance for chance, _ in owners) ** 0.5, tuple(span for _, span in owners))]
        if returns == "owner":
            single = self.spans.owners_of(self.picked(operands[0]))
        elif returns in ("span", "question_span"):
            single = self.spans.in_passage() if returns == "span" else self.spans.in_question()
        else:
            return [(1.0, ())]
        return [(chance, (span,)) for chance, span in single]

    def picked(self, operand: Operand) -> Place | None:
        try:
            return picked_item(operand, self.operands.bounds, self.passage.text, self.question.text)
        except ImpossibleProgram:
            return None
