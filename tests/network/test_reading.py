"""The reader steps through the encoder's layers itself; these hold it to the encoder's own forward pass."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import make_model

from modeling_ernie.net_encoder import Reader, cut_windows
from modeling_ernie.net_kernels import attend

ENCODERS = {
    "bert": {},
    "roberta": {"pad_token_id": 1, "type_vocab_size": 1},
    "electra": {},
}
CLS, SEP = 2, 3
pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture(scope="module")
def no_gradients():
    with torch.no_grad():
        yield


def random_ids(*lengths):
    return [torch.randint(5, 100, (length,)).tolist() for length in lengths]


def embed(model, ids):
    return model.get_input_embeddings()(torch.tensor(ids))


def assert_same(found, expected):
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def masked_reference(model, kind, passage, question):
    """One stock pass over the passage's windows and the question, kept apart by a 4D mask."""
    offset = model.config.window // 8
    ids, positions, types, blocks, owned = [], [], [], [], []
    for window in cut_windows(len(passage), model.config.window - offset - 1):
        text = passage[window.start : window.stop]
        owned += [
            len(ids) + 1 + token - window.start for token in range(window.first_owned, window.stop_owned)
        ]
        blocks.append(slice(len(ids), len(ids) + len(text) + 2))
        ids += [CLS, *text, SEP]
        positions += [0, *range(offset, offset + len(text) + 1)]
        types += [0] + [int(kind != "roberta")] * (len(text) + 1)
    asked = slice(len(ids), None)
    ids += [CLS, *question, SEP]
    positions += range(len(question) + 2)
    types += [0] * (len(question) + 2)
    mask = torch.full((len(ids), len(ids)), torch.finfo().min)
    for block in (*blocks, asked):
        mask[block, block] = 0
    mask[asked, owned] = 0
    states = model.encoder(
        input_ids=torch.tensor([ids]),
        position_ids=torch.tensor([positions]) + (2 if kind == "roberta" else 0),
        token_type_ids=torch.tensor([types]),
        attention_mask=mask[None, None],
    ).last_hidden_state[0]
    return states[owned], states[asked]


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("kind", ENCODERS)
def test_reading_once_equals_the_masked_encoder(kind, training):
    model = make_model(
        kind,
        max_position_embeddings=66,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        **ENCODERS[kind],
    )
    passages = random_ids(1, 55, 170)
    # The last group needs more than one attention call.
    groups = [random_ids(4), random_ids(9, 1), random_ids(30, 28, 32, 25, 31, 3)]
    reader = Reader(model.train(training).encoder, model.config)
    memories = reader.passages([embed(model, passage) for passage in passages])
    with torch.set_grad_enabled(training):
        asked = iter(reader.questions([[embed(model, ids) for ids in group] for group in groups], memories))
    model.eval()
    for passage, group, memory in zip(passages, groups, memories, strict=True):
        for question in group:
            passage_states, question_states = masked_reference(model, kind, passage, question)
            assert_same(memory.states, passage_states)
            assert_same(next(asked), question_states)


def test_attention_dropout_reaches_passages_and_questions_in_training_only():
    model = make_model(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.5)
    passage, question = (embed(model, ids) for ids in random_ids(30, 6))
    [memory] = Reader(model.encoder, model.config).passages([passage])
    for training in (False, True):
        reader = Reader(model.train(training).encoder, model.config)
        assert torch.equal(*(reader.passages([passage])[0].states for _ in range(2))) != training
        assert torch.equal(*(reader.questions([[question]], [memory])[0] for _ in range(2))) != training


def test_a_passage_that_takes_several_passes_equals_the_masked_encoder():
    model = make_model()
    passage, question = random_ids(2100, 6)
    reader = Reader(model.encoder, model.config)
    memories = reader.passages([embed(model, passage)])
    passage_states, question_states = masked_reference(model, "bert", passage, question)
    assert_same(memories[0].states, passage_states)
    assert_same(reader.questions([[embed(model, question)]], memories)[0], question_states)


@pytest.mark.parametrize("kind", [*ENCODERS, "modernbert", "distilbert"])
def test_joint_reading_equals_the_unpadded_encoder(kind):
    model = make_model(kind, read_once=False, max_position_embeddings=66, **ENCODERS.get(kind, {}))
    pairs = [random_ids(4, 3), random_ids(9, 40), random_ids(6, 150)]
    read = Reader(model.encoder, model.config).jointly(
        [[embed(model, ids) for ids in pair] for pair in pairs]
    )
    for (question, passage), (question_states, passage_states) in zip(pairs, read, strict=True):
        lead, asked, owned = len(question) + 2, [], []
        for window in cut_windows(len(passage), model.config.window - lead - 1):
            ids = torch.tensor([[CLS, *question, SEP, *passage[window.start : window.stop], SEP]])
            types = {"token_type_ids": (torch.arange(ids.shape[1])[None] >= lead).long()}
            states = model.encoder(ids, **types if kind in ("bert", "electra") else {}).last_hidden_state[0]
            asked.append(states[:lead])
            owned.append(states[lead:][window.first_owned - window.start : window.stop_owned - window.start])
        assert_same(question_states, torch.stack(asked).mean(0))
        assert_same(passage_states, torch.cat(owned))


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("masked", [False, True])
def test_bfloat16_attention_equals_the_fused_kernel(masked, training):
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 1, 2, 12, 16).bfloat16()
    mask = torch.full((12, 12), -torch.inf).triu(1) if masked else None
    with torch.set_grad_enabled(training):
        found = attend(query, key, value, mask.bfloat16() if masked else None)
    expected = attend(query.float(), key.float(), value.float(), mask)
    assert found.dtype == torch.bfloat16
    torch.testing.assert_close(found.float(), expected, atol=0.03, rtol=0)


@settings(max_examples=100, deadline=None)
@given(st.integers(1, 5000), st.integers(1, 512))
def test_windows_fit_and_own_each_token_once(length, capacity):
    windows = cut_windows(length, capacity)
    owned = [token for window in windows for token in range(window.first_owned, window.stop_owned)]
    assert owned == list(range(length))
    for window in windows:
        assert 0 <= window.start <= window.first_owned < window.stop_owned <= window.stop <= length
        assert window.stop - window.start <= capacity
    assert (len(windows) == 1) == (length <= capacity)
