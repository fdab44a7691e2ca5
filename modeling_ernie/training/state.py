"""Saves and restores a run. A save appears whole or not at all, and nothing in it is a pickle."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

from ..checkpoint_files import read_weights
from ..checkpoint_weights import FORMAT_1_OPERATIONS, FORMAT_1_ROWS, LATER_STAGES, NEW_IN_FORMAT_2, Weights
from ..configuration_ernie_drop import FORMAT_VERSION
from ..data.text_files import naming_file, read_json
from .disk import scratch_folder

CHECKPOINTS = "checkpoints"


@dataclass
class Progress:
    """`recipe` holds what fixes the order of the data, which a resumed run must share."""

    recipe: dict[str, Any]
    step: int = 0
    seconds: float = 0.0
    questions: int = 0
    tokens: int = 0
    best_f1: float | None = None
    best_step: int | None = None
    scaler: dict[str, Any] = field(default_factory=dict)
    replay_ratio: float = 0.0
    training_digest: str | None = None
    validation_digest: str | None = None
    format_version: int = FORMAT_VERSION


@dataclass
class RunState:
    model: Any
    optimizer: torch.optim.Optimizer
    progress: Progress
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    def save(self, output_dir: Path) -> None:
        """Writes `checkpoints/step_N`, then removes the older ones."""
        folder = output_dir / CHECKPOINTS / f"step_{self.progress.step}"
        names = self._trained_names()
        moments = {
            f"{names[index]}.{kind}": value
            for index, state in self.optimizer.state_dict()["state"].items()
            for kind, value in state.items()
        }
        with scratch_folder(folder.with_name("partial")) as partial:
            save_file(self.model.state_dict(), partial / "model.safetensors")
            save_file(self.best_weights, partial / "best.safetensors")
            save_file(moments, partial / "optimizer.safetensors")
            (partial / "progress.json").write_text(
                json.dumps(asdict(self.progress) | {"rows": self.model.config.rows}, indent=2)
            )
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
        for older in set(_step_folders(output_dir)) - {folder}:
            shutil.rmtree(older)

    def load(self, folder: Path) -> None:
        saved = read_progress(folder)
        if changed := self._changes(saved):
            raise ValueError(
                f"{folder} was trained with another {' and '.join(changed)}; resume with the same."
            )
        weights, best, flat = (
            _in_memory(folder / f"{name}.safetensors") for name in ("model", "best", "optimizer")
        )
        version, rows = saved["format_version"], saved.pop("rows", None)
        # Operations that the data calls for now come after the saved ones.
        operations = self.model.config.operations[: _operation_count(weights)]
        rows = rows or {**FORMAT_1_ROWS, "operations": operations}
        current = self.model.state_dict()
        # These are never trained here, and a state may be older than they are.
        frozen = {name: value.cpu() for name, value in current.items() if name.startswith(LATER_STAGES)}
        try:
            weights = frozen | self.model.fitted(weights, rows, version)
        except ValueError:
            weights = {}
        if _shapes(weights) != _shapes(current):
            raise ValueError(f"{folder} was trained with another model; resume with the same.")
        self.model.load_state_dict(weights)
        moments = self._moments(flat, rows, version)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        saved |= {"format_version": FORMAT_VERSION, "validation_digest": self.progress.validation_digest}
        self.progress = replace(self.progress, **saved)
        self.best_weights = best and frozen | self.model.fitted(best, rows, version)

    def _changes(self, saved: dict[str, Any]) -> list[str]:
        """Format 1 has no digests, so it knows its data only by size."""
        now = self.progress
        recipe = saved["recipe"]
        changed = [name for name in now.recipe | recipe if recipe.get(name) != now.recipe.get(name)]
        if saved.get("training_digest") not in (None, now.training_digest):
            changed.append("training set")
        if saved.get("replay_ratio", 0.0) != now.replay_ratio:
            changed.append("--replay_ratio")
        # A best score cannot be compared with scores on other questions.
        if saved["best_f1"] is not None and saved.get("validation_digest") not in (
            None,
            now.validation_digest,
        ):
            changed.append("validation set")
        return list(dict.fromkeys(changed))

    def _trained_names(self) -> list[str]:
        """In the order in which the optimizer numbers them."""
        names = {parameter: name for name, parameter in self.model.named_parameters()}
        return [names[parameter] for group in self.optimizer.param_groups for parameter in group["params"]]

    def _moments(self, flat: Weights, rows: Any, version: int) -> dict[int, Weights]:
        """Moments have the shapes of their weights, and are fitted as those are. Format 1 numbered them."""
        names = self._trained_names()
        older = [name for name in names if not name.startswith(NEW_IN_FORMAT_2)]
        by_kind: dict[str, Weights] = {}
        for key, value in flat.items():
            name, _, kind = key.rpartition(".")
            by_kind.setdefault(kind, {})[older[int(name)] if version == 1 else name] = value
        steps = by_kind.pop("step", {})
        fitted = {kind: self.model.fitted(values, rows, version) for kind, values in by_kind.items()}
        return {
            names.index(name): {"step": step, **{kind: values[name] for kind, values in fitted.items()}}
            for name, step in steps.items()
        }


def read_progress(folder: Path) -> dict[str, Any]:
    with naming_file(path := folder / "progress.json"):
        saved = read_json(path)
    if saved["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{folder} has a newer format ({saved['format_version']}) than this release reads.")
    return saved


def saved_operations(folder: Path, starting_operations: Sequence[str]) -> Sequence[str]:
    """Format 1 did not name them. They were the starting model's, unless a release has replaced that."""
    if rows := read_progress(folder).get("rows"):
        return rows["operations"]
    count = _operation_count(read_weights(folder / "model.safetensors"))
    return (
        FORMAT_1_OPERATIONS
        if count == len(FORMAT_1_OPERATIONS) != len(starting_operations)
        else starting_operations
    )


def _operation_count(weights: Weights) -> int | None:
    """None for the poster's design, whose operations follow from its flags."""
    per_operation = weights.get("heads.operation_from_keywords.weight")
    return None if per_operation is None else len(per_operation)


def _in_memory(path: Path) -> Weights:
    """Loaded tensors map their file, which Windows and NFS then cannot delete at the next save."""
    return {name: tensor.clone() for name, tensor in read_weights(path).items()}


def _shapes(weights: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: value.shape for name, value in weights.items()}


def _step_folders(output_dir: Path) -> list[Path]:
    """Oldest first. A user's copy, such as `step_500_kept`, is not the run's to resume or remove."""
    numbers = {path: path.name.removeprefix("step_") for path in (output_dir / CHECKPOINTS).glob("step_*")}
    return sorted(
        (path for path in numbers if numbers[path].isdecimal()), key=lambda path: int(numbers[path])
    )


def find_checkpoint(name: str, output_dir: Path) -> Path | None:
    """`name` is a step folder, a run's folder, or "latest", which is None before the first save."""
    folder = output_dir if name == "latest" else Path(name)
    if (folder / "progress.json").is_file():
        return folder
    steps = _step_folders(folder)
    if not steps and name != "latest":
        raise ValueError(f"There is no training checkpoint in {name}.")
    return steps[-1] if steps else None
