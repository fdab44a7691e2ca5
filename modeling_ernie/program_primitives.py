"""The primitives that programs are trees of. Each has its types, its evaluation and its working.

The types are `number`, `date`, `word` (a place in a text), their sets `numbers` and `words`, and `truth`,
`quotes` (the places that are the answer) and `name` (a constant). `terms` are bare numbers, perhaps none.
"""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Any

from .program_calendar import calendar_gap, elapsed, in_order, lies_within, shift
from .program_errors import ImpossibleProgram
from .program_items import Item, keep, pick, where
from .program_quantities import (
    Quantity,
    comparable,
    convert,
    convert_rate,
    divide,
    magnitude,
    multiply,
    per,
    percent_of,
    subtract,
    to_whole,
    total,
)
from .text_dates import Date

# How tightly a working binds, which decides where it needs brackets.
STATEMENT, SUM, PRODUCT, ATOM = range(4)
SCALE_SIZES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
ROUNDINGS = {"round": ROUND_HALF_UP, "round_up": ROUND_CEILING, "round_down": ROUND_FLOOR}


@dataclass(frozen=True)
class Primitive:
    """`working` is a format string over the arguments, in which `{value}` is the result.

    `swaps` says, from the arguments, when the first two read better the other way round. A `STATEMENT`
    is a step of its own in the explanation, and its value stands for it in the next.
    """

    name: str
    takes: tuple[str, ...]
    gives: str
    evaluate: Callable[..., Any]
    working: str
    binding: int = ATOM
    swaps: Callable[..., bool] | None = None


def _numbers(*quantities: Quantity) -> list[Decimal]:
    return [quantity.value for quantity in comparable(quantities)]


def _dates(*dates: Date) -> list[Any]:
    return in_order(dates)


def _instants(one: Date, other: Date) -> list[Any]:
    """3 November 2020 is neither before nor after a question's 2020. A passage's may be "early 2020"."""
    pairs = (one, other), (other, one)
    is_within = any(period.start < 0 and lies_within(date, period) for date, period in pairs)
    return [0, 0] if is_within else _dates(one, other)


def _places(*items: Item) -> list[int]:
    return [item.place.start for item in items]


def _test(name: str, kind: str, keys: Callable[..., list[Any]], holds: Any, working: str) -> Primitive:
    return Primitive(
        name, (kind, kind), "truth", lambda *pair: holds(*keys(*pair)), f"{working}? {{value}}", STATEMENT
    )


def _option(name: str, kind: str, keys: Callable[..., list[Any]], beats: Any, working: str) -> Primitive:
    def second_wins(one: Any, other: Any, *_: Any) -> bool:
        first, second = keys(one, other)
        if first == second:
            raise ImpossibleProgram("the two options are tied")
        return beats(second, first)

    def choose(one: Any, other: Any, options: Sequence[Item]) -> list[Item]:
        if len(options) != 2:
            raise ImpossibleProgram("a comparison needs two options")
        return [options[second_wins(one, other)]]

    return Primitive(
        name, (kind, kind, "quotes"), "quotes", choose, f"{working}, so {{value}}", STATEMENT, second_wins
    )


def _whole(count: int, unit: str = "") -> Quantity:
    return Quantity(Decimal(count), (unit,) if unit else ())


def _mean(numbers: Sequence[Quantity]) -> Quantity:
    return divide(total(numbers), _whole(len(numbers)))


def _dot(ones: Sequence[Quantity], others: Sequence[Quantity]) -> Quantity:
    if len(ones) != len(others):
        raise ImpossibleProgram("the two sets differ in size")
    return total([multiply(*pair) for pair in zip(ones, others, strict=True)])


def _percent(part: Quantity) -> Quantity:
    if part.units and part.rates and "percent" not in (*part.units, *part.rates):
        raise ImpossibleProgram("a share needs two amounts of one kind")
    return Quantity(100 * part.value, ("percent",), is_quotient=True)


def _remainder(share: Quantity) -> Quantity:
    if not 0 <= share.value <= 100 or share.unit not in ("", "percent"):
        raise ImpossibleProgram("a complement takes percentages")
    return replace(share, value=100 - share.value, units=("percent",))


def _rounding(name: str) -> Primitive:
    working = f"{name.replace('_', ' ')}({{0}})"
    return Primitive(name, _ONE, "number", lambda number: to_whole(number, ROUNDINGS[name]), working)


