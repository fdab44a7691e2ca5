"""Lets a fraction stand where a percentage is expected: "a quarter" is 25%, not 0.25%."""

from .program_primitives import PRIMITIVES, Primitive
from .program_working import Term

_SCALING = ("multiply", "divide", "rate", "part")


def reconciled(primitive: Primitive, terms: list[Term]) -> tuple[Primitive, list[Term]]:
    if not any(map(_is_fraction, terms)):
        return primitive, terms
    has_percent = any(term.kind == "number" and term.value.unit == "percent" for term in terms)
    if primitive.name == "part" and not has_percent:
        return PRIMITIVES["multiply"], terms
    if primitive.name == "remainder" or (has_percent and primitive.name not in _SCALING):
        return primitive, [_as_percent(term) if _is_fraction(term) else term for term in terms]
    return primitive, terms


def _is_fraction(term: Term) -> bool:
    """A decimal such as the 0.5 under "Fee (%)" may be a percentage already."""
    if term.kind != "number" or term.value.unit or not 0 < term.value.value < 1:
        return False
    if term.items:
        item = term.items[0]
        number = item.text.number_at(item.place)
        return number is not None and not {".", ","} & set(item.text.layout.plain[number.start : number.end])
    return term.primitive is PRIMITIVES["add"] and all(map(_is_fraction, term.terms))


def _as_percent(term: Term) -> Term:
    percent = PRIMITIVES["percent"]
    return Term(percent.evaluate(term.value), "number", percent, [term])
