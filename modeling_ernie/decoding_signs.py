"""Signs that an executed program is right or wrong, which the network cannot see when it chooses one."""

import math
from collections.abc import Iterator, Sequence

from .program_choices import Program
from .program_primitives import ROUNDINGS
from .program_quantities import Quantity
from .program_reconciling import given_per, is_fraction
from .program_results import Result
from .program_working import Term
from .text_passage import Place, Text

# What each sign multiplies a program's odds by, fitted on labels that the model was not trained on.
_ODDS = {
    "rate cancels": 4.0,
    "takes a fraction": 5.0,
    "only a fraction": 0.1,
    "rounds nothing": 0.1,
    "times its own basis": 0.1,
    "converts what is stated": 0.05,
    "units pile up": 0.25,
    "terms far apart": 0.5,
    "turns negative": 0.2,
    "over the whole": 0.25,
    "bare fraction": 0.35,
    "inexact": 0.5,
    "rounds off": 0.3,
    "under two items": 0.25,
    "some share a line": 0.4,
    "open bracket": 0.1,
}
# These ask for a fall as readily as a rise, and for one of any size.
_SIGNED_OPERATIONS = ("change", "percent_change")
_FAR_APART = 10
_ROUGHLY = 0.05
_BESIDE = 24
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"))


def odds_of(program: Program, result: Result, passage: Text) -> float:
    return math.prod(_ODDS[sign] for sign in signs(program, result, passage))


def signs(program: Program, result: Result, passage: Text) -> set[str]:
    root = result.working
    if result.type == "span" and _has_open_bracket(result.spans[0]):
        return {"open bracket"}
    if program.operation == "count":
        return set(_of_count(program.operands[0].items, passage))
    if not isinstance(root, Term):
        return set()
    if program.operation == "number":
        if program.unit and _is_stated(root, result.anchors[0], passage):
            return {"converts what is stated"}
        return {"only a fraction"} if is_fraction(root.terms[0]) else set()
    found = {sign for step in _steps(root) for sign in _of_step(step)}
    if program.operation in _SIGNED_OPERATIONS:
        found -= {"turns negative", "over the whole"}
    return found.union(_of_amount(root.value)) if result.type == "number" else found


def _is_stated(converted: Term, place: Place, passage: Text) -> bool:
    """The 180°C of "180°C (350°F)" is a better answer than the 176.67 that 350°F comes to."""
    amount, read = converted.value, converted.terms[0]
    return amount.value != read.value.value and any(
        number.unit == amount.unit
        and abs(number.start - place.start) <= _BESIDE
        and math.isclose(number.value, amount.value, rel_tol=_ROUGHLY)
        for number in passage.numbers
    )


def _steps(term: Term) -> Iterator[Term]:
    if term.primitive:
        yield term
        for each in term.terms:
            yield from _steps(each)


def _of_step(step: Term) -> Iterator[str]:
    assert step.primitive
    name, given = step.primitive.name, [term.value for term in step.terms]
    if name == "multiply":
        yield from _of_product(step.value, *given)
        if sum(map(is_fraction, step.terms)) == 1:
            yield "takes a fraction"
        if any(given_per(term) in step.terms for term in step.terms):
            yield "times its own basis"
    elif name in ROUNDINGS and step.value.value != given[0].value:
        yield "rounds off"
    elif name in ROUNDINGS and step.terms[0].items:
        yield "rounds nothing"
    elif name in ("add", "subtract", "gap") and all(term.primitive or term.items for term in step.terms):
        yield from _of_sum(step.value, *given)
    elif name == "percent" and abs(step.value.value) > 100:
        yield "over the whole"


def _of_product(product: Quantity, one: Quantity, other: Quantity) -> Iterator[str]:
    if len(product.rates) < len(one.rates) + len(other.rates):
        yield "rate cancels"
    elif (
        one.units
        and other.units
        and len(product.units) > 1
        and {one.dimension, other.dimension} != {"length"}
    ):
        yield "units pile up"


def _of_sum(total: Quantity, one: Quantity, other: Quantity) -> Iterator[str]:
    small, large = sorted((abs(one.value), abs(other.value)))
    if one.unit == other.unit and 0 < small * _FAR_APART <= large:
        yield "terms far apart"
    if total.value < 0 <= min(one.value, other.value):
        yield "turns negative"


def _of_amount(amount: Quantity) -> Iterator[str]:
    if not amount.unit and amount.value != amount.value.to_integral_value():
        yield "bare fraction"
    if not amount.is_exact:
        yield "inexact"


def _of_count(items: Sequence[Place], passage: Text) -> Iterator[str]:
    if len(items) < 2:
        yield "under two items"
    lines = {block.index for item in items if (block := passage.layout.block_at(item.start))}
    if 1 < len(lines) < len(items):
        yield "some share a line"


def _has_open_bracket(span: str) -> bool:
    return span.count('"') % 2 == 1 or any(
        span.count(opens) != span.count(closes) for opens, closes in _BRACKETS
    )