def _elapsed(one: Date, other: Date, unit: str) -> Quantity:
    return Quantity(Decimal(elapsed(one, other, unit)), (unit,), is_quotient=True)


def _shift(date: Date, period: Quantity, sign: int) -> Date:
    """A bare number counts days, or minutes from a time of day."""
    is_time = date.seconds is not None and date.day is None
    return shift(date, sign * period.value, period.unit or ("minute" if is_time else "day"))


def _part(date: Date, needed: str, *dropped: str) -> Date:
    if getattr(date, needed) is None:
        raise ImpossibleProgram(f"the date has no {needed}")
    blanks: dict[str, Any] = dict.fromkeys(dropped)
    return replace(date, **blanks)


def _year(date: Date) -> Date:
    if date.year is None:
        raise ImpossibleProgram("the date has no year")
    return Date(date.start, date.end, date.year, None, None, date.year_written, date.anchor)


def _owners(items: Sequence[Item]) -> list[Item]:
    if not all(item.owner for item in items):
        raise ImpossibleProgram("every item needs one owner")
    return [item.owner for item in items if item.owner]


def _cells(items: Sequence[Item]) -> list[Item]:
    return [item.entry if item.is_cell else item for item in items]


def _commonest(items: Sequence[Item]) -> list[Item]:
    """A surname counts towards the full name told before it, but "Virginia" before "West Virginia" is its own."""
    firsts: dict[str, Item] = {}
    counts: Counter[str] = Counter()
    for item in sorted(items, key=lambda each: each.place):
        name = item.words.lower()
        full_names = [known for known in firsts if known.endswith(f" {name}") and not item.is_cell]
        name = full_names[-1] if full_names and name not in firsts else name
        firsts.setdefault(name, item)
        counts[name] += 1
    ranked = counts.most_common(2)
    if not ranked or (ranked[1:] and ranked[0][1] == ranked[1][1]):
        raise ImpossibleProgram("no one has the most")
    return [firsts[ranked[0][0]]]


