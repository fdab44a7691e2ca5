"""The second look and the judge within the pipeline, whatever their weights are."""

import pytest
import torch
from mentions import program
from tiny import encoder_config, make_tokenizer
from transformers import AutoModel, pipeline

from modeling_ernie import ErnieDropConfig, ErnieDropForQuestionAnswering
from modeling_ernie.checkpoint_weights import stored_as
from modeling_ernie.decoding import Decoder
from modeling_ernie.judging import places_to_reread, ranking
from modeling_ernie.net_judge import CLUES

EXAMPLES = [
    {"question": "Who won?", "context": "Labor carried 40 seats, Reform 12."},
    {"question": "Is it green?", "context": "party,seats\nLabor,40\nGreen,12\n"},
    {"question": "When?", "context": "The farm opened. " * 200 + "It was 3 May 1990."},
    {"question": "?", "context": "..."},
]


@pytest.fixture
def model():
    torch.manual_seed(0)
    config = ErnieDropConfig(encoder_config(), head_size=16, special_token_ids=[2, 3, 0], second_look=True)
    model = ErnieDropForQuestionAnswering(config).eval()
    torch.nn.init.normal_(model.judge.clues.weight)
    with torch.no_grad():  # An unsure span is re-read; a calculation never is.
        model.heads.selector.bias[config.operations.index("span")] = 9
    return model


def make_pipeline(model, **options):
    return pipeline("drop-qa", model=model, tokenizer=make_tokenizer(), **options)


def test_every_clue_reaches_the_judge(model):
    pairs = [(example["question"], example["context"]) for example in EXAMPLES]
    clues = [
        rival.clues for _, _, rivals in make_pipeline(model).answerer.contests(pairs) for rival in rivals
    ]
    assert {"is_reread", "probability"} <= {name for each in clues for name in each} <= set(CLUES)


@pytest.mark.parametrize(("favoured", "type_"), [("none", "none"), ("verdict", "boolean")])
@torch.no_grad()
def test_the_judge_can_choose_what_only_the_second_look_proposed(model, favoured, type_):
    model.judge.clues.weight.zero_()[CLUES.index(favoured), 0] = 13
    model.judge.output.bias.fill_(-4)
    result = make_pipeline(model)(EXAMPLES[1])
    assert (result["type"], result["score"]) == (type_, pytest.approx(1, abs=1e-3))


def test_the_best_answer_depends_on_neither_the_batch_nor_top_k(model):
    qa = make_pipeline(model)
    singly = [qa(example) for example in EXAMPLES]
    expected = [result | {"score": pytest.approx(result["score"], abs=1e-4)} for result in singly]
    assert qa(EXAMPLES) == [answers[0] for answers in qa(EXAMPLES, top_k=4)] == expected


def test_weights_stored_as_bytes_load_close_to_what_they_were(model, tmp_path):
    model.save_pretrained(tmp_path / "bytes", state_dict=stored_as(model.state_dict(), "int8"))
    model.save_pretrained(tmp_path / "whole")
    sizes = [(tmp_path / name / "model.safetensors").stat().st_size for name in ("bytes", "whole")]
    loaded = AutoModel.from_pretrained(tmp_path / "bytes")
    assert sizes[0] < sizes[1] / 2
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=0.005, rtol=1e-3)


def test_an_answer_that_ignores_a_value_of_the_question_is_marked(model):
    context = EXAMPLES[0]["context"]
    contests = make_pipeline(model).answerer.contests([("Who won 7?", context), ("Who won?", context)])
    unused = [
        next(rival.clues["unused_values"] for rival in rivals if "none" in rival.clues)
        for _, _, rivals in contests
    ]
    assert unused == [1, 0]


@pytest.mark.parametrize(
    ("none_logit", "other_logit", "is_none"), [(0.5, -1, False), (-0.3, -2.5, True), (3, -1.2, True)]
)
@torch.no_grad()
def test_none_must_beat_a_span_clearly(model, none_logit, other_logit, is_none):
    model.judge.clues.weight.zero_()[CLUES.index("none"), 0] = none_logit - other_logit
    model.judge.output.bias.fill_(other_logit)
    assert (make_pipeline(model)(EXAMPLES[0])["explanation"].startswith("the passage does not")) == is_none


@pytest.mark.parametrize(
    ("rival", "order"), [("span", [2, 1, 0]), ("calculation", [1, 2, 0]), ("verdict", [1, 2, 0])]
)
def test_only_a_span_wins_over_a_likelier_none(rival, order):
    assert ranking(["count", "none", rival], [0.1, 0.6, 0.3]) == order


@pytest.mark.parametrize(("none", "is_reread"), [(0.1, False), (0.45, True)])
@torch.no_grad()
def test_a_calculation_is_reread_only_if_none_is_likelier(model, none, is_reread):
    qa = make_pipeline(model)
    [(_, decoder, _)] = qa.answerer.contests([("How many?", "Labor carried 40 seats, Reform 12.")])
    doubtful = Decoder(decoder.scores, decoder.operations, decoder.passage, decoder.question)
    doubtful.chances = {"none": none, "sum": 0.3}
    doubtful.candidates = [doubtful.candidate(0.3, program(decoder.passage.text.string, "sum", "40", "12"))]
    assert (places_to_reread(doubtful) is not None) == is_reread


@pytest.mark.parametrize(("sentences", "is_reread"), [(1, True), (60, False)])
@torch.no_grad()
def test_a_sure_look_up_is_reread_only_in_a_short_text(model, sentences, is_reread):
    model.heads.selector.bias[model.config.operations.index("date")] = 30
    model.heads.pick.bias[0] = 30
    context = "The farm opened. " * sentences + "It was 3 May 1990."
    [(_, decoder, rivals)] = make_pipeline(model).answerer.contests([("When?", context)])
    assert decoder.best(1)[0].probability > 0.99
    assert ("is_reread" in rivals[0].clues) == is_reread
