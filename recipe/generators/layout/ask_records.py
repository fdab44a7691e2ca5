"""Questions on a table whose rows are things and whose columns are their attributes."""

import random
from collections.abc import Callable

from modeling_ernie.text_groups import beside, group_of

from .. import names
from ..lines import YEAR, look_up
from ..wording import at, plural, require
from .columns import Column, Records
from .phrasing import PICK_WORDS, limit, line, name, one_of, word

LOOK_UP = (
    "(What is/What's/What was/Give me/Tell me/Find/Show/Look up) the <c> (of/for) <r>(?/)",
    "(<r> <c>/<c> for <r>/<c> of <r>/<r>: <c>/<r> - <c>)(?/)",
    "(What is/What's/what was/I need) <r>'s <c>?",
    "(For/In the row for/Under) <r>, (what is/what's/what was) the <c>?",
    "(What/Which) <c> (does <r> have/is listed for <r>/goes with <r>/did <r> get/is shown against <r>)?",
)
_WITH = (
    "(with <f> <v>/where <f> is <v>/whose <f> is <v>/that have <v> as <f>/with <v> as their <f>"
    "/listed under <v>)"
)
_FOR = f"(for <v>/for the <v> <ts>/across the <ts> {_WITH}/where the <f> is <v>/in <v>)"
_AGGREGATES = {
    "total": (
        "(What is/What's/What was/Give me/Work out/Calculate) the (total/combined/overall/summed) <c> <s>?",
        "(Add up/Sum/Total up/Tot up) (the/all the/) <c> <s>(./)",
        "(total <c> <s>/sum of <c> <s>/<c> <s> altogether/<c> <s> in total)(?/)",
        "(How much <c> is there <s> in all/What does the <c> <s> (add up to/come to))?",
    ),
    "average": (
        "(What is/What's/What was/Give me/Compute/Find) the (average/mean) <c> <s>?",
        "(avg/average/mean) <c> <s>(?/)",
        "(On average, what is the <c> <s>?/Average the <c> <s>.)",
    ),
}


def _scope(records: Records, rng: random.Random, column: Column, chance: float) -> tuple[str, str, list[int]]:
    """A set in notation, the words that narrow it, and its rows."""
    if not records.categories or rng.random() > chance:
        words = word("(///overall/across all <ts>/in the table)", rng, ts=records.things(rng))
        return f"[{column}]", words, list(column.cells)
    other, value = records.row_filter(rng)
    text, known = records.text, next(iter(other.cells.values()))
    labels = {row: beside(text, cell, known) for row, cell in column.cells.items()}
    rows = [row for row, label in labels.items() if label and text.quote(label) == value]
    words = word(_FOR, rng, v=value, f=name(other.title, rng), ts=records.things(rng))
    return f"[{column} where {other} = {value}]", words, rows


def ask_cell(records: Records, rng: random.Random) -> str:
    column = one_of(rng, [each for each in records.columns if each is not records.key])
    (row,) = records.rows(rng, 1, column)
    require(any(map(str.isalnum, records.text.quote(column.cells[row]))))
    return line(
        rng,
        LOOK_UP,
        look_up(records.text, column.cells[row]),
        c=name(column.title, rng),
        r=records.label(row, rng),
    )


def ask_by_value(records: Records, rng: random.Random) -> str:
    known, wanted = rng.sample(records.columns, 2)
    row = one_of(rng, [row for row in known.cells if row in wanted.cells])
    value = records.text.quote(known.cells[row])
    require(records.texts(known).count(value) == 1 and len(value) < 40 and not set(value) & set("{}[]|"))
    templates = (
        "(Which/What) <c> (has/had/goes with) (a <k> of/the <k>/<k>) <v>?",
        "(What is/What's/Find) the <c> (where/when) (the /)<k> is <v>?",
        "<c> (with/for) <k> <v>(?/)",
    )
    return line(
        rng,
        templates,
        look_up(records.text, wanted.cells[row]),
        c=name(wanted.title, rng),
        k=name(known.title, rng),
        v=value,
    )


def ask_aggregate(records: Records, rng: random.Random) -> str:
    column, operation = one_of(rng, records.amounts), rng.choice(["total", "total", "average"])
    members, scope, rows = _scope(records, rng, column, 0.5)
    require(rows[1:])
    return line(rng, _AGGREGATES[operation], operation, members, c=name(column.title, rng), s=scope)


def ask_size(records: Records, rng: random.Random) -> str:
    templates = (
        "How many <ts> (are listed/are there/are in the table/does it list/in total)?",
        "(Count the/number of/# of) <ts>",
    )
    return line(rng, templates, "count", f"[{records.key}]", ts=records.things(rng))


def ask_filtered(records: Records, rng: random.Random) -> str:
    column, value = records.row_filter(rng)
    counts = (
        f"How many <ts> (are there /){_WITH}?",
        "How many (<ts> /)(are/were/say/show) <v>?",
        f"(Count the/number of) <ts> {_WITH}",
        "How many times (does <v> appear/is <v> the <f>)?",
        "how many <v> <ts>",
    )
    lists = (
        f"(List/Name/Show/Give me) (the/all/all the) <ts> {_WITH}.",
        "(Which/What) <ts> (are <v>/have <f> <v>/have <v> as <f>)?",
    )
    others = (
        "How many <ts> (are not/aren't/were not) <v>?",
        "(Count the/How many) <ts> (with/have) a <f> other than <v>",
        "(Excluding/Apart from/Not counting) <v>, how many <ts> are there?",
    )
    operation, sign, templates = rng.choice(
        [("count", "=", counts)] * 3 + [("members", "=", lists)] * 2 + [("count", "!=", others)]
    )
    require(operation == "count" or records.texts(column).count(value) <= 6)
    members = f"[{records.key} where {column} {sign} {value}]"
    return line(
        rng, templates, operation, members, ts=records.things(rng), f=name(column.title, rng), v=value
    )


