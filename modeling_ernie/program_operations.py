"""The table of operations.

To add one, add a line to `OPERATIONS` and train from an encoder. The heads, the decoder and the
executor work from its operand kinds, and so does the derivation search for numbers and dates.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .program_calendar import days_between, full_years_between, months_between, spell_date, years_between
from .program_choices import ImpossibleProgram, date_order
from .text_dates import Date

SET_KINDS = ("items", "numbers")


@dataclass(frozen=True)
class Operation:
    """`operands` are kinds: one `number`, `date` or `word`, or a set of `items`, `numbers` or
    `terms` (numbers, perhaps none).

    `returns` is `amount` (a number that may be rescaled), `number`, `quotient` (rounded), `date`,
    `option` (`compute` gives each option's key; the larger or smaller key wins), or the head that
    points at the answer. `working` is a format string over the operands.
    """

    name: str
    operands: tuple[str, ...]
    returns: str
    working: str = ""
    compute: Callable[..., Any] = lambda value: value

    @property
    def is_scalable(self) -> bool:
        return self.returns == "amount" or self.name == "average"


def _year(date: Date) -> str:
    if date.year is None:
        raise ImpossibleProgram("the date has no year")
    return str(date.year) if date.year > 0 else f"{-date.year} BC"


_ONE, _TWO, _THREE = ("number",), ("number",) * 2, ("number",) * 3
_DATES = ("date", "date")
OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation("none", (), "none"),
        Operation("span", (), "span"),
        Operation("question_span", (), "question_span"),
        Operation("spans", (), "spans"),
        Operation("tally", (), "tally"),
        Operation("number", _ONE, "amount", "{0}"),
        Operation("complement", _ONE, "number", "100 - {0}", lambda a: 100 - a),
        Operation("complement_two", _TWO, "number", "100 - {0} - {1}", lambda a, b: 100 - a - b),
        Operation("difference", _TWO, "amount", "{0} - {1}", lambda a, b: a - b),
        Operation("change", _TWO, "amount", "{1} - {0}", lambda a, b: b - a),
        Operation("sum", _TWO, "amount", "{0} + {1}", lambda a, b: a + b),
        Operation("sum_three", _THREE, "amount", "{0} + {1} + {2}", lambda a, b, c: a + b + c),
        Operation("sum_minus", _THREE, "amount", "({0} + {1}) - {2}", lambda a, b, c: a + b - c),
        Operation("minus_sum", _THREE, "amount", "{0} - ({1} + {2})", lambda a, b, c: a - b - c),
        Operation("product", _TWO, "amount", "{0} * {1}", lambda a, b: a * b),
        Operation("ratio", _TWO, "quotient", "{0} / {1}", lambda a, b: a / b),
        Operation("percent_of", _TWO, "amount", "{0}% of {1}", lambda a, b: a * b / 100),
        Operation("share", _TWO, "quotient", "100 * {0} / {1}", lambda a, b: 100 * a / b),
        Operation("percent_change", _TWO, "quotient", "100 * ({1} - {0}) / {0}", lambda a, b: 100 * (b - a) / abs(a)),
        Operation("percent_decrease", _TWO, "quotient", "100 * ({0} - {1}) / {0}", lambda a, b: 100 * (a - b) / abs(a)),
        Operation("count", ("items",), "number", "count({0})", len),
        Operation("total", ("numbers",), "amount", "sum({0})", sum),
        Operation("average", ("numbers",), "quotient", "mean({0})", lambda all_: sum(all_) / len(all_)),
        Operation("complement_total", ("numbers",), "number", "100 - sum({0})", lambda all_: 100 - sum(all_)),
        Operation("count_difference", ("items",) * 2, "number", "count({0}) - count({1})", lambda a, b: len(a) - len(b)),
        Operation("years_between", _DATES, "number", "years between {0} and {1}", years_between),
        Operation("full_years_between", _DATES, "number", "full years between {0} and {1}", full_years_between),
        Operation("months_between", _DATES, "number", "months between {0} and {1}", months_between),
        Operation("weeks_between", _DATES, "number", "full weeks between {0} and {1}", lambda a, b: days_between(a, b) // 7),
        Operation("days_between", _DATES, "number", "days between {0} and {1}", days_between),
        Operation("days_inclusive", _DATES, "number", "days from {0} through {1}", lambda a, b: days_between(a, b) + 1),
        Operation("date", ("date",), "date", "{0}", spell_date),
        Operation("year", ("date",), "date", "year of {0}", _year),
        Operation("larger", _TWO, "option", "{0} > {1}"),
        Operation("smaller", _TWO, "option", "{0} < {1}"),
        Operation("later", _DATES, "option", "{0} is after {1}", date_order),
        Operation("earlier", _DATES, "option", "{0} is before {1}", date_order),
        Operation("told_last", ("word", "word"), "option", "{0} is told after {1}", lambda word: word.start),
        Operation("told_first", ("word", "word"), "option", "{0} is told before {1}", lambda word: word.start),
        Operation("more_items", ("items",) * 2, "option", "count({0}) > count({1})", len),
        Operation("fewer_items", ("items",) * 2, "option", "count({0}) < count({1})", len),
        Operation("owner", ("word",), "owner"),
        Operation("owners", ("items",), "owners"),
        Operation("commonest_owner", ("items",), "owners"),
        Operation("football_points", ("items",) * 2, "number", "7 * count({0}) + 3 * count({1})", lambda touchdowns, kicks: 7 * len(touchdowns) + 3 * len(kicks)),
        Operation("signed_sum", ("terms", "terms"), "signed", "sum({0}) - sum({1})", lambda plus, minus: sum(plus) - sum(minus)),
    )
}  # fmt: skip
# A sign for every number is the poster's head; Ernie's own heads point at operands instead.
DEFAULT_OPERATIONS = tuple(name for name in OPERATIONS if name != "signed_sum")
SMALLER_WINS = frozenset({"smaller", "earlier", "told_first", "fewer_items"})
# These take percentages of one whole, so a result outside 0 to 100 shows a wrong operand.
COMPLEMENTS = frozenset({"complement", "complement_two", "complement_total"})
# These make sense only between like quantities: all percentages, or none.
SAME_UNIT = frozenset(
    {"difference", "change", "sum", "sum_three", "sum_minus", "minus_sum", "larger", "smaller"}
)
# "How many more" has no sign: these put the larger side first.
UNSIGNED = frozenset({"difference", "sum_minus", "minus_sum", "count_difference"})
