"""Questions over any passage, from the tables, lists, fields, times and quantities that are read in it."""

import random
from collections.abc import Callable
from functools import partial

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Question
from modeling_ernie.text_passage import Text

from . import ask_comparisons, ask_lines, ask_records, ask_repeats, ask_years
from .columns import read_records

__all__ = ["ask_about_layout"]
_DRAWS_PER_QUESTION = 6


def ask_about_layout(text: Text, rng: random.Random, count: int) -> list[Question]:
    """Up to `count` different questions with their programs; none where there is nothing to ask."""
    askers: list[tuple[Callable[[], str], float]] = []
    for records in filter(None, (read_records(text, table) for table in text.layout.tables)):
        offered = ask_years.ASKERS if len(records.years) > 1 else ask_records.ASKERS | ask_comparisons.ASKERS
        askers += [(partial(ask, records, rng), weight) for ask, weight in offered.items()]
    if entries := ask_lines.read_entries(text):
        askers += [(partial(ask, text, entries, rng), weight) for ask, weight in ask_lines.ASKERS.items()]
    askers += [(partial(ask_lines.ask_list, text, rng), 2)] if text.layout.blocks else []
    if len(text.layout.blocks) > 3:
        askers += [(partial(ask, text, rng), weight) for ask, weight in ask_repeats.ASKERS.items()]
    asked: dict[object, Question] = {}
    for ask, _ in (
        rng.choices(askers, [weight for _, weight in askers], k=count * _DRAWS_PER_QUESTION) if askers else ()
    ):
        try:
            question = parse_question(ask(), text)
        except ValueError:
            # What was drawn does not support the question, as with a tie or an empty set.
            continue
        assert question.program
        asked.setdefault((question.program.operation, question.answers), question)
        if len(asked) == count:
            break
    return list(asked.values())
