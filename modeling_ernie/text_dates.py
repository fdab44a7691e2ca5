"""Find the instants in a text: dates, times of day, and timestamps that have both."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from .text_bare_years import find_bare_years
from .text_date_cues import WEEKDAY, Headers, weekday_number
from .text_date_figures import find_coded_dates
from .text_date_forms import COUNTED_AFTER, MEASURE_AFTER, RANGE_LINK, DateForm, find_named_dates, is_real_day
from .text_date_ordinals import find_ordinal_days
from .text_date_years import fill_years, link_periods
from .text_markup import blanked
from .text_number_words import GAP, fold_case, match_before
from .text_times import DAY, HOUR, Clock, find_clocks

_SPACE = r"[^\S\n]{1,6}"
_TIME_FOLLOWS = re.compile(
    rf"[t:_]|,?(?:{_SPACE}|{GAP})(?:[-–—@·•]{_SPACE}|{WEEKDAY}{_SPACE})?"
    rf"(?P<word>(?:at|from|by){GAP}(?:(?:about|around|approximately){GAP})?)?"
    rf"|{_SPACE}(?P<bracket>\()(?:(?:at|from|until|by|after|before){GAP})?"
)
_DATE_FOLLOWS = re.compile(
    rf"(?:{GAP}(?:local|eastern|central|mountain|pacific)(?:{GAP}time)?)?"
    rf"(?:,?{GAP}(?P<word>on|of){GAP}|,{GAP}|{_SPACE})(?:{WEEKDAY}[.,]?{GAP})?(?:the{GAP})?"
)
_NEW_LINE_OPENS = re.compile(r"\d(\s{1,18})(?=[A-Z][a-z]+\b)")
_UNTIL_BEFORE = re.compile(rf"\b(?:to|until|till|by|before){GAP}\Z")
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
DAY_WORD = rf"({WEEKDAY}|{'|'.join(_NEAR_DAYS)})\b"
DAY_BEFORE = re.compile(rf"\b{DAY_WORD}(?: (?:morning|afternoon|evening))?,?{GAP}(?:at{GAP})?\Z")
DAY_AFTER = re.compile(rf"{_SPACE}(?:on{GAP})?{DAY_WORD}(?!{RANGE_LINK}{WEEKDAY}\b)")
_TO = re.compile(rf"{GAP}(?:to|until|till|through|[-–—]){GAP}")
_AND_OR_TO = re.compile(rf"{GAP}?(?:and|to|until|till|[-–—]){GAP}?")
_NEXT_DAY_AFTER = re.compile(
    rf" ?\(?\+(?P<days>[1-3]) days?\b| ?\(\+1\)|\+1(?![-\w:]|\.\d)"
    rf"|{GAP}\(?(?:the{GAP})?(?:next|following){GAP}(?:day|morning|afternoon|evening)\b"
)
_SMALL_HOURS = 5 * HOUR
_YEAR_FOLLOWS = re.compile(r" ((?:19|20)\d\d)(?!\w|[-/.:]\d)")


@dataclass(frozen=True)
class Date:
    """The date, time of day or both at `text[start:end]`. Years before the common era are negative.

    `year_written` is true when the date, or the range that it opens, states its year. `anchor` always lies
    inside the span: it is the offset of the year, else of the day, else of the month, else of the hour.
    """

    start: int
    end: int
    year: int | None
    month: int | None
    day: int | None
    year_written: bool
    anchor: int
    seconds: int | None = None  # Since midnight.
    subsecond: Decimal = Decimal(0)
    utc_offset: int | None = None  # In seconds ahead of UTC.
    us_offset: int | None = None  # The winter offset of a zone such as "ET", which names no season.
    seconds_written: bool = False
    twelve_hour: bool = False  # Written with am or pm.
    quarter: int | None = None  # A quarter's `month` is its first.
    range_anchor: int | None = None  # The anchor of the date that opens the period which this one ends.
    days_on: tuple[int, int] | None = None  # How far back a time is anchored, and the midnights since.
    rival: "Date | None" = None  # The day-first reading, where the text leaves the order open.


def find_dates(plain: str, day_first: bool | None = None, headers: Headers | None = None) -> list[Date]:
    """Return the text's instants in order, each end of a range apart.

    `day_first` says how to read a date such as 05/03/2024. It never changes a date with one valid reading.
    """
    lower = _with_labels_apart(plain, fold_case(plain))
    forms = _find_forms(plain, lower, day_first, headers or {})
    if not any(form.either_order for form in forms):
        return _read(lower, forms)
    swapped = [replace(f, month=f.day, day=f.month) if f.either_order else copy(f) for f in forms]
    readings = zip(_read(lower, forms), _read(lower, swapped), strict=True)
    return [date if date == rival else replace(date, rival=rival) for date, rival in readings]


def _with_labels_apart(text: str, lower: str) -> str:
    """Put a bar between a figure and a line that opens with "Year" or "Miles", which is no unit of it."""
    starts = [gap.start(1) for gap in _NEW_LINE_OPENS.finditer(text) if "\n" in gap[1]]
    return blanked(
        lower, (), [at for at in starts if MEASURE_AFTER.match(lower, at) or COUNTED_AFTER.match(lower, at)]
    )


def _find_forms(text: str, lower: str, day_first: bool | None, headers: Headers) -> list[DateForm]:
    """Return the instants as they are written. Fuller forms claim their characters first."""
    taken = bytearray(len(text))
    forms: list[DateForm] = []

    def claim(found: Iterable[DateForm]) -> None:
        for form in found:
            if not any(taken[form.start : form.end]):
                taken[form.start : form.end] = b"\1" * (form.end - form.start)
                forms.append(form)

    claim(find_coded_dates(lower, day_first, headers))
    clocks = find_clocks(text, lower, headers)
    claim(DateForm(clock.start, clock.end, clock.anchor, clock=clock) for clock in clocks)
    claim(find_named_dates(text, lower, taken))
    claim(find_ordinal_days(text, lower, sorted(forms, key=lambda form: form.start)))
    forms[:] = _join_timestamps(lower, sorted(forms, key=lambda form: form.start))
    for form in forms:
        taken[form.start : form.end] = b"\1" * (form.end - form.start)
    claim(find_bare_years(text, lower, taken, headers))
    return sorted(forms, key=lambda form: form.start)


def _join_timestamps(lower: str, forms: list[DateForm]) -> list[DateForm]:
    """Make one form of each day and the time that goes with it, and drop the doubtful times left over."""
    joined: list[DateForm] = []
    for index, form in enumerate(forms):
        if form.clock is None or form.day:
            joined.append(form)
            continue
        before = joined[-1] if joined and joined[-1].day and not joined[-1].clock else None
        after = forms[index + 1] if index + 1 < len(forms) and forms[index + 1].day else None
        back = before and _TIME_FOLLOWS.fullmatch(lower, before.end, form.start)
        if back and back["bracket"] and lower.startswith(":", form.start + 1) and not form.clock.twelve_hour:
            back = None  # "(2:03:59)" may be a race's result.
        ahead = after and _DATE_FOLLOWS.fullmatch(lower, form.end, after.start)
        if before and back and not (ahead and not back["word"] and (ahead["word"] or "\n" in back[0])):
            before.clock = form.clock
            before.end = form.end + bool(back["bracket"] and lower.startswith(")", form.end))
            if before.year is None and form.clock.seconds_written:
                _read_last_year(lower, before)
        elif after and ahead and not after.clock and not form.clock.doubtful:
            after.clock, after.start = form.clock, form.start
            if lower.startswith("midnight", form.start) and match_before(_UNTIL_BEFORE, lower, form.start):
                form.clock.seconds = DAY  # "by midnight on 3 May" is the end of that day.
        elif not form.clock.doubtful:
            joined.append(form)
    return joined


def _read_last_year(lower: str, form: DateForm) -> None:
    """Read the year of "Mar 5 10:11:12 UTC 2024"."""
    if year := _YEAR_FOLLOWS.match(lower, form.end):
        form.year, form.anchor, form.end = int(year[1]), year.start(1), year.end()


def _read(lower: str, forms: list[DateForm]) -> list[Date]:
    link_periods(lower, forms)
    years = iter(fill_years(lower, [form for form in forms if form.year or form.month]))
    dates = [_date(form, next(years) if form.year or form.month else None) for form in forms]
    return dates[:1] + [_with_days_on(lower, *pair) for pair in pairwise(dates)]


def _with_days_on(lower: str, first: Date, second: Date) -> Date:
    """Count the midnights of "Friday 6pm to Monday 8am" and "10:00 the next day"."""
    if first.seconds is None or second.seconds is None or second.day:
        return second
    # Both ends of "9am to 5pm the next day" are on that day, and so may a time in the small hours be.
    is_one_range = first.seconds < second.seconds and _AND_OR_TO.fullmatch(lower, first.end, second.start)
    days = _days_between_words(lower, first, second)
    if later := _NEXT_DAY_AFTER.match(lower, second.end):
        is_counted = "+" in later[0] or not (is_one_range or first.seconds < _SMALL_HOURS)
        days = int(later["days"] or 1) if is_counted else 0
    return replace(second, days_on=(second.anchor - first.anchor, days)) if days > 0 else second


def _days_between_words(lower: str, first: Date, second: Date) -> int:
    """Count from the day word of a period's start to that of its end, both on one side of their times."""
    opens, closes = (match_before(DAY_BEFORE, lower, date.start) for date in (first, second))
    is_period = second.range_anchor == first.anchor or (
        closes and _TO.fullmatch(lower, first.end, closes.start())
    )
    if not (opens and closes):
        opens, closes = (DAY_AFTER.match(lower, date.end) for date in (first, second))
    if not (is_period and opens and closes) or (opens[1] in _NEAR_DAYS) != (closes[1] in _NEAR_DAYS):
        return 0
    if opens[1] in _NEAR_DAYS:
        return _NEAR_DAYS[closes[1]] - _NEAR_DAYS[opens[1]]
    return (weekday_number(closes[1]) - weekday_number(opens[1])) % 7


def _date(form: DateForm, year: int | None) -> Date:
    written, month, day = form.year is not None, form.month, form.day
    if month and day and not is_real_day(year, month, day):
        if not written and is_real_day(None, month, day):
            year = None  # 29 February shows the guessed year to be wrong.
        else:
            day = None
    opener = form.opener.anchor if form.opener else None
    date = Date(
        form.start,
        form.end,
        year,
        month,
        day,
        written,
        form.anchor,
        quarter=form.quarter,
        range_anchor=opener,
    )
    return _with_clock(date, form.clock) if form.clock else date


def _with_clock(date: Date, clock: Clock) -> Date:
    return replace(
        date,
        seconds=clock.seconds,
        subsecond=clock.subsecond,
        utc_offset=clock.utc_offset,
        us_offset=clock.us_offset,
        seconds_written=clock.seconds_written,
        twelve_hour=clock.twelve_hour,
    )
