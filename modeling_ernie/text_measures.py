"""Read the unit written around a number. A doubtful spelling gives none: a wrong unit refuses to add."""

import re
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from .text_number_words import CURRENCY_SIGNS, GAP, JOIN, any_of, fold_case, match_before
from .text_rand import find_rand_signs
from .text_stones import stone_end
from .text_temperatures import DEGREES, lettered_scale, level_or_change
from .text_units import DOLLARS, RATES, UNIT_SPELLING, UNITS, is_currency, unit_named

# How many characters on each side may say what "pounds" or "quarters" are.
NEARBY = 80
_SIGNS = [sign.lower() for unit in UNITS.values() if is_currency(unit.name) for sign in unit.symbols]
CURRENCY = rf"(?:(?<![a-z]){any_of(_SIGNS)}\.?(?:{GAP}?\$)?|[{CURRENCY_SIGNS}])"
_CURRENCY_BEFORE = re.compile(rf"({CURRENCY}){GAP}?(?:[-−–(]{GAP}?)?\Z")
# Most numbers follow a plain word, which is quicker to rule out than a sign is to find.
_PLAIN_WORD_ENDS = re.compile(r"(?<=[a-z,] )(?<![Rr][sp] )(?<!usd |eur |gbp )|(?<=\d[-–:])")
_LONGEST_CURRENCY = 9
_CONTINENTAL_AFTER = re.compile(rf"{GAP}?(?:[dns]?kr|kron(?:[ae]|er|ur)|kč|lei|zl|лв|руб|грн)\b")
_CONTINENTAL_BEFORE = re.compile(r"\b[dns]?kr\.?[^\S\n]?-?\Z")
_FOREIGN_DOLLARS = any_of(
    spelling.lower() for code in DOLLARS - {"USD"} for spelling in (code, *UNITS[code].words)
)
_DOLLAR_DECLARED = re.compile(
    rf"(?:(?:amounts|prices|figures|values|fees|expressed|stated|quoted|payable|\$)[^.\n\d]{{0,40}}?\b(?:in|to|of)"
    rf"|\(in|currency:|(?:thousands|millions) of)\s+({_FOREIGN_DOLLARS})"
)
_QUALIFIER = (
    "more|fewer|additional|extra|further|full|whole|consecutive|straight|total|net|rushing|passing|receiving"
    "|level|heaped|heaping"
)
# A list, since any word at all would give a unit to the 5 of "5 died days later".
TIME_QUALIFIER = (
    r"(?:(?:un)?(?:paid|used|interrupted|broken)|successive|continuous|contiguous|clear|completed?|entire|long"
    r"|short|remaining|accrued|billable|billed|overtime|sick|vacation|holiday|personal|school|academic|rest"
    r"|regular|normal|standard|actual|elapsed|subsequent|preceding|separate|free|busy|rainy|dry|wet|hard)"
    rf"(?={GAP}(?:(?:business|working|calendar){GAP})?(?:minute|hour|day|night|week|month|year)s?\b)"
)
_UNIT_ENDS = rf"(?:{UNIT_SPELLING}|(?:[dhm]|ft|lb)(?=\d\d?[a-z])|h(?:rs?)?(?=[0-5]\d\b))"
_UNIT_AFTER = re.compile(
    rf"\+?(?P<link>{JOIN}?(?:(?:{_QUALIFIER}|{TIME_QUALIFIER}){GAP})?)(?P<unit>{_UNIT_ENDS})"
)
_OF_A = re.compile(rf"(?:{JOIN}of)?{JOIN}an?\b")
_FEET_OR_INCHES = re.compile(r"(['’′])(?=[ -]?\d\d?(?:\.\d+)?(?:[\"”″]|''))|(?:[\"”″]|'')")
_OPEN_QUOTE = re.compile(r"(?:(?<!\d)\"(?![\s.,;)])|“|''|``)[^\"”]*\Z")
_LONGEST_QUOTE = 600
_FEET_BEFORE = re.compile(r"(?:\d['’′]|ft\.?|feet|foot|[\d\"” ][x×]),? ?\Z")
_PER = re.compile(
    rf"(?:(?:(?:/(?:user|seat|person|head|device)| [a-z]{{3,}})(?=/))?\.?{GAP}?/{GAP}?"
    rf"|(?:{GAP}(?!(?:in|for|and|or|to|of|with|after|than|over|within|on|at)\b)[a-z]+){{0,2}}?"
    rf"{JOIN}(?P<word>per|an?|each|every){JOIN})(?P<unit>{UNIT_SPELLING})"
    rf"(?!{GAP}(?:later|earlier|ago|prior)\b)"
    rf"|{GAP}(?P<adverb>hourly|daily|(?:bi-?)?weekly|fortnightly|monthly|quarterly|yearly|annually|p\.a\b)"
    rf"|{GAP}?(?P<short>pcm|p/?[hw]|p/m|pa|(?<=\d\d\d)pm)\b"
)
_OFFSET_AFTER = re.compile(rf"{GAP}(?:after|before)\b")
_PER_ADVERBS = {"daily": "day", "annually": "year", "annual": "year", "p.a": "year"}
_PER_ADVERBS |= dict.fromkeys(("biweekly", "bi-weekly"), "fortnight")
_PER_ADVERBS |= {"pa": "year", "pcm": "month", "pm": "month", "pw": "week", "ph": "hour"}
_PERIOD_BEFORE = re.compile(
    r"(?<![-\w])(hourly|daily|day(?= rate)|nightly|weekly|fortnightly|monthly|quarterly|yearly|annual)"
    r" (?:[a-z]+ )?"
    r"(?:rate|fee|salary|wage|pay|rent|charge|price|premium|subscription|(?:re)?payment|instal?lment|allowance)s?"
    rf"(?: (?:of|is|are|was|will be))?:?[ \t]{{1,8}}{CURRENCY}? ?\Z"
)
_WEIGHT_WORD = re.compile(r"weigh|heav|light|\b(?:lbs?|kg|ounces?|oz|tons?|tall|fat)\b|(?<=pound)s? of\b")
_MONEY_WORD = re.compile(
    r"£|\b(?:cost|pa(?:id|y)|price|fee|worth|spen[dt]|earn|salar|wage|fine[ds]?\b|ow(?:e|ing)|debt|loan|rent"
    r"|charge|budget|revenue|profit|fund|pence|shilling|sum\b|tax|money|cash|refund)"
)
_BUSINESS_WORD = re.compile(r"fiscal|financial|revenue|sales|growth|profit|earnings|\byears?\b|\bmonths?\b")
# "kt" is also a kilotonne, and a carat.
_WIND_WORD = re.compile(r"\b(?:winds?|gusts?|speed|seas|mph)\b")
_SIZE_WORDS = "long|wide|tall|high|deep|thick"
# What must follow a spelling that is also an everyday word, for it to be a unit.
_MUST_FOLLOW = {
    "in": re.compile(rf"[,;)/]|\.(?!\w)|[^\S\n]*(?:\||\Z|\n\n)|{GAP}(?:{_SIZE_WORDS}|x|×|by|in|of rain)\b"),
    "second": re.compile(
        rf"(?!{JOIN}(?:half|quarter|period|place|round|hand|class|year|team|grade|floor|lieut))"
    ),
    "foot": re.compile(rf"(?!{JOIN}(?:soldier|guard|regiment|patrol))"),
    "cup": re.compile(rf"(?!{JOIN}(?:final|match|game|tie|title|win))"),
    "night": re.compile(rf"(?!{JOIN}(?:game|shift|club|raid|fighter))"),
    "gr": re.compile(rf"(?!{JOIN}(?:bullet|fmj|jhp|broadhead|arrow))"),  # grains
    "pp": re.compile(r"(?!\.)"),
    "bar": re.compile(r"(?![ -](?!(?:and|or|to|at|in|on|for|is|was|pressure|max|min)\b)[a-z])"),
    **dict.fromkeys("dglpstwy", re.compile(r"(?![-&'’]\w|\.[a-z]|\)\()")),
}
_LOWER_CASE_ONLY = frozenset(
    [
        "d",
        "h",
        "m",
        "p",
        "s",
        "t",
        "y",
        "in",
        "ms",
        "mo",
        "mi",
        "ha",
        "pp",
        "cc",
        "gm",
        "nm",
        "sec",
        "gal",
        "cal",
        "second",
    ]
)
# In another case these are words, or other units.
_EXACT_CASE = {symbol.lower(): symbol for symbol in ("Ah", "Gi", "MPa", "mAh")}
_DECADE_BEFORE = re.compile(rf"(?:\b(?:the|his|her|their|my|early|late|mid|and|or){JOIN}|['’]|[a-z]-)\Z")
_MINUTES_BEFORE = re.compile(rf"\d ?(?:h|hrs?){GAP}?\Z")
_HOURS_AFTER = re.compile(r" ?\d\d?h")
_SECONDS_AFTER = re.compile(rf"{GAP}?\d\d?(?:\.\d+)? ?s\b")
_TIMING_BEFORE = re.compile(
    r"(?:\b(?:took|takes|lasted|waited|timeout(?: of)?|every|duration|ttl|prep|cook|layover|eta):? )\Z"
)
_TIMING_AFTER = re.compile(
    rf"{GAP}(?:time-?out|timer|delay|interval|ttl|cool-?down|back-?off|latency|pause|grace period)s?\b"
)
_MODERN_DECADE = re.compile(r"(?:19\d|20[0-3])0")
_SIZE_AFTER = re.compile(rf"\.?{GAP}(?:{_SIZE_WORDS}|x|×|of (?:rain|snow))\b")
_NO_OBJECT_AFTER = re.compile(rf"{GAP}(?:of|at|on|from|was|were|fell)\b|  ")
_GAUGE_BEFORE = re.compile(
    r"\b(?:rain|snow|precip|hail|depth|length|width|height|diameter|size)[^\n$£€]{0,40}\Z"
)
_LINE_ENDS = re.compile(r" *\r?\n")
_CLOCK_OR_PLACE_BEFORE = re.compile(r"(?:\d:|[°º][ -]?(?:\d\d?['’′] ?)?|\d ?n[ ,|]+)\Z")
_NAME_AFTER = re.compile(
    r"\.? (?!(?:The[ny]?|This|That|There|It|He|She|We|You|Her|His|No|An|In|On|At|By|For|If|After|Add)\b)"
    r"[A-Z][a-z]"
)
YEAR = re.compile(r"1\d{3}|20\d\d")


