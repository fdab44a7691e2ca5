"""Descriptions of plays ("Reed's field goals in the first half"): what they select, how they read."""

from dataclasses import dataclass
from random import Random

from ..wording import plural
from .game import OVERTIME, SCORING_KINDS, TOUCHDOWN_KINDS, Game, Play
from .wording import possessive, say

_CITIES_IN_S = ("Dallas", "Indianapolis", "New Orleans", "St. Louis", "Los Angeles", "Las Vegas")

_SUFFIXES = ("Jr", "Sr", "II", "III", "IV")


@dataclass(frozen=True)
class Category:
    """A kind of play as questions name it. `role` is the player whom its verbs speak of."""

    kinds: frozenset[str]
    weight: float
    nouns: str
    verbs: str  # Each is infinitive/past/participle.
    players: str = "player"
    role: str = "scorer"


_SCORE = "score/scored/scored"
_HAVE = "have/had/made|make/made/made|get/got/recorded"
FIELD_GOAL = Category(
    frozenset({"fg"}),
    32,
    "(field goal|field goal|field goal|field goal|field goal|FG|field goal kick|successful field goal)",
    f"kick/kicked/kicked|make/made/made|{_SCORE}|have/had/made|convert/converted/converted|hit/hit/hit",
    "player|kicker",
)
TOUCHDOWN = Category(
    TOUCHDOWN_KINDS,
    24,
    "(touchdown|touchdown|touchdown|TD|touchdown play|touchdown scoring play)",
    f"{_SCORE}|{_SCORE}|{_HAVE}",
)
THROW = Category(
    frozenset({"pass"}),
    18,
    "(touchdown pass|touchdown pass|TD pass|passing touchdown|touchdown throw|passing TD)",
    "throw/threw/thrown|throw/threw/thrown|complete/completed/completed",
    "player|quarterback|QB",
    "passer",
)
CATCH = Category(
    frozenset({"pass"}),
    9,
    "(touchdown pass|touchdown reception|TD pass|touchdown catch|receiving touchdown|TD reception|TD catch)",
    "catch/caught/caught|catch/caught/caught|receive/received/received",
    "player|receiver",
)
RUN = Category(
    frozenset({"run"}),
    13,
    "(touchdown run|rushing touchdown|TD run|rushing TD|running touchdown|touchdown rush|scoring run)",
    f"{_SCORE}|{_HAVE}|run/ran/run",
    "player|player|player|rusher",
)
SCORE = Category(SCORING_KINDS, 5, "(scoring play|score)", _HAVE)
MISS = Category(frozenset({"miss"}), 2, "(missed field goal|failed field goal attempt)", "have/had/recorded")
CATEGORIES = (
    FIELD_GOAL,
    TOUCHDOWN,
    THROW,
    CATCH,
    RUN,
    SCORE,
    MISS,
    Category(frozenset({"int"}), 1, "(interception return touchdown|interception return TD)", _SCORE),
    Category(frozenset({"fum"}), 0.7, "(fumble return touchdown|fumble recovery touchdown)", _SCORE),
    Category(frozenset({"ret"}), 0.7, "(special teams touchdown|kick or punt return touchdown)", _SCORE),
    Category(frozenset({"int", "fum"}), 0.7, "(defensive touchdown|defensive TD)", _SCORE),
    Category(frozenset({"safety"}), 0.5, "safety", _SCORE),
)


@dataclass(frozen=True)
class Period:
    quarters: tuple[int, ...]
    names: str


QUARTERS = (
    Period((1,), "(first|first|1st|opening) quarter"),
    Period((2,), "(second|second|2nd) quarter"),
    Period((3,), "(third|third|3rd) quarter"),
    Period((4,), "(fourth|fourth|4th|final|last) quarter"),
)
HALVES = (Period((1, 2), "(first|first|first|1st) half"), Period((3, 4), "(second|second|second|2nd) half"))
EXTRA_PERIOD = Period((OVERTIME,), "overtime period")


@dataclass(frozen=True)
class Description:
    """The plays of a category, narrowed to a player or a team, and to a period."""

    category: Category
    player: str | None = None
    team: int | None = None
    period: Period | None = None

    @property
    def has_actor(self) -> bool:
        return self.player is not None or self.team is not None

    def select(self, game: Game) -> list[Play] | None:
        """The plays described, or None if the report leaves that in doubt."""
        chosen = []
        for play in game.plays:
            verdicts = self._verdicts(play, game)
            if False in verdicts:
                continue
            if None in verdicts:
                return None
            chosen.append(play)
        # One phrase for two plays ("two 1-yard runs") cannot be pointed at twice.
        return chosen if len({play.anchor for play in chosen}) == len(chosen) else None

    def _verdicts(self, play: Play, game: Game) -> list[bool | None]:
        verdicts: list[bool | None] = [play.kind in self.category.kinds]
        if self.period:
            verdicts.append(None if play.quarter is None else play.quarter in self.period.quarters)
        if self.team is not None:
            verdicts.append(None if play.team is None else play.team == self.team)
        if self.player:
            named = player_of(play, self.category)
            # People disagree on whether a quarterback "scored" the touchdowns that he threw.
            in_doubt = named is None or (self.category in (TOUCHDOWN, SCORE) and play.passer == self.player)
            verdicts.append(None if in_doubt else named == self.player)
            side = team_of(game, self.player)
            verdicts.append(side is None or play.team is None or side == play.team)
        return verdicts


