"""What the text says of a value that is only read, and that its plain spelling would lose."""

import re

from .text_dates import DAY_AFTER, DAY_BEFORE, DAY_WORD, Date
from .text_display import unit_word
from .text_number_words import CURRENCY_SIGNS, GAP, match_before
from .text_numbers import Number
from .text_times import ZONE
from .text_units import dimension_of

_BOUND_BEFORE = re.compile(
    rf"(?:\b(?:(?:no |not )?(?:more|less|fewer){GAP}than|at{GAP}(?:least|most)|up{GAP}to"
    rf"|about|around|nearly|almost|approximately|roughly){GAP}"
    rf"|(?<![-=])[<>≤≥~] ?)(?=[{CURRENCY_SIGNS}]?\Z)",
    re.IGNORECASE,
)
_GOES_UP_BEFORE = re.compile(r"\b(?:went|gone|go(?:es|ing)?|adds?|added|adding|mov\w+|rounded) \Z", re.I)
_IN_PARTS = re.compile(r"\d+(?::\d\d:\d\d|(?: ?[a-df-z'’′][^\d]{0,14}\d+)+[^\d]{0,14})")
_FRACTION = re.compile(r"(?:\d+ )?\d+/\d+")
_ZONE_WRITTEN = re.compile(rf"(?<![a-z]){ZONE}(?:[-+−][\d:]+)?|(?<=:\d\d) ?[-+−]\d\d:?\d\d\Z", re.IGNORECASE)
_DAY = re.compile(rf"\b{DAY_WORD}", re.IGNORECASE)
_DAY_REACH = 40
_LABEL_BEFORE = re.compile(
    r"(?:\b(?:section|clause|paragraph|article|rule|item|figure|table|step|room|seat|row|platform|gate|flat"
    rf"|apartment|suite|exit|route|bus)[:.]?{GAP}|§ ?)\Z",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\d+(?:\.\d*0|[A-Z])\b")
_FIGURE_LINK = re.compile(
    rf"(?:%| ?[a-z°]{{1,3}}\.?)?(?: ?[-–—/x×] ?|:|{GAP}(?P<word>to|and){GAP})[{CURRENCY_SIGNS}]?",
    re.IGNORECASE,
)
_RANGE_OPENS = re.compile(rf"\b(between|from){GAP}[{CURRENCY_SIGNS}]?\Z", re.IGNORECASE)


def label_end(plain: str, number: Number) -> int | None:
    """Where a name such as "seat 14C" or "clause 8.10" ends, which is neither 14 nor 8.1."""
    label = None if number.unit else _LABEL.match(plain, number.start)
    return label.end() if label and match_before(_LABEL_BEFORE, plain, number.start) else None


def worded_amount(plain: str, number: Number, display: str) -> str:
    """Keeps the parts of "7 lb 4 oz", the third of "1/3 cup", and the bound of "fewer than 10"."""
    written = " ".join(plain[number.start : number.end].split())
    if dimension_of(number.unit) not in ("", "money", "percent") and not number.per:
        if _IN_PARTS.fullmatch(written):
            display = written
        elif _FRACTION.fullmatch(written):
            display = f"{written} {unit_word(number.unit, number.value > 1)}"
    bound = match_before(_BOUND_BEFORE, plain, number.start)
    if bound is None or match_before(_GOES_UP_BEFORE, plain, bound.start()):
        return display
    return re.sub(r"\s+", " ", bound[0].lower()) + display


def worded_time(plain: str, time: Date, display: str) -> str:
    """Keeps the zone of "10:00 GMT", and the day of "Friday at 10am"."""
    if zone := _ZONE_WRITTEN.search(plain[time.start : time.end]):
        display = f"{display} {zone[0].strip().upper()}"
    before = plain[max(0, time.start - _DAY_REACH) : time.start].lower()
    after = plain[time.end : time.end + _DAY_REACH].lower()
    day = None if time.day else DAY_BEFORE.search(before) or DAY_AFTER.match(after)
    # "Monday to Friday, 9am" is not just on Friday, and "the court sat at 10" names no day.
    named = _DAY.findall(plain, max(0, time.start - _DAY_REACH), time.end + _DAY_REACH)
    is_named = day and len(named) == 1 and named[0] not in ("sat", "sun", "wed")
    return f"{named[0].capitalize()} {display}" if is_named else display


def are_one_figure(plain: str, first: Number | Date, second: Number | Date) -> bool:
    """As "3 to 5", "128/82" and "9am–5pm" are, but not "rose from 3 to 5"."""
    link = _FIGURE_LINK.fullmatch(plain, first.end, second.start)
    if link is None or not link["word"]:
        return link is not None
    opens = match_before(_RANGE_OPENS, plain, first.start)
    opening = opens[1].lower() if opens else ""
    return opening == "between" if link["word"] == "and" else not opening or isinstance(first, Date)
