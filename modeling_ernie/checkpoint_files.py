"""Reads a checkpoint's files, and refuses by name what would otherwise load and then answer wrongly."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file

from .checkpoint_weights import Weights

_LFS_POINTER = b"version https://git-lfs"
_JSON_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")


def _check_downloaded(path: Path) -> None:
    with path.open("rb") as stream:
        if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise ValueError(f"{path} is only a Git LFS pointer. Fetch the file with `git lfs pull`.")


def check_json_files(folder: str | Path) -> None:
    """transformers does not say which file it failed to parse. A Hub id has no files here, and passes."""
    for path in filter(Path.is_file, (Path(folder, name) for name in _JSON_FILES)):
        _check_downloaded(path)
        try:
            json.loads(path.read_text(encoding="utf-8"))
        except ValueError as error:
            raise ValueError(f"{path}: not valid JSON: {error}") from error


def read_weights(path: str | Path) -> Weights:
    _check_downloaded(Path(path))
    try:
        weights = load_file(path)
    except SafetensorError as error:
        raise ValueError(f"{path} is truncated or damaged: {error}") from error
    for name, tensor in weights.items():
        if tensor.is_floating_point() and not tensor.isfinite().all():
            raise ValueError(f"{path} is damaged: {name} holds NaN or infinity.")
    return weights


def check_model_type(name: str | Path, model_type: str | None) -> None:
    if model_type != "ernie_drop":
        raise ValueError(
            f"{name or 'This'} is not an Ernie model: its model_type is {model_type!r}. "
            "run_drop.py trains an encoder into one."
        )


def check_tokenizer(tokenizer: Any, encoder_config: Any) -> None:
    """From a folder without its vocabulary, transformers builds a tokenizer of the special tokens alone."""
    name = tokenizer.name_or_path or "The model"
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError(f"{name} has no tokenizer.json, or one with no vocabulary.")
    if len(tokenizer) > encoder_config.vocab_size:
        raise ValueError(
            f"{name} has another model's tokenizer: {len(tokenizer):,} tokens, "
            f"where the encoder knows {encoder_config.vocab_size:,}."
        )
