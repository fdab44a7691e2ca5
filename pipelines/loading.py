"""Loads the pipeline, without transformers' progress bars and notices."""

import re
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.utils import logging

import modeling_ernie
from modeling_ernie.checkpoint_files import check_json_files, check_model_type

from .console import waiting


def load_pipeline(model: str | None = None, device: str | None = None, dtype: str = "float32") -> Any:
    """`model` is a folder or a Hub id, and by default the bundled model. No code from it is run."""
    if model is not None and not _is_hub_id(model):
        check_model_folder(Path(model))
    with waiting("Loading the model"):
        silence_transformers()
        model = model or modeling_ernie.DEFAULT_MODEL
        check_model_type(model, transformers.PreTrainedConfig.get_config_dict(model)[0].get("model_type"))
        # Loaded by the pipeline, a model's complaint would be buried in a page of tracebacks.
        network = modeling_ernie.ErnieDropForQuestionAnswering.from_pretrained(model, dtype=dtype)
        tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        return transformers.pipeline(
            "drop-qa", model=network, tokenizer=tokenizer, device=device or default_device()
        )  # type: ignore[call-overload]


def default_device() -> str:
    """Never Apple's MPS, which transformers would choose: its cache grows with every new input shape."""
    return "cuda" if torch.cuda.is_available() else "cpu"


def check_model_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise ValueError(f"{folder}: no such model folder")
    if not (folder / "config.json").is_file():
        raise ValueError(f"{folder} is not a trained model's folder: it has no config.json")
    check_json_files(folder)


def silence_transformers() -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()


def _is_hub_id(model: str) -> bool:
    """A name such as `runs/typo` is a mistyped folder where `runs` exists, and is not sent to the Hub."""
    return re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) is not None and not Path(model).parent.is_dir()
