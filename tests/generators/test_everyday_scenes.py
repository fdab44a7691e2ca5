import contextlib
import re
from random import Random

import pytest

from modeling_ernie.program_errors import Refusal
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text
from recipe.generators.everyday import Scene, Telling, generate_everyday, read_scenes

LEFT_OVER = re.compile(r"[<>{}\[\]`~\\]|\([^)]*/")


def test_passages_follow_the_seed_and_have_three_to_eight_questions():
    passages = [generate_everyday(Random(seed)) for seed in range(30)]
    assert passages[0] == generate_everyday(Random(0))
    assert len({passage.context for passage in passages}) == 30
    assert all(3 <= len(passage.questions) <= 8 for passage in passages)


@pytest.mark.parametrize("scene", read_scenes(), ids=lambda scene: scene.name)
def test_every_line_of_a_scene_can_be_asked_and_leaves_no_markup(scene):
    rng, asked = Random(0), set()
    for telling in (Telling(scene, rng) for _ in range(25)):
        assert not LEFT_OVER.search(telling.text.string)
        for line in scene.questions:
            with contextlib.suppress(ValueError):
                assert not LEFT_OVER.search(telling.ask(line).text)
                asked.add(line)
    assert asked == set(scene.questions)


def telling():
    draws = ["a=int 7 7", "b=int 9 9"]
    return Telling(Scene("fares", draws, ["> <x:Ana> paid $<a> and <y:Ben> paid €<b>."]), Random(0))


def test_an_owner_is_the_picked_items():
    question = telling().ask("Q Who? | owner | last: <a>; <b> | = <x>; <y>")
    assert question.answers[0].spans == ("Ben",)


def test_unlike_currencies_are_a_sum_that_the_executor_refuses():
    told = telling()
    question = told.ask("Q Total? | refused sum | <a> | <b>")
    assert (question.program.operation, question.answers[0].type) == ("sum", "none")
    with pytest.raises(Refusal, match="unlike units"):
        execute(question.program, told.text, Text(question.text))