_ONE, _TWO, _DATES = ("number",), ("number", "number"), ("date", "date")
PRIMITIVES = {
    primitive.name: primitive
    for primitive in (
        Primitive("add", _TWO, "number", lambda *pair: total(pair), "{0} + {1}", SUM),
        Primitive("subtract", _TWO, "number", subtract, "{0} - {1}", SUM),
        Primitive("gap", _TWO, "number", lambda *pair: magnitude(subtract(*pair)), "{0} - {1}", SUM, lambda *pair: subtract(*pair).value < 0),
        Primitive("multiply", _TWO, "number", multiply, "{0} * {1}", PRODUCT),
        Primitive("divide", _TWO, "number", divide, "{0} / {1}", PRODUCT),
        Primitive("rate", _TWO, "number", per, "{0} / {1}", PRODUCT),
        Primitive("abs", _ONE, "number", magnitude, "abs({0})"),
        *map(_rounding, ROUNDINGS),
        Primitive("percent", _ONE, "number", _percent, "100 * {0}", PRODUCT),
        Primitive("part", _TWO, "number", percent_of, "{0}% of {1}", PRODUCT, lambda one, other: other.unit == "percent" != one.unit),
        Primitive("remainder", _ONE, "number", _remainder, "100 - {0}", PRODUCT),
        Primitive("convert", ("number", "name"), "number", convert, "{0} in {1}", SUM),
        Primitive("convert_rate", ("number", "name", "name"), "number", convert_rate, "{0} in {1} per {2}", SUM),
        Primitive("scale", ("number", "name"), "number", lambda amount, size: replace(amount, value=amount.value / SCALE_SIZES[size]), "{0} / 1 {1}", PRODUCT),
        Primitive("size", ("words",), "number", lambda items: _whole(len(items)), "count({0})"),
        Primitive("distinct", ("words",), "number", lambda items: _whole(len({item.words.lower() for item in _cells(items)})), "count of different({0})"),
        Primitive("add_up", ("numbers",), "number", total, "sum({0})"),
        Primitive("net", ("terms", "terms"), "number", lambda plus, minus: subtract(total(plus), total(minus)), "sum({0}) - sum({1})", SUM),
        Primitive("mean", ("numbers",), "number", _mean, "mean({0})"),
        Primitive("dot", ("numbers", "numbers"), "number", _dot, "sum(({0}) * ({1}))"),
        Primitive("elapsed", (*_DATES, "name"), "number", _elapsed, "{2}s between {0} and {1} = {value}", STATEMENT),
        Primitive("calendar_gap", (*_DATES, "name"), "number", lambda one, other, unit: _whole(calendar_gap(one, other, unit), unit), "calendar {2}s between {0} and {1} = {value}", STATEMENT),
        Primitive("forwards", ("date", "number"), "date", lambda date, period: _shift(date, period, 1), "{0} + {1} = {value}", STATEMENT),
        Primitive("backwards", ("date", "number"), "date", lambda date, period: _shift(date, period, -1), "{0} - {1} = {value}", STATEMENT),
        Primitive("year_of", ("date",), "date", _year, "year of {0} = {value}", STATEMENT),
        Primitive("day_of", ("date",), "date", lambda date: _part(date, "day", "seconds"), "day of {0} = {value}", STATEMENT),
        Primitive("time_of", ("date",), "date", lambda date: _part(date, "seconds", "year", "month", "day"), "time of {0} = {value}", STATEMENT),
        Primitive("amount", _ONE, "number", lambda number: number, "{0}"),
        Primitive("instant", ("date",), "date", lambda date: date, "{0}"),
        Primitive("pick", ("words", "name"), "word", pick, "{1} of ({0}) = {value}", STATEMENT),
        Primitive("keep", ("words", "name", "word", "words"), "words", keep, "of ({0}) keep {1} {2}{3}", STATEMENT),
        Primitive("where", ("words", "name", "word"), "words", where, "of ({0}) keep the rows {1} {2}", STATEMENT),
        _test("more", "number", _numbers, operator.gt, "is {0} > {1}"),
        _test("at_least", "number", _numbers, operator.ge, "is {0} >= {1}"),
        _test("less", "number", _numbers, operator.lt, "is {0} < {1}"),
        _test("at_most", "number", _numbers, operator.le, "is {0} <= {1}"),
        _test("equal", "number", _numbers, operator.eq, "is {0} = {1}"),
        _test("precedes", "date", _instants, operator.lt, "is {0} before {1}"),
        _test("follows", "date", _instants, operator.gt, "is {0} after {1}"),
        _option("larger_option", "number", _numbers, operator.gt, "{0} > {1}"),
        _option("smaller_option", "number", _numbers, operator.lt, "{0} < {1}"),
        _option("later_option", "date", _dates, operator.gt, "{0} is after {1}"),
        _option("earlier_option", "date", _dates, operator.lt, "{0} is before {1}"),
        _option("last_option", "word", _places, operator.gt, '"{0}" is told after "{1}"'),
        _option("first_option", "word", _places, operator.lt, '"{0}" is told before "{1}"'),
        Primitive("read", ("quotes",), "quotes", list, "read {value}", STATEMENT),
        Primitive("entries", ("words",), "quotes", lambda items: [item.entry for item in items], "read {value}", STATEMENT),
        Primitive("texts", ("words",), "quotes", _cells, "read {value}", STATEMENT),
        Primitive("owner_of", ("word",), "quotes", lambda item: _owners([item]), "{0} goes with {value}", STATEMENT),
        Primitive("owners_of", ("words",), "quotes", _owners, "{0} go with {value}", STATEMENT),
        Primitive("mode", ("quotes",), "quotes", _commonest, "{value} occurs most often", STATEMENT),
        Primitive("affirm", ("quotes",), "truth", lambda _: True, "yes, from reading {0}", STATEMENT),
        Primitive("deny", ("quotes",), "truth", lambda _: False, "no, from reading {0}", STATEMENT),
        Primitive("guess", _ONE, "number", lambda count: count, "estimated count = {0}", STATEMENT),
        Primitive("nothing", (), "none", lambda: None, "the passage does not answer this", STATEMENT),
    )
}  # fmt: skip
# What a comparison of numbers means between two dates or times.
ON_INSTANTS = {
    "more": PRIMITIVES["follows"],
    "less": PRIMITIVES["precedes"],
    "at_least": _test("at_least", "date", _instants, operator.ge, "is {0} no earlier than {1}"),
    "at_most": _test("at_most", "date", _instants, operator.le, "is {0} no later than {1}"),
    "equal": _test("equal", "date", _instants, operator.eq, "is {0} the same as {1}"),
}
