"""The poster's design: its heads, its derivations, its rule for answering, and the command for its rows."""

import json
from types import SimpleNamespace

import datasets
import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from tiny import make_tokenizer
from transformers import pipeline

from benchmarks import poster, runs
from modeling_ernie.data.records import Answer, Question
from modeling_ernie.modeling_ernie_drop import ErnieDropForQuestionAnswering
from modeling_ernie.poster import PosterDecoder, PosterHeads
from modeling_ernie.processing_ernie_drop import ErnieDropProcessor, collate
from modeling_ernie.text_tokens import Feature
from modeling_ernie.training.poster_derivations import PosterDeriver
from modeling_ernie.training.run import main

CONTEXT = "Labor won 47 seats and Reform 12. Green carried the town in 1990 after 25 years."
OPERATIONS = ("span", "tally", "question_span", "signed_sum")
EXAMPLES = (
    ("Who carried the town?", "Green", "span"),
    ("How many people won?", "2", "tally"),
    ("How many more seats did Labor win than Reform?", "35", "signed_sum"),
)


def tokenize(question):
    processor = ErnieDropProcessor(make_tokenizer())
    passage = processor.passage(CONTEXT)
    return passage, processor.question(question, passage)


def derive(gold, kind, question="How many?", operations=OPERATIONS):
    passage, tokens = tokenize(question)
    asked = Question("q", question, (Answer((gold,), kind),))
    return passage, PosterDeriver(passage, operations).derive(asked, tokens)


def signed_terms(gold, kind):
    passage, derivations = derive(gold, kind)
    return [
        [(0, 1, -1)[sign] * passage.numbers[token].value for _, sign, token in derivation[2:]]
        for derivation in derivations
        if derivation[:2] == [("operation", 3), ("unsigned",)]
    ]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "questions.jsonl"
    rows = ({"question": question, "context": CONTEXT, "answer": gold} for question, gold, _ in EXAMPLES)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return str(path)


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Runs `run_drop.py` in this process, on the CPU."""
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setenv("ACCELERATE_USE_CPU", "true")
    yield main
    AcceleratorState._reset_state(reset_partial_state=True)


def test_one_command_trains_every_row_and_reuses_the_finished(
    tiny_encoder, table, train, tmp_path, monkeypatch, capsys
):
    started = []

    def in_this_process(command):
        started.append(command)
        train(command[2:])
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr(runs, "subprocess", SimpleNamespace(run=in_this_process))
    words = ["--train_file", table, "--validation_file", table, "--output_dir", str(tmp_path)]
    words += ["--model_name_or_path", str(tiny_encoder), "--max_train_steps", "1"]
    poster.main(words)
    assert "13.8 / 14.3" in capsys.readouterr().out

    expected = {
        "span": ["span"],
        "count": ["span", "tally"],
        "count_question_span": ["span", "tally", "question_span"],
        "count_add_subtract": ["span", "tally", "signed_sum"],
        "number_values": ["span", "tally", "signed_sum"],
    }
    for row, operations in expected.items():
        qa = pipeline("drop-qa", model=str(tmp_path / row))
        config = qa.model.config
        assert (config.design, list(config.operations), config.read_once) == ("poster", operations, False)
        assert config.number_values == (row == "number_values")
        saved = json.loads((tmp_path / row / "answers.jsonl").read_text().splitlines()[0])
        answer = qa(question=saved["question"], context=CONTEXT)
        assert answer["operation"] in operations
        assert answer["spans"] == saved["spans"]

    (tmp_path / "count" / "flags.json").unlink()
    poster.main(words)
    assert len(started) == 6
    with pytest.raises(SystemExit, match="other flags"):
        poster.main([*words, "--seed", "1"])


def test_findings_are_differences_between_rows():
    assert poster.difference(poster.POSTER, "count", "span", "number") == "+3.9 / +3.7"
    assert poster.difference(poster.POSTER, "number_values", "count_add_subtract", "number") is None


def test_a_tiny_model_overfits_a_span_a_count_and_a_subtraction(tiny_encoder, table, train, tmp_path):
    words = ["--preset", "poster", "--model_name_or_path", str(tiny_encoder), "--train_file", table]
    train(
        [*words, "--output_dir", str(tmp_path / "run"), "--max_train_steps", "60", "--learning_rate", "2e-3"]
    )
    qa = pipeline("drop-qa", model=str(tmp_path / "run"))
    for question, gold, operation in EXAMPLES:
        answer = qa(question=question, context=CONTEXT)
        assert (answer["answer"], answer["operation"]) == (gold, operation)
    assert qa(question=EXAMPLES[2][0], context="No seats were won.")["operation"] in OPERATIONS


@pytest.mark.parametrize(
    ("chances", "operation"),
    [
        ((0.51, 0.48, 0.005, 0.005), "span"),
        # The span is the likeliest single choice, yet its head says that there is none.
        ((0.45, 0.3, 0.05, 0.2), "tally"),
        ((0.45, 0.2, 0.05, 0.3), "signed_sum"),
    ],
)
def test_the_span_answers_unless_its_head_says_there_is_none(chances, operation):
    decoder = PosterDecoder({"operation_logits": np.log(chances)}, OPERATIONS, *tokenize("How many?"))
    assert [name for _, name in decoder.likely_operations()] == [operation]


def test_the_selector_has_no_say_in_whether_there_is_a_span():
    torch.manual_seed(0)
    heads, tokens = PosterHeads(8, OPERATIONS, False), torch.ones(5, len(Feature), dtype=torch.long)
    inputs = (tokens, torch.randn(1, 5, 8), tokens[None], torch.randn(1, 7, 8), None)
    before = heads(*inputs)["operation_logits"].softmax(-1)[0]
    heads.selector[-1].bias.data[2] += 50
    after = heads(*inputs)["operation_logits"].softmax(-1)[0]
    assert after.tolist() == pytest.approx([before[0].item(), 0, 0, 1 - before[0].item()], abs=1e-6)


@pytest.mark.parametrize(
    ("gold", "kind", "terms"),
    [
        ("35", "number", [[47, -12]]),
        ("59", "number", [[47, 12]]),
        ("1965", "date", [[1990, -25]]),
        ("94", "number", []),
        ("0", "number", []),
        ("-35", "number", []),
        ("4 May 1965", "date", []),
    ],
)
def test_signs_are_searched_for_numbers_and_dates(gold, kind, terms):
    assert signed_terms(gold, kind) == terms


def decode(chances, context=CONTEXT, question="How many?"):
    """`chances` has some numbers' chances of being unused, added and subtracted. The selector wants a sum."""
    processor = ErnieDropProcessor(make_tokenizer())
    passage = processor.passage(context)
    signs = np.ones((3, len(passage)))
    for token, number in passage.numbers.items():
        signs[:, token] = chances.get(number.value, (0.98, 0.01, 0.01))
    scores = {
        "operation_logits": np.log([0.1, 0.2, 0.1, 0.6]),
        "sign_logits": np.log(signs),
        "tally_logits": np.eye(10)[3],
    }
    decoder = PosterDecoder(scores, OPERATIONS, passage, processor.question(question, passage))
    return decoder.best(1)[0].result.spans


