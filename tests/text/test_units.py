import re
from decimal import Decimal
from fractions import Fraction

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.text_display import display_quantity
from modeling_ernie.text_number_words import any_of
from modeling_ernie.text_numbers import find_numbers
from modeling_ernie.text_units import UNITS, conversion, find_unit_names, unit_named

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
REGISTRY = pint.UnitRegistry()
# Pint's acre is the survey acre, and its calendar is astronomical.
PINT_NAMES = {"acre": "43560 foot ** 2", "business_day": "day", "millimetre_of_mercury": "mmHg"}
# The factors of temperatures are those of their differences.
PINT_NAMES |= {
    name + ending: f"delta_{name}" for name in ("celsius", "fahrenheit") for ending in ("", "_degree")
}
PHYSICAL = [
    name
    for name, unit in UNITS.items()
    if unit.dimension not in ("money", "percent") and unit.base not in ("month", "quarter", "year")
]


def in_pint(name):
    return REGISTRY.Quantity(
        PINT_NAMES.get(name, "1 " + name.replace("square_", "square ").replace("cubic_", "cubic "))
    )


@pytest.mark.parametrize("source", PHYSICAL)
def test_conversions_agree_with_pint(source):
    for target in PHYSICAL:
        if UNITS[source].dimension == UNITS[target].dimension:
            expected = (in_pint(source) / in_pint(target)).to("").magnitude
            assert float(conversion(source, target)) == pytest.approx(expected, rel=1e-12)
        elif "ounce" not in (source, target):
            assert conversion(source, target) is None


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("year", "month", 12),
        ("year", "week", 52),
        ("year", "day", 365),
        ("month", "hour", 720),
        ("cup", "ounce", 8),
        ("GBP", "pound", 1),
        ("GBP", "penny", 100),
        ("CAD", "dollar", 1),
        ("cent", "EUR", Fraction(1, 100)),
        ("percent", "basis_point", 100),
        ("USD", "CAD", None),
        ("EUR", "dollar", None),
        ("GBP", "kilogram", None),
        ("", "day", None),
    ],
)
def test_everyday_conversions(source, target, factor):
    assert conversion(source, target) == factor


@quick
@given(st.sampled_from(list(UNITS)), st.sampled_from(list(UNITS)))
def test_conversions_reverse(source, target):
    there, back = conversion(source, target), conversion(target, source)
    assert there is back is None or there * back == 1


def test_any_spelling_names_its_unit():
    spellings = ["kg", "mins", "ml", "GHz", "dollars", "square feet", "fl. oz", "Meters", "apples"]
    names = [
        "kilogram",
        "minute",
        "millilitre",
        "gigahertz",
        "dollar",
        "square_foot",
        "fluid_ounce",
        "metre",
        None,
    ]
    assert list(map(unit_named, spellings)) == names


def test_a_question_names_a_speed_as_one_unit():
    found = find_unit_names("Is 20 mph more in km/h, in knots or in metres per second?")
    speeds = [("kilometre", "hour"), ("nautical_mile", "hour"), ("metre", "second")]
    assert [(each.name, each.per) for each in found] == speeds


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("How many grams are in the 2 kg bag?", ["gram"]),
        ("What does it weigh in kg?", ["kilogram"]),
        ("How long is it in m?", ["metre"]),
        ("How many million dollars is $5 more than two euros?", ["dollar"]),
        ("Who scored in the second quarter, and what's Tom's try?", []),
    ],
)
def test_units_that_a_question_names(question, names):
    assert [found.name for found in find_unit_names(question)] == names


@pytest.mark.parametrize(
    ("value", "unit", "written"),
    [
        ("72500000", "USD", "$72.5 million"),
        ("1034.56", "USD", "$1,034.56"),
        ("-899.5", "EUR", "-€899.50"),
        ("12345678", "CHF", "CHF 12,345,678"),
        ("12.50", "percent", "12.5%"),
        ("85", "minute", "85 minutes"),
        ("1", "foot", "1 foot"),
        ("2", "business_day", "2 business days"),
        ("4.54", "kilogram", "4.54 kg"),
        ("1200", "", "1,200"),
    ],
)
def test_display(value, unit, written):
    assert display_quantity(Decimal(value), unit) == written


def test_display_names_an_unknown_unit():
    with pytest.raises(ValueError, match="'furlong' is not"):
        display_quantity(Decimal(1), "furlong")


@quick
@given(
    st.integers(-(10**9), 10**9),
    st.integers(-4, 8),
    st.sampled_from(["", "USD", "GBP", "MYR", "percent", "minute", "kilogram", "gigabyte", "square_metre"]),
)
def test_a_displayed_quantity_reads_back_exactly(digits, power, unit):
    value = Decimal(digits).scaleb(power)
    [number] = find_numbers(display_quantity(value, unit))
    assert (number.value, number.unit) == (value, unit)


@given(st.lists(st.text("ab.", min_size=1, max_size=4), min_size=1), st.text("ab.", max_size=5))
def test_a_pattern_for_words_matches_the_longest(words, text):
    found = re.match(any_of(words), text)
    assert (found and found[0]) == max(filter(text.startswith, words), key=len, default=None)
