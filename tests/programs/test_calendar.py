import datetime
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.program_calendar import calendar_gap, elapsed, in_order, order_key, shift, spell_date
from modeling_ernie.program_errors import ImpossibleProgram
from modeling_ernie.text_dates import Date, find_dates

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
moments = st.datetimes(datetime.datetime(500, 1, 1), datetime.datetime(9000, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0)
)


def stamp(moment, offset=None):
    seconds = 3600 * moment.hour + 60 * moment.minute + moment.second
    return Date(0, 1, moment.year, moment.month, moment.day, True, 0, seconds, utc_offset=offset)


@quick
@given(moments, moments)
def test_distances_and_order_agree_with_datetime(one, other):
    earlier, later = sorted((one, other))
    dates = [stamp(one), stamp(other)]
    assert elapsed(*dates, "second") == (later - earlier).total_seconds()
    assert elapsed(*dates, "day") == (later.date() - earlier.date()).days
    assert elapsed(*dates, "week") == (later.date() - earlier.date()).days // 7
    assert calendar_gap(*dates, "month") == 12 * (later.year - earlier.year) + later.month - earlier.month
    assert calendar_gap(*dates, "year") == later.year - earlier.year
    assert (order_key(dates[0]) < order_key(dates[1])) == (one < other)
    if (earlier.month, earlier.day) != (2, 29):
        early = (later.month, later.day) < (earlier.month, earlier.day)
        assert elapsed(*dates, "year") == later.year - earlier.year - early


@quick
@given(moments, st.integers(-2000, 2000), st.integers(-12, 14), st.integers(-12, 14))
def test_offsets_agree_with_datetime(one, minutes, zone, other_zone):
    other = one + datetime.timedelta(minutes=minutes)
    ahead = (other - one - datetime.timedelta(hours=other_zone - zone)).total_seconds()
    dates = [stamp(one, 3600 * zone), stamp(other, 3600 * other_zone)]
    assert elapsed(*dates, "second") == abs(ahead)
    first, second = in_order(dates)
    assert (first < second) == (ahead > 0)


@quick
@given(moments, st.integers(-9999, 9999), st.sampled_from(["second", "minute", "hour", "day", "week"]))
def test_shifts_agree_with_datetime(moment, amount, unit):
    expected = moment + datetime.timedelta(**{f"{unit}s": amount})
    assert shift(stamp(moment), Decimal(amount), unit) == stamp(expected)


@quick
@given(moments, st.integers(1, 400), st.sampled_from([1, -1]))
def test_business_days_agree_with_numpy(moment, amount, sign):
    expected = np.busday_offset(moment.date(), sign * amount, roll="backward" if sign > 0 else "forward")
    moved = shift(stamp(moment), Decimal(sign * amount), "business_day")
    assert datetime.date(moved.year, moved.month, moved.day) == expected.item()


@quick
@given(moments, st.integers(0, 400))
def test_a_shift_by_months_completes_them(moment, months):
    assert elapsed(stamp(moment), shift(stamp(moment), Decimal(months), "month"), "month") == months


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("28 February 1900, 1 March 1900", "day", 1),
        ("28 February, 1 March", "day", 1),
        ("29 February, 1 March", "day", 1),
        ("20 December, 29 February", "day", 71),
        ("31 December 1 BC, 1 January 1 AD", "day", 1),
        ("27 BC, AD 14", "year", 40),
        ("31 January 2020, 1 February 2020", "month", 0),
        ("20 December 1950, 3 January 2020", "year", 69),
        ("December 1999, January 2000", "year", 1),
        ("20 November 1990, in 2000", "year", 10),
        ("Q1 2024, Q3 2025", "month", 18),
        ("from September to June", "month", 9),
        ("2 October, then 2 May", "month", 7),
        ("3 May 2020, 5 May 2020", "hour", 48),
        ("9 am, then 2:30 pm", "hour", 5.5),
        ("23:30, then 01:15", "minute", 105),
        ("15:40, after 14:05", "minute", 95),
        ("22:00, then 12:00", "hour", 10),
        ("18:00-09:00", "hour", 15),
        ("It began at 6 pm and ended at 9 am", "hour", 15),
        ("9 am, then midnight", "hour", 15),
        ("6 AM to midnight", "hour", 18),
        ("2023-09-18 23:50, then 00:20", "minute", 30),
        ("2023-09-18 08:00-22:00", "hour", 14),
        ("2023-09-18 23:50, then 2023-09-19 00:20", "day", 1),
        ("9:00 AM PT, then 5:00 PM ET", "hour", 5),
        ("3 pm ET, then 4 pm EDT", "hour", 1),
        ("from Friday 6pm to Monday 8am", "hour", 62),
        ("Saturday 9:00, Sunday 11:00", "hour", 2),
        ("08:00, then 10:00 the next day", "hour", 26),
        ("Leaves 08:00, arrives 10:00 the next day", "hour", 26),
        ("Leaves 08:00, arrives 10:00 +2 days", "hour", 50),
        ("7pm to 3pm next day", "hour", 20),
        ("Opened Monday 9am, closed Wednesday 5pm", "hour", 56),
        ("Left at 9pm on Friday and got back at 6am on Monday", "hour", 57),
        ("from 2pm yesterday to 4pm today", "hour", 26),
        ("We open at 9am Monday to Saturday and close at 5pm on Saturday", "hour", 8),
        ("Mon 9am-5pm Tue closed", "hour", 8),
        ("22:15, landing at 18:30+1", "hour", 20.25),
        ("from 4 pm this afternoon to 5 am", "hour", 13),
        ("Worked Jan-Jun 2023", "month", 5),
        ("between 9am and 5pm the next day", "hour", 8),
        ("at 2am, and at 6am the next morning", "hour", 4),
        ("at 9:00 or call at 17:00 +1-800-555-0199", "hour", 8),
        ("10:00 PDT, then 18:00 UTC", "hour", 1),
        ("10:00:01.5, then 10:00:03", "second", 1.5),
    ],
)
def test_elapsed_time(text, unit, expected):
    first, second = find_dates(text)
    assert elapsed(first, second, unit) == elapsed(second, first, unit) == expected


