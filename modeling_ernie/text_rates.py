"""Read the rest of a rate: the 100 g of "£1.20 per 100 g", and the period that a question asks by."""

import re
from bisect import bisect_left
from operator import attrgetter

from .text_measures import period_named
from .text_number_words import GAP, JOIN
from .text_numbers import Number
from .text_passage import Text
from .text_units import UNIT_SPELLING, UNITS, is_currency, unit_named

# A unit or a noun may stand before the link, as in "8 g of fat per 100 ml".
_BASIS_LINK = re.compile(
    rf" ?[^\W\d]*(?:{JOIN}(?!and\b|or\b|but\b)[a-z]+){{0,2}}?"
    rf"(?: ?/ ?|{GAP}(?:per|every|for{GAP}(?:every|each)){GAP})"
)
_FOR = re.compile(rf"{GAP}for{GAP}")
# A smaller number with no unit is as likely a pack's size or another price: "$12 / 16".
_SMALLEST_BARE_BASIS = 100
_PERIOD_NOUN = r"(hour|week|fortnight|month|quarter|year|annum)"
_PERIOD = re.compile(
    rf"(?<!once )(?:\b(?:per|each){GAP}|/ ?){_PERIOD_NOUN}\b(?!['’-]|{GAP}of\b)"
    rf"|\b(?:costs?|pay|earns?|makes?|save|spend|more|less|much){GAP}an?{GAP}{_PERIOD_NOUN}(?=\W*\Z)"
    rf"|(?<![-\w])(hourly|weekly|fortnightly|monthly|quarterly|yearly|annual){GAP}"
    r"(?:cost|fee|charge|rent|salary|pay|wage|income|(?:interest )?rate|total|amount)s?\b"
)
_PER_MEASURE = rf"\bper{GAP}({UNIT_SPELLING})"  # Slow to compile, and seldom needed.
# Periods have their own pattern, people say "ton" for a tonne, and "per cent" is no rate.
_UNASKED = {"", "ton", "cent", *(name for name, unit in UNITS.items() if unit.dimension == "time")}


def basis_of(text: Text, amount: Number) -> Number | None:
    """The number that an amount is given per, if that is not one. "2 kW for 3 hours" has none."""
    following, plain = bisect_left(text.numbers, amount.end, key=attrgetter("start")), text.layout.plain
    if amount.per or following == len(text.numbers) or (basis := text.numbers[following]).value <= 0:
        return None
    gap = plain, amount.end, basis.start
    is_per = _BASIS_LINK.fullmatch(*gap) and (basis.unit or basis.value >= _SMALLEST_BARE_BASIS)
    is_price_for = is_currency(amount.unit) and basis.unit and _FOR.fullmatch(*gap)
    return basis if is_per or is_price_for or plain[amount.end : basis.end] == " a dozen" else None


def denominators_named(text: Text) -> set[str]:
    """Those of "per kg" and "the monthly cost", but not of "the monthly plan" or "3 visits per week"."""
    named = {period_named("".join(words)) for words in _PERIOD.findall(text.lowered)}
    if "per " in text.lowered:
        named |= {unit_named(word) or "" for word in re.findall(_PER_MEASURE, text.lowered)} - _UNASKED
    return named - {number.per for number in text.numbers}
