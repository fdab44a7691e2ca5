"""Play an invented game: who scores, how, when and from how far."""

from dataclasses import dataclass
from random import Random

from .game import OVERTIME, TOUCHDOWN_KINDS
from .names import FIRST_NAMES, SURNAMES, TEAMS
from .wording import favour_early

_POSITIONS = {
    "kicker": ("(kicker|kicker|K|placekicker)",),
    "passer": ("(QB|quarterback)", "(QB|backup quarterback|rookie QB)"),
    "runner": ("(RB|running back)", "(RB|running back|halfback)", "(FB|fullback)"),
    "receiver": (
        "(WR|wide receiver)",
        "(WR|wide receiver|wideout)",
        "(TE|tight end)",
        "(WR|rookie receiver)",
    ),
    "defender": ("(CB|cornerback)", "(LB|linebacker)", "(DE|defensive end)", "(FS|safety|SS)"),
}
_KIND_WEIGHTS = {
    "fg": 36,
    "pass": 35,
    "run": 21,
    "int": 2.2,
    "fum": 1.6,
    "ret": 1.7,
    "safety": 0.8,
    "miss": 2.5,
}
_POINTS = {"fg": 3, "safety": 2, "miss": 0}


@dataclass(frozen=True)
class Player:
    first_name: str
    surname: str
    position: str
    team: int


Squad = dict[str, list[Player]]


@dataclass(frozen=True)
class Event:
    """`before` and `after` are the two teams' points."""

    kind: str
    yards: int
    quarter: int
    team: int
    scorer: Player
    passer: Player | None
    before: tuple[int, ...]
    after: tuple[int, ...]


@dataclass(frozen=True)
class Match:
    """The first two teams play; the third is there to be mentioned."""

    teams: list[tuple[str, ...]]
    squads: list[Squad]
    events: list[Event]


def simulate(rng: Random) -> Match:
    teams = rng.sample(TEAMS, 3)
    while teams[0][1] == teams[1][1]:
        teams = rng.sample(TEAMS, 3)
    surnames = iter(rng.sample(SURNAMES, 2 * sum(map(len, _POSITIONS.values()))))
    squads = [
        {
            role: [Player(rng.choice(FIRST_NAMES), next(surnames), position, team) for position in positions]
            for role, positions in _POSITIONS.items()
        }
        for team in range(2)
    ]
    events: list[Event] = []
    first_team_share = rng.uniform(0.3, 0.7)
    for quarter in sorted(rng.choices((1, 2, 3, 4), (4, 6, 4, 5), k=round(rng.triangular(3, 14, 8)))):
        kind = rng.choices(list(_KIND_WEIGHTS), list(_KIND_WEIGHTS.values()))[0]
        team = int(rng.random() > first_team_share)
        # Repeats give reports their "20-yard and 39-yard field goals".
        if events and events[-1].kind in ("fg", "pass", "run") and rng.random() < 0.1:
            kind, team = events[-1].kind, events[-1].team
        events.append(_event(rng, kind, quarter, squads[team], events))
    if events[-1].after[0] == events[-1].after[1]:
        events.append(
            _event(rng, rng.choice(("fg", "fg", "pass", "run")), OVERTIME, rng.choice(squads), events)
        )
    return Match(teams, squads, events)


def _event(rng: Random, kind: str, quarter: int, squad: Squad, earlier: list[Event]) -> Event:
    passer = None
    if kind in ("fg", "miss"):
        scorer, yards = squad["kicker"][0], round(rng.triangular(18, 60, 30 if kind == "fg" else 52))
    elif kind == "pass":
        passer = squad["passer"][rng.random() < 0.08]
        scorer = favour_early(rng, squad["receiver"] + squad["runner"][:1])
        yards = rng.randint(1, rng.choice((9, 20, 20, 45, 92)))
    elif kind == "run":
        scorer = favour_early(rng, squad["runner"][:1] + squad["runner"] + squad["passer"][:1])
        yards = rng.randint(1, rng.choice((2, 5, 9, 25, 85)))
    elif kind == "ret":
        scorer, yards = rng.choice(squad["receiver"]), rng.randint(55, 106)
    else:
        scorer, yards = rng.choice(squad["defender"]), rng.randint(5, 99)
    before = earlier[-1].after if earlier else (0, 0)
    points = 7 if kind in TOUCHDOWN_KINDS else _POINTS[kind]
    after = tuple(total + points * (team == scorer.team) for team, total in enumerate(before))
    return Event(kind, yards, quarter, scorer.team, scorer, passer, before, after)
