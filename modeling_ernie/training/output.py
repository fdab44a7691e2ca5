"""What a run leaves in its output folder."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..answering import Prediction
from .sources import Split
from .state import CHECKPOINTS

_STAGING = ".unfinished"
_RESULTS = ("predictions.json", "answers.jsonl", "all_results.json")


def resumes_in_place(checkpoint: str | None, folder: Path) -> bool:
    """Whether `--resume_from_checkpoint` continues the run in `folder`, and not some other run."""
    if not checkpoint:
        return False
    return checkpoint == "latest" or Path(checkpoint).resolve().is_relative_to(folder.resolve())


def check_output_dir(folder: Path, may_overwrite: bool, is_resuming: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder.")
    # A run killed before its first save may resume; a model or a README with no training state may not.
    is_taken = any((folder / name).exists() for name in ("config.json", "README.md", *_RESULTS))
    if is_resuming and ((folder / CHECKPOINTS).exists() or not is_taken):
        return
    if folder.exists() and any(folder.iterdir()) and not may_overwrite:
        resume = "--resume_from_checkpoint latest or " if (folder / CHECKPOINTS).exists() else ""
        raise ValueError(f"{folder} is not empty. Pass {resume}--overwrite_output_dir.")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Files written to the yielded folder replace those of `folder` only once all are complete."""
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    yield staging
    for name in _RESULTS:
        (folder / name).unlink(missing_ok=True)
    for path in staging.iterdir():
        path.replace(folder / path.name)
    staging.rmdir()


def write_json(path: Path, value: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n")


def write_predictions(folder: Path, split: Split, answers: Sequence[Prediction]) -> None:
    """`predictions.json` is for the official script; `answers.jsonl` has the working, and repeated ids."""
    questions = [question for passage in split.passages for question in passage.questions]
    pairs = list(zip(questions, answers, strict=True))
    write_json(
        folder / "predictions.json", {question.id: answer["spans"] or "" for question, answer in pairs}
    )
    lines = (
        json.dumps({"query_id": question.id, "question": question.text, **answer})
        for question, answer in pairs
    )
    (folder / "answers.jsonl").write_text("".join(f"{line}\n" for line in lines))
