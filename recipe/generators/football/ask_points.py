"""Questions on points that the report does not state, so that they are added up from its plays."""

import re
from random import Random

from ..wording import require
from .descriptions import FIELD_GOAL, HALVES, QUARTERS, SCORE, Description, phrases
from .drafts import Draft, as_set, known, plays_of
from .game import TOUCHDOWN_KINDS, Game, Play
from .wording import say

_UNUSUAL_POINTS = re.compile(
    r"\b(two|2)[- ](point|pt)s? (conv|att|try|pass|run|play)|\bfor two\b|conversion"
    r"|(missed|failed|blocked|botched|no good)[^.]{0,30}(extra.point|\bPAT\b)"
    r"|(extra.point|\bPAT\b|\bkick\b)[^.]{0,30}(missed|failed|blocked|no good|wide (left|right))",
    re.IGNORECASE,
)
_BY_TEAM = (
    "How many (points|points|total points) did $actor (score|score|get|put up|have|earn) $when?",
    "How many points were (scored|put up|made) by $actor $when?",
    "$when, how many points did $actor (score|get|put on the board)?",
    "What was (the number of points $actor scored|$actors point total) $when?",
    "$actor scored how many points $when?",
)
_BY_BOTH = (
    "How many (points|total points|points in total) were (scored|scored|made|put on the board) $when?",
    "How many points (were scored by both teams|did both teams score|did the two teams combine for) $when?",
    "$when, how many (points|total points|combined points) were scored?",
    "What was the (total|combined) number of points (scored|) $when?",
    "How many points were scored $when (in total|altogether|by the two teams combined)?",
)
_BY_KICKS = (
    "How many points did $actor (score|get|earn|make) (on|from|with|by kicking|off) field goals $when?",
    "How many (field goal points|points) did $actor kick (from the field|with field goals) $when?",
    "How many points were $actors field goals $when worth?",
    "How many points came from (field goals by $actor|$actors field goals) $when?",
)
_BY_KICKER = ("How many (points|total points) did $actor (score|account for|contribute|get) $when?",)


def _points(plays: list[Play]) -> int:
    return sum(7 if play.kind in TOUCHDOWN_KINDS else 3 if play.kind == "fg" else 0 for play in plays)


def _added_up(question: str, plays: list[Play]) -> Draft:
    touchdowns = as_set(play for play in plays if play.kind in TOUCHDOWN_KINDS)
    kicks = as_set(play for play in plays if play.kind == "fg")
    return Draft(question, "football_points", [touchdowns, kicks], value=_points(plays))


def points_in_period(game: Game, rng: Random) -> Draft:
    require(all(play.kind != "safety" for play in game.plays) and not _UNUSUAL_POINTS.search(game.context))
    if game.final:
        # Plays that do not add up to the final score hide a kick that failed, or a play left untold.
        stated = int(game.quote(game.final.high)) + int(game.quote(game.final.low))
        require(_points(list(game.plays)) == stated)
    period = None if rng.random() < 0.12 else rng.choice(QUARTERS + HALVES + HALVES[:1])
    if period is None:
        low, high = sorted(_points(plays_of(Description(SCORE, team=team), game, 0)) for team in range(2))
        require(game.final is None and not re.search(rf"\b({high}\W{low}|{low}\W{high})\b", game.context))
    # A stated score is the shorter way to the answer.
    require(not (game.halftime and (period == HALVES[0] or (period == HALVES[1] and game.final))))
    description = Description(SCORE, team=rng.choice((0, 1, None)), period=period)
    plays = plays_of(description, game, at_least=int(rng.random() < 0.8))
    slots = phrases(description, game, rng)
    if period is None:
        slots["when"] = say(rng, "(in the game|in this game|during the game|over the whole game)")
    elif period in HALVES and rng.random() < 0.15:
        slots["when"] = say(rng, f"{'before' if period == HALVES[0] else 'after'} (halftime|the half)")
        require(period == HALVES[0] or all((play.quarter or 0) <= 4 for play in game.plays))
    return _added_up(say(rng, *(_BY_TEAM if description.has_actor else _BY_BOTH), **slots), plays)


def kicker_points(game: Game, rng: Random) -> Draft:
    kick = rng.choice(plays_of(Description(FIELD_GOAL), game))
    period = rng.choice(HALVES) if rng.random() < 0.15 else None
    description = Description(FIELD_GOAL, player=known(kick.scorer), period=period)
    # Once his team has a touchdown, a kicker's points include extra points that the report leaves out.
    kicked_extras = any(
        play.kind in TOUCHDOWN_KINDS and (kick.team is None or play.team in (kick.team, None))
        for play in game.plays
    )
    templates = _BY_KICKS if kicked_extras else _BY_KICKER + _BY_KICKS
    return _added_up(say(rng, *templates, **phrases(description, game, rng)), plays_of(description, game))
