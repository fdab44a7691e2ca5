from decimal import Decimal

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import at, run

from modeling_ernie.program_quantities import Quantity, convert
from modeling_ernie.text_numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("20°C, 68 °F, 5 degrees Celsius and -4℉", ["celsius", "fahrenheit", "celsius", "fahrenheit"]),
        ("Heat the oven to 400F/200C.", ["fahrenheit", "celsius"]),
        ("It rose by 2°C, and is 3 to 4°F warmer.", ["celsius_degree", *["fahrenheit_degree"] * 2]),
        ("Seat 12F, flat 4 C, at 45 degrees", ["", "", ""]),
        ("Bake 3 C flour, 2 C water and 1 C Sugar.", ["", "", ""]),
        ("It fell by 5°C (9°F).", ["celsius_degree", "fahrenheit_degree"]),
        ("It is 5°C (9°F) warmer.", ["celsius_degree", "fahrenheit_degree"]),
        ("It warms 5°C per minute.", ["celsius_degree"]),
        ("Keep within 2°C to 8°C, followed by 20°C\nLower shelf", ["celsius"] * 3),
    ],
)
def test_temperatures_are_told_from_changes_and_from_other_letters(text, units):
    assert [number.unit for number in find_numbers(text)] == units


@pytest.mark.parametrize(
    ("operation", "operands", "scale", "display"),
    [
        ("is_more", ["20", "59"], "", "yes"),
        ("difference", ["20", "59"], "", "9°F"),
        ("difference", ["20", "59"], "Celsius", "5°C"),
        ("difference", ["20", "10"], "Fahrenheit", "18°F"),
        ("number", ["20"], "Fahrenheit", "68°F"),
        ("number", ["5"], "Fahrenheit", "9°F"),
        ("sum", ["59", "5"], "", "68°F"),
        ("sum", ["5", "10"], "Fahrenheit", "59°F"),
        ("difference", ["20", "5"], "Fahrenheit", "59°F"),
        ("average", ["20; 59; 10"], "Celsius", "15°C"),
    ],
)
def test_only_a_level_converts_with_an_offset(operation, operands, scale, display):
    question = f"What is it in {scale}?"
    unit = at(question, scale, "question") if scale else None
    text = "Rome had 20°C, Boston 59°F and Oslo 10°C. Tomorrow is 5°C warmer."
    assert run(text, operation, *operands, question=question, unit=unit).display == display


def test_a_difference_is_compared_with_a_change():
    text = "Rome had 68°F and Oslo 50°F. The limit is 5°C."
    assert run(text, "difference(a, b) > c", "68", "50", "5").spans == ("yes",)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.decimals(-400, 2000, places=1), st.permutations(["celsius", "fahrenheit"]))
def test_levels_convert_as_pint_does(value, scales):
    expected = pint.Quantity(float(value), scales[0]).to(scales[1]).magnitude
    converted = convert(Quantity(Decimal(value), (scales[0],)), scales[1])
    assert float(converted.value) == pytest.approx(expected, abs=1e-9)
