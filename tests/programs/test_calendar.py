import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import run

from modeling_ernie.program_calendar import (
    days_between,
    full_years_between,
    months_between,
    spell_date,
    years_between,
)
from modeling_ernie.program_choices import ImpossibleProgram
from modeling_ernie.text_dates import Date


def date(year, month=None, day=None):
    return Date(0, 1, year, month, day, year is not None, 0)


@settings(max_examples=150, deadline=None)
@given(st.dates(), st.dates())
def test_distances_agree_with_datetime(one, other):
    earlier, later = sorted((one, other))
    dates = [date(day.year, day.month, day.day) for day in (one, other)]
    months = [12 * day.year + day.month for day in (earlier, later)]
    before_anniversary = (later.month, later.day) < (earlier.month, earlier.day)
    assert days_between(*dates) == (later - earlier).days
    assert months_between(*dates) == months[1] - months[0]
    assert years_between(*dates) == later.year - earlier.year
    assert full_years_between(*dates) == later.year - earlier.year - before_anniversary


@pytest.mark.parametrize(
    ("between", "first", "second", "expected"),
    [
        (days_between, (1900, 2, 28), (1900, 3, 1), 1),
        (days_between, (2000, 2, 28), (2000, 3, 1), 2),
        (days_between, (None, 2, 28), (None, 3, 1), 1),
        (days_between, (None, 2, 29), (None, 3, 1), 1),
        (days_between, (2004, 2, 28), (None, 3, 1), 2),
        (days_between, (-1, 12, 31), (1, 1, 1), 1),
        (years_between, (-27,), (14,), 40),
        (years_between, (-490,), (-480,), 10),
        (months_between, (-1, 11), (1, 2), 3),
        (full_years_between, (1990, 5, 20), (2000, 5, 20), 10),
        (full_years_between, (1990, 5, 20), (2000, 5, 19), 9),
        (full_years_between, (1990, 11, 20), (2000,), 10),
    ],
)
def test_leap_years_eras_and_missing_parts(between, first, second, expected):
    assert between(date(*first), date(*second)) == between(date(*second), date(*first)) == expected


@pytest.mark.parametrize(
    ("between", "first", "cause"),
    [
        (days_between, (2001, 2, 29), "not in the calendar"),
        (days_between, (2001, 4, 31), "not in the calendar"),
        (days_between, (2001, 4), "no day"),
        (months_between, (2001,), "no month"),
        (years_between, (None, 4, 1), "no year"),
        (full_years_between, (None, 4, 1), "no year"),
    ],
)
def test_impossible_and_incomplete_dates(between, first, cause):
    with pytest.raises(ImpossibleProgram, match=cause):
        between(date(*first), date(2005, 6, 7))


@pytest.mark.parametrize(("first", "second", "months"), [("March", "July", "4"), ("October", "May", "7")])
def test_a_text_with_no_year_may_cross_new_year(first, second, months):
    text = f"It opened on 2 {first} and closed on 2 {second}."
    dates = [f"2 {first}", f"2 {second}"]
    assert run(text, "months_between", *dates).spans == (months,)
    assert run(text, "months_between", *dates[::-1]).spans == (months,)


def test_dates_are_spelled_day_month_year():
    dates = [date(1990, 5, 2), date(1990, 5), date(None, 5, 2), date(-44, 3, 15)]
    assert list(map(spell_date, dates)) == ["2 May 1990", "May 1990", "2 May", "15 March 44 BC"]


def test_a_missing_year_is_taken_from_the_text():
    text = "The siege began on 20 December 1803. The town fell on 5 March."
    assert run(text, "days_between", "20 December 1803", "5 March").spans == ("76",)
    assert run(text, "date", "5 March").spans == ("5 March 1804",)
    assert run(text, "year", "5 March").spans == ("1804",)
