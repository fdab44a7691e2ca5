"""Proposes operands from the pointer, pick, set and threshold scores."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from .decoding_beam import Beam, Weighted, remembered, softmax
from .net_locator import WORD_SLOTS
from .net_pairs import ROLE_SIZE, pair_relations, role_number
from .program_choices import EXTENTS, PICK_NAMES, ROW_FILTERS, Bound, Operand, RowFilter, member_kind
from .program_items import RELATIONS, limit_kind
from .program_operations import Operation, Slot
from .text_features import Feature, Role
from .text_groups import beside, entry, group_of
from .text_passage import Place
from .text_tokens import TokenizedText

_NAME = re.compile(r"(?:\s{1,2}[A-Z](?:[a-z]|['’][A-Z])\w*(?:-\w+)*)+")
_DOUBTFUL_MEMBERS = 5


def place_at(text: TokenizedText, token: int, kind: str) -> Place:
    value = text.numbers[token] if kind == "number" else text.dates.get(token) or text.numbers.get(token)
    if value:
        return Place(text.source, value.start, value.end)
    word, plain = text.span(token, text.word_end(token)), text.text.layout.plain
    # The network points at a name's first word; the evidence is the whole name.
    block = text.text.layout.block_at(word.start)
    rest = (
        _NAME.match(plain, word.end, block.end if block else word.end)
        if plain[word.start].isupper()
        else None
    )
    return Place(word.source, word.start, rest.end()) if rest else word


class OperandDecoder:
    def __init__(
        self, scores: dict[str, np.ndarray], passage: TokenizedText, question: TokenizedText, beam: Beam
    ) -> None:
        self.scores, self.passage, self.question, self.beam = scores, passage, question, beam

    def tuples(self, operation: Operation) -> Weighted[tuple[Operand, ...]]:
        tuples: Weighted[tuple[Operand, ...]] = [(1.0, ())]
        for index, slot in enumerate(operation.slots):
            extended = [
                (chance * share, (*operands, operand))
                for chance, operands in tuples
                for share, operand in self.operands(index, slot, _last_item(operation, operands))
                if operand not in operands or not operand.items or len(self.bounds) > 1
            ]
            tuples = self.beam.prune(extended, 3)
        return tuples

    @remembered
    def operands(self, index: int, slot: Slot, previous: Place | None) -> Weighted[Operand]:
        if slot.is_set:
            return self.sets(index, slot, "direct")
        found: Weighted[Operand] = []
        for chance, number in self.likeliest("pick_logits", index):
            pick = PICK_NAMES[number]
            chosen = (
                self.pointed_at(index, slot, previous) if pick == "direct" else self.sets(index, slot, pick)
            )
            found += [(chance * share, operand) for share, operand in chosen]
        return self.beam.prune(found, 2)

    @remembered
    def likeliest(self, head: str, index: int) -> Weighted[int]:
        return self.beam.likeliest(softmax(self.scores[head][index]))

    def pointed_at(self, index: int, slot: Slot, previous: Place | None) -> Weighted[Operand]:
        if not any(map(len, self.targets(slot.kind))):
            return []
        logits = self.pointer_logits(index, slot)
        if previous:
            weights = (
                self.scores["role_weights"][role_number(slot), ROLE_SIZE:] + self.scores["pair_logits"][index]
            )
            logits = logits + weights @ self.relations(slot.kind, previous)
        return [
            (chance, self.target(slot.kind, number))
            for chance, number in self.beam.likeliest(softmax(logits))
        ]

    @remembered
    def targets(self, kind: str) -> tuple[np.ndarray, np.ndarray]:
        """The tokens that a slot can point at, in the passage and then in the question."""
        in_question = [] if kind == "word" else self.question.tokens_of(kind)
        return np.array(self.passage.tokens_of(kind), np.intp), np.array(in_question, np.intp)

    @remembered
    def target(self, kind: str, number: int) -> Operand:
        in_passage, in_question = self.targets(kind)
        if number < len(in_passage):
            return Operand((place_at(self.passage, int(in_passage[number]), kind),))
        return Operand((place_at(self.question, int(in_question[number - len(in_passage)]), kind),))

    @remembered
    def pointer_logits(self, index: int, slot: Slot) -> np.ndarray:
        scores, (in_passage, in_question) = self.scores, self.targets(slot.kind)
        role = scores["role_weights"][role_number(slot), :ROLE_SIZE]
        own = scores["pointer_logits"][index][in_passage] + role @ scores["role_keys"][index][:, in_passage]
        return np.concatenate([own, scores["question_pointer_logits"][index][in_question]])

    @remembered
    def relations(self, kind: str, previous: Place) -> np.ndarray:
        """[relations, targets]: how each target stands to the operand before."""
        in_passage, in_question = self.targets(kind)
        text = self.passage if previous.source == "context" else self.question
        rows = np.concatenate([self.passage.table[in_passage], self.question.table[in_question]])
        return np.array(pair_relations(rows, text.table[text.token_for(previous, "word")]))

    @remembered
    def sets(self, index: int, slot: Slot, pick: str) -> Weighted[Operand]:
        """The chance of an extent that the passage lacks goes to choosing token by token."""
        tested = limit_kind(self.question.text, self.bounds[0].limit) if self.bounds else "word"
        found: Weighted[Operand] = []
        by_token = 1.0
        for chance, number in self.likeliest("extent_logits", index):
            kind = member_kind(slot, pick, "word" if EXTENTS[number] == "passing" else tested)
            if number and (groups := self.groups(index, EXTENTS[number], kind)):
                found += [(chance * share, operand) for share, operand in groups]
                by_token -= chance
        found += [
            (by_token * share, operand)
            for share, operand in self.token_sets(index, member_kind(slot, pick, tested))
        ]
        return [
            (chance, Operand(each.items, pick, rows=each.rows)) for chance, each in self.beam.prune(found, 3)
        ]

    @remembered
    def groups(self, index: int, extent: str, kind: str) -> Weighted[Operand]:
        """Pointing at any member chooses its whole group, however large."""
        tokens, _ = self.targets(kind)
        if not len(tokens):
            return []
        # The likeliest few members stand for all, so that a long column is as sure as a short one.
        likeliest = self.beam.likeliest(softmax(self.scores["member_logits"][index][tokens]), 3)
        total = sum(chance for chance, _ in likeliest)
        groups: dict[tuple[Place, ...], float] = defaultdict(float)
        for chance, number in likeliest:
            members = self.group(int(tokens[number]), extent, kind)
            groups[members] += chance / total
        return [
            (chance * share, Operand(members, rows=rows))
            for members, chance in groups.items()
            if members
            for share, rows in (
                self.row_filters(index, extent, members[0]) if extent in ROW_FILTERS else [(1.0, None)]
            )
        ]

    @remembered
    def group(self, token: int, extent: str, kind: str) -> tuple[Place, ...]:
        place, is_filtered = place_at(self.passage, token, kind), extent in ROW_FILTERS
        return group_of(self.passage.text, place, "column" if is_filtered else extent, kind, is_filtered)

    @remembered
    def row_filters(self, index: int, relation: str, member: Place) -> Weighted[RowFilter | None]:
        if index >= WORD_SLOTS or (relation == "passing" and not self.bounds):
            return []
        text, table = self.passage.text, self.passage.table
        in_table = table[:, Feature.TABLE] == table[self.passage.token_at(member.start), Feature.TABLE]
        tokens = np.flatnonzero(
            in_table & ((table[:, Feature.ROLE] != Role.HEADER) | (relation == "passing"))
        )
        chances = softmax(self.scores["filter_logits"][index, tokens])
        pooled: dict[object, tuple[float, RowFilter | None]] = {}
        for chance, number in self.beam.likeliest(chances, 8):
            cell = entry(text, self.passage.span(tokens[number], tokens[number]))
            key = (beside(text, member, cell), relation == "passing" or text.quote(cell).casefold())
            so_far, rows = pooled.get(key, (0.0, RowFilter(relation, cell)))
            pooled[key] = so_far + chance, rows
        return self.beam.prune(list(pooled.values()))

    @remembered
    def token_sets(self, index: int, kind: str) -> Weighted[Operand]:
        """The likeliest set, and those that differ from it in its least certain members."""
        tokens, _ = self.targets(kind)
        logits = self.scores["member_logits"][index][tokens]
        variants: Weighted[frozenset[int]] = [(1.0, frozenset(tokens[logits > 0].tolist()))]
        for number in np.argsort(np.abs(logits), kind="stable")[:_DOUBTFUL_MEMBERS].tolist():
            odds, doubtful = math.exp(-abs(float(logits[number]))), {int(tokens[number])}
            variants = [(chance / (1 + odds), members) for chance, members in variants]
            variants += [(chance * odds, members ^ doubtful) for chance, members in variants]
        return [
            (chance, Operand(self.members(members, kind))) for chance, members in self.beam.prune(variants, 3)
        ]

    def members(self, tokens: frozenset[int], kind: str) -> tuple[Place, ...]:
        distinct: dict[object, Place] = {}
        for token in sorted(tokens):
            distinct.setdefault(*self.member(token, kind))
        return tuple(distinct.values())

    @remembered
    def member(self, token: int, kind: str) -> tuple[object, Place]:
        """Its identity and place. A name told twice in a block is one member, as are two words of a cell."""
        item, row = place_at(self.passage, token, kind), self.passage.table[token].tolist()
        if row[Feature.TABLE] and kind == "word":
            return (row[Feature.BLOCK], row[Feature.COLUMN]), item
        words = self.passage.text.quote(item).replace("’", "'")
        is_name = words[:2].istitle() and token not in self.passage.numbers
        return (row[Feature.BLOCK], words) if is_name else item, item

    @cached_property
    def bounds(self) -> tuple[Bound, ...]:
        relations, bounds = ("", *RELATIONS), []
        for token in sorted({*self.question.numbers, *self.question.dates}):
            if relation := relations[self.scores["bound_logits"][:, token].argmax()]:
                scope = int(self.scores["scope_logits"][:, token].argmax())
                bounds.append(
                    Bound(relation, place_at(self.question, token, "word"), scope - 1 if scope else None)
                )
        return tuple(bounds)

    def bounds_for(self, operation: Operation, operands: tuple[Operand, ...]) -> tuple[Bound, ...]:
        if not operands or not self.bounds:
            return ()
        pairs = zip(operation.slots, operands, strict=True)
        sets = sum(slot.is_set or operand.pick != "direct" for slot, operand in pairs)
        return self.bounds if sets > 1 else tuple(replace(bound, slot=None) for bound in self.bounds) * sets


def _last_item(operation: Operation, operands: tuple[Operand, ...]) -> Place | None:
    is_single = operands and operands[-1].pick == "direct" and not operation.slots[len(operands) - 1].is_set
    return operands[-1].items[0] if is_single else None