class Source:
    """A text beside its lower-cased copy, and what it says about all of its numbers."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = fold_case(text)

    @cached_property
    def dollar(self) -> str:
        """The currency that a plain "$" stands for."""
        declared = _DOLLAR_DECLARED.search(self.lower)
        return (declared and unit_named(declared[1])) or "USD"

    @cached_property
    def rand_signs(self) -> dict[int, int]:
        """The offset of each "R" that means rand, by that of its amount."""
        return find_rand_signs(self.text)

    @cached_property
    def writes_decimal_commas(self) -> bool:
        """Whether amounts are written as "12,50 €" or "4,2 kg", and never as "12.50"."""
        if re.search(r"\.(?<=\d\.)\d\d?\b(?!\.\d)", self.lower):
            return False
        return any(
            currency_before(self, match.start())
            or _UNIT_AFTER.match(self.lower, match.end())
            or has_continental_sign(self.lower, *match.span())
            for match in re.finditer(r"(?<![\d.,])[\d.]{1,20},\d\d?\b(?![.,]\d)", self.lower)
        )

    def unit_named(self, written: str) -> str:
        """Return the unit that this text means by a spelling, or "" if it is no unit's."""
        name = unit_named(written)
        return self.dollar if name == "dollar" or written == "$" else name or ""


