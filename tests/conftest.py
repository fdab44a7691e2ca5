"""Tiny models with random weights, saved once for the whole test run."""

import os

import pytest

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder with a two-layer BERT and its tokenizer."""
    from tiny import save_encoder

    return save_encoder(tmp_path_factory.mktemp("tiny_encoder"))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A folder with an untrained Ernie, which the pipeline loads."""
    from tiny import make_model, make_tokenizer

    folder = tmp_path_factory.mktemp("tiny_model")
    make_model().save_pretrained(folder)
    make_tokenizer().save_pretrained(folder)
    return folder
