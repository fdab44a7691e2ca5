"""Spell, order, subtract and shift instants that may lack parts, on the Gregorian calendar."""

import calendar
import datetime
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from .program_errors import ImpossibleProgram
from .text_dates import Date
from .text_times import DAY, HOUR, MINUTE

OrderKey = tuple[int, int, int, Decimal]

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
)  # fmt: skip
_SECONDS_IN = {
    "millisecond": Decimal("0.001"), "second": Decimal(1), "minute": Decimal(MINUTE), "hour": Decimal(HOUR),
}  # fmt: skip
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_LONGEST_TERM_YEARS = 10
SHIFT_UNITS = (*_SECONDS_IN, *_DAYS_IN, *_MONTHS_IN, "business_day")

_COMMON_YEAR = 2001
_LEAP_YEAR = 2000
# The calendar repeats itself, weekdays too, which lets `datetime` serve years outside its range.
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097
_WORKING_DAYS = 5
# With no year in the text, a step back this long ("October to May") crosses New Year.
_WRAP_MONTHS = 4
# "5 January", asked of 20 December 2020, is in 2021.
_ADJACENT_YEAR_MONTHS = 8
# The longest stretch that a step back on the clock is taken to mean: in a story, in a range, up to midnight,
# and where it is unknown which time was told first.
_NIGHT, _RANGE_NIGHT, _UNTIL_MIDNIGHT, _UNTOLD_NIGHT = 12 * HOUR, 16 * HOUR, 21 * HOUR, 8 * HOUR


def spell_date(date: Date) -> str:
    """Return DROP's spelling (day, month, year), followed by any time of day."""
    month = f"Q{date.quarter}" if date.quarter else MONTHS[date.month - 1] if date.month else ""
    year = "" if date.year is None else str(date.year) if date.year > 0 else f"{-date.year} BC"
    return " ".join(filter(None, (str(date.day or ""), month, year, _spell_time(date))))


def _spell_time(date: Date) -> str:
    if date.seconds is None:
        return ""
    hour, minute, second = date.seconds // HOUR, date.seconds % HOUR // MINUTE, date.seconds % MINUTE
    rest = f":{minute:02}"
    if second or date.seconds_written or date.subsecond:
        rest += f":{second:02}" + (f"{date.subsecond:f}"[1:] if date.subsecond else "")
    if date.twelve_hour:
        return f"{hour % 12 or 12}{rest} {'PM' if 12 <= hour < 24 else 'AM'}"
    return f"{hour:02}{rest}"


