"""The kiln logs, and the command that teaches them."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from tiny import make_tokenizer

from benchmarks import own_data, runs
from modeling_ernie.data.readers import read_passages
from modeling_ernie.processing_ernie_drop import ErnieDropProcessor
from modeling_ernie.program_operations import DEFAULT_OPERATIONS
from modeling_ernie.training.derivations import Deriver

OPERATION_OF_TERM = {
    "toll": "difference",
    "shard count": "sum",
    "lean": "difference",
    "feed": "difference",
    "sleep": "days_between",
    "waker": "span",
}


def test_the_tables_share_no_passage():
    train, test = (read_passages(own_data.TABLES / name) for name in ("train.csv", "test.csv"))
    assert (len(train), len(test)) == (40, 20)
    assert not {passage.context for passage in train} & {passage.context for passage in test}


@pytest.mark.parametrize("name", ["train.csv", "test.csv"])
def test_each_answer_follows_from_the_operation_of_its_term(name):
    processor = ErnieDropProcessor(make_tokenizer())
    for passage in read_passages(own_data.TABLES / name):
        tokens = processor.passage(passage.context)
        deriver = Deriver(tokens, DEFAULT_OPERATIONS)
        for term, operation in OPERATION_OF_TERM.items():
            [question] = [question for question in passage.questions if term in question.text]
            derivations = deriver.derive(question, processor.question(question.text, tokens))
            chosen = ("operation", DEFAULT_OPERATIONS.index(operation))
            assert any(chosen in derivation for derivation in derivations), (term, passage.context)


def test_training_never_sees_the_test_table(tmp_path, monkeypatch, capsys):
    commands = []

    def pretend(command):
        commands.append(" ".join(command))
        folder = Path(command[command.index("--output_dir") + 1])
        folder.mkdir()
        (folder / "model.safetensors").touch()
        f1 = 60.0 if str(tmp_path / "model") in command else 20.0
        results = {
            "train": {"questions": 240, "without_derivation": 0, "steps": 60, "seconds": 1.0},
            "validation": {"exact_match": 10.0, "f1": f1, "count": 120, "official": True},
        }
        (folder / "all_results.json").write_text(json.dumps(results))
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr(runs, "subprocess", SimpleNamespace(run=pretend))
    (tmp_path / "dev.json").touch()
    own_data.main(["--drop_file", str(tmp_path / "dev.json"), "--output_dir", str(tmp_path), "--seed", "1"])
    [training] = [command for command in commands if "--eval_only" not in command]
    assert "train.csv" in training and "--seed 1" in training and "--validation_file" not in training
    assert len(commands) == 5
    assert capsys.readouterr().out.count("10.0 / 20.0  10.0 / 60.0         +40.0") == 2
