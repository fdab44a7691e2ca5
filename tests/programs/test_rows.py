"""Filters, picks and comparisons over a table's rows."""

import pytest
from mentions import at, operand, run
from tiny import make_tokenizer

from modeling_ernie.processing_ernie_drop import ErnieDropProcessor
from modeling_ernie.program_choices import Bound, Operand, Program, RowFilter
from modeling_ernie.program_errors import ImpossibleProgram, Refusal
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text

JOBS = (
    "Job\tStaff\tHours\tDue\n"
    "Roof\tAmy, Joe\t92\t3 June 2024\n"
    "Wall\tJoe\t65\t28 June 2024\n"
    "Gate\tKit; Joel\t92\t2 July 2024\n"
)


def listed(question, relation, cell, bound=None):
    jobs = Operand(operand(JOBS, "Roof; Wall; Gate").items, rows=RowFilter(relation, at(JOBS, cell)))
    bounds = (Bound(bound[0], at(question, bound[1], "question")),) if bound else ()
    return execute(Program("members", (jobs,), bounds=bounds), Text(JOBS), Text(question)).spans


@pytest.mark.parametrize(
    ("question", "relation", "cell", "bound", "expected"),
    [
        ("Joe's?", "with", "Joe#2", None, ("Roof", "Wall")),
        ("Not Joe's?", "without", "Joe#2", None, ("Gate",)),
        ("Due in June?", "with", "3 June", None, ("Roof", "Wall")),
        ("Due in Q3 2024?", "with", "2 July", None, ("Gate",)),
        ("Due on 3 June?", "with", "3 June", None, ("Roof",)),
        ("Due after June 2024?", "passing", "3 June", (">", "June 2024"), ("Gate",)),
        ("Due by June 2024?", "passing", "3 June", ("<=", "June 2024"), ("Roof", "Wall")),
    ],
)
def test_a_filter_takes_in_listed_values_and_whole_periods(question, relation, cell, bound, expected):
    assert listed(question, relation, cell, bound) == expected


def test_a_limit_that_no_row_passes_is_an_answer_of_none():
    with pytest.raises(Refusal, match="no row"):
        listed("Over 100?", "passing", "65", (">", "100"))


def test_a_plain_number_is_not_tested_against_a_date():
    with pytest.raises(ImpossibleProgram, match="no limit on dates"):
        listed("Over 10?", "passing", "3 June", (">", "10"))


@pytest.mark.parametrize(
    ("pick", "owner", "expected"), [("largest", "Roof", ("Roof", "Gate")), ("smallest", "Wall", ("Wall",))]
)
def test_every_tied_row_is_an_owner(pick, owner, expected):
    assert run(JOBS, "owner", f"{pick}: 92; 65; 92#2", spans=(at(JOBS, owner),)).spans == expected


def test_a_tie_between_two_options_is_told():
    question = "Roof or Gate?"
    options = tuple(at(question, name, "question") for name in ("Roof", "Gate"))
    with pytest.raises(Refusal, match="equal: each is 92"):
        run(JOBS, "larger", "92", "92#2", question=question, spans=options)


@pytest.mark.parametrize("operation", ["is_before", "is_after"])
@pytest.mark.parametrize(
    ("date", "period"),
    [("3 Nov 2020", "2020#2"), ("2 April 2025", "April 2025#2"), ("9 May 2024", "Q2 2024")],
)
def test_a_date_is_neither_before_nor_after_its_own_period(operation, date, period):
    text = f"It came on {date}. It was planned for {period.partition('#')[0]}."
    assert run(text, operation, date, period).spans == ("no",)


@pytest.mark.parametrize(("shown", "month"), [("25/03/2024", 4), ("03/25/2024", 5)])
def test_a_question_has_the_order_of_day_and_month_that_its_passage_shows(shown, month):
    processor = ErnieDropProcessor(make_tokenizer())
    [date] = processor.question("Paid after 05/04/2024?", processor.passage(f"Paid on {shown}.")).text.dates
    assert (date.month, date.rival) == (month, None)
