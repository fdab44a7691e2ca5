"""Questions that compare or rank quantities, or hold them against a threshold."""

import math
import random
from decimal import Decimal
from os.path import commonprefix

from modeling_ernie.program_items import RELATIONS

from .facts import Group, Quantity, Sheet
from .group_wording import group_slots, is_percent, name_quantity, pick_group, whole_set
from .wording import Named, at, compose, cue, require

UPWARD = {
    "larger": "(larger/larger/larger/bigger/greater)",
    "higher": "(higher/higher/larger/greater/bigger)",
    "more": "more",
    "largest": "(largest/largest/biggest)",
    "highest": "(highest/highest/largest/greatest/biggest)",
    "most": "most",
}
DOWNWARD = {
    "larger": "smaller",
    "higher": "(lower/lower/smaller)",
    "more": "(fewer/fewer/less)",
    "largest": "smallest",
    "highest": "(lowest/lowest/smallest)",
    "most": "(fewest/least)",
}

COMPARE_MEMBERS = (
    "Which <sized> (is/is/was) LARGER(:/:/,) <A> or <B>?",
    "Which (<sized>/group) (is/was) LARGER(:/,) <A> or <B><counted>?",
    "(Which/Which/What) <category> (had/has) (a/the) HIGHER <measure>(,/:) <A> or <B>?",
    "(Which/Which/What) (<category> /<category> /)(had/has) MORE <plain_unit>(,/:) <A> or <B>?",
    "(Was/Is) the <measure> HIGHER <of> <A> or (<of> /)<B>?",
    "(Did/Does) <A> or <B> have (a HIGHER <measure>/the HIGHER <measure>/MORE <plain_unit>)?",
    "(Were/Were/Are) there MORE <A> or <B><counted>?",
    "(Which/What) (were/are) there MORE of(,/:) <A> or <B><counted>?",
    "(Which/What) (was/is) HIGHER(,/:) the <measure> <of> <A> or (<of> /that <of> /)<B>?",
    "(Between <A> and/Of <A> and/Comparing <A> and) <B>, which (<category> /)had the HIGHER <measure>?",
    "(In/For) which <category> was the <measure> HIGHER(,/:) <A> or <B>?",
    "(Were/Are) there MORE <subject> (who/that) <verb_phrase><A> or <B><post>?",
    "(Were/Are) MORE <subject> <lead><A> or <B><post>?",
    "(Were/Are) there MORE <subject> <modifier><A> or <B><post>?",
    "(Were/Are) there MORE <A> or <B> <subject><counted><of_people>?",
    "(According to the (passage/text/figures)/Overall), were there MORE <A> or <B><counted>?",
    "(Were/Are) there MORE <A> or <B> (in total/overall/listed/according to the passage)<counted>?",
    "(Is/Was) the <A> or (the /)<B> <sized> LARGER?",
)
COMPARE_SHARING = (
    "(Were/Were/Are) there MORE <A> or <B>?",
    "(Were/Was) there MORE <A> or <B>?",
    "(Which/What) were there MORE of(,/:) <A> or <B>?",
    "Was the number of <A> or <B> HIGHER?",
)
COMPARE_AMOUNTS = (
    "(Were/Were/Are) there MORE <A> or <B>?",
    "(Were/Was) there MORE <A>(,/) or <B>?",
    "(Which/What) (were/was) there MORE of(,/:) <A> or <B>?",
    "Which (group /number /)(was/is) LARGER(,/:) <A> or <B>?",
    "Which (was/is) HIGHER(,/:) the number of <A> or (the number of /)<B>?",
)
RANKED = (
    "(Which/Which/What) <category> (had/had/has) the RANKHIGHEST <measure>",
    "(Which/What) <category> (had/has) the RANKMOST <plain_unit>",
    "(Which/What) <sized> (is/was) (the /the /)RANKLARGEST",
    "(What/Which) (was/is) the RANKLARGEST <sized>",
    "(What/Which) (was/is) the RANK(MOST common/LARGEST) <category><counted>",
    "(Which/What) <sized> (made up/accounted for/had) the RANKHIGHEST (share/percentage/number)<counted>",
    "For which <category> was the <measure> (the /)RANKHIGHEST",
)
RANKS = {
    ("largest", "", 0): 5.0,
    ("smallest", "", 0): 4.0,
    ("second_largest", "second ", 1): 2.0,
    ("second_smallest", "second ", 1): 0.8,
    ("third_largest", "third ", 2): 0.6,
}
OWNER_OF_VALUE = (
    "(Which/What) <category> (had/has) a <measure> of <value>?",
    "(Which/What) <category> (had/had/accounted for/was at) <value>?",
)
COUNT_PASSING = (
    "How many <categories> (had/had/have/each had) (<bound>/<bound>/a <measure> of <bound>)?",
    "How many (of the /different /)<categories> (made up/were/are/accounted for) <bound><counted>?",
    "(In/For) how many <categories> was the <measure> <bound>?",
)
NAME_PASSING = (
    "(Which/Which/What) <categories> (had/had/have/each had) (<bound>/<bound>/a <measure> of <bound>)?",
    "(Which/What) (<categories>/<groups>) (made up/were/are/each made up) <bound><counted>?",
    "(In/For) which <categories> was the <measure> <bound>?",
)
BOUND_WORDS = {
    ">": (
        "more than #", "more than #", "more than #", "over #", "over #", "above #", "greater than #",
        "larger than #", "higher than #", "bigger than #", "in excess of #",
    ),
    "<": (
        "less than #", "less than #", "less than #", "under #", "under #", "below #", "below #",
        "fewer than #", "fewer than #", "smaller than #", "lower than #",
    ),
    ">=": (
        "at least #", "at least #", "at least #", "# or more", "# or more", "no less than #",
        "no fewer than #", "# or higher", "# or above", "a minimum of #",
    ),
    "<=": (
        "at most #", "at most #", "# or less", "# or less", "no more than #", "# or fewer", "# or lower",
        "# or below", "up to #", "a maximum of #",
    ),
    "=": ("exactly #", "#"),
}  # fmt: skip


