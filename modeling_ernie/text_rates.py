"""Read the rest of a rate: the 100 g of "£1.20 per 100 g", and the period that a question asks by."""

import re
from bisect import bisect_left
from operator import attrgetter

from .text_measures import period_named
from .text_number_words import GAP, JOIN
from .text_numbers import Number
from .text_passage import Text

# A unit or a noun may stand before the link, as in "8 g of fat per 100 ml".
_BASIS_LINK = re.compile(
    rf" ?[^\W\d]*(?:{JOIN}(?!and\b|or\b|but\b)[a-z]+){{0,2}}?"
    rf"(?: ?/ ?|{GAP}(?:per|(?:for )?(?:every|each)|(?P<loose>for)){GAP})"
)
_PERIOD = re.compile(
    rf"(?:\b(?:per|an?|each|every){GAP}|/ ?)(hour|week|fortnight|month|quarter|year|annum)\b(?!['’-])"
    rf"(?!{GAP}(?:later|earlier|ago|before|after|from|of)\b)"
    r"|(?<![-\w])(hourly|weekly|fortnightly|monthly|quarterly|yearly|annual(?:ly)?)\b"
)


def basis_of(text: Text, amount: Number) -> Number | None:
    """The number that an amount is given per, if that is not one."""
    following, plain = bisect_left(text.numbers, amount.end, key=attrgetter("start")), text.layout.plain
    if amount.per or following == len(text.numbers) or (basis := text.numbers[following]).value <= 0:
        return None
    link = _BASIS_LINK.fullmatch(plain, amount.end, basis.start)
    is_linked = link and (basis.unit or not link["loose"])
    return basis if is_linked or plain[amount.end : basis.end] == " a dozen" else None


def periods_named(text: Text) -> set[str]:
    """Those of "per month" or "monthly"."""
    return {period_named(noun or adverb) for noun, adverb in _PERIOD.findall(text.lowered)}
