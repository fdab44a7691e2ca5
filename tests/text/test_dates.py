import datetime
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.text_dates import find_dates

LINES = (Path(__file__).parents[1] / "cases/numbers_and_dates.jsonl").read_text("utf-8").splitlines()
SHARED_CASES = [case for case in map(json.loads, LINES) if "dates" in case]
# Each date is written year/month/day, with unknown parts left empty.
CASES = [
    ("on May 3-9, 1802", "1802/5/3 1802/5/9"),
    ("on 3, 4 and 5 May 1802", "1802/5/3 1802/5/4 1802/5/5"),
    ("between March and July 1915", "1915/3/ 1915/7/"),
    ("from 28 December to 3 January 1916", "1915/12/28 1916/1/3"),
    ("the war of 1618-48 and the 1999–00 season", "1618// 1648// 1999// 2000//"),
    ("in 431-404 BC and AD 79", "-431// -404// 79//"),
    ("on 15 March 44 B.C.", "-44/3/15"),
    ("in 793, in the 1920s", "793// 1920//"),
    ("1500 men paid $1999 for 1200 acres in 300 days", ""),
    ("from 1500 to 2000 men, or 17 per 1000", ""),
    ("In 1990 people voted, as in the 2000 elections", "1990// 2000//"),
    ("In May 20 soldiers left", "/5/"),
    ("On 3 May 300 men left", "/5/3"),
    ("On May 3 and 20 men died", "/5/3"),
    ("in Week 3 May 20, 2010", "2010/5/20"),
    ("the twenty-first of June", "/6/21"),
    ("Theresa May met June Carter in July", "/7/"),
    ("May we go? Only 3 may march.", ""),
    ("In 1914 Lee (born 1870) left on 3 May", "1914// 1870// 1914/5/3"),
    ("On 3 May he left. Peace came in 1918.", "1918/5/3 1918//"),
    ("In May 1914. The following year, in June, then in July", "1914/5/ 1915/6/ 1915/7/"),
    ("In December 1914. In March of the next year", "1914/12/ 1915/3/"),
    ("In May 1914, and the following April", "1914/5/ 1915/4/"),
    ("On 20 December 1914, on 5 January, on 2 March", "1914/12/20 1915/1/5 1915/3/2"),
    ("In 1915, on 29 February", "1915// /2/29"),
    ("on 31 February 2001 or April 31, 2001", "2001/2/ 2001/4/"),
    ("2024/02/29, 2023-02-29, 2020-01-05T10:00", "2024/2/29 2023// 2020/1/5"),
    ("25/12/2020 and 03/04/2021", "2020/12/25 2021/4/3"),
    ("03.04.2021 and 12.25.2020", "2021/3/4 2020/12/25"),
    ("03/04/2021 and 5/5/2021", "2021// 2021/5/5"),
    ("25/12/2020, 12/25/2020 and 03/04/2021", "2020/12/25 2020/12/25 2021//"),
]
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def parts(text):
    return [[date.year, date.month, date.day] for date in find_dates(text)]


@pytest.mark.parametrize("case", SHARED_CASES, ids=lambda case: case["text"])
def test_reference_cases(case):
    assert parts(case["text"]) == case["dates"]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_dates_survive_odd_spaces_and_wraps(text, expected):
    dates = [[int(part) if part else None for part in date.split("/")] for date in expected.split()]
    for space in " \u00a0\u2009\n":
        assert parts(text.replace(" ", space)) == dates


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from 3 to 9 May 1802", [("3", "3", True), ("9 May 1802", "1802", True)]),
        ("May 3-9, 1802", [("May 3", "3", True), ("9, 1802", "1802", True)]),
        ("1618-48", [("1618", "1618", True), ("48", "48", True)]),
        (
            "İ 1914, on June 28, in July",
            [("1914", "1914", True), ("June 28", "28", False), ("July", "July", False)],
        ),
    ],
)
def test_spans_anchors_and_written_years(text, expected):
    dates = find_dates(text)
    assert [(text[d.start : d.end], text[d.anchor : d.end], d.year_written) for d in dates] == expected


FORMATS = ["{0.day} {0:%B %Y}", "{0:%B} {0.day}, {0:%Y}", "{0:%b %d %Y}", "{0:%Y-%m-%d}", "{0:%d-%b-%Y}"]


@quick
@given(
    st.dates(datetime.date(1000, 1, 1), datetime.date(2100, 12, 31)),
    st.sampled_from(FORMATS),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_formatted_dates_round_trip(date, layout, case):
    assert parts(case(f"It fell on {layout.format(date)}, they say.")) == [[date.year, date.month, date.day]]


PIECES = "May|February| |, |-|/|.|to |of |in |3|31|0|12|1802|793|BC|AD |(|)|first|next year|s|İ|٣"


@quick
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=16).map("".join) | st.text(max_size=30))
def test_spans_are_sorted_and_apart_and_days_exist(text):
    position = 0
    for date in find_dates(text):
        assert position <= date.start <= date.anchor < date.end <= len(text)
        assert datetime.date(2000, date.month or 1, date.day or 1)
        position = date.end
