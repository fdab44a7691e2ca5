"""Loads the pipeline, without transformers' progress bars and notices."""

import re
import sys
from pathlib import Path
from typing import Any


def load_pipeline(model: str | None = None, device: str | None = None, dtype: str = "float32") -> Any:
    """`model` is a folder or a Hub id, and by default the bundled model. No code from it is run."""
    if model is not None and not _is_hub_id(model):
        check_model_folder(Path(model))
    silence_transformers()
    import transformers

    import modeling_ernie

    model = model or modeling_ernie.DEFAULT_MODEL
    settings, _ = transformers.PreTrainedConfig.get_config_dict(model)
    if settings.get("model_type") != modeling_ernie.ErnieDropConfig.model_type:
        raise ValueError(f"{model} is not an Ernie model: its model_type is {settings.get('model_type')!r}")
    return transformers.pipeline("drop-qa", model=model, device=device, dtype=dtype, trust_remote_code=False)  # type: ignore[call-overload]


def keep_passage(qa: Any, context: str) -> None:
    """For a job on one passage: checks it, and lets the cache hold it however long it is."""
    qa.answerer.processor.passage(context)
    qa.answerer.cache.capacity = sys.maxsize


def check_model_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise ValueError(f"{folder}: no such model folder")
    if not (folder / "config.json").is_file():
        raise ValueError(f"{folder} is not a trained model's folder: it has no config.json")


def silence_transformers() -> None:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


def _is_hub_id(model: str) -> bool:
    """A name such as `runs/typo` is a mistyped folder where `runs` exists, and is not sent to the Hub."""
    return re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) is not None and not Path(model).parent.is_dir()
