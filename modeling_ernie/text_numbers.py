"""Find the numbers in a text, in digits or in words, with their exact values, units and offsets."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from .text_identifiers import MAX_DIGITS
from .text_measures import TIME_QUALIFIER, YEAR, Measure, Source, currency_before, read_measure
from .text_number_figures import LABEL_BEFORE
from .text_number_signs import bracketed_span, signed_span
from .text_number_words import (
    CURRENCY_SIGNS,
    EXACT,
    GAP,
    JOIN,
    MONTH_NAME,
    is_ordinal,
    match_before,
    read_scales,
)
from .text_numerals import scan_numerals
from .text_units import UNITS, conversion

__all__ = ["CURRENCY_SIGNS", "MAX_DIGITS", "MONTH_NAME", "Number", "find_numbers", "match_before"]

# A range's start shares its end's scale up to this many times the end, with and without a word for falling.
STEEPEST_FALL = 10
STEEPEST_UNSPOKEN_FALL = 3
_VERB_REACH = 48
_RISE = re.compile(r"\b(?:gr[eo]w|r[io]s[ei]|increas|climb|jump|soar|expand|up\b)")
_FALL = re.compile(r"\b(?:f[ae]ll|drop|de(?:clin|creas)|shr[aiu]nk|reduc|cut|plung|down\b)")
_RANGE_LINK = re.compile(rf"(?:-?{GAP}?(?:to|or|(and))-?|{GAP}?[-–—]){GAP}?[{CURRENCY_SIGNS}]?")
_LIST_LINK = re.compile(rf"-?(?P<comma>,)?{GAP}?(?:(?P<word>and|or|x|×|by)|/)?{GAP}?(?:an?{GAP}(?=\d))?")
_BETWEEN_BEFORE = re.compile(rf"\bbetween{GAP}[{CURRENCY_SIGNS}]?\Z")
_REPEAT_OPENS = re.compile(rf"{GAP}?\(")
_NET_BEFORE = re.compile(r"\bnet[ -]?\Z")
_NET_TERMS = frozenset(map(str, (7, 10, 14, 15, 20, 21, 28, 30, 45, 60, 75, 90, 120)))
_TERMS_END = re.compile(r"(?![-\w%]|[.,]\d| +(?!from|after|terms|of|eom|and|on|with|for|payment)[a-z])")
_AND_A_HALF = re.compile(rf"{GAP}and{GAP}a{GAP}half\b(?!{JOIN}(?:hour|mile|cup|day))")
_PART_LINK = re.compile(rf"(?:(?<![a-z]{{4}})\.)?,?{JOIN}?(?:and{GAP})?")
_OWN_KIND_AFTER = re.compile(rf"{GAP}{TIME_QUALIFIER}")  # "6 unpaid weeks and 4 sick days"
_APART_AFTER = re.compile(rf",?{GAP}respectively")
_HEIGHT_ENDS = re.compile(rf"[.,;)](?!\d)|\s*(?:\||\Z)|{GAP}(?:tall|and)\b")
_PLUS_MINUS = rf"(?:±|\+/?[-−–]|\+ / -){GAP}?"
_MARGIN_LINK = re.compile(rf"{GAP}?{_PLUS_MINUS}")
_FIGURE = r"\d{1,9}(?:,\d{3}){0,4}(?:\.\d{1,9})?"
_SPREAD = re.compile(
    rf"{GAP}?[(\[](?:(?:{_PLUS_MINUS}|s[de][ :=]{{1,3}}){_FIGURE}"
    rf"|(?:(?:iqr|range|(?:9\d% )?ci)[,:]?{GAP})?"
    rf"(?P<low>{_FIGURE})(?: ?[-–] ?|{GAP}to{GAP}|, )(?P<high>{_FIGURE}))[)\]]"
)
# The smaller units that may complete each unit, as in "2 lb 3 oz".
_PARTS = {
    "year": ("month", "day"),
    "month": ("day",),
    "week": ("day",),
    "day": ("hour", "minute"),
    "hour": ("minute", "second"),
    "minute": ("second",),
    "foot": ("inch",),
    "metre": ("centimetre",),
    "stone": ("pound",),
    "pound": ("ounce",),
    "kilogram": ("gram",),
}


@dataclass(frozen=True)
class Number:
    """The number written at `text[start:end]`.

    `value` is the full value, and `scale` the multiplier that went into it. `unit` is a key of UNITS or "",
    and `per` is the unit of a rate's denominator.
    """

    start: int
    end: int
    value: Decimal
    unit: str = ""
    per: str = ""
    scale: int = 1


@dataclass
class _Mention:
    """A number while its neighbours may still change it. Its unit's words stop at `unit_end`."""

    number: Number
    unit_end: int


