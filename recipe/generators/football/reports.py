"""Write the report of an invented game, and keep track of where each fact lands in the text."""

import re
from dataclasses import dataclass, replace
from random import Random

from . import report_wording as phrases
from .game import OVERTIME, Game, Place, Play, Record, Score
from .report_padding import filler, mark, opening
from .simulation import Event, simulate
from .wording import article, capitalise, say

_ORDINALS = (("first", "1st"), ("second", "2nd"), ("third", "3rd"), ("fourth", "4th"))
# A draft holds <key:words> for a fact's place, and [surname] for a player, named in full only once.
_FACT = re.compile(r"<(\w+):([^>]*)>")
_PLAYER = re.compile(r"\[([^\]]+)\]")


@dataclass(frozen=True)
class Style:
    """A writer's habits; the fractions are chances per sentence."""

    touchdown: str
    positions: float
    running_score: float
    asides: float
    noun_phrases: float
    spells_small_numbers: bool
    numeric_quarters: bool
    names_quarters: bool


def _draw_style(rng: Random) -> Style:
    terse = Style("TD", 0.95, 0, 0.02, 0.08, False, rng.random() < 0.2, True)
    plain = replace(terse, touchdown="touchdown")
    scoreboard = replace(plain, positions=0.05, running_score=0.9)
    narrative = Style(
        "(touchdown|touchdown|TD)", 0.3, 0.35, 0.3, 0.45, rng.random() < 0.5, False, rng.random() < 0.7
    )
    return rng.choices((terse, plain, scoreboard, narrative), (25, 15, 20, 40))[0]


def generate_game(rng: Random) -> Game:
    """An invented report with all of its facts."""
    return _Reporter(rng).write()


