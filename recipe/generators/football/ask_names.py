"""Questions answered by a player, a team or a quarter."""

import re
from collections import Counter
from dataclasses import replace
from random import Random

from ..wording import require
from .descriptions import (
    CATCH,
    FIELD_GOAL,
    HALVES,
    RUN,
    SCORE,
    THROW,
    TOUCHDOWN,
    Description,
    draw_description,
    name_play,
    name_player,
    phrases,
    player_of,
    team_of,
)
from .drafts import Draft, as_set, draw_pick, draw_threshold, known, pick_from, plays_of, yardages
from .game import Game, Place, Play
from .wording import article, say

_PICKS: dict[str, float] = {
    "largest": 32, "smallest": 14, "second_largest": 5, "second_smallest": 1, "third_largest": 1,
    "first": 28, "second": 4, "third": 1.5, "last": 16, "second_last": 0.5,
}  # fmt: skip
_WHO = "(Who|Who|Which $players|Which $players|What $players)"
_WHICH_PLAYERS = "(Which ${players}s|Which ${players}s|What ${players}s|Who|Who all)"
_QUARTER_WORDS = ("first|1st", "second|2nd", "third|3rd", "fourth|4th")


def _player(game: Game, description: Description, play: Play) -> Place:
    return game.nearest(known(player_of(play, description.category)), play.anchor)


def _team(game: Game, play: Play) -> Place:
    require(play.team is not None)
    return game.nearest(game.teams[play.team or 0][0], play.anchor)


def _player_slots(game: Game, rng: Random, description: Description) -> dict[str, str]:
    """With the player as the subject, a team becomes `$side` ("for the Jets")."""
    slots = phrases(description, game, rng)
    slots["side"] = f"for {slots['actor']}" if description.has_actor else ""
    if description.category in (THROW, CATCH) and slots["past"] in ("threw", "caught") and rng.random() < 0.2:
        slots["noun"] = say(rng, "(touchdown|TD)")
        slots["nouns"] = slots["noun"] + "s"
    return slots


def who_made_pick(game: Game, rng: Random) -> Draft:
    description, pick = draw_pick(game, rng, _PICKS, actor=0.3)
    require(description.player is None or description.category is THROW)
    rank = pick.word(rng)
    if description.player:
        wording = "(Who caught|Which player caught|Who was the receiver on|Who was on the end of) $play?"
        question = say(rng, wording, play=name_play(description, game, rng, rank))
        description = Description(CATCH)
    else:
        slots = _player_slots(game, rng, description)
        if description.category is CATCH and rng.random() < 0.2:
            slots["past"] = say(rng, "(scored|scored on)")
        slots["tail"] = slots["when"] or say(rng, "(||of the game|of the game|in the game)")
        templates = [f"{_WHO} $past the $rank $noun $tail $side?"] * 5
        templates += ["The $rank $noun $tail $side was $participle by (whom|which $players|who)?"]
        if description.category is SCORE and pick.name in ("first", "last"):
            templates[:4] = [f"{_WHO} scored (the $rank points $tail|$rank $when) $side?"] * 4
        question = say(rng, *templates, rank=rank, **slots)
    owners = {known(player_of(play, description.category)): play for play in reversed(pick.tied)}
    answers = sorted(_player(game, description, play) for play in owners.values())
    return (
        Draft(question, "owner", [pick], answers)
        if len(owners) == 1
        else Draft(question, "spans", (), answers)
    )


def team_of_pick(game: Game, rng: Random) -> Draft:
    description, pick = draw_pick(game, rng, _PICKS, actor=0)
    if rng.random() < 0.35:
        description = Description(SCORE, period=description.period)
        pick = pick_from(plays_of(description, game, at_least=2), rng.choice(("first", "first", "last")))
    require(len({play.team for play in pick.tied}) == 1)
    slots = phrases(description, game, rng) | {"rank": pick.word(rng), "order": pick.name}
    wording = "(Which|Which|What) team (scored|$past|had) the $rank $noun ($when|$scope)?"
    if description.category is SCORE and pick.name in ("first", "last"):
        wording = (
            "(Which|Which|What) team (scored $order|scored the $rank points|got on the board $order) $scope?"
        )
    question = say(rng, wording, **slots).replace(" in total", "")
    return Draft(question, "owner", [pick], [_team(game, pick.play)])


