from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import torch
from tiny import make_model, make_tokenizer
from transformers import pipeline
from worked_examples import ELECTION, labelled_batch, pairs_of

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.passage_cache import PassageCache, ReadPassage

EXAMPLE = {"question": "Who won?", "context": ELECTION.context}


def make_pipeline(model=None, **options):
    return pipeline("drop-qa", model=model or make_model(), tokenizer=make_tokenizer(), **options)


def read(context):
    return ReadPassage(ErnieDropProcessor(make_tokenizer()).passage(context))


def test_the_least_recently_used_passage_goes_first():
    cache = PassageCache(2 * read("a").size)
    cache.put(read("a"), None)
    cache.put(read("b"), None)
    cache.get("a", None)
    cache.put(read("c"), None)
    cache.put(read("far too large"), None)
    assert [context for context in ("a", "b", "c", "far too large") if cache.get(context, None)] == ["a", "c"]
    assert cache.size == cache.capacity


def test_a_passage_read_with_earlier_weights_is_not_kept():
    cache = PassageCache(10**6)
    cache.get("a", "old")
    cache.get("a", "new")
    cache.put(read("a"), "old")
    assert cache.get("a", "new") is None


@pytest.mark.parametrize(("megabytes", "readings"), [(200, 1), (0, 2)])
def test_a_passage_is_read_once_for_a_call_and_kept_for_the_next(megabytes, readings):
    qa = make_pipeline(cache_megabytes=megabytes)
    with mock.patch.object(qa.model, "read_passages", wraps=qa.model.read_passages) as reader:
        first = qa([EXAMPLE] * 5, batch_size=2)
        assert qa([EXAMPLE] * 5, batch_size=2) == first
    assert reader.call_count == readings


def test_a_long_context_is_encoded_only_in_part_and_that_part_once():
    qa, filler = make_pipeline(), "The people there carried the farm.\n\n" * 3000
    context = f"{filler}Labor won 40 seats, Reform 12.\n\n{filler}"
    with mock.patch.object(qa.model, "read_passages", wraps=qa.model.read_passages) as reader:
        qa(question="Did Labor win?", context=context)
        assert 0 < sum(len(table) for call in reader.call_args_list for table in call.args[0]) < 1500
        reader.reset_mock()
        qa(question="Which seats has Reform?", context=context)
    reader.assert_not_called()


def test_the_cache_holds_no_more_memory_than_allowed():
    qa = make_pipeline(cache_megabytes=0.1)
    contexts = [f"{ELECTION.context} {number}" for number in range(12)]
    qa(question="Who won?", context=contexts)
    cache = qa.answerer.cache
    memories = [passage.memory for passage in cache._passages.values()]
    tensors = [tensor for memory in memories for tensor in (memory.states, *memory.keys, *memory.values)]
    assert 0 < sum(tensor.untyped_storage().nbytes() for tensor in tensors) <= cache.size <= 100_000


def test_threads_share_a_pipeline():
    examples = [EXAMPLE | {"context": f"{ELECTION.context} {number % 6}"} for number in range(24)]
    expected = list(map(make_pipeline(cache_megabytes=0), examples[:6])) * 4
    qa = make_pipeline(cache_megabytes=0.1)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(qa, examples)) == expected
    cache = qa.answerer.cache
    assert 0 < cache.size == sum(passage.size for passage in cache._passages.values()) <= cache.capacity


def train(qa, **options):
    qa.model(**labelled_batch(pairs_of(ELECTION))).loss.backward()
    torch.optim.AdamW(qa.model.encoder.parameters(), 1e-2, **options).step()


CHANGES = {
    "training": train,
    "fused training": lambda qa: train(qa, fused=True),
    "loading": lambda qa: qa.model.load_state_dict(make_model(seed=1).state_dict()),
    "assigning": lambda qa: qa.model.load_state_dict(make_model(seed=1).state_dict(), assign=True),
    "writing to data": lambda qa: qa.model.get_input_embeddings().weight.data.neg_(),
    "casting": lambda qa: qa.model.bfloat16(),
    "another model": lambda qa: setattr(qa, "model", make_model(seed=1)),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_the_cache_is_never_stale(change):
    qa = make_pipeline()
    before = qa(EXAMPLE)
    change(qa)
    assert before != qa(EXAMPLE) == make_pipeline(qa.model, cache_megabytes=0)(EXAMPLE)


def test_a_passage_read_under_dropout_is_not_reused():
    qa = make_pipeline()
    qa.model.train()
    qa(EXAMPLE)
    qa.model.eval()
    assert qa(EXAMPLE) == make_pipeline(cache_megabytes=0)(EXAMPLE)


def test_a_batch_holds_many_short_passages_but_few_long_ones():
    qa = make_pipeline(cache_megabytes=0, batch_size=8)
    for context, sizes in (("Ana won.", [8]), ("won " * 400, [2] * 4), ("won " * 1200, [1] * 8)):
        with mock.patch.object(qa.model, "read_passages", wraps=qa.model.read_passages) as reader:
            qa(question="Who won?", context=[f"{context} {number}" for number in range(8)])
        assert [len(call.args[0]) for call in reader.call_args_list] == sizes
