"""With the package: the ways in which transformers' users expect to load a model."""

import copy
import logging
import pickle

import pytest
import torch
from tiny import make_tokenizer
from transformers import AutoProcessor, BertConfig, BertForQuestionAnswering, pipeline

from modeling_ernie import DropQAPipeline, ErnieDropProcessor

QUESTION, CONTEXT = "Who won?", "Labor won 40 seats [SEP] and Reform 12."


@pytest.mark.parametrize("trust", [None, True])
@pytest.mark.parametrize("task", [None, "question-answering", "drop-qa"])
def test_any_name_for_the_task_gives_the_packages_pipeline(tiny_model, task, trust):
    assert type(pipeline(task, model=str(tiny_model), trust_remote_code=trust)) is DropQAPipeline


def test_the_bundled_model_loads_without_a_warning(recwarn, monkeypatch):
    logged = []
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: logged.append(record.getMessage())
    logger = logging.getLogger("transformers")
    monkeypatch.setattr(logger, "handlers", [handler])
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        assert pipeline("drop-qa")(question=QUESTION, context=CONTEXT)["explanation"]
        logging.getLogger("transformers.pipelines").warning("No model was supplied, defaulted to another")
    finally:
        logger.setLevel(level)
    assert logged == ["No model was supplied, defaulted to another"]
    assert [str(warning.message) for warning in recwarn] == []


def test_another_kind_of_model_is_refused_by_name():
    config = BertConfig(vocab_size=8, hidden_size=4, num_hidden_layers=1, num_attention_heads=1)
    with pytest.raises(ValueError, match="not an Ernie model: its model_type is 'bert'"):
        pipeline("question-answering", model=BertForQuestionAnswering(config), tokenizer=make_tokenizer())


def test_the_processor_loads_saves_and_copies(tiny_model, tmp_path):
    loaded = AutoProcessor.from_pretrained(tiny_model)
    loaded.save_pretrained(tmp_path / "alone")
    saved = AutoProcessor.from_pretrained(tmp_path / "alone")
    expected = ErnieDropProcessor(make_tokenizer())([QUESTION], [CONTEXT])
    for processor in (loaded, saved, copy.deepcopy(loaded), pickle.loads(pickle.dumps(loaded))):
        assert type(processor) is ErnieDropProcessor
        torch.testing.assert_close(processor(QUESTION, CONTEXT, return_tensors="pt"), expected)


def test_the_processor_shares_a_lone_string_among_the_others():
    processor = ErnieDropProcessor(make_tokenizer())
    torch.testing.assert_close(
        processor([QUESTION, "Who?"], CONTEXT), processor([QUESTION, "Who?"], [CONTEXT] * 2)
    )
    torch.testing.assert_close(
        processor(QUESTION, [CONTEXT, "Ana."]), processor([QUESTION] * 2, [CONTEXT, "Ana."])
    )
