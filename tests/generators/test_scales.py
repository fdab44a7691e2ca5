import random

from modeling_ernie.data.notation import parse_question
from modeling_ernie.text_passage import Text
from recipe.generators.scales import in_scale

CONTEXT = Text("The bridge cost $450 million and the road $300 million. It has 4 lanes.")


def test_a_large_amount_is_asked_for_in_a_scale():
    question = parse_question("What did both cost? | sum | 450 | 300 | -> 750000000", CONTEXT)
    scaled = in_scale(question, CONTEXT, random.Random(0))
    assert "millions" in scaled.text
    assert scaled.answers[0].spans == ("750",)


def test_a_small_amount_is_left_alone():
    question = parse_question("How many lanes? | number | 4 | -> 4", CONTEXT)
    assert in_scale(question, CONTEXT, random.Random(0)) is question
