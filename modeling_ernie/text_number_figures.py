"""Read a number that is written in figures, with its grouping, fraction, exponent and scale."""

import re
from decimal import Decimal
from math import gcd
from unicodedata import numeric

from .text_identifiers import CURRENCY_CODES, MAX_DIGITS
from .text_measures import YEAR, Source, currency_before, has_continental_sign, unit_after
from .text_number_words import (
    CURRENCY_SIGNS,
    EXACT,
    FRACTIONS,
    GAP,
    LOOK_BACK,
    MONTH_NAME,
    Reading,
    match_before,
    read_scales,
)
from .text_stones import stone_end
from .text_units import UNITS

FRACTION_SIGNS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
# Every fraction sign is a whole number of these parts.
_SIGN_PARTS = 120
_SHORT_SCALES = {"k": 3, "m": 6, "mm": 6, "mn": 6, "mln": 6, "mil": 6, "mio": 6, "b": 9, "bn": 9, "bln": 9}
_SHORT_SCALES |= {"t": 12, "tn": 12, "trn": 12, "lac": 5, "lacs": 5, "cr": 7}
_ALWAYS_SCALES = frozenset({"mn", "mln", "mio", "bn", "bln", "tn", "trn", "lac", "lacs"})

_COMMA_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d){1,3},\d{3}"
_PLAIN = re.compile(rf"(?:{_COMMA_GROUPED}|\d+)(?:\.\d+)?")
_DOT_GROUPED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,12}(?:,\d+)?|[1-9]\d{0,2}\.\d{3},\d\d?")
_ONE_DOT_GROUP = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")
_PRICE_OF_A_UNIT = re.compile(rf"(?:{GAP}?€)?{GAP}?(?:/|(?:per|a|[mb]illion|bn|m)\b)")
_CELL_OPENS = re.compile(r"(?:\||^)[ \t]*[-−(]?\Z", re.MULTILINE)
_CELL_CLOSES = re.compile(r"\)?[ \t]*(?:\||\r?$)", re.MULTILINE)
_LIST_ITEM = re.compile(rf"(?:{_COMMA_GROUPED})(?!\d)|(?<![\d.])\d+\.\d+(?![\d.])|\d+")
_SPACE_GROUPED = re.compile(
    r"[1-9]\d{0,2}((?:(?:[^\S\n]{0,8}\n[^\S\n]{0,8}|[^\S\n])\d{3}(?!\d)){1,12}+)(?:\.\d+|,\d\d?)?"
    r"(?![.,:]?\d|[sr]?t?h\b)"
)
_APOSTROPHE_GROUPED = re.compile(r"[1-9]\d{0,2}(?:['’]\d{3}){1,12}(?:\.\d\d?)?(?!\d)")
_COMPOUND_AHEAD = re.compile(rf"[-‐‑][a-z]|{GAP}\d|-\d{{3}}-")
_MIXED_FRACTION = re.compile(
    rf"(?:{GAP}and{GAP}|{GAP}|-)(\d\d?)[/⁄](2|3|4|8|16|32)(?![\d/])|{GAP}?([{FRACTION_SIGNS}])"
)
_SLASHED = re.compile(
    r"(?<![\d/.:])([1-9]\d?)[/⁄]([1-9]\d{0,2})(?![\d/]|[.,:]\d|-\d+/\d+/)(?P<ending>(?:th|rd)s?\b)?"
)
_KITCHEN_PARTS = (2, 3, 4, 8)
_SHARE_AFTER = re.compile(rf"{GAP}(?:of|were|are|have|majority)\b")
_TALLY_AFTER = re.compile(
    rf":|{GAP}(?:for|on|passing|passes|from|at|stars)\b|{GAP}?[-–]{GAP}?\d+/(?![2348]\b)"
)
_DATE_CUE_BEFORE = re.compile(
    r"\b(?:on|by|due|until|till|through|thru|from|since|before|after|dated?|starting|effective|as of|of"
    rf"|[a-z]+day|mon|tue|wed|thu|fri|sat|sun|went|going|rated|score[ds]?|part|step)[:,]?{GAP}\Z"
)
_EXPONENT = re.compile(r"e[-+]?\d\d?\b")
_POWER_OF_TEN = re.compile(r" ?[x×*] ?10(?:\^([-−]?\d\d?)(?!\.?\d)|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}))")
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_ORDINAL_SUFFIX = re.compile(r"(?:st|nd|rd|th)\b")
_SHORT_SCALE = re.compile(rf"({GAP})?({'|'.join(_SHORT_SCALES)})\b(?!&|-(?![{CURRENCY_SIGNS}\d])|['’.][a-z])")
_COUNTED_AFTER = re.compile(
    rf"\+?{GAP}(?:people|men|women|children|staff|{CURRENCY_CODES}|(?!was|has|its|towards|hurdles)[a-z]{{2,}}[^\Wsui]s)\b"
)
_CAPITALS_AFTER = re.compile(rf"{GAP}[A-Z]{{2}}")
_NO_AMOUNT_AFTER = re.compile(
    rf"{GAP}(?:long|tall|wide|high|deep|pole|cable|rope|race|run|sprint|relay|freestyle|hurdles|tv|uhd|hdr|video"
    r"|resolution|display|monitor|screen|gold|company|corp|filing)\b"
)
_MILLIONS_OF = re.compile(
    rf"\+?{GAP}(?:shares|units|users|customers|people|barrels|tons|dollars|euros|pounds|{CURRENCY_CODES})\b"
    rf"|{GAP}?[{CURRENCY_SIGNS}](?! ?\d)"
)
_MONEY_LABEL = re.compile(rf"(?:[{CURRENCY_SIGNS}]|\b(?:{CURRENCY_CODES}))\)?[ \t]*(?:\||$)", re.MULTILINE)
_HEADER_REACH = 600
_SIGN_AFTER = re.compile(rf"[{CURRENCY_SIGNS}](?!\d)")
_RECEIPT_PRICE = re.compile(r"\d+\.\d\d[bt][ \t]*\r?$", re.MULTILINE)
_RECEIPT_WORD = re.compile(r"\b(?:sub-? ?total|cashier|tendered|change due|receipt)\b")
# "Visitors fell from 1.2m to 1.1m": only a verb and its figures stand between the subject and the number.
_MILLIONS_BEFORE = re.compile(
    r"\b(?:users|visitors|customers|subscribers|passengers|viewers|votes|downloads|population|audience|turnover"
    r"|revenues?|sales|profits?):?"
    r"(?: (?:(?:in|de)creased|dropped|reached|totall?ed|jumped|declined|is|was|were"
    r"|rose|fell|grew|hit|of|from|to|by|at|up|down|[\d.,]+m?))* \Z"
)
_SUBJECT_REACH = 64
_TIMES_BEFORE = re.compile(r"(?<![\w.])(?!0x)(?:\d+(?:\.\d+)?x)+\Z")
_TIMES_A_PRICE = re.compile(r"(?<=\d x)\d+\.\d\d\b(?!\.\d)")
_MONEY_RANGE_BEFORE = re.compile(rf"[{CURRENCY_SIGNS}][\d.]+[kmb]?(?:[-–]|{GAP}to{GAP})\Z")
_CODE_BEFORE = re.compile(rf"\b(?:{CURRENCY_CODES}|ad|fy)\Z|\d(?:[dhm]|ft|st|lb)\Z")
LABEL_BEFORE = re.compile(
    rf"(?:\b(?:{MONTH_NAME}|week|day|round|game|season|chapter|page|section|article|route|room|phase|stage"
    rf"|level|grade|age|aged|number|no|figure|table|quarter|year)\.?{GAP}|#|\d[-–:/]|\d{GAP})\Z"
)
_QUANTITY_BEFORE = re.compile(r"\b(?:qty|quantity)[.:]? \Z")
_YEAR_CUE_BEFORE = re.compile(rf"\b(?:in|ad){GAP}\Z")