def player_of(play: Play, category: Category) -> str | None:
    return play.passer if category.role == "passer" else play.scorer


def team_of(game: Game, player: str) -> int | None:
    teams = {play.team for play in game.plays if player in (play.scorer, play.passer)} - {None}
    return teams.pop() if len(teams) == 1 else None


def draw_category(rng: Random) -> Category:
    return rng.choices(CATEGORIES, [category.weight for category in CATEGORIES])[0]


def draw_description(game: Game, rng: Random, actor: float = 0.35, period: float = 0.22) -> Description:
    """`actor` and `period` are the chances of narrowing the description in that way."""
    category = draw_category(rng)
    player = team = when = None
    if rng.random() < actor:
        names = [player_of(play, category) for play in game.plays if play.kind in category.kinds]
        if names and rng.random() < 0.72:
            player = rng.choice(names)
        else:
            team = rng.randrange(2)
    if rng.random() < period:
        when = rng.choice(QUARTERS + HALVES + HALVES)
        if any(play.quarter == OVERTIME for play in game.plays) and rng.random() < 0.15:
            when = EXTRA_PERIOD
    return Description(category, player, team, when)


def name_player(game: Game, rng: Random, player: str) -> str:
    """The full name, or the surname if no other player has it."""
    surname = player.split()[-1]
    names = {name for play in game.plays for name in (play.scorer, play.passer) if name}
    is_clear = sum(surname in name.split() for name in names) == 1 and surname.rstrip(".") not in _SUFFIXES
    return surname if is_clear and rng.random() < 0.42 else player


def name_team(game: Game, rng: Random, team: int) -> str:
    names = game.teams[team]
    name = names[0] if rng.random() < 0.5 else rng.choice(names)
    is_nickname = name.endswith("s") and name not in _CITIES_IN_S
    return f"the {name}" if is_nickname and rng.random() < 0.9 else name


def phrases(description: Description, game: Game, rng: Random) -> dict[str, str]:
    """Template slots for one way of wording the description.

    `$nouns $happened` and `$every` each hold the whole description; `$when` holds only its period.
    """
    category = description.category
    noun = say(rng, category.nouns)
    verb, past, participle = say(rng, f"({category.verbs}|{category.verbs})").split("/")
    # "Had" leaves it to the noun to tell the thrower from the catcher.
    if category in (THROW, CATCH) and ("pass" in noun) == (category is THROW) and rng.random() < 0.3:
        verb, past, participle = say(rng, "(have/had/made|record/recorded/recorded)").split("/")
    period = say(rng, description.period.names) if description.period else ""
    slots = {
        "noun": noun,
        "nouns": plural(noun),
        "verb": verb,
        "past": past,
        "participle": participle,
        "players": say(rng, f"({category.players}|{category.players})"),
        "period": period,
        "when": say(rng, "(in|in|in|during) the $period", period=period) if period else "",
        "actor": "",
    }
    slots["scope"] = slots["when"] or say(rng, "(||in the game|in this game|during the game|in total)")
    if description.player:
        slots["actor"] = name_player(game, rng, description.player)
    elif description.team is not None:
        slots["actor"] = name_team(game, rng, description.team)
    slots["actors"] = possessive(slots["actor"])
    if description.has_actor:
        happened = say(rng, "did $actor $verb $scope", "were $participle by $actor $scope", **slots)
        every = say(rng, "$actors $nouns $when", "the $nouns ($participle|) by $actor $when", **slots)
    else:
        happened = say(rng, "were ($participle|$participle|there) $scope", **slots)
        every = say(rng, "(all|the|all the|all of the) $nouns ($participle|) $scope", **slots)
    return slots | {"happened": happened, "every": every}


def name_play(description: Description, game: Game, rng: Random, rank: str) -> str:
    """One of the described plays: "Reed's longest field goal". `rank` may be empty, or a yardage."""
    slots = phrases(description, game, rng)
    if description.period:
        tail = "$noun (of|in|in|during) the $period"
    else:
        tail = (
            "$noun" if description.has_actor else "$noun (||of the game|of the game|in the game|$participle)"
        )
    if not description.has_actor:
        forms = [f"the $rank {tail}"] * 6 + ([] if description.period else ["the game's $rank $noun"])
    elif description.category is CATCH and description.player and "pass" in slots["noun"]:
        forms = ["the $rank $noun (to|caught by|thrown to) $actor $when"]
    else:
        forms = [f"$actors $rank {tail}"] * 3
        forms += ["the $rank $noun (by $actor|$participle by $actor|that $actor $past) $when"]
    return say(rng, *forms, rank=rank, **slots)
