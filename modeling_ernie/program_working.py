"""Writes down how an evaluated tree reached its value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .program_calendar import spell_date
from .program_items import PICKS, Item, ranks_by_size, tested_cells
from .program_primitives import ATOM, STATEMENT, Primitive
from .program_quantities import Quantity, spell_number
from .text_display import display_quantity
from .text_units import plural


@dataclass(frozen=True)
class Term:
    """A value of a `kind`, the primitive and terms that gave it, and the items that it was read from."""

    value: Any
    kind: str
    primitive: Primitive | None = None
    terms: Sequence["Term"] = ()
    items: Sequence[Item] = ()


def explain(term: Term) -> str:
    writer = _Writer(term)
    working, _ = writer.write(term)
    answer = writer.show(term)
    if writer.steps and working == answer:
        return "; ".join(writer.steps)
    if working == answer:
        return f"read {answer}" if term.kind == "number" else answer
    return "; ".join([*writer.steps, f"{working} {'=' if _is_exact(term) else '≈'} {answer}"])


def _is_exact(term: Term) -> bool:
    return not isinstance(term.value, Quantity) or term.value.is_exact


def _quantities(term: Term) -> Iterator[Quantity]:
    values = term.value if isinstance(term.value, list) else [term.value]
    yield from (value for value in values if isinstance(value, Quantity))
    for each in term.terms:
        yield from _quantities(each)


class _Writer:
    """Units are written only where they matter: where they differ, or move a date."""

    def __init__(self, root: Term) -> None:
        units = {quantity.unit for quantity in _quantities(root)} - {"", "percent"}
        self.shows_units = len(units) > 1 or root.kind == "date"
        self.steps: list[str] = []

    def write(self, term: Term) -> tuple[str, int]:
        """The term's working, and how tightly that binds."""
        primitive, terms = term.primitive, list(term.terms)
        if primitive is None:
            return self.show(term), ATOM
        if _changes_nothing(term):
            return self.write(terms[0])
        written = [self.write(each) for each in terms]
        if primitive.swaps and primitive.swaps(*(each.value for each in terms)):
            written[:2] = written[1::-1]
        parts = [_bracketed(*pair, primitive, index) for index, pair in enumerate(written)]
        if primitive.name == "keep" and parts[3]:
            parts[3] = f" in the column of {parts[3]}"
        if primitive.name in ("pick", "keep") and _is_by_size(*(each.value for each in terms)):
            parts[1 if primitive.name == "pick" else 2] += " by size"
        if primitive.name in ("convert", "convert_rate"):
            parts[1] = plural(parts[1])
        if primitive.name in ("affirm", "deny"):
            parts[0] = parts[0] or "the passage"
        working = primitive.working.format(*parts, value=self.show(term, as_written=True))
        if primitive.binding != STATEMENT:
            return working, primitive.binding
        step = working if _is_exact(term) else working.replace(" = ", " ≈ ")
        # An operand that a formula uses twice is worked out once.
        self.steps += [step] * (step not in self.steps)
        return self.show(term), ATOM

    def show(self, term: Term, as_written: bool = False) -> str:
        is_fraction = isinstance(term.value, Quantity) and term.value.is_endless
        if term.items and (as_written or is_fraction):
            return ", ".join(item.words for item in term.items)
        return ", ".join(self.spell(value, term.kind) for value in _listed(term.value))

    def spell(self, value: Any, kind: str) -> str:
        if isinstance(value, Quantity):
            shows_unit = self.shows_units and value.unit not in ("", "percent")
            return (
                display_quantity(value.rounded(), value.unit) if shows_unit else spell_number(value.rounded())
            )
        if isinstance(value, Item):
            return f'"{value.words}"' if kind == "quotes" else value.words
        if kind == "truth":
            return "yes" if value else "no"
        return spell_date(value) if kind == "date" else (value or "").replace("_", " ")


def _is_by_size(
    items: Sequence[Item], rule: str, limit: Item | None = None, column: Sequence[Item] = ()
) -> bool:
    if limit:
        return ranks_by_size([*tested_cells(items, limit, column).values(), limit])
    return PICKS[rule].kind == "number" and ranks_by_size(items)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _changes_nothing(term: Term) -> bool:
    neutral = ("abs", "convert", "convert_rate", "amount", "instant")
    is_neutral = term.primitive is not None and term.primitive.name in neutral
    return is_neutral and (term.kind == "date" or term.value.value == term.terms[0].value.value)


def _bracketed(working: str, binding: int, parent: Primitive, index: int) -> str:
    if parent.name == "restate" and binding != ATOM:
        return f"({working})"
    if parent.binding in (STATEMENT, ATOM):
        return working
    is_ordered = (index > 0 and parent.name not in ("add", "multiply")) or parent.name == "gap"
    needs_brackets = binding < parent.binding + is_ordered or (working.startswith("-") and binding == ATOM)
    return f"({working})" if needs_brackets else working
