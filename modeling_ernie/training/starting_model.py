"""The model that a run starts from: an Ernie checkpoint, or an encoder with new heads."""

import argparse
from typing import Any, NamedTuple

from transformers import AutoConfig, AutoTokenizer

from .. import DEFAULT_MODEL
from ..checkpoint_files import check_json_files, check_tokenizer
from ..configuration_ernie_drop import ErnieDropConfig
from ..modeling_ernie_drop import ErnieDropForQuestionAnswering


class Start(NamedTuple):
    model: Any
    tokenizer: Any
    name: str
    is_trained: bool


def load_start(arguments: argparse.Namespace) -> Start:
    """Also sets the learning rates' defaults, which depend on the start."""
    name = arguments.model_name_or_path or DEFAULT_MODEL
    check_json_files(name)
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    is_trained = isinstance(config, ErnieDropConfig)
    if arguments.learning_rate is None:
        arguments.learning_rate = 3e-5 if is_trained else 1.5e-4
    if arguments.head_learning_rate is None:
        arguments.head_learning_rate = 5 * arguments.learning_rate
    model = _continued(name, arguments) if is_trained else _with_new_heads(name, config, tokenizer, arguments)
    check_tokenizer(tokenizer, model.config.encoder_config)
    return Start(model, tokenizer, name, is_trained)


def _continued(name: str, arguments: argparse.Namespace) -> Any:
    if any(getattr(arguments, flag) for flag in ("preset", "joint", "num_hidden_layers", "dropout")):
        raise ValueError("--preset, --joint, --num_hidden_layers and --dropout apply only to an encoder.")
    model = ErnieDropForQuestionAnswering.from_pretrained(name)
    if arguments.operations:
        model.set_operations(arguments.operations)
    return model


def _with_new_heads(name: str, config: Any, tokenizer: Any, arguments: argparse.Namespace) -> Any:
    if arguments.eval_only:
        raise ValueError(f"{name} is an encoder with no trained heads, so it cannot be evaluated.")
    encoder = {
        key: arguments.dropout for key, value in config.to_dict().items() if "dropout" in key and value
    }
    if arguments.num_hidden_layers:
        encoder["num_hidden_layers"] = min(arguments.num_hidden_layers, config.num_hidden_layers)
    settings = {"operations": arguments.operations} | ({"read_once": False} if arguments.joint else {})
    if arguments.preset:
        settings |= {"design": "poster", "number_values": arguments.poster_number_values}
    return ErnieDropForQuestionAnswering.from_encoder(name, tokenizer, encoder_settings=encoder, **settings)
