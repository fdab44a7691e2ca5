"""Passages, questions and gold answers, as every reader and generator yields them."""

from dataclasses import dataclass

from ..program_choices import Program


@dataclass(frozen=True)
class Answer:
    """A gold answer as the metric sees it; `type` is span, spans, number, date, time, boolean or none."""

    spans: tuple[str, ...]
    type: str


@dataclass(frozen=True)
class Question:
    """The first answer is the one trained on. Generated and model-labelled questions know their program."""

    id: str
    text: str
    answers: tuple[Answer, ...] = ()
    program: Program | None = None


@dataclass(frozen=True)
class Passage:
    id: str
    context: str
    questions: tuple[Question, ...]
