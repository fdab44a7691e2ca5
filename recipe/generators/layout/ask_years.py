"""Questions on a table whose rows are measures and whose columns are years."""

import random
from collections.abc import Callable

from modeling_ernie.text_passage import Place

from ..wording import at, require
from .columns import Records
from .phrasing import PICK_WORDS, limit, line, name, near, word

_LOOK_UP = (
    "(What was/What were/How much was/Give me/Find) (the /)<m> (in/for) <y>?",
    "(<m> <y>/<y> <m>/<m> for <y>/<m> in <y>)(?/)",
    "(In/For) <y>, (what was/how much was/what did they report as) (the /)<m>?",
)
_OVER_TIME = {
    "change": (
        "(What was the c/C)hange in <m> (from <A> to/between <A> and) <B>?",
        "(By how/How) much did <m> (change/move) from <A> to <B>?",
    ),
    "percent_change": (
        "(What was the p/P)ercent(age/) change in <m> (from <A> to/between <A> and) <B>?",
        "<m> (growth/% change)(,/:) <A> to <B>(, in percent/ in %)",
    ),
    "difference": ("(What is the d/D)ifference (in <m> between <A> and <B>/between <A> and <B> <m>)?",),
    "sum": (
        "(What was the /)(total/combined) <m> (for/over/across) <A> and <B>?",
        "Add up <m> for <A> and <B>.",
    ),
    "larger": ("(Was <m> (higher/greater/larger) in/Which year had more <m>,) <A> or <B>?",),
    "smaller": ("(Was <m> (lower/smaller) in/Which year had less <m>,) <A> or <B>?",),
    "is_less": ("Did <m> (rise/grow/go up/increase) from <A> to <B>?",),
    "is_more": (
        "Did <m> (fall/drop/go down/decline) from <A> to <B>?",
        "Was <m> (higher/greater) in <A> than in <B>?",
    ),
}


def _series(records: Records, rng: random.Random) -> tuple[str, dict[str, Place]]:
    """A measure's name, and its figures by year."""
    (row,) = records.rows(rng, 1, *records.years.values())
    cells = {year: column.cells[row] for year, column in sorted(records.years.items())}
    require(all(map(records.text.number_at, cells.values())))
    return name(records.labels[row], rng), cells


def ask_figure(records: Records, rng: random.Random) -> str:
    measure, cells = _series(records, rng)
    year = rng.choice(list(cells))
    number, program = records.number(cells[year]), ("number", at(cells[year]))
    if number.scale > 1 and rng.random() < 0.3:
        scale = rng.choice(["thousand", "million", "billion"])
        return line(
            rng,
            (f"(What was /)<m> (in/for) <y>(,/) in {scale}s?",),
            f"number in {scale}",
            program[1],
            m=measure,
            y=year,
        )
    if rng.random() < 0.2:
        figure = near(number, rng)
        templates = ("(Was <m> (over/above/more than)/Did <m> (exceed/top)) <x> in <y>?",)
        return line(rng, templates, "is_more", program[1], f"?{figure}", m=measure, y=year, x=figure)
    return line(rng, _LOOK_UP, *program, m=measure, y=year)


def ask_absent_year(records: Records, rng: random.Random) -> str:
    measure, cells = _series(records, rng)
    year = str(rng.choice([int(min(cells)) - rng.randint(1, 4), int(max(cells)) + rng.randint(1, 3)]))
    require(year not in records.text.string)
    first, second = sorted([year, rng.choice(list(cells))])
    return line(rng, _LOOK_UP + _OVER_TIME["change"], "none", m=measure, y=year, A=first, B=second)


def ask_two_years(records: Records, rng: random.Random) -> str:
    measure, cells = _series(records, rng)
    first, second = sorted(rng.sample(list(cells), 2))
    operation = rng.choice(list(_OVER_TIME))
    operands = at(cells[first]), at(cells[second])
    return line(
        rng, _OVER_TIME[operation], operation, *operands, m=measure, A=f"{{{first}}}", B=f"{{{second}}}"
    )


def ask_all_years(records: Records, rng: random.Random) -> str:
    measure, cells = _series(records, rng)
    members, pick = at(*sorted(cells.values())), rng.choice(["largest", "smallest"])
    values = {year: records.number(cell).value for year, cell in cells.items()}
    if rng.random() < 0.25:
        words = limit(records.number(rng.choice(list(cells.values()))), rng)
        return line(rng, ("(In h/H)ow many years was <m> <l>?",), "count", members, m=measure, l=words)
    if rng.random() < 0.5:
        operation, words = rng.choice([("average", "(average/mean)"), ("total", "(total/cumulative)")])
        templates = (
            f"(What was the /){words} <m> (over all the years/across the years shown/from <a> to <b>)?",
        )
        return line(rng, templates, operation, members, m=measure, a=min(cells), b=max(cells))
    year = (max if pick == "largest" else min)(values, key=values.__getitem__)
    header = records.years[year].header
    start = records.text.string.find(year, header.start, header.end)
    require(start >= 0 and len(set(values.values())) == len(values))
    wordings = ("(In which/Which/What) year (had/saw) the <p> <m>?", "When was <m> at its <p>?")
    owner = at(Place("context", start, start + len(year)))
    return line(
        rng, wordings, "owner", f"{pick}: {members}", f"= {owner}", m=measure, p=word(PICK_WORDS[pick], rng)
    )


def ask_two_measures(records: Records, rng: random.Random) -> str:
    year, column = rng.choice(list(records.years.items()))
    rows = records.rows(rng, 2, column)
    one, other = (records.number(column.cells[row]) for row in rows)
    require((one.unit, one.scale) == (other.unit, other.scale))
    wordings = {
        "difference": ("(In <y>, what was the/What is the <y>) (difference/gap) between <A> and <B>?",),
        "sum": ("(What do <A> and <B> (add up to/come to)/<A> plus <B>) (in/for) <y>?",),
        "larger": ("Which was (larger/higher/bigger) in <y>(,/:) <A> or <B>?",),
        "ratio": ("(What was the r/R)atio of <A> to <B> in <y>?",),
    } | (
        {"share": ("(What was /)<A> as a (percentage/percent/share/%) of <B> in <y>?",)}
        if 0 < one.value < other.value
        else {}
    )
    operation = rng.choice(list(wordings))
    first, second = (f"{{{name(records.labels[row], rng)}}}" for row in rows)
    return line(
        rng,
        wordings[operation],
        operation,
        *(at(column.cells[row]) for row in rows),
        A=first,
        B=second,
        y=year,
    )


ASKERS: dict[Callable[[Records, random.Random], str], float] = {
    ask_figure: 25,
    ask_absent_year: 9,
    ask_two_years: 32,
    ask_all_years: 16,
    ask_two_measures: 18,
}