def find_numbers(plain: str) -> list[Number]:
    """Return the text's numbers in order. Spans leave out currency signs, percent signs and simple units."""
    source = Source(plain)
    mentions = _read_mentions(source)
    for first, second in pairwise(mentions):
        first.number = _share_scale(source.lower, first.number, second.number)
    mentions = _join_compounds(source.lower, mentions)
    _share_units(source, mentions)
    _share_across_spreads(source, mentions)
    return [mention.number for mention in mentions]


def _read_mentions(source: Source) -> list[_Mention]:
    lower = source.lower
    mentions: list[_Mention] = []
    for start, (end, value, scale) in scan_numerals(source):
        previous = mentions[-1] if mentions else None
        floor = previous.number.end if previous else 0
        # The "a day" of "$5 a day" is already read.
        if previous and (start < floor or start < previous.unit_end and not lower[start].isdecimal()):
            continue
        unit_start = end
        if previous and _repeats(lower, previous.number, start, end, value):
            negative, unit_start = None, end + lower.startswith(")", end)
        elif (negative := bracketed_span(source, start, end)) and negative[0] >= floor:
            closed, value, outer_scale = read_scales(lower, negative[1], value)
            negative, scale = (negative[0], closed), scale * outer_scale
            unit_start = end if "%" in lower[end:closed] else closed
        else:
            after_positive = previous is not None and previous.number.value >= 0
            negative = signed_span(lower, source.rand_signs.get(start, start), end, floor, after_positive)
        measure = _read_unit(source, start, unit_start, value)
        # The half of "£72 a year and a half plot" is no part of the rate.
        if (
            measure.end > end
            and measure.unit
            and not measure.per
            and (half := _AND_A_HALF.match(lower, measure.end))
        ):
            end, value = half.end(), EXACT.add(value, Decimal("0.5"))
        if negative:
            start, end, value = negative[0], max(end, negative[1]), EXACT.minus(value)
        mentions.append(
            _Mention(Number(start, end, value, measure.unit, measure.per, scale), max(end, measure.end))
        )
    return mentions


def _read_unit(source: Source, start: int, end: int, value: Decimal) -> Measure:
    lower = source.lower
    if value >= 1 and value == int(value) and is_ordinal(lower, end):
        return Measure("", "", end)
    if (
        lower[start:end] in _NET_TERMS
        and match_before(_NET_BEFORE, lower, start)
        and _TERMS_END.match(lower, end)
    ):
        return Measure("day", "", end)
    return read_measure(source, start, end, value)


def _repeats(lower: str, words: Number, start: int, end: int, value: Decimal) -> bool:
    """Whether the figures at `start:end` repeat the words before them, as in "ninety (90) days"."""
    return (
        words.value == value
        and lower[words.start].isalpha()
        and bool(_REPEAT_OPENS.fullmatch(lower, words.end, start))
    )


