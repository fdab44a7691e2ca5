"""Statements, price lists, terms and working days are reckoned as the people who keep them do."""

import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import at, run

from modeling_ernie.program_choices import Bound, Operand, Program
from modeling_ernie.program_errors import ImpossibleProgram
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text

JOBS = "Job,Qty,Unit,Unit rate\nPlan,1.5,days,200\nFit,400,hrs,30"
STATEMENT = "Date,Payee,Amount,Balance\n1 Mar,Pay,2500,2400\n2 Mar,Rent,-950,1450\n3 Mar,Shop,-60,-75\n"


@pytest.mark.parametrize(
    ("operation", "operands", "answer"),
    [
        ("difference", ["2500", "950"], "1550"),
        ("minus_sum", ["2500", "950", "60"], "1490"),
        ("share", ["950", "2500"], "38"),
        ("is_more", ["950", "60"], "yes"),
        ("number", ["largest: 950; 60"], "-950"),
        ("number", ["largest: 2500; 950; 60"], "2500"),
        ("sum", ["2500", "950"], "1550"),
        ("difference", ["1450", "75"], "1525"),
        ("a * 12 / b", ["950", "60"], "190"),
        ("difference", ["largest: 2500; 950; 60", "smallest: 2500; 950; 60"], "3450"),
    ],
)
def test_a_debit_is_compared_by_its_size_and_a_balance_by_its_sign(operation, operands, answer):
    assert run(STATEMENT, operation, *operands).spans == (answer,)


def test_a_debit_equals_its_size():
    assert run(f"{STATEMENT}\nThe lease says 950.", "is_equal", "950", "950#2").spans == ("yes",)


def test_an_amount_outside_a_statement_keeps_its_sign():
    assert run("Item,Amount\nGain,2500\nLoss,-950\n", "difference", "2500", "950").spans == ("3450",)
    trades = "Date,Trade,Amount\n3 Jan,Oil,150\n4 Jan,Tin,-650"
    assert run(trades, "is_more", "150", "650").spans == ("yes",)


@pytest.mark.parametrize(
    ("text", "operation", "operands", "display"),
    [
        ("Task,Hours,Rate\nAudit,6,120\nTax,2,90", "product", ["6", "120"], "720"),
        ("Task,Hours,Rate\nAudit,6,120\nTax,2,90", "sum_products", ["6; 2", "120; 90"], "900"),
        (JOBS, "sum_products", ["1.5; 400", "200; 30"], "12,300"),
        (JOBS, "a * b + c * d", ["1.5", "200", "400", "30"], "12,300"),
        ("Gas is $3.499 and rises by $0.10.", "sum", ["3.499", "0.10"], "$3.599"),
        ("Shares closed at 412.5 pence, up 8 pence.", "difference", ["412.5", "8"], "404.5 pence"),
        ("Task,Hours,Staff\nAudit,6,3\nTax,2,9", "product", ["6", "3"], "18 hours"),
        ("Tax is 8.25% of $1,249.99.", "percent_of", ["8.25", "1,249.99"], "$103.12"),
        ("We used 312 kWh at 24.5 pence per kWh.", "product", ["312", "24.5"], "£76.44"),
        ("Diesel is £1.459.", "number", ["1.459"], "£1.459"),
        ("Rent is £1,300 a month, for 52 weeks.", "product", ["1,300", "52"], "£15,600"),
    ],
)
def test_a_cost_is_shown_as_money(text, operation, operands, display):
    assert run(text, operation, *operands).display == display


@pytest.mark.parametrize(
    ("text", "question", "operation", "operands", "answer"),
    [
        ("A 250 g bag is £4.50.", "Price per kg?", "per", ["4.50", "250"], "18"),
        ("A 250 g bag is £4.50.", "Price per litre?", "per", ["4.50", "250"], "0.018"),
        ("The fine is $3,000 per tonne.", "Fine per ton?", "number", ["3,000"], "3000"),
        ("Rent is £1,200 a year.", "Rent per month, before the per cent rise?", "number", ["1,200"], "100"),
        ("Rent is £300 per week.", "Rent per month?", "number", ["300"], "1300"),
        ("Rent is £1,300 per month.", "Rent per week?", "number", ["1,300"], "300"),
    ],
)
def test_a_rate_is_given_per_the_unit_that_is_asked_for(text, question, operation, operands, answer):
    assert run(text, operation, *operands, question=question).spans == (answer,)


