"""Saves and restores a run. A save appears whole or not at all, and nothing in it is a pickle."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ..checkpoint_weights import FORMAT_1_ROWS, NEW_IN_FORMAT_2, Weights
from ..configuration_ernie_drop import FORMAT_VERSION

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
        partial = folder.with_name("partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        moments, names = self.optimizer.state_dict()["state"], self._trained_names()
        save_file(self.model.state_dict(), partial / "model.safetensors")
        save_file(self.best_weights, partial / "best.safetensors")
        save_file(
            {
                f"{names[index]}.{kind}": value
                for index, state in moments.items()
                for kind, value in state.items()
            },
            partial / "optimizer.safetensors",
        )
        (partial / "progress.json").write_text(
            json.dumps(asdict(self.progress) | {"rows": self.model.config.rows}, indent=2)
        )
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
        for older in set(folder.parent.glob("step_*")) - {folder}:
            shutil.rmtree(older)

    def load(self, folder: Path) -> None:
        saved = json.loads((folder / "progress.json").read_text())
        if saved["format_version"] > FORMAT_VERSION:
            raise ValueError(
                f"{folder} has a newer format ({saved['format_version']}) than this release reads."
            )
        if changed := [
            name for name, value in self.progress.recipe.items() if saved["recipe"].get(name) != value
        ]:
            raise ValueError(
                f"{folder} was trained with another {' and '.join(changed)}; resume with the same."
            )
        try:
            weights, best, flat = (
                load_file(folder / f"{name}.safetensors") for name in ("model", "best", "optimizer")
            )
        except SafetensorError as error:
            raise ValueError(f"{folder} is truncated or damaged: {error}") from error
        version, rows = saved["format_version"], saved.pop("rows", None)
        rows = rows or {**FORMAT_1_ROWS, "operations": self.model.config.operations}
        try:
            weights = self.model.fitted(weights, rows, version)
        except ValueError:
            weights = {}
        if _shapes(weights) != _shapes(self.model.state_dict()):
            raise ValueError(f"{folder} was trained with another model; resume with the same.")
        self.model.load_state_dict(weights)
        moments = self._moments(flat, rows, version)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.progress = Progress(**saved | {"format_version": FORMAT_VERSION})
        self.best_weights = best and self.model.fitted(best, rows, version)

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
            by_kind.setdefault(kind, {})[older[int(name)] if version == 1 else name] = value.clone()
        steps = by_kind.pop("step", {})
        fitted = {kind: self.model.fitted(values, rows, version) for kind, values in by_kind.items()}
        return {
            names.index(name): {"step": step, **{kind: values[name] for kind, values in fitted.items()}}
            for name, step in steps.items()
        }


def _shapes(weights: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: value.shape for name, value in weights.items()}


def find_checkpoint(name: str, output_dir: Path) -> Path | None:
    """`name` is a step folder, a run's folder, or "latest", which is None before the first save."""
    folder = output_dir if name == "latest" else Path(name)
    if (folder / "progress.json").is_file():
        return folder
    steps = sorted(
        (folder / CHECKPOINTS).glob("step_*"), key=lambda path: int(path.name.removeprefix("step_"))
    )
    if not steps and name != "latest":
        raise ValueError(f"There is no training checkpoint in {name}.")
    return steps[-1] if steps else None
