"""Computes a program's answer exactly, and writes down the working."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from typing import Any

from .program_calendar import on_one_timeline, spell_date
from .program_choices import (
    PICKS,
    RELATIONS,
    SCALES,
    Bound,
    ImpossibleProgram,
    Operand,
    Place,
    Program,
    Text,
    date_order,
)
from .program_operations import COMPLEMENTS, OPERATIONS, SMALLER_WINS, UNSIGNED
from .text_dates import Date

# Over twice the longest number that is read, so that sums and products are exact.
_EXACT = Context(prec=120)


@dataclass(frozen=True)
class Result:
    """`place` is set for one span of the context; `anchors` are the single operands, once picked."""

    spans: tuple[str, ...]
    type: str
    explanation: str
    evidence: tuple[Place, ...]
    place: Place | None
    anchors: tuple[Place, ...]


def spell_number(value: Decimal) -> str:
    return format(value.normalize(_EXACT), "f") if value else "0"


def round_quotient(value: Decimal) -> Decimal:
    """Half up to two decimals, or to two significant digits where that keeps more."""
    return value.quantize(Decimal(1).scaleb(min(-2, value.adjusted() - 1)), ROUND_HALF_UP, _EXACT)


def execute(program: Program, context: Text, question: Text) -> Result:
    """Compute a program's answer. Raises `ImpossibleProgram` where it has none."""
    try:
        with localcontext(_EXACT):
            return _Execution(program, context, question).run()
    except ArithmeticError as error:
        raise ImpossibleProgram("division by zero") from error


def picked_item(operand: Operand, bounds: tuple[Bound, ...], context: Text, question: Text) -> Place:
    """The one item that an operand arrives at. Raises `ImpossibleProgram` where there is none."""
    return _Execution(Program("owner", (operand,), bounds=bounds), context, question).pick(operand)