def _share_scale(lower: str, first: Number, second: Number) -> Number:
    """Give the 3 of "3 to 4 million" its scale, but not the 50 of "from 50 to 10 million"."""
    if second.scale == 1 or first.scale > 1:
        return first
    link = _RANGE_LINK.fullmatch(lower, first.end, second.start)
    if link is None or (link[1] and not match_before(_BETWEEN_BEFORE, lower, first.start)):
        return first
    reach = max(0, first.start - _VERB_REACH), first.start
    if second.scale <= 100 or _RISE.search(lower, *reach):
        steepest = 1
    else:
        steepest = STEEPEST_FALL if _FALL.search(lower, *reach) else STEEPEST_UNSPOKEN_FALL
    limit = min(abs(second.value) / second.scale * steepest, Decimal(1000))
    if abs(first.value) >= limit or match_before(LABEL_BEFORE, lower, first.start):
        return first
    return replace(first, value=EXACT.multiply(first.value, second.scale), scale=second.scale)


def _join_compounds(lower: str, mentions: list[_Mention]) -> list[_Mention]:
    """Make one number, in the smallest unit, of "5 ft 2 in" or "1 hour and 30 minutes"."""
    groups: list[list[_Mention]] = []
    for mention in mentions:
        if groups and (unit := _part_unit(lower, groups[-1][-1], mention)):
            mention.number = replace(mention.number, unit=unit)
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def _part_unit(lower: str, whole: _Mention, part: _Mention) -> str:
    """Return the unit of `part` if it completes `whole`, and otherwise ""."""
    large, small = whole.number, part.number
    is_money = small.unit in ("cent", "penny") and conversion(large.unit, small.unit) == 100
    if (
        not (large.unit in _PARTS or is_money)
        or large.per
        or (conversion(large.unit, small.per) or 0) >= 1  # "5 days, 6 hours a day"
        or _OWN_KIND_AFTER.match(lower, small.end)
        or large.value < 0
        or large.value != int(large.value)
    ):
        return ""
    link = _PART_LINK.fullmatch(lower, whole.unit_end, small.start)
    if link is None or "\n" in link[0] and not lower[whole.unit_end - 3 : whole.unit_end].isalpha():
        return ""
    unit = small.unit
    if (
        large.unit == "foot"
        and not unit
        and (link[0] == "-" or link[0] == " " and _HEIGHT_ENDS.match(lower, small.end))
    ):
        unit = "inch"
    elif large.unit == "stone" and not unit and link[0] == " " and _HEIGHT_ENDS.match(lower, small.end):
        unit = "pound"
    elif large.unit == "hour" and not unit and small.end - small.start == 2:
        is_last = (
            link[0] == " " and lower[whole.unit_end - 2].isdecimal() and _HEIGHT_ENDS.match(lower, small.end)
        )
        unit = "minute" if not link[0] or is_last else ""  # "1h30"
    if not (is_money or unit in _PARTS[large.unit]) or not 0 <= small.value < (
        conversion(large.unit, unit) or 0
    ):
        return ""
    is_pair = match_before(_BETWEEN_BEFORE, lower, large.start) or _APART_AFTER.match(lower, part.unit_end)
    return "" if is_pair and "and" in link[0] else unit


def _joined(parts: list[_Mention]) -> _Mention:
    first, last = parts[0].number, parts[-1].number
    # Nobody wants a price in cents.
    unit = first.unit if UNITS[last.unit].dimension == "money" else last.unit
    value = Decimal(0)
    for part in parts:
        factor = conversion(part.number.unit, unit)
        assert factor is not None
        value = EXACT.fma(part.number.value, EXACT.divide(factor.numerator, factor.denominator), value)
    end = last.end if last.per else parts[-1].unit_end
    return _Mention(Number(first.start, end, value, unit, last.per), parts[-1].unit_end)


