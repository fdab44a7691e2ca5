"""Questions that look quantities up or compute with them."""

import random
from collections.abc import Callable

from .comparison_questions import directed
from .facts import Sheet
from .group_wording import (
    choose_scale,
    group_slots,
    is_additive,
    is_percent,
    is_yearly,
    name_quantity,
    pick_group,
    scaled,
    whole_set,
)
from .wording import Named, compose, cue, require

THAN = "(than/than/than/compared to/compared with)"
COMBINED = "(combined/combined/in total/altogether/together/in all)"

LOOK_UP = (
    "<many> <pre><A><post>?",
    "<many> <pre><A><post>?",
    "What (was/is) the <measure> <of> <A><unscaled>?",
)
# A is the larger quantity.
DIFFERENCE = (
    f"<more> <pre><A><post> {THAN} <B>?",
    f"<more> <pre><A><post> {THAN} <B>?",
    f"<more> <pre><A><post> {THAN} <B>?",
    f"<fewer> <pre><B><post> {THAN} <A>?",
    f"How many more <A> (were/are) there {THAN} <B><counted><unscaled>?",
    f"(How many/By how many) <unit> (higher/larger/greater/more) (was/is) the <measure> <of> <A> {THAN} "
    "(<of> /that <of> /)<B>?",
    f"(How many/By how many) <unit> (lower/smaller/less) (was/is) the <measure> <of> <B> {THAN} (<of> /)<A>?",
    "(What (was/is) the (difference/gap) in <measure><unscaled>/How many <unit> difference (was/is) there/"
    "What is the difference in <unit>/How many <unit> (separate/separated/lie)) between "
    "(<A> and <B>/<B> and <A>)?",
    f"How much (higher/larger/greater/bigger) (was/is) the <measure> <of> <A> {THAN} <B>(<unscaled>/, "
    "in <unit>)?",
    "(By how many <unit>/By how much<unscaled>) did <A> (exceed/surpass/lead/top) <B>( in <measure>/)?",
    f"(<more> did <A>/<more> does <A>) have {THAN} <B>?",
    "Compared (to/with) <B>, <more> <pre><A><post>?",
    f"How many <unit> (larger/bigger) (is/was) the <A> <sized> {THAN} the <B> <sized>?",
)
AMOUNT_DIFFERENCE = (
    f"How many more <A> (were/were/are) there {THAN} <B>?",
    f"How many more <A> {THAN} <B>( were there/ were there/ are there/)?",
    f"How many (fewer/less) <B> (were/are) there {THAN} <A>?",
    "How many more <A> were there than (there were /)<B>?",
    "What (is/was) the difference between the (number/numbers/amount) of (<A> and <B>/<B> and <A>)?",
    "By how (many/much) did (the /)<A> (outnumber/exceed) (the /)<B>?",
)
SUM = (
    "<many> <pre>(either /)<A> or <B><post>?",
    f"<many> <pre><A> (and/and/or) <B><post> {COMBINED}?",
    "(In total/Combined/Altogether/All together), <many> <pre><A> (and/or) <B><post>?",
    "How many (total/combined) <unit> <pre><A> (and/or) <B><post>?",
    "What (was/is) the (combined/total) <measure> <of> <A> and <B>(<unscaled>/, in <unit>)?",
    f"<many> (did/do) <A> and <B> (have/make up/account for) {COMBINED}?",
)
AMOUNT_SUM = (
    f"How many <A> and <B> (were/are) there( {COMBINED}/ {COMBINED}/)?",
    "How many (total/combined) <A> and <B> were there?",
    "What (is/was) the (total/combined) number of <A> and <B>?",
    "(In total/Altogether), how many <A> and <B> were there?",
)
SUM_MINUS = (
    f"<more> <pre><A> (and/or) <B><post> (combined/together) {THAN} <C>?",
    f"How many <unit> (higher/larger) was the (combined/total) <measure> <of> <A> and <B> {THAN} <C>?",
)
MINUS_SUM = (
    f"<more> <pre><A><post> {THAN} <B> and <C> (combined/combined/together/put together)?",
    f"<more> <pre><A><post> {THAN} (both/the total of) <B> and <C>?",
    "By how many <unit> did <A> exceed <B> and <C> (combined/together)?",
)
AMOUNT_SUM_MINUS = (f"How many more <A> and <B> (combined were there/were there combined) {THAN} <C>?",)
AMOUNT_MINUS_SUM = (f"How many more <A> were there {THAN} <B> and <C> (combined/together)?",)
COMPLEMENT = ("<many> <pre><A><post>?",) * 9 + (
    "(According to the (passage/text/figures)/In total/Overall), <many> <pre><A><post>?",
)
COMPLEMENT_TWO = ("<many> <pre>(either //)<A> (or/or/nor) <B><post>?",)
NEITHER = ("<many> <pre>neither <A> nor <B><post><counted>?",)
TOTAL = (
    "What (was/is) the (total/combined/overall) <measure> (of/across/for) all (the /)<categories>"
    "( listed/ mentioned/)(<unscaled>/, in <unit>)?",
    f"<many> (did/do) (all /all of /)the (listed /)<categories> (have/account for/make up) {COMBINED}?",
    f"<many> <pre>all (the /the listed /)<categories><post> {COMBINED}?",
)
AVERAGE = (
    "What (was/is) the (average/average/mean) <measure> (of the/across the/across all/per) <categories>"
    "(<unscaled>/, in <unit>)?",
    "On average, <many> (did/does) (each/a) <category> have?",
    "What (was/is) the average number of <plain_unit> per <category><unscaled>?",
)
EXTREME_VALUE = (
    "What (was/is) the RANKHIGHEST <measure>( of any <category>/ mentioned/ listed/)(<unscaled>/, in "
    "<unit>)?",
    "<many> (did/does) the <category> with the RANKHIGHEST <measure> have?",
    "<many> (was/is/were in) the RANKLARGEST <sized>?",
    "<many> <pre>the RANKLARGEST <sized><post>?",
)
RANGE = (
    f"<more> (did/does) <A> have {THAN} <B>?",
    f"<more> <pre><A><post> {THAN} <B>?",
    "(What (is/was) the difference(<unscaled>/ in <unit>)/How many <unit> difference is there) between "
    "<A> and <B>?",
    "How many <unit> (separate/separated) <A> (and/from) <B>?",
)
RATIO = (
    f"How many times (larger/higher/greater) (was/is) the <measure> <of> <A> {THAN} (<of> /)<B>?",
    "What (was/is) the ratio of (<A> to/the <measure> <of> <A> to that <of>) <B>?",
    "How many times as many <plain_unit> <pre><A><post> as <B>?",
)
SHARE = (
    "The <measure> <of> <A> (was/is) what (percent/percentage) of (that/the <measure>) <of> <B>?",
    "What (was/is) the <measure> <of> <A> as a (percent/percentage/share) of (that <of> /)<B>?",
)
SPAN_OF_YEARS = "(from <A> to <B>/from <A> to <B>/between <A> and <B>)"
MOVEMENT = (
    f"(By how many/How many) <unit> did the <measure> <move> {SPAN_OF_YEARS}?",
    f"How many <unit> did the <measure> <move> (by /){SPAN_OF_YEARS}?",
    f"(How much/By how much) did the <measure> <move> {SPAN_OF_YEARS}(<unscaled>/, in <unit>)?",
    f"{SPAN_OF_YEARS}, (by /)how many <unit> did the <measure> <move>?",
    f"What was the <movement> in (the /)<measure> {SPAN_OF_YEARS}(<unscaled>/, in <unit>)?",
)
CHANGE = (f"What (was/is) the (net /)change in (the /)<measure> {SPAN_OF_YEARS}(<unscaled>/, in <unit>)?",)
PERCENT_MOVEMENT = (
    f"By what (percent/percentage) did the <measure> <move> {SPAN_OF_YEARS}?",
    f"What (was/is) the (percent/percentage/%) <movement> in (the /)<measure> {SPAN_OF_YEARS}?",
    f"{SPAN_OF_YEARS}, by what (percent/percentage) did the <measure> <move>?",
)
PERCENT_CHANGE = (f"What (was/is) the (percent/percentage/%) change in (the /)<measure> {SPAN_OF_YEARS}?",)
RISES = (
    ("increase", "increase"),
    ("increase", "increase"),
    ("grow", "growth"),
    ("rise", "rise"),
    ("go up", "gain"),
)
FALLS = (
    ("decrease", "decrease"),
    ("drop", "drop"),
    ("fall", "fall"),
    ("decline", "decline"),
    ("go down", "loss"),
)