class Measure(NamedTuple):
    """A unit written after a number, the unit that it is per, and where their words end."""

    unit: str
    per: str
    end: int


def has_continental_sign(lower: str, start: int, end: int) -> bool:
    """Whether a sign such as "kr" stands by the number. It shows money, though not in a known currency."""
    return bool(_CONTINENTAL_AFTER.match(lower, end) or match_before(_CONTINENTAL_BEFORE, lower, start))


def currency_before(source: Source, start: int) -> str:
    """Return the currency whose sign or code stands before the number at `start`, or ""."""
    if start in source.rand_signs:
        return "ZAR"
    if _PLAIN_WORD_ENDS.match(source.text, start):
        return ""
    sign = _CURRENCY_BEFORE.search(source.lower, max(0, start - _LONGEST_CURRENCY), start)
    if sign is None:
        return ""
    written = source.text[slice(*sign.span(1))]
    if written.isalpha() and not written.isupper() and sign[1] not in ("rs", "rp", "usd", "eur", "gbp"):
        return ""
    return source.unit_named(written) or source.unit_named(written.rstrip("$").strip())


def unit_after(source: Source, start: int, end: int, value: Decimal) -> Measure | None:
    """Read the unit that follows the number at `start:end`."""
    text, lower = source.text, source.lower
    if mark := _FEET_OR_INCHES.match(lower, end):
        if match_before(_CLOCK_OR_PLACE_BEFORE, lower, start):
            return None
        is_inches = (
            "/" in lower[start:end]
            or match_before(_FEET_BEFORE, lower, start)
            or lower.startswith((" x ", "x", "″"), end + 1)
            or (value < 1000 and _is_outside_quotes(lower, start))
        )
        return Measure("foot" if mark[1] else "inch", "", mark.end()) if mark[1] or is_inches else None
    if stone := stone_end(text, lower, start, end):
        return Measure("stone", "", stone)
    if lettered := lettered_scale(text, lower, start, end, value):
        return Measure(level_or_change(lettered[0], lower, start, lettered[1]), "", lettered[1])
    article = _OF_A.match(lower, end) if 0 < value < 1 and "." not in lower[start:end] else None
    match = _UNIT_AFTER.match(lower, article.end() if article else end)
    if match is None or not _is_unit(source, start, end, match):
        return None
    word, written = match["unit"], text[slice(*match.span("unit"))]
    if word in RATES:
        return Measure(*RATES[word], match.end())
    unit = source.unit_named(word)
    if word == "m" and (
        match_before(_MINUTES_BEFORE, lower, start)
        or match_before(_TIMING_BEFORE, lower, start)
        or _SECONDS_AFTER.match(lower, match.end())
    ):
        unit = "minute"
    elif word in ("pound", "pounds") and _pounds_are_money(lower, start, match.end(), value):
        unit = "GBP"
    elif unit in DEGREES:
        unit = level_or_change(unit, lower, start, match.end())
    elif written == "Mi":
        unit = "mebibyte"
    elif written == "mW":
        unit = "milliwatt"
    elif written in ("Kb", "kb", "Mb", "Gb") and lower.startswith("/s", match.end()):
        unit = unit.replace("byte", "bit")
    return Measure(unit, "", match.end())


