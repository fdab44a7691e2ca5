"""Draw questions about a game, each with the program that answers it."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Question
from modeling_ernie.text_passage import Text

from ..wording import CannotAsk
from . import ask_counts, ask_names, ask_points, ask_scores, ask_yards
from .drafts import Draft
from .game import Game

# Shares follow the football questions of DROP's train split, with the rare kinds raised.
_SHARES: dict[Callable[[Game, Random], Draft], float] = {
    ask_yards.picked_yardage: 17,
    ask_yards.only_yardage: 2.5,
    ask_yards.difference_within: 8,
    ask_yards.difference_across: 4,
    ask_yards.longer_of_two: 1,
    ask_yards.total_yardage: 6,
    ask_yards.average_yardage: 1,
    ask_yards.sum_of_two: 0.5,
    ask_yards.every_yardage: 2,
    ask_yards.top_two_yardages: 0.8,
    ask_counts.count_plays: 16,
    ask_counts.count_past_threshold: 3.5,
    ask_counts.count_in_range: 1.2,
    ask_counts.count_players: 1,
    ask_counts.count_difference: 2,
    ask_counts.compare_counts: 2,
    ask_names.who_made_pick: 13,
    ask_names.team_of_pick: 2.5,
    ask_names.who_made_yardage: 2,
    ask_names.which_players: 2.5,
    ask_names.players_past_threshold: 2,
    ask_names.who_made_most: 5.5,
    ask_names.who_opened_or_closed_half: 1.5,
    ask_names.which_quarter: 0.8,
    ask_names.player_side: 1,
    ask_names.who_came_first: 1,
    ask_points.points_in_period: 6.5,
    ask_points.kicker_points: 0.8,
    ask_scores.final_score: 8,
    ask_scores.halftime_score: 4,
    ask_scores.second_half_points: 0.7,
    ask_scores.season_record: 1.3,
}
# A kind gets several draws, or those with strict demands would fall far below their share.
_DRAWS_PER_KIND = 12
_KINDS_PER_QUESTION = 6


def ask_about_game(game: Game, rng: Random, count: int) -> list[Question]:
    """Up to `count` distinct questions: a report with few facts gives fewer."""
    context = Text(game.context)
    questions: dict[str, Question] = {}
    for ask in rng.choices(list(_SHARES), list(_SHARES.values()), k=count * _KINDS_PER_QUESTION):
        if len(questions) == count:
            break
        if draft := _draw(ask, game, rng):
            question = parse_question(draft.notation(rng), context)
            questions.setdefault(question.text, replace(question, id=f"{game.id}-{len(questions)}"))
    return list(questions.values())


def _draw(ask: Callable[[Game, Random], Draft], game: Game, rng: Random) -> Draft | None:
    for _ in range(_DRAWS_PER_KIND):
        try:
            return ask(game, rng)
        except CannotAsk:
            continue
    return None
