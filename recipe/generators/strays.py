"""Questions asked of the wrong passage, whose answer is `none`."""

import random
import re

from modeling_ernie.data.records import Passage, Question
from recipe.generators.variation import unanswerable

_LONG_QUESTION = 40
_FOREIGN_WORDS = 2


def _subject(text: str, letters: int = 5) -> set[str]:
    return set(re.findall(rf"[a-z]{{{letters},}}", text.lower()))


def are_unrelated(one: Passage, other: Passage) -> bool:
    first, second = _subject(one.context), _subject(other.context)
    return one.id.split("-")[0] != other.id.split("-")[0] and len(first & second) < 0.1 * min(
        len(first), len(second)
    )


def stray_question(passage: Passage, other: Passage, rng: random.Random) -> Question | None:
    """A question of `other` that `passage` cannot answer, if the one that is drawn is such."""
    if not are_unrelated(passage, other):
        return None
    question = rng.choice(other.questions)
    # "What is the total?" fits many texts, so a short question must name things that only its own has.
    foreign = (_subject(question.text, 4) & _subject(other.context, 4)) - _subject(passage.context, 4)
    if len(question.text) > _LONG_QUESTION or len(foreign) >= _FOREIGN_WORDS:
        return unanswerable(question)
    return None