def _is_outside_quotes(lower: str, start: int) -> bool:
    """Whether no quotation is open, so that a closing mark after the number can only mean inches."""
    return not _OPEN_QUOTE.search(lower, max(0, start - _LONGEST_QUOTE), start)


def read_measure(source: Source, start: int, end: int, value: Decimal) -> Measure:
    """Read the currency before the number at `start:end`, the unit after it, and what it is per."""
    currency = currency_before(source, start)
    measure = unit_after(source, start, end, value) or Measure(currency, "", end)
    # In "$5 CAD" the code is the more exact, but "$5 day pass" is not five days.
    if currency and not (currency == source.dollar and measure.unit in DOLLARS):
        measure = Measure(currency, "", measure.end if measure.unit == currency else end)
    rate = None if measure.per else _PER.match(source.lower, measure.end)
    if currency and (named := _period_of_price(source.lower, start, rate)):
        return Measure(measure.unit, period_named(named), rate.end() if rate else measure.end)
    if rate is None or (not measure.unit and YEAR.fullmatch(source.lower, start, end) and not rate["word"]):
        return measure
    if not rate["unit"]:
        is_rate = rate["adverb"] and measure.unit
        return Measure(measure.unit, period_named(rate["adverb"]), rate.end()) if is_rate else measure
    per = source.unit_named(rate["unit"])
    if not per or UNITS[per].dimension in ("percent", "money") or rate["unit"] == "in":
        return measure
    if rate["word"] not in (None, "per"):
        is_plain_period = UNITS[per].dimension == "time" and per not in ("second", "quarter")
        follows_unit = measure.unit and source.lower[measure.end : rate.start("word")].isspace()
        if _OFFSET_AFTER.match(source.lower, rate.end()) and not measure.unit:
            return measure
        if not (is_plain_period or follows_unit) or not _MUST_FOLLOW["second"].match(
            source.lower, rate.end()
        ):
            return measure
    return Measure(measure.unit, per, rate.end())


def _period_of_price(lower: str, start: int, rate: re.Match[str] | None) -> str:
    """The period of "£900 pcm", or of "a monthly fee of $10"."""
    if rate:
        return (rate["short"] or "").replace("/", "")
    named = _PERIOD_BEFORE.search(lower, max(0, start - NEARBY), start)
    return named[1] if named else ""


def period_named(word: str) -> str:
    return _PER_ADVERBS.get(word) or unit_named(word.removesuffix("ly")) or ""


