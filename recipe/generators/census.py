"""Census reports on invented places."""

from .census_ages import tell_ages
from .census_headcounts import ask_headcount, ask_residents
from .census_incomes import tell_incomes
from .draft import Draft, split_whole, spread, unmarked, write_share
from .names import ANCESTRIES, labels, place
from .share_topics import DEMOGRAPHY, PEOPLE, WERE
from .shares import Share, ShareTopic, add_group, tell_shares

RACE = ShareTopic("racial group; race", PEOPLE, *WERE, (), "races")
ANCESTRY = ShareTopic("ancestral group; ancestry; ancestry group", PEOPLE, *WERE, (), "ancestries")
HOUSEHOLD = ShareTopic(
    "household group; type of household", "households; the households", *WERE, (), "households"
)

# The wordings that a passage may use, then those that only questions use.
RACES = (
    (("White", "white"), ("white",)),
    (
        ("African American", "Black or African American", "black or African American"),
        ("African American", "black"),
    ),
    (("Native American", "American Indian"), ()),
    (("Asian",), ("Asians",)),
    (("Pacific Islander", "Pacific islander"), ("Pacific Islanders",)),
    (("other races", "some other race"), ("from other races",)),
    (("two or more races",), ("from two or more races", "from 2 or more races", "multiracial")),
)


def write_census(draft: Draft) -> None:
    rng = draft.rng
    kind = rng.choice(
        ["county", "county", "city", "town", "village", "township", "borough", "CDP", "district"]
    )
    first = [tell_totals, tell_races, tell_ancestry]
    second = [tell_households, tell_ages, tell_incomes]
    sections = rng.choice(
        [first, first, first[:2], second[:2], second[:2], second[1:], [tell_ages], [tell_incomes]]
    )
    if draft.chance(0.35):
        sections = rng.sample(first + second, rng.randint(1, 3))
    for section in sections:
        section(draft, kind)
    if draft.chance(0.15):
        tell_shares(draft, rng.choice(DEMOGRAPHY))


def tell_totals(draft: Draft, kind: str) -> None:
    rng = draft.rng
    people = spread(rng, 300, 2_000_000)
    homes = people / rng.uniform(2.1, 3.2)
    sizes = {"people": people, "households": homes, "families": homes * rng.uniform(0.5, 0.8)}
    sizes["housing units"] = homes * rng.uniform(1.03, 1.5)
    marks = {noun: draft.mark(f"{size:,.0f}") for noun, size in sizes.items()}
    draft.totals |= marks
    slots = dict(zip("phfu", marks.values(), strict=True))
    slots |= {
        "kind": kind,
        "year": str(rng.choice([1990, 2000, 2000, 2010, 2010, 2011, 2020])),
        "name": place(rng),
    }
    draft.say(
        "(As of the <year> United States Census/As of the census of <year>/At the <year> "
        "census/According to the "
        "<year> census), (there were <p> people, <h> households(,/) and <f> families "
        "(residing/living) in the "
        "<kind>/there were <p> people, <h> households, and <f> families in <name>/<name> had a population of "
        "<p>, with <h> households and <f> families/the <kind> had <h> households, <f> families and "
        "<p> residents).",
        **slots,
    )
    area = spread(rng, 1, 900)
    densities = [
        f"{size / area:,.1f} per square mile ({size / area / 2.59:,.1f}/km²)" for size in sizes.values()
    ]
    # Pages that lost their unit templates leave the densities blank.
    crowding, building = (" ", " ") if draft.chance(0.4) else (f" {densities[0]}", f" {densities[3]}")
    draft.say("The population density was<d>.", d=crowding)
    draft.say(
        "(There were/There were/The <kind> had) <u> housing units at an average density of<d>.",
        d=building,
        **slots,
    )
    for noun, mark in marks.items():
        draft.fact("A", mark, "people; people; residents" if noun == "people" else noun)
    for _ in range(3):
        more, fewer = sorted(rng.sample(list(sizes), 2), key=lambda noun: -sizes[noun])
        template = "How many more {<a>} (are/are/were) there than {<b>}?"
        draft.ask(template, "difference", marks[more], marks[fewer], a=more, b=fewer)


def tell_races(draft: Draft, kind: str) -> None:
    rng = draft.rng
    decimals = rng.choice([1, 2])
    races = [race for number, race in enumerate(RACES) if number < 2 or draft.chance(0.88)]
    majority = rng.uniform(35, 98)
    values = [majority, *split_whole(rng, len(races) - 1, 100 - majority, 1.3)]
    if draft.chance(0.12):
        values[:2] = values[1], values[0]
    shares = [
        Share(draft.mark(write_share(value, decimals)), draft.mark(rng.choice(told)), asked)
        for value, (told, asked) in zip(values, races, strict=True)
    ]
    pattern = rng.choice(["<n>% <source><x>"] * 6 + ["<x> [<n>%]", "<c> [<n>%] <source><x>"])
    people = spread(rng, 3_000, 300_000)
    items = [
        draft.word(
            pattern,
            n=share.number,
            x=share.label,
            source="from " * ("race" in share.label),
            c=f"{people * value / 100:,.0f}",
        )
        for share, value in zip(shares, values, strict=True)
    ]
    draft.say(
        "The racial (makeup/makeup/composition) of the <kind> was <a>.", kind=kind, a=draft.series(items)
    )
    # Hispanic origin cuts across the races, so it is no member of their group.
    hispanic = draft.mark(write_share(spread(rng, 0.5, 45), decimals))
    draft.say(
        "(Those of Hispanic or Latino origin made up <n>% of the population/<n>% of the population "
        "were Hispanic "
        "or Latino of any race/Hispanic or Latino of any race were <n>% of the population).",
        n=hispanic,
    )
    add_group(draft, RACE, shares)
    name = "{(Hispanic/Hispanic or Latino/Latino/of Hispanic or Latino origin)}"
    draft.ask(
        f"How many percent (of people /of the population /)(were not/weren't) {name}?", "complement", hispanic
    )
    other = rng.choice(shares)
    if "<c>" not in pattern:
        ask_residents(draft, other.number, f"were {'from ' * ('race' in other.label)}{other.label}")
    if float(unmarked(other.number)) != float(unmarked(hispanic)):
        side = rng.choice(["larger", "smaller"])
        template = f"Which group (from the census /)is {side}: {{<x>}} or {name}?"
        draft.ask(template, side, other.number, hispanic, x=unmarked(other.label))


