import pytest
from mentions import run

PLOTS = "Of 36 plots, a quarter of them are let, two thirds have sheds and 1/8 of them flood. Fees rose 30%."


@pytest.mark.parametrize(
    ("operation", "operands", "answer", "explanation"),
    [
        ("percent_of", ["a quarter", "36"], "9", "0.25 * 36 = 9"),
        ("percent_of", ["36", "two thirds"], "24", "36 * two thirds = 24"),
        ("subtract_percent", ["36", "a quarter"], "27", "36 - 0.25 * 36 = 27"),
        ("add_percent", ["36", "1/8"], "40.5", "36 + 0.125 * 36 = 40.5"),
        ("complement", ["two thirds"], "33.33", "100 - 100 * two thirds ≈ 33.33"),
        ("complement_two", ["a quarter", "1/8"], "62.5", "100 - 100 * (0.25 + 0.125) = 62.5"),
        ("difference", ["30", "a quarter"], "5", "30 - 100 * 0.25 = 5"),
        ("is_more", ["two thirds", "30"], "yes", "is 100 * two thirds > 30? yes"),
        ("percent_of", ["30", "a quarter"], "0.075", "30% of 0.25 = 0.075"),
        ("sum", ["a quarter", "1/8"], "0.375", "0.25 + 0.125 = 0.375"),
    ],
)
def test_a_fraction_is_that_share_of_the_whole(operation, operands, answer, explanation):
    result = run(PLOTS, operation, *operands)
    assert (result.spans, result.explanation) == ((answer,), explanation)


def test_a_bare_decimal_stays_a_percentage():
    assert run("The percentage fee is 0.5 on 200.", "percent_of", "0.5", "200").spans == ("1",)