def ask_variety(records: Records, rng: random.Random) -> str:
    column = one_of(rng, records.categories)
    distinct = (
        "How many (different/distinct/unique/separate) <cs> (are there/appear/are listed/)?",
        "(Count the/number of) (distinct/unique/different) <cs>",
    )
    commonest = (
        "(Which/What) <c> (appears/comes up/occurs/is listed) (most often/the most/most frequently)?",
        "(What is the /What's the /)most (common/frequent) <c>?",
    )
    operation, templates = rng.choice([("count_distinct", distinct), ("commonest", commonest)])
    title = name(column.title, rng)
    return line(rng, templates, operation, f"[{column}]", c=title, cs=plural(title))


def ask_threshold(records: Records, rng: random.Random) -> str:
    column = one_of(rng, records.amounts)
    slots = {
        "c": name(column.title, rng),
        "ts": records.things(rng),
        "l": limit(records.number(rng.choice(list(column.cells.values()))), rng),
    }
    if rng.random() < 0.5:
        templates = (
            "How many <ts> (have/had/show) (a <c> of/<c>/a <c>) <l>?",
            "(Count the/number of) <ts> (with/where the) <c> <l>",
            "How (often/many times) (is/was) the <c> <l>?",
            "how many <ts> with <l> <c>",
        )
        return line(rng, templates, "count", f"[{column}]", **slots)
    if rng.random() < 0.6:
        require(len(column.cells) <= 12)
        listing = (
            "(Which/What) <ts> (have/had) (a <c> of/<c>) <l>?",
            "(List/Show/Name) the <ts> (with/whose) <c> <l>.",
        )
        return line(rng, listing, "members", f"[{records.key} where {column}]", **slots)
    other, operation = rng.choice(records.amounts), rng.choice(list(_AGGREGATES))
    scope = word("(for/of/over) (the <ts>/those) (with/where) <c> <l>", rng, **slots)
    members = f"[{column}]" if other is column else f"[{other} where {column}]"
    return line(rng, _AGGREGATES[operation], operation, members, c=name(other.title, rng), s=scope)


def ask_pick(records: Records, rng: random.Random) -> str:
    column, pick = one_of(rng, records.amounts), rng.choice([*PICK_WORDS, *["largest", "smallest"] * 3])
    members, scope, rows = _scope(records, rng, column, 0.25)
    entries = set(group_of(records.text, next(iter(column.cells.values())), "column", "number"))
    values = {row: records.number(column.cells[row]).value for row in rows if column.cells[row] in entries}
    ranked = sorted(values, key=values.__getitem__, reverse=pick.endswith("largest"))
    rank = {"second": 1, "third": 2}.get(pick.split("_")[0], 0)
    require(len(ranked) > rank + 1 and len({values[row] for row in ranked[: rank + 2]}) == rank + 2)
    slots = {"c": name(column.title, rng), "p": word(PICK_WORDS[pick], rng), "s": scope}
    if rng.random() < 0.3:
        return line(
            rng,
            ("(What is/What's/What was/Find) the <p> <c> <s>?", "<p> <c> <s>"),
            "number",
            f"{pick}: {members}",
            **slots,
        )
    other = records.key if rng.random() < 0.7 else rng.choice(records.columns)
    require(other is not column and ranked[rank] in other.cells)
    owners = (
        "(Which/What) <t> (has/had/shows/got) the <p> <c> <s>?",
        "(Name the/Find the/) <t> with the <p> <c> <s>",
        "<p> <c> <s>(:/,/ -) which <t>?",
    )
    further = (
        "(What is/What's/Give) the <o> (of/for) the <t> with the <p> <c> <s>?",
        "<o> (of the <t> with/where there is) the <p> <c> <s>",
    )
    program = ("owner", f"{pick}: {members}", f"= {at(other.cells[ranked[rank]])}")
    return line(
        rng,
        owners if other is records.key else further,
        *program,
        t=records.thing(rng),
        o=name(other.title or "name", rng),
        **slots,
    )


def ask_absent(records: Records, rng: random.Random) -> str:
    """A row or a column like those of the table, but not in it."""
    column = one_of(rng, [each for each in records.columns if each is not records.key])
    (row,) = records.rows(rng, 1, column)
    title, label = name(column.title, rng), records.labels[row]
    if rng.random() < 0.3:
        title = absent = rng.choice(names.ABSENT_ATTRIBUTES)
    elif year := YEAR.search(label):
        absent = str(int(year[0]) + rng.choice([-20, -9, -5, -2, 1, 3, 6, 11]))
        label = label.replace(year[0], absent)
    else:
        require(records.key.kind == "span")
        like = [
            pool
            for pool in (names.COUNTRIES, names.PRODUCTS, names.MONTHS)
            if label in pool or label.lower() in pool
        ]
        label = absent = rng.choice(like[0]) if like else (names.person if " " in label else names.place)(rng)
    require(absent.lower()[:5] not in records.text.lowered)
    return line(rng, LOOK_UP, "none", c=title, r=label)


ASKERS: dict[Callable[[Records, random.Random], str], float] = {
    ask_cell: 13,
    ask_by_value: 5,
    ask_aggregate: 12,
    ask_size: 2,
    ask_filtered: 11,
    ask_variety: 5,
    ask_threshold: 11,
    ask_pick: 14,
    ask_absent: 6,
}