@pytest.mark.parametrize(
    ("told", "asked", "unit", "expected"),
    [
        ("9 pm", "8 am", "hour", 13),
        ("01:00", "23:00", "hour", 2),
        ("20 December 2020", "5 January", "day", 16),
        ("20 October", "20 May", "month", 5),
    ],
)
def test_a_date_from_the_question_has_no_place_in_the_telling(told, asked, unit, expected):
    [first], [second] = find_dates(told), find_dates(asked)
    assert elapsed(first, replace(second, start=-1), unit) == expected


@pytest.mark.parametrize(
    ("text", "ranks"),
    [
        ("2 October, 2 May", [0, 1]),
        ("2 October, 5 December, 2 February", [0, 1, 2]),
        ("22:50, 23:10, 00:15, 00:05", [0, 1, 3, 2]),
        ("06:00, 21:00, 07:00, 20:00", [0, 2, 3, 1]),
        ("2023-09-18 23:50, then 00:20, then 23:40", [2, 0, 1]),
    ],
)
def test_one_timeline_whatever_the_order_of_the_arguments(text, ranks):
    dates = find_dates(text)
    keys = in_order(dates)
    assert sorted(range(len(dates)), key=keys.__getitem__) == ranks
    assert in_order(dates[::-1]) == keys[::-1]


@pytest.mark.parametrize(
    ("text", "amount", "unit", "expected"),
    [
        ("31 January 2024", "1", "month", "29 February 2024"),
        ("30 June 2025", "-2", "month", "30 April 2025"),
        ("3 May 2020", "2.5", "year", "3 November 2022"),
        ("1 May 2020", "1.5", "month", "16 June 2020"),
        ("3 May 2020", "48", "hour", "5 May 2020"),
        ("25 December", "1", "fortnight", "8 January"),
        ("23:00", "1.5", "hour", "00:30"),
        ("12:15 am", "-30", "minute", "11:45 PM"),
        ("10:00", "-250", "millisecond", "09:59:59.750"),
        ("in 1990", "2", "decade", "2010"),
        ("50 BC", "1", "century", "51"),
        ("November 2020", "1", "quarter", "February 2021"),
        ("Q3 2025", "6", "month", "Q1 2026"),
    ],
)
def test_shifts(text, amount, unit, expected):
    assert spell_date(shift(find_dates(text)[0], Decimal(amount), unit)) == expected


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("April 2001", "day", "no day"),
        ("in 2001", "month", "no month"),
        ("3 May 2001", "metre", "metre"),
        ("14:05", "day", "no day"),
    ],
)
def test_missing_parts_are_named(text, unit, cause):
    [date] = find_dates(text)
    with pytest.raises(ImpossibleProgram, match=cause):
        shift(date, Decimal(1), unit)
    with pytest.raises(ImpossibleProgram, match=cause):
        elapsed(date, date, unit)


def test_hours_need_a_time_and_years_a_year():
    day, time = find_dates("3 May; 14:05")
    with pytest.raises(ImpossibleProgram, match="no time of day"):
        shift(day, Decimal(2), "hour")
    with pytest.raises(ImpossibleProgram, match="no time of day"):
        elapsed(day, time, "hour")
    with pytest.raises(ImpossibleProgram, match="no year"):
        elapsed(day, day, "year")
    with pytest.raises(ImpossibleProgram, match="not in the calendar"):
        elapsed(day, replace(day, month=4, day=31), "day")
