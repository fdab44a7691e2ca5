"""Writes a known program as the factors of `net_loss.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..net_locator import WORD_SLOTS
from ..net_loss import KIND_COLUMNS, KINDS
from ..net_pairs import NO_PREVIOUS, role_number
from ..program_choices import (
    EXTENTS,
    PICK_NAMES,
    SCALES,
    Operand,
    Program,
    askable_units,
    member_kind,
)
from ..program_errors import ImpossibleProgram, Refusal
from ..program_executor import chosen_places, execute
from ..program_items import RELATIONS, limit_kind
from ..program_operations import Operation, Slot, find_operation
from ..text_features import Feature, Role
from ..text_groups import GROUPS, entry, group_of
from ..text_passage import Place
from ..text_tokens import TokenizedText
from ..text_units import conversion

Factor = tuple[str, *tuple[int, ...]]
Derivation = list[Factor]


def choose(operation: Operation, operations: Sequence[str], scale: str = "") -> Derivation:
    factors: Derivation = [("operation", operations.index(operation.name))]
    return [*factors, ("scale", SCALES.index(scale))] if operation.is_amount else factors


def whole_set(slot: int, tokens: Sequence[int]) -> Derivation:
    return [("empty_set", slot), *(("member", slot, token) for token in dict.fromkeys(tokens))]


def counted_set(slot: int, tokens: Sequence[int], table: np.ndarray) -> Derivation:
    """Labels name a counted line or sentence by any of its words.

    Taught to mark just that word, a model spreads its chance over the line, and then counts too few.
    """
    members = list(dict.fromkeys(tokens))
    factors: Derivation = [("empty_set", slot)]
    for token in members:
        stretch = Feature.SENTENCE if table[token, Feature.ROLE] == Role.PROSE else Feature.BLOCK
        inside = table[:, stretch] == table[token, stretch]
        first, last = np.flatnonzero(inside)[[0, -1]].tolist()
        # The only member of a set, or one of several in a line, is a thing and not the line that holds it.
        is_entry = inside[members].sum() == 1 < len(members)
        factors.append(("member_within", slot, token, first, last) if is_entry else ("member", slot, token))
    return factors


def cue_factors(cues: dict[int, tuple[int, int]]) -> Derivation:
    """Each slot's cue names its own operand, and not another's."""
    return [("cue", slot, *span, int(span == cues[slot])) for slot in cues for span in set(cues.values())]


class ProgramFactors:
    """Raises `ImpossibleProgram` where a program names what the heads mask, such as the middle of a word."""

    def __init__(self, program: Program, passage: TokenizedText, question: TokenizedText) -> None:
        self.program, self.passage, self.question = program, passage, question
        self.operation, self.texts = find_operation(program.operation), (passage.text, question.text)

    def derivation(self, operations: Sequence[str]) -> Derivation:
        program = self.program
        factors = choose(self.operation, operations, program.scale)
        operands = enumerate(program.operands)
        factors += cue_factors(
            {slot: self.question.token_range(each.cue) for slot, each in operands if each.cue}
        )
        previous, sets = NO_PREVIOUS, 0
        for index, (operand, slot) in enumerate(zip(program.operands, self.operation.slots, strict=True)):
            if not slot.is_set:
                factors.append(("pick", index, PICK_NAMES.index(operand.pick)))
            if slot.is_set or operand.pick != "direct":
                factors += self.of_set(index, slot, operand)
                previous, sets = NO_PREVIOUS, sets + 1
            else:
                position = self.position(operand.items[0], slot.kind, index)
                factors.append(
                    ("direct", index, KINDS.index(slot.kind), position, role_number(slot), previous)
                )
                previous = position
        return [*factors, *self.of_bounds(sets), *self.of_unit(), *self.of_quotes()]

    def position(self, place: Place, kind: str, slot: int = 0) -> int:
        """The token that stands for a place; a question's are negative."""
        tokens = self.question if place.source == "question" else self.passage
        token = tokens.token_for(place, kind)
        is_word_elsewhere = kind == "word" and (place.source == "question" or slot >= WORD_SLOTS)
        if is_word_elsewhere or not tokens.table[token, KIND_COLUMNS[KINDS.index(kind)]]:
            raise ImpossibleProgram(f"no head can point at {tokens.text.quote(place)!r}")
        return -1 - token if place.source == "question" else token

    def of_set(self, index: int, slot: Slot, operand: Operand) -> Derivation:
        """Both ways of choosing a set are taught: token by token, and as the group that it is."""
        bounds, rows, members = self.program.bounds_of(index), operand.rows, list(operand.items)
        is_tested = bounds and not (rows and rows.relation == "passing")
        kind = member_kind(
            slot, operand.pick, limit_kind(self.question.text, bounds[0].limit) if is_tested else "word"
        )
        if rows and rows.relation != "passing":
            unbounded = Program("count", (replace(operand, pick="direct"),))
            members = chosen_places(unbounded, 0, *self.texts) or members
        if any(member.source == "question" for member in members):
            raise ImpossibleProgram("a set lies in the passage")
        tokens = [self.position(member, kind, index) for member in members]
        is_counted = slot.primitive == "size" and not bounds and index < WORD_SLOTS
        factors = counted_set(index, tokens, self.passage.table) if is_counted else whole_set(index, tokens)
        if rows is None:
            extents = [group for group in GROUPS if members and self.is_group(members, group, kind)] or [
                "tokens"
            ]
            return [*factors, ("extent", index, sum(1 << EXTENTS.index(extent) for extent in extents))]
        if index >= WORD_SLOTS:
            raise ImpossibleProgram("only the first two operands can filter rows")
        cell = self.passage.token_for(rows.cell, "word")
        return [
            *factors,
            ("extent", index, 1 << EXTENTS.index(rows.relation)),
            ("row_filter", index, cell, rows.relation != "passing"),
        ]

    def is_group(self, members: list[Place], group: str, kind: str) -> bool:
        text = self.passage.text
        whole = group_of(text, members[0], group, kind)
        if len(whole) != len(members) or len(whole) < 2:
            return False
        if kind == "word" and group != "run":
            return {entry(text, member) for member in members} == set(whole)
        return {self.passage.token_for(each, kind) for each in members} == {
            self.passage.token_for(each, kind) for each in whole
        }

    def of_bounds(self, sets: int) -> Iterator[Factor]:
        if sets:
            yield ("no_bounds",)
        for bound in self.program.bounds if sets else ():
            token = -1 - self.position(bound.limit, limit_kind(self.question.text, bound.limit))
            yield "bound", 1 + list(RELATIONS).index(bound.relation), token
            if sets > 1 and (bound.slot or 0) < WORD_SLOTS:
                yield "scope", 0 if bound.slot is None else 1 + bound.slot, token

    def of_unit(self) -> Iterator[Factor]:
        """Naming the unit that the answer has anyway counts as asking for it."""
        asked = self.question.text
        if not self.operation.is_amount or not asked.unit_names:
            return
        try:
            unit = execute(replace(self.program, unit=None, scale=""), *self.texts).unit
        except Refusal:
            return
        named = askable_units(unit, asked)
        same = [
            place
            for place in named
            if unit and (name := asked.unit_name_at(place)) and conversion(unit, name.name) == 1
        ]
        wanted = self.program.unit or next(iter(same), None)
        for place in named:
            yield "unit", self.question.token_at(place.start), place == wanted

    def of_quotes(self) -> Derivation:
        program, head = self.program, self.operation.quotes
        tokens = self.question if head in ("options", "question_span") else self.passage
        if any(span.source != tokens.source for span in program.spans):
            raise ImpossibleProgram(f"these spans must lie in the {tokens.source}")
        spans = [tokens.token_range(span) for span in program.spans]
        if head in ("passage_span", "evidence"):
            return [("span", *span) for span in spans[:1]]
        if head == "tagged_spans":
            return [("untagged",), *(("tagged", *span) for span in dict.fromkeys(spans))]
        if head in ("question_span", "options"):
            return [("question_span", role, *span) for role, span in enumerate(spans, head == "options")]
        if head in ("owner", "owners"):
            items = program.operands[0].items if head == "owners" else chosen_places(program, 0, *self.texts)
            return [
                ("owned_by_item", self.position(item, "word"), *span)
                for item, span in zip(items, spans, strict=True)
            ]
        return [("tally", program.tally)] if head == "tally" else []
