"""Proposes operands from the pointer, pick, set and threshold scores."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from .decoding_beam import Beam, Weighted, softmax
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
    return replace(word, end=rest.end()) if rest else word


class OperandDecoder:
    def __init__(
        self, scores: dict[str, np.ndarray], passage: TokenizedText, question: TokenizedText, beam: Beam
    ) -> None:
        self.scores, self.passage, self.question, self.beam = scores, passage, question, beam
        self.known_operands: dict[tuple[int, Slot, Place | None], Weighted[Operand]] = {}
        self.known_sets: dict[tuple[int, Slot, str], Weighted[Operand]] = {}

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

    def operands(self, index: int, slot: Slot, previous: Place | None) -> Weighted[Operand]:
        if slot.is_set:
            return self.sets(index, slot, "direct")
        if (index, slot, previous) not in self.known_operands:
            found: Weighted[Operand] = []
            for chance, number in self.beam.likeliest(softmax(self.scores["pick_logits"][index])):
                pick = PICK_NAMES[number]
                chosen = (
                    self.pointed_at(index, slot, previous)
                    if pick == "direct"
                    else self.sets(index, slot, pick)
                )
                found += [(chance * share, operand) for share, operand in chosen]
            self.known_operands[index, slot, previous] = self.beam.prune(found, 2)
        return self.known_operands[index, slot, previous]

    def pointed_at(self, index: int, slot: Slot, previous: Place | None) -> Weighted[Operand]:
        scores, kind = self.scores, slot.kind
        in_passage = self.passage.tokens_of(kind)
        in_question = [] if kind == "word" else self.question.tokens_of(kind)
        if not in_passage and not in_question:
            return []
        role, weights = np.split(scores["role_weights"][role_number(slot)], [ROLE_SIZE])
        own = scores["pointer_logits"][index, in_passage] + role @ scores["role_keys"][index][:, in_passage]
        logits = np.concatenate([own, scores["question_pointer_logits"][index, in_question]])
        if previous:
            text = self.passage if previous.source == "context" else self.question
            rows = np.concatenate([self.passage.table[in_passage], self.question.table[in_question]])
            relations = pair_relations(rows, text.table[text.token_for(previous, "word")])
            logits = logits + (weights + scores["pair_logits"][index]) @ np.stack(relations)
        tokens = [*in_passage, *in_question]
        return [
            (
                chance,
                Operand(
                    (
                        place_at(
                            self.passage if number < len(in_passage) else self.question, tokens[number], kind
                        ),
                    )
                ),
            )
            for chance, number in self.beam.likeliest(softmax(logits))
        ]

    def sets(self, index: int, slot: Slot, pick: str) -> Weighted[Operand]:
        """The chance of an extent that the passage lacks goes to choosing token by token."""
        if (index, slot, pick) not in self.known_sets:
            tested = limit_kind(self.question.text, self.bounds[0].limit) if self.bounds else "word"
            found: Weighted[Operand] = []
            by_token = 1.0
            for chance, number in self.beam.likeliest(softmax(self.scores["extent_logits"][index])):
                kind = member_kind(slot, pick, "word" if EXTENTS[number] == "passing" else tested)
                if number and (groups := self.groups(index, EXTENTS[number], kind)):
                    found += [(chance * share, operand) for share, operand in groups]
                    by_token -= chance
            found += [
                (by_token * share, operand)
                for share, operand in self.token_sets(index, member_kind(slot, pick, tested))
            ]
            self.known_sets[index, slot, pick] = [
                (chance, replace(operand, pick=pick)) for chance, operand in self.beam.prune(found, 3)
            ]
        return self.known_sets[index, slot, pick]

    def groups(self, index: int, extent: str, kind: str) -> Weighted[Operand]:
        """Pointing at any member chooses its whole group, however large."""
        tokens, text = self.passage.tokens_of(kind), self.passage.text
        if not tokens:
            return []
        chances = softmax(self.scores["member_logits"][index, tokens])
        # The likeliest few members stand for all, so that a long column is as sure as a short one.
        likeliest = self.beam.likeliest(chances, 3)
        groups: Counter[tuple[Place, ...]] = Counter()
        for chance, number in likeliest:
            members = group_of(
                text,
                place_at(self.passage, tokens[number], kind),
                "column" if extent in ROW_FILTERS else extent,
                kind,
            )
            groups[members] += chance / sum(each for each, _ in likeliest)  # type: ignore[assignment]
        return [
            (chance * share, Operand(members, rows=rows))
            for members, chance in groups.items()
            if members
            for share, rows in (
                self.row_filters(index, extent, members[0]) if extent in ROW_FILTERS else [(1.0, None)]
            )
        ]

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

    def token_sets(self, index: int, kind: str) -> Weighted[Operand]:
        """The likeliest set, and those that differ from it in its least certain members."""
        tokens = self.passage.tokens_of(kind)
        logits = self.scores["member_logits"][index, tokens]
        certain = {tokens[number] for number in np.flatnonzero(logits > 0).tolist()}
        variants: Weighted[frozenset[int]] = [(1.0, frozenset(certain))]
        for number in np.argsort(np.abs(logits), kind="stable")[:_DOUBTFUL_MEMBERS].tolist():
            odds = math.exp(-abs(float(logits[number])))
            variants = [(chance / (1 + odds), members) for chance, members in variants]
            variants += [(chance * odds, members ^ {tokens[number]}) for chance, members in variants]
        return [
            (chance, Operand(self.members(members, kind))) for chance, members in self.beam.prune(variants, 3)
        ]

    def members(self, tokens: frozenset[int], kind: str) -> tuple[Place, ...]:
        """Two mentions of one name in prose are one member, and so are two words of one cell."""
        distinct: dict[object, Place] = {}
        for token in sorted(tokens):
            item, row = place_at(self.passage, token, kind), self.passage.table[token]
            words = self.passage.text.quote(item).replace("’", "'")
            is_name = words[:2].istitle() and token not in self.passage.numbers
            key = (row[Feature.BLOCK] * (row[Feature.ROLE] != Role.PROSE), words) if is_name else item
            distinct.setdefault(
                (row[Feature.BLOCK], row[Feature.COLUMN]) if row[Feature.TABLE] and kind == "word" else key,
                item,
            )
        return tuple(distinct.values())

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
        pairs = zip(operation.slots, operands, strict=True)
        sets = sum(slot.is_set or operand.pick != "direct" for slot, operand in pairs)
        return self.bounds if sets > 1 else tuple(replace(bound, slot=None) for bound in self.bounds) * sets


def _last_item(operation: Operation, operands: tuple[Operand, ...]) -> Place | None:
    is_single = operands and operands[-1].pick == "direct" and not operation.slots[len(operands) - 1].is_set
    return operands[-1].items[0] if is_single else None