def order_key(date: Date) -> OrderKey:
    """Return a sort key that needs no other date. A missing part sorts as the middle of its period."""
    month = (date.month or 6) + bool(date.quarter)
    return (
        date.year or 0,
        month,
        date.day or 15,
        Decimal(DAY // 2) if date.seconds is None else _clock(date),
    )


def in_order(dates: Sequence[Date]) -> list[OrderKey]:
    """Return each date's sort key on one timeline. The keys compare only with each other."""
    return [order_key(date) for date in _on_one_timeline(dates)]


def lies_within(date: Date, period: Date) -> bool:
    """As 3 May 2020 does within 2020, Q2 or May, and a timestamp within its day."""
    if _fineness(date) <= _fineness(period) or period.seconds is not None or _is_time_alone(date):
        return False
    months = range(period.month, period.month + (3 if period.quarter else 1)) if period.month else None
    is_same_year = date.year == period.year or (bool(months) and None in (date.year, period.year))
    return is_same_year and (not months or date.month in months) and period.day in (None, date.day)


def _fineness(date: Date) -> int:
    return 2 * (bool(date.month) + bool(date.day) + (date.seconds is not None)) - bool(date.quarter)


def elapsed(first: Date, second: Date, unit: str) -> Decimal:
    """Return the time between two instants, whichever comes first."""
    if unit not in _SECONDS_IN:
        _require_calendar(first, second, unit)
    earlier, later = sorted(_on_one_timeline([first, second]), key=order_key)
    if unit in _MONTHS_IN:
        if not (earlier.day and later.day):
            if _MONTHS_IN[unit] % 12:
                return Decimal(calendar_gap(first, second, "month") // _MONTHS_IN[unit])
            return Decimal(calendar_gap(first, second, "year") * 12 // _MONTHS_IN[unit])
        if _is_term(first, second, earlier, later):
            later = _on_day(later, _day_number(later) + 1)
        months = _month_number(later) - _month_number(earlier)
        months -= _day_number(_add_months(earlier, months)) > _day_number(later)
        return Decimal(months // _MONTHS_IN[unit])
    for date in (first, second):
        if date.seconds is None:
            _require(date, "day")
    days = _day_number(later) - _day_number(earlier)
    if unit == "business_day":
        return Decimal(_business_days_to(later) - _business_days_to(earlier))
    if unit in _DAYS_IN:
        return Decimal(days // _DAYS_IN[unit])
    if first.seconds is not None or second.seconds is not None:
        _require(first, "seconds")
        _require(second, "seconds")
    return abs(days * DAY + _clock(later) - _clock(earlier)) / _SECONDS_IN[unit]


def _is_term(first: Date, second: Date, earlier: Date, later: Date) -> bool:
    """A lease to 31 December takes in its last day. A life does not: it is longer, and starts on any day."""
    is_short = _line_year(later) - _line_year(earlier) <= _LONGEST_TERM_YEARS
    return (_is_range(first, second) or _is_range(second, first)) and (is_short or earlier.day == 1)


def starts_on_weekend(first: Date, second: Date) -> bool:
    _, weekday = min(map(_week_and_weekday, _on_one_timeline([first, second])))
    return weekday >= _WORKING_DAYS


def _week_and_weekday(date: Date) -> tuple[int, int]:
    return divmod(_day_number(date) - 1, 7)  # Day 1 is a Monday.


def _business_days_to(date: Date) -> int:
    week, weekday = _week_and_weekday(date)
    return _WORKING_DAYS * week + min(weekday + 1, _WORKING_DAYS)


def calendar_gap(first: Date, second: Date, unit: str) -> int:
    """Return the plain difference of the calendar months or years, as DROP's questions mean it."""
    if unit not in ("month", "year"):
        raise ImpossibleProgram(f"a calendar gap is in months or years, not in {unit}")
    _require(first, unit)
    _require(second, unit)
    one, other = _with_years([first, second])
    if unit == "year":
        return abs(_line_year(other) - _line_year(one))
    return abs(_month_number(other) - _month_number(one))


def shift(date: Date, amount: Decimal, unit: str) -> Date:
    """Return the instant that much later, or earlier for a negative amount. It has the parts of `date`."""
    if unit not in SHIFT_UNITS:
        raise ImpossibleProgram(f"{unit or 'a plain number'} is not a period of time")
    date = replace(date, rival=None, range_anchor=None, days_on=None)
    if unit in _SECONDS_IN and _is_time_alone(date):
        return _at_clock(date, _clock(date) + amount * _SECONDS_IN[unit])[1]
    if unit in _MONTHS_IN:
        moved = _shift_months(date, amount * _MONTHS_IN[unit])
    elif unit == "business_day":
        moved = _shift_business_days(date, amount)
    else:
        _require(date, "day")
        seconds = amount * (_SECONDS_IN.get(unit) or _DAYS_IN[unit] * DAY)
        if seconds % DAY:
            _require(date, "seconds")
        moved = _add_seconds(_with_years([date])[0], seconds)
    return moved if date.year is not None else replace(moved, year=None)


def _shift_months(date: Date, months: Decimal) -> Date:
    whole = int(months)
    if date.month is None and not months % 12:
        _require(date, "year")
        return replace(date, year=_calendar_year(_line_year(date) + whole // 12))
    _require(date, "month")
    if months != whole:
        _require(date, "day")
    if date.quarter and whole % 3:
        raise ImpossibleProgram(f"{spell_date(date)} has no month")
    start = _with_years([date])[0]
    moved = _add_months(start, whole)
    if months == whole:
        return moved
    # A part of a month is that share of the next month's days.
    length = _day_number(_add_months(start, whole + (1 if months > 0 else -1))) - _day_number(moved)
    return _on_day(moved, _day_number(moved) + round(abs(months - whole) * length))


def _shift_business_days(date: Date, amount: Decimal) -> Date:
    _require(date, "day")
    _require(date, "year")
    if amount != int(amount):
        raise ImpossibleProgram("business days are whole days")
    if not amount:
        return date
    week, weekday = _week_and_weekday(date)
    # A weekend counts on from its Friday, and back from its Monday.
    weekday = min(weekday, _WORKING_DAYS - (amount > 0))
    weeks, weekday = divmod(weekday + int(amount), _WORKING_DAYS)
    return _on_day(date, 7 * (week + weeks) + weekday + 1)


def _require(date: Date, part: str) -> None:
    if getattr(date, part) is None:
        raise ImpossibleProgram(f"{spell_date(date)} has no {'time of day' if part == 'seconds' else part}")


def _require_calendar(first: Date, second: Date, unit: str) -> None:
    if unit not in SHIFT_UNITS:
        raise ImpossibleProgram(f"time is not counted in {unit or 'plain numbers'}")
    if _is_time_alone(first) and _is_time_alone(second):
        _require(first, "day")
    needs_year = unit == "business_day" or unit in _MONTHS_IN and _MONTHS_IN[unit] % 12 == 0
    if needs_year and first.year is None and second.year is None:
        _require(first, "year")


def _is_time_alone(date: Date) -> bool:
    return date.seconds is not None and date.month is None and date.year is None


def _clock(date: Date) -> Decimal:
    return (date.seconds or 0) + date.subsecond


def _line_year(date: Date) -> int:
    """Return the year on a line with a zero, which the calendar lacks."""
    year = date.year or _COMMON_YEAR
    return year + (year < 0)


def _calendar_year(line_year: int) -> int:
    return line_year - (line_year <= 0)


def _month_number(date: Date) -> int:
    return 12 * _line_year(date) + (date.month or 1) - 1


def _day_number(date: Date) -> int:
    cycles, year = divmod(_line_year(date) - 1, _CYCLE_YEARS)
    try:
        return cycles * _CYCLE_DAYS + datetime.date(year + 1, date.month or 1, date.day or 1).toordinal()
    except ValueError:
        raise ImpossibleProgram(f"{spell_date(date)} is not in the calendar") from None


def _on_day(date: Date, number: int) -> Date:
    cycles, days = divmod(number - 1, _CYCLE_DAYS)
    day = datetime.date.fromordinal(days + 1)
    return replace(date, year=_calendar_year(day.year + cycles * _CYCLE_YEARS), month=day.month, day=day.day)


def _add_months(date: Date, months: int) -> Date:
    year, index = divmod(_month_number(date) + months, 12)
    last_day = calendar.monthrange(_LEAP_YEAR + year % _CYCLE_YEARS, index + 1)[1]
    day, quarter = date.day and min(date.day, last_day), date.quarter and index // 3 + 1
    return replace(date, year=_calendar_year(year), month=index + 1, day=day, quarter=quarter)


def _at_clock(date: Date, clock: Decimal) -> tuple[int, Date]:
    """Return the midnights that this many seconds pass, and the date with the time of day that is left."""
    whole = int(clock.to_integral_value("ROUND_FLOOR"))
    days, seconds = divmod(whole, DAY)
    return days, date if date.seconds is None else replace(date, seconds=seconds, subsecond=clock - whole)


def _add_seconds(date: Date, seconds: Decimal) -> Date:
    days, moved = _at_clock(date, _clock(date) + seconds)
    return _on_day(moved, _day_number(date) + days)


def _on_one_timeline(dates: Sequence[Date]) -> list[Date]:
    """Give every date a year and every time a day, and bring unlike zones to UTC."""
    if all(date.us_offset for date in dates):
        dates = [replace(date, utc_offset=date.us_offset) for date in dates]
    zones = {date.utc_offset for date in dates if date.seconds is not None}
    convert = len(zones) > 1 and None not in zones
    placed = list(dates)
    dated = [index for index, date in enumerate(dates) if not _is_time_alone(date)]
    for index, date in zip(dated, _with_years([dates[index] for index in dated]), strict=True):
        placed[index] = date
    if len(dated) < len(dates):
        placed = _with_days(placed, convert)
    if not convert:
        return placed
    return [_add_seconds(date, Decimal(-date.utc_offset)) if date.utc_offset else date for date in placed]


def _telling_order(dates: Sequence[Date]) -> list[int]:
    """Return the dates' indexes as the text tells them, with the question's dates last."""
    return sorted(range(len(dates)), key=lambda index: (dates[index].start < 0, dates[index].anchor))


def _is_told_with(one: Date, other: Date) -> bool:
    return (one.start < 0) == (other.start < 0)


def _is_range(opener: Date, closer: Date) -> bool:
    return closer.range_anchor == opener.anchor and _is_told_with(opener, closer)


def _is_days_on(opener: Date, closer: Date) -> bool:
    distance = closer.anchor - opener.anchor
    return closer.days_on is not None and closer.days_on[0] == distance and _is_told_with(opener, closer)


def _new_years(previous: Date, date: Date) -> int:
    """Return how many New Years (-1, 0 or 1) lie between two dates, of which at most one has a year."""
    back = previous.month - date.month if previous.month and date.month else 0
    if _is_range(previous, date):
        return int(back > 0)
    if previous.year is None and date.year is None and _is_told_with(previous, date):
        return int(back >= _WRAP_MONTHS)
    return (back >= _ADJACENT_YEAR_MONTHS) - (back <= -_ADJACENT_YEAR_MONTHS)


def _with_years(dates: Sequence[Date]) -> list[Date]:
    """A date with no year lies near one that has a year, or else follows the one told before it."""
    order = _telling_order(dates)
    known = next((dates[index] for index in order if dates[index].year is not None), None)
    years = {}
    if known is not None:
        for index in order:
            if dates[index].year is None:
                years[index] = _line_year(known) + _new_years(known, dates[index])
    elif dates:
        years[order[0]] = 0
        for before, index in zip(order, order[1:], strict=False):
            years[index] = years[before] + _new_years(dates[before], dates[index])
        months = [12 * year + (dates[index].month or 0) for index, year in years.items()]
        if max(months) - min(months) > 12:  # This is a list, not the story of one year.
            years = dict.fromkeys(years, 0)
        leap = next((year for i, year in years.items() if (dates[i].month, dates[i].day) == (2, 29)), None)
        base = _COMMON_YEAR - min(years.values()) if leap is None else _LEAP_YEAR - leap
        years = {index: base + year for index, year in years.items()}
    return [replace(d, year=_calendar_year(years[i])) if i in years else d for i, d in enumerate(dates)]


def _midnights(previous: Date, date: Date, back: Decimal) -> int:
    """Return how many midnights lie between two times, the second `back` seconds behind."""
    if _is_days_on(previous, date) and date.days_on:
        return date.days_on[1]
    if not (_is_time_alone(previous) and _is_time_alone(date)):
        if _is_range(previous, date):
            return int(back > 0)
        return -int(back < 0) if _is_range(date, previous) else round(back / DAY)
    if not _is_told_with(previous, date):
        return (DAY - back <= _UNTOLD_NIGHT) - (DAY + back <= _UNTOLD_NIGHT)
    longest = _UNTIL_MIDNIGHT if not date.seconds else _RANGE_NIGHT if _is_range(previous, date) else _NIGHT
    return int(DAY - back <= longest)


def _with_days(dates: Sequence[Date], convert: bool) -> list[Date]:
    """A time alone lies near the timestamp told before it, or else follows the time told before it."""
    clocks = [_clock(date) - ((date.utc_offset or 0) if convert else 0) for date in dates]
    order = _telling_order(dates)
    stamps = [index for index in order if not _is_time_alone(dates[index])]
    days = {}
    if stamps:
        for index in stamps:
            _require(dates[index], "seconds")
        near = stamps[0]
        for index in order:
            if _is_time_alone(dates[index]):
                midnights = _midnights(dates[near], dates[index], clocks[near] - clocks[index])
                days[index] = _day_number(dates[near]) + midnights
            else:
                near = index
    else:
        days[order[0]] = 0
        for before, index in zip(order, order[1:], strict=False):
            back = clocks[before] - clocks[index]
            days[index] = days[before] + _midnights(dates[before], dates[index], back)
        moments = [DAY * day + clocks[index] for index, day in days.items()]
        is_told = _is_days_on(dates[order[0]], dates[order[-1]])
        if max(moments) - min(moments) >= DAY and not is_told:  # A timetable, not the story of one night.
            days = dict.fromkeys(days, 0)
    return [_on_day(date, days[index]) if index in days else date for index, date in enumerate(dates)]
