import json
import random
from dataclasses import asdict, replace

import pytest
from mentions import program
from worked_examples import ELECTION, GAME, ask

from modeling_ernie.data.program_json import read_program, write_passages
from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from recipe.generators.passages import generate_passage

RECORD = json.loads(json.dumps(asdict(program(GAME.context, "number", "45"))))


def test_written_passages_are_read_back_even_where_ids_repeat(tmp_path):
    rng = random.Random(0)
    dates = [ask("When?", "date", date) for date in ("1990", "May 1990", "2 May", "44 BC", "15 March 44 BC")]
    answered = replace(ELECTION, questions=ELECTION.questions[:-1])
    passages = [answered, answered, Passage("dates", "Café “Ωμέγα”", tuple(dates))]
    passages += [generate_passage(rng, 14) for _ in range(10)]
    write_passages(passages, tmp_path / "train.json")
    read = read_passages(tmp_path / "train.json")
    assert [(each.context, each.questions) for each in read] == [
        (each.context, each.questions) for each in passages
    ]
    assert [file.name for file in tmp_path.iterdir()] == ["train.json"]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def failing():
        yield GAME
        raise OSError("the source is gone")

    path = tmp_path / "train.json"
    path.write_text("earlier")
    with pytest.raises(OSError, match="gone"):
        write_passages(failing(), path)
    assert path.read_text() == "earlier"


def test_a_program_is_optional():
    assert read_program(None, "question 7") is None
    assert read_program(RECORD, "question 7") == program(GAME.context, "number", "45")


@pytest.mark.parametrize(
    "record",
    [
        "sum",
        {},
        RECORD | {"operands": [{}]},
        RECORD | {"spans": [{"start": 1}]},
        RECORD | {"operation": "guess"},
        RECORD | {"operation": "sum"},
        RECORD | {"scale": "/dozen"},
        RECORD | {"operands": [RECORD["operands"][0] | {"pick": "best"}]},
        RECORD | {"bounds": [{"relation": "~", "limit": RECORD["operands"][0]["items"][0]}]},
    ],
)
def test_a_malformed_program_is_named(record):
    with pytest.raises(ValueError, match="the program of question 7 is malformed"):
        read_program(record, "question 7")
