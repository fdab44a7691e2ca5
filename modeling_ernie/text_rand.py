"""Tell an amount in rand, such as "R450", from a code of the same shape, such as a road's or a room's."""

import re

from .text_number_words import CURRENCY_SIGNS, match_before

_CUE_REACH = 40
_AMOUNT = re.compile(
    r"R(?<![\w.&$#]R)(?<![A-Za-z]-R) ?"
    r"(?P<digits>[1-9]\d*+|0(?=[.,]\d))(?P<groups>(?:[, \u00a0\u202f]\d{3}(?!\d))*+)(?P<cents>[.,]\d++)?+"
    r"(?P<scale> ?(?:[mb]illion|bn)\b|[km]\b)?(?!\w|\.\d|-(?!R?\d))"
)
_NAMES_RAND = re.compile(r"\b(?:ZAR|(?:in|of|African) [Rr]ands?)\b")
_MONEY_BEFORE = re.compile(
    r"\b(?:costs?|pa(?:id|ys?)|price[sd]?|fees?|fares?|rent|spen[dt]s?|earn(?:s|ed)?|salary|wages?|owe[sd]?"
    r"|charge[sd]?|budget|deposit|refund(?:ed)?|(?:sub)?total|balance|amount|worth|vat|discount)"
    r"(?:[ :]+(?:is|was|are|were|of|at|to|due|about|only|just|me|us|him|her|them))*[ :]+\Z",
    re.IGNORECASE,
)
_PRICE_AFTER = re.compile(r" (?:per [a-z]|an? (?:hour|day|night|week|month|year)\b)|/(?:hour|month|kg)\b")
_NAMING_BEFORE = re.compile(
    r"\b(?:ro(?:om|ute|ad)|model|ref(?:erence)?|code|id|no|number|part|seat|gate|bus|flight|order|invoice|ticket"
    r"|rule|resistor|version|release|(?:on|along|via) the)[.:]? \Z",
    re.IGNORECASE,
)
_PRICE_HEADER = re.compile(
    r"(?:\A|[|\n]) *(?:unit )?(?:price|cost|fee|fare|amount|total)s? *[|\r\n]", re.IGNORECASE
)
_OTHER_PRICE_OR_CODE_HEADER = re.compile(
    rf"[{CURRENCY_SIGNS}]|\| *\d+\.\d\d\b|\b(?:room|route|model|ref|code|id|part|sku) *\|", re.IGNORECASE
)


def find_rand_signs(text: str) -> dict[int, int]:
    """Return the offset of each "R" that means rand, by the offset of its amount's first digit.

    One amount that is clearly money speaks for the others, apart from "R2" and its like.
    """
    found = [each for each in _AMOUNT.finditer(text) if not match_before(_NAMING_BEFORE, text, each.start())]
    clear = {each for each in found if _is_clearly_money(text, each)}
    if not (clear or found and (_NAMES_RAND.search(text) or _lacks_its_prices(text))):
        return {}
    amounts = (each for each in found if each in clear or len(each[0]) > len("R2"))
    return {each.start("digits"): each.start() for each in amounts}


def _lacks_its_prices(text: str) -> bool:
    """Whether a table has a column of prices, and nothing but amounts in rand could fill it."""
    return bool(_PRICE_HEADER.search(text)) and not _OTHER_PRICE_OR_CODE_HEADER.search(text)


def _is_clearly_money(text: str, amount: re.Match[str]) -> bool:
    start, end = amount.span()
    is_spaced = amount.start("digits") > start + 1
    # "R 0.85" is a correlation, and "R1 250" a row's label with its figure.
    has_cents = len(amount["cents"] or "") == len(".00") and amount["digits"] != "0" and not is_spaced
    return bool(
        has_cents
        or amount["groups"].startswith(",")
        or amount["groups"].endswith("000")
        or len(amount["scale"] or "") > 1
        or _MONEY_BEFORE.search(text, max(0, start - _CUE_REACH), start)
        or _PRICE_AFTER.match(text, end)
    )
