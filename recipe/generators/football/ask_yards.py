"""Questions on the length of plays."""

from random import Random

from ..wording import require
from .descriptions import (
    CATCH,
    FIELD_GOAL,
    RUN,
    THROW,
    TOUCHDOWN,
    Description,
    draw_description,
    name_play,
    phrases,
)
from .drafts import Draft, as_set, draw_pick, pick_from, plays_of, yardages
from .game import Game
from .wording import say

_PICKS: dict[str, float] = {
    "largest": 50, "smallest": 25, "second_largest": 8, "second_smallest": 2, "third_largest": 2,
    "first": 8, "second": 4, "third": 1.5, "last": 5, "second_last": 0.5,
}  # fmt: skip
_PAIRS = {
    ("largest", "smallest"): 14, ("largest", "second_largest"): 2, ("second_largest", "smallest"): 0.7,
    ("first", "second"): 6, ("first", "last"): 2, ("second", "third"): 0.7, ("first", "third"): 0.5,
}  # fmt: skip
_YARDS_OF = (
    "How many yards was $play?",
    "How many yards was $play?",
    "How many yards (long was|was|did they get on|were gained on|were on) $play?",
    "(For how many yards was|From how many yards was|From how many yards out was) $play?",
    "How many yards did $play (go|cover|travel|go for|measure)?",
    "$play (was|went for|measured) how many yards?",
    "(What was the|What is the) (yardage|length in yards|distance in yards) of $play?",
)
_LENGTH_OF = (
    "How long was $play?",
    "(What was|What is|How far was) $play?",
    "What was the (length|distance) of $play?",
    "From (what distance|how far out|how far) was $play?",
)
_LONGER = (
    "How many yards longer was {$a} (than|than|compared to|over|compared with) {$b}?",
    "How many more yards was {$a} (than|compared to|over|compared with) {$b}?",
    "(How much longer was|How many yards farther was|By how many yards longer was) {$a} "
    "(than|compared to) {$b}?",
    "{$a} was how many yards longer than {$b}?",
)
_SHORTER = (
    "How many yards shorter was {$a} (than|compared to) {$b}?",
    "(How many fewer yards|How many less yards|How much shorter) was {$a} (than|compared to) {$b}?",
)
_APART = (
    "How many yards difference (is there|was there|exists|was it|) between {$a} and {$b}?",
    "How many yards (is|was) the difference between {$a} and {$b}?",
    "How many yards difference was {$a} compared to {$b}?",
    "What (is|was) the difference (in yards|in length|in yardage|) between {$a} and {$b}?",
    "How many is the difference in the (number of|) yards of {$a} and (the yards of|) {$b}?",
    "How many yards (separated|separate) {$a} (and|from) {$b}?",
)
_TOTAL = (
    "How many total yards (of|in|on) $nouns $happened?",
    "How many (total yards|yards in total|combined yards|yards total) (were|were gained "
    "on|came from) $every?",
    "How many yards (of|in|worth of) $nouns $happened?",
    "How many yards (were|did they get from) $every (combined|in total|altogether|added together)?",
    "(What was|What is|How many yards was) the (total|combined|total combined) (yardage|length) of $every?",
    "How many yards (do|did) $every (add up to|total|cover in all)?",
)
_AVERAGE = (
    "How many yards (long|) on average were $every?",
    "(What was|What is|How many yards was) the (average|mean) (length|yardage|distance) of $every?",
    "How many yards did $every average?",
    "On average, how (many yards|long) were $every?",
)
_YARDAGE_NAMES = {
    FIELD_GOAL: "field goal yards",
    TOUCHDOWN: "touchdown yards",
    THROW: "(touchdown passing yards|passing touchdown yards|TD pass yards)",
    CATCH: "(touchdown receiving yards|touchdown reception yards)",
    RUN: "(rushing touchdown yards|touchdown rushing yards|TD run yards)",
}