def _share_across_spreads(source: Source, mentions: list[_Mention]) -> None:
    """Give the unit of "9 ± 2 days" or "9 (7-12) days" to all of its figures."""
    lower = source.lower
    for index, (mention, following) in enumerate(pairwise(mentions)):
        first, second = mention.number, following.number
        if first.unit or first.per or mention.unit_end > first.end or first.scale != second.scale:
            continue
        if _MARGIN_LINK.fullmatch(lower, first.end, second.start):
            # The margin of "100 ± 5%" is a share of the 100, unlike that of "45.2 ± 3.1%".
            is_share = second.unit == "percent" and not (
                abs(first.value) < 100 and "." in lower[first.start : first.end]
            )
            if not is_share:
                mention.number = replace(first, unit=second.unit, per=second.per)
        elif (spread := _SPREAD.match(lower, first.end)) and _surrounds(spread, first.value):
            measure = read_measure(source, first.start, spread.end(), first.value)
            for member in mentions[index : index + 4]:
                if member.number.start < spread.end() and not member.number.unit:
                    member.number = replace(member.number, unit=measure.unit, per=measure.per)


def _surrounds(spread: re.Match[str], value: Decimal) -> bool:
    if not spread["low"]:
        return True
    low, high = (Decimal(spread[edge].replace(",", "")) for edge in ("low", "high"))
    return low <= value <= high


def _share_units(source: Source, mentions: list[_Mention]) -> None:
    """Give the unit of a range or list, which is written once, to all of its numbers."""
    lower = source.lower
    in_list = False
    for mention, following in reversed(list(pairwise(mentions))):
        first, second = mention.number, following.number
        was_in_list, in_list = in_list, False
        if not (second.unit or second.per) or mention.unit_end > first.end:
            continue
        if _repeats(lower, first, second.start, second.end, second.value):
            mention.number = replace(first, unit=second.unit, per=second.per)
        elif first.unit:
            if (
                first.unit == second.unit
                and second.per
                and _RANGE_LINK.fullmatch(lower, first.end, second.start)
            ):
                mention.number = replace(first, per=second.per)
        elif _is_listed_with(source, first, second, was_in_list):
            mention.number, in_list = replace(first, unit=second.unit, per=second.per), True
    for mention, following in pairwise(mentions):
        first, second = mention.number, following.number
        link = (
            _RANGE_LINK.fullmatch(lower, first.end, second.start) if first.unit and not second.unit else None
        )
        if link is None or (link[1] and not match_before(_BETWEEN_BEFORE, lower, first.start)):
            continue
        if second.value > first.value and not YEAR.fullmatch(lower, second.start, second.end):
            mention.number = replace(first, per=second.per)
            following.number = replace(second, unit=first.unit)


def _is_listed_with(source: Source, first: Number, second: Number, in_list: bool) -> bool:
    """Whether a bare number is one of a range or list with the next. `in_list` says that more follow."""
    lower = source.lower
    listed = _LIST_LINK.fullmatch(lower, first.end, second.start)
    if listed and (listed["comma"] or listed["word"] or "/" in listed[0]):
        # "In week 3, 20 yards" and "rose by 200, or 5%" are no lists.
        if not in_list and listed["comma"] and not (listed["word"] == "and" and _ends_a_list(lower, first)):
            return False
        if listed["word"] in ("x", "×") and not (second.unit and UNITS[second.unit].dimension == "length"):
            return False
        if listed["word"] in ("or", "by") and second.unit == "percent" and first.value > second.value:
            return False
    elif not _RANGE_LINK.fullmatch(lower, first.end, second.start):
        return False
    label = match_before(LABEL_BEFORE, lower, first.start)
    return not (
        (label and not label[0][0].isdecimal() or label and label[0][1] == ":")
        or first.scale != second.scale
        and max(first.scale, second.scale) > 1000
        or is_ordinal(lower, first.end)
        or (
            YEAR.fullmatch(lower, first.start, first.end)
            and not first.value < second.value < 10 * first.value
        )
        or currency_before(source, second.start)
        or lower[second.start : second.end] in ("a", "an")
    )


def _ends_a_list(lower: str, number: Number) -> bool:
    return lower[max(0, number.start - 4) : number.start].rstrip().rstrip("-,")[-1:].isdecimal()
