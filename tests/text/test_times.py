import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.program_calendar import spell_date
from modeling_ernie.text_dates import find_dates

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
CASES = [
    ("at 14:05, 9 am, 9.30am or 5:15 P.M.", "14:05; 9:00 AM; 9:30 AM; 5:15 PM"),
    ("noon, 12 noon, midnight, 12 am and 12:30 pm", "12:00; 12:00 PM; 00:00; 12:00 AM; 12:30 PM"),
    ("1430 UTC, 14h30, at 0600 hours, 10:45a", "14:30; 14:30; 06:00; 10:45 AM"),
    ("at nine o'clock, half past ten, or at 7 in the evening", "09:00; 10:30; 7:00 PM"),
    ("if i start at 4pm", "4:00 PM"),
    ("10:11:00 and 10:11:12.345", "10:11:00; 10:11:12.345"),
    ("open 9-11 am", "9:00 AM; 11:00 AM"),
    ("open 9 to 5 pm", "9:00 AM; 5:00 PM"),
    ("1:30 - 2:15 PM", "1:30 PM; 2:15 PM"),
    ("11:30-12:15 pm", "11:30 AM; 12:15 PM"),
    ("between 2 and 4 pm", "2:00 PM; 4:00 PM"),
    ("9:00am-5:30", "9:00 AM; 5:30 PM"),
    ("9:00-5:00", "09:00; 17:00"),
    ("22:00-07:00", "22:00; 07:00"),
    ("09:00:00-11:00:00", "09:00:00; 11:00:00"),
    ("1400-1600 UTC", "14:00; 16:00"),
    ("May 3 - 5 pm", "3 May 5:00 PM"),
    ("2023-09-18 13:42", "18 September 2023 13:42"),
    ("2023-09-18|13:42", "18 September 2023; 13:42"),
    ("9|am", ""),
    ("2023-09-18T13:42:07Z 20240305T101112Z", "18 September 2023 13:42:07; 5 March 2024 10:11:12"),
    ("3 May at 4:15 pm", "3 May 4:15 PM"),
    ("on 2 May, 4pm on 3 May", "2 May; 3 May 4:00 PM"),
    ("Tue, 05 Mar 2024 10:11:12 +0100", "5 March 2024 10:11:12"),
    ("Tue Mar  5 10:11:12 UTC 2024", "5 March 2024 10:11:12"),
    ("[05/Mar/2024:10:11:12 +0100]", "5 March 2024 10:11:12"),
    ("547 PM EDT MON APR 5 2010", "5 April 2010 5:47 PM"),
    ("with 2:35 left, 1:12 remaining, at the 5:32 mark", ""),
    ("clocked in 8:30, check-in: 15:00, 14:05 left gate", "08:30; 15:00; 14:05"),
    ("with 2:35 left Lee finished in 2:03:59", ""),
    ("a touchdown at 8:23", ""),
    ("a ratio of 1:10, a 1:20 dilution, 16:9, 4.5:1, John 3:16", ""),
    ("it took 1h30 or 1500 hours, 25:10 or 00:1a:22:33:44:55", ""),
    ("Open 9-5, Sat 10 to 4. Shift 0900-1730", "09:00; 17:00; 10:00; 16:00; 09:00; 17:30"),
    ("They won 9-5 on Sunday, on Monday 10-4, and work 8-3 shifts", ""),
    ("They beat the Mets Tuesday, 7-4. He worked from 1915 to 1920.", "1915; 1920"),
    ("Open 8:30-5, Sat 9-5:30. Lee has 9a-5p", "08:30; 17:00; 09:00; 17:30; 9:00 AM; 5:00 PM"),
    ("Mon 1400-2200, night shift 2200-0600", "14:00; 22:00; 22:00; 06:00"),
    ("The paradigm shift 1900-1950. See 1a-1p, up 5p-9p.", "1900; 1950"),
    ("5 March 2024 (14:00), 7 March 2024 (by 11 am)", "5 March 2024 14:00; 7 March 2024 11:00 AM"),
    ("Berlin, 16 September 2018 (2:01:39)", "16 September 2018; 02:01:39"),
    ("Clocked in at 8:45, out at 5:15", "08:45; 17:15"),
    ("Left at 10:30 and arrived at 6:15 the next day", "10:30; 06:15"),
    ("School starts at 8:30, so I leave at 6:45", "08:30; 06:45"),
    ("The coach leaves at 9:00, so arrive by 6:30", "09:00; 06:30"),
    ("Leaves Fri 9:30, arrives Sat 6:15", "09:30; 06:15"),
    ("0.8% (2007 est.) saw Midnight Express", "2007"),
]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_times_and_timestamps(text, expected):
    assert "; ".join(map(spell_date, find_dates(text))) == expected


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("2024-03-05T10:11-08:00", [-8]),
        ("2024-03-05 10:11:12+05:30", [5.5]),
        ("10:11 UTC+2", [2]),
        ("9-11 am PDT", [-7, -7]),
        ("5 pm (EST)", [-5]),
        ("5 pm ET or 09:00-11:00", [None, None, None]),
    ],
)
def test_offsets(text, hours):
    assert [date.utc_offset and date.utc_offset / 3600 for date in find_dates(text)] == hours


def test_a_time_is_anchored_at_its_hour_and_a_timestamp_at_its_date():
    text = "At half past 9 or 4pm on 3 May"
    assert [(text[d.start : d.end], text[d.anchor]) for d in find_dates(text)] == [
        ("half past 9", "9"),
        ("4pm on 3 May", "3"),
    ]


@quick
@given(
    st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2099, 1, 1)),
    st.integers(-12, 14),
    st.sampled_from(
        [
            "%Y-%m-%dT%H:%M:%S%z",
            "%a, %d %b %Y %H:%M:%S %z",
            "%d/%b/%Y:%H:%M:%S %z",
            "%B %d, %Y at %I:%M:%S %p %z",
            "%H:%M:%S %z on %A %d %B %Y",
            "%a %b %d %H:%M:%S %z %Y",
        ]
    ),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_formatted_timestamps_round_trip(moment, hours, layout, case):
    moment = moment.replace(microsecond=0, tzinfo=datetime.timezone(datetime.timedelta(hours=hours)))
    [date] = find_dates(case(f"It fell {moment:{layout}}, they say."))
    zone = datetime.timezone(datetime.timedelta(seconds=date.utc_offset))
    midnight = datetime.datetime(date.year, date.month, date.day, tzinfo=zone)
    assert midnight + datetime.timedelta(seconds=date.seconds) == moment


@quick
@given(st.times(), st.sampled_from(["%H:%M", "%I:%M %p", "%I.%M%p", "%H%M UTC", "%Hh%M", "%I%M %p EST"]))
def test_formatted_times_round_trip(time, layout):
    [date] = find_dates(f"It fell at {time:{layout}}, they say.")
    assert (date.day, date.seconds) == (None, 3600 * time.hour + 60 * time.minute)
