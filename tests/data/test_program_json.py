import json
from dataclasses import asdict

import pytest
from mentions import program

from modeling_ernie.data.program_json import read_program, write_passages
from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.program_choices import Bound, Operand, Program, RowFilter
from modeling_ernie.text_passage import Place

GAME = Passage("game", "Ana kicked a 45-yard goal.", ())
RECORD = json.loads(json.dumps(asdict(program(GAME.context, "number", "45"))))


def ask(kind, *spans, program=None):
    return Question("q", "What?", (Answer(spans, kind),), program)


def test_written_passages_are_read_back_even_where_ids_repeat(tmp_path):
    cell, asked = Place("context", 0, 4), Place("question", 0, 4)
    operand = Operand((cell,), "largest", asked, RowFilter("with", cell))
    full = Program("number", (operand,), (cell,), (Bound(">", asked, 0),), "/million", 0, asked)
    questions = [
        ask("date", date)
        for date in ("1990", "May 1990", "2 May", "44 BC", "15 March 44 BC", "2 May 1990 14:30")
    ]
    questions += [ask("span", "a"), ask("spans", "a", "b"), ask("boolean", "no"), ask("time", "14:30")]
    questions += [ask("none"), ask("none", program=Program("none")), ask("number", "4", program=full)]
    passages = [Passage("same", "Café\t“Ωμέγα”\n", tuple(questions))] * 2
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
