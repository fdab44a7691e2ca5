"""From head scores to answers: propose the likely programs, execute them, and pool equal answers."""

import heapq
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import torch

from .executor import Result, execute
from .heads import owner_log_probs
from .operations import OPERATIONS, SAME_UNIT, SET_KINDS, Operation
from .programs import (
    PICK_NAMES,
    PICKS,
    RELATIONS,
    SCALES,
    Bound,
    ImpossibleProgram,
    Mention,
    Operand,
    Program,
)
from .tokens import Column, TokenizedText

Choice = TypeVar("Choice")
Weighted = list[tuple[float, Choice]]
_LONGEST_SPAN = 30
_IMPLAUSIBLE = 0.1
_PERCENT = re.compile(r"\s*(?:%|per\s?cent)", re.IGNORECASE)
_NAME = re.compile(r"(?:\s{1,2}[A-Z](?:[a-z]|['’][A-Z])\w*(?:-\w+)*)+")


@dataclass(frozen=True)
class Beam:
    """Keeps at most `width` choices at each step, none less likely than `floor` times the best."""

    width: int
    floor: float


_USUAL_BEAM = Beam(4, 0.02)


@dataclass
class Candidate:
    """An answer, the summed probability of the programs that give it, and the likeliest of them."""

    probability: float
    program: Program
    result: Result


