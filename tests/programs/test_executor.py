import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import at, quote, run

from modeling_ernie.program_choices import Bound
from modeling_ernie.program_errors import ImpossibleProgram
from modeling_ernie.program_items import PICKS, RELATIONS
from modeling_ernie.program_operations import FORMULAS
from modeling_ernie.program_quantities import round_quotient, spell_number

FARM = (
    "Ana picked 40 pears, Ben picked 12 plums, Cleo picked 25 figs, Dan picked 8 limes and Eve 0 dates. "
    "The farm opened on 20 May 1990, flooded on 3 June 1990 and closed on 1 March 2000. "
    "The gate opened at 09:15 and shut at 17:45, and the lease ran 3 months."
)
OPENED, FLOODED, CLOSED = "20 May 1990", "3 June 1990", "1 March 2000"
COMPUTED = [
    ("number", ["40"], "40", "read 40"),
    ("complement", ["40"], "60", "100 - 40 = 60"),
    ("complement_two", ["40", "12"], "48", "100 - (40 + 12) = 48"),
    ("difference", ["40", "12"], "28", "40 - 12 = 28"),
    ("difference", ["12", "40"], "28", "40 - 12 = 28"),
    ("change", ["40", "12"], "-28", "12 - 40 = -28"),
    ("sum", ["40", "12"], "52", "40 + 12 = 52"),
    ("sum_three", ["40", "12", "25"], "77", "40 + 12 + 25 = 77"),
    ("sum_minus", ["40", "12", "25"], "27", "(40 + 12) - 25 = 27"),
    ("sum_minus", ["8", "12", "25"], "5", "25 - (8 + 12) = 5"),
    ("minus_sum", ["40", "12", "25"], "3", "40 - (12 + 25) = 3"),
    ("minus_sum", ["8", "12", "25"], "29", "(12 + 25) - 8 = 29"),
    ("product", ["40", "12"], "480", "40 * 12 = 480"),
    ("ratio", ["40", "8"], "5", "40 / 8 = 5"),
    ("ratio", ["40", "12"], "3.33", "40 / 12 ≈ 3.33"),
    ("percent_of", ["40", "12"], "4.8", "40% of 12 = 4.8"),
    ("share", ["12", "40"], "30", "100 * 12 / 40 = 30"),
    ("percent_change", ["40", "12"], "-70", "100 * (12 - 40) / 40 = -70"),
    ("percent_decrease", ["40", "12"], "70", "100 * (40 - 12) / 40 = 70"),
    ("count", ["Ben; Ana; Ben"], "2", "count(Ana, Ben) = 2"),
    ("count", [""], "0", "count() = 0"),
    ("total", ["40; 12; 25; 8"], "85", "sum(40, 12, 25, 8) = 85"),
    ("average", ["40; 12; 25"], "25.67", "mean(40, 12, 25) ≈ 25.67"),
    ("complement_total", ["40; 12; 25"], "23", "100 - sum(40, 12, 25) = 23"),
    ("signed_sum", ["40; 8", "12"], "36", "sum(40, 8) - sum(12) = 36"),
    ("count_difference", ["Ana", "Ben; Cleo; Dan"], "2", "count(Ben, Cleo, Dan) - count(Ana) = 2"),
    ("football_points", ["40; 12", "25"], "17", "7 * count(40, 12) + 3 * count(25) = 17"),
    ("years_between", [OPENED, CLOSED], "9", f"years between {OPENED} and {CLOSED} = 9"),
    ("full_years_between", [OPENED, CLOSED], "9", f"years between {OPENED} and {CLOSED} = 9"),
    ("months_between", [OPENED, CLOSED], "117", f"months between {OPENED} and {CLOSED} = 117"),
    ("calendar_years_between", [OPENED, CLOSED], "10", f"calendar years between {OPENED} and {CLOSED} = 10"),
    (
        "calendar_months_between",
        [OPENED, CLOSED],
        "118",
        f"calendar months between {OPENED} and {CLOSED} = 118",
    ),
    ("hours_between", ["09:15", "17:45"], "8.5", "hours between 09:15 and 17:45 = 8.5"),
    ("minutes_between", ["09:15", "17:45"], "510", "minutes between 09:15 and 17:45 = 510"),
    ("seconds_between", ["09:15", "17:45"], "30600", "seconds between 09:15 and 17:45 = 30600"),
    ("per", ["40", "8"], "5", "40 / 8 = 5"),
    ("add_percent", ["40", "12"], "44.8", "40 + 12% of 40 = 44.8"),
    ("subtract_percent", ["40", "25"], "30", "40 - 25% of 40 = 30"),
    ("sum_products", ["40; 12", "25; 8"], "1096", "sum((40, 12) * (25, 8)) = 1096"),
    ("count_distinct", ["Ana; Ben"], "2", "count of different(Ana, Ben) = 2"),
    ("a * b / c", ["40", "12", "25"], "19.2", "40 * 12 / 25 = 19.2"),
    ("a / (b - c)", ["40", "12", "8"], "10", "40 / (12 - 8) = 10"),
    ("weeks_between", [OPENED, FLOODED], "2", f"weeks between {OPENED} and {FLOODED} = 2"),
    ("days_between", [FLOODED, OPENED], "14", f"days between {FLOODED} and {OPENED} = 14"),
    ("days_inclusive", [OPENED, FLOODED], "15", f"days between {OPENED} and {FLOODED} = 14; 14 + 1 = 15"),
    ("date", [FLOODED], FLOODED, FLOODED),
    ("year", [CLOSED], "2000", f"year of {CLOSED} = 2000"),
]
TESTED = [
    ("is_more", ["40", "12"], "yes"),
    ("is_less", ["40", "12"], "no"),
    ("is_at_least", ["40", "40"], "yes"),
    ("is_at_most", ["40", "12"], "no"),
    ("is_equal", ["40", "12"], "no"),
    ("is_before", [OPENED, CLOSED], "yes"),
    ("is_after", ["09:15", "17:45"], "no"),
    ("a + b > c", ["12", "25", "40"], "no"),
]
COMPARED = [
    ("larger", ["40", "12"], "this", "40 > 12"),
    ("smaller", ["40", "12"], "that", "12 < 40"),
    ("later", [OPENED, FLOODED], "that", f"{FLOODED} is after {OPENED}"),
    ("earlier", [OPENED, FLOODED], "this", f"{OPENED} is before {FLOODED}"),
    ("told_last", ["Ana", "Ben"], "that", '"Ben" is told after "Ana"'),
    ("told_first", ["Ana", "Ben"], "this", '"Ana" is told before "Ben"'),
    ("more_items", ["Ana; Ben", "Cleo"], "this", "count(Ana, Ben) > count(Cleo)"),
    ("fewer_items", ["Ana; Ben", "Cleo"], "that", "count(Cleo) < count(Ana, Ben)"),
]
PICKED = {
    "largest": "40",
    "second_largest": "25",
    "third_largest": "12",
    "smallest": "8",
    "second_smallest": "12",
    "first": "40",
    "second": "12",
    "third": "25",
    "last": "8",
    "second_last": "25",
}
CHOICE = "Was it this or that?"
OPTIONS = (at(CHOICE, "this", "question"), at(CHOICE, "that", "question"))


