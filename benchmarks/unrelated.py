"""Finds passages on other subjects, and pads a passage with their text."""

import random
import re
from collections.abc import Sequence

from .samples import shuffled

_FOOTBALL = re.compile(r"touchdown|field goal|quarterback|\bNFL\b|\d-yard", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\b[A-Z]\.)(?<!\b(?:St|Mr|Dr|Jr|No|vs)\.)(?<=[.!?])\s+(?=[A-Z])")
# Of two passages' distinct words of four letters or more, the share that both have.
_FEW_SHARED_WORDS = 0.03


class Subjects:
    """Which of a file's passages are unrelated to which."""

    def __init__(self, contexts: Sequence[str]) -> None:
        self.words = {context: set(re.findall(r"[a-z]{4,}", context.lower())) for context in contexts}
        self.football = {context for context in contexts if _FOOTBALL.search(context)}

    def across_football(self, context: str) -> list[str]:
        """For a football passage, all the others; for another passage, the football ones."""
        return [other for other in self.words if (other in self.football) != (context in self.football)]

    def few_shared_words(self, context: str) -> list[str]:
        """For a passage that is not on football, those like it with which it shares few words."""
        if context in self.football:
            return []
        own = self.words[context]
        return [
            other
            for other, words in self.words.items()
            if other not in self.football and len(own & words) < _FEW_SHARED_WORDS * len(own | words)
        ]

    def filler(self, context: str, words: int, rng: random.Random) -> list[str]:
        """Whole sentences of unrelated passages, with at least that many words in all."""
        others = self.across_football(context) + self.few_shared_words(context)
        taken, count = [], 0
        for other in shuffled(others, rng.getrandbits(32)):
            for sentence in split_sentences(other):
                taken.append(sentence)
                count += len(sentence.split())
                if count >= words:
                    return taken
        raise ValueError(f"The file has only {count} words on other subjects; padding needs {words}.")


def split_sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text.strip())


def pad_around(context: str, filler: Sequence[str]) -> str:
    half = len(filler) // 2
    return " ".join([*filler[:half], context, *filler[half:]])


def pad_between(context: str, filler: Sequence[str]) -> str:
    """Spreads the filler evenly over the gaps between sentences; a lone sentence gets it around."""
    first, *rest = split_sentences(context)
    if not rest:
        return pad_around(context, filler)
    parts = [first]
    for gap, sentence in enumerate(rest):
        parts += [*filler[len(filler) * gap // len(rest) : len(filler) * (gap + 1) // len(rest)], sentence]
    return " ".join(parts)
