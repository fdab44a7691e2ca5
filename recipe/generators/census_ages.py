"""The part of a census report on age and sex."""

from .census_headcounts import ask_residents
from .draft import Draft, split_whole, unmarked, write_share
from .share_topics import PEOPLE, WERE
from .shares import Share, ShareTopic, add_group

AGE = ShareTopic("age group; age group; age bracket", PEOPLE, *WERE, (), "age groups")
AGE_LIMITS = ((18, 25, 45, 65),) * 5 + (
    (20, 25, 45, 65),
    (15, 30, 45, 60),
    (15, 65),
    (18, 65),
    (20, 40, 60, 80),
)


def tell_ages(draft: Draft, kind: str) -> None:
    rng = draft.rng
    limits = rng.choice(AGE_LIMITS)
    young, old = limits[0], limits[-1]
    brackets = [
        (
            draft.word(f"under (the age of /the age of /){young}"),
            [f"under {young}", f"under the age of {young}", f"younger than {young}"],
        )
    ]
    for low, limit in zip(limits, limits[1:], strict=False):
        high = limit - 1
        brackets.append(
            (
                f"{low} to {high}",
                [
                    f"from {low} to {high}",
                    f"{low}-{high}",
                    f"between {low} and {high}",
                    f"aged {low} to {high}",
                ],
            )
        )
    brackets.append(
        (
            draft.word(f"{old} (years of age or older/years of age or older/or over)"),
            [f"{old} or older", f"{old} and older", f"over {old}", f"{old} years or older"],
        )
    )
    decimals = rng.choice([1, 1, 2])
    shares = [
        Share(draft.mark(write_share(value, decimals)), draft.mark(told), asked)
        for value, (told, asked) in zip(split_whole(rng, len(brackets), skew=0.45), brackets, strict=True)
    ]
    sentence, opening, middle, closing = rng.choice(
        [
            (
                "In the <kind>(,/) the (population was spread out/age distribution was varied)(,/) with <a>.",
                "<n>% <x>",
                "<n>% from <x>",
                "<n>% who were <x>",
            )
        ]
        * 3
        + [
            (
                "(The age distribution was/By age, the <kind> had) <a>.",
                "<n>% <x>",
                "<n>% from <x>",
                "<n>% <x>",
            ),
            ("<a>.", "<n>% of residents were <x>", "<n>% were (from/aged) <x>", "<n>% were <x>"),
            ("The <kind>'s age groups were <a>.", "<x> [<n>%]", "<x> [<n>%]", "<x> [<n>%]"),
        ]
    )
    patterns = [opening, *[middle] * (len(shares) - 2), closing]
    items = [
        draft.word(pattern, n=one.number, x=one.label) for pattern, one in zip(patterns, shares, strict=True)
    ]
    draft.say(sentence, kind=kind, a=draft.series(items))
    median = draft.mark(f"{rng.uniform(24, 52):.{rng.randrange(2)}f}")
    draft.say("The median age (in the <kind> /)was <n> years.", kind=kind, n=median)
    add_group(draft, AGE, shares)
    share, (_, wordings) = rng.choice(list(zip(shares, brackets, strict=True)))
    ask_residents(draft, share.number, f"were {rng.choice(wordings)}")
    if draft.chance(0.3):
        draft.ask("(What was the median age/How many years (old /)was the median age)?", "number", median)
    if draft.chance(0.85):
        tell_sexes(draft)


def tell_sexes(draft: Draft) -> None:
    rng = draft.rng
    if draft.chance(0.25):
        value = round(50 + rng.choice([-1, 1]) * rng.uniform(0.1, 5), 1)
        males, females = draft.mark(f"{value:.1f}"), draft.mark(f"{100 - value:.1f}")
        draft.say("The gender makeup was <m>% male and <f>% female.", m=males, f=females)
        draft.ask("How many percent (of people /)were not {male}?", "complement", males)
        per = "(in percent/in percentage points)"
    else:
        value = 100 + rng.choice([-1, -1, 1]) * rng.uniform(0.2, 14)
        males, females, per = draft.mark(f"{value:.1f}"), draft.mark(100), "(per 100/for every 100)"
        draft.say("For every <f> females(,/) there were <m> males.", m=males, f=females)
        men, women = draft.mark(f"{min(value - rng.uniform(0.5, 4), 99.5):.1f}"), draft.mark(100)
        draft.say("For every <f> females age 18 and over, there were <m> males.", m=men, f=women)
        template = (
            "How many more {females} than {males} "
            "(were there per 100 aged 18 and over/age 18 or over were there)?"
        )
        draft.ask(template, "difference", women, men)
    sexes = [("females", females), ("males", males)]
    for side, amount in (("larger", "more"), ("smaller", "fewer")):
        (a, first), (b, second) = rng.sample(sexes, 2)
        template = f"(Which gender( group/ group/) is {side}:/Were there {amount}) {{<a>}} or {{<b>}}?"
        draft.ask(template, side, first, second, a=a, b=b)
    (a, first), (b, second) = sorted(sexes, key=lambda sex: -float(unmarked(sex[1])))
    draft.ask(f"How many more {{<a>}} were there than {{<b>}} {per}?", "difference", first, second, a=a, b=b)
