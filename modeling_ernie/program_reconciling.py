"""Brings a step's terms to one footing, as a step of its own: a quarter is 25%, $10 a month $120 a year."""

from .program_primitives import PRIMITIVES, STATEMENT, Primitive
from .program_quantities import Quantity, convert, over_one_period
from .program_working import Term

_SCALING = ("multiply", "divide", "rate", "part")


def reconciled(primitive: Primitive, terms: list[Term]) -> tuple[Primitive, list[Term]]:
    amounts = [term for term in terms if term.kind == "number"]
    if primitive.name == "part":
        terms = [_from_basis_points(term) for term in terms]
    if any(map(is_fraction, amounts)):
        has_percent = any(term.value.dimension == "percent" for term in amounts)
        if primitive.name == "part" and not has_percent:
            return PRIMITIVES["multiply"], terms
        if primitive.name == "remainder" or (has_percent and primitive.name not in _SCALING):
            return primitive, [_as_percent(term) if is_fraction(term) else term for term in terms]
    # Arithmetic can leave a stale period behind, so only rates that are read are converted.
    elif len(amounts) == 2 and primitive.name not in _SCALING and all(term.items for term in amounts):
        rates = over_one_period([term.value for term in amounts])
        return primitive, [*map(_over_period, amounts, rates), *terms[2:]]
    return primitive, terms


def is_fraction(term: Term) -> bool:
    """A decimal such as the 0.5 under "Fee (%)" may be a percentage already."""
    if term.kind != "number" or term.value.unit or not 0 < term.value.value < 1:
        return False
    if term.items:
        item = term.items[0]
        number = item.text.number_at(item.place)
        return number is not None and not {".", ","} & set(item.text.layout.plain[number.start : number.end])
    return term.primitive is PRIMITIVES["add"] and all(map(is_fraction, term.terms))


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
