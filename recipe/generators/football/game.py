"""The facts of one game report: its teams, its scoring plays and its scores."""

import re
from dataclasses import dataclass

TOUCHDOWN_KINDS = frozenset({"pass", "run", "int", "fum", "ret"})
SCORING_KINDS = TOUCHDOWN_KINDS | {"fg", "safety"}
PLAY_KINDS = SCORING_KINDS | {"miss"}
OVERTIME = 5


@dataclass(frozen=True, order=True)
class Place:
    """A character range of the report. It prints as a reference of the sheet notation."""

    start: int
    end: int

    def __str__(self) -> str:
        return f"@{self.start}:{self.end}"


@dataclass(frozen=True)
class Play:
    """`None` means that the report does not say. `team` is an index into `Game.teams`.

    The anchor is the yardage or, where there is none, the play's key word.
    """

    anchor: Place
    yards: int | None
    kind: str
    quarter: int | None
    team: int | None
    scorer: str | None
    passer: str | None = None


@dataclass(frozen=True)
class Score:
    """A score that the report states, with one team ahead."""

    high: Place
    low: Place
    leader: int


@dataclass(frozen=True)
class Record:
    """A team's wins and losses after the game."""

    wins: Place
    losses: Place
    team: int


@dataclass(frozen=True)
class Game:
    """Each team is the tuple of names that the report uses for it."""

    id: str
    context: str
    teams: tuple[tuple[str, ...], ...]
    plays: tuple[Play, ...]
    final: Score | None = None
    halftime: Score | None = None
    record: Record | None = None

    def mentions(self, name: str) -> list[Place]:
        pattern = rf"(?<!\w){re.escape(name)}(?!\w)"
        return [Place(*match.span()) for match in re.finditer(pattern, self.context)]

    def nearest(self, name: str, place: Place) -> Place:
        return min(self.mentions(name), key=lambda mention: abs(mention.start - place.start))

    def quote(self, place: Place) -> str:
        return self.context[place.start : place.end]

    def distance_phrase(self, play: Play) -> Place:
        """The yardage with its unit where one follows ("42-yard"), as people quote it."""
        unit = re.match(r"[- ]yard(s|er)?\b", self.context[play.anchor.end :])
        return Place(play.anchor.start, play.anchor.end + (unit.end() if unit else 0))
