"""Read model-labelled game reports.

    # drop nfl_790
    T Steelers; Pittsburgh | Patriots; New England    the names of team 1 | of team 2
    F a {4}-yard | pass | 1 | 2 | Moss | Brady        anchor | kind | quarter | team | scorer | passer
    S {34}-13 | 34-{13} | 2                           winner's points | loser's points | winning team

The F lines are all the scoring plays, in order; `?` stands for what the passage does not say.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from modeling_ernie.data.references import resolve
from modeling_ernie.text_passage import Text

from .game import OVERTIME, PLAY_KINDS, Game, Place, Play, Score

_LONGEST_PLAY = 109


@dataclass
class GameFile:
    """`problems` says why each line is bad, and `bad_blocks` the lines of the games that have one."""

    games: list[Game] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)
    bad_blocks: list[range] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def read_games(path: str | Path, contexts: Mapping[str, str]) -> list[Game]:
    """The games whose passage is in `contexts`, under a key such as "drop nfl_790"."""
    parsed = parse_games(Path(path).read_text(encoding="utf-8").split("\n"), contexts)
    if parsed.problems:
        raise ValueError(
            "\n".join(f"{path}:{number}: {reason}" for number, reason in parsed.problems.items())
        )
    return parsed.games


def parse_games(lines: Sequence[str], contexts: Mapping[str, str]) -> GameFile:
    parsed = GameFile()
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("# ") or number == 1]
    for block in map(range, starts, [*starts[1:], len(lines) + 1]):
        rows = {number: line for number in block if (line := lines[number - 1].strip())}
        if not rows:
            continue
        header = rows.pop(min(rows))
        if not header.startswith("# "):
            problems = {block.start: "a game starts with a header such as '# drop nfl_790'"}
        elif header[2:] not in contexts:
            parsed.skipped.append(header[2:])
            continue
        else:
            game, problems = _parse_game(header[2:], contexts[header[2:]], rows)
            if not problems:
                parsed.games.append(game)
        if problems:
            parsed.problems |= problems
            parsed.bad_blocks.append(block)
    return parsed


def _parse_game(key: str, context: str, rows: dict[int, str]) -> tuple[Game, dict[int, str]]:
    game, text, problems = Game(key.replace(" ", "-"), context, (), ()), Text(context), {}
    for number, line in rows.items():
        fields = [part.strip() for part in line[2:].split(" | ")]
        try:
            if line.startswith("T "):
                game = replace(game, teams=_teams(fields, game))
            elif not game.teams:
                raise ValueError("a valid T line must come first")
            elif line.startswith("F "):
                game = replace(game, plays=(*game.plays, _play(fields, game, text)))
            elif line.startswith("S "):
                game = replace(game, final=_score(fields, text))
            else:
                raise ValueError("a line starts with T, F or S")
        except ValueError as error:
            problems[number] = str(error)
            if not game.teams:
                break
    return game, problems


def _name(name: str, game: Game) -> str | None:
    if name == "?":
        return None
    if not name or not game.mentions(name):
        raise ValueError(f"{name!r} is not in the text")
    return name


def _teams(fields: list[str], game: Game) -> tuple[tuple[str, ...], ...]:
    # A name that the passage lacks is of no use, but one per team is enough.
    teams = tuple(
        tuple(name for name in names.split("; ") if name and game.mentions(name)) for names in fields
    )
    if len(teams) != 2 or not all(teams):
        raise ValueError("a T line names two teams as the text does")
    return teams


def _choice(written: str, highest: int, what: str) -> int | None:
    if written == "?":
        return None
    if written not in map(str, range(1, highest + 1)):
        raise ValueError(f"the {what} is 1 to {highest} or ?, not {written!r}")
    return int(written)


def _locate(reference: str, text: Text) -> tuple[Place, int | None]:
    mention = resolve(reference, text)
    number = text.number_at(mention)
    return Place(mention.start, mention.end), int(number.value) if number else None


def _play(fields: list[str], game: Game, text: Text) -> Play:
    if not 4 <= len(fields) <= 6:
        raise ValueError("an F line is: anchor | kind | quarter | team | scorer | passer")
    reference, kind, quarter, team, scorer, passer = [*fields, "?", "?"][:6]
    if kind not in PLAY_KINDS:
        raise ValueError(f"unknown kind of play {kind!r}")
    anchor, yards = _locate(reference, text)
    if yards is not None and not 0 <= yards <= _LONGEST_PLAY:
        raise ValueError(f"{yards} is not a possible yardage")
    side = _choice(team, 2, "team")
    return Play(
        anchor, yards, kind, _choice(quarter, OVERTIME, "quarter"), side - 1 if side else None,
        _name(scorer, game), _name(passer, game),
    )  # fmt: skip


def _score(fields: list[str], text: Text) -> Score:
    if len(fields) != 3 or fields[2] not in ("1", "2"):
        raise ValueError("an S line is: winner's points | loser's points | winning team (1 or 2)")
    (high, most), (low, least) = (_locate(reference, text) for reference in fields[:2])
    if not all(text.string[place.start : place.end].isdigit() for place in (high, low)):
        raise ValueError("each side's points are one number in digits")
    if most is None or least is None or most <= least:
        raise ValueError("the winner needs more points than the loser")
    return Score(high, low, int(fields[2]) - 1)
