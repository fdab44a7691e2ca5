"""Generates whole passages with their questions."""

import random
from collections.abc import Callable

from modeling_ernie.data.records import Passage

from .accounts import write_invoice, write_statement
from .census import write_census
from .chronicles import write_chronicle
from .draft import Draft
from .facts import Sheet
from .questions import ask_about
from .share_topics import DEMOGRAPHY, ECONOMY, SOCIETY
from .shares import tell_shares
from .tables import say_aside, write_table, write_years


def write_breakdowns(draft: Draft) -> None:
    """A few breakdowns in percent, on related topics whose labels cannot be confused."""
    rng = draft.rng
    topics = rng.sample(rng.choice([DEMOGRAPHY, DEMOGRAPHY, ECONOMY, SOCIETY]), rng.choice([1, 2, 2, 3]))
    say_aside(draft)
    for topic in {topic.labels: topic for topic in topics}.values():
        tell_shares(draft, topic)
        say_aside(draft, 0.2)


WRITERS: dict[Callable[[Draft], None], float] = {
    write_census: 32,
    write_breakdowns: 18,
    write_table: 17,
    write_years: 9,
    write_chronicle: 16,
    write_invoice: 4,
    write_statement: 4,
}


def generate_sheet(rng: random.Random) -> Sheet:
    write = rng.choices(list(WRITERS), list(WRITERS.values()))[0]
    draft = Draft(rng)
    write(draft)
    # A rejected fact, such as a comparison that happens to tie, only costs its questions.
    sheet, _ = draft.finish(f"{write.__name__.removeprefix('write_')}_{rng.getrandbits(48):012x}")
    return sheet


def generate_passage(rng: random.Random, count: int) -> Passage:
    """An invented passage with up to `count` questions, each with its program."""
    sheet = generate_sheet(rng)
    questions = ask_about(sheet, rng, count, others=[generate_sheet(rng)])
    return Passage(sheet.id, sheet.text.string, tuple(questions))
