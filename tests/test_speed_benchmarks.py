"""What makes the timings fair. Nothing here is timed."""

import itertools
from types import SimpleNamespace

import pytest
import torch
from tiny import encoder_config, make_tokenizer
from transformers import AutoModelForQuestionAnswering

from benchmarks import harness, peers, plot, retrieving, serving, speed
from benchmarks.samples import distinct_stream
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.evaluation.official import score_answer

QUESTIONS = tuple(Question("", f"Who won {number}?", (Answer(("Labor",), "span"),)) for number in range(4))
PASSAGES = [Passage("", f"Labor won {number} seats. " * (1 + number), QUESTIONS) for number in range(20)]
SIZES = {speed.LISTED: 4, speed.SINGLE: 2, speed.MANY: 2}


def test_the_exported_peer_scores_as_its_model_does_despite_padding(tmp_path, monkeypatch):
    torch.manual_seed(0)
    AutoModelForQuestionAnswering.from_config(encoder_config("distilbert")).save_pretrained(tmp_path)
    make_tokenizer().save_pretrained(tmp_path)
    monkeypatch.setattr("benchmarks.onnx_export.cached_assets_path", lambda *_: tmp_path)
    exported, plain = peers.Fastest(str(tmp_path)), peers.Bert("cpu", str(tmp_path))
    ids, mask = torch.randint(5, 60, (2, 40)), torch.ones(2, 40, dtype=torch.long)
    mask[1, 10:] = 0
    found, expected = exported.logits(ids, mask)[1, :, :10], plain.logits(ids[1:, :10], mask[1:, :10])[0]
    assert 0 < (found - expected).abs().mean() < 0.1 * expected.std()


def test_a_peer_finds_the_best_span_in_any_window(tiny_encoder):
    class Finder(peers.Peer):
        def logits(self, ids, mask):
            return torch.stack([ids == self.tokenizer.vocab[mark] for mark in "[]"], 1).float()

    examples = [(QUESTIONS[0], "a " * before + "[b c] d") for before in (900, 3)]
    assert [answer["spans"] for answer in Finder(str(tiny_encoder)).answer(examples)] == [["[b c]"]] * 2


def test_no_passage_is_in_two_rounds_or_two_kinds_of_work():
    rounds = speed.draw_rounds(PASSAGES, SIZES, 2, seed=0)
    assert [list(map(len, works.values())) for works in rounds] == [[4, 2, 8]] * 2
    assert len({context for works in rounds for work in works.values() for _, context in work}) == 16
    with pytest.raises(ValueError, match="need 24 passages, not 20"):
        speed.draw_rounds(PASSAGES, SIZES, 3, seed=0)


def test_ratios_come_from_within_rounds_and_can_be_plotted():
    answers = {speed.ERNIE: [{"spans": ["Labor"]}], peers.FASTEST: [{"spans": ["seats"]}]}
    rounds = [
        speed.Round([(QUESTIONS[0], "")], {speed.ERNIE: ours, peers.FASTEST: peer, peers.BERT: 50}, answers)
        for ours, peer in ((1, 3), (2, 20), (4, 8))
    ]
    figures = speed.figures(rounds, score_answer)
    assert figures["systems"][peers.FASTEST] == {
        "questions_per_second": 1 / 8,
        "times_ernies_time": 3,
        "f1": 0,
    }
    axes = plot.draw({"hardware": "", "sets": {"drop": {speed.MANY: figures}}}).axes[0]
    assert axes.texts[0].get_text() == "Ernie\nF1 100.0, 0.5/s"


def test_systems_swap_places_each_turn():
    clock = itertools.count()
    calls = dict.fromkeys("ab", lambda: next(clock))
    assert [harness.in_turn(calls, turn)[1] for turn in (0, 1)] == [{"a": 0, "b": 1}, {"a": 3, "b": 2}]


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_float32_turns_int8_off(tiny_model, dtype):
    qa = harness.load_ernie(SimpleNamespace(model=str(tiny_model), device="cpu", dtype=dtype))
    assert (qa.model.dtype, qa.answerer.int8) == (torch.float32, dtype == "int8")


def test_a_long_context_is_asked_only_about_whole_passages():
    text, whole = retrieving.long_context(PASSAGES, 100)
    assert len(text) == 100 and whole == PASSAGES[:2]
    with pytest.raises(ValueError, match="not 250,000"):
        retrieving.long_context(PASSAGES, 250_000)


def test_retrieved_chunks_are_the_questions_own_and_those_most_like_it():
    alike = [f"{count} seats" for count in range(4)]
    chunks = retrieving.retrieve((Question("", "How many seats?"), "own"), ["-", "own", *alike])
    assert chunks == [*alike, "own"]


def test_a_round_of_serving_never_continues_a_passage(monkeypatch):
    def ask_twice(port, examples, lock, deadline):
        return [serving.Exchange(*next(examples), None, 0) for _ in range(2)]

    monkeypatch.setattr(serving, "keep_asking", ask_twice)
    stream = distinct_stream(PASSAGES)
    first, second = ({each.example["context"] for each in serving.load(0, stream, 1, 0)} for _ in range(2))
    assert first and second and not first & second
