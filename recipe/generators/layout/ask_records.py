"""Questions on a table whose rows are things and whose columns are their attributes."""

import random
from collections.abc import Callable

from modeling_ernie.program_calendar import in_order

from .. import names
from ..lines import YEAR, look_up
from ..wording import at, plural, require
from .columns import Column, Records
from .phrasing import PICK_WORDS, limit, line, name, near, one_of, other_unit, word

LOOK_UP = (
    "(What is/What's/What was/Give me/Tell me/Find/Show/Look up) the <c> (of/for) <r>(?/)",
    "(<r> <c>/<c> for <r>/<c> of <r>/<r>: <c>/<r> - <c>)(?/)",
    "(What is/What's/what was/I need) <r>'s <c>?",
    "(For/In the row for/Under) <r>, (what is/what's/what was) the <c>?",
    "(What/Which) <c> (does <r> have/is listed for <r>/goes with <r>/did <r> get/is shown against <r>)?",
)
_WITH = "(with <f> <v>/where <f> is <v>/whose <f> is <v>/that have <v> as <f>/with <v> as their <f>/listed under <v>)"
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
    rows = [
        row for row, cell in other.cells.items() if records.text.quote(cell) == value and row in column.cells
    ]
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
    values = {row: number.value for row in rows if (number := records.text.number_at(column.cells[row]))}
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


def ask_two_rows(records: Records, rng: random.Random) -> str:
    column = one_of(rng, records.amounts)
    rows = records.rows(rng, 2, column)
    cells = [column.cells[row] for row in rows]
    one, other = (records.number(cell).value for cell in cells)
    require(len({(records.number(cell).unit, records.number(cell).scale > 1) for cell in cells}) == 1)
    more = "(more/higher/greater/larger)" if one > other else "(less/lower/smaller)"
    wordings = {
        "difference": ("(What is the /What's the /)(difference/gap) in <c> between <A> and <B>?", f"(By how/How) much {more} is the <c> (of/for) <A> than <B>?", "<A> (vs/versus) <B>(:/,) <c> (difference/gap)?"),
        "sum": ("(What is the /)(combined/total) <c> (of/for) <A> and <B>?", "Add the <c> (of/for) <A> (and/to that of) <B>.", "<A> (plus/and/+) <B> <c> (together/in total)?"),
        "larger": ("(Which/Who) (has/had) (the higher/the larger/more/the bigger) <c>(,/:) <A> or <B>?", "<A> or <B>(:/,) (higher/more/greater) <c>?"),
        "smaller": ("(Which/Who) (has/had) (the lower/the smaller/less) <c>(,/:) <A> or <B>?", "<A> or <B>(:/,) (lower/less) <c>?"),
        "is_more": ("(Does/Did) <A> have (a higher/more/a bigger) <c> than <B>?", "(Is/Was) the <c> (of/for) <A> (above/higher than) that of <B>?"),
        "is_less": ("(Does/Did) <A> have (a lower/less/a smaller) <c> than <B>?", "(Is/Was) <A> (below/behind) <B> (on/in) <c>?"),
        "is_equal": ("(Do/Did) <A> and <B> have the same <c>?",),
        "ratio": ("(What is the /)ratio of <A>'s <c> to <B>'s?", "The <c> of <A> is how many times that of <B>?"),
    }  # fmt: skip
    (operation,) = rng.choices(list(wordings), [5, 3, 2, 2, 1.5, 1.5, 2 if one == other else 0.2, 1])
    first, second = (f"{{{records.label(row, rng)}}}" for row in rows)
    return line(
        rng, wordings[operation], operation, *map(at, cells), A=first, B=second, c=name(column.title, rng)
    )


def ask_two_columns(records: Records, rng: random.Random) -> str:
    columns = rng.sample(records.amounts, 2)
    (row,) = records.rows(rng, 1, *columns)
    require(len({records.number(each.cells[row]).unit for each in columns}) == 1)
    wordings = {
        "difference": (
            "For <r>, (what is/what's) the (difference/gap) between <A> and <B>?",
            "How far apart are <A> and <B> for <r>?",
        ),
        "sum": ("(What is /)<A> (plus/and) <B> (together /)for <r>?", "Add up <r>'s <A> and <B>."),
        "is_more": ("(Is/Was) <A> (higher/more/greater) than <B> for <r>?",),
        "larger": ("For <r>, which is (higher/bigger/greater)(,/:) <A> or <B>?",),
    }
    operation = rng.choice(list(wordings))
    first, second = (f"{{{name(each.title, rng)}}}" for each in columns)
    return line(
        rng,
        wordings[operation],
        operation,
        *(at(each.cells[row]) for each in columns),
        A=first,
        B=second,
        r=records.label(row, rng),
    )


