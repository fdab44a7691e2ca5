"""Read "on the 12th" as a day, in the month that the date before it shows."""

import re
from collections.abc import Iterator

from .text_date_cues import WEEKDAY
from .text_date_forms import DateForm, is_real_day
from .text_date_years import is_told_later
from .text_number_words import GAP, match_before

_ORDINAL = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)\b")
_CUE_BEFORE = re.compile(rf"\b(?:(?:on|by|until|till|through|due){GAP}the|{WEEKDAY},?(?:{GAP}the)?){GAP}\Z")
_LINK = re.compile(rf"{GAP}(?:to|and|or){GAP}the{GAP}")
# No noun follows, as in "the 12th hole", "the 12th and 13th floors" or "the 1st of each month".
_ENDS = re.compile(
    rf"[ \t]*(?:[.;:?!)|]|,(?! \d+[snrt]| an? )|\r?\n(?! *[a-z])|\Z)|{GAP}(?:\d\d?(?::\d\d| ?[ap]m)"
    r"|(?:(?:and|or)(?! (?:the )?\d)|at|but|so|if|as|by|for|from|with|when|until|instead|the|he|she|we)\b)"
)
_OTHER_MEANING = re.compile(r"month|birdie|bogey|\b(?:putt|hole|inning|floor|(?:1[5-9]|20)\d\d)s?\b")
# How far a date reaches, and the longest step that is forwards with no word to say so.
_REACH, _NEAR_DAYS, _MONTH_DAYS = 120, 15, 31


def find_ordinal_days(text: str, lower: str, forms: list[DateForm]) -> Iterator[DateForm]:
    """Yield the bare ordinals that closely follow a day. `forms` are the other instants, in order."""
    dated = [form for form in forms if form.month]
    for last, stop in zip(dated, [form.start for form in dated[1:]] + [len(lower)], strict=False):
        for match in _ORDINAL.finditer(lower, last.end, min(stop, last.end + _REACH)):
            (start, end), day = match.span(), int(match[1])
            is_cued = match_before(_CUE_BEFORE, lower, start) or _LINK.fullmatch(lower, last.end, start)
            is_day = is_cued and _ENDS.match(text, end) and not _OTHER_MEANING.search(lower, last.end, start)
            if not (is_day and last.day and last.month) or last.either_order:
                break
            month = last.month if day >= last.day else last.month % 12 + 1
            form = DateForm(start, end, start, None, month, day)
            is_near = (day - last.day) % _MONTH_DAYS <= _NEAR_DAYS
            if not (is_real_day(None, month, day) and is_told_later(lower, last, form, is_near)):
                break
            yield (last := form)
