"""Questions about a label or an event that belongs to another passage."""

import random
import re

from .event_questions import ELAPSED, WHAT_YEAR, WHEN, name_event
from .facts import Sheet
from .group_wording import group_slots, name_quantity
from .list_questions import COUNT
from .quantity_questions import AMOUNT_DIFFERENCE, DIFFERENCE, LOOK_UP
from .wording import Named, compose, require


def is_foreign(wording: str, sheet: Sheet) -> bool:
    """Whether the passage holds not even the stem of any content word."""
    stems = [word[:4] for word in re.findall(r"\w{4,}", wording.lower())]
    passage = sheet.text.string.lower()
    return bool(stems) and not any(stem in passage for stem in stems)


def ask_unanswerable(sheet: Sheet, other: Sheet, rng: random.Random) -> str:
    """Half of the time, the absent fact is set against one that the passage does give."""
    kinds = [kind for kind in ("events", "groups", "amounts", "listings") if getattr(other, kind)]
    require(kinds)
    kind, slots = rng.choice(kinds), {}
    paired = bool(getattr(sheet, kind)) and rng.random() < 0.5
    operands: list[Named] = []
    templates: tuple[str, ...] = COUNT
    if kind == "events":
        event = rng.choice(other.events)
        foreign, slots = f"{event.noun} {event.clause}", {"units": "years"}
        operands = [
            name_event(one, rng) for one in ([event, rng.choice(sheet.events)] if paired else [event])
        ]
        templates = ELAPSED if paired else WHEN + WHAT_YEAR
    elif kind == "groups":
        group = rng.choice(other.groups)
        members = [rng.choice(group.members)]
        foreign = " ".join(members[0].names)
        if paired:
            group = rng.choice(sheet.groups)
            members.append(rng.choice(group.members))
        operands, slots = [name_quantity(member, rng) for member in members], group_slots(sheet, group, rng)
        templates = DIFFERENCE if paired else LOOK_UP
    elif kind == "amounts":
        amount = rng.choice(other.amounts)
        foreign = " ".join(amount.names)
        operands = [
            name_quantity(one, rng) for one in ([amount, rng.choice(sheet.amounts)] if paired else [amount])
        ]
        templates = AMOUNT_DIFFERENCE if paired else ("How many <A> were there?",)
    else:
        foreign = rng.choice(other.listings).asked
        slots = {"asked": foreign}
    require(is_foreign(foreign, sheet))
    rng.shuffle(operands)
    question = compose(rng, templates, "none", operands, slots=slots).split(" | ")[0]
    return re.sub(r"[{}]", "", question) + " | none"
