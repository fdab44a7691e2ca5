import random

import pytest
import torch
from tiny import encoder_config, make_model, make_tokenizer, save_encoder
from transformers import AutoConfig, AutoModel, pipeline
from transformers.utils import ModelOutput
from worked_examples import ELECTION, GAME, labelled_batch, pairs_of

from modeling_ernie import ErnieDropConfig, ErnieDropForQuestionAnswering, ErnieDropProcessor
from modeling_ernie.net_heads import MASKED

NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
PAIRS = random.Random(0).sample(pairs_of(ELECTION, GAME), 11)


@pytest.fixture(scope="module")
def batches():
    """All the questions together, and each alone."""
    return labelled_batch(PAIRS), [labelled_batch([pair]) for pair in PAIRS]


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize(("kind", "read_once"), [("bert", True), ("bert", False), ("modernbert", False)])
@torch.no_grad()
def test_scores_and_loss_do_not_depend_on_padding(batches, kind, read_once, training):
    model = make_model(kind, read_once, **NO_DROPOUT).train(training)
    together, alone = model(**batches[0]), [model(**batch) for batch in batches[1]]
    for row, output in enumerate(alone):
        for name in set(output) - {"loss"}:
            expected = output[name][0]
            found = together[name][row, ..., : expected.shape[-1]]
            torch.testing.assert_close(found, expected, atol=2e-4, rtol=1e-4, msg=name)
        assert (together.span_logits[row, :, output.span_logits.shape[-1] :] == MASKED).all()
    torch.testing.assert_close(together.loss, torch.stack([output.loss for output in alone]).mean())


def test_there_is_a_loss_only_with_labels(batches):
    inputs = {name: value for name, value in batches[0].items() if name != "labels"}
    output = make_model()(**inputs)
    assert isinstance(output, ModelOutput)
    assert output.loss is None
    assert len(output.operation_logits) == len(PAIRS)


def test_a_question_without_a_derivation_adds_nothing_to_the_loss():
    model, both = make_model(), labelled_batch(PAIRS[:2])
    both["labels"] = both["labels"][both["labels"][:, 0] == 1]
    torch.testing.assert_close(model(**both).loss, model(**labelled_batch(PAIRS[1:2])).loss)


@pytest.mark.parametrize("mixed_precision", [False, True])
def test_gradients_are_finite_and_reach_the_whole_encoder(batches, mixed_precision):
    model = make_model().train()
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed_precision):
        loss = model(**batches[0]).loss
    loss.backward()
    assert loss.dtype == torch.float32
    assert all(weight.grad is not None for weight in model.encoder.parameters())
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.grad is not None)


def test_a_question_too_long_for_the_encoder_is_refused():
    inputs = ErnieDropProcessor(make_tokenizer())(["who " * 40], [GAME.context])
    with pytest.raises(ValueError, match="40 tokens.*takes 32"):
        make_model(max_position_embeddings=64)(**inputs)


@pytest.mark.parametrize(("kind", "read_once"), [("bert", True), ("electra", True), ("modernbert", False)])
def test_a_new_model_keeps_its_encoders_weights(tmp_path, kind, read_once):
    model = ErnieDropForQuestionAnswering.from_encoder(str(save_encoder(tmp_path, kind)), make_tokenizer())
    stock = AutoModel.from_pretrained(tmp_path).state_dict()
    assert model.config.read_once == read_once
    assert model.config.special_token_ids == [2, 3, 0]
    assert all(torch.equal(weight, stock[name]) for name, weight in model.encoder.state_dict().items())


def test_an_encoder_that_cannot_work_is_refused_by_name(tmp_path):
    AutoConfig.for_model("deberta-v2").save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="deberta-v2 encoder is not supported"):
        ErnieDropForQuestionAnswering.from_encoder(str(tmp_path), make_tokenizer())
    with pytest.raises(ValueError, match="modernbert encoder cannot read a passage once"):
        ErnieDropConfig({"model_type": "modernbert"})


def test_the_config_says_which_operations_exist():
    model = make_model(operations=["span", "tally"])
    answers = pipeline("drop-qa", model=model, tokenizer=make_tokenizer())(
        question="Who won?", context=ELECTION.context, top_k=12
    )
    assert {answer["operation"] for answer in answers} == {"span", "tally"}
    with pytest.raises(ValueError, match="no operation guess"):
        ErnieDropConfig(operations=["span", "guess"])


def test_a_tiny_model_learns_one_example_of_each_answer_type(tiny_encoder):
    torch.manual_seed(0)
    model = ErnieDropForQuestionAnswering.from_encoder(
        str(tiny_encoder), make_tokenizer(), head_size=16, encoder_settings=NO_DROPOUT
    ).train()
    batch, optimizer = labelled_batch(pairs_of(ELECTION)), torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(100):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    qa = pipeline("drop-qa", model=model, tokenizer=make_tokenizer())
    answers = qa(question=[question.text for question in ELECTION.questions], context=ELECTION.context)
    golds = [question.answers[0] for question in ELECTION.questions]
    assert [(tuple(found["spans"]), found["type"]) for found in answers] == [
        (gold.spans, gold.type) for gold in golds
    ]
    assert answers[4]["explanation"] == "140 - 112 = 28"


def test_outputs_made_without_gradients_convert_to_numpy():
    torch.manual_seed(0)
    config = ErnieDropConfig(encoder_config(), head_size=16, special_token_ids=[2, 3, 0])
    inputs = ErnieDropProcessor(make_tokenizer())(["Who won?"], ["Labor carried 40 seats."])
    with torch.no_grad():
        output = ErnieDropForQuestionAnswering(config).eval()(**inputs)
    assert all(len(rows.numpy()) == 1 for rows in output.values())


@torch.no_grad()
def test_a_new_operation_does_not_outscore_those_that_were_trained():
    model = make_model(operations=["span", "number", "date"])
    model.heads.selector.bias[:3] = torch.tensor([-3.0, -30.0, -30.0])
    inputs = ErnieDropProcessor(make_tokenizer())("Who won?", ELECTION.context)
    before = model(**inputs).operation_logits[0]
    model.set_operations(["span", "number", "date", "round(a)"])
    after = model(**inputs).operation_logits[0]
    torch.testing.assert_close(after[:3], before)
    assert after[1] < after[3] < after[0] - 5
