"""Questions on labelled lines: `key: value` fields, timelines, measured list items, and whole lists."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from modeling_ernie.text_layout import Block
from modeling_ernie.text_passage import Place, Text
from modeling_ernie.text_units import unit_named

from ..lines import look_up, unmarked, value_kind
from ..names import ABSENT_ATTRIBUTES
from ..wording import at, require
from .phrasing import line, name, near, one_of, other_unit

_LONGEST_KEY_WORDS, _LONGEST_VALUE_WORDS, _EVENT_WORDS = 4, 7, 9
_LOOK_UP = (
    "(What is/What's/What was/Give me/Tell me/Find) the <k>?",
    "<k>(?/)",
    "(What does it (give/list) as/I need/Can you find) the <k>?",
)


@dataclass(frozen=True)
class Entry:
    """A value and the words that label it. An event's label is what follows its time."""

    label: str
    value: Place
    kind: str
    is_field: bool


def _entry(text: Text, block: Block) -> Iterator[Entry]:
    plain, opening = text.layout.plain, Place("context", block.start, block.start + 1)
    if (value := text.date_at(opening) or text.number_at(opening)) and block.kind != "heading":
        place = Place("context", value.start, value.end)
        words = re.split(r"[,;(]|\. ", plain[value.end : block.end].strip(" |:-–"))[0].split()
        words = list(itertools.dropwhile(lambda each: each == "of" or unit_named(each), words))
        date, number = text.date_at(opening), text.number_at(opening)
        is_labelled = (
            (date.seconds is not None or date.day)
            if date
            else number and number.unit and block.kind == "item"
        )
        if (
            is_labelled
            and words
            and not re.search(r"\||\d\.\d", " ".join(words))
            and len(words) <= _EVENT_WORDS
        ):
            yield Entry(" ".join(words).rstrip("."), place, "date" if date else "number", False)
    elif block.key_end > block.start:
        key, rest = plain[block.start : block.key_end], plain[block.key_end : block.end].lstrip(": ")
        place = Place("context", block.end - len(rest), block.end)
        is_short = len(key.split()) <= _LONGEST_KEY_WORDS and len(rest.split()) <= _LONGEST_VALUE_WORDS
        if is_short and len(key) > 2 and re.search(r"\w", rest) and not re.search(r": |[{\[]|  ", rest):
            yield Entry(key, place, value_kind(text, place), True)


def read_entries(text: Text) -> list[Entry]:
    """Those whose label is theirs alone."""
    entries = [entry for block in text.layout.blocks for entry in _entry(text, block)]
    counts = Counter(entry.label.lower() for entry in entries)
    return [entry for entry in entries if counts[entry.label.lower()] == 1]


def _of_kind(entries: list[Entry], kind: str) -> list[Entry]:
    return [entry for entry in entries if entry.kind == kind]


def _named(entry: Entry, rng: random.Random) -> str:
    return (
        name(entry.label, rng) if entry.is_field or entry.kind == "number" else f'"{unmarked(entry.label)}"'
    )


def ask_value(text: Text, entries: list[Entry], rng: random.Random) -> str:
    entry = rng.choice(entries)
    others = (
        ("(When was/When did they log/What is the time of) <k>?",)
        if entry.kind == "date"
        else ("How much <k>( is needed/ do I need/)?",)
    )
    return line(rng, _LOOK_UP if entry.is_field else others, look_up(text, entry.value), k=_named(entry, rng))


def ask_absent(text: Text, entries: list[Entry], rng: random.Random) -> str:
    key = rng.choice(ABSENT_ATTRIBUTES)
    require(key[:4] not in text.lowered and len(entries) > 2)
    return line(rng, _LOOK_UP, "none", k=key)


def ask_amount(text: Text, entries: list[Entry], rng: random.Random) -> str:
    entry = one_of(rng, _of_kind(entries, "number"))
    number = text.number_at(entry.value)
    assert number
    if entry.is_field and rng.random() < 0.3:
        operation, words = rng.choice(
            [("is_more", "(over/above/more than)"), ("is_less", "(under/below/less than)")]
        )
        figure = near(number, rng)
        return line(
            rng,
            (f"(Is/Was) the <k> {words} <x>?",),
            operation,
            at(entry.value),
            f"?{figure}",
            k=_named(entry, rng),
            x=figure,
        )
    unit = other_unit(number, rng)
    templates = (
        "(What is the /How much is the /Give the /)<k> in <u>?",
        "Convert the <k> (to/into) <u>.",
        "How many <u> (is the/of) <k>?",
    )
    return line(rng, templates, f"number in {unit}", at(entry.value), k=_named(entry, rng), u=unit)


