"""Holds the int8 products to floating point. The models are just wide enough to use them."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import torch
from tiny import WORDS, make_model, make_tokenizer
from transformers import pipeline
from worked_examples import ELECTION, labelled_batch, pairs_of

from modeling_ernie import ErnieDropProcessor, net_int8
from modeling_ernie.net_encoder import Reader
from modeling_ernie.net_int8 import Int8Product, has_int8_kernels, multiplying_with
from modeling_ernie.net_kernels import round_rows

pytestmark = [
    pytest.mark.skipif(
        torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="int8 needs an x86 CPU"
    ),
    pytest.mark.filterwarnings("error"),
]
WIDE = {"hidden_size": 128, "intermediate_size": 256, "initializer_range": 0.08}
QUESTIONS = ["Who won?", "How many more seats did Labor win than Reform in the first year?", "Was it Green?"]
EXAMPLE = {"question": QUESTIONS[1], "context": ELECTION.context}


def wide_model(seed=0):
    return make_model(seed=seed, second_look=True, **WIDE)


def make_pipeline(model=None, **options):
    return pipeline("drop-qa", model=model or wide_model(), tokenizer=make_tokenizer(), **options)


def error(found, expected):
    return (found - expected).norm(dim=-1) / expected.norm(dim=-1)


def test_this_release_of_torch_has_the_kernels():
    assert has_int8_kernels()


@pytest.mark.parametrize("shift", [0, 3, -3], ids=["mixed signs", "large sums", "negative sums"])
def test_a_product_is_near_the_exact_one_for_tokens_of_every_size(shift):
    torch.manual_seed(0)
    weights, biases = torch.randn(2, 40, 256) + shift, torch.randn(2, 40) / 100
    states = (torch.randn(9, 256) + abs(shift)) * torch.logspace(-3, 3, 9)[:, None]
    states[4], weights[0, 7] = 0, 0
    expected = states @ weights.flatten(0, 1).T + biases.flatten()
    assert error(Int8Product(weights, biases)(states), expected).max() < 0.02


def test_a_tokens_product_is_the_same_in_any_batch():
    torch.manual_seed(0)
    product, states = Int8Product([torch.randn(77, 128)], [torch.randn(77)]), torch.randn(100, 128)
    assert torch.equal(product(states), torch.cat([product(part) for part in states.split([1, 3, 32, 64])]))


@torch.no_grad()
def test_the_encoder_stays_near_floating_point():
    model, products = wide_model(), {}
    reader, (passage, question) = Reader(model.encoder, model.config), torch.randn(90, 128).split([80, 10])

    def read():
        [memory] = reader.passages([passage])
        return torch.cat([memory.states, *reader.questions([[question]], [memory])])

    with multiplying_with(products):
        found = read()
    assert len(products) == 8 and all(products.values())
    assert 0 < error(found, read()).max() < 0.05


@torch.no_grad()
@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_keys_are_kept_in_bfloat16_only_beside_int8_on_a_processor_that_has_it(monkeypatch, has_bfloat16):
    monkeypatch.setattr(net_int8, "HAS_BFLOAT16", has_bfloat16)
    model, passage = wide_model(), torch.randn(45, 128, generator=torch.Generator().manual_seed(0))
    reader = Reader(model.encoder, model.config)
    with multiplying_with({}):
        [rounded] = reader.passages([passage])
    [exact] = reader.passages([passage])
    assert rounded.keys[0].dtype == (torch.bfloat16 if has_bfloat16 else torch.float32)
    assert exact.keys[0].dtype == rounded.states.dtype == torch.float32
    assert error(rounded.states, exact.states).max() < 0.05


def test_clues_from_both_looks_do_not_depend_on_the_batch():
    # No text repeats, since an exact tie may fall either way.
    words = random.Random(0).choices([*WORDS.split(), "7.", "31,"], k=540)
    contexts = ["Ana won.", ELECTION.context, " ".join(words)]
    pairs = [(question, context) for context in contexts for question in QUESTIONS]
    answerer = make_pipeline(cache_megabytes=0).answerer
    together = list(answerer.contests(pairs))
    assert len(together[-1][1].passage) > answerer.model.config.window
    assert any("is_reread" in rival.clues for _, _, rivals in together for rival in rivals)
    for index, decoder, rivals in together:
        [(_, alone, own)] = answerer.contests([pairs[index]])
        for name, scores in alone.scores.items():
            assert decoder.scores[name][..., : scores.shape[-1]] == pytest.approx(scores, abs=1e-4), name
        assert [rival.clues for rival in rivals] == [pytest.approx(rival.clues, abs=1e-4) for rival in own]


def test_the_pipeline_packs_both_looks_once_unless_asked_for_float32():
    model = wide_model()
    exact = model(**ErnieDropProcessor(make_tokenizer())(*EXAMPLE.values())).operation_logits[0]
    for int8, packings in ((True, 16), (False, 0)):
        qa = make_pipeline(model, int8=int8)
        with mock.patch.object(net_int8, "_packed", wraps=net_int8._packed) as packed:
            qa(EXAMPLE)
            [(_, decoder, _)] = qa.answerer.contests([tuple(EXAMPLE.values())])
        assert packed.call_count == packings
        assert (decoder.scores["operation_logits"] == pytest.approx(exact.tolist(), abs=1e-5)) != int8


def test_int8_must_be_a_flag():
    with pytest.raises(ValueError, match="int8 must be True or False"):
        make_pipeline(int8="no")


def train(qa):
    qa.model(**labelled_batch(pairs_of(ELECTION))).loss.backward()
    assert all(weight.grad is not None for weight in qa.model.encoder.encoder.parameters())
    torch.optim.AdamW(qa.model.encoder.encoder.parameters(), 1e-2, fused=True).step()


CHANGES = {
    "training": train,
    "loading": lambda qa: qa.model.load_state_dict(wide_model(1).state_dict()),
    "writing to data": lambda qa: qa.model.encoder.encoder.layer[1].output.dense.weight.data.neg_(),
    "writing to the second look": lambda qa: qa.model.second_look.layer[0].output.dense.weight.data.neg_(),
    "casting": lambda qa: qa.model.bfloat16(),
    "another model": lambda qa: setattr(qa, "model", wide_model(1)),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_packed_weights_are_never_stale(change):
    qa = make_pipeline(cache_megabytes=0)
    before = qa(EXAMPLE)
    change(qa)
    assert before != qa(EXAMPLE) == make_pipeline(qa.model)(EXAMPLE)


@pytest.mark.parametrize("int8", [True, False])
def test_copies_and_threads_answer_alike(int8):
    qa = make_pipeline(int8=int8)
    expected = qa(EXAMPLE)
    assert pickle.loads(pickle.dumps(qa))(EXAMPLE) == expected
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(copy.deepcopy(qa), [EXAMPLE] * 3)) == [expected] * 3


@pytest.mark.parametrize("failure", [AttributeError, RuntimeError])
def test_without_the_kernels_it_answers_in_floating_point(monkeypatch, failure):
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", mock.Mock(side_effect=failure))
    monkeypatch.setattr(net_int8, "has_int8_kernels", has_int8_kernels.__wrapped__)
    assert make_pipeline()(EXAMPLE) == make_pipeline(int8=False)(EXAMPLE)


def test_rounded_lengths_are_few_and_waste_little():
    rounded = {length: len(round_rows(torch.empty(length, 0))) for length in range(1, 2049)}
    assert len(set(rounded.values())) < 100
    assert all(length <= rows <= length + max(3, length / 16) for length, rows in rounded.items())
