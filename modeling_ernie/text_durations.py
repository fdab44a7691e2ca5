"""Read "1:05:30" as one length of time, where its label or its column says that it is one."""

import re

from .text_date_cues import Headers
from .text_number_words import EXACT, FRACTIONS, GAP
from .text_numbers import Number

_LENGTH = r"duration|length|elapsed|run ?time|running time|(?:lap|chip|gun|net|total|talk|hold|build) time"
_HOURS = r"hours(?: worked| logged)?|hrs|worked|logged|billed|overtime|(?:flight|travel|journey) time|layover"
_FIELDS = re.compile(r"(?<![\w:.])\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,3})?(?![\w:])")
_HEADER = re.compile(
    rf"(?:\w+ )?(?:{_LENGTH}|pace|(?P<hours>hours|hrs|overtime|(?:flight|travel|journey) time))\b.*"
)
_LABEL_BEFORE = re.compile(
    rf"\b(?:{_LENGTH}|took|lasted|(?:finished|completed|ran\b[^.\n:]{{0,24}}|won) in|(?:time|best|record) of"
    rf"|(?P<hours>{_HOURS}))(?: (?:of|is|was|just|only))?[:=]?[ \t]{{0,12}}\Z"
)
_LABEL_REACH = 48
# Beside "1:02:00", "58:30" is minutes.
_IN_FULL = re.compile(r"(?<![\w:])\d:[0-5]\d:[0-5]\d")
_COLUMN_REACH = 200
_UNIT_AFTER = re.compile(rf"{GAP}?(?:(?P<hours>h(?:(?:ou)?rs?)?)|min(?:ute)?s?)\b")
_CLOCK_AFTER = re.compile(rf"{GAP}?(?:[-–—]{GAP}?\d|(?:to|until|till){GAP}\d|[ap]\.?m\b)")
# "took 3:10, and the next 3:25": one label serves the like figures of its sentence.
_SAME_SENTENCE = re.compile(
    r"(?:(?!\b(?:at|from|until|by|with|(?:arriv|depart|leav|start|end)\w*)\b|[.!?]\s)[^\n|]){0,48}"
)


def join_durations(lower: str, numbers: list[Number], headers: Headers) -> list[Number]:
    """Two fields count in the larger one, with no unit if nothing says whether it is hours or minutes."""
    index_at = {number.start: index for index, number in enumerate(numbers)} if ":" in lower else {}
    joined, dropped = list(numbers), set[int]()
    last: tuple[re.Match[str], re.Match[str]] | None = None
    for match in _FIELDS.finditer(lower) if index_at else ():
        (start, end), fields = match.span(), match[0].count(":") + 1
        cue = _HEADER.fullmatch(headers.get(start, "")) or _LABEL_BEFORE.search(
            lower, max(0, start - _LABEL_REACH), start
        )
        if not cue and last and _SAME_SENTENCE.fullmatch(lower, last[0].end(), start):
            cue = last[1]
        first = index_at.get(start, len(numbers))
        parts = numbers[first : first + fields]
        if not cue or _CLOCK_AFTER.match(lower, end) or len(parts) < fields or parts[-1].end != end:
            continue
        value = parts[0].value
        for part in parts[1:]:
            value = EXACT.fma(value, 60, part.value)
        unit = "second"
        if fields == 2 and "." not in match[0]:
            unit, value = _larger_unit(lower, start, end, cue), FRACTIONS.divide(value, 60)
        joined[first], last = Number(start, end, value, unit), (match, cue)
        dropped.update(range(first + 1, first + fields))
    return [number for index, number in enumerate(joined) if index not in dropped]


def _larger_unit(lower: str, start: int, end: int, cue: re.Match[str]) -> str:
    written = _UNIT_AFTER.match(lower, end)
    if (written or cue)["hours"]:
        return "hour"
    is_minutes = written or _IN_FULL.search(lower, max(0, start - _COLUMN_REACH), end + _COLUMN_REACH)
    return "minute" if is_minutes else ""
