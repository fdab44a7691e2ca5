"""Proposes operands from the pointer, pick, set and threshold scores."""

import math
import re
from dataclasses import replace
from functools import cached_property

import numpy as np

from .decoding_beam import Beam, Weighted, softmax
from .program_choices import PICK_NAMES, PICKS, RELATIONS, Bound, Operand, Place
from .program_operations import SET_KINDS, Operation
from .text_tokens import Feature, TokenizedText

_NAME = re.compile(r"(?:\s{1,2}[A-Z](?:[a-z]|['’][A-Z])\w*(?:-\w+)*)+")


def _tokens_of(text: TokenizedText, kind: str) -> list[int]:
    if kind in ("number", "date"):
        return list(text.numbers if kind == "number" else text.dates)
    return np.flatnonzero(text.table[:, Feature.STEM]).tolist()


def mention_at(text: TokenizedText, token: int, kind: str) -> Place:
    value = text.numbers[token] if kind == "number" else text.dates.get(token) or text.numbers.get(token)
    if value:
        return Place(text.source, value.start, value.end)
    word = text.span(token, text.word_end(token))
    # The network points at a name's first word; the evidence is the whole name.
    rest = _NAME.match(text.text.string, word.end) if text.text.string[word.start].isupper() else None
    return replace(word, end=rest.end()) if rest else word


class OperandDecoder:
    def __init__(
        self, scores: dict[str, np.ndarray], passage: TokenizedText, question: TokenizedText, beam: Beam
    ) -> None:
        self.scores, self.passage, self.question, self.beam = scores, passage, question, beam
        self.known_operands: dict[tuple[int, str], Weighted[Operand]] = {}

    def tuples(self, operation: Operation) -> Weighted[tuple[Operand, ...]]:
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
                if operand not in operands or not operand.items
            ]
            tuples = self.beam.prune(extended, 3)
        return tuples

    def single(self, slot: int, kind: str) -> Weighted[Operand]:
        operands: Weighted[Operand] = []
        for chance, index in self.beam.likeliest(softmax(self.scores["pick_logits"][slot])):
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
        return self.beam.prune(operands, 2)

    def pointed_at(self, slot: int, kind: str) -> Weighted[Place]:
        in_passage = _tokens_of(self.passage, kind)
        in_question = [] if kind == "word" else _tokens_of(self.question, kind)
        logits = np.concatenate(
            [
                self.scores["pointer_logits"][slot, in_passage],
                self.scores["question_pointer_logits"][slot, in_question],
            ]
        )
        return [
            (chance, mention_at(self.passage, in_passage[index], kind))
            if index < len(in_passage)
            else (chance, mention_at(self.question, in_question[index - len(in_passage)], kind))
            for chance, index in (self.beam.likeliest(softmax(logits)) if len(logits) else [])
        ]

    def sets(self, slot: int, kind: str) -> Weighted[Operand]:
        """The likeliest set, and those that differ from it in its least certain members."""
        tokens = _tokens_of(self.passage, "number" if self.bounds else kind.removesuffix("s"))
        logits = self.scores["member_logits"][slot, tokens]
        certain = {tokens[index] for index in np.flatnonzero(logits > 0).tolist()}
        doubtful = np.argsort(np.abs(logits), kind="stable")[:5].tolist()
        variants: Weighted[frozenset[int]] = [(1.0, frozenset(certain))]
        for index in doubtful:
            odds = math.exp(-abs(float(logits[index])))
            variants = [(chance / (1 + odds), members) for chance, members in variants]
            variants += [(chance * odds, members ^ {tokens[index]}) for chance, members in variants]
        return [
            (chance, Operand(self.members(members, kind))) for chance, members in self.beam.prune(variants, 3)
        ]

    def members(self, tokens: frozenset[int], kind: str) -> tuple[Place, ...]:
        """Two mentions of one name are one member."""
        distinct: dict[object, Place] = {}
        for token in sorted(tokens):
            item = mention_at(self.passage, token, kind.removesuffix("s"))
            words = " ".join(self.passage.text.string[item.start : item.end].replace("’", "'").split())
            is_name = words[:2].istitle() and token not in self.passage.numbers
            distinct.setdefault(words if is_name else item, item)
        return tuple(distinct.values())

    @cached_property
    def bounds(self) -> tuple[Bound, ...]:
        relations = ("", *RELATIONS)
        chosen = (
            (relations[self.scores["bound_logits"][:, token].argmax()], token)
            for token in self.question.numbers
        )
        return tuple(
            Bound(relation, mention_at(self.question, token, "number"))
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
