"""Token tables and derivations for training, built once and cached through `datasets`."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch

from ..data.records import Answer, Passage, Question
from ..net_loss import LABEL_COLUMNS
from ..processing_ernie_drop import ErnieDropProcessor, collate
from ..program_operations import FORMULAS
from ..text_features import TABLE_WIDTH
from ..text_tokens import TokenizedText
from .derivations import Deriver, as_rows
from .poster_derivations import PosterDeriver

# A passage's row, and which of its questions to train on.
Unit = tuple[int, Sequence[int]]
_FEWEST_FORMULA_USES = 6
_INTEGERS = datasets.List(datasets.Value("int32"))
_FEATURES = datasets.Features(
    {
        "passage": _INTEGERS,
        "questions": datasets.List(_INTEGERS),
        "labels": datasets.List(_INTEGERS),
        "derivations": _INTEGERS,
        "lengths": _INTEGERS,
    }
)


def missing_operations(passages: Sequence[Passage], config: Any) -> list[str]:
    """The operations that a model lacks and the questions call for. A formula needs a few examples."""
    uses = Counter(
        name for passage in passages for question in passage.questions if (name := _operation_of(question))
    )
    wanted = (name for name, count in uses.most_common() if name in FORMULAS or count >= _FEWEST_FORMULA_USES)
    return [name for name in wanted if name not in config.operations and config.design != "poster"]


def _operation_of(question: Question) -> str | None:
    if question.program:
        return question.program.operation
    verdicts = {Answer((name,), "boolean"): name for name in ("yes", "no")}
    return verdicts.get(question.answers[0]) if question.answers else None


def tokenize_passage(
    passage: Passage, processor: ErnieDropProcessor
) -> tuple[TokenizedText, list[TokenizedText]]:
    try:
        tokens = processor.passage(passage.context)
        return tokens, [processor.question(question.text, tokens) for question in passage.questions]
    except ValueError as error:
        raise ValueError(f"Passage {passage.id}: {error}.") from error


def build_features(
    passages: Sequence[Passage],
    processor: ErnieDropProcessor,
    operations: Sequence[str],
    workers: int | None = None,
    design: str = "ernie",
) -> datasets.Dataset:
    """One row per passage. `derivations` counts each question's; with none, it is not trained on.

    `lengths` has the tokens of each question, and last those of the passage.
    """

    def featurise(index: int) -> dict[str, Any]:
        passage = passages[index]
        tokens, asked = tokenize_passage(passage, processor)
        deriver = (PosterDeriver if design == "poster" else Deriver)(tokens, operations)
        derived = [deriver.derive(*pair) for pair in zip(passage.questions, asked, strict=True)]
        return {
            "passage": tokens.table.ravel(),
            "questions": [question.table.ravel() for question in asked],
            "labels": [np.array(as_rows(derivations), np.int32).ravel() for derivations in derived],
            "lengths": [*map(len, asked), len(tokens)],
            "derivations": [len(derivations) for derivations in derived],
        }

    fingerprint = _fingerprint(passages, processor, [design, *operations])
    cache = Path(datasets.config.HF_DATASETS_CACHE) / "ernie_drop"
    cache.mkdir(parents=True, exist_ok=True)
    return datasets.Dataset.from_dict({"index": range(len(passages))}).map(
        featurise,
        input_columns="index",
        remove_columns="index",
        features=_FEATURES,
        cache_file_name=str(cache / f"{fingerprint}.arrow"),
        new_fingerprint=fingerprint,
        writer_batch_size=200,
        num_proc=workers,
        desc="Finding derivations",
    )


def _fingerprint(
    passages: Sequence[Passage], processor: ErnieDropProcessor, operations: Sequence[str]
) -> str:
    """Covers the code too, so that an edited parser or operation never meets stale features."""
    digest = hashlib.sha256(repr((processor.backend.to_str(), list(operations))).encode())
    here = Path(__file__).parent
    for source in sorted(
        [
            *here.parent.glob("*.py"),
            *here.glob("*_search.py"),
            *here.glob("*derivations.py"),
            here / "program_factors.py",
            here.parent / "data/formulas.py",
            Path(__file__),
        ]
    ):
        digest.update(source.read_bytes())
    for passage in passages:
        digest.update(repr(passage).encode())
    return digest.hexdigest()[:32]


def make_batch(features: datasets.Dataset, units: Sequence[Unit]) -> dict[str, torch.Tensor]:
    """The model's inputs and labels."""
    questions: list[np.ndarray] = []
    passages, passage_index, labels = [], [], []
    for number, (index, chosen) in enumerate(units):
        row = features[index]
        passages.append(np.reshape(row["passage"], (-1, TABLE_WIDTH)))
        for question in chosen:
            factors = np.reshape(row["labels"][question], (-1, LABEL_COLUMNS - 1))
            labels.append(np.insert(factors, 0, len(questions), axis=1))
            questions.append(np.reshape(row["questions"][question], (-1, TABLE_WIDTH)))
            passage_index.append(number)
    return collate(passages, questions, passage_index) | {
        "labels": torch.tensor(np.concatenate(labels), dtype=torch.long)
    }
