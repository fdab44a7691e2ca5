"""Questions on the lines of a log, a schedule or a receipt that share a word, a year or a month."""

import calendar
import random
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from modeling_ernie.text_passage import Place, Text

from ..wording import at, plural, require
from .phrasing import line, one_of

# A word of four letters or more, with the rest of the name that it opens.
_TERM = re.compile(r"(?<![\w./@-])(?:[A-Z][a-z]{3,}(?: [A-Z][a-z]+)?|[a-z]{4,}|[A-Z]{3,})(?![\w/@-]|\.\w)")
_FILLER = re.compile(
    r"th(?:at|is|e[mny]|ese|ose|eir|ere|an)|wh(?:en|ich|at|ere|ile)|with|from|into|have|been|were|will|shall"
    r"|must|should|would|also|only|such|each|some|more|other|your|about|after|before|under|over|until|https?"
)
_SERIAL = re.compile(r" #?(\d+(?:\.\d+)*)\b")
_LONGEST_LINE, _MOST_LINES = 160, 14
_LINES = "(entries/items/lines/of these/of them/of the entries)"


def _lines(text: Text) -> list[Place]:
    blocks = text.layout.blocks
    is_short = all(block.end - block.start <= 3 * _LONGEST_LINE for block in blocks)
    return [Place("context", block.start, block.end) for block in blocks if is_short]


@lru_cache(1)
def _repeats(text: Text) -> dict[str, list[Place]]:
    """The terms that stand once in each of several short lines, and nowhere else in any form."""
    found, lines = defaultdict(list), defaultdict(set)
    for each in _lines(text):
        for term in _TERM.finditer(text.layout.plain, each.start, each.end):
            place = Place("context", *term.span())
            if each.end - each.start <= _LONGEST_LINE and not text.date_at(place):
                found[term[0]].append(place)
                lines[term[0]].add(each)
    return {
        term: places
        for term, places in found.items()
        if 3 <= len(places) <= _MOST_LINES
        and len(places) == len(lines[term]) == text.layout.plain.lower().count(term.lower())
        and not _FILLER.fullmatch(term.lower())
    }


def _term(text: Text, rng: random.Random) -> tuple[str, list[Place]]:
    """Longer runs are drawn more often, since labels have few."""
    repeats = _repeats(text)
    require(repeats)
    [term] = rng.choices(list(repeats), [len(places) ** 2 for places in repeats.values()])
    return term.lower() if rng.random() < 0.4 else term, repeats[term]


def ask_count(text: Text, rng: random.Random) -> str:
    term, places = _term(text, rng)
    # Three lines that mention an oven are not three ovens, but "Step 1" to "Step 3" are three steps.
    serials = [_SERIAL.match(text.layout.plain, place.end) for place in places]
    are_things = len({serial[1] for serial in serials if serial}) == len(places)
    templates = (
        f"How many {_LINES} (mention/involve/are about/have/are for/concern) <t>?",
        "How many <t> (entries/items/lines) (are there/are listed/do you see/in all/)?",
        "How (many times/often) (does/did) <t> (come up/appear/show up/occur)?",
        "(Count the/number of) <t> (entries/items/ones)",
        *["How many <s> (are there/were there/are listed/does it show/)?"] * 12 * are_things,
    )
    return line(rng, templates, "count", at(*places), t=term, s=plural(term.lower()))


def ask_dated(text: Text, rng: random.Random) -> str:
    """Where no line has two dates."""
    dates = [date for date in text.dates if date.day and date.month]
    require(3 < len(dates) == len({id(text.layout.block_at(date.start)) for date in dates}))
    chosen = one_of(rng, dates)
    assert chosen.month
    month = calendar.month_name[chosen.month]
    periods = {month: [date for date in dates if date.month == chosen.month]}
    if all(date.year_written for date in dates):
        periods[f"{month} {chosen.year}"] = [date for date in periods[month] if date.year == chosen.year]
        periods[str(chosen.year)] = [date for date in dates if date.year == chosen.year]
    period = max(rng.choices(list(periods), k=2), key=lambda name: len(periods[name]))
    require(1 < len(periods[period]) < min(len(dates), _MOST_LINES))
    templates = (
        f"How many {_LINES} (are/were/fall/happened/took place/came) (in/during) <p>?",
        f"How many {_LINES} (are dated/date from/are from) <p>?",
        "(Count the/number of) (entries/items/dates/events) in <p>",
    )
    places = (Place("context", date.start, date.end) for date in periods[period])
    return line(rng, templates, "count", at(*places), p=period)


ASKERS: dict[Callable[[Text, random.Random], str], float] = {ask_count: 4, ask_dated: 6}