def test_every_operation_and_pick_has_an_example():
    tested_singly = {"none", "tally", "span", "spans", "question_span", "owner", "owners", "commonest_owner"}
    tested_in_test_trees = {"after", "before", "day", "time", "members", "commonest", "yes", "no"}
    assert {case[0] for case in COMPUTED + COMPARED + TESTED} | tested_singly | tested_in_test_trees >= set(
        FORMULAS
    )
    assert {*PICKED, "earliest", "latest"} == set(PICKS)


@pytest.mark.parametrize(("operation", "operands", "answer", "working"), COMPUTED)
def test_computed_answers_show_their_working_and_evidence(operation, operands, answer, working):
    result = run(FARM, operation, *operands)
    assert (result.spans, result.explanation) == ((answer,), working)
    assert result.place == (at(FARM, operands[0]) if operation in ("number", "date", "year") else None)
    assert result.type == ("date" if operation in ("date", "year") else "number")
    items = {item for operand in operands for item in operand.split("; ") if item}
    assert sorted(quote(FARM, item) for item in result.evidence) == sorted(items)


@pytest.mark.parametrize(("operation", "operands", "answer", "working"), COMPARED)
def test_a_comparison_returns_an_option(operation, operands, answer, working):
    result = run(FARM, operation, *operands, question=CHOICE, spans=OPTIONS)
    assert (result.spans, result.type, result.place) == ((answer,), "span", None)
    assert result.explanation.startswith(f'{working}, so "{answer}"')
    assert run(FARM, operation, *operands[::-1], question=CHOICE, spans=OPTIONS).spans != (answer,)


@pytest.mark.parametrize(("operation", "operands", "answer"), TESTED)
def test_a_test_of_values_gives_yes_or_no(operation, operands, answer):
    result = run(FARM, operation, *operands)
    assert (result.spans, result.type) == ((answer,), "boolean")
    assert {quote(FARM, item) for item in result.evidence} == set(operands)


