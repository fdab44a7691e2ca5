"""Questions that count plays or compare two counts."""

from dataclasses import replace
from random import Random

from ..wording import require
from .descriptions import (
    CATCH,
    FIELD_GOAL,
    HALVES,
    QUARTERS,
    RUN,
    THROW,
    TOUCHDOWN,
    Description,
    draw_description,
    phrases,
    player_of,
)
from .drafts import Draft, as_set, draw_threshold, known, plays_of, yardages
from .game import Game, Play
from .wording import say

_COUNT = (
    "How many $nouns $happened?",
    "How many $nouns $happened?",
    "How many (total|) $nouns $happened?",
    "How many $nouns $happened?",
    "(What is|What was) the (number|total number) of $nouns that $statement?",
)
_BY_ACTOR = (
    "How many times did $actor $verb a $noun $when?",
    "$actor $past how many $nouns $when?",
    "How many $nouns did $actor $verb $when?",
)
_IN_PERIOD = ("How many $period $nouns $whose?", "In the $period, how many $nouns $whose?")
_SPECIAL = {
    THROW: "How many (touchdowns|TDs) did $actor (throw|throw for|pass for) $when?",
    CATCH: "How many (touchdowns|TDs) did $actor catch $when?",
    RUN: "How many (touchdowns|TDs) did $actor (run for|rush for|run in) $when?",
}


def count_plays(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.55, period=0.38)
    plays = plays_of(description, game, at_least=0 if rng.random() < 0.15 else 1)
    slots = phrases(description, game, rng)
    has_actor = description.has_actor
    slots["statement"] = say(rng, "$actor $past $when" if has_actor else "were $participle $when", **slots)
    slots["whose"] = say(rng, "did $actor $verb" if has_actor else "were ($participle|there)", **slots)
    templates = list(_COUNT)
    if description.period:
        templates += _IN_PERIOD
    if has_actor:
        templates += _BY_ACTOR
        if description.category in _SPECIAL:
            templates.insert(2, _SPECIAL[description.category])
    return Draft(say(rng, *templates, **slots), "count", [as_set(plays)], value=len(plays))


def count_past_threshold(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.25, period=0.08)
    plays = plays_of(description, game, at_least=2)
    limit, passing = draw_threshold(plays, rng)
    require(passing or rng.random() < 0.4)
    question = say(
        rng,
        "How many $nouns $limit $happened?",
        "How many $nouns " + ("$happened that" if description.has_actor else "$when") + " were $bare?",
        "How many of $every were $bare?",
        limit=limit, bare=limit.removeprefix("of "), **phrases(description, game, rng),
    )  # fmt: skip
    return Draft(question, "count", [as_set(plays)], value=len(passing))


