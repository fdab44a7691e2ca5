"""Asks again for a large amount in thousands, millions or billions."""

import random
from dataclasses import replace
from decimal import Decimal

from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.program_executor import execute
from modeling_ernie.program_operations import find_operation
from modeling_ernie.program_primitives import SCALE_SIZES
from modeling_ernie.text_passage import Text

_SHARE = 0.2
_ENDINGS = (", in {}s?", " in {}s?", " (in {}s)?", "? Answer in {}s.", ", in {}s", "? Give it in {}s.")


def in_scale(question: Question, context: Text, rng: random.Random) -> Question:
    """The question as it is, unless its answer is a large amount and it names no scale."""
    program = question.program
    if not program or program.scale or not find_operation(program.operation).is_amount:
        return question
    amount, words = abs(Decimal(question.answers[0].spans[0])), question.text.lower()
    scales = [name for name, size in SCALE_SIZES.items() if size <= amount < size * 10**5]
    if amount < 10**5 or not scales or any(name in words for name in SCALE_SIZES):
        return question
    scale = rng.choice(scales)
    text = question.text.rstrip("?. ") + rng.choice(_ENDINGS).format(scale)
    program = replace(program, scale=f"/{scale}")
    answer = Answer(execute(program, context, Text(text)).spans, "number")
    return replace(question, text=text, program=program, answers=(answer,))


def with_scales(passage: Passage, rng: random.Random) -> Passage:
    context = Text(passage.context)
    questions = (
        in_scale(each, context, rng) if rng.random() < _SHARE and each.answers[0].type == "number" else each
        for each in passage.questions
    )
    return replace(passage, questions=tuple(questions))
