import pytest

from modeling_ernie.data.notation import parse_question
from modeling_ernie.text_passage import Text


@pytest.mark.parametrize(
    ("speed", "unit", "answer"),
    [
        ("20 mph", "km/h", "32.19"),
        ("10 m/s", "km/h", "36"),
        ("90 km/h", "m/s", "25"),
        ("10 knots", "km/h", "18.52"),
        ("100 kph", "mph", "62.14"),
        ("30 miles per hour", "knots", "26.07"),
    ],
)
def test_speeds_convert(speed, unit, answer):
    line = f"What is the speed in {unit}? | number in {unit} | {speed.split()[0]}"
    assert parse_question(line, Text(f"The wind blew at {speed}.")).answers[0].spans == (answer,)
