"""Questions that turn a percentage of a census report into a number of people or households."""

from .draft import Draft, unmarked

# The total is named, since a bare "how many people were Asian" is often meant in percent.
HEADCOUNT = (
    "(How many/How many/About how many/Roughly how many) of the <total> <noun> <predicate>?",
    "(Of/Out of/Among) the <total> <noun>, how many <predicate>?",
    "(What number/How many) of the <total> <noun> (counted /in the census /)<predicate>?",
    "(Based on/Going by/Using) the percentage, how many of the <total> <noun> <predicate>?",
    "How many <noun>, (as a number rather than a percentage/in actual numbers), <predicate>?",
)


def ask_headcount(draft: Draft, percent: str, total: str, noun: str, predicate: str) -> None:
    """`percent` and `total` are marked numbers; `predicate` reads as "were Asian"."""
    slots = {"total": unmarked(total), "noun": noun, "predicate": unmarked(predicate)}
    draft.ask(draft.rng.choice(HEADCOUNT), "percent_of", percent, total, **slots)


def ask_residents(draft: Draft, percent: str, predicate: str) -> None:
    """Sometimes ask for a share of the population, if the report has stated it."""
    if "people" in draft.totals and draft.chance(0.6):
        noun = draft.rng.choice(["people", "people", "residents", "inhabitants"])
        ask_headcount(draft, percent, draft.totals["people"], noun, predicate)