def who_made_yardage(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0, period=0.05)
    plays = plays_of(description, game)
    play = rng.choice(plays)
    yards = yardages([play])[0]
    require(sum(other.yards == yards for other in plays) == 1)
    slots = _player_slots(game, rng, description) | {"yards": yards, "a": article(str(yards))}
    by_team = rng.random() < 0.12
    question = say(
        rng,
        ("Which team" if by_team else _WHO)
        + " $past (($a|the) $yards(-| )yard $noun|a $noun (from|of) $yards yards) $when?",
        **slots,
    )
    return Draft(
        question, "owner", [play.anchor], [_team(game, play) if by_team else _player(game, description, play)]
    )


def _first_play_of_each(description: Description, plays: list[Play]) -> dict[str, Play]:
    return {known(player_of(play, description.category)): play for play in reversed(plays)}


def which_players(game: Game, rng: Random) -> Draft:
    description = replace(draw_description(game, rng, actor=0.8, period=0.4), player=None)
    players = _first_play_of_each(description, plays_of(description, game))
    require(len(players) <= 6)
    slots = _player_slots(game, rng, description)
    if len(players) == 1:
        wording = f"{_WHO} $past (a $noun|$nouns) $side $when?"
    else:
        wording = f"{_WHICH_PLAYERS} $past ($nouns|a $noun) $side $when?"
    answers = sorted(_player(game, description, play) for play in players.values())
    return Draft(say(rng, wording, **slots), "spans" if len(answers) > 1 else "span", answers=answers)


def players_past_threshold(game: Game, rng: Random) -> Draft:
    description = replace(draw_description(game, rng, actor=0.2, period=0.05), player=None)
    plays = plays_of(description, game, at_least=2)
    limit, passing = draw_threshold(plays, rng)
    require(0 < len(passing) < len(plays))
    subject = _WHO if len(passing) == 1 and rng.random() < 0.7 else _WHICH_PLAYERS
    wording = subject + " $past ($nouns|a $noun) $limit $side $when?"
    question = say(rng, wording, limit=limit, **_player_slots(game, rng, description))
    return Draft(question, "owners", [as_set(plays)], [_player(game, description, play) for play in plays])


def who_made_most(game: Game, rng: Random) -> Draft:
    description = draw_description(game, rng, actor=0, period=0.12)
    plays = plays_of(description, game, at_least=3 if rng.random() < 0.85 else 2)
    by_team = rng.random() < 0.3
    owners = [_team(game, play) if by_team else _player(game, description, play) for play in plays]
    names = [game.quote(owner) for owner in owners]
    tally = Counter(names).most_common()
    times, runner_up = tally[0][1], tally[1][1] if len(tally) > 1 else 0
    require(times > runner_up and (runner_up or rng.random() < 0.3))
    # The executor tells owners apart by their last word.
    require(len({name.lower().split()[-1] for name in names}) == len(tally))
    subject = "(Which|Which|What) team" if by_team else _WHO
    slots = _player_slots(game, rng, description)
    if len(tally) == 2 and rng.random() < 0.12:
        question = say(rng, f"{subject} $past (fewer|the fewest|the least|less) $nouns $when?", **slots)
        return Draft(question, "span", answers=[owners[names.index(tally[1][0])]])
    most = "(more|the most)" if by_team else "(the most|the most|more)" if len(tally) == 2 else "the most"
    templates = [f"{subject} $past {most} $nouns ($when|$when|$scope)?"] * 2
    if times <= 5:
        number = f"({('two', 'three', 'four', 'five')[times - 2]}|{times})"
        templates.append(f"{subject} $past (|||a total of|exactly) {number} $nouns $when?")
    if runner_up == 1:
        templates.append(f"{subject} $past (more than one $noun|multiple $nouns|at least two $nouns) $when?")
    templates += [
        f"{subject} $past the (highest|greatest|largest) number of $nouns $when?",
        f"{subject} (led the game in|finished with the most|ended up with the most) $nouns?"
        if description.period is None and description.category not in (THROW, CATCH)
        else f"$scope, {subject.replace('Wh', 'wh')} $past {most} $nouns?",
    ]
    question = say(rng, *templates, **slots).lstrip(", ")
    return Draft(question, "commonest_owner", [as_set(plays)], owners)