def directed(templates: tuple[str, ...], upward: bool, rank: str = "") -> list[str]:
    """Replace the templates' capitalised direction words."""
    turned = []
    for template in templates:
        for word, choices in (UPWARD if upward else DOWNWARD).items():
            template = template.replace(word.upper(), choices)
        turned.append(template.replace("RANK", rank))
    return turned


def ask_larger_member(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 2)
    return compare(group.members, COMPARE_MEMBERS, group_slots(sheet, group, rng), rng)


def ask_larger_amount(sheet: Sheet, rng: random.Random) -> str:
    require(len(sheet.amounts) >= 2)
    return compare(sheet.amounts, COMPARE_AMOUNTS, {}, rng)


def compare(
    quantities: list[Quantity], templates: tuple[str, ...], slots: dict[str, str], rng: random.Random
) -> str:
    one, other = rng.sample(quantities, 2)
    require(one.value != other.value)
    upward = rng.random() < 0.55
    operands = [name_quantity(one, rng), name_quantity(other, rng)]
    if templates is COMPARE_AMOUNTS and rng.random() < 0.7 and (sharing := share_words(one, other, rng)):
        operands, templates = sharing, COMPARE_SHARING
    return compose(rng, directed(templates, upward), "larger" if upward else "smaller", operands, slots=slots)


def share_words(one: Quantity, other: Quantity, rng: random.Random) -> list[Named]:
    """Say once what two names start or end with ("{French} or {Dutch} ships"); empty if nothing is shared."""
    first, second = (rng.choice(quantity.names).split() for quantity in (one, other))
    before = list(commonprefix([first, second]))
    first, second = first[len(before) :], second[len(before) :]
    after = list(commonprefix([first[::-1], second[::-1]]))[::-1]
    options = [" ".join(words[: len(words) - len(after)]) for words in (first, second)]
    if not (before or after) or not all(options):
        return []
    return [
        Named(at(one.place), {"": " ".join([*before, cue(options[0])])}),
        Named(at(other.place), {"": " ".join([cue(options[1]), *after])}),
    ]


