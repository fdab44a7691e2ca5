import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text_to_num import text2num

from modeling_ernie.text_numbers import MAX_DIGITS, find_numbers

LINES = (Path(__file__).parents[1] / "cases/numbers_and_dates.jsonl").read_text("utf-8").splitlines()
CASES = [(case["text"], case["numbers"]) for case in map(json.loads, LINES) if "numbers" in case] + [
    ("$2bn, £1.2m and $5k, but a 5m pole", [2e9, 1.2e6, 5000, 5]),
    ("3 to 4 million", [3e6, 4e6]),
    ("$3-4m", [3e6, 4e6]),
    ("between two and three hundred", [200, 300]),
    ("from 900 to 1.2 million", [900, 1.2e6]),
    ("up 5% to 4 million", [5, 4e6]),
    ("between one hundred and two hundred", [100, 200]),
    ("two thousand and three thousand", [2000, 3000]),
    ("one million, two hundred thousand", [1.2e6]),
    ("two and a half million", [2.5e6]),
    ("a million and a half", [1.5e6]),
    ("three quarters of a million", [750000]),
    ("a quarter of a million, half a dozen, two dozen", [250000, 6, 24]),
    ("two point five, a two point conversion", [2.5, 2]),
    ("one-fifth of them", [0.2]),
    ("three quarters were played in the first half", [3]),
    ("2 1/2 sacks, 1½ cups, 20/30 passing", [2.5, 1.5, 20, 30]),
    ("the first, second and third tries", [3]),
    ("the first of May and June second", [1, 2]),
    ("the twenty-first and the one hundred and second", [21, 102]),
    ("one of them, the one who won one game twice", [1, 2]),
    ("the one-yard line", [1]),
    ("several hundred men and hundreds more", []),
    ("with 2:35 left", [2, 35]),
    ("in 1990 250 people", [1990, 250]),
    ("Week 12 300 yards", [12, 300]),
    ("on May 3 400 men", [3, 400]),
    ("had 2 100-yard games", [2, 100]),
    ("some 1 250 000 people", [1250000]),
    ("1.234.567 or 12,5% or 1,00,000", [1234567, 12.5, 100000]),
    ("1,200,1,300", [1200, 1300]),
    ("on 3.5.2020", [3, 5, 2020]),
    ("won 17 -14 and lost -$5", [17, 14, -5]),
    ("ten minus three fell to minus two", [10, 3, -2]),
    ("the 49ers flew an A380 over 5 km2", [5]),
    ("İİ 7 and 1.5e3", [7, 1500]),
]
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def values(text):
    return [number.value for number in find_numbers(text)]


def spell(number, hyphen, conjunction):
    for size, name in [(10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")]:
        if number >= size:
            head, rest = divmod(number, size)
            tail = f"{conjunction if rest < 100 else ' '}{spell(rest, hyphen, conjunction)}" if rest else ""
            return f"{spell(head, hyphen, conjunction)} {name}{tail}"
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10 - 2] + (hyphen + SMALL.split()[number % 10] if number % 10 else "")


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_values_survive_capitals_and_odd_spaces(text, expected):
    for variant in [text, text.title(), *(text.replace(" ", space) for space in "\u00a0\u2009\u202f")]:
        assert values(variant) == [Decimal(str(value)) for value in expected], variant


def test_hard_wraps_read_like_spaces_but_columns_stay_apart():
    assert values("some 12\n500 men, twenty-\none guns and 3.5\r\nmillion") == [12500, 21, 3500000]
    assert values("12\n500\n7") == [12, 500, 7]
    assert values("twenty\n\nfive") == [20, 5]


def test_spans_hold_signs_suffixes_and_scales_but_no_units():
    text = "🙂 $3.5 million, $2bn, −7%, the 4th, a dozen 44-yard kicks"
    spans = [text[number.start : number.end] for number in find_numbers(text)]
    assert spans == ["3.5 million", "2bn", "−7", "4th", "a dozen", "44"]


def test_long_numbers_are_exact_up_to_the_limit():
    digits = "7" * MAX_DIGITS
    assert values(f"-{digits} million") == [Decimal(f"-{digits}000000")]
    for too_long in (digits + "7", "1" + ",000" * 14, "9" * 5000):
        assert values(f"{too_long} and 6") == [6]


@quick
@given(st.integers(0, 10**12 - 1), st.sampled_from("- "), st.sampled_from([" ", " and "]))
def test_number_words_agree_with_text2num(number, hyphen, conjunction):
    words = spell(number, hyphen, conjunction)
    assert values(f"They counted {words} ships.") == [text2num(words, "en")] == [number]


@quick
@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from(["", ",", " "]))
def test_formatted_numbers_round_trip(value, separator):
    assert values(f"It was {value:,f} then.".replace(",", separator)) == [value]


PIECES = (
    "a |one |half |and |twenty|-|−|.|,| |\n|$|1|000|25|million |hundred |third |of |to |minus |m|½|İ|٣|th"
)


@quick
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join) | st.text(max_size=30))
def test_spans_are_sorted_and_apart(text):
    position = 0
    for number in find_numbers(text):
        assert position <= number.start < number.end <= len(text)
        position = number.end
