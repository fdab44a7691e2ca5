"""Operations: the trees with holes that the network chooses among.

An operation is a name in `FORMULAS`, or any formula itself, such as `a * b + c`. To add a name, add a line.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from .program_primitives import PRIMITIVES
from .program_tree import QUOTES, SLOT_NAMES, Node, holes, nodes, parse_formula

FORMULAS = {
    "none": "nothing()",
    "span": "read(passage_span)",
    "question_span": "read(question_span)",
    "spans": "read(tagged_spans)",
    "tally": "guess(tally)",
    "number": "amount(a)",
    "complement": "remainder(a)",
    "complement_two": "remainder(a + b)",
    "difference": "gap(a, b)",
    "change": "b - a",
    "sum": "a + b",
    "sum_three": "a + b + c",
    "sum_minus": "gap(a + b, c)",
    "minus_sum": "gap(a, b + c)",
    "product": "a * b",
    "ratio": "a / b",
    "percent_of": "part(a, b)",
    "share": "percent(a / b)",
    "percent_change": "percent((b - a) / abs(a))",
    "percent_decrease": "percent((a - b) / abs(a))",
    "count": "size(a)",
    "total": "add_up(a)",
    "average": "mean(a)",
    "complement_total": "remainder(add_up(a))",
    "count_difference": "gap(size(a), size(b))",
    "years_between": "elapsed(a, b, 'year')",
    "full_years_between": "elapsed(a, b, 'year')",
    "months_between": "elapsed(a, b, 'month')",
    "weeks_between": "elapsed(a, b, 'week')",
    "days_between": "elapsed(a, b, 'day')",
    "days_inclusive": "elapsed(a, b, 'day') + 1",
    "date": "instant(a)",
    "year": "year_of(a)",
    "larger": "larger_option(a, b, options)",
    "smaller": "smaller_option(a, b, options)",
    "later": "later_option(a, b, options)",
    "earlier": "earlier_option(a, b, options)",
    "told_last": "last_option(a, b, options)",
    "told_first": "first_option(a, b, options)",
    "more_items": "larger_option(size(a), size(b), options)",
    "fewer_items": "smaller_option(size(a), size(b), options)",
    "owner": "owner_of(a)",
    "owners": "owners_of(a)",
    "commonest_owner": "mode(owners_of(a))",
    "football_points": "7 * size(a) + 3 * size(b)",
    "per": "rate(a, b)",
    "add_percent": "a + part(b, a)",
    "subtract_percent": "a - part(b, a)",
    "count_distinct": "distinct(a)",
    "sum_products": "dot(a, b)",
    "hours_between": "elapsed(a, b, 'hour')",
    "minutes_between": "elapsed(a, b, 'minute')",
    "seconds_between": "elapsed(a, b, 'second')",
    "calendar_years_between": "calendar_gap(a, b, 'year')",
    "calendar_months_between": "calendar_gap(a, b, 'month')",
    "after": "forwards(a, b)",
    "before": "backwards(a, b)",
    "day": "day_of(a)",
    "time": "time_of(a)",
    "members": "entries(a)",
    "commonest": "mode(texts(a))",
    "yes": "affirm(evidence)",
    "no": "deny(evidence)",
    "is_more": "a > b",
    "is_at_least": "a >= b",
    "is_less": "a < b",
    "is_at_most": "a <= b",
    "is_equal": "a == b",
    "is_before": "precedes(a, b)",
    "is_after": "follows(a, b)",
    "signed_sum": "net(a, b)",
}
# A guessed count has no evidence, and a sign for every number is the poster's head.
DEFAULT_OPERATIONS = tuple(name for name in FORMULAS if name not in ("tally", "signed_sum"))


@dataclass(frozen=True)
class Slot:
    """An operand: one value of a `kind` (`number`, `date` or `word`) or a set of them, and what takes it."""

    kind: str
    is_set: bool
    primitive: str
    argument: int


@dataclass(frozen=True)
class Operation:
    name: str
    tree: Node

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        found: dict[str, Slot] = {}
        for hole, node, index in holes(self.tree):
            taken = PRIMITIVES[node.primitive].takes[index]
            if hole.name not in QUOTES:
                found.setdefault(
                    hole.name,
                    Slot(
                        taken.removesuffix("s").replace("term", "number"),
                        taken.endswith("s"),
                        node.primitive,
                        index,
                    ),
                )
        if sorted(found) != list(SLOT_NAMES[: len(found)]):
            raise ValueError(f"the operands of {self.name!r} must be a, b, c and so on, without a gap")
        return tuple(found[name] for name in sorted(found))

    @cached_property
    def values(self) -> int:
        """How many different numbers and dates it takes, sets aside."""
        return sum(slot.kind != "word" and not slot.is_set for slot in self.slots)

    @cached_property
    def primitives(self) -> tuple[str, ...]:
        return tuple(node.primitive for node in nodes(self.tree))

    @cached_property
    def quotes(self) -> str:
        """The head that supplies `spans` or `tally`: one of `QUOTES`, `owner`, `owners`, or none."""
        heads = [hole.name for hole, _, _ in holes(self.tree) if hole.name in QUOTES]
        heads += [name.removesuffix("_of") for name in self.primitives if name in ("owner_of", "owners_of")]
        return next(iter(heads), "")

    @property
    def gives(self) -> str:
        return PRIMITIVES[self.tree.primitive].gives

    @cached_property
    def scales_by_hand(self) -> bool:
        """Whether the formula divides or has a constant, and so may itself see to the 100 of "per 100 g"."""
        return any(
            node.primitive in ("divide", "rate") or any(isinstance(each, int) for each in node.arguments)
            for node in nodes(self.tree)
        )

    @cached_property
    def is_amount(self) -> bool:
        """Whether the answer can be asked for in another unit or in millions, as a count cannot."""
        is_measured = any(slot.kind == "number" for slot in self.slots)
        return self.gives == "number" and is_measured and self.tree.primitive not in ("percent", "remainder")


class _Macros(dict[str, Node]):
    def __contains__(self, name: object) -> bool:
        return name in FORMULAS

    def __missing__(self, name: str) -> Node:
        return find_operation(name).tree


@lru_cache(maxsize=4096)
def find_operation(name: str) -> Operation:
    """The operation of a name or a formula. Raises `ValueError` if it is neither."""
    return Operation(name, parse_formula(FORMULAS.get(name, name), _Macros()))