def read_figures(source: Source, match: re.Match[str]) -> list[tuple[int, Reading]]:
    """Return the start and reading of each number in a run of digits and marks, or a fraction sign."""
    lower, written, (start, end) = source.lower, match[0], match.span()
    if written in FRACTION_SIGNS:
        return [(start, read_scales(lower, end, _sign_value(written)))]
    if start not in source.rand_signs and _is_part_of_name(source.text, lower, start, end):
        return []
    if fraction := _read_slashed(source, start):
        return [(start, fraction)]
    if (spaced := _SPACE_GROUPED.match(lower, start)) and _is_plausible_grouping(lower, spaced):
        written, end = "".join(spaced[0].split()).replace(",", "."), spaced.end()
    elif swiss := _APOSTROPHE_GROUPED.match(lower, start):
        written, end = re.sub("['’]", "", swiss[0]), swiss.end()
    elif not written.isdecimal() and _is_continental(source, match):
        written = written.replace(".", "").replace(",", ".")
    elif _PLAIN.fullmatch(written):
        written = written.replace(",", "")
        if written.isdecimal() and _has_leading_point(lower, start):
            written, start = "." + written, start - 1
    else:  # A list without spaces, or a dotted date.
        return [
            (item.start(), Reading(item.end(), Decimal(item[0].replace(",", ""))))
            for item in _LIST_ITEM.finditer(lower, start, end)
        ]
    return [(start, _read_suffixes(source, start, end, Decimal(written)))]