Asker = Callable[[Sheet, random.Random], str]


def of_three(templates: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(template.replace("<B>", "<C>").replace("<A>", "<A>, <B>(,/)") for template in templates)


def suits(operation: str, values: list[float]) -> bool:
    """Whether the values, in operand order, bear out what the wording presumes."""
    match operation, values:
        case "difference" | "ratio", [larger, smaller]:
            return larger > smaller
        case "share", [part, whole]:
            return part < whole
        case "sum_minus", [first, second, third]:
            return first + second > third
        case "minus_sum", [first, second, third]:
            return first > second + third
        case "complement" | "complement_two", _:
            return sum(values) < 100
    return True


def member_asker(operation: str, size: int, templates: tuple[str, ...], negated: bool = False) -> Asker:
    """Asks for an operation on `size` named members of one group."""
    is_quotient = operation in ("ratio", "share")

    def ask(sheet: Sheet, rng: random.Random) -> str:
        group = pick_group(sheet, rng, size)
        require(group.negated_frames or not operation.startswith("complement"))
        require(is_additive(group) or not ("sum" in operation or operation == "complement_two"))
        members = rng.sample(group.members, size)
        require(suits(operation, [member.value for member in members]))
        scale = "" if is_quotient else choose_scale(sheet, members, rng)
        operands = [name_quantity(member, rng) for member in members]
        slots = group_slots(sheet, group, rng, scale, negated)
        return compose(rng, templates, scaled(operation, scale), operands, roles=is_quotient, slots=slots)

    return ask


def amount_asker(operation: str, size: int, templates: tuple[str, ...]) -> Asker:
    """Asks for an operation on `size` loose amounts."""

    def ask(sheet: Sheet, rng: random.Random) -> str:
        require(len(sheet.amounts) >= size)
        amounts = rng.sample(sheet.amounts, size)
        require(suits(operation, [amount.value for amount in amounts]))
        scale = choose_scale(sheet, amounts, rng)
        worded = (
            [template.replace("?", f"(,/) in {scale}s?") for template in templates] if scale else templates
        )
        return compose(rng, worded, scaled(operation, scale), [name_quantity(one, rng) for one in amounts])

    return ask


def ask_whole_group(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 3)
    scale = choose_scale(sheet, group.members, rng)
    operation, templates = (
        ("total", TOTAL) if is_additive(group) and rng.random() < 0.6 else ("average", AVERAGE)
    )
    operands = [Named(whole_set(group.members))]
    return compose(
        rng, templates, scaled(operation, scale), operands, slots=group_slots(sheet, group, rng, scale)
    )


def ask_extreme_value(sheet: Sheet, rng: random.Random) -> str:
    group = pick_group(sheet, rng, 3)
    scale = choose_scale(sheet, group.members, rng)
    upward, rank = rng.random() < 0.6, rng.choice(["", "", "", "second "])
    pick = rank.replace(" ", "_") + ("largest" if upward else "smallest")
    operands = [Named(f"{pick}: {whole_set(group.members)}")]
    templates = directed(EXTREME_VALUE, upward, rank)
    return compose(
        rng, templates, scaled("number", scale), operands, slots=group_slots(sheet, group, rng, scale)
    )


def ask_range(sheet: Sheet, rng: random.Random) -> str:
    """The largest member against the smallest, or against the runner-up."""
    group = pick_group(sheet, rng, 3)
    scale = choose_scale(sheet, group.members, rng)
    slots = group_slots(sheet, group, rng, scale)
    if "sized" in slots:
        top, bottom, noun = rng.choice(["largest", "biggest"]), "smallest", slots["sized"]
        first = f"the {top} {noun}"
    else:
        top, bottom, noun = "highest", "lowest", slots["measure"]
        first = f"the {slots['category']} with the {top} {noun}"
    pick, words = ("smallest", bottom) if rng.random() < 0.75 else ("second_largest", f"second {top}")
    members = whole_set(group.members)
    operands = [
        Named(f"largest: {members}", {"": cue(first)}),
        Named(f"{pick}: {members}", {"": cue(rng.choice([f"the {words}", f"the {words} {noun}"]))}),
    ]
    return compose(rng, RANGE, scaled("difference", scale), operands, slots=slots)


def ask_change(sheet: Sheet, rng: random.Random) -> str:
    """How a yearly figure moved, absolutely or in percent."""
    groups = [group for group in sheet.groups if is_yearly(group)]
    require(groups)
    group = rng.choice(groups)
    old, new = sorted(rng.sample(group.members, 2), key=lambda member: member.names[0])
    require(old.value != new.value)
    rose = new.value > old.value
    choices: list[tuple[str, tuple[str, ...]]] = [("change", CHANGE)]
    choices += [("difference", MOVEMENT)] * 3
    if not is_percent(group):
        choices += [("percent_change" if rose else "percent_decrease", PERCENT_MOVEMENT)] * 2
        choices += [("percent_change", PERCENT_CHANGE)]
    operation, templates = rng.choice(choices)
    scale = "" if operation.startswith("percent") else choose_scale(sheet, [old, new], rng)
    move, movement = rng.choice(RISES if rose else FALLS)
    slots = group_slots(sheet, group, rng, scale) | {"move": move, "movement": movement}
    operands = [Named(whole_set([member]), {"": cue(member.names[0])}) for member in (old, new)]
    return compose(rng, templates, scaled(operation, scale), operands, roles=True, slots=slots)


ask_member = member_asker("number", 1, LOOK_UP)
ask_difference = member_asker("difference", 2, DIFFERENCE)
ask_sum = member_asker("sum", 2, SUM)
ask_sum_of_three = member_asker("sum_three", 3, of_three(SUM))
ask_sum_minus = member_asker("sum_minus", 3, SUM_MINUS)
ask_minus_sum = member_asker("minus_sum", 3, MINUS_SUM)
ask_complement = member_asker("complement", 1, COMPLEMENT, negated=True)
ask_complement_of_two = member_asker("complement_two", 2, COMPLEMENT_TWO, negated=True)
ask_neither = member_asker("complement_two", 2, NEITHER)
ask_ratio = member_asker("ratio", 2, RATIO)
ask_share = member_asker("share", 2, SHARE)
ask_amount = amount_asker("number", 1, ("How many <A> (were/are) there?", "What was the number of <A>?"))
ask_amount_difference = amount_asker("difference", 2, AMOUNT_DIFFERENCE)
ask_amount_sum = amount_asker("sum", 2, AMOUNT_SUM)
ask_amount_sum_of_three = amount_asker("sum_three", 3, of_three(AMOUNT_SUM))
ask_amount_sum_minus = amount_asker("sum_minus", 3, AMOUNT_SUM_MINUS)
ask_amount_minus_sum = amount_asker("minus_sum", 3, AMOUNT_MINUS_SUM)
