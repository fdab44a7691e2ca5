"""What the types of operands make of a formula."""

import pytest

from modeling_ernie.data.notation import parse_question
from modeling_ernie.text_passage import Text

CONTEXT = Text(
    "Due 9 May 2024, paid 20 May 2024. Doors shut at 10:15; she came at 10:40. $300 for 18 months."
)


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("a<=b | 20 May 2024 | 9 May 2024", "no"),
        ("a>=b | 20 May 2024 | 9 May 2024", "yes"),
        ("a==b | 20 May 2024 | 9 May 2024", "no"),
        ("a>b | 10:40 | 10:15", "yes"),
        ("a<=b | 10:40 | 10:15", "no"),
    ],
)
def test_dates_and_times_compare_whole(program, answer):
    assert parse_question(f"Well? | {program} | -> {answer}", CONTEXT).answers[0].spans == (answer,)


def test_a_period_is_no_share_of_a_price():
    with pytest.raises(ValueError, match="one kind"):
        parse_question("What share? | share | 18 | 300 | -> 6", CONTEXT)


def test_a_part_of_a_date_is_no_period():
    with pytest.raises(ValueError, match="no period"):
        parse_question("When? | after | 9 May 2024 | 20 | -> 29 May 2024", CONTEXT)
