"""Find the dates that name their month, before any missing year is filled in."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .text_date_cues import WEEKDAY
from .text_number_words import GAP, JOIN, ORDINALS
from .text_numbers import CURRENCY_SIGNS, MONTH_NAME, match_before
from .text_times import Clock

# Two digits mean 1940 to 2039, until the text shows otherwise.
_FIRST_SHORT_YEAR = 1940
MONTH_STEMS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
ERA = r"(?:b\.c\.(?:e\.)?|a\.d\.|c\.e\.|(?:bce?|ad|ce)\b)"
NUMBER_ENDS = r"(?!\w|[.,:]\d)"
_DAY_WORD = (
    rf"(?:(?:twenty|thirty){JOIN})?(?:{'|'.join(name for name, day in ORDINALS.items() if day <= 30)})"
)
_DAY = rf"(?<!\w)(?<!\d[.,:])(?:[0-3]?\d(?:st|nd|rd|th)?|{_DAY_WORD})(?!\w|[.:]\d|,\d{{3}}\b)"
RANGE_LINK = rf"(?:{GAP}?[-–—−/]{GAP}?|,?{GAP}(?:to|and|or|until|till|through|thru|&){GAP})(?:the{GAP})?"
_DAYS = rf"{_DAY}(?:(?:,{GAP}{_DAY}){{0,4}}{RANGE_LINK}(?:{WEEKDAY}{GAP}(?:the{GAP})?)?{_DAY})?"

_MONTH = re.compile(rf"(?=[adfjmnos])\b(?:{MONTH_NAME})\b")
_ONE_DAY = re.compile(_DAY)
_DAYS_BEFORE = re.compile(rf"({_DAYS})(?:(?:{GAP}day)?{GAP}of{GAP}|\.?{GAP}|-)\Z")
_DAYS_AFTER = re.compile(rf"(?:{GAP}(?:the{GAP})?|[-/](?=\d\d?[-/]\d{{4}}))({_DAYS})")
# "due 5. March 2024" neither numbers a list nor opens a sentence with its month.
_DOTTED_DAY = re.compile(r"[a-z,:] \d\d?\. [a-z]+\.? \d{4}(?:[.;)\r\n]|\Z| (?:at|to|until)\b)")
_CLIPPED_YEAR_AFTER = re.compile(rf",?{GAP}?['’‘](?P<year>\d\d){NUMBER_ENDS}")
_TWO_DIGITS_AFTER = re.compile(rf"[- ](?P<year>\d\d){NUMBER_ENDS}(?![-/]\d|,\d| (?:{MONTH_NAME})\b)")
_YEAR_AFTER = re.compile(
    rf"(?:{GAP}?,{GAP}?|{GAP}(?:of{GAP})?|[-/])(?P<ad>a\.?d\.?{GAP})?(?P<year>[1-9]\d{{0,3}}){NUMBER_ENDS}"
    rf"(?:{GAP}(?P<era>{ERA}))?"
)

MEASURE_AFTER = re.compile(
    rf"(?:{GAP}|-)?(?:%|[{CURRENCY_SIGNS}](?!\d)|(?:per ?cent|k?m|kg|ft|mm|cc|hrs|[mb]illion|thousand"
    r"|(?:yard|mile"
    r"|(?:kilo)?met(?:er|re)|ton|tonne|acre|hectare|pound|dollar|euro|hour|minute|day|year|point)s?|feet|foot"
    r"|square)\b(?!\.[a-z]))|-(?:man|strong)\b"
)
_SIGN_AFTER = re.compile(rf" ?(?:%|[{CURRENCY_SIGNS}](?! ?[\d('’m])|[mb]illion\b|k?m\b|kg\b|ft\b|hrs\b)")
_COUNTED = (
    r"(?:men|women|children|people|persons|soldiers|troops|infantry|cavalry|horses?|ships|guns|residents"
    r"|inhabitants|households|families|students|employees|workers|votes|units|casualties|prisoners|deaths"
    r"|killed|wounded|dead|others|yards)\b"
)
_FUNCTION_WORD = (
    r"(?:the|an?|and|or|but|to|in|on|at|by|of|for|with|from|when|after|before|until|that|which|he|she|it|they"
    r"|there|their|was|were|is|has|had|as|his|its|this|thus|census|series|versus|onwards|across)\b"
)
COUNTED_AFTER = re.compile(rf"{GAP}{_COUNTED}")
PLURAL_AFTER = re.compile(
    rf"{GAP}(?!{_FUNCTION_WORD})(?:[a-z]{{2,20}}[^\Wsui]s\b|[a-z]{{2,20}}{GAP}{_COUNTED})"
)
NOUN_AFTER = re.compile(rf"(?:{GAP}|-)(?!{_FUNCTION_WORD})[a-z]")
_IN_BEFORE = re.compile(rf"\bin{GAP}\Z")
_LABEL_BEFORE = re.compile(rf"(?:\b(?:week|round|game|chapter|page){GAP}|[#{CURRENCY_SIGNS}]|\d[-–/])\Z")
_MONTH_CUE_BEFORE = re.compile(
    r"(?:\b(?:in|of|on|by|to|from|and|or|since|until|till|during|between|through|before|after|for|early|late"
    rf"|mid|last|next|this|that|following|than|around){GAP}|[-–])\Z"
)
_STRONG_MONTH_CUE_BEFORE = re.compile(
    rf"\b(?:in|since|until|till|during|from|between|early|late|end of){GAP}\Z"
)
_MONTH_LINK_BEFORE = re.compile(rf"\b(?!may)(?:{MONTH_NAME}){RANGE_LINK}\Z")
_MONTH_LINK_AFTER = re.compile(rf"(?: ?[-–] ?| to )(?:{MONTH_NAME})\b")
_DAY_CUE_BEFORE = re.compile(rf"\b(?:on|by|from|to|and|since|until|till|before|after|between|due){GAP}\Z")
_PHRASE_ENDS = re.compile(
    rf"\s{{0,9}}(?:[.?!;)|]|\d\d?:\d\d|\Z)|,(?! (?:in|at|by|if)\b)"
    rf"|{GAP}(?!(?:in|at|by)\b(?! \d)){_FUNCTION_WORD}"
)
_NAME_AFTER = re.compile(rf"{GAP}[A-Z][a-z]")
_NAME_BEFORE = re.compile(rf"\b[A-Z][a-z]+\.?{GAP}\Z")
_FOUR_DIGIT_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


@dataclass
class DateForm:
    """The parts of a date that stand at `text[start:end]`."""

    start: int
    end: int
    anchor: int
    year: int | None = None
    month: int | None = None
    day: int | None = None
    quarter: int | None = None
    clock: Clock | None = None
    short_year: bool = False  # The century is a guess.
    either_order: bool = False  # The day and the month may be each other.
    day_first: bool | None = None  # The order of the figures, where only one order is a day.
    opener: "DateForm | None" = None  # The start of the period that this date ends.

    def with_year(self, written: str) -> "DateForm":
        """Set the year from its two or four digits, and return the form."""
        self.short_year = len(written) == 2
        self.year = int(written)
        if self.short_year:
            self.year = _FIRST_SHORT_YEAR + (self.year - _FIRST_SHORT_YEAR) % 100
        return self


def is_real_day(year: int | None, month: int, day: int) -> bool:
    """Whether the calendar has this day. An unknown year may be a leap year."""
    if not 1 <= month <= 12:
        return False
    leap = year is None or calendar.isleap(year + 1 if year < 0 else year)
    return 1 <= day <= calendar.monthrange(2000 if leap else 2001, month)[1]


def find_named_dates(text: str, lower: str, taken: bytearray) -> Iterator[DateForm]:
    """Yield the dates that name their month. `taken` marks the characters that other dates hold."""
    modern = _FOUR_DIGIT_YEAR.search(lower) is not None
    for name in _MONTH.finditer(lower):
        start, end = name.span()
        if taken[start]:
            continue
        month = MONTH_STEMS.index(name[0][:3]) + 1
        abbreviated = name[0] == "sept" or (len(name[0]) == 3 and name[0] != "may")
        end += abbreviated and lower.startswith(".", end)
        before = _days_before(lower, start, taken)
        after = [day for day in _days_after(lower, start, end) if not taken[day.start()]]
        year = _year_after(lower, after[-1].end(), modern, taken) if after else None
        plain_year = _year_after(lower, end, modern, taken)
        if abbreviated and not (year or plain_year) and (before or lower.startswith("-", end)):
            plain_year = _TWO_DIGITS_AFTER.match(lower, end)  # "5 Mar 24", "Mar-24"
            if plain_year and (taken[plain_year.start("year")] or is_amount(lower, plain_year.end())):
                plain_year = None
        if after and not plain_year and (year or not before):
            days, end = after, after[-1].end()
        else:
            days, year = before, plain_year
        if year is None and not _is_month(text, lower, name, days, abbreviated):
            continue
        mentions = [DateForm(*day.span(), day.start(), None, month, _day_value(day[0])) for day in days]
        mentions = mentions or [DateForm(start, end, start, None, month)]
        mentions[0].start, mentions[-1].end = min(mentions[0].start, start), end
        if year:
            last = mentions[-1]
            last.end, last.anchor = year.end(), year.start("year")
            if year.re is _YEAR_AFTER:
                last.year = signed(year["year"], year["era"])
            else:
                last.with_year(year["year"])
        for mention, following in zip(mentions, mentions[1:], strict=False):
            if days is before and (mention.day or 0) > (following.day or 0) and mention.day:
                mention.month = (month - 2) % 12 + 1  # "28 to 3 May" began in April.
        yield from mentions


def _day_value(written: str) -> int:
    if written[0].isdecimal():
        return int(written.rstrip("stndrh"))
    words = re.findall("[a-z]+", written)
    return int(ORDINALS[words[-1]]) + {"twenty": 20, "thirty": 30}.get(words[0], 0)


def signed(digits: str, era: str | None) -> int:
    return -int(digits) if era and era.startswith("b") else int(digits)


def _days_before(lower: str, start: int, taken: bytearray) -> list[re.Match[str]]:
    tail = lower[max(0, start - 20) : start].rstrip()
    if not (tail[-1:].isdecimal() or tail.endswith(("st", "nd", "rd", "th", "of", "-", "."))):
        return []
    match = _DAYS_BEFORE.search(lower, max(0, start - 60), start)
    if match is None:
        return []
    days = [day for day in _ONE_DAY.finditer(lower, *match.span(1)) if not taken[day.start()]]
    if days and match_before(_LABEL_BEFORE, lower, days[0].start()) and not taken[days[0].start() - 2]:
        days = days[1:]
    if days and _DOTTED_DAY.match(lower, days[-1].start() - 2) and 1 <= _day_value(days[-1][0]) <= 31:
        return days[-1:]
    # "He scored 21. May was next" ends a sentence, and "the first March" is no day.
    if days and (lower.startswith(".", match.end(1)) or days[-1][0][0].isalpha()):
        return days if "of" in lower[match.end(1) : start] else []
    return [day for day in days if 1 <= _day_value(day[0]) <= 31]


def _days_after(lower: str, start: int, end: int) -> list[re.Match[str]]:
    match = _DAYS_AFTER.match(lower, end)
    if match is None:
        return []
    days = list(_ONE_DAY.finditer(lower, *match.span(1)))
    values = [_day_value(day[0]) for day in days]
    if values != sorted(set(values)) or values[-1] > 31 or is_amount(lower, match.end()):
        days = days[:1]  # "on May 3 and 20 men died"
    day_end = days[-1].end()
    if not 1 <= values[0] <= 31 or MEASURE_AFTER.match(lower, day_end):
        return []
    could_count = days[0][0].isalpha() or match_before(_IN_BEFORE, lower, start)
    return [] if could_count and NOUN_AFTER.match(lower, day_end) and len(days) == 1 else days


def is_amount(lower: str, end: int) -> bool:
    """Whether the words after `end` show that the figures before it count something."""
    return any(pattern.match(lower, end) for pattern in (MEASURE_AFTER, COUNTED_AFTER, PLURAL_AFTER))


def is_round(value: int) -> bool:
    return value % 100 == 0 or (value % 50 == 0 and value < 1700)


def _year_after(lower: str, end: int, modern: bool, taken: bytearray) -> re.Match[str] | None:
    match = _YEAR_AFTER.match(lower, end)
    if match is None or taken[match.start("year")]:
        return _CLIPPED_YEAR_AFTER.match(lower, end)
    if match["era"] or match["ad"]:
        return match
    year = int(match["year"])
    if 1900 < year < 2100 and not is_round(year) and not _SIGN_AFTER.match(lower, match.end()):
        return match  # "the 31 December 2006 year end"
    if not 100 <= year <= 2999 or MEASURE_AFTER.match(lower, match.end()):
        return None
    if year < 1000:
        counts = COUNTED_AFTER.match(lower, match.end()) or (modern and NOUN_AFTER.match(lower, match.end()))
        return (
            None if counts or (modern and "," in match[0] and lower.startswith(" of", match.end())) else match
        )
    return None if (is_round(year) or year > 2100) and COUNTED_AFTER.match(lower, match.end()) else match


def _is_month(text: str, lower: str, name: re.Match[str], days: list[re.Match[str]], short: bool) -> bool:
    """Whether a month's name without a year is a month, and not a verb or a person."""
    start, end = name.span()
    everyday_word = name[0] in ("may", "march", "august") or short
    if days:
        if text[start].isupper() or name[0] not in ("may", "mar", "march") or not days[-1][0].isdecimal():
            return True
        cued = match_before(_DAY_CUE_BEFORE, lower, min(start, days[0].start())) is not None
        ends = _PHRASE_ENDS.match(lower, max(end, days[-1].end())) is not None
        return (cued or ends) if name[0] != "may" or days[0].start() > start else ends
    if not text[start].isupper():
        if name[0] in ("may", "march") and _MONTH_LINK_BEFORE.search(lower, max(0, start - 24), start):
            return True
        cue = _STRONG_MONTH_CUE_BEFORE if everyday_word else _MONTH_CUE_BEFORE
        cued = match_before(cue, lower, start) is not None and not lower.endswith("-", 0, start)
        return cued and (not everyday_word or _PHRASE_ENDS.match(lower, end) is not None)
    if match_before(_MONTH_CUE_BEFORE, lower, start):
        return not (short and _NAME_AFTER.match(text, end))
    if _MONTH_LINK_AFTER.match(lower, end):  # "Jan-Jun"
        return True
    if short or _NAME_AFTER.match(text, end):
        return False
    if not everyday_word:
        return True
    named = match_before(_NAME_BEFORE, text, start) or text[start:end].isupper()
    verb = re.match(r"\s+(?:i|we|you|he|she|they|it|the|on|to|be)\b", lower[end : end + 12])
    return not (named or verb)