def ask_two_amounts(text: Text, entries: list[Entry], rng: random.Random) -> str:
    pair = rng.sample(_of_kind(entries, "number"), 2)
    require(all((number := text.number_at(each.value)) and number.unit for each in pair))
    wordings = {
        "sum": ("(How much is/What is/What's) the <A> (and/plus) the <B> (together/in total/combined)?",),
        "difference": ("(What is the d/D)ifference between the <A> and the <B>?",),
        "larger": ("Which is (more/larger/greater)(,/:) the <A> or the <B>?",),
        "is_more": ("Is the <A> (more/greater) than the <B>?",),
    }
    operation = rng.choice(list(wordings))
    first, second = (f"{{{_named(each, rng)}}}" for each in pair)
    return line(rng, wordings[operation], operation, *(at(each.value) for each in pair), A=first, B=second)


def ask_between(text: Text, entries: list[Entry], rng: random.Random) -> str:
    pair = sorted(rng.sample(_of_kind(entries, "date"), 2), key=lambda each: each.value)
    one, other = (text.date_at(each.value) for each in pair)
    assert one and other
    units = ["days", "days", "weeks"] * bool(
        one.day and other.day and (one.month, one.day) != (other.month, other.day)
    )
    if one.seconds is not None and other.seconds is not None:
        units = ["hours", "days"] if units else ["minutes", "minutes", "hours"]
    unit = one_of(rng, units)
    templates = (
        "How many <u> (passed /were there /elapsed /)between <A> and <B>?",
        "How long(, in <u>,/ in <u>) from <A> (to/until) <B>?",
        "(<u>/time in <u>) from <A> to <B>",
    )
    first, second = (f"{{{_named(each, rng)}}}" for each in pair)
    return line(
        rng, templates, f"{unit}_between", *(at(each.value) for each in pair), A=first, B=second, u=unit
    )


def ask_shifted(text: Text, entries: list[Entry], rng: random.Random) -> str:
    entry = one_of(rng, _of_kind(entries, "date"))
    date = text.date_at(entry.value)
    require(date and (date.day or date.seconds is not None))
    assert date
    periods = (
        {"minutes": (10, 15, 20, 45, 90), "hours": (2, 3, 6, 12)}
        if date.seconds is not None
        else {"days": (5, 10, 14, 30, 60, 90), "weeks": (2, 3, 6), "months": (2, 3, 6, 18)}
    )
    unit, operation = rng.choice(list(periods)), rng.choice(["after", "after", "before"])
    period, what = f"{rng.choice(periods[unit])} {unit}", "date" if date.seconds is None else "time"
    templates = (f"(What {what} is/When is/What's/Give the {what}) <p> {operation} (the /)<k>?",)
    return line(rng, templates, operation, at(entry.value), f"?{period}", p=period, k=_named(entry, rng))


def ask_list(text: Text, rng: random.Random) -> str:
    """On a list under a short title that no other list shares."""
    blocks = text.layout.blocks
    item = one_of(rng, [block for block in blocks if block.list_id is not None])
    items = [block for block in blocks if block.list_id == item.list_id]
    require(items[0].index and items[1:])
    above = blocks[items[0].index - 1]
    title = text.quote(Place("context", above.start, above.end)).rstrip(":")
    require(
        above.kind != "item"
        and len(title.split()) <= _LONGEST_KEY_WORDS
        and text.lowered.count(title.lower()) == 1
    )
    members, slots = f"[list: {at(Place('context', item.start, item.end))}]", {"t": name(title, rng)}
    if all(each.end - each.start < 50 for each in items) and rng.random() < 0.5:
        if len(items) <= 6 and rng.random() < 0.5:
            return line(
                rng,
                (
                    "(What is/What's) (listed/on the list) under <t>?",
                    "List (everything/the items) under <t>.",
                ),
                "members",
                members,
                **slots,
            )
        end, index = rng.choice([("first", 0), ("second", 1), ("last", -1)])
        quote = at(Place("context", items[index].start, items[index].end))
        return line(
            rng,
            (f"(What is the /What's the /){end} (item/entry/thing) (under/in) <t>?",),
            "span",
            f"= {quote}",
            **slots,
        )
    counts = (
        "How many (items/entries/points/things/bullets) are (listed /there /)(under/in) <t>?",
        "(Count the/number of) (items/entries) (under/in) <t>",
    )
    return line(rng, counts, "count", members, **slots)


ASKERS: dict[Callable[[Text, list[Entry], random.Random], str], float] = {
    ask_value: 6,
    ask_absent: 0.5,
    ask_amount: 5,
    ask_two_amounts: 3,
    ask_between: 7,
    ask_shifted: 3,
}