class _Reporter:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.match = simulate(rng)
        self.events = self.match.events
        self.style = _draw_style(rng)
        self.players = {p.surname: p for squad in self.match.squads for role in squad.values() for p in role}
        self.names: dict[str, str] = {}
        self.told: dict[int, str] = {}  # The template that told each event.
        self.leaders: dict[str, int] = {}  # The team that each stated score or record starts with.

    def write(self) -> Game:
        sentences = [opening(self.match, self.rng)]
        index = 0
        while index < len(self.events):
            sentence, index = self.sentence(index)
            sentences += [sentence, self.halftime(index)]
            if self.chance(self.style.asides):
                sentences.append(filler(self.match, self.rng, phrases.ASIDES))
        sentences += self.ending()
        draft = " ".join(capitalise(_PLAYER.sub(self.name, sentence)) for sentence in sentences if sentence)
        return self.game(re.sub(r" (?=[,.])", "", draft))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def team(self, team: int) -> str:
        nickname, city = self.match.teams[team]
        return city if self.chance(0.3) else f"the {nickname}"

    def name(self, found: re.Match[str]) -> str:
        player = self.players[found[1]]
        if player.surname in self.names:
            return self.names[player.surname] if self.chance(0.12) else player.surname
        name = player.surname if self.chance(0.04) else f"{player.first_name} {player.surname}"
        self.names[player.surname] = name
        if not self.chance(self.style.positions) or found.string[: found.start()].endswith("-yard "):
            return name
        club = self.match.teams[player.team][0] if self.chance(0.12) and found.start() else ""
        return say(self.rng, f"$club {player.position} $name", club=club, name=name)

    def sentence(self, index: int) -> tuple[str, int]:
        """Tell the event at `index` and maybe some that follow; also give the first one left untold."""
        body, following = self.scoring(index)
        while self.same_quarter(index, following) and following - index < 3 and self.chance(0.4):
            if self.events[following].team != self.events[following - 1].team:
                more, following = self.scoring(following)
                body += say(self.rng, ", (but|yet|and then) ") + " " + more
            elif "miss" in (self.events[following].kind, self.events[following - 1].kind):
                break
            else:
                more, following = self.play(following, "ing")
                body += say(self.rng, "(, followed by|, along with|, and later with)") + " " + more
                body += self.running_score(following - 1)
        return f"{self.timing(index, body)}.", following

    def same_quarter(self, index: int, other: int) -> bool:
        return 0 <= other < len(self.events) and self.events[index].quarter == self.events[other].quarter

    def timing(self, index: int, body: str) -> str:
        quarter = self.events[index].quarter
        if quarter == OVERTIME:
            return f"In overtime, {body}"
        if not self.style.names_quarters or self.same_quarter(index, index - 1):
            clock = f"{self.rng.randint(1, 9)}:{self.rng.randint(0, 59):02}"
            link = "(|||Afterwards,|Later,|On the next drive,|Soon after,|With $clock left in the period,)"
            return f"{say(self.rng, link, clock=clock) if index else ''} {body}".strip()
        period = f"the {_ORDINALS[quarter - 1][self.style.numeric_quarters]} quarter"
        if " in the " not in body and "," not in body and self.chance(0.3):
            return f"{body} in {period}"
        return f"{say(self.rng, '(In|In|In|In|Early in|Midway through|During|To start)')} {period}, {body}"

    def scoring(self, index: int) -> tuple[str, int]:
        """A clause that names a team, so that the reader can tell whose play it is."""
        rng, event = self.rng, self.events[index]
        situation = self.situation(index)
        lead_in = f"{self.team(event.team)} {say(rng, phrases.LEAD_INS[situation])}"
        if situation in ("opening", "ahead") and self.chance(0.25):
            lead_in = f"{self.team(1 - event.team)} {say(rng, phrases.SETBACKS)}"
        elif event.kind in phrases.NOUN_PHRASES and self.chance(self.style.asides * 0.7):
            drive = say(
                rng,
                *phrases.DRIVES,
                plays=rng.randint(4, 16),
                length=rng.randint(55, 95),
                spot=rng.randint(5, 45),
            )
            lead_in = f"{self.team(event.team)} {drive}"
        if event.kind in phrases.NOUN_PHRASES and self.chance(self.style.noun_phrases):
            link, form = "(with|on|with|thanks to|courtesy of)", "noun"
        else:
            link, form = rng.choice((("with", "ing"), ("(as|when)", "past"), ("(as|when|after)", "past")))
        if form == "past" and situation != "miss" and self.chance(self.style.asides):
            play, following = self.play(index, form)
            text = say(rng, "$play for $team", "$team's $play", play=play, team=self.team(event.team))
            return text.replace("s's [", "s' [") + self.running_score(following - 1), following
        play, following = self.play(index, form)
        return f"{lead_in} {say(rng, link)} {play}{self.running_score(following - 1)}", following

    def situation(self, index: int) -> str:
        event = self.events[index]
        before, after = (score[event.team] - score[1 - event.team] for score in (event.before, event.after))
        if event.kind == "miss":
            return "miss"
        if not any(event.before):
            return "opening"
        if index == len(self.events) - 1 and after > 0 and event.quarter >= 4:
            return "seals"
        if self.events[index - 1].team != event.team and self.chance(0.45):
            return "replies"
        if not event.before[event.team] and self.chance(0.6):
            return "on_board"
        return "extends" if before > 0 else "ahead" if after > 0 else "closes" if after else "ties"

    def play(self, index: int, form: str) -> tuple[str, int]:
        """`form` is `past`, `ing` or `noun`. Two like plays in a row may share one phrase."""
        event = self.events[index]
        slots = self.play_slots(index)
        templates = (phrases.NOUN_PHRASES if form == "noun" else phrases.CLAUSES)[event.kind]
        told = [index]
        if (
            self.same_quarter(index, index + 1)
            and _can_pair(event, self.events[index + 1])
            and form != "noun"
        ):
            slots |= {f"{slot}2": words for slot, words in self.play_slots(index + 1).items()}
            templates, told = phrases.PAIRS[event.kind], [index, index + 1]
        template = say(self.rng, *(template.replace("$", "$$") for template in templates))
        self.told |= dict.fromkeys(told, template)
        template = re.sub(r"(\w+)/(\w+)", r"\2" if form == "ing" else r"\1", template)
        return say(self.rng, re.sub(r"\*(\w+)\*", rf"<play{index}:\1>", template), **slots), told[-1] + 1

    def play_slots(self, index: int) -> dict[str, str]:
        event = self.events[index]
        is_spelled = self.style.spells_small_numbers and event.yards < 10
        written = phrases.NUMBER_WORDS[event.yards] if is_spelled else str(event.yards)
        number = f"<play{index}:{written}>"
        return {
            "n": number,
            "a": f"{article(written)} {number}{' ' if self.chance(0.04) else '-'}yard",
            "yards": f"{number} {'yard' if event.yards == 1 else 'yards'}",
            "td": say(self.rng, self.style.touchdown),
            "scorer": mark(event.scorer),
            "passer": mark(event.passer) if event.passer else "",
            "victim": mark(self.match.squads[1 - event.team]["passer"][0]),
        }

    def running_score(self, index: int) -> str:
        event = self.events[index]
        if event.kind == "miss" or not self.chance(self.style.running_score):
            return ""
        ours, theirs = event.after[event.team], event.after[1 - event.team]
        templates = ["( to make it| to make the score|, making the score|, bringing the score to) $score"]
        if ours > theirs:
            templates.append("( for| to take) $a $score lead")
        high, low = max(ours, theirs), min(ours, theirs)
        return " " + say(self.rng, *templates, score=f"{high}-{low}", a=article(str(high)))

    def stated(self, key: str, points: tuple[int, ...]) -> dict[str, str]:
        leader = self.leaders[key] = int(points[1] > points[0])
        score = f"<{key}0:{max(points)}>-<{key}1:{min(points)}>"
        return {
            "score": score,
            "leader": self.team(leader),
            "trailer": self.team(1 - leader),
            "a": article(str(max(points))),
        }

    def halftime(self, following: int) -> str:
        last = self.events[following - 1]
        ends_half = last.quarter <= 2 and (
            following == len(self.events) or self.events[following].quarter > 2
        )
        if (
            not ends_half
            or last.after[0] == last.after[1]
            or not self.chance(0.1 + self.style.running_score * 0.7)
        ):
            return ""
        return say(
            self.rng,
            "$leader (led|were ahead|were up) $score at (halftime|the half|the break).",
            "$leader (took|carried) $a $score lead into (halftime|the locker room).",
            "At halftime, $trailer trailed $score.",
            **self.stated("half", last.after),
        )

    def ending(self) -> list[str]:
        rng, points, sentences = self.rng, self.events[-1].after, []
        if self.chance(0.7 if self.style.running_score else 0.15):
            templates = (
                "$leader (won|held on to win|won the game|prevailed) $score.",
                "The final score was $score in favor of $leader.",
                "$trailer (lost|lost the game|fell) (by a score of|) $score.",
                "The game ended in $a $score (win|victory) for $leader.",
            )
            sentences.append(say(rng, *templates, **self.stated("final", points)))
        while self.chance(self.style.asides + 0.1):
            sentences.append(filler(self.match, rng, phrases.STAT_LINES))
        if self.chance(0.7):
            won = points[0] > points[1]
            self.leaders["record"] = 0
            wins, losses = rng.randint(0, 8) + won, rng.randint(0, 6) + (not won)
            template = (
                "With the (win|victory), $us (improved|moved|went)"
                if won
                else "With the loss, $us (fell|dropped)"
            )
            sentences.append(
                say(rng, template, us=self.team(0)) + f" to <record0:{wins}>-<record1:{losses}>."
            )
        return sentences

    def game(self, draft: str) -> Game:
        places, removed = {}, 0
        for fact in _FACT.finditer(draft):
            start = fact.start() - removed
            places[fact[1]] = Place(start, start + len(fact[2]))
            removed += len(fact[0]) - len(fact[2])
        plays = []
        for index, event in enumerate(self.events):
            template, passer = self.told[index], event.passer
            plays.append(
                Play(
                    places[f"play{index}"],
                    None if "*" in template else event.yards,
                    event.kind,
                    event.quarter if self.style.names_quarters else None,
                    event.team,
                    self.names[event.scorer.surname],
                    self.names[passer.surname] if passer and "$passer" in template else None,
                )
            )
        stated = {key: (places[f"{key}0"], places[f"{key}1"], team) for key, team in self.leaders.items()}
        context = _FACT.sub(r"\2", draft)
        return Game(
            f"game-{self.rng.getrandbits(48):012x}",
            context,
            tuple(tuple(name for name in team if name in context) for team in self.match.teams[:2]),
            tuple(plays),
            final=Score(*stated["final"]) if "final" in stated else None,
            halftime=Score(*stated["half"]) if "half" in stated else None,
            record=Record(*stated["record"]) if "record" in stated else None,
        )


def _can_pair(event: Event, other: Event) -> bool:
    same_player = (event.passer or event.scorer) == (other.passer or other.scorer)
    return event.kind == other.kind and event.kind in phrases.PAIRS and same_player
