"""Loads the training and validation passages that the flags name."""

import argparse
import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path

import datasets

from ..data.hub_rows import rows_are_flattened
from ..data.readers import has_flattened_answers, is_drop_file, passages_from_hub_rows, read_passages
from ..data.records import Passage, Question
from ..data.text_files import UTF_8, unless_utf_8
from ..evaluation.by_value import score_as_written
from ..evaluation.official import Metric, score_answer

DEFAULT_DATASET = "ucinlp/drop"


@dataclass(frozen=True)
class Split:
    """`is_drop` marks DROP's layouts, which take its official metric, and `is_drop_release` DROP itself.

    `is_flattened` marks the Hub's validation answers, on which no score is the official one.
    """

    name: str
    passages: list[Passage]
    is_drop: bool = True
    is_drop_release: bool = False
    is_flattened: bool = False

    @property
    def questions(self) -> list[Question]:
        return [question for passage in self.passages for question in passage.questions]

    @property
    def size(self) -> int:
        return len(self.questions)

    @property
    def metric(self) -> Metric:
        return score_answer if self.is_drop else score_as_written

    def digest(self) -> str:
        """Of what is asked and answered, whatever the file's name, type or ids."""
        digest = hashlib.sha256()
        for passage in self.passages:
            asked = [
                (
                    each.text,
                    [answer.spans for answer in each.answers[:1]],
                    each.program and each.program.operation,
                )
                for each in passage.questions
            ]
            digest.update(json.dumps([passage.context, asked]).encode())
        return digest.hexdigest()

    def named(self, name: str) -> "Split":
        return replace(self, name=name)

    def share(self, process: int, processes: int) -> "Split":
        return replace(self, passages=self.passages[process::processes])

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
            splits = [_read(path, "train", arguments.encoding) for path in files]
            passages = [passage for split in splits for passage in split.passages]
            is_drop = all(split.is_drop for split in splits)
            train = Split(", ".join(path.name for path in files), passages, is_drop, any(map(_is_zip, files)))
        if path := arguments.validation_file or next(filter(_is_zip, files), None):
            validation = _read(path, "dev", arguments.encoding)
    else:
        name = arguments.dataset_name or DEFAULT_DATASET
        dataset = datasets.load_dataset(name)
        # The label reaches the model card, where a local path does not belong.
        label = Path(name).resolve().name if Path(name).exists() else name
        if not arguments.eval_only:
            if "train" not in dataset:
                raise ValueError(f"{name} has no train split, only: {', '.join(dataset)}.")
            passages = passages_from_hub_rows(dataset["train"])
            train = Split(f"{label} (train)", passages, is_drop_release=name == DEFAULT_DATASET)
        if "validation" in dataset:
            is_flattened = name == DEFAULT_DATASET or rows_are_flattened(dataset["validation"])
            passages = passages_from_hub_rows(dataset["validation"], is_flattened)
            validation = Split(f"{label} (validation)", passages, is_flattened=is_flattened)
    if validation is None and (arguments.eval_only or arguments.fit_calibration):
        raise ValueError("There is nothing to evaluate on. Give --validation_file.")
    validation = validation and validation.first(arguments.max_eval_samples)
    needs_answers = train or arguments.fit_calibration
    if validation and needs_answers and not any(question.answers for question in validation.questions):
        raise ValueError(f"{validation.name} has no answers to score the model against.")
    return train and train.first(arguments.max_train_samples), validation


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _read(path: Path, split: str, encoding: str) -> Split:
    """One `encoding` is given for all the files, and DROP's zip is always UTF-8."""
    encoding = UTF_8 if _is_zip(path) else unless_utf_8(path, encoding)
    passages = read_passages(path, encoding, split=split if _is_zip(path) else None)
    is_flattened = split == "dev" and has_flattened_answers(path, encoding)
    return Split(path.name, passages, is_drop_file(path, encoding), is_flattened=is_flattened)
