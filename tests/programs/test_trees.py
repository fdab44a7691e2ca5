from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mentions import at, run

from modeling_ernie.data.formulas import operand_orders, standard_operation
from modeling_ernie.data.notation import parse_question
from modeling_ernie.program_errors import ImpossibleProgram, Refusal
from modeling_ernie.program_executor import execute
from modeling_ernie.program_operations import FORMULAS, find_operation
from modeling_ernie.program_tree import spell_formula
from modeling_ernie.text_passage import Text

STOCK = """\
| Part | Site | Qty | Due |
|---|---|---|---|
| Bolt | Leeds | 40 | 3 May 2024 |
| Nut | Hull | 25 | 9 June 2024 |
| Pin | Leeds | 12 | 1 April 2024 |
| Total | | 77 | |
"""


def answer(line, context, day_first=None):
    text = Text(context, day_first)
    question = parse_question(line, text)
    return execute(question.program, text, Text(question.text))


@st.composite
def formulas(draw):
    """Up to four operations, bracketed at random, over a, b, c... in a random order."""
    terms = list(draw(st.permutations("abcde"[: draw(st.integers(2, 5))])))
    while len(terms) > 1:
        index = draw(st.integers(0, len(terms) - 2))
        terms[index : index + 2] = [f"({terms[index]} {draw(st.sampled_from('+-*/'))} {terms[index + 1]})"]
    return terms[0]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(formulas(), st.lists(st.integers(101, 999), min_size=5, max_size=5, unique=True))
def test_a_tree_its_standard_form_and_its_working_agree_with_python(formula, values):
    try:
        exact = eval(formula, dict(zip("abcde", map(Fraction, values), strict=True)))
    except ZeroDivisionError:
        assume(False)
    text = " ".join(f"It has {value} too." for value in values)
    name, order = standard_operation(formula)
    for operation, slots in ((formula, sorted(order)), (name, order)):
        result = run(text, operation, *(str(values[slot]) for slot in slots))
        assert abs(Fraction(result.spans[0]) - exact) <= Fraction(1, 200)
        working = result.explanation.replace("≈", "=").rpartition(" = ")[0]
        assert eval(working) == pytest.approx(float(exact))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(formulas())
def test_a_formula_is_spelled_so_that_it_reads_back(formula):
    tree = find_operation(formula).tree
    assert find_operation(spell_formula(tree)).tree == tree
    name, order = standard_operation(formula)
    assert standard_operation(name) == (name, sorted(order))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(formulas())
def test_every_order_that_is_offered_keeps_a_formulas_value(formula):
    primes = [Fraction(prime) for prime in (101, 1009, 10007, 100003, 1000003)]
    orders = operand_orders(formula)
    values = {
        eval(formula, {name: primes[slot] for name, slot in zip("abcde", order, strict=False)})
        for order in orders
    }
    assert len(values) == 1
    assert orders[0] == tuple(sorted(orders[0]))


@pytest.mark.parametrize(
    ("formula", "name", "order"),
    [
        ("abs(a-b)", "difference", [0, 1]),
        ("a-b", "change", [1, 0]),
        ("b/a*100", "share", [1, 0]),
        ("c+a*b", "a * b + c", [0, 1, 2]),
        ("a+b*c", "a * b + c", [1, 2, 0]),
        ("a<b+c", "a + b > c", [1, 2, 0]),
    ],
)
def test_spellings_of_one_formula_meet(formula, name, order):
    assert standard_operation(formula) == (name, order)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("after(a, b) + c", "add takes a number, not a date"),
        ("(a > b) * c", "multiply takes a number, not a truth"),
        ("__import__('os')", "no operation or formula"),
        ("a ** b", "no operation or formula"),
        ("a + c", "without a gap"),
    ],
)
def test_a_formula_that_makes_no_sense_is_refused(formula, cause):
    with pytest.raises(ValueError, match=cause):
        _ = find_operation(formula).slots


@pytest.mark.parametrize(
    ("label", "answer_", "working"),
    [
        ("Q | round(percent_of(a, b)) | 41.5 | 1,237", "513", "round(41.5% of 1237) = 513"),
        ("Q | round(a) | 41.5", "42", "round(41.5) = 42"),
        ("Q | round_up(a/b) | 90 | 8", "12", "round up(90 / 8) = 12"),
        ("Q | round_down(a/b) | 90 | 8", "11", "round down(90 / 8) = 11"),
        ("Q | round_up(a*b) | 2/3 | 90", "60", None),
        ("Q | round_down(a*b) | 1/3 | 90", "30", None),
        ("In hours? | round(a) in hour | 200", "3", None),
    ],
)
def test_rounding_comes_last_and_is_exact(label, answer_, working):
    context = "Of 1,237, 41.5% agreed. We are 90, or 8 a van; 2/3 ride and 1/3 walk, for 200 minutes."
    result = answer(label, context)
    assert result.spans == (answer_,)
    assert working in (None, result.explanation)