def ask_against(records: Records, rng: random.Random) -> str:
    column = one_of(rng, records.amounts)
    (row,) = records.rows(rng, 1, column)
    cell, figure = at(column.cells[row]), near(records.number(column.cells[row]), rng)
    slots = {"c": name(column.title, rng), "r": records.label(row, rng), "x": figure}
    if rng.random() < 0.25:
        shares = (
            "What (share/percentage/percent) of (the total/all/the overall) <c> (is/comes from/belongs to) <r>?",
        )
        return line(rng, shares, "share(a, total(b))", cell, f"[{column}]", **slots)
    operation, words = rng.choice(
        [
            ("is_more", "(over/above/more than)"),
            ("is_less", "(under/below/less than)"),
            ("is_at_least", "at least"),
        ]
    )
    templates = (
        f"(Is/Was) (the <c> (of/for) <r>/<r>'s <c>) {words} <x>?",
        f"(Does/Did) <r> have (a /)<c> (of /){words} <x>?",
    )
    return line(rng, templates, operation, cell, f"?{figure}", **slots)


def ask_converted(records: Records, rng: random.Random) -> str:
    column = one_of(rng, records.amounts)
    (row,) = records.rows(rng, 1, column)
    slots = {
        "c": name(column.title, rng),
        "r": records.label(row, rng),
        "u": other_unit(records.number(column.cells[row]), rng),
    }
    if rng.random() < 0.3:
        return line(
            rng, ("(What is the t/T)otal <c>(,/) in <u>?",), f"total in {slots['u']}", f"[{column}]", **slots
        )
    templates = ("(What is the /Give the /)<c> (of/for) <r>(,/) in <u>?", "Convert <r>'s <c> (to/into) <u>.")
    return line(rng, templates, f"number in {slots['u']}", at(column.cells[row]), **slots)


def ask_dates(records: Records, rng: random.Random) -> str:
    column = one_of(
        rng, [each for each in records.columns if each.kind == "date" and each is not records.key]
    )
    dates = {row: date for row, cell in column.cells.items() if (date := records.text.date_at(cell))}
    title = name(column.title, rng)
    if rng.random() < 0.35:
        keys = dict(zip(dates, in_order(list(dates.values())), strict=True))
        pick, choose, words = rng.choice(
            [("earliest", min, "(earliest/oldest)"), ("latest", max, "(latest/most recent/newest)")]
        )
        row = choose(keys, key=keys.__getitem__)
        require(list(keys.values()).count(keys[row]) == 1 and row in records.labels)
        program = ("owner", f"{pick}: [{column}]", f"= {at(records.key.cells[row])}")
        return line(
            rng, (f"(Which <t> has/<t> with) the {words} <c>?",), *program, t=records.thing(rng), c=title
        )
    rows = records.rows(rng, 2, column)
    require(all(row in dates for row in rows))
    unit = "days" if dates[rows[0]].day else "minutes" if dates[rows[0]].seconds is not None else "years"
    wordings = {
        f"{unit}_between": (
            f"How many {unit} (are there /passed /)between the <c> (of/for) <A> and <B>?",
            f"{unit} from <A> to <B>(, by <c>/)?",
        ),
        "earlier": ("Which (has the earlier <c>/came first by <c>)(,/:) <A> or <B>?",),
        "later": ("Which has the (later/more recent) <c>(,/:) <A> or <B>?",),
        "is_before": ("(Is/Was) the <c> (of/for) <A> (before/earlier than) <B>'s?",),
        "is_after": ("(Is/Was) <A>'s <c> (after/later than) <B>'s?",),
    }
    (operation,) = rng.choices(list(wordings), [4, 1, 1, 1, 1])
    first, second = (f"{{{records.label(row, rng)}}}" for row in rows)
    return line(
        rng,
        wordings[operation],
        operation,
        *(at(column.cells[row]) for row in rows),
        A=first,
        B=second,
        c=title,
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
    ask_two_rows: 12,
    ask_two_columns: 3,
    ask_against: 4,
    ask_converted: 5,
    ask_dates: 6,
    ask_absent: 6,
}
