"""Seeded samples of a file, and the ways in which the benchmarks divide them."""

import itertools
import random
from collections.abc import Iterator, Sequence, Sized
from statistics import fmean
from typing import TYPE_CHECKING, TypeAlias, TypeVar

if TYPE_CHECKING:
    from modeling_ernie.data.records import Passage, Question

# A question and the context that it is asked on.
Example: TypeAlias = tuple["Question", str]
Item = TypeVar("Item")
Measured = TypeVar("Measured", bound=Sized)
_DRAWS = 500
_MOST_PADDING = 1.05


def sample_passages(passages: Sequence["Passage"], questions: int, seed: int) -> list["Passage"]:
    """Whole passages with about that many questions.

    Of many seeded draws, this is the one most like the file in what decides cost: questions per
    passage, and the length of the mean passage and of the mean question's passage.
    """
    wanted, rng = _profile(passages), random.Random(seed)
    count = min(len(passages), max(1, round(questions / wanted[0])))
    return min(
        (rng.sample(passages, count) for _ in range(_DRAWS)),
        key=lambda draw: sum(abs(got / aim - 1) for got, aim in zip(_profile(draw), wanted, strict=True)),
    )


def _profile(passages: Sequence["Passage"]) -> tuple[float, float, float]:
    counts = [len(passage.questions) for passage in passages]
    lengths = [len(passage.context) for passage in passages]
    return fmean(counts), fmean(lengths), fmean(lengths, counts)


def examples_of(passages: Sequence["Passage"]) -> list[Example]:
    return [(question, passage.context) for passage in passages for question in passage.questions]


def shuffled(items: Sequence[Item], seed: int) -> list[Item]:
    return random.Random(seed).sample(items, len(items))


def batched(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def batches_of_like_length(items: Sequence[Measured], size: int) -> list[list[Measured]]:
    """Shortest first. A batch ends early rather than pad an item by more than a twentieth."""
    batches: list[list[Measured]] = []
    for item in sorted(items, key=len):
        if not batches or len(batches[-1]) == size or len(item) > _MOST_PADDING * len(batches[-1][0]):
            batches.append([])
        batches[-1].append(item)
    return batches


def typical(examples: Sequence[Example], count: int) -> list[Example]:
    """Those whose passages are nearest the mean length."""
    mean = fmean(len(context) for _, context in examples)
    return sorted(examples, key=lambda example: abs(len(example[1]) - mean))[:count]


def window_starts(length: int, capacity: int, overlap: int) -> range:
    """Where overlapping windows that cover `length` tokens begin."""
    if capacity <= overlap:
        raise ValueError(f"a question leaves only {capacity} tokens for its passage")
    return range(0, max(1, length - overlap), capacity - overlap)


def distinct_stream(
    passages: Sequence["Passage"], most: int | None = None, shuffle_seed: int | None = None
) -> Iterator[dict[str, str]]:
    """The file's questions over and over, at `most` so many a passage.

    A serial number makes every passage new each time round.
    """
    for lap in itertools.count():
        examples = [
            {"question": question.text, "context": f"{passage.context} (Record {number}.)"}
            for number, passage in enumerate(passages, 1 + lap * len(passages))
            for question in passage.questions[:most]
        ]
        yield from examples if shuffle_seed is None else shuffled(examples, shuffle_seed + lap)
