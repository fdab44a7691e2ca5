"""Evaluates a program's tree exactly, and gathers its answer, evidence and working."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any

from .program_calendar import spell_date
from .program_choices import Program, operand_tree, program_tree
from .program_errors import ImpossibleProgram, Refusal
from .program_items import Item
from .program_operations import find_operation
from .program_primitives import ON_INSTANTS, PRIMITIVES, SCALE_SIZES
from .program_quantities import EXACT, Quantity, spell_number
from .program_reconciling import over_asked_period, per_one, reconciled
from .program_tree import Node, nodes
from .program_working import Term, explain
from .text_display import display_quantity, display_rate
from .text_passage import Place, Text
from .text_wording import label_end, worded_amount, worded_time

# Multiplying by this or more (7, 12, 60) is usually a change of unit that the formula does not name.
_SMALLEST_CONVERSION = 7


@dataclass(frozen=True)
class Result:
    """`place` is set for an answer read straight from the context. `anchors` are the single operands.

    `working` is the explanation, or the evaluated tree to write it from: most answers are never shown.
    """

    spans: tuple[str, ...]
    type: str
    working: Term | str
    evidence: tuple[Place, ...] = ()
    place: Place | None = None
    anchors: tuple[Place, ...] = ()
    unit: str | None = None
    display: str = ""
    is_refusal: bool = False

    @property
    def explanation(self) -> str:
        with localcontext(EXACT):
            return self.working if isinstance(self.working, str) else explain(self.working)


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
        return over_asked_period(self.evaluate(self.tree, ""), self.texts["question"])

    @cached_property
    def scales_by_hand(self) -> bool:
        """Whether the formula divides or has a constant, and so may itself see to the 100 of "per 100 g"."""
        return any(
            node.primitive in ("divide", "rate") or any(isinstance(each, int) for each in node.arguments)
            for node in nodes(self.tree)
        )

    def result(self) -> Result:
        self.attach_owners()
        term = self.answer()
        kind = find_operation(self.program.operation).gives
        operands = list(_operands(term))
        evidence = [item.place for each in operands for item in each.items]
        anchors = tuple(each.items[0].place for each in operands if each.kind in ("number", "date", "word"))
        result = Result((), "none", term, tuple(dict.fromkeys(evidence)), None, anchors)
        present = {"number": self.number, "date": self.date, "quotes": self.quotes, "truth": self.truth}
        return present[kind](term, result) if kind in present else result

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
            if primitive.name == "multiply" and not self.scales_by_hand:
                terms = per_one(terms)
            primitive, terms = reconciled(primitive, terms)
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

    def is_instant(self, tree: Any) -> bool:
        """A bare year is the number that it looks like."""
        date = self.texts[tree.source].date_at(tree) if isinstance(tree, Place) else None
        return date is not None and (date.month is not None or date.seconds is not None)

    def straight_place(self, result: Result) -> Place | None:
        """The place of a value that the program only reads."""
        is_read = self.program.operation in ("number", "date", "day", "time", "year")
        return result.anchors[0] if is_read and result.anchors[0].source == "context" else None

    def number(self, term: Term, result: Result) -> Result:
        value, unit, scale = term.value.rounded(), term.value.unit, self.program.scale[1:]
        place = self.straight_place(result)
        context = self.texts["context"]
        written = context.number_at(place) if place else None
        if written and (end := label_end(context.layout.plain, written)):
            label = Item(Place("context", written.start, end), context)
            read = replace(result, working=f'read "{label.words}"', evidence=())
            return self.quotes(Term([label], "quotes"), read)
        full_value = value * SCALE_SIZES.get(scale, 1)
        # Arithmetic can leave a stale period behind, so only a rate that is read or converted shows its own.
        is_converted = term.primitive is not None and term.primitive.name in ("convert_rate", "restate")
        rates: tuple[str, ...] = (
            term.value.rates if unit and (is_converted or self.program.operation == "number") else ()
        )
        display = (
            display_rate(full_value, unit, *rates) if len(rates) == 1 else display_quantity(full_value, unit)
        )
        if written and written.value == term.value.value and not self.program.unit:
            display = worded_amount(context.layout.plain, written, display)
        return replace(
            result,
            spans=(spell_number(value),),
            type="number",
            place=Place("context", written.start, written.end)
            if written and written.value == full_value
            else None,
            unit=f"{scale} {unit}".strip() or None,
            display=display,
        )

    def date(self, term: Term, result: Result) -> Result:
        date, answer, place = term.value, spell_date(term.value), self.straight_place(result)
        if place:
            place = Place("context", date.start, date.end)
            if date.rival and date.day:
                # Quoting an ambiguous date is right under either reading.
                answer = self.texts["context"].quote(place)
                result = replace(result, working=f'read "{answer}"')
        is_time = date.seconds is not None and date.month is None
        display, plain = answer, self.texts["context"].layout.plain
        if place and date.seconds is not None and not date.rival:
            display = worded_time(plain, self.texts["context"].date_at(place) or date, answer)
        return replace(
            result, spans=(answer,), type="time" if is_time else "date", place=place, display=display
        )

    def truth(self, term: Term, result: Result) -> Result:
        answer = "yes" if term.value else "no"
        return replace(result, spans=(answer,), type="boolean", display=answer)

    def quotes(self, term: Term, result: Result) -> Result:
        distinct: dict[str, Item] = {}
        for item in term.value:
            distinct.setdefault(item.words.lower(), item)
        kept = [item for words, item in distinct.items() if words]
        if not kept:
            raise ImpossibleProgram("there is no span")
        places, spans = [item.place for item in kept], tuple(item.words for item in kept)
        return replace(
            result,
            spans=spans,
            type="span" if len(kept) == 1 else "spans",
            evidence=tuple(dict.fromkeys([*result.evidence, *places])),
            place=places[0] if len(kept) == 1 and places[0].source == "context" else None,
            display=", ".join(spans),
        )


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


def _operands(term: Term, is_narrowed: bool = False) -> Iterator[Term]:
    """The terms whose places are evidence. What a filter removes is none, nor is an option that loses."""
    name = term.primitive.name if term.primitive else ""
    if name == "pick":
        yield from _operands(term.terms[0])
    if term.items and not is_narrowed:
        yield term
    if name in ("keep", "where"):
        yield from _operands(term.terms[0], is_narrowed=True)
        yield replace(term.terms[2], kind="limit")
    elif name != "pick":
        for each in term.terms[: 2 if name.endswith("_option") else None]:
            yield from _operands(each)
