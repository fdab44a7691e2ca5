"""Questions that set a table's cell against another, against a figure, or in another unit."""

import random
from collections.abc import Callable

from modeling_ernie.program_calendar import in_order

from ..wording import at, require
from .columns import Records
from .phrasing import line, name, near, one_of, other_unit


def ask_two_rows(records: Records, rng: random.Random) -> str:
    column = one_of(rng, records.amounts)
    rows = records.rows(rng, 2, column)
    cells = [column.cells[row] for row in rows]
    one, other = (records.number(cell).value for cell in cells)
    require(len({(records.number(cell).unit, records.number(cell).scale > 1) for cell in cells}) == 1)
    more = "(more/higher/greater/larger)" if one > other else "(less/lower/smaller)"
    wordings = {
        "difference": (
            "(What is the /What's the /)(difference/gap) in <c> between <A> and <B>?",
            f"(By how/How) much {more} is the <c> (of/for) <A> than <B>?",
            "<A> (vs/versus) <B>(:/,) <c> (difference/gap)?",
        ),
        "sum": (
            "(What is the /)(combined/total) <c> (of/for) <A> and <B>?",
            "Add the <c> (of/for) <A> (and/to that of) <B>.",
            "<A> (plus/and/+) <B> <c> (together/in total)?",
        ),
        "larger": (
            "(Which/Who) (has/had) (the higher/the larger/more/the bigger) <c>(,/:) <A> or <B>?",
            "<A> or <B>(:/,) (higher/more/greater) <c>?",
        ),
        "smaller": (
            "(Which/Who) (has/had) (the lower/the smaller/less) <c>(,/:) <A> or <B>?",
            "<A> or <B>(:/,) (lower/less) <c>?",
        ),
        "is_more": (
            "(Does/Did) <A> have (a higher/more/a bigger) <c> than <B>?",
            "(Is/Was) the <c> (of/for) <A> (above/higher than) that of <B>?",
        ),
        "is_less": (
            "(Does/Did) <A> have (a lower/less/a smaller) <c> than <B>?",
            "(Is/Was) <A> (below/behind) <B> (on/in) <c>?",
        ),
        "is_equal": ("(Do/Did) <A> and <B> have the same <c>?",),
        "ratio": (
            "(What is the /)ratio of <A>'s <c> to <B>'s?",
            "The <c> of <A> is how many times that of <B>?",
        ),
    }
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
            "What (share/percentage/percent) of (the total/all/the overall) <c> (is/comes from/belongs "
            "to) <r>?",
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


ASKERS: dict[Callable[[Records, random.Random], str], float] = {
    ask_two_rows: 12,
    ask_two_columns: 3,
    ask_against: 4,
    ask_converted: 5,
    ask_dates: 6,
}