def picked_yardage(game: Game, rng: Random) -> Draft:
    description, pick = draw_pick(game, rng, _PICKS, actor=0.25)
    play = name_play(description, game, rng, pick.word(rng))
    if rng.random() < 0.12:
        return Draft(say(rng, *_LENGTH_OF, play=play), "owner", [pick], [game.distance_phrase(pick.play)])
    return Draft(say(rng, *_YARDS_OF, play=play), "number", [pick], value=pick.yards)


def only_yardage(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.85)
    plays = plays_of(description, game)
    require(len(plays) == 1)
    question = say(rng, *_YARDS_OF, play=name_play(description, game, rng, say(rng, "(|||only|lone)")))
    if description.player and rng.random() < 0.25:
        wording = "How many yards did $actor (get|make|$verb) (on|for|with) his $noun $when?"
        question = say(rng, wording, **phrases(description, game, rng))
    return Draft(question, "number", [plays[0].anchor], value=yardages(plays)[0])


def _difference(rng: Random, names: list[str], operands: list[object], yards: list[int]) -> Draft:
    require(yards[0] != yards[1])
    templates = rng.choices((_LONGER, _APART, _SHORTER), (6, 3, 1))[0]
    is_reversed = templates is not _APART and (yards[0] > yards[1]) != (templates is _LONGER)
    step = -1 if is_reversed else 1
    a, b = names[::step]
    return Draft(
        say(rng, *templates, a=a, b=b), "difference", operands[::step], value=abs(yards[0] - yards[1])
    )


def difference_within(game: Game, rng: Random) -> Draft:
    """Two picks from one set, the second usually named in short: "than his shortest"."""
    description = draw_description(game, rng, actor=0.5, period=0.1)
    plays = plays_of(description, game, at_least=2)
    picks = [pick_from(plays, name) for name in rng.choices(list(_PAIRS), list(_PAIRS.values()))[0]]
    if rng.random() < 0.2:
        picks.reverse()
    gap = picks[0].yards - picks[1].yards
    require(gap)
    slots = phrases(description, game, rng) | {"one": picks[0].word(rng), "other": picks[1].word(rng)}
    slots["the"] = "his" if description.player else "their" if description.has_actor else "the"
    if rng.random() < 0.12:
        slots["whose"] = slots["actors"] if description.has_actor else "the"
        wording = (
            "(How many yards difference (is there|exists|was there)|(How many yards|What) (is|was) "
            "the difference)"
            " between {$whose $one} and {$other ($noun|$nouns)} $when?"
        )
        return Draft(say(rng, wording, **slots), "difference", picks, value=abs(gap))
    a = name_play(description, game, rng, slots["one"])
    b = say(rng, "$the $other", "$the $other ($noun $when|one)", **slots)
    templates = _APART if rng.random() < 0.27 else _LONGER if gap > 0 else _SHORTER
    return Draft(say(rng, *templates, a=a, b=b), "difference", picks, value=abs(gap))


def _single_out(game: Game, rng: Random, description: Description, rank: str) -> tuple[str, object, int]:
    """The name, operand and yardage of one described play."""
    plays = plays_of(description, game)
    if len(plays) == 1 and (description.has_actor or rng.random() < 0.4):
        return name_play(description, game, rng, ""), plays[0].anchor, yardages(plays)[0]
    pick = pick_from(plays, rank)
    return name_play(description, game, rng, pick.word(rng)), pick, pick.yards


def difference_across(game: Game, rng: Random) -> Draft:
    return _difference(rng, *_two_plays(game, rng))


def longer_of_two(game: Game, rng: Random) -> Draft:
    (a, b), operands, yards = _two_plays(game, rng)
    require(yards[0] != yards[1])
    longer = rng.random() < 0.65
    question = say(
        rng,
        "(Which|What|Which play|Which score) was $word(,|:|,) {$a} or {$b}?",
        "Was {$a} or {$b} $word?",
        "Which (went for|covered) $amount yards, {$a} or {$b}?",
        a=a,
        b=b,
        word="longer" if longer else "shorter",
        amount="more" if longer else "fewer",
    )
    return Draft(
        question, "larger" if longer else "smaller", operands, option=int((yards[1] > yards[0]) == longer)
    )


