"""Find dates as they are written, before any missing year is filled in."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .text_number_words import GAP, JOIN, ORDINALS
from .text_numbers import CURRENCY_SIGNS, MONTH_NAME, match_before

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ERA = r"(?:b\.c\.(?:e\.)?|a\.d\.|c\.e\.|(?:bce?|ad|ce)\b)"
_NUMBER_ENDS = r"(?!\w|[.,:]\d)"
_DAY_WORD = (
    rf"(?:(?:twenty|thirty){JOIN})?(?:{'|'.join(name for name, day in ORDINALS.items() if day <= 30)})"
)
_DAY = rf"(?<!\w)(?<!\d[.,:])(?:[0-3]?\d(?:st|nd|rd|th)?|{_DAY_WORD})(?!\w|[.:]\d|,\d{{3}}\b)"
RANGE_LINK = rf"(?:{GAP}?[-–—−/]{GAP}?|,?{GAP}(?:to|and|or|until|till|through|&){GAP})(?:the{GAP})?"
_DAYS = rf"{_DAY}(?:(?:,{GAP}{_DAY}){{0,4}}{RANGE_LINK}{_DAY})?"

_MONTH = re.compile(rf"\b(?:{MONTH_NAME})\b")
_ONE_DAY = re.compile(_DAY)
_DAYS_BEFORE = re.compile(rf"({_DAYS})(?:(?:{GAP}day)?{GAP}of{GAP}|\.?{GAP}|-)\Z")
_DAYS_AFTER = re.compile(rf"{GAP}(?:the{GAP})?({_DAYS})")
_YEAR_AFTER = re.compile(
    rf"(?:{GAP}?,{GAP}?|{GAP}(?:of{GAP})?|-)(?P<ad>a\.?d\.?{GAP})?(?P<year>[1-9]\d{{0,3}}){_NUMBER_ENDS}"
    rf"(?:{GAP}(?P<era>{_ERA}))?"
)
_NUMERIC = re.compile(r"(?<![\w/.])(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?!\d|[-/.]\d)")
_BARE_YEAR = re.compile(
    rf"(?<!\d)(?<!\d[.,])(?P<year>[1-9]\d{{0,3}})"
    rf"(?:(?P<decade>(?<=0)['’]?s\b)|(?={_ERA})|(?!\w|[.:]\d|,\d{{1,3}}\b))"
    rf"(?:{GAP}?(?P<era>{_ERA}))?"
)
_SHORT_YEAR = re.compile(rf"{GAP}?[-–—−/]{GAP}?(\d\d?){_NUMBER_ENDS}(?![-/]\d)")
_ERA_AHEAD = re.compile(rf"{RANGE_LINK}\d{{1,4}}{GAP}?(?P<era>{_ERA})")
_LINK = re.compile(RANGE_LINK)
_RANGE_END = re.compile(rf"{RANGE_LINK}[\d,]{{3,7}}")

_MEASURE_AFTER = re.compile(
    rf"(?:{GAP}|-)?(?:%|[{CURRENCY_SIGNS}](?!\d)|(?:per ?cent|k?m|kg|ft|mm|cc|hrs|[mb]illion|thousand"
    r"|(?:yard|mile"
    r"|(?:kilo)?met(?:er|re)|ton|tonne|acre|hectare|pound|dollar|euro|hour|minute|day|year|point)s?|feet|foot"
    r"|square)\b(?!\.[a-z]))|-(?:man|strong)\b"
)
_COUNTED = (
    r"(?:men|women|children|people|persons|soldiers|troops|infantry|cavalry|horses?|ships|guns|residents"
    r"|inhabitants|households|families|students|employees|workers|votes|units|casualties|prisoners|deaths"
    r"|killed|wounded|dead|others|yards)\b"
)
_FUNCTION_WORD = (
    r"(?:the|an?|and|or|but|to|in|on|at|by|of|for|with|from|when|after|before|until|that|which|he|she|it|they"
    r"|there|their|was|were|is|has|had|as|his|its|this|thus|census|series|versus|onwards|across)\b"
)
_COUNTED_AFTER = re.compile(rf"{GAP}{_COUNTED}")
_PLURAL_AFTER = re.compile(
    rf"{GAP}(?!{_FUNCTION_WORD})(?:[a-z]{{2,20}}[^\Wsui]s\b|[a-z]{{2,20}}{GAP}{_COUNTED})"
)
_NOUN_AFTER = re.compile(rf"(?:{GAP}|-)(?!{_FUNCTION_WORD})[a-z]")
_NOT_YEAR_BEFORE = re.compile(
    rf"(?:[{CURRENCY_SIGNS}#]{GAP}?|\s[-−]|\b(?:no\.|number|room|flight|page|route|usd|eur|gbp"
    rf"|approximately|nearly|per|result(?:ed|ing|s)?{GAP}in"
    rf"|(?:more|less|fewer){GAP}than|(?:population|total|sum|cost|price|average){GAP}(?:of|was|is)){GAP})\Z"
)
_TIME_CUE_BEFORE = re.compile(
    rf"\b(?:in|since|during|until|till|year|circa|early|late|mid|spring|summer|autumn|winter)(?:{GAP}|-)\Z"
)
_WEAK_CUE_BEFORE = re.compile(rf"\b(?:of|from|by|between|around|before|after|c\.){GAP}\Z")
_AMOUNT_OF_BEFORE = re.compile(
    rf"\b(?:out|force|army|crowd|score|loss|gain|increase|high|low|rating){GAP}of{GAP}\Z"
)
_AD_BEFORE = re.compile(rf"\ba\.?d\.?{GAP}?\Z")
_DETERMINER_BEFORE = re.compile(rf"\b(?:the|an?|its|his|her|their){GAP}\Z")
_IN_BEFORE = re.compile(rf"\bin{GAP}\Z")
_LABEL_BEFORE = re.compile(rf"(?:\b(?:week|round|game|chapter|page){GAP}|[#{CURRENCY_SIGNS}]|\d[-–/])\Z")
_MONTH_CUE_BEFORE = re.compile(
    r"(?:\b(?:in|of|on|by|to|from|and|or|since|until|till|during|between|through|before|after|for|early|late"
    rf"|mid|last|next|this|that|following|than|around){GAP}|[-–])\Z"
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


def is_real_day(year: int | None, month: int, day: int) -> bool:
    """Whether the calendar has this day. An unknown year may be a leap year."""
    if not 1 <= month <= 12:
        return False
    leap = year is None or calendar.isleap(year + 1 if year < 0 else year)
    return 1 <= day <= calendar.monthrange(2000 if leap else 2001, month)[1]


def find_mentions(text: str, lower: str) -> list[DateForm]:
    """Return the written dates in order. Fuller forms claim their characters first."""
    taken = bytearray(len(text))
    mentions = []
    for reader in (_numeric_dates(lower), _named_dates(text, lower, taken), _bare_years(text, lower, taken)):
        for mention in reader:
            if not any(taken[mention.start : mention.end]):
                taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
                mentions.append(mention)
    return sorted(mentions, key=lambda mention: mention.start)


def _numeric_dates(lower: str) -> Iterator[DateForm]:
    year_last = []
    for match in _NUMERIC.finditer(lower):
        first, second, third = int(match[1]), int(match[3]), int(match[4])
        if len(match[1]) == 4:
            if first >= 1000 and is_real_day(first, second, third):
                yield DateForm(*match.span(), match.start(), first, second, third)
        elif third >= 1000 or (match[2] == "/" and len(match[4]) == 2):
            third = _full_year(match[4])
            orders = {"day first": (second, first), "month first": (first, second)}
            year_last.append(
                (match, {key: pair for key, pair in orders.items() if is_real_day(third, *pair)})
            )
    proven = {order for _, orders in year_last if len(orders) == 1 for order in orders}
    for match, orders in year_last:
        readings = {pair for order, pair in orders.items() if order in proven or not proven}
        if len(readings) == 1:
            yield DateForm(*match.span(), match.start(4), _full_year(match[4]), *readings.pop())
        else:
            yield DateForm(*match.span(4), match.start(4), _full_year(match[4]))


def _full_year(written: str) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    return int(written) if len(written) > 2 else 1969 + (int(written) - 69) % 100


def _named_dates(text: str, lower: str, taken: bytearray) -> Iterator[DateForm]:
    modern = _FOUR_DIGIT_YEAR.search(lower) is not None
    for name in _MONTH.finditer(lower):
        start, end = name.span()
        month = _MONTHS.index(name[0][:3]) + 1
        abbreviated = name[0] == "sept" or (len(name[0]) == 3 and name[0] != "may")
        end += abbreviated and lower.startswith(".", end)
        before, after = _days_before(lower, start, taken), _days_after(lower, start, end)
        year = _year_after(lower, after[-1].end(), modern) if after else None
        plain_year = _year_after(lower, end, modern)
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
            last.end, last.anchor, last.year = (
                year.end(),
                year.start("year"),
                _signed(year["year"], year["era"]),
            )
        for mention, following in zip(mentions, mentions[1:], strict=False):
            if days is before and (mention.day or 0) > (following.day or 0) and mention.day:
                mention.month = (month - 2) % 12 + 1  # "28 to 3 May" began in April.
        yield from mentions


def _day_value(written: str) -> int:
    if written[0].isdecimal():
        return int(written.rstrip("stndrh"))
    words = re.findall("[a-z]+", written)
    return ORDINALS[words[-1]] + {"twenty": 20, "thirty": 30}.get(words[0], 0)


def _signed(digits: str, era: str | None) -> int:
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
    if values != sorted(set(values)) or values[-1] > 31 or _is_amount(lower, match.end()):
        days = days[:1]  # "on May 3 and 20 men died"
    day_end = days[-1].end()
    if not 1 <= values[0] <= 31 or _MEASURE_AFTER.match(lower, day_end):
        return []
    could_count = days[0][0].isalpha() or match_before(_IN_BEFORE, lower, start)
    return [] if could_count and _NOUN_AFTER.match(lower, day_end) and len(days) == 1 else days


def _is_amount(lower: str, end: int) -> bool:
    return any(pattern.match(lower, end) for pattern in (_MEASURE_AFTER, _COUNTED_AFTER, _PLURAL_AFTER))


def _is_round(value: int) -> bool:
    return value % 100 == 0 or (value % 50 == 0 and value < 1700)


def _year_after(lower: str, end: int, modern: bool) -> re.Match[str] | None:
    match = _YEAR_AFTER.match(lower, end)
    if match is None or match["era"] or match["ad"]:
        return match
    year = int(match["year"])
    if not 100 <= year <= 2999 or _MEASURE_AFTER.match(lower, match.end()):
        return None
    if year < 1000:
        counts = _COUNTED_AFTER.match(lower, match.end()) or (
            modern and _NOUN_AFTER.match(lower, match.end())
        )
        return (
            None if counts or (modern and "," in match[0] and lower.startswith(" of", match.end())) else match
        )
    return None if (_is_round(year) or year > 2100) and _COUNTED_AFTER.match(lower, match.end()) else match


def _is_month(text: str, lower: str, name: re.Match[str], days: list[re.Match[str]], short: bool) -> bool:
    """Whether a month's name without a year is a month, and not a verb or a person."""
    start, end = name.span()
    everyday_word = name[0] in ("may", "march", "august") or short
    if days:
        return text[start].isupper() or not everyday_word or not days[-1][0].isdecimal()
    if not text[start].isupper():
        return False
    if match_before(_MONTH_CUE_BEFORE, lower, start):
        return not (short and _NAME_AFTER.match(text, end))
    if short or _NAME_AFTER.match(text, end):
        return False
    if not everyday_word:
        return True
    named = match_before(_NAME_BEFORE, text, start) or text[start:end].isupper()
    verb = re.match(r"\s+(?:i|we|you|he|she|they|it|the|on|to|be)\b", lower[end : end + 12])
    return not (named or verb)


