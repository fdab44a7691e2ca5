"""Templates with alternatives, and the slips that people make when they type a question."""

import re
from collections.abc import Sequence
from random import Random
from string import Template
from typing import TypeVar

from ..wording import roughen

Option = TypeVar("Option")

_ALTERNATIVES = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLIPS = (
    ("touchdown", "touch down"),
    ("touchdown", "toucdown"),
    ("field goal", "fieldgoal"),
    ("field", "feild"),
    (" were ", " where "),
    (" were ", " was "),
    (" than ", " then "),
    (" was the ", " was "),
    (" the ", " the the "),
    ("'s ", "s "),
    ("Which", "Wich"),
    ("How many", "How may"),
    ("quarter", "quater"),
    ("TD", "td"),
    (", ", " "),
)


def favour_early(rng: Random, options: Sequence[Option]) -> Option:
    """Lists of wordings start with the commonest one."""
    return rng.choices(options, [(rank + 1) ** -0.7 for rank in range(len(options))])[0]


def say(rng: Random, *templates: str, **slots: object) -> str:
    """Choose a template, settle each `(this|that)` in it and fill its `$slots`."""
    text = favour_early(rng, templates)
    while _ALTERNATIVES.search(text):
        text = _ALTERNATIVES.sub(lambda match: favour_early(rng, match[1].split("|")), text)
    return " ".join(Template(text).substitute(slots).split())


def possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")


def article(number: str) -> str:
    return "an" if number.startswith(("8", "eight", "eleven")) or number in ("11", "18") else "a"


def capitalise(sentence: str) -> str:
    return re.sub(r"^\{?[a-z]", lambda match: match[0].upper(), sentence)


def type_casually(rng: Random, question: str) -> str:
    """Most questions come back as they are; a few get a slip, lose their capitals or their mark."""
    question = capitalise(re.sub(r" (?=[?,}])", "", question))
    question = re.sub(r"\ba (?=interception)", "an ", question)
    slips = [slip for slip in _SLIPS if slip[0] in question]
    if slips and rng.random() < 0.03:
        question = question.replace(*rng.choice(slips), 1)
    return roughen(question, rng)