def _key(result: Result) -> frozenset[str]:
    return frozenset(span.lower().removeprefix("the ") for span in result.spans)


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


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
        self.known_operands: dict[tuple[int, str], Weighted[Operand]] = {}
        self.known_owners: dict[Mention, Weighted[Mention]] = {}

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
        likely = self.likeliest(softmax(self.scores["operation_logits"]))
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
        """Slots point independently, so they can land on one item, or on a percentage and a count."""
        if len(set(result.anchors)) < len(result.anchors):
            return _IMPLAUSIBLE
        if program.operation in SAME_UNIT:
            texts = {"context": self.passage.text.string, "question": self.question.text.string}
            if len({bool(_PERCENT.match(texts[item.source], item.end)) for item in result.anchors}) > 1:
                return _IMPLAUSIBLE
        return 1.0

    def likeliest(self, probabilities: np.ndarray) -> Weighted[int]:
        order = np.argsort(-probabilities, kind="stable")[: self.beam.width].tolist()
        return self.prune([(float(probabilities[index]), index) for index in order])

    def prune(self, choices: Weighted[Choice], factor: int = 1) -> Weighted[Choice]:
        best = heapq.nlargest(self.beam.width * factor, choices, key=lambda pair: pair[0])
        return [pair for pair in best if pair[0] > best[0][0] * self.beam.floor]

    def programs(self, operation: Operation) -> Iterator[tuple[float, Program]]:
        name, returns = operation.name, operation.returns
        if returns == "tally":
            tallies = self.likeliest(softmax(self.scores["tally_logits"]))
            return ((chance, Program(name, tally=tally)) for chance, tally in tallies)
        return (
            (
                chance * share * scale_chance,
                Program(name, operands, spans, self.bounds_for(operation, operands), scale),
            )
            for chance, operands in self.operand_tuples(operation)
            for share, spans in self.answer_spans(returns, operands)
            for scale_chance, scale in (self.scales if operation.is_scalable else [(1.0, "")])
        )

    def operand_tuples(self, operation: Operation) -> Weighted[tuple[Operand, ...]]:
        tuples: Weighted[tuple[Operand, ...]] = [(1.0, ())]
        for slot, kind in enumerate(operation.operands):
            if (slot, kind) not in self.known_operands:
                self.known_operands[slot, kind] = (
                    self.sets(slot, kind) if kind in SET_KINDS else self.single(slot, kind)
                )
            extended = [
                (chance * share, (*operands, operand))
                for chance, operands in tuples
                for share, operand in self.known_operands[slot, kind]
                if operand not in operands
            ]
            tuples = self.prune(extended, 3)
        return tuples

    def single(self, slot: int, kind: str) -> Weighted[Operand]:
        operands: Weighted[Operand] = []
        for chance, index in self.likeliest(softmax(self.scores["pick_logits"][slot])):
            pick = PICK_NAMES[index]
            if pick == "direct":
                operands += [
                    (chance * share, Operand((item,))) for share, item in self.pointed_at(slot, kind)
                ]
                continue
            members = {"value": "numbers", "date": "dates", "place": "items"}[PICKS[pick].order]
            operands += [
                (chance * share, Operand(chosen.items, pick)) for share, chosen in self.sets(slot, members)
            ]
        return self.prune(operands, 2)

    def pointed_at(self, slot: int, kind: str) -> Weighted[Mention]:
        in_passage = self.tokens_of(self.passage, kind)
        in_question = [] if kind == "word" else self.tokens_of(self.question, kind)
        logits = np.concatenate(
            [
                self.scores["pointer_logits"][slot, in_passage],
                self.scores["question_pointer_logits"][slot, in_question],
            ]
        )
        return [
            (chance, self.mention(self.passage, in_passage[index], kind))
            if index < len(in_passage)
            else (chance, self.mention(self.question, in_question[index - len(in_passage)], kind))
            for chance, index in (self.likeliest(softmax(logits)) if len(logits) else [])
        ]

    def sets(self, slot: int, kind: str) -> Weighted[Operand]:
        """The likeliest set, and those that differ from it in its least certain members."""
        tokens = self.tokens_of(self.passage, "number" if self.bounds else kind.removesuffix("s"))
        logits = self.scores["member_logits"][slot, tokens]
        certain = {tokens[index] for index in np.flatnonzero(logits > 0).tolist()}
        doubtful = np.argsort(np.abs(logits), kind="stable")[:5].tolist()
        variants: Weighted[frozenset[int]] = [(1.0, frozenset(certain))]
        for index in doubtful:
            odds = math.exp(-abs(float(logits[index])))
            variants = [(chance / (1 + odds), members) for chance, members in variants]
            variants += [(chance * odds, members ^ {tokens[index]}) for chance, members in variants]
        return [(chance, Operand(self.members(members, kind))) for chance, members in self.prune(variants, 3)]

    def members(self, tokens: frozenset[int], kind: str) -> tuple[Mention, ...]:
        """Two mentions of one name are one member."""
        distinct: dict[object, Mention] = {}
        for token in sorted(tokens):
            item = self.mention(self.passage, token, kind.removesuffix("s"))
            words = " ".join(self.passage.text.string[item.start : item.end].replace("’", "'").split())
            is_name = words[:2].istitle() and token not in self.passage.numbers
            distinct.setdefault(words if is_name else item, item)
        return tuple(distinct.values())

    @staticmethod
    def tokens_of(text: TokenizedText, kind: str) -> list[int]:
        if kind in ("number", "date"):
            return list(text.numbers if kind == "number" else text.dates)
        return np.flatnonzero(text.table[:, Column.STEM]).tolist()

    @staticmethod
    def mention(text: TokenizedText, token: int, kind: str) -> Mention:
        value = text.numbers[token] if kind == "number" else text.dates.get(token) or text.numbers.get(token)
        if value:
            return Mention(text.source, value.start, value.end)
        word = text.span(token, text.word_end(token))
        # The network points at a name's first word; the evidence is the whole name.
        rest = _NAME.match(text.text.string, word.end) if text.text.string[word.start].isupper() else None
        return replace(word, end=rest.end()) if rest else word

    @cached_property
    def bounds(self) -> tuple[Bound, ...]:
        relations = ("", *RELATIONS)
        chosen = (
            (relations[self.scores["bound_logits"][:, token].argmax()], token)
            for token in self.question.numbers
        )
        return tuple(
            Bound(relation, self.mention(self.question, token, "number"))
            for relation, token in chosen
            if relation
        )

    def bounds_for(self, operation: Operation, operands: tuple[Operand, ...]) -> tuple[Bound, ...]:
        pairs = zip(operation.operands, operands, strict=True)
        return (
            self.bounds
            if any(kind in SET_KINDS or operand.pick != "direct" for kind, operand in pairs)
            else ()
        )

    @cached_property
    def scales(self) -> Weighted[str]:
        mentioned = self.passage.text.scales | self.question.text.scales
        indices = [index for index, scale in enumerate(SCALES) if scale in mentioned]
        names = list(SCALES)
        return [
            (chance, names[indices[index]])
            for chance, index in self.likeliest(softmax(self.scores["scale_logits"][indices]))
        ]

    def answer_spans(self, returns: str, operands: tuple[Operand, ...]) -> Weighted[tuple[Mention, ...]]:
        if returns == "span":
            return [
                (chance, (span,)) for chance, span in self.spans(self.passage, self.scores["span_logits"])
            ]
        if returns == "question_span":
            return [
                (chance, (span,))
                for chance, span in self.spans(self.question, self.scores["question_span_logits"][:2])
            ]
        if returns == "spans":
            return self.tagged()
        if returns == "option":
            return self.options
        if returns == "owner":
            return [(chance, (span,)) for chance, span in self.owners_of(self.picked(operands[0]))]
        if returns == "owners":
            owners = [best for item in operands[0].items for best in self.owners_of(item)[:1]]
            return [(math.prod(chance for chance, _ in owners) ** 0.5, tuple(span for _, span in owners))]
        return [(1.0, ())]

    def spans(self, text: TokenizedText, logits: np.ndarray) -> Weighted[Mention]:
        starts, ends = (self.likeliest(edge) for edge in softmax(logits[:, : len(text)]))
        pairs = [
            (opens * closes, text.span(first, last))
            for (opens, first), (closes, last) in itertools.product(starts, ends)
            if 0 <= last - first < _LONGEST_SPAN
        ]
        return self.prune(pairs) or [
            (starts[0][0] * self.beam.floor, text.span(starts[0][1], text.word_end(starts[0][1])))
        ]

    @cached_property
    def options(self) -> Weighted[tuple[Mention, ...]]:
        """The best two spans that do not overlap. Doubt about their edges is not doubt about the choice."""
        logits = self.scores["question_span_logits"]
        pairs = [
            (one * other, (first, second))
            for one, first in self.spans(self.question, logits[2:4])
            for other, second in self.spans(self.question, logits[4:6])
            if first.end <= second.start or second.end <= first.start
        ]
        return [(chance**0.25, pair) for chance, pair in self.prune(pairs)[:1]]

    def tagged(self) -> Weighted[tuple[Mention, ...]]:
        words = np.flatnonzero(self.passage.table[:, Column.STARTS_WORD])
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

    def picked(self, operand: Operand) -> Mention | None:
        bounds = self.bounds if operand.pick != "direct" else ()
        try:
            probe = Program("owner", (operand,), (self.question.span(0, 0),), bounds)
            return execute(probe, self.passage.text, self.question.text).anchors[0]
        except ImpossibleProgram:
            return None

    def owners_of(self, item: Mention | None) -> Weighted[Mention]:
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
