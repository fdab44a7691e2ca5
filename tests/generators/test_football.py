from collections import Counter
from random import Random

import pytest

from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text
from recipe.generators.football import ask_about_game, generate_game, read_games
from recipe.generators.football.descriptions import FIELD_GOAL, HALVES, THROW, TOUCHDOWN, Description

REPORT = (
    "The Owls hosted the Miners. In the first quarter, Ian Holt kicked a 23-yard field goal, but Sam Ortega "
    "threw a 4-yard TD pass to Leon Webb. Holt later hit from 41 yards, and Omar Tate recovered a fumble "
    "for a touchdown. The Owls won 13-7."
)
LABELS = """# drop owls
T Owls; Tulsa | Miners
F 23 | fg | 1 | 1 | Ian Holt
F a {4}-yard | pass | 1 | 2 | Leon Webb | Sam Ortega
F 41 | fg | ? | 1 | Ian Holt
F touchdown | fum | ? | 1 | Omar Tate
S 13 | 7 | 1

# drop absent
T Wolves | Knights
"""


def read(tmp_path, labels=LABELS):
    path = tmp_path / "games.txt"
    path.write_text(labels, encoding="utf-8")
    return read_games(path, {"drop owls": REPORT})


def test_labels_are_read_and_games_without_a_passage_are_skipped(tmp_path):
    (game,) = read(tmp_path)
    assert game.teams == (("Owls",), ("Miners",))
    assert [(play.yards, play.quarter, play.team) for play in game.plays] == [
        (23, 1, 0),
        (4, 1, 1),
        (41, None, 0),
        (None, None, 0),
    ]
    assert (game.quote(game.final.high), game.quote(game.final.low), game.final.leader) == ("13", "7", 0)


@pytest.mark.parametrize(
    ("good", "bad", "reason"),
    [
        ("F 23 | fg", "F 24 | fg", ":3: '24' is not in the text"),
        ("F 23 | fg", "F 23 | punt", ":3: unknown kind"),
        ("F 23 | fg | 1", "F 23 | fg | 6", ":3: the quarter"),
        ("Omar Tate", "Omar Tait", ":6: 'Omar Tait' is not in the text"),
        ("S 13 | 7", "S 7 | 13", ":7: the winner"),
        (" | Miners", "", ":2: a T line"),
    ],
)
def test_a_bad_label_is_reported_with_its_line(tmp_path, good, bad, reason):
    with pytest.raises(ValueError, match=reason):
        read(tmp_path, LABELS.replace(good, bad))


def test_a_description_selects_nothing_when_the_facts_leave_doubt(tmp_path):
    (game,) = read(tmp_path)
    assert [play.yards for play in Description(FIELD_GOAL, player="Ian Holt").select(game)] == [23, 41]
    assert len(Description(THROW, period=HALVES[0]).select(game)) == 1
    assert Description(FIELD_GOAL, period=HALVES[0]).select(game) is None
    assert Description(TOUCHDOWN, player="Sam Ortega").select(game) is None


def test_answers_agree_with_the_report(tmp_path):
    (game,) = read(tmp_path)
    answers = {question.text: question.answers[0].spans for question in ask_about_game(game, Random(0), 1500)}
    assert answers["How many yards was the longest field goal?"] == ("41",)
    assert answers["How many field goals did Holt kick?"] == ("2",)
    assert answers["How many points did the Owls win by?"] == ("6",)
    assert answers["Who kicked the longest field goal?"] == ("Ian Holt",)
    # One touchdown has no yardage, so none is known to be the longest.
    assert "How many yards was the longest touchdown?" not in answers


def test_the_same_seed_gives_the_same_game_and_questions():
    def draw(seed):
        rng = Random(seed)
        game = generate_game(rng)
        return game, ask_about_game(game, rng, 20)

    assert draw(3) == draw(3)
    assert draw(3) != draw(4)


def test_invented_reports_state_their_facts():
    rng = Random(1)
    for game in (generate_game(rng) for _ in range(40)):
        assert not set(game.context) & set("<>[]$|*/")
        numbers = {number.start: number.value for number in Text(game.context).numbers}
        for play in game.plays:
            assert numbers.get(play.anchor.start) == play.yards
            assert game.mentions(play.scorer)


def test_every_program_executes_to_its_answer():
    rng, operations = Random(2), Counter()
    for game in (generate_game(rng) for _ in range(20)):
        context = Text(game.context)
        questions = ask_about_game(game, rng, 25)
        assert len({question.text for question in questions}) == len(questions) == 25
        for question in questions:
            assert not set(question.text) & set("{}[]$|()")
            assert execute(question.program, context, Text(question.text)).spans == question.answers[0].spans
            operations[question.program.operation] += 1
    assert {"count", "number", "difference", "total", "owner", "owners", "spans", "more_items"} <= set(
        operations
    )