def test_a_new_operation_is_one_definition(monkeypatch):
    monkeypatch.setitem(FORMULAS, "before_tax", "a * 100 / (100 + b)")
    assert answer("Net? | before_tax | 408 | 20", "It was $408 with tax of 20.").display == "$340"


@pytest.mark.parametrize(
    ("label", "spans"),
    [
        ("Q | total | [Qty]", ("77",)),
        ("Q | total | [Qty where Site = Leeds]", ("52",)),
        ("Q | count | [Part where Site != Leeds]", ("1",)),
        ("Over [> 20]? | members | [Part where Qty]", ("Bolt", "Nut")),
        ("After [> 1 May 2024]? | total | [Qty where Due]", ("65",)),
        ("Q | commonest | [Site]", ("Leeds",)),
        ("Q | count_distinct | [Site]", ("2",)),
        ("Q | owner | earliest: [Due] | = Pin", ("Pin",)),
    ],
)
def test_columns_are_chosen_whole_and_filtered_by_row(label, spans):
    assert answer(label, STOCK).spans == spans


def test_a_filter_leaves_only_the_kept_rows_as_evidence():
    evidence = answer("Q | total | [Qty where Site = Leeds]", STOCK).evidence
    assert {STOCK[place.start : place.end] for place in evidence} == {"40", "12", "Leeds"}


@pytest.mark.parametrize(
    ("label", "context", "display"),
    [
        ("Q | product | 40 | 90", "She charges $40 an hour, and it took 90 minutes.", "$60"),
        ("Q | ratio | 2 | 15", "The slot is 2 hours, and a talk takes 15 minutes.", "8"),
        ("Q | per | 10 | 5", "It took 10 hours over 5 days.", "2 hours"),
        ("In km? | number in km | 1,250", "The path is 1,250 metres.", "1.25 km"),
        ("In km/h? | number in km/h | 10", "It ran at 10 m/s.", "36 km/h"),
        ("In mph? | number in mph | 100", "It ran at 100 kph.", "62.14 mph"),
        ("Q | number | 20", "It blew at 20 knots.", "20 knots"),
        ("Q | number | 40", "She charges $40 a day.", "$40/day"),
        ("Q | total | [run: 19]", "She got 12, 14, 19 and 16, each out of 20.", "61"),
        ("Q | total | [run: 19]", "Out of 20, she got 12, 14, 19 and 16, a total of 61.", "61"),
        ("Q | total | [run: 19]", "Ayr total 12; Cove total 14; Rye total 19; Ely total 16.", "61"),
        ("Q | share | 500 | 2", "We used 500 g of the 2 kg.", "25%"),
        (
            "Q | after | 31 January 2024 | one",
            "It began on 31 January 2024 and ran one month.",
            "29 February 2024",
        ),
        ("Q | before | 00:20 | 45", "Doors shut at 00:20, and open 45 minutes earlier.", "23:35"),
        ("Q | day | 2024-05-03 14:05", "Logged 2024-05-03 14:05 by Ana.", "3 May 2024"),
        ("Q | time | 2024-05-03 14:05", "Logged 2024-05-03 14:05 by Ana.", "14:05"),
        ("Q | yes | = is open", "The gate is open.", "yes"),
        ("Q | no", "The gate is open.", "no"),
    ],
)
def test_units_dates_and_verdicts(label, context, display):
    assert answer(label, context).display == display


@pytest.mark.parametrize("operation", ["sum", "difference", "is_more"])
def test_unlike_units_are_refused_by_name(operation):
    with pytest.raises(Refusal, match="(kilogram and hour|hour and kilogram) are unlike"):
        run("It weighs 3 kg and lasts 2 hours.", operation, "3", "2")


def test_an_ambiguous_date_is_refused_only_where_it_matters():
    text, label = "Sent 05/03/2024, paid 09/03/2024.", "Q | days_between | 05/03/2024 | 09/03/2024"
    with pytest.raises(Refusal, match="05/03/2024.*3 May 2024 or 5 March 2024"):
        answer(label, text)
    assert [answer(label, text, day_first).spans for day_first in (True, False)] == [("4",), ("123",)]
    assert answer("Q | is_before | 05/03/2024 | 09/03/2024", text).spans == ("yes",)
    assert answer("Q | date | 05/03/2024", text).spans == ("05/03/2024",)


def test_a_pick_and_a_comparison_order_dates_with_no_year_alike():
    text, asked = "It began on 15 November. It ended on 10 February.", "start or end"
    options = (at(asked, "start", "question"), at(asked, "end", "question"))
    assert run(text, "earlier", "15 November", "10 February", question=asked, spans=options).spans == (
        "start",
    )
    assert run(text, "date", "earliest: 15 November; 10 February").spans == ("15 November",)


def test_sets_of_different_sizes_have_no_sum_of_products():
    with pytest.raises(ImpossibleProgram, match="differ in size"):
        run("Take 4, 2 and 9.", "sum_products", "4; 2", "9")
