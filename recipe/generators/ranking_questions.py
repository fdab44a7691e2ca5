"""Questions on a group as a whole: how many members it has, which they are, and how they rank."""

import random

from .comparison_questions import directed, labels
from .facts import Group, Quantity, Sheet
from .group_wording import (
    choose_scale,
    group_slots,
    is_additive,
    is_yearly,
    name_quantity,
    pick_group,
    scaled,
    whole_set,
)
from .quantity_questions import COMBINED, RANGE
from .wording import Named, compose, cue, expand, plural, require

LISTED = "(listed/listed/mentioned/named/given/reported/included)"
IN_TEXT = "(// in the passage/ in the text/ in the paragraph)"
HOW_MANY_LISTED = (
    f"How many (/different /separate /)<categories> (are/were) {LISTED}{IN_TEXT}?",
    f"How many (/different /)<categories> (are/were) {LISTED}( in total/ altogether/)?",
    "How many <categories> does the (passage/text/paragraph) (list/mention/name/give figures for)?",
    f"For how many <categories> is the <measure> {LISTED}?",
    f"What is the number of <categories> {LISTED}{IN_TEXT}?",
)
ALL_LISTED = (
    f"(Which/What) <categories> (are/were) {LISTED}{IN_TEXT}?",
    f"What (are/were) (all /)the (different /)<categories> {LISTED}?",
    "(Which/What) <categories> does the (passage/text) (list/mention/name/give figures for)?",
    f"For which <categories> is the <measure> {LISTED}?",
    f"(Name/List) (all /)the <categories> {LISTED}.",
)
TOP_FEW = (
    "(Which/What) <few> <categories> (had/have) the HIGHEST <measure>?",
    "(Which/What) <few> <categories> (had/have) the MOST <plain_unit>?",
    "(What/Which) (are/were) the <few> LARGEST <sizeds>?",
    "(What/Which) (are/were) the (LARGEST <few>/<end> <few>) <sizeds>?",
    "(Which/What) <few> <sizeds> (are/were) the LARGEST?",
    "(What/Which) (are/were) the <few> MOST common <categories><counted>?",
    "(What/Which) (are/were) the <end> <few> <categories> (by/in/in terms of) <measure>?",
)
TOP_FEW_SUM = (
    f"<many> (did/do) the <few> LARGEST <sizeds> (make up/account for/have) {COMBINED}?",
    f"<many> (were/are) in the (<few> LARGEST/LARGEST <few>/<end> <few>) <sizeds>( {COMBINED}/)?",
    f"<many> <pre>the <few> LARGEST <sizeds><post> {COMBINED}?",
    f"<many> (did/do) the <few> <categories> with the HIGHEST <measure> have {COMBINED}?",
    "What (is/was) the (combined/total) <measure> of the (<few> HIGHEST/<end> <few>) <categories>"
    "(<unscaled>/, in <unit>)?",
)
PICK_SUM = (
    f"<many> (did/do) <A> and <B> (have/make up/account for) {COMBINED}?",
    "What (is/was) the (combined/total) <measure> of <A> and <B>(<unscaled>/, in <unit>)?",
)
PICK_GAP = RANGE + (
    "(How many/By how many) <unit> (larger/bigger/higher) (is/was) <A> (than/compared to) <B>?",
    "(How many/By how many) <unit> (smaller/lower) (is/was) <B> (than/compared to) <A>?",
    "<fewer> (did/does) <B> have than <A>?",
)
BEYOND_MEMBER = (
    "(Which/What) <categories> (had/have) a HIGHER <measure> than <name>?",
    "(Which/What) <categories> (had/have) MORE <plain_unit> than <name>?",
    "(Which/What) <sizeds> (are/were) LARGER than <name>?",
    "(Which/What) <sizeds> (are/were) LARGER than the <name> <sized>?",
    "(Which/What) <categories> (ranked/came/were) <side> <name> (in/by) <measure>?",
    "Compared (to/with) <name>, which <categories> had a HIGHER <measure>?",
)
COUNT_WORDS = {2: "(two/two/two/2)", 3: "(three/three/3)"}
PLACES = ("", "second_", "third_")
# The larger pick comes first.
PICK_PAIRS = {
    ("largest", "second_largest"): 4.0,
    ("second_smallest", "smallest"): 3.0,
    ("largest", "smallest"): 1.5,
    ("second_largest", "smallest"): 1.0,
    ("second_largest", "third_largest"): 1.0,
    ("largest", "third_largest"): 0.7,
    ("largest", "second_smallest"): 0.7,
}