def count_in_range(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.15, period=0)
    plays = plays_of(description, game, at_least=2)
    yards = yardages(plays)
    low = max(1, rng.choice(yards) // 10 * 10 - rng.choice((0, 0, 5, 10)))
    high = low // 5 * 5 + rng.choice((9, 10, 10, 15, 19, 20))
    inside = [play for play, n in zip(plays, yards, strict=True) if low <= n <= high]
    question = say(
        rng,
        "How many $nouns (between $low and|of between $low and|from $low to) $high yards $happened?",
        "How many of $every were between $low (yards|) and $high yards?",
        "How many $nouns $happened between $low and $high yards?",
        low=f"[>= {low}]", high=f"[<= {high}]", **phrases(description, game, rng),
    )  # fmt: skip
    return Draft(question, "count", [as_set(plays)], value=len(inside))


def count_players(game: Game, rng: Random) -> Draft:
    description = replace(draw_description(game, rng, actor=0.9, period=0.15), player=None)
    names = {known(player_of(play, description.category)) for play in plays_of(description, game, at_least=2)}
    slots = phrases(description, game, rng)
    side = "for $actor" if description.has_actor else ""
    question = say(rng, f"How many (different|) ${{players}}s $past (a $noun|$nouns) {side} $scope?", **slots)
    mentions = sorted(game.mentions(name)[0] for name in names)
    return Draft(question, "count", ["; ".join(map(str, mentions))], value=len(names))


def _rivals(game: Game, rng: Random) -> tuple[str, list[Description], list[list[Play]]]:
    """Two descriptions that differ in one facet, and their plays, which differ in number."""
    facet = rng.choices(("player", "team", "period", "category"), (4, 2, 3, 3))[0]
    base = draw_description(game, rng, actor=0.3 if facet in ("period", "category") else 0, period=0)
    if facet == "player":
        names = sorted({name for play in plays_of(base, game) if (name := player_of(play, base.category))})
        require(len(names) > 1)
        pair = [replace(base, player=name) for name in rng.sample(names, 2)]
    elif facet == "team":
        pair = [replace(base, team=team) for team in rng.sample(range(2), 2)]
    elif facet == "period":
        periods = HALVES if rng.random() < 0.7 else QUARTERS
        pair = [replace(base, period=period) for period in rng.sample(periods, 2)]
    else:
        categories = rng.choice(
            ((TOUCHDOWN, FIELD_GOAL), (TOUCHDOWN, FIELD_GOAL), (THROW, RUN), (FIELD_GOAL, RUN))
        )
        pair = [Description(category, team=base.team) for category in rng.sample(categories, 2)]
    sets = [plays_of(description, game, at_least=0 if rng.random() < 0.25 else 1) for description in pair]
    require(len(sets[0]) != len(sets[1]))
    return facet, pair, sets


def _rival_slots(game: Game, rng: Random, facet: str, pair: list[Description]) -> dict[str, str]:
    one, other = (phrases(description, game, rng) for description in pair)
    slot = {"period": "period", "category": "nouns"}.get(facet, "actor")
    whose = say(rng, "did $actor $verb" if pair[0].has_actor else "were ($participle|there)", **one)
    if facet == "category":
        whose = say(
            rng, "did $actor (score|have)" if pair[0].has_actor else "were (scored|there|made)", **one
        )
    return one | {"a": one[slot], "b": other[slot], "whose": whose}


_BY_WHOM = (
    "How many $more $nouns did {$a} $verb (than|than|compared to|over) {$b}?",
    "How many $more $nouns were $participle by {$a} than (by|) {$b}?",
    "{$a} $past how many $more $nouns than {$b}?",
)
_DIFFERENCES = {
    "player": _BY_WHOM,
    "team": _BY_WHOM,
    "period": ("How many $more $nouns $whose in {the $a} (than in|than|compared to) {the $b}?",),
    "category": (
        "How many $more {$a} than {$b} $whose (|in the game)?",
        "How many $more {$a} $whose (than|compared to) {$b}?",
    ),
}
_CHOICES = {
    "player": (
        "(Who|Which $players) $past $more $nouns(,|,|:) {$a} or {$b}?",
        "Did {$a} or {$b} $verb $more $nouns?",
        "Between {$a} and {$b}, who $past $more $nouns?",
    ),
    "team": (
        "(Which team|Who) $past $more $nouns(,|,|:) {$a} or {$b}?",
        "Did {$a} or {$b} $verb $more $nouns?",
    ),
    "period": (
        "$inverted in the {$a} or (the|in the) {$b}?",
        "(When|In which part of the game) $inverted, the {$a} or the {$b}?",
    ),
    "category": ("$asked $more {$a} or {$b} (|in the game)?", "Which $whose $more of, {$a} or {$b}?"),
}


def count_difference(game: Game, rng: Random) -> Draft:
    facet, pair, sets = _rivals(game, rng)
    if len(sets[0]) < len(sets[1]) and rng.random() < 0.75:
        pair, sets = pair[::-1], sets[::-1]
    gap = len(sets[0]) - len(sets[1])
    more = "more" if gap > 0 else say(rng, "(fewer|less)")
    question = say(rng, *_DIFFERENCES[facet], more=more, **_rival_slots(game, rng, facet, pair))
    return Draft(question, "count_difference", [as_set(plays) for plays in sets], value=abs(gap))


def compare_counts(game: Game, rng: Random) -> Draft:
    facet, pair, sets = _rivals(game, rng)
    wants_more = rng.random() < 0.7
    slots = _rival_slots(game, rng, facet, pair)
    slots["more"] = "more" if wants_more else say(rng, "(fewer|less)")
    if pair[0].has_actor:
        slots["inverted"] = say(rng, "did $actor $verb $more $nouns", **slots)
        slots["asked"] = say(rng, "Did $actor (score|have)", **slots)
    else:
        slots["inverted"] = say(rng, "were (there $more $nouns|$more $nouns $participle)", **slots)
        slots["asked"] = "Were there"
    return Draft(
        say(rng, *_CHOICES[facet], **slots),
        "more_items" if wants_more else "fewer_items",
        [as_set(plays) for plays in sets],
        option=int((len(sets[1]) > len(sets[0])) == wants_more),
    )
