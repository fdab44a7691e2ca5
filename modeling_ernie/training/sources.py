"""Loads the training and validation passages that the flags name."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import datasets

from ..data.hub_rows import rows_are_flattened
from ..data.readers import has_flattened_answers, passages_from_hub_rows, read_passages
from ..data.records import Passage

DEFAULT_DATASET = "ucinlp/drop"


@dataclass(frozen=True)
class Split:
    """`is_flattened` marks the Hub's validation answers, on which no score is the official one."""

    name: str
    passages: list[Passage]
    is_flattened: bool = False

    @property
    def size(self) -> int:
        return sum(len(passage.questions) for passage in self.passages)

    def first(self, count: int | None) -> "Split":
        kept, room = [], self.size if count is None else count
        for passage in self.passages:
            if questions := passage.questions[: max(room, 0)]:
                kept.append(replace(passage, questions=questions))
            room -= len(questions)
        if not kept:
            raise ValueError(f"{self.name} has no questions.")
        return replace(self, passages=kept)


def load_splits(arguments: argparse.Namespace) -> tuple[Split | None, Split | None]:
    train: Split | None = None
    validation: Split | None = None
    files = arguments.train_file or []
    if files or arguments.validation_file:
        if not arguments.eval_only:
            passages = [passage for path in files for passage in _read(path, "train", arguments.encoding)]
            train = Split(", ".join(path.name for path in files), passages)
        if path := arguments.validation_file or next(filter(_is_zip, files), None):
            passages = _read(path, "dev", arguments.encoding)
            validation = Split(path.name, passages, has_flattened_answers(path, arguments.encoding))
    else:
        name = arguments.dataset_name or DEFAULT_DATASET
        dataset = datasets.load_dataset(name)
        # The label reaches the model card, where a local path does not belong.
        label = Path(name).resolve().name if Path(name).exists() else name
        if not arguments.eval_only:
            if "train" not in dataset:
                raise ValueError(f"{name} has no train split, only: {', '.join(dataset)}.")
            train = Split(f"{label} (train)", passages_from_hub_rows(dataset["train"]))
        if "validation" in dataset:
            is_flattened = name == DEFAULT_DATASET or rows_are_flattened(dataset["validation"])
            passages = passages_from_hub_rows(dataset["validation"], is_flattened)
            validation = Split(f"{label} (validation)", passages, is_flattened)
    if validation is None and (arguments.eval_only or arguments.fit_calibration):
        raise ValueError("There is nothing to evaluate on. Give --validation_file.")
    return train and train.first(arguments.max_train_samples), validation and validation.first(
        arguments.max_eval_samples
    )


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _read(path: Path, split: str, encoding: str) -> list[Passage]:
    return read_passages(path, encoding, split=split if _is_zip(path) else None)