@pytest.mark.parametrize(("pick", "answer"), PICKED.items())
def test_picks_from_numbers(pick, answer):
    result = run(FARM, "number", f"{pick}: 25; 8; 40; 12")
    assert result.spans == (answer,)
    assert result.explanation == f"{pick.replace('_', ' ')} of (40, 12, 25, 8) = {answer}"
    assert result.anchors == (at(FARM, answer),)


@pytest.mark.parametrize(("pick", "answer"), [("earliest", "9 May 1801"), ("latest", "2 June 1801")])
def test_picks_from_dates_follow_the_calendar(pick, answer):
    text = "It fell on 2 June 1801, after a siege from 9 May 1801 and a truce on 30 May 1801."
    assert run(text, "date", f"{pick}: 2 June 1801; 9 May 1801; 30 May 1801").spans == (answer,)


def test_two_picks_combine():
    result = run(FARM, "difference", "largest: 40; 12; 25", "smallest: 40; 12; 25")
    assert result.explanation == "largest of (40, 12, 25) = 40; smallest of (40, 12, 25) = 12; 40 - 12 = 28"


@pytest.mark.parametrize(("relation", "count"), list(zip(RELATIONS, "23121", strict=True)))
def test_a_threshold_filters_a_set(relation, count):
    question = "How many against 12?"
    bound = Bound(relation, at(question, "12", "question"))
    result = run(FARM, "count", "40; 12; 25; 8", question=question, bounds=(bound,))
    assert result.spans == (count,)
    assert bound.limit in result.evidence
    assert len(result.evidence) == 1 + int(count)


def test_no_answer_is_not_a_count_of_zero():
    nothing, zero = run(FARM, "none"), run(FARM, "tally", tally=0)
    assert (nothing.type, nothing.spans) == ("none", ())
    assert (zero.type, zero.spans) == ("number", ("0",))


def test_only_one_span_of_the_context_has_a_place():
    ana, ben = at(FARM, "Ana"), at(FARM, "Ben")
    assert run(FARM, "span", spans=(ana,)).place == ana
    several = run(FARM, "spans", spans=(ana, ben))
    assert (several.spans, several.type, several.place) == (("Ana", "Ben"), "spans", None)
    asked = run(FARM, "question_span", question=CHOICE, spans=OPTIONS[:1])
    assert (asked.spans, asked.type, asked.place) == (("this",), "span", None)


def test_a_repeated_span_is_given_once_and_unwrapped():
    text = "Ana\r\nLee met ANA LEE."
    result = run(text, "spans", spans=(at(text, "Ana\r\nLee"), at(text, "ANA LEE")))
    assert (result.spans, result.type) == (("Ana Lee",), "span")


def test_owners():
    best = run(FARM, "owner", "largest: 12; 25", spans=(at(FARM, "Cleo"),))
    assert best.explanation == 'largest of (12, 25) = 25; 25 goes with "Cleo"'
    question = "Who picked over 20?"
    names = tuple(at(FARM, name) for name in ("Ana", "Ben", "Cleo"))
    bounds = (Bound(">", at(question, "20", "question")),)
    assert run(FARM, "owners", "40; 12; 25", question=question, spans=names, bounds=bounds).spans == (
        "Ana",
        "Cleo",
    )


def test_the_commonest_owner_is_matched_by_surname():
    text = "Ana Lee kicked from 30, Bo Roy from 41 and Roy again from 22."
    owners = (at(text, "Ana Lee"), at(text, "Bo Roy"), at(text, "Roy#2"))
    result = run(text, "commonest_owner", "30; 41; 22", spans=owners)
    assert result.spans == ("Bo Roy",)
    assert result.explanation.endswith('"Bo Roy" occurs most often')


def test_a_tie_has_no_commonest_owner():
    text = "Ana 1, Ben 2."
    with pytest.raises(ImpossibleProgram, match="no one has the most"):
        run(text, "commonest_owner", "1; 2", spans=(at(text, "Ana"), at(text, "Ben")))


def test_owners_that_only_share_a_last_word_stay_apart():
    text = "Leeds United 1, Arsenal 2, Newcastle United 3, Arsenal 4, West Ham United 5."
    names = ("Leeds United", "Arsenal", "Newcastle United", "Arsenal#2", "West Ham United")
    owners = tuple(at(text, name) for name in names)
    assert run(text, "commonest_owner", "1; 2; 3; 4; 5", spans=owners).spans == ("Arsenal",)