def tell_ancestry(draft: Draft, kind: str) -> None:
    rng = draft.rng
    names = [wordings[0] for wordings in labels(rng, ANCESTRIES, rng.randint(4, 7))]
    values = sorted(split_whole(rng, len(names), rng.uniform(45, 90), 0.6), reverse=True)
    linked = draft.chance(0.5)
    shares = []
    for value, name in zip(values, names, strict=True):
        told = name if not linked else f"{name}s" if name.endswith("an") else f"{name} people"
        shares.append(Share(draft.mark(write_share(value, 1)), draft.mark(told), [name] * 5))
    sentence, pattern = rng.choice(
        [
            ("In terms of ancestry, <a>.", "<n>% were <x>"),
            ("In terms of ancestry, <a>.", "<n>% were <x>"),
            ("<a> ancestry according to (the census/Census 2000).", "<n>% were of <x>"),
            ("Residents reported <a> ancestry.", "<n>% <x>"),
            ("The (largest/most common/top) ancestry groups (in the <kind> /)were <a>.", "<x> [<n>%]"),
        ]
    )
    draft.say(
        sentence,
        kind=kind,
        a=draft.series([draft.word(pattern, n=one.number, x=one.label) for one in shares]),
    )
    add_group(draft, ANCESTRY, shares)
    share, name = rng.choice(list(zip(shares, names, strict=True)))
    ask_residents(draft, share.number, rng.choice([f"were {name}", f"had {name} ancestry"]))


def tell_households(draft: Draft, kind: str) -> None:
    rng = draft.rng
    decimals = rng.choice([1, 1, 2])

    def percent(low: float, high: float) -> str:
        return draft.mark(write_share(rng.uniform(low, high), decimals))

    couples = rng.choice(["married couples living together", "Marriage living together"])
    types = [
        Share(percent(30, 55), draft.mark(couples), ["married couples", "married couples living together"]),
        Share(
            percent(5, 17), draft.mark("female householder with no husband present"), ["female householders"]
        ),
        Share(percent(2, 6), draft.mark("male householder with no wife present"), ["male householders"]),
        Share(percent(18, 42), draft.mark("non-families")),
    ]
    if draft.chance(0.6):
        del types[2]
    items = [
        f"{one.number}% {'had a' if 'householder' in one.label else 'were'} {one.label}" for one in types
    ]
    children, alone, elderly = percent(18, 45), percent(17, 38), percent(4, 16)
    households = draft.mark(unmarked(draft.totals.get("households", f"{spread(rng, 150, 800_000):,.0f}")))
    draft.say(
        "(There were <h> households(,/) (out /)of which/Of the <h> households,) <c>% had children "
        "under the age "
        "of 18 living with them, <a>.",
        h=households,
        c=children,
        a=draft.series(items),
    )
    draft.say(
        "<a>% of all households were made up of individuals(,/) and <e>% had someone living alone who was 65 "
        "years of age or older.",
        a=alone,
        e=elderly,
    )
    size = rng.uniform(2, 3.1)
    home, family = draft.mark(f"{size:.2f}"), draft.mark(f"{size + rng.uniform(0.2, 0.9):.2f}")
    draft.say("The average household size was <h> and the average family size was <f>.", h=home, f=family)
    add_group(draft, HOUSEHOLD, types)
    if draft.chance(0.8):
        predicates = {
            children: "had children( under 18/ under the age of 18/ living with them)",
            alone: "were (made up of /)individuals",
            types[0].number: "were married couples( living together/)",
            types[1].number: "had a female householder( with no husband present/)",
            types[-1].number: "were non-families",
        }
        share = rng.choice(list(predicates))
        ask_headcount(draft, share, households, "households", draft.word(predicates[share]))

    many = "How many (percent/percent/in percent) (of households /of the households /)"
    draft.ask(
        many + "(did not/didn't) have {children( under 18/ under the age of 18/ living with them/)}?",
        "complement",
        children,
    )
    draft.ask(many + "(were not/weren't) {(made up of /)individuals}?", "complement", alone)
    if draft.chance(0.5):
        draft.ask(
            many + "did not have {someone (living alone who was 65 or older/over 65 living alone)}?",
            "complement",
            elderly,
        )
    side = rng.choice(["larger", "smaller"])
    template = f"(Which/What) (is/was) {side}(,/:) the {{average <a> size}} or (the /){{average <b> size}}?"
    (a, first), (b, second) = rng.sample([("household", home), ("family", family)], 2)
    draft.ask(template, side, first, second, a=a, b=b)
    template = (
        "How (much/many people) (larger/bigger) (is/was) the {average family( size/)} "
        "than the {average household( size/)}?"
    )
    draft.ask(template, "difference", family, home)
