"""General questions that are mixed into a fine-tuning, so that the model keeps what it knew."""

import math
import random
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..data.readers import read_passages
from ..data.records import Passage
from .sources import Split

# `python -m recipe.build_replay` writes this.
SAMPLE = Path(__file__).parent / "replay.zip"
SAMPLE_QUESTIONS = 3000


def default_replay_ratio(split: Split) -> float:
    """Data with more programs than the sample, such as the recipe's mixture, is its own replay."""
    programs = sum(question.program is not None for question in split.questions)
    return 0.0 if programs > SAMPLE_QUESTIONS else 1.0


def replayed_passages(split: Split, ratio: float, operations: Collection[str], seed: int) -> list[Passage]:
    """`ratio` questions for each of the split's, while they last, on operations that the model has."""
    if not ratio:
        return []
    passages = read_passages(SAMPLE, split="train")
    random.Random(seed).shuffle(passages)
    usable = [
        replace(passage, questions=questions)
        for passage in passages
        if (
            questions := tuple(
                each for each in passage.questions if each.program and each.program.operation in operations
            )
        )
    ]
    return Split(SAMPLE.name, usable).first(math.ceil(ratio * split.size)).passages if usable else []
