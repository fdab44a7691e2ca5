"""Statements, price lists, terms and working days are reckoned as the people who keep them do."""

import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import run

from modeling_ernie.program_errors import ImpossibleProgram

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
    ],
)
def test_a_debit_is_compared_by_its_size_and_a_balance_by_its_sign(operation, operands, answer):
    assert run(STATEMENT, operation, *operands).spans == (answer,)


def test_an_amount_outside_a_statement_keeps_its_sign():
    assert run("Item,Amount\nGain,2500\nLoss,-950\n", "difference", "2500", "950").spans == ("3450",)


@pytest.mark.parametrize(
    ("text", "operation", "operands", "display"),
    [
        ("Task,Hours,Rate\nAudit,6,120\nTax,2,90", "product", ["6", "120"], "720"),
        ("Task,Hours,Rate\nAudit,6,120\nTax,2,90", "sum_products", ["6; 2", "120; 90"], "900"),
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
    with pytest.raises(ImpossibleProgram, match="days apart"):
        run(text, "minutes_between", *dates, question="How long?")
