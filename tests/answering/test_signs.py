"""The signs by which an executed program gains or loses odds."""

import pytest
from mentions import at, program

from modeling_ernie.decoding_signs import odds_of, signs
from modeling_ernie.program_choices import Program
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Place, Text

STAY = "Rooms are $90 a night. We stay 3 nights in one of 4 m by 5 m, with 20 kg of luggage and $7."
VOTES = "Of 800 members, 600 voted, 75 abstained and 700 paid."
MINUTES = "- Ana and Ben spoke\n- Cleo spoke\n- Dan spoke"


def judged(context, chosen, by):
    return by(chosen, execute(chosen, Text(context), Text("?")), Text(context))


@pytest.mark.parametrize(
    ("context", "operation", "operands", "expected"),
    [
        (STAY, "product", ["90", "3"], {"rate cancels"}),
        (STAY, "product", ["20", "7"], {"units pile up"}),
        (STAY, "product", ["4", "5"], set()),
        ("It is $2 per 30 minutes.", "product", ["2", "30"], {"times its own basis", "units pile up"}),
        (VOTES, "difference", ["600", "800"], set()),
        (VOTES, "sum", ["800", "75"], {"terms far apart"}),
        (VOTES, "a + 1", ["800"], set()),
        (VOTES, "a - (b + c)", ["800", "600", "700"], {"turns negative"}),
        (VOTES, "change", ["800", "600"], set()),
        (VOTES, "share", ["600", "800"], set()),
        (VOTES, "share", ["600", "75"], {"over the whole"}),
        (VOTES, "ratio", ["600", "800"], {"bare fraction"}),
        (VOTES, "share", ["600", "700"], {"inexact"}),
        ("The ratio was 0.75.", "number", ["0.75"], set()),
        ("A quarter of 80 left.", "product", ["A quarter", "80"], {"takes a fraction"}),
        ("A quarter of 80 left.", "number", ["A quarter"], {"only a fraction"}),
        (VOTES, "round(a)", ["600"], {"rounds nothing"}),
        ("It weighs 7.6 kg.", "round(a)", ["7.6"], {"rounds off"}),
        (MINUTES, "count", ["Cleo"], {"under two items"}),
        (MINUTES, "count", ["Ana; Ben"], set()),
        (MINUTES, "count", ["Ana; Cleo; Dan"], set()),
        (MINUTES, "count", ["Ana; Ben; Cleo"], {"some share a line"}),
    ],
)
def test_a_calculations_signs(context, operation, operands, expected):
    chosen = program(context, operation, *operands)
    assert judged(context, chosen, signs) == expected
    assert (judged(context, chosen, odds_of) == 1) == (not expected)


@pytest.mark.parametrize(
    ("span", "is_open"), [("chip (TPM", True), ('the "chip', True), ("a “chip", True), ("chip (TPM)", False)]
)
def test_a_span_should_close_its_brackets(span, is_open):
    chosen = Program("span", spans=(Place("context", 0, len(span)),))
    assert (judged(f"{span} is new", chosen, odds_of) < 1) == is_open


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("Bake at 350°F (180°C).", {"converts what is stated"}),
        ("Bake at 350°F, then 120°C.", set()),
        ("Bake at 350°F. The sauce is made in a pan at 180°C.", set()),
    ],
)
def test_a_conversion_that_the_text_gives_is_better_read(context, expected):
    question = "In Celsius?"
    chosen = program(context, "number", "350", unit=at(question, "Celsius", "question"))
    assert signs(chosen, execute(chosen, Text(context), Text(question)), Text(context)) == expected
