"""Tells how a whole divides into percentages, in many layouts."""

from collections.abc import Sequence
from dataclasses import dataclass

from .draft import Draft, split_whole, spread, unmarked, write_share
from .names import labels


@dataclass(frozen=True)
class ShareTopic:
    """`whole`, `verb` and `denial` fit "5% of <whole> <verb> X"; `; ` separates alternative wordings."""

    categories: str
    whole: str
    verb: str
    denial: str
    labels: str | tuple[str, ...]
    heading: str
    unit: str = ""


@dataclass(frozen=True)
class Share:
    """A marked number and label, with the label's other wordings."""

    number: str
    label: str
    other_names: Sequence[str] = ()


def add_group(draft: Draft, topic: ShareTopic, shares: Sequence[Share]) -> None:
    """State the shares as a group, and ask the terse questions that people put to such figures."""
    wholes = ["", *(f"of {whole} " for whole in topic.whole.split("; "))]
    verbs, denials = topic.verb.split("; "), topic.denial.split("; ")
    frames = "; ".join(f"{whole}{verb} _" for whole in wholes for verb in verbs)
    negated = "; ".join(f"{whole}{denial} _" for whole in wholes for denial in denials)
    measures = f"percentage; share; share {wholes[1].strip()}; percentage {wholes[-1].strip()}"
    draft.fact("G", "percent", topic.categories, measures, frames, negated)
    for share in shares:
        draft.fact("N", share.number, share.label, "; ".join(share.other_names))

    def name(share: Share) -> str:
        return draft.rng.choice([unmarked(share.label), *share.other_names])

    source = "from the census " if "census" in "".join(draft.parts).lower() else ""
    for share in draft.rng.sample(shares, 2):
        template = f"How many (percent/percent/in percent) ({source}/)<denial> {{<name>}}?"
        draft.ask(template, "complement", share.number, denial=draft.rng.choice(denials), name=name(share))
        one, other = draft.rng.sample(shares, 2)
        if float(unmarked(one.number)) != float(unmarked(other.number)):
            side = draft.rng.choice(["larger", "smaller"])
            template = (
                f"Which (group {source}/{topic.categories.split('; ')[0]} )is {side}: {{<a>}} or {{<b>}}?"
            )
            draft.ask(template, side, one.number, other.number, a=name(one), b=name(other))


def tell_shares(draft: Draft, topic: ShareTopic) -> None:
    rng = draft.rng
    names = labels(rng, topic.labels, rng.randint(3, 7))
    values = split_whole(rng, len(names), rng.choice([100, rng.uniform(55, 99)]), rng.uniform(0.5, 1.5))
    if draft.chance(0.6):
        values.sort(reverse=True)
    decimals = rng.choice([0, 1, 1, 1, 2])
    shares = [
        Share(draft.mark(write_share(value, decimals)), draft.mark(wordings[0]), wordings[1:])
        for value, wordings in zip(values, names, strict=True)
    ]
    if topic.unit and draft.chance(0.35):
        _tell_with_counts(draft, topic, shares)
    else:
        _tell_percentages(draft, topic, shares)
    add_group(draft, topic, shares)


def _tell_percentages(draft: Draft, topic: ShareTopic, shares: list[Share]) -> None:
    sign = draft.rng.choice(["%"] * 6 + [" percent", " per cent"])
    words = {"whole": topic.whole.split("; ")[0], "verb": topic.verb.split("; ")[0], "heading": topic.heading}

    def listed(pattern: str, some: Sequence[Share] = shares) -> str:
        return draft.series([draft.word(pattern, n=one.number + sign, x=one.label, **words) for one in some])

    layout = draft.rng.randrange(6)
    if layout <= 1:
        opening = listed("<n> of <whole> <verb> <x>", shares[:1])
        rest = listed(draft.rng.choice(["<n> <verb> <x>", "<n> <verb> <x>", "<n> <x>"]), shares[1:])
        draft.say("(In all, /Overall, /At the time, ///)<a>(, /, /, while /; )<b>.", a=opening, b=rest)
    elif layout <= 3:
        pattern = draft.rng.choice(
            ["<x> [<n>]", "<x> [<n>]", "<x> <n>", "<x> at <n>", "<x> with <n>", "<n> <x>"]
        )
        draft.say(
            "The (main /leading /reported /)<heading> were(/:/ as follows:) <a>.", a=listed(pattern), **words
        )
    elif layout == 4:
        first, second = shares[:2]
        draft.say(
            "<a> and <b> (accounted for/made up/represented) <m> and <n> of <whole>(,/) respectively.",
            a=first.label,
            b=second.label,
            m=first.number + sign,
            n=second.number + sign,
            **words,
        )
        rest = listed(draft.rng.choice(["<x> [<n>]", "<x>, at <n>"]), shares[2:])
        draft.say("(The figures also include/Also recorded:/The list continues with) <a>.", a=rest)
    else:
        for share in shares:
            draft.say(
                "(<x> (accounted for/made up/represented/stood at) <n>( of <whole>/ of the total/)/"
                "(Some /About /Roughly /)<n> (of <whole> /)<verb> <x>/The (share/figure) for <x> was <n>).",
                n=share.number + sign,
                x=share.label,
                **words,
            )


def _tell_with_counts(draft: Draft, topic: ShareTopic, shares: list[Share]) -> None:
    """Each percentage stands beside its count, so a question's unit decides which is meant."""
    total = round(spread(draft.rng, 2_000, 5_000_000))
    counts = [draft.mark(f"{round(total * float(unmarked(share.number)) / 100):,}") for share in shares]
    pattern = draft.rng.choice(
        [
            "<c> [<n>%] <verb> <x>",
            "<c> or <n>% <verb> <x>",
            "<n>% [<c>] <verb> <x>",
            "<x> [<c> or <n>%]",
            "<x> <c> [<n>%]",
            "<c> <unit> [or <n>%] <verb> <x>",
        ]
    )
    verb, denial = topic.verb.split("; ")[0], topic.denial.split("; ")[0]
    items = [
        draft.word(pattern, c=count, n=share.number, x=share.label, verb=verb, unit=topic.unit)
        for count, share in zip(counts, shares, strict=True)
    ]
    whole = draft.mark(f"{total:,}")
    joint = "," if "<verb>" in pattern else f", the {topic.heading} were"
    template = f"(Of the/Out of/Of a total of/Among the) <total> <unit>{joint} <items>."
    draft.say(template, total=whole, unit=topic.unit, items=draft.series(items))
    draft.fact("G", topic.unit, topic.categories, f"number of {topic.unit}", f"{verb} _")
    for count, share in zip(counts, shares, strict=True):
        draft.fact("N", count, share.label, "; ".join(share.other_names))
    for count, share in draft.rng.sample(list(zip(counts, shares, strict=True)), 2):
        template = f"How many (of the /){{{topic.unit}}} {denial} {{<name>}}?"
        draft.ask(template, "difference", whole, count, name=unmarked(share.label))
