"""What a run leaves in its output folder."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..answering import Prediction
from .disk import check_writable, scratch_folder
from .sources import Split
from .state import CHECKPOINTS

_STAGING = ".unfinished"
_NOT_LEARNT = "not_learnt.jsonl"
_RESULTS = ("predictions.json", "answers.jsonl", "all_results.json")


def resumes_in_place(checkpoint: str | None, folder: Path) -> bool:
    """Whether `--resume_from_checkpoint` continues the run in `folder`, and not some other run."""
    if not checkpoint:
        return False
    return checkpoint == "latest" or Path(checkpoint).resolve().is_relative_to(folder.resolve())


def check_output_dir(folder: Path, may_overwrite: bool, is_resuming: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder.")
    check_writable(folder)
    # A run killed before its first save may resume; a model or a README with no training state may not.
    is_taken = any((folder / name).exists() for name in ("config.json", "README.md", *_RESULTS))
    if is_resuming and ((folder / CHECKPOINTS).exists() or not is_taken):
        return
    # A run that was stopped to mend those rows can start again.
    if any(path.name != _NOT_LEARNT for path in folder.glob("*")) and not may_overwrite:
        resume = "--resume_from_checkpoint latest or " if (folder / CHECKPOINTS).exists() else ""
        raise ValueError(f"{folder} is not empty. Pass {resume}--overwrite_output_dir.")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Files written to the yielded folder replace those of `folder` only once all are complete."""
    with scratch_folder(folder / _STAGING) as staging:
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
    pairs = list(zip(split.questions, answers, strict=True))
    write_json(
        folder / "predictions.json", {question.id: answer["spans"] or "" for question, answer in pairs}
    )
    rows = ({"query_id": question.id, "question": question.text, **answer} for question, answer in pairs)
    _write_lines(folder / "answers.jsonl", rows)


def write_not_learnt(folder: Path, rows: Sequence[Mapping[str, Any]]) -> Path:
    """Written before training, so that the rows can be mended at once. With none, there is no file."""
    path = folder / _NOT_LEARNT
    path.unlink(missing_ok=True)
    if rows:
        with scratch_folder(folder / _STAGING) as staging:
            _write_lines(staging / _NOT_LEARNT, rows)
            (staging / _NOT_LEARNT).replace(path)
            staging.rmdir()
    return path


def _write_lines(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
