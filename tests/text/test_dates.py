import datetime
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.program_calendar import spell_date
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
    ("03/04/2021 and 5/5/2021", "2021/3/4 2021/5/5"),
    ("25/12/2020, 12/25/2020 and 03/04/2021", "2020/12/25 2020/12/25 2021/3/4"),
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


SPELLINGS = [
    ("5-Mar-24, 05/Mar/2024, 05MAR2024, 2024-Mar-05, Mar-05-2024", "; ".join(["5 March 2024"] * 5)),
    ("5 Mar 24, or March 5, '24", "5 March 2024; 5 March 2024"),
    ("Mar-24|03/2024|Mar '24", "March 2024; March 2024; March 2024"),
    ("22-11-17, dated 23.11.17", "22 November 2017; 23 November 2017"),
    ("due 11/29, add 1/2 cup, cut by 1/3, on 3/4 of days", "29 November"),
    ("Q3 2025, 2025-Q3, 3Q25, Q3 FY25, the third quarter of 2025", "; ".join(["Q3 2025"] * 5)),
    ("Q1 and Q2 2024", "Q1 2024; Q2 2024"),
    ("In the third quarter, a touchdown. Q4 - 2:35", ""),
    ("from 2003-05 to 2003-11", "May 2003; November 2003"),
    ("from 2003-04 to 2003-09", "April 2003; September 2003"),
    ("mayor 2001-05 and 2005-09", "2001; 2005; 2005; 2009"),
    ("sold in 2019-02", "February 2019"),
    ("the 2003-04 season, 1914-18 and 1905-07", "2003; 2004; 1914; 1918; 1905; 1907"),
    ("from 2003-04 to 2007-08", "2003; 2004; 2007; 2008"),
    ("on 3 may and in june", "3 May; June"),
    ("from march to may", "March; May"),
    ("up to 3 may be lost, and they may or may not march", ""),
    ("version 1.2.2020, 20.10.27, 2.4.2-1, CVE-2021-3737, INV-2024-001, 8/12/16 GB", ""),
    ("born on 3/14/55 and died on 6/20/21", "14 March 1955; 20 June 2021"),
    ("born on 3/14/25 and died on 6/20/99", "14 March 1925; 20 June 1999"),
    ("Paid 24.02.25, refunded 13.11.25", "24 February 2025; 13 November 2025"),
    ("Docker 19.03.12", ""),
    ("Ordered March 5, sent on the 7th, here by the 12th at 4pm", "5 March; 7 March; 12 March 4:00 PM"),
    ("Billed 20 December 2023, due on the 5th.", "20 December 2023; 5 January 2024"),
    ("On March 5 he joined the 12th Regiment. On April 9 she won on the 12th hole.", "5 March; 9 April"),
    ("On April 9 he birdied on the 12th. From May 15, pay on the 1st of each month.", "9 April; 15 May"),
    ("Delivered March 2, ordered on the 27th. Paid May 20, billed on the 12th.", "2 March; 20 May"),
    ("Mon 4 - Fri 8 March, or July 3 thru 10", "4 March; 8 March; 3 July; 10 July"),
    ("Due 5. March 2024. He scored 21. May 2020 was next.", "5 March 2024; May 2020"),
    ("5. March 2024\n6. April 2024", "March 2024; April 2024"),
    ("MFG 11/24 EXP 11/26, and the card expires 03/45", "November 2024; November 2026; March 2045"),
    ("Permit issued 11/10, expiration date 11/26", "10 November; 26 November"),
    ("Pass valid thru 12/31", "31 December"),
    ("Visa valid until 10/25", "25 October"),
    ("Lot A42 expires 10/25", "October 2025"),
    ("Offer valid thru 03/27", "27 March"),
    ("Thanks a lot. The link expires 11/26", "26 November"),
    ("Ubuntu 22.04.10 stopped at 10.05.30", ""),
    ("born 3/14/35", "14 March 1935"),
    ("a lease from 1/1/20 to 1/1/55", "1 January 2020; 1 January 2055"),
    ("The bond matures 6/30/45", "30 June 2045"),
    ("Sent 2 May 1915, answered 6/20/16", "2 May 1915; 20 June 1916"),
    ("It began on 1 October 2020 and ended on 1 March", "1 October 2020; 1 March 2021"),
    ("It began on 1 June and ended on 1 March 2021", "1 June 2020; 1 March 2021"),
    ("from September 2020 to June", "September 2020; June 2021"),
    ("Billed 15 October 2024. It is due on 15 March", "15 October 2024; 15 March 2025"),
    ("The vote on 10 January 2021 followed talks on 20 December", "10 January 2021; 20 December 2020"),
    ("The vote on 10 January 2021 was followed by talks on 20 December", "10 January 2021; 20 December 2021"),
    ("We met 10/19/21 on a plan for 2022. We meet on 16 November", "19 October 2021; 2022; 16 November 2021"),
]


@pytest.mark.parametrize(("text", "expected"), SPELLINGS)
def test_spellings_and_coherent_years(text, expected):
    assert "; ".join(map(spell_date, find_dates(text))) == expected


@pytest.mark.parametrize(
    ("text", "day_first", "reading", "rival"),
    [
        ("05/03/2024 10:00", None, "3 May 2024 10:00", "5 March 2024 10:00"),
        ("05/03/2024", True, "5 March 2024", None),
        ("05/03/2024", False, "3 May 2024", None),
        ("05/05/2024", None, "5 May 2024", None),
        ("12/25/2024", True, "25 December 2024", None),
        ("25/12/2024", False, "25 December 2024", None),
        ("05/03/2024, 25/12/2024", None, "5 March 2024", None),
        ("05/03/2024, 25/12/2024, 12/25/2024", None, "3 May 2024", "5 March 2024"),
        ("Tuesday 05/03/2024", None, "5 March 2024", None),
        ("Date (dd/mm/yyyy): 05/03/2024", None, "5 March 2024", None),
    ],
)
def test_the_order_of_day_and_month(text, day_first, reading, rival):
    date = find_dates(text, day_first)[0]
    assert (spell_date(date), date.rival and spell_date(date.rival)) == (reading, rival)


def test_a_year_that_rests_on_an_open_order_has_a_rival_too():
    date = find_dates("It ran from 02/11/2020 to 5 June")[1]
    assert (date.year, date.rival.year) == (2020, 2021)


@quick
@given(
    st.dates(datetime.date(1940, 1, 1), datetime.date(2039, 12, 31)), st.sampled_from("/-."), st.booleans()
)
def test_figures_round_trip_in_either_order(date, mark, day_first):
    layout = mark.join(["%d", "%m", "%y"] if day_first else ["%m", "%d", "%y"])
    [found] = find_dates(f"Paid on {date:{layout}}.", day_first)
    assert (datetime.date(found.year, found.month, found.day), found.rival) == (date, None)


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
PIECES += "|:|05|pm|T|Q|noon|UTC|+"


@quick
@given(
    st.lists(st.sampled_from(PIECES.split("|")), min_size=4, max_size=16).map("".join) | st.text(max_size=30)
)
def test_spans_are_sorted_and_apart_and_days_exist(text):
    position = 0
    for date in find_dates(text):
        assert position <= date.start <= date.anchor < date.end <= len(text)
        assert datetime.date(2000, date.month or 1, date.day or 1)
        position = date.end