def _two_plays(game: Game, rng: Random) -> tuple[list[str], list[object], list[int]]:
    actor = rng.choice((0, 1, 1))
    first, second = (draw_description(game, rng, actor, period=0.05) for _ in range(2))
    require(first != second)
    ranks = rng.choices(("largest", "smallest", "first", "last", "second"), (9, 3, 3, 1, 1), k=2)
    one = _single_out(game, rng, first, ranks[0])
    other = _single_out(game, rng, second, ranks[rng.random() < 0.4])
    return [one[0], other[0]], [one[1], other[1]], [one[2], other[2]]


def total_yardage(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.65, period=0.18)
    plays = plays_of(description, game, at_least=1 if rng.random() < 0.08 else 2)
    slots = phrases(description, game, rng)
    templates: tuple[str, ...] = _TOTAL
    if description.category in _YARDAGE_NAMES and rng.random() < 0.3:
        ending = "did $actor (have|get|record) $scope" if description.has_actor else "were there $scope"
        templates = (f"How many (total|) {_YARDAGE_NAMES[description.category]} {ending}?",)
    elif description.has_actor and description.category in (THROW, FIELD_GOAL) and rng.random() < 0.3:
        action = (
            "throw for (touchdowns|on $nouns)" if description.category is THROW else "kick (in|for) $nouns"
        )
        templates = (f"How many (total yards|yards) did $actor {action} $when?",)
    return Draft(say(rng, *templates, **slots), "total", [as_set(plays)], value=sum(yardages(plays)))


def average_yardage(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.65, period=0.1)
    plays = plays_of(description, game, at_least=2)
    require(len(plays) < 8)  # Eighths end in a 5 at the third decimal, which people round either way.
    question = say(rng, *_AVERAGE, **phrases(description, game, rng))
    return Draft(question, "average", [as_set(plays)], value=sum(yardages(plays)) / len(plays))


def sum_of_two(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.4, period=0)
    plays = plays_of(description, game, at_least=3)
    pair = rng.choice((("largest", "smallest"), ("largest", "second_largest"), ("first", "last")))
    picks = [pick_from(plays, name) for name in pair]
    a, b = (name_play(description, game, rng, pick.word(rng)) for pick in picks)
    question = say(
        rng,
        "How many (total|) yards were {$a} and {$b} (combined|together|in total)?",
        "What (is|was) the (combined|total) (length|yardage) of {$a} and {$b}?",
        a=a,
        b=b,
    )
    return Draft(question, "sum", picks, value=sum(pick.yards for pick in picks))


def every_yardage(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.8, period=0.12)
    plays = plays_of(description, game, at_least=2)
    require(len(set(yardages(plays))) == len(plays) <= 5)
    question = say(
        rng,
        "(How long|How many yards|What distance|How far) were each of $every?",
        "What all $nouns $happened?",
        "What (were|are) the (lengths|distances|yardages) of $every?",
        "(From what distances|From which yard lines|What lengths) were $every?",
        **phrases(description, game, rng),
    )
    return Draft(
        question.replace("of all of", "of"), "spans", answers=[game.distance_phrase(p) for p in plays]
    )


def top_two_yardages(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0.15, period=0)
    plays = plays_of(description, game, at_least=3)
    require(len(set(yardages(plays))) == len(plays))
    rank, word = rng.choice((("largest", "longest"), ("smallest", "shortest")))
    picks = [pick_from(plays, rank), pick_from(plays, f"second_{rank}")]
    slots = phrases(description, game, rng) | {"word": word}
    slots["whose"] = slots["actors"] if description.has_actor else "the"
    if rng.random() < 0.5:
        wording = "(What are|What were|How long were) $whose (two|top two) $word $nouns?"
        return Draft(
            say(rng, wording, **slots), "spans", answers=[game.distance_phrase(p.play) for p in picks]
        )
    wording = "How many yards (difference is there between|separate) $whose (top two|two) $word $nouns?"
    return Draft(say(rng, wording, **slots), "difference", picks, value=abs(picks[0].yards - picks[1].yards))
