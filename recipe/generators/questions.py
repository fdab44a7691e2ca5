"""Turns a fact sheet into questions, in about the mix of DROP's non-football questions."""

import random
from collections.abc import Sequence
from dataclasses import replace

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Question

from . import comparison_questions as comparisons
from . import event_questions as events
from . import list_questions as lists
from . import quantity_questions as quantities
from . import ranking_questions as rankings
from .facts import Sheet
from .quantity_questions import Asker
from .unanswerable_questions import ask_unanswerable

# Each asker's weight, under the facts that it needs. An asker whose wording presumes an order
# ("how many more") fails on half its draws, and is weighted up to match.
ASKERS: dict[str, dict[Asker, float]] = {
    "events": {
        events.ask_order: 15,
        events.ask_elapsed: 13,
        events.ask_when: 2,
        events.ask_first_of_three: 3,
    },
    "periods": {events.ask_length: 4, events.ask_when: 0.5},
    "groups": {
        comparisons.ask_larger_member: 13,
        comparisons.ask_ranked_owner: 9,
        comparisons.ask_owner_of_value: 0.8,
        comparisons.ask_threshold: 8,
        rankings.ask_listed: 2.2,
        rankings.ask_top_few: 2.2,
        rankings.ask_top_few_sum: 1.6,
        rankings.ask_two_picks: 2,
        rankings.ask_beyond_member: 2.5,
        quantities.ask_member: 2,
        quantities.ask_difference: 22,
        quantities.ask_sum: 5,
        quantities.ask_sum_of_three: 1.6,
        quantities.ask_sum_minus: 0.8,
        quantities.ask_minus_sum: 4,
        quantities.ask_complement: 18,
        quantities.ask_complement_of_two: 1.2,
        quantities.ask_neither: 0.6,
        quantities.ask_ratio: 0.8,
        quantities.ask_share: 0.4,
        quantities.ask_whole_group: 1.2,
        quantities.ask_extreme_value: 1,
        quantities.ask_range: 1.3,
        quantities.ask_change: 7,
    },
    "amounts": {
        comparisons.ask_larger_amount: 5,
        quantities.ask_amount: 1,
        quantities.ask_amount_difference: 16,
        quantities.ask_amount_sum: 3,
        quantities.ask_amount_sum_of_three: 0.8,
        quantities.ask_amount_sum_minus: 0.3,
        quantities.ask_amount_minus_sum: 1,
    },
    "listings": {
        lists.ask_count: 4,
        lists.ask_items: 3,
        lists.ask_count_difference: 0.8,
        lists.ask_longer_list: 1,
    },
}
WRITTEN_SHARE = 0.35
UNANSWERABLE_SHARE = 0.02
DRAWS_PER_QUESTION = 8


def ask_about(sheet: Sheet, rng: random.Random, count: int, others: Sequence[Sheet] = ()) -> list[Question]:
    """Up to `count` distinct questions, each with its program; fewer if the sheet has few facts.

    The sheet's own written questions make up about a third. Unanswerable ones borrow from `others`.
    """
    askers = [pair for facts, table in ASKERS.items() if getattr(sheet, facts) for pair in table.items()]
    written = rng.sample(sheet.questions, len(sheet.questions))
    asked: dict[str, Question] = {}
    for _ in range(count):
        question = None
        if others and rng.random() < UNANSWERABLE_SHARE:
            question = _draw(
                [(lambda own, rng: ask_unanswerable(own, rng.choice(others), rng), 1)], sheet, rng
            )
        elif askers and not (written and rng.random() < WRITTEN_SHARE):
            question = _draw(askers, sheet, rng)
        if written and (question is None or question.text in asked):
            question = written.pop()
        if question:
            asked.setdefault(question.text, question)
    return [replace(question, id=f"{sheet.id}/{number}") for number, question in enumerate(asked.values())]


def _draw(askers: Sequence[tuple[Asker, float]], sheet: Sheet, rng: random.Random) -> Question | None:
    for ask, _ in rng.choices(askers, [weight for _, weight in askers], k=DRAWS_PER_QUESTION):
        try:
            return parse_question(ask(sheet, rng), sheet.text)
        except ValueError:
            # The facts drawn do not support this question, as with a tie or an empty set.
            continue
    return None