def ranking_slots(sheet: Sheet, group: Group, rng: random.Random, scale: str = "") -> dict[str, str]:
    slots = group_slots(sheet, group, rng, scale)
    return slots | ({"sizeds": plural(slots["sized"])} if "sized" in slots else {})


def leaders(group: Group, count: int, upward: bool) -> list[Quantity]:
    """The first members by rank, where no tie leaves their order open."""
    ranking = sorted(group.members, key=lambda member: member.value, reverse=upward)
    require(len({member.value for member in ranking[: count + 1]}) == count + 1)
    return ranking[:count]


def few_slots(count: int, upward: bool, rng: random.Random) -> dict[str, str]:
    return {"few": expand(COUNT_WORDS[count], rng), "end": "top" if upward else "bottom"}


def labels_as_told(group: Group, chosen: list[Quantity]) -> str:
    return labels([member for member in group.members if member in chosen])


def ask_listed(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 3)
    require(not is_yearly(group))
    slots = group_slots(sheet, group, rng)
    if len(group.members) <= 7 and rng.random() < 0.4:
        return compose(rng, ALL_LISTED, "spans", [], answer=labels(group.members), slots=slots)
    return compose(rng, HOW_MANY_LISTED, "count", [Named(whole_set(group.members))], slots=slots)


def ask_top_few(sheet: Sheet, rng: random.Random) -> str:
    count, upward = rng.choice([2, 2, 3]), rng.random() < 0.6
    group = pick_group(sheet, rng, count + 1)
    answer = labels_as_told(group, leaders(group, count, upward))
    slots = ranking_slots(sheet, group, rng) | few_slots(count, upward, rng)
    return compose(rng, directed(TOP_FEW, upward), "spans", [], answer=answer, slots=slots)


def ask_top_few_sum(sheet: Sheet, rng: random.Random) -> str:
    # The table of picks has a third largest, but no third smallest.
    count, upward = rng.choice([(2, True), (2, True), (2, False), (2, False), (3, True)])
    group = pick_group(sheet, rng, count + 1)
    require(is_additive(group))
    scale = choose_scale(sheet, leaders(group, count, upward), rng)
    extreme = "largest" if upward else "smallest"
    operands = [Named(f"{place}{extreme}: {whole_set(group.members)}") for place in PLACES[:count]]
    slots = ranking_slots(sheet, group, rng, scale) | few_slots(count, upward, rng)
    operation = scaled("sum" if count == 2 else "sum_three", scale)
    return compose(rng, directed(TOP_FEW_SUM, upward), operation, operands, slots=slots)


def ask_two_picks(sheet: Sheet, rng: random.Random) -> str:
    """The gap between two members that are named by their ranks, or their sum."""
    picks = rng.choices(list(PICK_PAIRS), list(PICK_PAIRS.values()))[0]
    group = pick_group(sheet, rng, 3)
    scale = choose_scale(sheet, group.members, rng)
    slots = group_slots(sheet, group, rng, scale)
    operands = []
    for pick in picks:
        place, upward = pick.rpartition("_")[0], pick.endswith("largest")
        leaders(group, ("", "second", "third").index(place) + 1, upward)
        rank = {"": "", "second": "(second /second /second-/2nd )", "third": "(third /3rd )"}[place]
        form = (
            "the RANKLARGEST <sized>" if "sized" in slots else "the <category> with the RANKHIGHEST <measure>"
        )
        words = expand(directed((form,), upward, rank)[0], rng)
        for slot in ("sized", "category", "measure"):
            words = words.replace(f"<{slot}>", slots.get(slot, ""))
        operands.append(Named(f"{pick}: {whole_set(group.members)}", {"": cue(words)}))
    if is_additive(group) and rng.random() < 0.2:
        return compose(rng, PICK_SUM, scaled("sum", scale), operands, slots=slots)
    return compose(rng, PICK_GAP, scaled("difference", scale), operands, slots=slots)


def ask_beyond_member(sheet: Sheet, rng: random.Random) -> str:
    """The members above or below a named one."""
    group = pick_group(sheet, rng, 3)
    member, upward = rng.choice(group.members), rng.random() < 0.5
    others = [other for other in group.members if other.value != member.value]
    beyond = [other for other in others if (other.value > member.value) == upward]
    require(2 <= len(beyond) <= 5)
    name = name_quantity(member, rng).forms[""].strip("{}")
    slots = ranking_slots(sheet, group, rng) | {"name": name}
    slots["side"] = rng.choice(["above", "ahead of"] if upward else ["below", "behind"])
    templates = directed(BEYOND_MEMBER, upward)
    return compose(rng, templates, "spans", [], answer=labels(beyond), slots=slots)