def _bare_years(text: str, lower: str, taken: bytearray) -> Iterator[DateForm]:
    previous: DateForm | None = None
    for match in _BARE_YEAR.finditer(lower):
        start, end = match.span()
        year = int(match["year"])
        era = match["era"] or ((ahead := _ERA_AHEAD.match(lower, end)) and ahead["era"]) or None
        if taken[start]:
            is_year = year >= 1000
        elif era or _AD_BEFORE.search(lower, max(0, start - 6), start):
            is_year = True
        elif year < 100 or text[start - 1 : start].isupper():
            is_year = lower.endswith("fy", 0, start) and 1900 <= year <= 2100
        else:
            in_range = previous is not None and _LINK.fullmatch(lower, previous.end, start) is not None
            in_range = in_range and previous is not None and 0 <= year - (previous.year or 0) <= 200
            is_year = _is_year(lower, match, in_range)
        if not is_year:
            continue
        previous = DateForm(start, end, start, _signed(match["year"], era))
        yield previous
        short = None if era else _SHORT_YEAR.match(lower, end)
        if short and (second := _complete(year, short[1])) and not _MEASURE_AFTER.match(lower, short.end()):
            yield DateForm(*short.span(1), short.start(1), second)


def _complete(year: int, ending: str) -> int | None:
    """The second year of "1618-48" or "1999-00"."""
    step = 10 ** len(ending)
    ahead = (int(ending) - year) % step
    crosses = year % step + ahead >= step
    return year + ahead if ahead and (not crosses or ahead <= 20) else None


