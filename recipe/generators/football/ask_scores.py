"""Questions on the scores and the record that a report states."""

from random import Random

from ..wording import CannotAsk
from .descriptions import name_team
from .drafts import Draft
from .game import OVERTIME, Game, Score
from .wording import say

_FINAL = {
    "margin": (
        "How many points did $leader (win|win the game|win this game) by?",
        "How many points did $trailer (lose|lose the game) by?",
        "By how many points did $leader (win|beat $trailer|defeat $trailer)?",
        "How many points did $leader (beat|defeat) $trailer by?",
        "(How many points|What) was the (margin of victory|winning margin|final point difference)?",
        "How many points (separated the two teams|was the difference in the score) at the end of the game?",
    ),
    "total": (
        "How many (total points|points|points in total) were scored (in the game|in this "
        "game||by both teams)?",
        "How many points did (both teams|the two teams) (score|score in total|combine for)?",
        "What was the (total|combined) (number of points|score) (in|of) the game?",
    ),
    "points": ("How many (points|total points) did $team (score|have|finish with) (in the game|)?",),
    "ahead": ("(Which team|Who|What team) (won|won the game|won this game|scored more points)",),
    "behind": ("(Which team|Who|What team) (lost|lost the game|lost this game|scored fewer points)",),
    "when": ("(|in the game)",),
}
_HALFTIME = {
    "margin": (
        "How many points were $leader (leading|winning|ahead|up) by (at halftime|at the half)?",
        "How many points were $trailer (trailing|losing|behind|down) by (at halftime|at the "
        "half|at half time)?",
        "(By how many points|How many points) did ($leader lead|$trailer trail) at "
        "(halftime|the end of the half)?",
    ),
    "total": (
        "How many (points|total points) were scored (in the first half|by halftime|in the "
        "first half of the game)?",
        "How many points did both teams score (in the first half|before halftime)?",
    ),
    "points": ("How many points did $team (score in the first half|have at halftime|have at the half)?",),
    "ahead": (
        "(Which team|Who) (was winning at halftime|led at the half|scored more points in the first half)",
    ),
    "behind": ("(Which team|Who) (was losing at halftime|trailed at the half|had fewer points at halftime)",),
    "when": ("(in the first half|by halftime)",),
}


def final_score(game: Game, rng: Random) -> Draft:
    return _about_score(game, rng, game.final, _FINAL)


def halftime_score(game: Game, rng: Random) -> Draft:
    return _about_score(game, rng, game.halftime, _HALFTIME)


def _about_score(game: Game, rng: Random, score: Score | None, wordings: dict[str, tuple[str, ...]]) -> Draft:
    if score is None:
        raise CannotAsk
    sides = [score.leader, 1 - score.leader]
    names = [name_team(game, rng, side) for side in sides]
    places = [score.high, score.low]
    points = [int(game.quote(place)) for place in places]
    kind = rng.choices(("margin", "gap", "total", "points", "team", "choice"), (8, 1, 6, 3, 3, 2))[0]
    if kind == "margin":
        question = say(rng, *wordings[kind], leader=names[0], trailer=names[1])
        return Draft(question, "difference", places, value=points[0] - points[1])
    if kind == "gap":
        wording = "How many more points did {$a} (score|have) than {$b} $when?"
        question = say(rng, wording, a=names[0], b=names[1], when=say(rng, *wordings["when"]))
        return Draft(question, "difference", places, value=points[0] - points[1])
    if kind == "total":
        return Draft(say(rng, *wordings[kind]), "sum", places, value=sum(points))
    if kind == "points":
        rank = rng.randrange(2)
        return Draft(
            say(rng, *wordings[kind], team=names[rank]), "number", [places[rank]], value=points[rank]
        )
    rank = int(rng.random() < 0.3)
    standing = say(rng, *wordings["behind" if rank else "ahead"])
    if kind == "team":
        return Draft(standing + "?", "span", answers=[game.nearest(game.teams[sides[rank]][0], score.high)])
    order = rng.sample(range(2), 2)
    question = say(rng, "$standing, {$a} or {$b}?", standing=standing, a=names[order[0]], b=names[order[1]])
    return Draft(
        question, "smaller" if rank else "larger", [places[i] for i in order], option=order.index(rank)
    )


def second_half_points(game: Game, rng: Random) -> Draft:
    final, half = game.final, game.halftime
    if final is None or half is None or any(play.quarter == OVERTIME for play in game.plays):
        raise CannotAsk
    team = rng.randrange(2)
    places = [score.high if score.leader == team else score.low for score in (final, half)]
    wording = "How many points did $team score (in the second half|after halftime|in the 2nd half)?"
    value = int(game.quote(places[0])) - int(game.quote(places[1]))
    return Draft(say(rng, wording, team=name_team(game, rng, team)), "difference", places, value=value)


def season_record(game: Game, rng: Random) -> Draft:
    if game.record is None:
        raise CannotAsk
    team = name_team(game, rng, game.record.team)
    places = [game.record.wins, game.record.losses]
    wins, losses = (int(game.quote(place)) for place in places)
    after = say(rng, "(after this game|after the game|this season|so far|on the season)")
    kind = rng.choices(("one", "played", "gap"), (5, 2, 1))[0]
    if kind == "played":
        question = say(rng, "How many games (have|had) $team played $after?", team=team, after=after)
        return Draft(question, "sum", places, value=wins + losses)
    if kind == "gap" and wins != losses:
        step = 1 if wins > losses else -1
        a, b = ["wins", "losses"][::step]
        question = say(
            rng, "How many more {$a} than {$b} did $team have $after?", a=a, b=b, team=team, after=after
        )
        return Draft(question, "difference", places[::step], value=abs(wins - losses))
    index = rng.randrange(2)
    noun, verb = (("wins", "won"), ("losses", "lost"))[index]
    wording = "How many ($noun (did|do) $team have|games (have|had) $team $verb) $after?"
    question = say(rng, wording, noun=noun, verb=verb, team=team, after=after)
    return Draft(question, "number", [places[index]], value=(wins, losses)[index])