@pytest.mark.parametrize(
    ("chances", "answer"),
    [
        ({47: (0.7, 0.25, 0.05), 12: (0.7, 0.05, 0.25)}, "35"),
        ({47: (0.1, 0.8, 0.1), 12: (0.7, 0.25, 0.05)}, "59"),
        ({47: (0.1, 0.8, 0.1), 12: (0.1, 0.1, 0.8), 25: (0.4, 0.5, 0.1)}, "35"),
        ({47: (0.1, 0.5, 0.4), 12: (0.1, 0.5, 0.4)}, "35"),
    ],
    ids=["none likely", "one likely", "three likely", "either order"],
)
def test_add_subtract_answers_with_two_numbers(chances, answer):
    assert decode(chances) == (answer,)


def test_a_passage_without_two_numbers_is_left_to_the_other_heads():
    assert decode({}, "Labor won 47 seats.") == ("3",)


def test_a_count_needs_no_head_for_the_questions_thresholds():
    assert decode({}, "Labor won 47 seats.", "How many won over 20 in 1990?") == ("3",)


def test_a_new_sign_head_leaves_most_numbers_unused(tiny_encoder):
    torch.manual_seed(0)
    settings = {"operations": OPERATIONS, "design": "poster", "read_once": False}
    model = ErnieDropForQuestionAnswering.from_encoder(str(tiny_encoder), make_tokenizer(), **settings)
    passage, question = tokenize("How many?")
    signs = model(**collate([passage.table], [question.table], [0])).sign_logits[0].softmax(0)
    assert signs[0, list(passage.numbers)].min() > 0.75


def test_a_span_of_the_passage_comes_before_the_other_heads():
    _, derivations = derive("47", "number")
    assert [derivation[0] for derivation in derivations] == [("operation", 0)]


def test_each_head_derives_only_where_it_is_switched_on():
    assert derive("2", "number")[1] == [[("operation", 1), ("tally", 2)]]
    assert derive("2", "number", operations=("span",))[1] == []
    assert derive("farm", "span", "Town or farm?")[1] == [[("operation", 2), ("question_span", 0, 2, 2)]]
    assert derive("farm", "span", "Town or farm?", ("span", "tally"))[1] == []