def _is_year(lower: str, match: re.Match[str], in_range: bool) -> bool:
    (start, end), year = match.span(), int(match["year"])
    if year > 2100 or _MEASURE_AFTER.match(lower, end):
        return False
    if not in_range and match_before(_NOT_YEAR_BEFORE, lower, start):
        return False
    cued = match_before(_TIME_CUE_BEFORE, lower, start) is not None
    if match["decade"]:
        return year >= 1000 or cued or match_before(_DETERMINER_BEFORE, lower, start) is not None
    if cued and year >= 1000:
        return True
    if (year < 1000 or _is_round(year)) and (other := _RANGE_END.match(lower, end)):
        end = other.end()  # "1500 to 2000 men" counts men at both ends.
        if _MEASURE_AFTER.match(lower, end):
            return False
    if year < 1000:
        if _is_amount(lower, end) or match_before(_AMOUNT_OF_BEFORE, lower, start):
            return False
        weakly_cued = match_before(_WEAK_CUE_BEFORE, lower, start) and not _NOUN_AFTER.match(lower, end)
        return in_range or cued or bool(weakly_cued and not _is_round(year))
    if _COUNTED_AFTER.match(lower, end):
        return year >= 1700 and not _is_round(year) and bool(in_range or _is_after_preposition(lower, start))
    if match_before(_AMOUNT_OF_BEFORE, lower, start):
        return False
    if match_before(_DETERMINER_BEFORE, lower, start):
        return True
    if _PLURAL_AFTER.match(lower, end):
        return not _is_round(year) and (year >= 1900 or in_range or _is_after_preposition(lower, start))
    if year < 2000 and _is_round(year) and _NOUN_AFTER.match(lower, end):
        return in_range or _is_after_preposition(lower, start)
    return True


def _is_after_preposition(lower: str, start: int) -> bool:
    cue = match_before(_WEAK_CUE_BEFORE, lower, start)
    return cue is not None and not cue[0].startswith(("of", "around"))
