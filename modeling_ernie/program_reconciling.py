"""Brings a step's terms to one footing, as a step of its own: a quarter is 25%, $10 a month $120 a year."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from .program_calendar import starts_on_weekend
from .program_items import PICKS, Item, are_debits
from .program_primitives import PRIMITIVES, STATEMENT, Primitive
from .program_quantities import (
    Quantity,
    are_exchangeable,
    convert,
    convert_rate,
    magnitude,
    multiply,
    over_one_period,
    per,
)
from .program_working import Term
from .text_money_columns import is_price
from .text_passage import Place, Text
from .text_rates import basis_of, denominators_named
from .text_units import conversion, dimension_of

_OF_A_POINT = re.compile(r"(?: of)?(?: a| one| 1)?[ -]?(?:%|percent|point)")
_SCALING = ("multiply", "divide", "rate", "part")
_COMPARING = ("more", "less", "at_least", "at_most", "equal", "larger_option", "smaller_option")
_BY_SIZE = ("gap", "divide", *_COMPARING)
_KEEPING_PERIOD = ("amount", "add", "subtract", "gap", "restate")


def reconciled(primitive: Primitive, terms: list[Term]) -> tuple[Primitive, list[Term]]:
    amounts = [term for term in terms if term.kind == "number"]
    # Beside a zero or another negative, as in "under -100", the sign is meant.
    if primitive.name in _BY_SIZE and all(term.value.value > 0 or _is_debit(term) for term in amounts):
        terms = [_as_size(term) if term.kind == "number" and term.value.value < 0 else term for term in terms]
    if primitive.name in ("multiply", "dot") and any(map(_is_bare_price, terms)):
        terms = [_without_measures(term) for term in terms]
    if primitive.name == "add" and _adds_a_day_off(*terms):
        return PRIMITIVES["amount"], terms[:1]
    if primitive.name == "part":
        terms = [_from_basis_points(term) for term in terms]
    if primitive.name in ("multiply", "divide") and _converts_again(primitive, *terms):
        return PRIMITIVES["amount"], terms[:1]
    if any(map(is_fraction, amounts)):
        has_percent = any(term.value.dimension == "percent" for term in amounts)
        if primitive.name == "part" and not has_percent:
            return PRIMITIVES["multiply"], terms
        if primitive.name == "remainder" or (has_percent and primitive.name not in _SCALING):
            return primitive, [_as_percent(term) if is_fraction(term) else term for term in terms]
    elif primitive.name == "multiply" and terms[0].primitive is primitive:
        return primitive, _with_periods_together(terms)
    elif len(amounts) == 2 and primitive.name not in _SCALING and all(map(_has_own_period, amounts)):
        rates = over_one_period([term.value for term in amounts])
        return primitive, [*map(_over_period, amounts, rates), *terms[2:]]
    return primitive, terms


def per_one(terms: list[Term]) -> list[Term]:
    """Before £1.20 per 100 g is multiplied by a weight, it is £0.012 per gram."""
    for rate, amount in (terms, terms[::-1]):
        basis = given_per(rate)
        if basis and _is_measured_in(amount.value, basis.value) and amount.items != basis.items:
            each = Term(per(rate.value, basis.value), "number", PRIMITIVES["rate"], [rate, basis])
            return [each if term is rate else term for term in terms]
    return terms


def given_per(rate: Term) -> Term | None:
    """The 100 g of £1.20 per 100 g."""
    if rate.kind != "number" or not rate.items:
        return None
    item = rate.items[0]
    amount = item.text.number_at(item.place)
    if basis := amount and basis_of(item.text, amount):
        found = Item(Place(item.place.source, basis.start, basis.end), item.text)
        return Term(found.number, "number", items=[found])
    return None


def _is_measured_in(amount: Quantity, basis: Quantity) -> bool:
    """A bare amount under the basis more likely counts packs: £5 per 100 flyers, times 3."""
    if basis.unit or amount.unit:
        return conversion(amount.unit, basis.unit) is not None
    return amount.value >= basis.value


def per_asked_unit(answer: Term, question: Text) -> Term:
    """$60,000 a year, asked for by the month, is $5,000."""
    if answer.kind != "number" or len(answer.value.rates) != 1:
        return answer
    is_quotient = answer.primitive in (PRIMITIVES["rate"], PRIMITIVES["divide"]) and all(
        term.items and not term.value.rates for term in answer.terms
    )
    if not (is_quotient or _has_own_period(answer)) or len(named := denominators_named(question)) != 1:
        return answer
    (own,), (asked,) = answer.value.rates, named
    converts = are_exchangeable({own, asked}) if dimension_of(own) == "time" else conversion(own, asked)
    if is_quotient and _divides_up(answer.terms[1], asked):
        return answer
    return _over_period(answer, convert_rate(answer.value, "", asked)) if converts else answer


def _divides_up(divisor: Term, unit: str) -> bool:
    """An "annual cost over 12 months" is to be split up, and not put back together."""
    size = Fraction(divisor.value.value) * (conversion(divisor.value.unit, unit) or 0)
    return size == 1 and divisor.items[0].place.source == "question"


def is_fraction(term: Term) -> bool:
    """A decimal such as the 0.5 under "Fee (%)" may be a percentage already, as "half a point" is."""
    if term.kind != "number" or term.value.unit or not 0 < term.value.value < 1:
        return False
    if term.items:
        item = term.items[0]
        number = item.text.number_at(item.place)
        assert number
        plain = item.text.layout.plain
        return not (
            {".", ","} & set(plain[number.start : number.end]) or _OF_A_POINT.match(plain, number.end)
        )
    return term.primitive is PRIMITIVES["add"] and all(map(is_fraction, term.terms))


def _has_own_period(term: Term) -> bool:
    """A product can leave a stale period behind, as $10 a month times 12 does."""
    is_sum = term.primitive is not None and term.primitive.name in _KEEPING_PERIOD
    return bool(term.items and term.value.rates) or is_sum and all(map(_has_own_period, term.terms))


def _converts_again(step: Primitive, product: Term, constant: Term) -> bool:
    """Whether a constant repeats what the units have done, as in $40 an hour times 90 minutes over 60."""
    if product.primitive is not PRIMITIVES["multiply"] or constant.items or constant.primitive:
        return False
    one, other = (term.value.value for term in product.terms)
    by_hand = step.evaluate(Quantity(one * other), constant.value).value
    return bool(by_hand) and math.isclose(by_hand, product.value.value)


def _with_periods_together(terms: list[Term]) -> list[Term]:
    """In $40 an hour times 5 days times 8 hours, the days are not of 24 hours."""
    inner, last = terms
    rate, period = sorted(inner.terms, key=lambda term: term.value.dimension == "time")
    are_periods = [term.value.dimension == "time" for term in (rate, period, last)]
    if are_periods != [False, True, True] or period.value.unit in rate.value.rates:
        return terms
    return [rate, Term(multiply(period.value, last.value), "number", inner.primitive, [period, last])]


def _is_bare_price(term: Term) -> bool:
    """8 hours at the 45 under "Rate" are 360 of some currency, and not 360 hours."""
    return bool(term.items) and all(
        not (item.number.units or item.number.rates) and is_price(item.text, item.place)
        for item in term.items
    )


def _without_measures(term: Term) -> Term:
    def bare(amount: Quantity) -> Quantity:
        return amount if amount.dimension == "money" else replace(amount, units=())

    return replace(term, value=bare(term.value) if term.kind == "number" else [*map(bare, term.value)])


def _adds_a_day_off(days: Term, one: Term) -> bool:
    """Counting both ends adds the first day, but a Saturday is no business day."""
    if days.primitive is not PRIMITIVES["elapsed"] or one.items or one.value != Quantity(Decimal(1)):
        return False
    first, second, unit = (term.value for term in days.terms)
    return unit == "business_day" and starts_on_weekend(first, second)


def _is_debit(term: Term) -> bool:
    """The lowest of a set that also has credits was picked by its sign, and keeps it."""
    name = term.primitive.name if term.primitive else ""
    if name == "pick" and PICKS[term.terms[1].value].kind == "number":
        return are_debits(term.terms[0].items)
    if term.items:
        return are_debits(term.items)
    return name in ("add", "add_up", "mean") and all(map(_is_debit, term.terms))


def _as_size(term: Term) -> Term:
    """A statement's rent of -950 is more than 900, and leaves 1,550 of 2,500."""
    return Term(magnitude(term.value), "number", PRIMITIVES["abs"], [term])


def _as_percent(term: Term) -> Term:
    percent = PRIMITIVES["percent"]
    return Term(percent.evaluate(term.value), "number", percent, [term])


def _restated(term: Term, value: Quantity, working: str) -> Term:
    return Term(
        value,
        "number",
        Primitive("restate", ("number",), "number", lambda _: value, working, STATEMENT),
        [term],
    )


def _from_basis_points(term: Term) -> Term:
    if term.value.unit != "basis_point":
        return term
    return _restated(term, convert(term.value, "percent"), "{0} = {value}%")


def _over_period(term: Term, rate: Quantity) -> Term:
    if rate.rates == term.value.rates:
        return term
    old, new = (each.rates[0].replace("_", " ") for each in (term.value, rate))
    return _restated(term, rate, f"{{0}} per {old} = {{value}} per {new}")
