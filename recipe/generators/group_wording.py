"""The slots with which questions speak of a group of quantities."""

import random
import re
from collections.abc import Sequence

from .facts import Group, Quantity, Sheet
from .wording import NEEDS_ONE_OF, Named, at, cue, expand, plural, require

PERCENT_UNITS = ("percent", "%", "percentage", "per cent", "percentage points")
SIZE_MEASURE = re.compile(r"population|share|size|percentage|proportion|number|count|membership")
# A frame that can follow its subject as a relative clause: "of the poor lived in _".
CLAUSE_FRAME = re.compile(
    r"(?:of (?:the |all )?([\w ]+?) )?((?:were|are|had|have|spoke|[a-z]{2,}ed) [\w ]*)_(.*)"
)
SCALE_WORD = re.compile(r"(million|billion)$")


def pick_group(sheet: Sheet, rng: random.Random, size: int) -> Group:
    """A group of at least `size` members; larger groups have more to ask about."""
    groups = [group for group in sheet.groups if len(group.members) >= size]
    require(groups)
    return rng.choices(groups, [min(len(group.members), 5) for group in groups])[0]


def is_percent(group: Group) -> bool:
    return group.unit.lower() in PERCENT_UNITS


def is_additive(group: Group) -> bool:
    """Shares of one whole can be added; rates, ages and averages cannot."""
    if is_percent(group):
        return sum(member.value for member in group.members) <= 101
    return not re.search(r"\b(median|average|rate|age|per|density|temperature|point)\b", group.measures[0])


def is_yearly(group: Group) -> bool:
    return all(re.fullmatch(r"\d{4}", member.names[0]) for member in group.members)


def name_quantity(quantity: Quantity, rng: random.Random) -> Named:
    name = quantity.names[0] if rng.random() < 0.5 else rng.choice(quantity.names)
    return Named(at(quantity.place), {"": cue(name)})


def whole_set(members: Sequence[Quantity]) -> str:
    return at(*(member.place for member in members))


def choose_scale(sheet: Sheet, members: Sequence[Quantity], rng: random.Random) -> str:
    """The scale word to answer in, if the numbers are written with one; often none all the same."""
    matches = [SCALE_WORD.search(sheet.quote(member.place)) for member in members]
    words = [match[1] for match in matches if match]
    return rng.choice(words) if len(words) == len(members) and rng.random() < 0.6 else ""


def scaled(operation: str, scale: str) -> str:
    return f"{operation}/{scale}" if scale else operation


def telling_slots(sheet: Sheet, group: Group) -> str:
    """The slots that tell this group from others with the same labels, as revenue from profit."""
    names = {member.names[0] for member in group.members}
    rivals = [
        other
        for other in sheet.groups
        if other is not group
        and (other.categories == group.categories or names & {member.names[0] for member in other.members})
    ]
    if not rivals:
        return ""
    shares_unit = any(rival.unit == group.unit for rival in rivals)
    return "measure pre" if shares_unit else "measure pre unit plain_unit many more fewer bound value"


def group_slots(
    sheet: Sheet, group: Group, rng: random.Random, scale: str = "", negated: bool = False
) -> dict[str, str]:
    """Slots that a group lacks rule out the templates that use them."""
    frame = rng.choice(group.negated_frames if negated else group.frames)
    before, _, after = frame.partition("_")
    category, measure = rng.choice(group.categories), rng.choice(group.measures)
    slots = {"pre": before, "post": after, "category": category, "categories": plural(category)}
    slots |= {"measure": measure, "of": "in" if is_yearly(group) else rng.choice(["of", "for"])}

    if is_percent(group):
        phrases = {
            "many": "(how many percent/how many percent/how many percent/how many in percent/what percent/"
            "what percentage/how many percentage points/how many %)",
            "more": "how many (more percent/more percent/percent more/more in percent/percentage points more/"
            "more percentage points)",
            "fewer": "how many (fewer percent/percent fewer/percent less/fewer percentage points)",
            "unit": "(percent/percentage points)",
        }
        slots |= {name: expand(phrase, rng) for name, phrase in phrases.items()}
    else:
        unit = expand(f"({scale}/{scale}s of) ", rng) + " " + group.unit if scale else group.unit
        slots |= {"unit": unit, "many": f"how many {unit}", "plain_unit": group.unit}
        slots["more"] = rng.choice([f"how many more {unit}"] * 4 + [f"how many {unit} more"])
        slots["fewer"] = f"how many {rng.choice(['fewer', 'fewer', 'less'])} {unit}"
    slots[NEEDS_ONE_OF] = telling_slots(sheet, group)
    if not scale:
        slots["unscaled"] = ""
    if not is_yearly(group) and (category.endswith("group") or SIZE_MEASURE.fullmatch(measure)):
        slots["sized"] = category
    if re.fullmatch(r"(of [\w ]+ )?(were|are) _( there)?", frame):
        slots["counted"] = ""
    if clause := CLAUSE_FRAME.fullmatch(frame):
        subject = clause[1] or group.unit
        subject = "people" if subject == "population" else subject
        if subject not in PERCENT_UNITS and subject.endswith(("s", "people")):
            slots |= {"subject": subject, "verb_phrase": clause[2]}
            if clause[2].startswith(("were ", "are ")):
                slots["lead"] = clause[2].partition(" ")[2]
            if slots.get("lead"):
                slots["modifier"] = slots["lead"]
            if subject in ("people", "residents", "adults", "inhabitants"):
                slots["of_people"] = ""
    return slots