def who_opened_or_closed_half(game: Game, rng: Random) -> Draft:
    description = Description(SCORE, period=rng.choice(HALVES))
    pick = pick_from(plays_of(description, game), rng.choice(("first", "last")))
    by_team = rng.random() < 0.4
    subject = "(Which|Which|What) team" if by_team else _WHO
    question = say(
        rng,
        f"{subject} (scored|scored|got|put up|had) the $rank points (of|in) the $period?",
        f"{subject} scored $order $when?",
        f"{subject} (had|made|got) the $rank score of the $period?",
        f"{subject} was the $order to (score|put points on the board) $when?",
        f"{subject} $bounded the scoring (in|of) the $period?",
        rank=pick.word(rng),
        order=pick.name,
        bounded=say(rng, "(opened|started)" if pick.name == "first" else "(closed|ended|finished)"),
        **phrases(description, game, rng),
    )
    owner = _team(game, pick.play) if by_team else _player(game, description, pick.play)
    return Draft(question, "owner", [pick], [owner])


def which_quarter(game: Game, rng: Random) -> Draft:
    description, pick = draw_pick(game, rng, _PICKS, actor=0.5)
    quarter = pick.play.quarter or 0
    require(description.period is None and len(pick.tied) == 1 and 1 <= quarter <= 4)
    pattern = rf"\b({_QUARTER_WORDS[quarter - 1]})[ -]quarter\b"
    places = [Place(*match.span(1)) for match in re.finditer(pattern, game.context, re.IGNORECASE)]
    require(places)
    question = say(
        rng,
        "In (which|what) quarter (was $play|did $play (happen|occur|come|take place))?",
        "(Which|What) quarter (was $play in|had $play|saw $play)?",
        play=name_play(description, game, rng, pick.word(rng)),
    )
    place = min(places, key=lambda place: abs(place.start - pick.play.anchor.start))
    return Draft(question, "owner", [pick], [place])


def player_side(game: Game, rng: Random) -> Draft:
    play = rng.choice(plays_of(Description(SCORE), game))
    player = known(rng.choice((play.scorer, play.passer or play.scorer)))
    require(team_of(game, player) is not None and play.team is not None)
    if rng.random() < 0.6:
        wording = "(Which|What) team (does|did) $player play (for|on)?"
        return Draft(
            say(rng, wording, player=name_player(game, rng, player)), "span", answers=[_team(game, play)]
        )
    category, job = (
        (THROW, "(quarterback|QB)") if play.kind == "pass" else (FIELD_GOAL, "(kicker|field goal kicker)")
    )
    description = Description(category, team=play.team)
    plays = plays_of(description, game)
    require(len(_first_play_of_each(description, plays)) == 1)
    wording = f"Who (is|was) ($actors {job}|the {job} for $actor)?"
    question = say(rng, wording, **phrases(description, game, rng))
    return Draft(question, "span", answers=[_player(game, description, plays[0])])


def who_came_first(game: Game, rng: Random) -> Draft:
    """Two players or teams, each pointed at by the first (or last) of their plays."""
    base = Description(rng.choice((SCORE, TOUCHDOWN, TOUCHDOWN, FIELD_GOAL, THROW, CATCH, RUN)))
    if rng.random() < 0.4:
        pair = [replace(base, team=team) for team in rng.sample(range(2), 2)]
    else:
        names = sorted({name for play in plays_of(base, game) if (name := player_of(play, base.category))})
        require(len(names) > 1)
        pair = [replace(base, player=name) for name in rng.sample(names, 2)]
    order = rng.choice(("first", "first", "last"))
    plays = [pick_from(plays_of(description, game), order).play for description in pair]
    is_earlier = game.plays.index(plays[0]) < game.plays.index(plays[1])
    require(is_earlier == (plays[0].anchor < plays[1].anchor))
    slots = phrases(pair[0], game, rng)
    question = say(
        rng,
        "(Who|$which) $action $order(,|,|:) {$a} or {$b}?",
        "Did {$a} or {$b} $act $order?",
        which="Which player" if pair[0].player else "Which team",
        action="scored" if base.category is SCORE else f"{slots['past']} a {slots['noun']}",
        act="score" if base.category is SCORE else f"{slots['verb']} a {slots['noun']}",
        order=order, a=slots["actor"], b=phrases(pair[1], game, rng)["actor"],
    )  # fmt: skip
    return Draft(
        question,
        f"told_{order}",
        [play.anchor for play in plays],
        option=int(is_earlier != (order == "first")),
    )
