"""What the text says of a value that is only read, and that its plain spelling would lose."""

import re

from .text_dates import DAY_AFTER, DAY_BEFORE, DAY_WORD, Date
from .text_display import unit_word
from .text_number_words import CURRENCY_SIGNS, GAP, match_before
from .text_numbers import Number
from .text_times import ZONE
from .text_units import dimension_of

_REACH = 60
_AT_THE_FIGURE = rf"(?=[{CURRENCY_SIGNS}]?\Z)"
# Any other ">" is a quoted line, a tag or a step of a path.
_BOUND_BEFORE = re.compile(
    rf"(?:\b(?:(?P<loose>about|around|up{GAP}to)|(?:no |not )?(?:more|less|fewer){GAP}than"
    rf"|at{GAP}(?:least|most)|nearly|almost|approximately|roughly){GAP}"
    rf"|[<≤≥] ?|(?<=[ (])>|(?<![^\s(])~){_AT_THE_FIGURE}",
    re.IGNORECASE,
)
# Only these make a bound of a loose word: "a story about 3 bears" and "it climbed up to 45" have none.
_AMOUNT_FOLLOWS = re.compile(
    r"(?:[:(,|=]|\b(?:is|are|was|were|be|has|have|had|of|to|by|for|in|at|with|after|and|or|only|took|paid"
    r"|(?:take|cost|weigh|last|hold|save|lend|pay|earn|get|need|allow|use|measure)(?:s|e?d)?))\s*\Z",
    re.IGNORECASE,
)
# In "do not take more than 4" and "5 more than 12", the amount is not more than its figure.
_UNDOES_A_BOUND = re.compile(
    r"(?:(?:\b(?:no|not|cannot|never|none|nobody|nothing|nor|without|avoid|if|unless)|n['’]t)\b[^.,;:!?]*"
    r"|(?:\d%?|\btimes)\s+)\Z",
    re.IGNORECASE,
)
_IN_PARTS = re.compile(r"\d+(?::\d\d:\d\d|(?: ?[a-df-z'’′][^\d]{0,14}\d+)+[^\d]{0,14})")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)\b")
_FRACTION = re.compile(r"(?:\d+ )?\d+/\d+")
_ZONE_WRITTEN = re.compile(rf"(?<![a-z]){ZONE}(?:[-+−][\d:]+)?|(?<=:\d\d) ?[-+−]\d\d:?\d\d\Z", re.IGNORECASE)
_DAY = re.compile(rf"\b{DAY_WORD}", re.IGNORECASE)
_DAY_REACH = 40
_NO_PLAIN_DAY = re.compile(rf"\b(?:(?i:last|next|the|USA){GAP}(?i:{DAY_WORD})|(?:sat|sun|wed)\b)|day['’]s")
_PART_OF_A_TEXT = "section|clause|paragraph|article|rule|figure|table|step"
_PLACE = "item|room|seat|row|platform|gate|flat|apartment|suite|exit|route|bus"
# The shapes are narrow, since these words also stand before prices: "Bus: 2.50", "a flat 250K".
_LABELS = [
    (re.compile(rf"(?:\b(?:{words}):?{GAP}|§ ?)\Z", re.IGNORECASE), re.compile(label))
    for words, label in (
        (_PART_OF_A_TEXT, r"\d\d?\.[1-3]0\b"),
        (f"{_PART_OF_A_TEXT}|{_PLACE}", r"(?:\d\d?[A-Z]|\d+[A-J])\b"),
    )
]
_FIGURE_LINK = re.compile(
    rf"(?:%| ?[a-z°]{{1,3}}\.?)?(?: ?(?:(?P<dash>[-–—])|[/x×]) ?|:|{GAP}(?P<word>to|and){GAP})"
    rf"(?P<sign>[{CURRENCY_SIGNS}])?",
    re.IGNORECASE,
)
_BETWEEN_BEFORE = re.compile(rf"\bbetween{GAP}{_AT_THE_FIGURE}", re.IGNORECASE)
_CHANGE_BEFORE = re.compile(rf"\b(?:from|by|rose|fell|up|down|gained|lost){GAP}{_AT_THE_FIGURE}", re.I)
_MOVED_BEFORE = re.compile(r"\b(?:mov|chang|postpon|reschedul|delay|push|extend|forward|back)\w* from \Z")


def label_end(plain: str, number: Number) -> int | None:
    """Where a name such as "seat 14C" or "clause 8.10" ends, which is neither 14 nor 8.1."""
    for before, shape in _LABELS:
        label = shape.match(plain, number.start)
        if label and not number.unit and match_before(before, plain, number.start):
            return label.end()
    return None


def worded_amount(plain: str, number: Number, display: str) -> str:
    """Keeps the parts of "7 lb 4 oz", the third of "1/3 cup", and the bound of "fewer than 10"."""
    written = " ".join(plain[number.start : number.end].split())
    if dimension_of(number.unit) not in ("", "money", "percent") and not number.per:
        if _IN_PARTS.fullmatch(written):
            display = written
        elif _FRACTION.fullmatch(written):
            display = f"{written} {unit_word(number.unit, number.value > 1)}"
    return display if _ORDINAL.match(plain, number.start) else _bound(plain, number.start) + display


def _bound(plain: str, start: int) -> str:
    """The words or sign that bound the figure at `start`. In doubt there are none."""
    bound = match_before(_BOUND_BEFORE, plain, start)
    if bound is None:
        return ""
    before = plain[max(0, bound.start() - _REACH) : bound.start()]
    if bound["loose"] and not (bound[0][0].isupper() or _AMOUNT_FOLLOWS.search(before)):
        return ""
    if "than" in bound[0].lower() and _UNDOES_A_BOUND.search(before):
        return ""
    return re.sub(r"\s+", " ", bound[0].lower())


def worded_time(plain: str, time: Date, display: str) -> str:
    """Keeps the zone of "10:00 GMT", and the day of "Friday at 10am"."""
    if zone := _ZONE_WRITTEN.search(plain[time.start : time.end]):
        display = f"{display} {zone[0].strip()}"
    first, stop = max(0, time.start - _DAY_REACH), time.end + _DAY_REACH
    before, after = plain[first : time.start].lower(), plain[time.end : stop].lower()
    day = DAY_BEFORE.search(before) or DAY_AFTER.match(after)
    # Midnight on Friday may be either end of it, and "Monday to Friday, 9am" is not just on Friday.
    if time.day or not time.seconds or not day or "\n" in day[0]:
        return display
    is_plain = len(_DAY.findall(plain, first, stop)) == 1 and not _NO_PLAIN_DAY.search(plain, first, stop)
    return f"{day[1].capitalize()} {display}" if is_plain else display


def are_one_figure(plain: str, first: Number | Date, second: Number | Date) -> bool:
    """As "3 to 5", "128/82" and "9am–5pm" are, but not "rose from 3 to 5", "won 3-1" or "3 x $4.50"."""
    link = _FIGURE_LINK.fullmatch(plain, first.end, second.start)
    if link is None:
        return False
    if link["word"] == "and":
        return match_before(_BETWEEN_BEFORE, plain, first.start) is not None
    if isinstance(first, Date) or isinstance(second, Date):
        return not match_before(_MOVED_BEFORE, plain, first.start)
    if link["sign"] and link["sign"] != plain[first.start - 1 : first.start]:
        return False
    if link["word"] and match_before(_CHANGE_BEFORE, plain, first.start):
        return False
    return first.value < second.value or not (link["word"] or link["dash"])
