"""Elapsed time on the Gregorian calendar, for dates that may lack parts."""

import calendar
from dataclasses import replace

from .program_choices import ImpossibleProgram, date_order
from .text_dates import Date

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
)  # fmt: skip
_COMMON_YEAR = 2001
_LEAP_YEAR = 2000
# With no year in the text, a step back this long ("October to May") crosses New Year.
_WRAP_MONTHS = 4
# "5 January", asked of 20 December 2020, is in 2021.
_ADJACENT_YEAR_MONTHS = 8


def spell_date(date: Date) -> str:
    """DROP's spelling: day, month, year."""
    parts = [str(date.day or ""), MONTHS[date.month - 1] if date.month else ""]
    if date.year is not None:
        parts.append(str(date.year) if date.year > 0 else f"{-date.year} BC")
    return " ".join(part for part in parts if part)


def _years(first: Date, second: Date) -> tuple[int, int]:
    """Years on a line with a zero, which the calendar lacks. A date with no year lies near the other."""
    one, other = (None if date.year is None else date.year + (date.year < 0) for date in (first, second))
    if one is not None and other is not None:
        return one, other
    ahead = second.month - first.month if first.month and second.month else 0
    step = (ahead <= -_ADJACENT_YEAR_MONTHS) - (ahead >= _ADJACENT_YEAR_MONTHS)
    if one is not None:
        return one, one + step
    if other is not None:
        return other - step, other
    if any((date.month, date.day) == (2, 29) for date in (first, second)):
        return _LEAP_YEAR, _LEAP_YEAR
    if first.start < second.start:
        return _COMMON_YEAR, _COMMON_YEAR + (ahead <= -_WRAP_MONTHS)
    return _COMMON_YEAR + (ahead >= _WRAP_MONTHS), _COMMON_YEAR


def on_one_timeline(first: Date, second: Date) -> list[Date]:
    """The two dates with years that order them, for when either has none."""
    return [
        replace(date, year=year) for date, year in zip((first, second), _years(first, second), strict=True)
    ]


def _day_number(year: int, date: Date) -> int:
    if date.month is None or date.day is None:
        raise ImpossibleProgram(f"{spell_date(date)} has no day")
    lengths = (31, 28 + calendar.isleap(year), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
    if date.day > lengths[date.month - 1]:
        raise ImpossibleProgram(f"{spell_date(date)} is not in the calendar")
    return 365 * year + calendar.leapdays(0, year) + sum(lengths[: date.month - 1]) + date.day


def years_between(first: Date, second: Date) -> int:
    """The difference of the calendar years, as DROP's questions mean it."""
    if first.year is None or second.year is None:
        raise ImpossibleProgram("a date has no year")
    start, end = _years(first, second)
    return abs(end - start)


def full_years_between(first: Date, second: Date) -> int:
    """Completed years, as in an age."""
    earlier, later = sorted((first, second), key=date_order)
    short = earlier.month and later.month and date_order(later)[1:] < date_order(earlier)[1:]
    return years_between(earlier, later) - bool(short)


def months_between(first: Date, second: Date) -> int:
    """The difference of the calendar months."""
    if first.month is None or second.month is None:
        raise ImpossibleProgram("a date has no month")
    start, end = _years(first, second)
    return abs(12 * (end - start) + second.month - first.month)


def days_between(first: Date, second: Date) -> int:
    start, end = _years(first, second)
    return abs(_day_number(end, second) - _day_number(start, first))
