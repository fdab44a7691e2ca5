"""Writes a passage and its fact sheet side by side."""

import random
import re
from collections.abc import Sequence

from modeling_ernie.text_passage import Text

from .facts import Sheet
from .sheets import add_facts
from .wording import expand, roughen

# Private-use characters fence a marked phrase: its serial number, then its words.
MARK = re.compile("\ue000(\\d+)\ue001([^\ue002]*)\ue002")


class Draft:
    """A marked phrase reads as its words in the passage, and as a reference to them in a fact."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.parts: list[str] = []
        self.facts: list[str] = []
        self.marks = 0
        self.totals: dict[str, str] = {}  # Marked numbers that later sentences give shares of.

    def mark(self, words: object) -> str:
        self.marks += 1
        return f"\ue000{self.marks}\ue001{words}\ue002"

    def word(self, template: str, **slots: object) -> str:
        """Expand a template of wording.py; square brackets stand for literal parentheses."""
        chosen = expand(template, self.rng).replace("[", "(").replace("]", ")")
        return re.sub(r"<(\w+)>", lambda slot: str(slots[slot[1]]), chosen)

    def say(self, template: str, **slots: object) -> None:
        """Add a sentence, with a capital letter."""
        sentence = self.word(template, **slots)
        mark = MARK.match(sentence)
        first = mark.start(2) if mark else 0
        self.parts.append(sentence[:first] + sentence[first].upper() + sentence[first + 1 :] + " ")

    def line(self, words: str) -> None:
        self.parts.append(words + "\n")

    def fact(self, kind: str, *fields: str) -> None:
        self.facts.append(f"{kind} {' | '.join(fields)}")

    def ask(self, template: str, *program: str, **slots: object) -> None:
        question = self.word(template, **slots)
        self.fact("Q", roughen(question[0].upper() + question[1:], self.rng), *program)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def series(self, items: Sequence[str]) -> str:
        """The items as a list in prose."""
        if len(items) <= 2:
            return " and ".join(items)
        return ", ".join(items[:-1]) + self.rng.choice([" and ", ", and "]) + items[-1]

    def finish(self, name: str) -> tuple[Sheet, list[str]]:
        """The sheet, and the reasons for any facts that the readers of numbers and dates rejected."""
        marked, context, copied = "".join(self.parts).rstrip(), "", 0
        references: dict[str, str] = {}
        for mark in MARK.finditer(marked):
            context += marked[copied : mark.start()]
            references.setdefault(mark[1], f"@{len(context)}:{len(context) + len(mark[2])}")
            context += mark[2]
            copied = mark.end()
        sheet = Sheet(name, Text(context + marked[copied:]))
        lines = [MARK.sub(lambda mark: references[mark[1]], fact) for fact in self.facts]
        problems = add_facts(sheet, list(enumerate(lines)))
        return sheet, [f"{lines[number]}: {reason}" for number, reason in problems.items()]


def unmarked(words: str) -> str:
    return MARK.sub(r"\2", words)


def spread(rng: random.Random, low: float, high: float) -> float:
    """A value between two positive limits, with every order of magnitude as likely."""
    return low * (high / low) ** rng.random()


def split_whole(rng: random.Random, parts: int, total: float = 100, skew: float = 1.0) -> list[float]:
    """Random parts of a total; a higher `skew` lets one part dominate."""
    weights = [rng.lognormvariate(0, skew) for _ in range(parts)]
    return [total * weight / sum(weights) for weight in weights]


def write_share(value: float, decimals: int) -> str:
    return f"{max(value, 10**-decimals):.{decimals}f}"
