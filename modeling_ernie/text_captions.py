"""Read what a caption, header or label declares about the figures under it: "in thousands", "Weight (kg)"."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from .text_measures import CURRENCY, Source
from .text_number_words import EXACT, SCALES, match_before
from .text_numbers import Number
from .text_units import RATES, UNIT_SPELLING, UNITS, is_currency

_SCALE_WORD = "thousand|million|billion|trillion|lakh|crore"
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
_SCALE = re.compile(
    r"(?=[tmblck0])"  # A quick way past most characters.
    rf"(?:(?<![a-z])(?P<word>{_SCALE_WORD})(?P<plural>s)?\b"
    r"|(?<![\d.,])(?<!\d )(?P<zeros>000(?:,000)?)(?:['’]?s)?\b(?![.,]?\d)"
    rf"|(?:(?<=[$€£¥₹(])|(?<=[$€£¥₹][ '’])|(?<=\brm)(?!b)|(?<=usd |eur |gbp |chf |sek ))"
    rf"(?P<short>{'|'.join(_SHORT_SCALES)})\b)"
)
_CURRENCY_BEFORE = re.compile(
    rf"({CURRENCY}|\bdollars|\beuros|\bpounds)[\s,]*(?:(?:amounts\s+)?in\s+)?\(?['’]?\Z"
)
# The patterns that spell every unit are slow to compile, so they stay strings until a text needs them.
_UNIT_AFTER = rf"(?:\s+of\s+|[ ,]*)(?P<unit>{UNIT_SPELLING})"
_AMOUNT_BEFORE = re.compile(
    r"(?:\d\)?|\b(?:an?|one|two|three|four|five|ten|hundreds?|per|tens of|several|few))[\s-]*\Z"
)
_IN_BEFORE = re.compile(r"\bin\s+(?:\S{1,4}\s*)?\Z")
_BRACKET_BEFORE = re.compile(r"[(\[][^()\[\]]*\Z")
_PHRASE_ENDS = re.compile(r"\s*(?:[).,:;\]|]|$|except|unless)", re.MULTILINE)
_EXCEPTION = re.compile(r"[\s,;]{1,4}except\b[^().|]{1,120}")
_SHARES_EXCEPTED = re.compile(
    rf"(?<!per[\s-])(?<!common )\bshares?\b(?! price)(?:.*?\b({_SCALE_WORD})s)?", re.DOTALL
)
_ALL_FIGURES = re.compile(r"\b(?:figures|amounts|numbers|values|sums|totals)\b[^.()]*\Z")
_ALL_FIGURES_REACH = 60
_COUNTED = re.compile(r"population|revenue|sales|income|profit|cost|budget|users|viewers|visitors|gdp|value")

_RATE = rf"(?P<unit>{UNIT_SPELLING})(?:(?: ?/ ?|[ _]per[ _])(?P<per>{UNIT_SPELLING}|[a-z]+))?"
_MARKED_UNIT = rf"(?:(?<![a-z])\(|\((?!s\))|\[|, |\bin |_)(?:in )?{_RATE}\.?(?:[)\]]|\s*:?\Z)"
_EDGE_UNIT = rf"(?<![^\W_])(?<!per ){_RATE}"
_PERCENT = re.compile(r"(?<![\d ])\s*%|^%|\bper ?cent(?:age)?\b|(?<![a-z])pct\b")
_NOT_A_HEADER_UNIT = frozenset(
    [
        "min",
        "ms",
        "mi",
        "mo",
        "ha",
        "pp",
        "bp",
        "cc",
        "gm",
        "gal",
        "cal",
        "sec",
        "try",
        "php",
        "rand",
        "stones",
    ]
)
# A label longer than this is a sentence, whose words are not units of its row.
MAX_LABEL_WORDS = 3


class Caption(NamedTuple):
    """The scale and unit that the words at `start:end` declare. A `general` one speaks for the document.

    `share_scale` is the scale of share counts, where an exception sets them apart.
    """

    start: int
    end: int
    scale: int = 1
    unit: str = ""
    per: str = ""
    general: bool = False
    share_scale: int = 0

    def fits(self, unit: str) -> bool:
        """Whether the scale is meant for an amount that is written with this unit."""
        return unit in ("", self.unit) or is_currency(unit)

    def applied_to(self, number: Number) -> Number:
        """Return the number with this scale and unit, wherever it has none of its own."""
        if number.scale == 1 and self.scale > 1 and self.fits(number.unit):
            value = EXACT.multiply(number.value, self.scale)
            number = replace(
                number, value=Decimal(int(value)) if value == int(value) else value, scale=self.scale
            )
        if number.unit in ("", self.unit):
            return replace(number, unit=self.unit, per=number.per or self.per)
        return number


NO_CAPTION = Caption(0, 0)


def find_scale_captions(source: Source, start: int, end: int, is_label: bool) -> list[Caption]:
    """Return the scales declared in `start:end`. In a label, a bare "millions" is enough."""
    lower = source.lower
    captions, excepted = [], start
    for match in _SCALE.finditer(lower, start, end):
        left, right = match.span()
        if left < excepted:
            continue
        currency = match_before(_CURRENCY_BEFORE, lower, left)
        after = re.compile(_UNIT_AFTER).match(lower, right, end)
        if after and after["unit"] in ("in", "s"):
            after = None
        unit = source.unit_named(currency[1] if currency else after["unit"] if after else "")
        unit = "GBP" if unit == "pound" else unit
        right = after.end() if after else right
        general = bool(_ALL_FIGURES.search(lower, max(start, left - _ALL_FIGURES_REACH), left))
        if match_before(_AMOUNT_BEFORE, lower, left) and not match["zeros"]:
            continue
        is_bracketed = match_before(_BRACKET_BEFORE, lower, left)
        declares: object
        if match["word"]:
            scale = SCALES[match["word"]]
            is_closed = _PHRASE_ENDS.match(lower, right)
            says_in = match_before(_IN_BEFORE, lower, left) and not lower.endswith("the ", 0, left)
            declares = is_label or currency or (is_bracketed and (says_in or is_closed))
            declares = declares or (
                says_in and (general or is_closed and (not after or lower[right:end][:1] != "."))
            )
        elif match["zeros"]:
            scale = 10 ** match["zeros"].count("0")
            declares = is_label or currency or is_bracketed or lower[left - 1 : left] in ("'", "’") or general
        else:
            scale = _SHORT_SCALES[match["short"]]
            is_count = is_label and (match["short"] in ("bn", "mn") or _COUNTED.search(lower, start, left))
            declares = (currency or is_count) and (is_label or general or _PHRASE_ENDS.match(lower, right))
        if declares:
            exception = _EXCEPTION.match(lower, right, end)
            excepted = exception.end() if exception else right
            captions.append(Caption(left, right, scale, unit, "", general, _share_scale(exception)))
    return captions


def _share_scale(exception: re.Match[str] | None) -> int:
    """Read "except share data" as 1 and "except shares in thousands" as 1000. Otherwise return 0."""
    shares = _SHARES_EXCEPTED.search(exception[0]) if exception else None
    return SCALES.get(shares[1], 1) if shares else 0


def read_label(source: Source, start: int, end: int) -> Caption:
    """Return what a header cell, row label or key says about its figures, which may be nothing."""
    if scales := find_scale_captions(source, start, end, is_label=True):
        return scales[0]
    label = source.lower[start:end]
    match = re.search(_MARKED_UNIT, label)
    if match is None and _PERCENT.search(label):
        return Caption(start, end, unit="percent")
    if match is None and len(label.split()) <= MAX_LABEL_WORDS:
        match = next(
            (found for found in re.finditer(_EDGE_UNIT, label) if _is_plain_unit(source, found)), None
        )
    if match is None or match["unit"] in ("d", "p"):  # These letters more often mark a footnote.
        return Caption(start, end)
    if match[0].startswith(("in ", ", ")) and len(match["unit"]) > 3 and not _is_plain_unit(source, match):
        return Caption(start, end)
    unit, per = RATES.get(match["unit"]) or (
        source.unit_named(match["unit"]),
        source.unit_named(match["per"] or ""),
    )
    if match[0].startswith("_") and (match["unit"] in UNITS or match["unit"] == "in") and unit != "percent":
        return Caption(start, end)  # "birth_year" and "signed_in"
    if unit == "pound" and match["unit"] == "pounds" and _COUNTED.search(label):
        unit = "GBP"
    return Caption(start, end, 1, unit, per)


def _is_plain_unit(source: Source, match: re.Match[str]) -> bool:
    """Whether a word that no bracket marks is a unit: "Hours" and "kg" are, but "Year" and "Min" are not."""
    word = match["unit"]
    unit = UNITS.get(source.unit_named(word))
    if unit is None or word in _NOT_A_HEADER_UNIT or (len(word) == 1 and word.isalpha()) or word == "in":
        return word in RATES
    if match.string[: match.start()].rstrip(" -")[-1:].isdecimal() or match.string.endswith(
        ("ended", "ending")
    ):
        return False
    return word not in map(str.lower, unit.words)
