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
        ("In June, what is due on the 28th?", "with", "28 June", None, ("Wall",)),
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


def test_the_winner_is_no_runner_up():
    assert run(JOBS, "owner", "second_largest: 92; 65; 92#2", spans=(at(JOBS, "Gate"),)).spans == ("Gate",)


@pytest.mark.parametrize(
    ("days", "expected"), [(("1", "1", "9"), ("Tea",)), (("1", "9", "1"), ("Tea", "Ham"))]
)
def test_rows_in_order_of_date_do_not_tie(days, expected):
    text = "Item,Date\nTea,{} May 2024\nJam,{} May 2024\nHam,{} May 2024".format(*days)
    assert run(text, "owner", "earliest: May; May#2; May#3", spans=(at(text, "Tea"),)).spans == expected


@pytest.mark.parametrize(
    ("first", "second", "relation", "bound", "expected"),
    [
        ("Done", "Done, but needs rework", "with", "", ("Roof",)),
        ("Eggs", "Milk, eggs", "with", "", ("Roof", "Wall")),
        ("Gala 3 May 2024", "Fair 9 May 2024", "with", "", ("Roof",)),
        ("$400 (due 3 May)", "$150 (due 9 May)", "passing", "300", ("Roof",)),
    ],
)
def test_a_cell_may_say_more_than_a_list_or_a_date(first, second, relation, bound, expected):
    text, question = f"Job\tNote\nRoof\t{first}\nWall\t{second}", "Over 300 for the gala in May?"
    jobs = Operand(operand(text, "Roof; Wall").items, rows=RowFilter(relation, at(text, first)))
    bounds = (Bound(">", at(question, bound, "question")),) if bound else ()
    assert execute(Program("members", (jobs,), bounds=bounds), Text(text), Text(question)).spans == expected


def test_a_tie_between_two_options_is_told():
    question = "Roof or Gate?"
    options = tuple(at(question, name, "question") for name in ("Roof", "Gate"))
    with pytest.raises(Refusal, match="equal: each is 92"):
        run(JOBS, "larger", "92", "92#2", question=question, spans=options)


@pytest.mark.parametrize("operation", ["is_before", "is_after"])
@pytest.mark.parametrize(
    ("date", "period"), [("3 Nov 2020", "2020"), ("2 April 2025", "April 2025"), ("9 May 2024", "Q2 2024")]
)
def test_a_date_is_neither_before_nor_after_the_period_asked_about(operation, date, period):
    text, question = f"It came on {date}.", f"Did it come before or after {period}?"
    operands = operand(text, date), Operand((at(question, period, "question"),))
    assert execute(Program(operation, operands), Text(text), Text(question)).spans == ("no",)


def test_a_vague_date_in_the_passage_keeps_its_place_in_the_order():
    text = "The war began in early 1914. The treaty was signed on 20 December 1914."
    assert run(text, "is_after", "20 December 1914", "1914").spans == ("yes",)


@pytest.mark.parametrize(("shown", "month"), [("25/03/2024", 4), ("03/25/2024", 5)])
def test_a_question_has_the_order_of_day_and_month_that_its_passage_shows(shown, month):
    processor = ErnieDropProcessor(make_tokenizer())
    [date] = processor.question("Paid after 05/04/2024?", processor.passage(f"Paid on {shown}.")).text.dates
    assert (date.month, date.rival) == (month, None)