class _Execution:
    def __init__(self, program: Program, context: Text, question: Text) -> None:
        self.program = program
        self.operation = OPERATIONS[program.operation]
        self.texts = {"context": context, "question": question}
        self.steps: list[str] = []
        self.evidence: list[Place] = []
        self.anchors: list[Place] = []

    def run(self) -> Result:
        program, returns = self.program, self.operation.returns
        if len(program.operands) != len(self.operation.operands):
            raise ImpossibleProgram(f"{program.operation} takes {len(self.operation.operands)} operands")
        if returns == "none":
            return self.result((), "none", "the passage does not answer this")
        if returns == "tally":
            return self.result((str(program.tally),), "number", f"estimated count = {program.tally}")
        if returns in ("span", "question_span", "spans"):
            quoted = ", ".join(f'"{self.quote(span)}"' for span in program.spans)
            return self.span_result(program.spans, f"read {quoted}")
        if returns in ("owner", "owners"):
            return self.owners()
        pairs = [self.operand(*pair) for pair in zip(program.operands, self.operation.operands, strict=True)]
        values, shown = [value for value, _ in pairs], [text for _, text in pairs]
        if returns == "option":
            return self.option(values, shown)
        if returns == "date":
            date = self.operation.compute(*values)
            working = self.operation.working.format(*shown)
            return self.result(
                (date,), "date", working if program.operation == "date" else f"{working} = {date}"
            )
        return self.arithmetic(values, shown)

    def arithmetic(self, values: list[Any], shown: list[str]) -> Result:
        operation = self.operation
        exact, working = Decimal(operation.compute(*values)), operation.working
        if operation.name in COMPLEMENTS and not 0 <= exact <= 100:
            raise ImpossibleProgram("a complement takes percentages")
        if exact < 0 and operation.name in UNSIGNED:
            exact, working = -exact, " - ".join(reversed(working.split(" - ")))
        if operation.name in ("percent_change", "percent_decrease") and values[0] < 0:
            working = working.removesuffix("{0}") + spell_number(-values[0])
        if len(shown) > 1:
            shown = [f"({text})" if text.startswith("-") else text for text in shown]
        working = working.format(*shown)
        if scale := self.program.scale:
            exact *= SCALES[scale]
            working = f"({working}) {scale[0]} 1 {scale[1:]}"
        value = round_quotient(exact) if operation.returns == "quotient" else exact
        answer = spell_number(value)
        if working == answer:
            return self.result((answer,), "number", "" if self.steps else f"read {answer}")
        return self.result((answer,), "number", f"{working} {'=' if value == exact else '≈'} {answer}")

    def option(self, values: list[Any], shown: list[str]) -> Result:
        if self.operation.operands[0] == "date":
            values = on_one_timeline(*values)
        first, second = (self.operation.compute(value) for value in values)
        if first == second or len(self.program.spans) != 2:
            raise ImpossibleProgram("a comparison needs two options that differ")
        winner = int((first < second) != (self.operation.name in SMALLER_WINS))
        options = [self.quote(span) for span in self.program.spans]
        comparison = self.operation.working.format(shown[winner], shown[1 - winner])
        working = f'{comparison}, so "{options[winner]}" rather than "{options[1 - winner]}"'
        return self.span_result([self.program.spans[winner]], working)

    def owners(self) -> Result:
        operand, spans = self.program.operands[0], self.program.spans
        items = [self.pick(operand)] if self.operation.returns == "owner" else operand.items
        if len(items) != len(spans):
            raise ImpossibleProgram("every item needs one owner")
        passed = set(items if self.operation.returns == "owner" else self.members(operand))
        pairs = [(item, span) for item, span in zip(items, spans, strict=True) if item in passed]
        working = ", ".join(f'{self.quote(item)} goes with "{self.quote(span)}"' for item, span in pairs)
        owners = [span for _, span in pairs]
        if self.operation.name == "commonest_owner" and owners:
            # Later mentions of a person drop the first name.
            names = [f" {self.quote(span).lower()}" for span in owners]
            longest_first = sorted(dict.fromkeys(names), key=len, reverse=True)
            full_names = [next(full for full in longest_first if full.endswith(name)) for name in names]
            [(commonest, count)] = Counter(full_names).most_common(1)
            owners = [owners[names.index(commonest)]]
            working += f'; "{self.quote(owners[0])}" has the most, {count}'
        return self.span_result(owners, working)

    def operand(self, operand: Operand, kind: str) -> tuple[Any, str]:
        """An operand's value, and how the working shows it."""
        if kind == "items":
            members = self.members(operand)
            return members, ", ".join(map(self.quote, members))
        if kind in ("numbers", "terms"):
            numbers = [self.number(item) for item in self.members(operand)]
            if not numbers and kind == "numbers":
                raise ImpossibleProgram("the set is empty")
            return numbers, ", ".join(map(spell_number, numbers))
        item = self.pick(operand)
        if kind == "number":
            return self.number(item), spell_number(self.number(item))
        if kind == "date":
            return self.date(item), spell_date(self.date(item))
        return item, f'"{self.quote(item)}"'

    def members(self, operand: Operand) -> list[Place]:
        members = sorted(set(operand.items))
        for bound in self.program.bounds:
            limit, holds = self.number(bound.limit), RELATIONS[bound.relation]
            listed = ", ".join(map(self.quote, members))
            members = [item for item in members if holds(self.number(item), limit)]
            self.steps.append(f"of ({listed}) keep {bound.relation} {spell_number(limit)}")
            self.evidence.append(bound.limit)
        self.evidence += members
        return members

    def pick(self, operand: Operand) -> Place:
        if operand.pick == "direct":
            if len(operand.items) != 1:
                raise ImpossibleProgram("this operand is one item, or a pick from a set")
            self.evidence.append(operand.items[0])
            self.anchors.append(operand.items[0])
            return operand.items[0]
        pick, members = PICKS[operand.pick], self.members(operand)
        if len(members) <= pick.rank:
            raise ImpossibleProgram(f"the set is too small to have a {operand.pick} item")
        keys: dict[str, Callable[[Place], Any]] = {
            "value": self.number,
            "date": lambda item: date_order(self.date(item)),
            "place": lambda item: item.start,
        }
        chosen = sorted(members, key=keys[pick.order], reverse=pick.descending)[pick.rank]
        listed = ", ".join(map(self.quote, members))
        self.steps.append(f"{operand.pick.replace('_', ' ')} of ({listed}) = {self.quote(chosen)}")
        self.anchors.append(chosen)
        return chosen

    def number(self, mention: Place) -> Decimal:
        number = self.texts[mention.source].number_at(mention)
        if number is None:
            raise ImpossibleProgram(f"{self.quote(mention)!r} is not a number")
        return number.value

    def date(self, mention: Place) -> Date:
        date = self.texts[mention.source].date_at(mention)
        if date is None:
            raise ImpossibleProgram(f"{self.quote(mention)!r} is not a date")
        return date

    def quote(self, mention: Place) -> str:
        """A mention's words, with line wraps and odd spaces read as plain spaces."""
        return " ".join(self.texts[mention.source].string[mention.start : mention.end].split())

    def span_result(self, spans: Sequence[Place], working: str) -> Result:
        distinct: dict[str, Place] = {}
        for span in spans:
            distinct.setdefault(self.quote(span).lower(), span)
        if not distinct:
            raise ImpossibleProgram("there is no span")
        kept = list(distinct.values())
        self.evidence += kept
        place = kept[0] if len(kept) == 1 and kept[0].source == "context" else None
        return self.result(
            tuple(map(self.quote, kept)), "span" if len(kept) == 1 else "spans", working, place
        )

    def result(
        self, spans: tuple[str, ...], type_: str, working: str, place: Place | None = None
    ) -> Result:
        explanation = "; ".join(step for step in (*self.steps, working) if step)
        return Result(
            spans, type_, explanation, tuple(dict.fromkeys(self.evidence)), place, tuple(self.anchors)
        )
