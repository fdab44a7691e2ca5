"""From an evaluated tree to an answer, with its evidence and its spelling for people."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import localcontext

from .program_calendar import spell_date
from .program_choices import Program
from .program_errors import ImpossibleProgram, Refusal
from .program_items import Item
from .program_operations import find_operation
from .program_primitives import SCALE_SIZES
from .program_quantities import EXACT, spell_number
from .program_working import Term, explain
from .text_display import display_quantity, display_rate, display_sum
from .text_passage import Place, Text
from .text_wording import label_end, worded_amount, worded_time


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


def result_of(term: Term, program: Program, context: Text) -> Result:
    operands = list(_operands(term))
    evidence = [item.place for each in operands for item in each.items]
    anchors = tuple(each.items[0].place for each in operands if each.kind in ("number", "date", "word"))
    result = Result((), "none", term, tuple(dict.fromkeys(evidence)), None, anchors)
    answer, kind = _Answer(program, context), find_operation(program.operation).gives
    present = {"number": answer.number, "date": answer.date, "quotes": answer.quotes, "truth": answer.truth}
    return present[kind](term, result) if kind in present else result


@dataclass
class _Answer:
    program: Program
    context: Text

    def straight_place(self, result: Result) -> Place | None:
        """The place of a value that the program only reads."""
        is_read = self.program.operation in ("number", "date", "day", "time", "year")
        return result.anchors[0] if is_read and result.anchors[0].source == "context" else None

    def number(self, term: Term, result: Result) -> Result:
        value, unit, scale = term.value.rounded(), term.value.unit, self.program.scale[1:]
        place = self.straight_place(result)
        written = self.context.number_at(place) if place else None
        if written and (end := label_end(self.context.layout.plain, written)):
            label = Item(Place("context", written.start, end), self.context)
            read = replace(result, working=f'read "{label.words}"', evidence=())
            return self.quotes(Term([label], "quotes"), read)
        full_value = value * SCALE_SIZES.get(scale, 1)
        # Arithmetic can leave a stale period behind, so only a rate that is read or converted shows its own.
        is_converted = term.primitive is not None and term.primitive.name in ("convert_rate", "restate")
        rates: tuple[str, ...] = (
            term.value.rates if unit and (is_converted or self.program.operation == "number") else ()
        )
        # Only a product makes parts of a cent. Those of a sum or a difference were written, as in £1.459.
        is_product = {"multiply", "dot", "part"} & set(find_operation(self.program.operation).primitives)
        is_payable = is_product or not place and value == value.to_integral_value()
        write = display_sum if is_payable and not self.program.unit else display_quantity
        display = display_rate(full_value, unit, *rates) if len(rates) == 1 else write(full_value, unit)
        if written and written.value == term.value.value and not self.program.unit:
            display = worded_amount(self.context.layout.plain, written, display)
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
                answer = self.context.quote(place)
                result = replace(result, working=f'read "{answer}"')
        is_time = date.seconds is not None and date.month is None
        display, plain = answer, self.context.layout.plain
        if place and date.seconds is not None and not date.rival:
            display = worded_time(plain, self.context.date_at(place) or date, answer)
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
        if not kept and self.program.bounds and any(each.rows for each in self.program.operands):
            raise Refusal("no row of the table passes the question's limit")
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
