"""Questions on their way to the sheet notation, and the operands that they share."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from ..wording import CannotAsk, require
from .descriptions import Description, draw_description
from .game import Game, Place, Play
from .wording import say, type_casually


@dataclass(frozen=True)
class Draft:
    """`value` and `option` are worked out apart from the program, so that the executor checks them."""

    question: str
    operation: str
    operands: Sequence[object] = ()
    answers: Sequence[Place] = ()
    value: float | None = None
    option: int | None = None

    def notation(self, rng: Random) -> str:
        question = type_casually(rng, self.question)
        fields = [question, self.operation, *map(str, self.operands)]
        if self.answers:
            fields.append("= " + "; ".join(map(str, self.answers)))
        if self.value is not None:
            fields.append("-> " + f"{self.value:.2f}".rstrip("0").rstrip("."))
        if self.option is not None:
            fields.append("-> " + re.findall(r"\{(.*?)\}", question)[self.option].strip())
        return " | ".join(fields)


def known(name: str | None) -> str:
    if name is None:
        raise CannotAsk
    return name


def plays_of(description: Description, game: Game, at_least: int = 1) -> list[Play]:
    plays = description.select(game)
    if plays is None or len(plays) < at_least or not game.plays:
        raise CannotAsk
    return plays


def yardages(plays: Sequence[Play]) -> list[int]:
    yards = [play.yards for play in plays if play.yards is not None]
    require(len(yards) == len(plays))
    return yards


def as_set(plays: Iterable[Play]) -> str:
    return "; ".join(str(play.anchor) for play in plays) or "-"


RANK_WORDS = {
    "largest": "(longest|longest|longest|longest|longest|longest|longest|farthest|biggest)",
    "smallest": "(shortest|shortest|shortest|shortest|shortest|shortest|shortest|smallest)",
    "second_largest": "(second longest|second longest|second-longest|2nd longest)",
    "second_smallest": "(second shortest|second shortest|second-shortest|2nd shortest)",
    "third_largest": "(third longest|third-longest|3rd longest)",
    "first": "(first|first|first|first|1st|opening)",
    "second": "(second|second|second|2nd)",
    "third": "(third|third|3rd)",
    "last": "(last|last|final)",
    "second_last": "(second to last|next to last|second-to-last)",
}
# The place in the order of play, or in the order of rising yardage.
_BY_TIME = {"first": 0, "second": 1, "third": 2, "last": -1, "second_last": -2}
_BY_YARDS = {"smallest": 0, "second_smallest": 1, "largest": -1, "second_largest": -2, "third_largest": -3}


@dataclass(frozen=True)
class Pick:
    """One play out of a set. `tied` holds it and any others with an equal claim."""

    name: str
    plays: Sequence[Play]
    tied: Sequence[Play]

    @property
    def play(self) -> Play:
        return self.tied[0]

    @property
    def yards(self) -> int:
        return yardages([self.play])[0]

    def __str__(self) -> str:
        return f"{self.name}: {as_set(self.plays)}"

    def word(self, rng: Random) -> str:
        return say(rng, RANK_WORDS[self.name])


def pick_from(plays: Sequence[Play], name: str) -> Pick:
    index = (_BY_TIME | _BY_YARDS)[name]
    depth = index + 1 if index >= 0 else -index
    require(len(plays) >= depth)
    if name in _BY_TIME:
        anchors = [play.anchor for play in plays]
        require(anchors == sorted(anchors))
        return Pick(name, plays, [plays[index]])
    yards = sorted(yardages(plays))
    # After a tie for first, people disagree on which is the second longest.
    require(len(set(yards[:depth] if index >= 0 else yards[index:])) == depth)
    return Pick(name, plays, [play for play in plays if play.yards == yards[index]])


def draw_pick(game: Game, rng: Random, weights: dict[str, float], actor: float) -> tuple[Description, Pick]:
    description = draw_description(game, rng, actor, period=0.16)
    plays = plays_of(description, game, at_least=1 if rng.random() < 0.25 else 2)
    return description, pick_from(plays, rng.choices(list(weights), list(weights.values()))[0])


_RELATIONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
_LIMIT_WORDS = {
    ">": "(longer than|over|more than|greater than|of more than|of over|farther than|above|beyond) $distance",
    ">=": (
        "(of at least $limit yards|of $limit yards or (more|longer)|of $limit or more yards|of $limit+ yards)"
    ),
    "<": "(shorter than|under|less than|of less than|below|of fewer than|of under|smaller than) $distance",
    "<=": "(of $limit yards or (less|shorter|fewer)|of at most $limit yards|no longer than $limit yards)",
    "=": "(of|of exactly|from|from exactly) $distance",
}


def draw_threshold(plays: Sequence[Play], rng: Random) -> tuple[str, list[Play]]:
    """Words that follow the noun ("longer than [> 30] yards"), and the plays that pass."""
    yards = yardages(plays)
    relation = rng.choices(list(_RELATIONS), (9, 3, 8.5, 2.5, 2))[0]
    limit = rng.choice(yards)
    if relation != "=" and rng.random() < 0.85:
        step = rng.choice((5, 10, 10))
        limit = max(5, (limit // step + relation.startswith("<")) * step)
    template = _LIMIT_WORDS[relation].replace("$distance", "$limit( yards| yards| yards|-yards| yards long)")
    words = say(rng, template, limit=f"[{relation} {limit}]")
    return words, [play for play, n in zip(plays, yards, strict=True) if _RELATIONS[relation](n, limit)]