def _is_unit(source: Source, start: int, end: int, match: re.Match[str]) -> bool:
    text, lower = source.text, source.lower
    word, link, written = match["unit"], match["link"], text[slice(*match.span("unit"))]
    unit = UNITS.get(source.unit_named(word))
    if unit is None:
        return word in RATES and (
            word != "kt" or bool(_WIND_WORD.search(lower, max(0, start - NEARBY), end + NEARBY))
        )
    if unit.name == "stone":  # `stone_end` has turned it down.
        return False
    is_year = YEAR.fullmatch(lower, start, end) is not None
    if unit.dimension == "money" and word in _SIGNS:
        # A sign belongs to the number that it touches: "5 $20 bills".
        opens_next = re.match(
            r"\.? ?[-('’]?\d|m\b" if is_year or word.isalpha() else r"\(?\d",
            lower[match.end() : match.end() + 4],
        )
        return not opens_next and (
            not word.isalpha() or written.isupper() or word in ("usd", "eur", "gbp", "zł")
        )
    if is_year and (
        written.istitle()
        and len(word) > 3
        or word in unit.words
        and (unit.dimension in ("time", "money") or written != word)
    ):
        return "-" in link
    if written == "Mi":
        return not link
    if written != _EXACT_CASE.get(word, written) or link + word == "-bar":
        return False
    if written == "IN":
        return _is_capital_inch(source, start, end, match)
    if word in _LOWER_CASE_ONLY and written != word or written == "Gr" and link:
        return False
    # The next line may open with a label of its own, such as "Days: 3".
    opens_label = written.istitle() or text[slice(*match.span("link"))].istitle()
    if "\n" in link and (opens_label or len(word) == 1 or lower.startswith(":", match.end())):
        return False
    if unit.name == "quarter":
        return word != "quarter" and bool(_BUSINESS_WORD.search(lower, max(0, start - NEARBY), end + NEARBY))
    if word == "in" and (not link or link == "-" or match_before(_FEET_BEFORE, lower, start)):
        return link != "-" or not lower.startswith("-", match.end())
    if word in _MUST_FOLLOW and not _MUST_FOLLOW[word].match(lower, match.end()):
        return False
    return len(word) > 1 or not word.isalpha() or _is_letter_a_unit(source, start, end, match)


def _is_capital_inch(source: Source, start: int, end: int, match: re.Match[str]) -> bool:
    """Tell the inches of "RAIN 1.50 IN" from "1.50 IN CASH" and "3 IN 1"."""
    lower, stop = source.lower, match.end()
    before = source.text[max(0, start - NEARBY) : start].rpartition("\n")[2]
    if match["link"] not in ("", " ") or before != before.upper():
        return False
    if _SIZE_AFTER.match(lower, stop) or before.endswith(("FT ", "FT. ")):
        return True
    is_gauged = bool(_GAUGE_BEFORE.search(before.lower()))
    if lower[start:end].isdecimal() and not is_gauged:
        return False
    return bool(
        _MUST_FOLLOW["in"].match(lower, stop)
        or _NO_OBJECT_AFTER.match(lower, stop)
        or (is_gauged and _LINE_ENDS.match(lower, stop))
    )


def _is_letter_a_unit(source: Source, start: int, end: int, match: re.Match[str]) -> bool:
    letter, link, digits = match["unit"], match["link"], source.lower[start:end]
    is_scaled_weight = letter == "t" and digits.endswith("illion")
    has_spread = "(" in digits or "[" in digits  # "3.7 (3.3-4.0) h"
    if not (digits[-1].isdecimal() or is_scaled_weight or has_spread) or (link.strip() and letter != "m"):
        return False
    if match_before(_CLOCK_OR_PLACE_BEFORE, source.lower, start) or source.text[match.start("unit")] == "w":
        return False
    if letter == "s":
        is_timed = _TIMING_AFTER.match(source.lower, match.end()) or match_before(
            _TIMING_BEFORE, source.lower, start
        )
        if is_timed and not _MODERN_DECADE.fullmatch(digits):
            return True
        return not (
            digits.endswith("0") and len(digits) > 2 or match_before(_DECADE_BEFORE, source.lower, start)
        )
    if letter == "y":  # "a11y"
        return not link and not source.lower[start - 1 : start].isalpha()
    if letter in "dp":  # "3d", "2d Cir." and "1080p"
        is_word = digits + letter in ("2d", "3d") and not _HOURS_AFTER.match(source.lower, match.end())
        return not link and (len(digits) < 3 or "." in digits) and not is_word
    if source.text[match.start("unit")].isupper():  # "5G" and "10 W Main Street"
        return (len(digits) > 2 or letter != "g") and not (
            link and digits.isdecimal() and _NAME_AFTER.match(source.text, match.end())
        )
    return True


def _pounds_are_money(lower: str, start: int, end: int, value: Decimal) -> bool:
    """Follow the nearest word that speaks of weight or of money."""
    cues = [
        (min(abs(start - cue.end()), abs(cue.start() - end)), pattern is _MONEY_WORD)
        for pattern in (_WEIGHT_WORD, _MONEY_WORD)
        for cue in pattern.finditer(lower, max(0, start - NEARBY), end + NEARBY)
    ]
    return min(cues)[1] if cues else value >= 10**6
