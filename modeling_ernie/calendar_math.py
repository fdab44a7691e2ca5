"""Elapsed time on the Gregorian calendar, for dates that may lack parts."""

import calendar

from .date_reader import Date
from .programs import ImpossibleProgram, date_order

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
)  # fmt: skip
_COMMON_YEAR = 2001
_LEAP_YEAR = 2000
# With no year in the text, a step back this long ("October to May") crosses New Year.
_WRAP_MONTHS = 4


def spell_date(date: Date) -> str:
    """DROP's spelling: day, month, year."""
    parts = [str(date.day or ""), MONTHS[date.month - 1] if date.month else ""]
    if date.year is not None:
        parts.append(str(date.year) if date.year > 0 else f"{-date.year} BC")
    return " ".join(part for part in parts if part)


def _years(earlier: Date, later: Date) -> tuple[int, int]:
    """Years on a line with a zero, which the calendar lacks. A text with no year spans one."""
    if earlier.year is None or later.year is None:
        leap_day = any((date.month, date.day) == (2, 29) for date in (earlier, later))
        year = earlier.year or later.year or (_LEAP_YEAR if leap_day else _COMMON_YEAR)
        told_first, told_next = sorted((earlier, later), key=lambda date: date.start)
        if (
            earlier.year == later.year
            and not leap_day
            and (told_first.month or 0) - (told_next.month or 12) >= _WRAP_MONTHS
        ):
            return year + (earlier is told_next), year + (later is told_next)
        return year, year
    return earlier.year + (earlier.year < 0), later.year + (later.year < 0)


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
