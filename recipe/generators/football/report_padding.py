"""Sentences of an invented report that score nothing, and whose numbers a reader must pass over."""

from collections.abc import Sequence
from random import Random

from .report_wording import NUMBER_WORDS, OPENINGS
from .simulation import Match, Player
from .wording import say


def mark(player: Player) -> str:
    """A stand-in, until the order of mentions shows where the full name belongs."""
    return f"[{player.surname}]"


def opening(match: Match, rng: Random) -> str:
    (us, our_city), (them, their_city), (third, _) = match.teams
    year = rng.randint(1990, 2022)
    return say(
        rng,
        *OPENINGS,
        us=f"{our_city} {us}" if rng.random() < 0.4 else us,
        them=f"{their_city} {them}",
        third=third,
        went=say(
            rng, "(went home|stayed at home|flew to $city|traveled to $city|hit the road)", city=their_city
        ),
        week=rng.randint(2, 17),
        old_score=f"{rng.randint(21, 45)}-{rng.randint(3, 20)}",
        month=rng.choice(("September", "October", "November", "December")),
        day=rng.randint(1, 30),
        year=year,
        earlier_year=year - rng.randint(2, 9),
        crowd=f"{rng.randint(40000, 85000):,}",
        few=rng.choice(NUMBER_WORDS[2:8]),
    )


def filler(match: Match, rng: Random, templates: Sequence[str]) -> str:
    squad, opponents = rng.sample(match.squads, 2)
    attempts = rng.randint(22, 48)
    sentence = say(
        rng,
        rng.choice(templates),
        passer=mark(squad["passer"][0]),
        runner=mark(rng.choice(squad["runner"])),
        receiver=mark(rng.choice(squad["receiver"])),
        defender=mark(rng.choice(opponents["defender"])),
        gain=rng.randint(12, 68),
        spot=rng.randint(2, 45),
        few=rng.choice((*NUMBER_WORDS[2:7], 3, 5, 7)),
        plays=rng.randint(5, 14),
        attempts=attempts,
        completions=round(attempts * rng.uniform(0.45, 0.75)),
        passing=rng.randint(150, 420),
        rushing=rng.randint(60, 190),
    )
    return sentence.replace("A 18-", "An 18-")
