"""Mixes real, model-labelled and generated questions into one training set."""

import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from modeling_ernie.data.records import Passage, Question
from modeling_ernie.text_passage import Text

from .facts import Sheet
from .football import Game, ask_about_game, generate_game
from .passages import generate_passage
from .questions import ask_about
from .variation import Renamer, flip_comparison, interleave, resample_numbers, swap_options, unanswerable

QUESTIONS_PER_PASSAGE = 16
_INTERLEAVED_SHARE = 0.08
_MISMATCHED_CHANCE = 0.55


@dataclass
class Sources:
    """`sheets` and `games` may describe passages of `drop`, whose real questions they then fill out."""

    drop: Sequence[Passage]
    sheets: Sequence[Sheet] = ()
    games: Sequence[Game] = ()
    other: Sequence[Passage] = ()


@dataclass
class Amounts:
    """How often each labelled passage is used, and how many passages are generated."""

    drop: float
    sheets: float
    other: float
    passages: float
    games: float
    vary: bool = True


def mix(sources: Sources, amounts: Amounts, seed: int) -> list[Passage]:
    rng = random.Random(seed)
    labelled = list(_labelled(sources, amounts, rng))
    if amounts.vary:
        rename = Renamer({passage.context for passage in labelled})
        labelled = [_vary(passage, rename, rng) for passage in labelled]
    generated = [generate_passage(rng, QUESTIONS_PER_PASSAGE) for _ in range(round(amounts.passages))]
    for game in (generate_game(rng) for _ in range(round(amounts.games))):
        generated.append(
            Passage(game.id, game.context, tuple(ask_about_game(game, rng, QUESTIONS_PER_PASSAGE)))
        )
    passages = [passage for passage in labelled + generated if passage.questions]
    rng.shuffle(passages)
    cut = round(len(passages) * _INTERLEAVED_SHARE)
    return [
        *_long_passages(passages[:cut], rng),
        *(_with_mismatch(passage, passages, rng) for passage in passages[cut:]),
    ]


def _times(amount: float, rng: random.Random) -> range:
    return range(math.floor(amount + rng.random()))


def _labelled(sources: Sources, amounts: Amounts, rng: random.Random) -> Iterator[Passage]:
    askers: dict[str, Callable[[int], list[Question]]] = {
        sheet.text.string: partial(ask_about, sheet, rng, others=sources.sheets) for sheet in sources.sheets
    }
    askers |= {game.context: partial(ask_about_game, game, rng) for game in sources.games}
    for passage in sources.drop:
        ask = askers.pop(passage.context, None)
        # More real questions bring a passage round more often, but not in proportion: they repeat.
        for _ in _times(amounts.drop * max(1 if ask else 0.6, (len(passage.questions) / 9) ** 0.6), rng):
            real = rng.sample(
                passage.questions, min(len(passage.questions), 9 if ask else QUESTIONS_PER_PASSAGE)
            )
            yield replace(
                passage, questions=(*real, *(ask(QUESTIONS_PER_PASSAGE - len(real)) if ask else ()))
            )
    for sheet in sources.sheets:
        if ask := askers.get(sheet.text.string):
            for _ in _times(amounts.sheets, rng):
                yield Passage(sheet.id, sheet.text.string, tuple(ask(QUESTIONS_PER_PASSAGE)))
    for passage in sources.other:
        yield from (passage for _ in _times(amounts.other, rng))


def _vary(passage: Passage, rename: Renamer, rng: random.Random) -> Passage:
    context = Text(passage.context)
    questions = [
        flip_comparison(question, context, rng) if rng.random() < 0.4 else question
        for question in passage.questions
    ]
    passage = replace(
        passage,
        questions=tuple(swap_options(question) if rng.random() < 0.4 else question for question in questions),
    )
    if rng.random() < 0.7:
        resampled = resample_numbers(passage, rng)
        if len(resampled.questions) >= 0.85 * len(passage.questions):
            passage = resampled
    return rename(passage, rng) if rng.random() < 0.7 else passage


def _content_words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())} - {
        "many",
        "what",
        "which",
        "were",
        "more",
        "than",
        "there",
    }


def _is_unrelated(one: Passage, other: Passage) -> bool:
    """Two game reports, or two censuses, would answer each other's questions."""
    first, second = _content_words(one.context), _content_words(other.context)
    shared = first & second
    both_in_percent = all("%" in passage.context for passage in (one, other))
    return "touch" not in shared and len(shared) < (0.1 if both_in_percent else 0.2) * min(
        len(first), len(second)
    )


def _with_mismatch(passage: Passage, passages: Sequence[Passage], rng: random.Random) -> Passage:
    other = rng.choice(passages)
    if rng.random() < _MISMATCHED_CHANCE and _is_unrelated(passage, other):
        return replace(passage, questions=(*passage.questions, unanswerable(rng.choice(other.questions))))
    return passage


def _long_passages(passages: list[Passage], rng: random.Random) -> Iterator[Passage]:
    while passages:
        group, size = [passages.pop()], rng.choice([2, 2, 3, 4, 6])
        for index in reversed(range(max(0, len(passages) - 30), len(passages))):
            if len(group) < size and all(_is_unrelated(passages[index], member) for member in group):
                group.append(passages.pop(index))
        if (joined := interleave(group, rng)).questions:
            yield joined