@pytest.mark.parametrize(
    ("text", "operation", "answer"),
    [
        ("The lease runs from {1 January 2024} to {31 December 2024}.", "months_between", "12"),
        ("Term: {15 March 2023} to {14 March 2026}.", "years_between", "3"),
        ("The lease runs from {1 January 2024} to {30 December 2024}.", "months_between", "11"),
        ("She lived from {15 March 1923} to {14 March 2003}.", "years_between", "79"),
        ("One came on {1 January 2024}. Another came on {31 December 2024}.", "years_between", "0"),
    ],
)
def test_a_term_takes_in_its_last_day(text, operation, answer):
    dates = [part.partition("}")[0] for part in text.split("{")[1:]]
    assert run(text.replace("{", "").replace("}", ""), operation, *dates).spans == (answer,)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.dates(datetime.date(1990, 1, 1), datetime.date(2030, 1, 1)), st.integers(1, 400))
def test_business_days_are_counted_after_the_first_date_as_numpy_does(first, days):
    last, day = first + datetime.timedelta(days), datetime.timedelta(1)
    result = run(
        f"Sent {first}. Paid {last}.",
        "days_between",
        str(first),
        str(last),
        question="How many working days?",
    )
    assert result.spans == (str(np.busday_count(first + day, last + day)),)


@pytest.mark.parametrize(("limit", "answer"), [("7 business days", "yes"), ("7 days", "no")])
def test_days_are_counted_in_the_unit_of_their_limit(limit, answer):
    text = f"Sent 2 May 2025. Paid 12 May 2025. We allow {limit}."
    assert run(text, "elapsed(a, b, 'day') <= c", "2 May", "12 May", "7").spans == (answer,)


def test_minutes_between_days_are_counted_only_on_request():
    text, dates = "It ran from 3 May 2024 to 4 May 2024.", ("3 May", "4 May")
    assert run(text, "minutes_between", *dates, question="How many minutes?").spans == ("1440",)
    assert run(text, "minutes_between", *dates, question="How long?").display == "1 day"
    assert run(f"{text} We allow 30 hours.", "minutes_between(a, b) > c", *dates, "30").spans == ("no",)


@pytest.mark.parametrize(
    ("first", "last", "question", "operation", "display"),
    [
        ("3 May 2025", "9 May 2025", "How many working days?", "days_inclusive", "5 business days"),
        ("5 May 2025", "9 May 2025", "How many working days?", "days_inclusive", "5 business days"),
        ("2 May 2025", "12 May 2025", "How many days, not business days?", "days_between", "10 days"),
        ("3 March", "6 March", "How many working days?", "days_between", "3 days"),
    ],
)
def test_business_days_are_counted_where_they_are_asked_for_and_known(
    first, last, question, operation, display
):
    assert run(f"From {first} to {last}.", operation, first, last, question=question).display == display


def test_with_no_year_a_limit_is_tested_but_weeks_of_business_days_are_not_counted():
    text, dates = "Sent 3 March. Paid 20 March. We allow 5 business days.", ("3 March", "20 March")
    assert run(text, "elapsed(a, b, 'day') <= c", *dates, "5").spans == ("no",)
    with pytest.raises(ImpossibleProgram, match="no year"):
        run(text, "days_between", *dates, question="How many working days?")


def count(text, items, relation, limit):
    question = f"How many are {relation} {limit}?"
    bound = Bound(relation, at(question, limit.lstrip("-$"), "question"), None)
    return run(text, "count", items, question=question, bounds=(bound,))


@pytest.mark.parametrize(
    ("relation", "limit", "answer"), [(">", "50", "2"), ("<", "0", "2"), ("<", "-50", "2")]
)
def test_a_limit_with_a_sign_tests_the_signs_of_debits(relation, limit, answer):
    result = count(STATEMENT, "950; 60", relation, limit)
    assert result.spans == (answer,)
    assert ("by size" in result.explanation) == (limit == "50")


def test_an_annual_cost_that_the_question_spreads_stays_spread():
    text, question = "The policy costs $1,200.", "Spread the annual cost over 12 months."
    operands = Operand((at(text, "1,200"),)), Operand((at(question, "12", "question"),))
    assert execute(Program("per", operands), Text(text), Text(question)).spans == ("100",)


def test_a_pick_by_size_says_so():
    assert run(STATEMENT, "number", "largest: 950; 60").explanation.startswith("largest by size of")
    assert "by size" not in run(STATEMENT, "number", "first: 950; 60").explanation


def test_a_column_of_unlike_units_is_ranked_by_its_figures():
    assert run("Item,Qty,Unit\nCable,30,m\nCement,50,kg", "number", "largest: 30; 50").spans == ("50",)
    invoices = "Invoice,Amount,Currency\nEly,1200,USD\nRye,800,EUR"
    assert count(invoices, "1200; 800", ">", "1000").spans == ("1",)
    with pytest.raises(ImpossibleProgram, match="unlike"):
        count(invoices, "1200; 800", ">", "$1000")
    with pytest.raises(ImpossibleProgram, match="unlike"):
        run(invoices, "number", "largest: 1200; 800")