def labels(members: list[Quantity]) -> str:
    return at(*(member.label for member in members if member.label))


def ask_ranked_owner(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 2)
    members, slots, ending = group.members, group_slots(sheet, group, rng), "?"
    pick, rank, place = rng.choices(list(RANKS), list(RANKS.values()))[0]
    if len(members) >= 3 and not rank and rng.random() < 0.2:
        options = rng.sample(members, 3)
        members = [member for member in members if member in options]
        slots |= {name: option.names[0] for name, option in zip("xyz", options, strict=True)}
        ending = "(:/,) <x>, <y>(,/) or <z>?"
    require(len(members) > place + 1)
    upward = pick.endswith("largest")
    ranking = sorted(members, key=lambda member: member.value, reverse=upward)
    # A tie at or above the rank would leave the answer open.
    require(len({member.value for member in ranking[: place + 2]}) == place + 2)
    templates = [template + ending for template in directed(RANKED, upward, rank)]
    operands = [Named(f"{pick}: {whole_set(members)}")]
    return compose(rng, templates, "owner", operands, answer=labels([ranking[place]]), slots=slots)


def ask_owner_of_value(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 2)
    member = rng.choice(group.members)
    require(sum(other.value == member.value for other in group.members) == 1)
    slots = group_slots(sheet, group, rng) | {"value": with_unit(sheet.quote(member.place), group, rng)}
    return compose(
        rng, OWNER_OF_VALUE, "owner", [Named(at(member.place))], answer=labels([member]), slots=slots
    )


def with_unit(number: str, group: Group, rng: random.Random) -> str:
    return number + (rng.choice(["%", "%", " percent"]) if is_percent(group) else f" {group.unit}")


def write_number(value: float, rng: random.Random) -> str:
    for word, size in (("billion", 1e9), ("million", 1e6)):
        if value >= size and rng.random() < 0.85:
            return f"{value / size:.10g} {word}"
    return f"{value:,.15g}" if rng.random() < 0.7 else f"{value:.15g}"


def round_threshold(values: list[float], rng: random.Random) -> float:
    """A round number among the values."""
    low, high = sorted(rng.sample(values, 2))
    value = rng.uniform(low, high)
    require(value > 0)
    return round(value, rng.choice([0, 0, 1]) - math.floor(math.log10(value)))


def ask_threshold(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 3)
    values = [member.value for member in group.members]
    sign = rng.choices([*BOUND_WORDS, "between"], [6, 6, 2, 1.5, 0.4, 1.2])[0]
    if sign == "between":
        low, high = sorted(round_threshold(values, rng) for _ in range(2))
        require(low < high and low not in values and high not in values)
        upper = with_unit(f"[<= {write_number(high, rng)}]", group, rng)
        bound = f"between [>= {write_number(low, rng)}] and {upper}"
        passing = sum(low < value < high for value in values)
    else:
        limit = rng.choice(values) if sign == "=" or rng.random() < 0.1 else round_threshold(values, rng)
        number = with_unit(f"[{sign} {write_number(limit, rng)}]", group, rng)
        bound = rng.choice(BOUND_WORDS[sign]).replace("#", number)
        passing = sum(RELATIONS[sign](Decimal(str(value)), Decimal(str(limit))) for value in values)
    slots = group_slots(sheet, group, rng) | {"bound": bound}
    if len(sheet.groups) == 1:
        slots["groups"] = rng.choice(["groups", "groups in percent"]) if is_percent(group) else "groups"
    operands = [Named(whole_set(group.members))]
    if rng.random() < 0.45:
        return compose(rng, COUNT_PASSING, "count", operands, slots=slots)
    if 2 <= passing <= 4 and rng.random() < 0.4:
        few = rng.choice([("two", "three", "four")[passing - 2]] * 3 + [str(passing)])
        slots |= {name: f"{few} {slots[name]}" for name in ("categories", "groups") if name in slots}
    return compose(rng, NAME_PASSING, "owners", operands, answer=labels(group.members), slots=slots)