def fills_cell(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is all that its table cell or its line holds, apart from a sign."""
    opening = start - 1
    while opening >= 0 and text[opening] in " \t":
        opening -= 1
    return bool(
        _CELL_OPENS.search(text, max(0, opening - LOOK_BACK), opening + 1) and _CELL_CLOSES.match(text, end)
    )


def _sign_value(sign: str) -> Decimal:
    return FRACTIONS.divide(round(numeric(sign) * _SIGN_PARTS), _SIGN_PARTS)


def _is_continental(source: Source, match: re.Match[str]) -> bool:
    """Whether the comma marks decimals and the point thousands, where "12,5" might also be a list."""
    lower, written, (start, end) = source.lower, match[0], match.span()
    if _DOT_GROUPED.fullmatch(written) or re.fullmatch(r"0,\d+", written):
        return True
    is_grouped = _ONE_DOT_GROUP.fullmatch(written)
    if not (is_grouped or _DECIMAL_COMMA.fullmatch(written)):
        return False
    measure = unit_after(source, start, end, Decimal(1))
    unit = currency_before(source, start) or (measure.unit if measure else "")
    has_sign = has_continental_sign(lower, start, end)
    if is_grouped:
        is_local = has_sign or unit in ("EUR", "IDR") or source.writes_decimal_commas
        return is_local and not _PRICE_OF_A_UNIT.match(lower, end)
    return bool(
        has_sign
        or (unit and unit != "yard")
        or read_scales(lower, end, Decimal(1)).scale > 1
        or (fills_cell(lower, start, end) and "|" in lower[max(0, start - LOOK_BACK) : end + LOOK_BACK])
        or (source.writes_decimal_commas and not match_before(LABEL_BEFORE, lower, start))
    )


def _read_slashed(source: Source, start: int) -> Reading | None:
    """Read "3/4" as a fraction, unless it is more likely a date, a tally or two alternatives."""
    lower = source.lower
    match = _SLASHED.match(lower, start)
    if match is None or int(match[1]) >= int(match[2]):
        return None
    numerator, denominator, end = int(match[1]), int(match[2]), match.end()
    value = FRACTIONS.divide(numerator, denominator)
    if match["ending"] or "⁄" in match[0]:
        return Reading(end, value)
    if gcd(numerator, denominator) > 1:
        return None
    is_usual = denominator in _KITCHEN_PARTS
    if measure := unit_after(source, start, end, value):
        dimension = UNITS[measure.unit].dimension
        is_fraction = dimension != "data" and (is_usual or measure.unit == "inch" or numerator == 1)
    elif _SHARE_AFTER.match(lower, end):
        is_fraction = denominator <= 10 or numerator == 1
    else:
        is_fraction = is_usual and not (
            _TALLY_AFTER.match(lower, end)
            or match_before(_DATE_CUE_BEFORE, lower, start)
            or match_before(LABEL_BEFORE, lower, start)
        )
    return read_scales(lower, end, value) if is_fraction else None


def _is_part_of_name(text: str, lower: str, start: int, end: int) -> bool:
    """Tell "A380", "km2" and "49ers" from a number that has merely lost its space ("a23-yard")."""
    if lower.startswith("ers", end):
        return True
    letter = text[start - 1 : start]
    if not (letter.isascii() and letter.isalpha()) or match_before(_CODE_BEFORE, lower, start):
        return False
    if letter == "X" and (match_before(_TIMES_BEFORE, lower, start) or _TIMES_A_PRICE.match(lower, start)):
        return False
    return letter.isupper() or (end - start == 1 and not lower.startswith("-", end) and letter != "x")


def _has_leading_point(lower: str, start: int) -> bool:
    if start == 0 or lower[start - 1] != ".":
        return False
    return start == 1 or lower[start - 2].isspace() or lower[start - 2] in "([-−–=|<>≤≥" + CURRENCY_SIGNS


def _is_plausible_grouping(lower: str, spaced: re.Match[str]) -> bool:
    start, end = spaced.span()
    if spaced[1].lstrip().startswith("0"):  # "000" is no number of its own.
        return True
    if match_before(LABEL_BEFORE, lower, start) or _COMPOUND_AHEAD.match(lower, end):
        return False
    if lower.endswith("fy", 0, start) or "." in spaced[0] and match_before(_QUANTITY_BEFORE, lower, start):
        return False
    if spaced.start(1) - start == 3 and match_before(_YEAR_CUE_BEFORE, lower, start):
        return False
    # A line break between numbers is a wrap only in the middle of a sentence, not in a column or a list.
    if "\n" in spaced[1]:
        line_before = lower[max(0, start - LOOK_BACK) : start].rstrip(" \t")
        return bool(line_before) and line_before[-1] not in "\n:,|"
    return "\t" not in spaced[1]


def _read_suffixes(source: Source, start: int, end: int, value: Decimal) -> Reading:
    lower = source.lower
    if (suffix := _ORDINAL_SUFFIX.match(lower, end)) and not stone_end(source.text, lower, start, end):
        return Reading(suffix.end(), value)
    # An exponent past the limit is part of a code, such as "4e71" in a ticket's id.
    if (exponent := _EXPONENT.match(lower, end)) and abs(int(exponent[0][1:])) + end - start <= MAX_DIGITS:
        return Reading(exponent.end(), Decimal(f"{EXACT.scaleb(value, int(exponent[0][1:])):f}"))
    if raised := _POWER_OF_TEN.match(lower, end):
        tens = int((raised[1] or raised[2]).translate(_PLAIN_DIGITS))
        if abs(tens) + end - start <= MAX_DIGITS:
            return Reading(raised.end(), Decimal(f"{EXACT.scaleb(value, tens):f}"))
    part = _MIXED_FRACTION.match(lower, end) if lower[start:end].isdecimal() and value < 1000 else None
    if part and (part[3] or (int(part[1]) < int(part[2]) and gcd(int(part[1]), int(part[2])) == 1)):
        fraction = _sign_value(part[3]) if part[3] else FRACTIONS.divide(int(part[1]), int(part[2]))
        end, value = part.end(), FRACTIONS.add(value, fraction)
    if (short := _SHORT_SCALE.match(lower, end)) and _is_scale(source, start, short):
        power = _SHORT_SCALES[short[2]]
        return Reading(short.end(), Decimal(f"{EXACT.scaleb(value, power):f}"), 10**power)
    reading = read_scales(lower, end, value)
    has_part = reading.scale == 1 and reading.end > end
    # The half of "£72 and a half plot" or "in 1990 and a half century on" is something else's.
    if has_part and (currency_before(source, start) or YEAR.fullmatch(lower, start, end)):
        return Reading(end, value)
    return reading


def _is_scale(source: Source, start: int, short: re.Match[str]) -> bool:
    """Tell "1.2M followers" and "$5m" from "a 5m pole", "seat 12B" and "a 4K screen"."""
    lower, letters, end = source.lower, short[2], short.end()
    written, digits = source.text[short.start(2) : end], lower[start : short.start()]
    if letters in _ALWAYS_SCALES:
        return True
    if (
        letters in ("b", "t")
        and _RECEIPT_PRICE.match(lower, start)
        and _RECEIPT_WORD.search(lower, max(0, start - _HEADER_REACH), end + _HEADER_REACH)
    ):
        return False
    if letters in ("k", "m") and _SIGN_AFTER.match(lower, end):  # "12 M€"
        return True
    if currency_before(source, start) or match_before(_MONEY_RANGE_BEFORE, lower, start):
        # On a receipt, a letter after "$4.99" is its tax code, and "CR" a credit.
        is_mark = (
            letters in ("b", "k", "t", "cr")
            if short[1]
            else written == "CR" and currency_before(source, start) != "INR"
        )
        return not (is_mark and re.search(r"\.\d\d\Z", digits))
    if written == "Cr" and not re.search(r"\.\d\d\Z", digits):
        return True
    is_code = (
        lower[start - 1 : start].isalpha()
        or digits + letters == "401k"
        or (digits.isdecimal() and len(digits) > 4)
    )
    if is_code or _NO_AMOUNT_AFTER.match(lower, end) or letters in ("t", "cr"):
        return False
    is_counted = _COUNTED_AFTER.match(lower, end) is not None
    if short[1] or match_before(LABEL_BEFORE, lower, start) and not lower.endswith(("-", "–"), 0, start):
        return is_counted and written in ("k", "K", "M", "mil")
    if (letters == "k" or written == "M") and digits + written not in ("3M", "4K"):
        return True
    if letters == "mm":
        return written != "mm" and _is_mm_millions(source, start, end, is_counted)
    is_figure = "." in digits or fills_cell(lower, start, end) and letters != "b"
    is_many = (
        letters == "m" and _MILLIONS_BEFORE.search(lower, max(0, start - _SUBJECT_REACH), start) is not None
    )
    return is_counted or is_many or (written.isupper() and is_figure)


def _is_mm_millions(source: Source, start: int, end: int, is_counted: bool) -> bool:
    """Tell "6MM subscribers" and a cell under "Sales ($)" from the millimetres of "6MM BOLTS"."""
    lower = source.lower
    if _MILLIONS_OF.match(lower, end):
        return True
    if is_counted:
        return not _CAPITALS_AFTER.match(source.text, end)
    return fills_cell(lower, start, end) and bool(
        _MONEY_LABEL.search(lower, max(0, start - _HEADER_REACH), start)
    )
