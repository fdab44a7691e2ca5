import pytest

from modeling_ernie.text_identifiers import find_identifiers
from modeling_ernie.text_numbers import find_numbers


@pytest.mark.parametrize(
    ("before", "identifier"),
    [
        *[
            ("It is", code)
            for code in ["00451", "4.2.7", "v2.1", "A-1041", "K7Q2LM", "INV-2024-17", "10.0.0.1"]
        ],
        *[
            ("Call", phone)
            for phone in ["555-0123-467", "(708) 555-5779", "+44 20 7946 0958", "020 7946 0958"]
        ],
        ("It shows", "DIV/0"),
        ("Commit", "9fceb02d0ae5"),
        ("Python", "3.10"),
        ("version", "3.10"),
        ("Order number:", "88214"),
        ("Batch", "7" * 41),
    ],
)
def test_an_identifier_is_one_stretch_and_no_number(before, identifier):
    text = f"{before} {identifier}, with 6 jars."
    assert [text[start:end] for start, end in find_identifiers(text)] == [identifier]
    assert [number.value for number in find_numbers(text)] == [6]


@pytest.mark.parametrize(
    "text",
    [
        "won 17-14 and 6-2 in 1618-1648",
        "on 05/03/2024, 3.5.2020, 5-Mar-24, 2003-05 or 2024-01-05T09:30:00Z",
        "in Q1 2024, FY2023 and 2024-Q3 at 09:05 or 0800 hours",
        "12 000 men, 1.234.567 euros, RM28.03, 4h12m and a 23-yard kick",
    ],
)
def test_dates_times_scores_and_amounts_are_no_identifiers(text):
    assert find_identifiers(text) == []
