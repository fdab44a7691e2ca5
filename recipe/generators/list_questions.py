"""Questions that count or name the items of a list."""

import random
import re

from .facts import Listing, Sheet
from .wording import Named, at, compose, cue, require

COUNT = (
    "How many <asked>?",
    "How many <asked>?",
    "How many (different /)<asked>(/ in total/, according to the (passage/text))?",
    "(In total/In all/According to the (passage/paragraph/article)), how many <asked>?",
)
NAME_ALL = (
    "(Which/What) <asked>?",
    "(Which/What) <asked>?",
    "(Which/What) <size> <asked>?",
    "According to the (passage/text), (which/what) <asked>?",
)
SIZE_WORDS = {2: "two", 3: "three", 4: "four", 5: "five"}
COUNT_DIFFERENCE = ("How many more <A> (than/than/compared to) <B>?",)
COMPARE_SIZES = ("(Were/Are) there <more> <A> or <B>?", "Which (were/are) there <more> of(,/:) <A> or <B>?")
# "cities did they capture" cannot follow "were there more", whereas "cities were captured" can.
PASSIVE = re.compile(r"(.+?) (?:were|are) (\w+ed\b.*)")


def ask_count(sheet: Sheet, rng: random.Random) -> str:
    require(sheet.listings)
    listing = rng.choice(sheet.listings)
    return compose(rng, COUNT, "count", [Named(at(*listing.items))], slots={"asked": listing.asked})


def ask_items(sheet: Sheet, rng: random.Random) -> str:
    require(sheet.listings)
    listing = rng.choice(sheet.listings)
    size = len(listing.items)
    require(size <= 8)
    slots = {"asked": listing.asked}
    if size in SIZE_WORDS:
        slots["size"] = rng.choice([SIZE_WORDS[size], SIZE_WORDS[size], str(size)])
    return compose(rng, NAME_ALL, "spans" if size > 1 else "span", [], answer=at(*listing.items), slots=slots)


def two_lists(sheet: Sheet, rng: random.Random) -> list[Listing]:
    """Two lists, the longer first."""
    require(len(sheet.listings) >= 2)
    longer, shorter = rng.sample(sheet.listings, 2)
    require(len(longer.items) > len(shorter.items))
    return [longer, shorter]


def ask_count_difference(sheet: Sheet, rng: random.Random) -> str:
    operands = [Named(at(*listing.items), {"": cue(listing.asked)}) for listing in two_lists(sheet, rng)]
    return compose(rng, COUNT_DIFFERENCE, "count_difference", operands)


def ask_longer_list(sheet: Sheet, rng: random.Random) -> str:
    operands = []
    for listing in rng.sample(two_lists(sheet, rng), 2):
        passive = PASSIVE.fullmatch(listing.asked)
        operands.append(Named(at(*listing.items), {"": cue(" ".join(passive.groups()) if passive else "")}))
    more = rng.choice(["more", "fewer"])
    return compose(rng, COMPARE_SIZES, f"{more}_items", operands, slots={"more": more})
