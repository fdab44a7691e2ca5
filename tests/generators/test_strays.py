import random

import pytest

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Passage
from modeling_ernie.text_passage import Text
from recipe.generators.strays import stray_question

HARVEST = "The farm harvested 40 tonnes of wheat, for a total of $9,000."
CONCERT = Passage("concert-1", "Tickets for the evening concert are $12, and doors close early.", ())


def harvest(question):
    return Passage("harvest-1", HARVEST, (parse_question(f"{question} | number | 40", Text(HARVEST)),))


def test_a_question_about_another_subject_has_no_answer():
    stray = stray_question(CONCERT, harvest("tonnes of wheat?"), random.Random(0))
    assert (stray.text, stray.program.operation, stray.answers[0].spans) == ("tonnes of wheat?", "none", ())


@pytest.mark.parametrize(
    ("passage", "question"), [(CONCERT, "What is the total?"), (harvest("x"), "tonnes of wheat?")]
)
def test_a_question_that_may_fit_is_not_drawn(passage, question):
    assert stray_question(passage, harvest(question), random.Random(0)) is None
