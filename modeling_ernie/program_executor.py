"""Evaluates a program's tree exactly."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any

from .program_calendar import elapsed, spell_date
from .program_choices import Program, operand_tree, program_tree
from .program_errors import ImpossibleProgram, Refusal
from .program_items import Item
from .program_operations import find_operation
from .program_primitives import ON_INSTANTS, PRIMITIVES
from .program_quantities import EXACT, Quantity
from .program_reconciling import per_asked_unit, per_one, reconciled
from .program_results import Result, result_of
from .program_rows import refuse_tie, widened
from .program_tree import Node, nodes
from .program_working import Term
from .text_dates import Date
from .text_passage import Place, Text

# Multiplying by this or more (7, 12, 60) is usually a change of unit that the formula does not name.
_SMALLEST_CONVERSION = 7


def execute(program: Program, context: Text, question: Text) -> Result:
    """Computes a program's answer. Raises `ImpossibleProgram`, or its `Refusal`, where there is none."""
    with _exactly():
        execution = _Execution(program, context, question)
        result = execution.result()
        if execution.ambiguous and result.place is None:
            rival = _Execution(program, context, question, reads_rival=True).result()
            if rival.spans != result.spans:
                raise Refusal(_ambiguity(execution.ambiguous[0]))
        return result


@contextmanager
def _exactly() -> Iterator[None]:
    try:
        with localcontext(EXACT):
            yield
    except ArithmeticError as error:
        raise ImpossibleProgram("division by zero") from error


def value_of(program: Program, context: Text, question: Text) -> Any:
    """The value of a program's tree, for a search that needs no working."""
    with _exactly():
        return _Execution(program, context, question).answer().value


def chosen_places(program: Program, slot: int, context: Text, question: Text) -> list[Place]:
    """The item that an operand arrives at, or the members of its set that pass the filters."""
    is_set = find_operation(program.operation).slots[slot].is_set
    execution = _Execution(program, context, question)
    value = execution.evaluate(operand_tree(program, slot, is_set), "words" if is_set else "word").value
    return [item.place for item in (value if is_set else [value])]


def _ambiguity(item: Item) -> str:
    readings = [spell_date(replace(item, reads_rival=reads).date) for reads in (False, True)]
    return (
        f'the date "{item.words}" is ambiguous: it may be {readings[0]} or {readings[1]}, '
        "and the answer depends on which (set day_first, or pass --day-first or --month-first)"
    )


class _Execution:
    def __init__(self, program: Program, context: Text, question: Text, reads_rival: bool = False) -> None:
        self.program, self.reads_rival = program, reads_rival
        self.texts = {"context": context, "question": question}
        self.ambiguous: list[Item] = []
        self.owners: dict[Place, Item] = {}

    @cached_property
    def tree(self) -> Node:
        return program_tree(self.program, self.texts["question"])

    def answer(self) -> Term:
        return per_asked_unit(self.evaluate(self.tree, ""), self.texts["question"])

    def result(self) -> Result:
        self.attach_owners()
        return result_of(self.answer(), self.program, self.texts["context"])

    def attach_owners(self) -> None:
        program = self.program
        head = find_operation(program.operation).quotes
        if head in ("owner", "owners"):
            owned = (
                program.operands[0].items
                if head == "owners"
                else chosen_places(program, 0, *self.texts.values())
            )
            if len(owned) != len(program.spans):
                raise ImpossibleProgram("every item needs one owner")
            self.owners = {
                place: self.item(span).uncut for place, span in zip(owned, program.spans, strict=True)
            }

    def item(self, place: Place) -> Item:
        item = Item(place, self.texts[place.source], self.reads_rival, self.owners.get(place))
        if (date := item.text.date_at(place)) and date.rival:
            self.ambiguous.append(item)
        return item

    def evaluate(self, tree: Any, kind: str) -> Term:
        """The tree's value as the `kind` that its parent takes."""
        if isinstance(tree, Node):
            primitive = PRIMITIVES[tree.primitive]
            if primitive.name in ON_INSTANTS and all(map(self.is_instant, tree.arguments)):
                primitive = ON_INSTANTS[primitive.name]
            if primitive.name in ("forwards", "backwards") and self.is_instant(tree.arguments[1]):
                raise ImpossibleProgram("a part of a date is no period")
            terms = [self.evaluate(*pair) for pair in zip(tree.arguments, primitive.takes, strict=True)]
            if primitive.name == "elapsed":
                terms[2] = Term(self.counted_unit(*(term.value for term in terms)), "name")
            if primitive.name == "multiply" and not find_operation(self.program.operation).scales_by_hand:
                terms = per_one(terms)
            primitive, terms = reconciled(*widened(primitive, terms, self.texts["question"]))
            if primitive.name in ("larger_option", "smaller_option"):
                refuse_tie(*terms[:2])
            value = primitive.evaluate(*(term.value for term in terms))
            if primitive.name in ("multiply", "divide"):
                value = _without_stale_unit(value, tree)
            return _as_kind(Term(value, primitive.gives, primitive, terms), kind)
        if isinstance(tree, Place):
            return _as_kind(Term(self.item(tree), "word"), kind)
        if isinstance(tree, tuple):
            items = [self.item(place).uncut if kind == "quotes" else self.item(place) for place in tree]
            return _as_kind(Term(items, "words"), kind)
        return Term(Quantity(Decimal(tree)), "number") if isinstance(tree, int) else Term(tree, "name")

    def counted_unit(self, first: Date, second: Date, unit: str) -> str:
        """The unit in which to count between two dates, where the operation's own would mislead."""
        asked = [named.name for named in self.texts["question"].unit_names]
        if unit in ("second", "minute") and unit not in asked and first.seconds is None:
            return "day" if self.tree.primitive == "elapsed" else unit
        if unit != "day":
            return unit
        is_asked = [name for name in asked if name in ("day", "business_day")][:1] == ["business_day"]
        if first.year is None and second.year is None:
            # The weekends are unknown. Calendar days stand in, unless they are sure to be the wrong count.
            return "business_day" if is_asked and elapsed(first, second, "week") else unit
        return "business_day" if is_asked or "business_day" in self.operand_units() else unit

    def operand_units(self) -> set[str]:
        places = [each for node in nodes(self.tree) for each in node.arguments if isinstance(each, Place)]
        return {number.unit for each in places if (number := self.texts[each.source].number_at(each))}

    def is_instant(self, tree: Any) -> bool:
        """A bare year is the number that it looks like."""
        date = self.texts[tree.source].date_at(tree) if isinstance(tree, Place) else None
        return date is not None and (date.month is not None or date.seconds is not None)


def _without_stale_unit(value: Quantity, tree: Node) -> Quantity:
    converts = any(isinstance(each, int) and each >= _SMALLEST_CONVERSION for each in tree.arguments)
    return replace(value, units=()) if converts and value.unit and value.dimension != "money" else value


def _as_kind(term: Term, kind: str) -> Term:
    """Reads the number or date at a place, where that is what is wanted of it."""
    if term.kind == "word":
        item = term.value
        value = item.number if kind == "number" else item.date if kind == "date" else item
        return Term(value, kind, term.primitive, term.terms, [item])
    if term.kind == "words":
        value = [item.number for item in term.value] if kind in ("numbers", "terms") else term.value
        if not value and kind == "numbers":
            raise ImpossibleProgram("the set is empty")
        if kind == "terms":
            value = [Quantity(number.value) for number in value]
        return Term(value, kind, term.primitive, term.terms, term.value)
    return term