def test_a_percent_change_from_a_loss_keeps_its_direction():
    result = run("Profit went from -50 to 25.", "percent_change", "-50", "25")
    assert result.explanation == "100 * (25 - (-50)) / abs(-50) = 150"


def test_dates_with_no_year_are_ordered_across_new_year():
    text = "It began on 15 November. It ended on 10 February."
    assert run(text, "earlier", "15 November", "10 February", question=CHOICE, spans=OPTIONS).spans == (
        "this",
    )


def test_codes_cents_and_short_years_are_read_as_people_mean_them():
    text = "Ticket 77d0-4e71-a0c3 cost €12,50 on 3/14/21, and was closed on 4/2/21."
    assert run(text, "number", "12,50").spans == ("12.5",)
    assert run(text, "days_between", "3/14/21", "4/2/21").spans == ("19",)


def test_a_complement_refuses_what_is_no_percentage():
    with pytest.raises(ImpossibleProgram, match="percentages"):
        run("There were 4,100 voters.", "complement", "4,100")


def test_scale_words():
    text = "Sales were 1.1 billion and costs 650 million."
    assert run(text, "difference", "1.1 billion", "650 million").spans == ("450000000",)
    in_millions = run(text, "difference", "1.1 billion", "650 million", scale="/million")
    assert in_millions.explanation == "(1100000000 - 650000000) / 1 million = 450"
    assert (in_millions.unit, in_millions.display) == ("million", "450 million")


def test_a_negative_operand_is_bracketed():
    text = "It went from -5 degrees to 3 degrees."
    assert run(text, "change", "-5", "3").explanation == "3 - (-5) = 8"


@pytest.mark.parametrize(
    ("exact", "rounded"),
    [
        ("0.125", "0.13"),
        ("-0.125", "-0.13"),
        ("2.675", "2.68"),
        ("2.674999", "2.67"),
        ("99.995", "100"),
        ("0.001234", "0.0012"),
        ("0", "0"),
        ("1E+30", "1" + "0" * 30),
    ],
)
def test_quotients_round_half_up_and_never_to_nothing(exact, rounded):
    assert spell_number(round_quotient(Decimal(exact))) == rounded


@pytest.mark.parametrize(
    ("operation", "operands", "cause"),
    [
        ("ratio", ["40", "0"], "division by zero"),
        ("ratio", ["0", "0"], "division by zero"),
        ("share", ["40", "0"], "division by zero"),
        ("percent_change", ["0", "40"], "division by zero"),
        ("percent_decrease", ["0", "40"], "division by zero"),
        ("average", [""], "empty"),
        ("sum", ["40"], "takes 2 operands"),
        ("sum", ["40", "Ana"], "not a number"),
        ("sum", ["40; 12", "25"], "one item"),
        ("days_between", [OPENED, "40"], "not a date"),
        ("number", ["third_largest: 40; 12"], "too small"),
        ("larger", ["40", "40"], "tied"),
        ("owners", ["40; 12; 25"], "one owner"),
    ],
)
def test_impossible_programs_have_no_answer(operation, operands, cause):
    with pytest.raises(ImpossibleProgram, match=cause):
        run(FARM, operation, *operands, question=CHOICE, spans=OPTIONS)


def test_a_day_that_the_calendar_lacks_has_no_distance():
    text = "It ran from 30 February 2001 until 5 March 2001."
    with pytest.raises(ImpossibleProgram):
        run(text, "days_between", "February 2001", "5 March 2001")


amounts = st.builds(
    lambda digits, places: Decimal(f"{digits}e-{places}"), st.integers(1, 10**38), st.integers(0, 8)
)


def computed(operation, a, b):
    text = f"Ana paid ${a:f} and Ben paid ${b:f} then."
    return Fraction(run(text, operation, f"${a:f}", f"${b:f} then").spans[0])


@settings(max_examples=50, deadline=None)
@given(amounts, amounts)
def test_sums_and_products_are_exact(a, b):
    x, y = Fraction(a), Fraction(b)
    expected = {
        "sum": x + y,
        "difference": abs(x - y),
        "change": y - x,
        "product": x * y,
        "percent_of": x * y / 100,
    }
    assert {operation: computed(operation, a, b) for operation in expected} == expected


@settings(max_examples=50, deadline=None)
@given(amounts, amounts)
def test_a_ratio_is_the_exact_one_rounded(a, b):
    exact, unit = Fraction(a) / Fraction(b), Fraction(1, 100)
    while exact < 10 * unit:
        unit /= 10
    assert computed("ratio", a, b) == math.floor(exact / unit + Fraction(1, 2)) * unit
