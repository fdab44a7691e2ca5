import math
import random

import pytest
import torch
from safetensors.torch import load_file
from tiny import encoder_config, make_tokenizer
from transformers import AutoModel

from modeling_ernie.net_second_look import Request, SecondLook, reread
from modeling_ernie.rereading import NO_EVIDENCE, Verdict, make_pair
from modeling_ernie.text_excerpts import CutPassage, read_words
from modeling_ernie.text_layout import read_layout
from modeling_ernie.training.second_look import WEIGHTS_FILE, Example, Leg, TargetMaker, Trainer, start_from

BACKEND = make_tokenizer().backend_tokenizer
TEXT = "The green party won 12 seats. Labor had 7 seats. The farm opened in March."
TABLE = "| party | seats |\n|---|---|\n| green party | 12 |\n| labor | 7 |"


def place(quote, text=TEXT):
    return text.index(quote), text.index(quote) + len(quote)


def cut(text):
    return CutPassage(BACKEND, read_layout(text))


def make_encoder():
    torch.manual_seed(0)
    return AutoModel.from_config(encoder_config()).eval()


def read(*requests):
    encoder = make_encoder()
    return reread(start_from(encoder), encoder.get_input_embeddings().weight, BACKEND, requests)


def make_trainer(folder):
    encoder = make_encoder()
    return Trainer(start_from(encoder), encoder.get_input_embeddings().weight, BACKEND, folder)


LOOK_UP = Example("who had 7 seats", TEXT, Verdict.ANSWERABLE, (place("Labor"),), place("Labor"))
EXAMPLES = [
    LOOK_UP,
    Example("did the farm win", TEXT, Verdict.NO),
    Example("who kicked the goal", TEXT, Verdict.UNANSWERABLE),
    Example("how many seats in total", TEXT, Verdict.ANSWERABLE, (place("12"), place("7"))),
]


def test_it_starts_as_the_encoder_without_its_word_embeddings():
    encoder, passage = make_encoder(), cut(TEXT)
    second_look = start_from(encoder)
    pair = make_pair(BACKEND, read_words(BACKEND, "who won"), passage, list(range(len(passage.words.ids))))
    [scores] = second_look(encoder.get_input_embeddings().weight, [pair])
    states = encoder(pair.rows[None, :, 0], token_type_ids=pair.rows[None, :, 1]).last_hidden_state[0]
    expected = second_look.token_head(states[pair.excerpt])[:, -1]
    torch.testing.assert_close(scores.evidence, expected, atol=1e-4, rtol=0)
    assert not any("word" in name or "pooler" in name for name in second_look.state_dict())


def test_a_rereading_does_not_depend_on_its_batch():
    request = Request("who won", cut(TEXT), [place("green")])
    [alone] = read(request)
    together = read(*[Request("how many seats had labor", cut(TABLE))] * 9, request)[-1]
    assert together.verdict == pytest.approx(alone.verdict, abs=1e-4)
    assert together.span_log_prob(*place("green")) == pytest.approx(
        alone.span_log_prob(*place("green")), abs=1e-4
    )


def test_what_is_outside_the_excerpt_has_no_score():
    [rereading] = read(Request("when", cut(TEXT), [place("March")], budget=6))
    assert rereading.span_log_prob(*place("March")) < 0
    assert rereading.span_log_prob(*place("green")) is None
    assert rereading.evidence_logit(*place("green")) is None
    assert rereading.overlap(*place("green")) == 0
    assert rereading.missed_evidence([place("The farm opened in March.")]) == NO_EVIDENCE
    assert rereading.missed_evidence([place("The farm opened in")]) == rereading.evidence_logit(
        *place("March.")
    )


def test_best_spans_are_whole_words_of_one_cell():
    [rereading] = read(Request("who won", cut(TABLE)))
    spans = rereading.best_spans(100)
    assert {TABLE[start:end] for _, start, end in spans} == {
        "party",
        "seats",
        "green",
        "green party",
        "12",
        "labor",
        "7",
    }
    assert spans == sorted(spans, reverse=True)
    assert all(log_prob == rereading.span_log_prob(start, end) for log_prob, start, end in spans)


def test_overlap_is_the_expected_word_f1():
    [rereading] = read(Request("who won", cut("green party")))
    green, both = (math.exp(rereading.span_log_prob(0, end)) for end in (5, 11))
    assert rereading.overlap(0, 5) == pytest.approx(green + both * 2 / 3)


def test_an_empty_passage_has_no_answer():
    [rereading] = read(Request("who won", cut("")))
    assert (rereading.null, rereading.best_spans(3)) == (0, [])


def test_a_question_that_is_too_long_is_an_error():
    with pytest.raises(ValueError, match="the limit is 512"):
        read(Request("who " * 600, cut(TEXT)))


def test_an_example_is_unanswerable_only_if_its_answer_is_gone():
    make_target, rng = TargetMaker(BACKEND), random.Random(0)
    targets = [make_target(LOOK_UP, 128, rng) for _ in range(60)]
    assert {target.verdict for target in targets} == {Verdict.ANSWERABLE, Verdict.UNANSWERABLE}
    for target in targets:
        ids = target.pair.rows[target.pair.excerpt, 0].tolist()
        labor = BACKEND.token_to_id("labor")
        assert target.span == ((1 + ids.index(labor),) * 2 if labor in ids else (0, 0))
    repeated = Example("what did labor have", TEXT, Verdict.ANSWERABLE, (place("seats"),), place("seats"))
    assert {make_target(repeated, 128, rng).verdict for _ in range(60)} == {Verdict.ANSWERABLE}


def test_training_learns_every_output(tmp_path, monkeypatch):
    monkeypatch.setattr("modeling_ernie.training.second_look.PEAK_RATE", 5e-3)
    trainer = make_trainer(tmp_path)
    trainer.train([(EXAMPLES, 1)], Leg(120, 0.1, (128, 128), tokens_per_step=100))
    second_look = SecondLook(encoder_config())
    second_look.load_state_dict(load_file(tmp_path / WEIGHTS_FILE))
    requests = [Request(example.question, cut(TEXT)) for example in EXAMPLES]
    look_up, _, unanswerable, total = readings = reread(
        second_look, trainer.word_embeddings, BACKEND, requests
    )
    for reading, example in zip(readings, EXAMPLES, strict=True):
        assert reading.verdict[example.verdict] == max(reading.verdict)
    assert look_up.best_spans(1)[0][1:] == place("Labor")
    assert unanswerable.null > unanswerable.best_spans(1)[0][0]
    assert total.evidence_logit(*place("7")) > 0 > total.missed_evidence([place("12"), place("7")])


def test_a_resumed_run_equals_one_that_never_stopped(tmp_path):
    legs = [Leg(2, 0.8, (8, 30), tokens_per_step=60), Leg(4, 0.2, (8, 30), tokens_per_step=60)]
    steady = make_trainer(tmp_path / "steady")
    for leg in legs:
        steady.train([(EXAMPLES, 1)], leg)
        resumed = make_trainer(tmp_path / "resumed")
        resumed.train([(EXAMPLES, 1)], leg)
    torch.testing.assert_close(resumed.second_look.state_dict(), steady.second_look.state_dict())
    assert (resumed.step, resumed.tokens, resumed.seen) == (4, steady.tokens, steady.seen)


def test_training_needs_examples(tmp_path):
    with pytest.raises(ValueError, match="no examples"):
        make_trainer(tmp_path).train([([], 1)], Leg(1, 0, (8, 8)))
