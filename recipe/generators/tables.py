"""Tells a table of figures as prose, as lines or as a series of years."""

from dataclasses import dataclass

from . import names
from .draft import Draft, spread, unmarked
from .table_topics import TABLE_TOPICS, Column, TableTopic
from .wording import plural

ASIDES = (
    "The figures were (compiled/checked/published) by <person>.",
    "An earlier (survey/report/review), in <year>, (used other methods/ran to <count> pages).",
    "<person> (called the result/said the outcome was) (encouraging/disappointing/unsurprising).",
    "A (committee/panel) of <count> members (met/will meet) in <month> to (discuss/review) the matter.",
    "(Records/Comparable data) go back (to <year>/<count> years).",
    "The next (update/count/report) is due in <month>.",
    "<company> (disputed/questioned) some of these numbers.",
)


@dataclass(frozen=True)
class Cells:
    """A column with its marked numbers, one for each row."""

    column: Column
    numbers: list[str]

    @property
    def measure(self) -> str:
        return self.column.measures.split("; ")[0]

    def amount(self, row: int, with_unit: bool = True) -> str:
        number, unit = self.numbers[row], self.column.unit
        if unit in ("$", "percent"):
            return f"${number}" if unit == "$" else f"{number}%"
        return f"{number} {unit}" if with_unit else number

    def phrase(self, draft: Draft, row: int) -> str:
        return draft.word(self.column.phrase).replace("#", self.amount(row))


def say_with_names(draft: Draft, template: str) -> None:
    rng = draft.rng
    draft.say(
        template,
        person=names.person(rng),
        place=names.place(rng),
        company=names.company(rng),
        year=rng.randint(1950, 2024),
        month=rng.choice(names.MONTHS),
        count=rng.randint(5, 90),
    )


def say_aside(draft: Draft, probability: float = 0.35) -> None:
    if draft.chance(probability):
        say_with_names(draft, draft.rng.choice(ASIDES))


def fill(draft: Draft, column: Column, rows: int, scale_words: bool = True) -> Cells:
    """Values of about one size, as real columns have."""
    rng = draft.rng
    low = spread(rng, column.low, max(column.low, column.high / 5))
    high = min(column.high, low * rng.uniform(3, 12))
    scale_words = scale_words and (column.decimals > 0 or draft.chance(0.4))
    numbers = []
    for _ in range(rows):
        value = spread(rng, low, high)
        if scale_words and value >= 1e6:
            size, word = (1e9, "billion") if value >= 1e9 else (1e6, "million")
            numbers.append(f"{value / size:.{rng.choice([1, 1, 2])}f} {word}")
        else:
            decimals = column.decimals if high < 1e4 else min(column.decimals, 0)
            numbers.append(f"{round(value, decimals):,.{max(decimals, 0)}f}")
    return Cells(column, [draft.mark(number) for number in numbers])


def add_column(draft: Draft, cells: Cells, categories: str, frames: str, rows: list[list[str]]) -> None:
    """Each row is its marked label, then its other wordings."""
    column = cells.column
    draft.fact("G", "dollars" if column.unit == "$" else column.unit, categories, column.measures, frames)
    for number, (label, *other_names) in zip(cells.numbers, rows, strict=True):
        draft.fact("N", number, label, "; ".join(other_names))


def write_table(draft: Draft) -> None:
    rng = draft.rng
    topic = rng.choice(TABLE_TOPICS)
    drawn = names.labels(rng, topic.labels, rng.randint(3, 7))
    columns = rng.sample(topic.columns, rng.choice([1, 2, 2, 3]))
    table = [fill(draft, column, len(drawn)) for column in columns]
    say_with_names(draft, topic.opening)
    layout = rng.choice([tell_by_row, tell_by_row, tell_by_column, tell_by_column, tell_as_lines])
    for cells, labels in zip(table, layout(draft, topic, table, [row[0] for row in drawn]), strict=True):
        rows = [[label, *row[1:]] for label, row in zip(labels, drawn, strict=True)]
        add_column(draft, cells, topic.categories, cells.column.frames, rows)
    say_aside(draft)
    counted = plural(topic.categories.split("; ")[0])
    if topic.labels != names.MONTHS and draft.chance(0.5):
        draft.fact("L", draft.word(f"{counted} (have figures given/are compared)"), "; ".join(labels))
    if topic.categories.startswith(("candidate", "commander", "student", "employee", "player")):
        ask_who(draft, table[-1], rows)


def ask_who(draft: Draft, cells: Cells, rows: list[list[str]]) -> None:
    """People are asked after with "who"."""
    values = [unmarked(number) for number in cells.numbers]
    if len(set(values)) < len(values) or any("illion" in value for value in values):
        return
    for pick, side, top, more, best in (
        ("largest", "larger", "highest", "higher", max),
        ("smallest", "smaller", "lowest", "lower", min),
    ):
        winner = best(range(len(rows)), key=lambda row: float(values[row].replace(",", "")))
        operand = f"{pick}: {'; '.join(cells.numbers)}"
        draft.ask(f"Who (had/has) the {top} <m>?", "owner", operand, f"= {rows[winner][0]}", m=cells.measure)
        one, other = draft.rng.sample(range(len(rows)), 2)
        draft.ask(
            f"Who (had/has) (a/the) {more} <m>(,/:) {{<a>}} or {{<b>}}?",
            side,
            cells.numbers[one],
            cells.numbers[other],
            m=cells.measure,
            a=unmarked(rows[one][-1]),
            b=unmarked(rows[other][-1]),
        )


def tell_by_row(draft: Draft, topic: TableTopic, table: list[Cells], labels: list[str]) -> list[list[str]]:
    """Every layout returns the marked labels of each column."""
    marked = [draft.mark(label) for label in labels]
    for row, label in enumerate(marked):
        columns = table if draft.chance(0.7) else draft.rng.sample(table, len(table))
        link = "(Meanwhile, /By comparison, /In turn, /////)" if row else ""
        draft.say(link + "<x> <a>.", x=label, a=draft.series([cells.phrase(draft, row) for cells in columns]))
        say_aside(draft, 0.08)
    return [marked] * len(table)


def tell_by_column(draft: Draft, topic: TableTopic, table: list[Cells], labels: list[str]) -> list[list[str]]:
    columns = []
    for cells in table:
        marked = [draft.mark(label) for label in labels]
        order = draft.rng.sample(range(len(labels)), len(labels))
        if draft.chance(0.2):
            some, order = order[:3], order[3:]
            draft.say(
                "For <x>, the <m> was <a>(,/) respectively.",
                m=cells.measure,
                x=draft.series([marked[row] for row in some]),
                a=draft.series([cells.amount(row) for row in some]),
            )
        if order:
            first, *rest = order
            pattern = draft.rng.choice(["<x> [<n>]", "<n> for <x>", "<x> with <n>", "<x> at <n>"])
            with_unit = draft.chance(0.5)
            items = [draft.word(pattern, x=marked[row], n=cells.amount(row, with_unit)) for row in rest]
            template = "<x> <p>" + (", (compared with/against/alongside) <a>." if rest else ".")
            draft.say(template, x=marked[first], p=cells.phrase(draft, first), a=draft.series(items))
        say_aside(draft, 0.15)
        columns.append(marked)
    return columns


def tell_as_lines(draft: Draft, topic: TableTopic, table: list[Cells], labels: list[str]) -> list[list[str]]:
    rng = draft.rng
    marked = [draft.mark(label) for label in labels]
    draft.parts[-1] = draft.parts[-1].rstrip() + "\n"
    if draft.chance(0.4):
        gap = rng.choice([" | ", "\t", "; ", "   "])
        draft.line(gap.join([topic.categories.split("; ")[0].title(), *(cells.measure for cells in table)]))
        for row, label in enumerate(marked):
            draft.line(gap.join([label, *(cells.amount(row, with_unit=False) for cells in table)]))
    else:
        bullet, gap, equals = (
            rng.choice(["", "- ", "* "]),
            rng.choice([": ", " - ", ", "]),
            rng.choice([" ", ": "]),
        )
        for row, label in enumerate(marked):
            figures = [
                cells.amount(row)
                if cells.column.unit in cells.measure
                else cells.measure + equals + cells.amount(row)
                for cells in table
            ]
            draft.line(bullet + label + gap + ", ".join(figures))
    return [marked] * len(table)


def write_years(draft: Draft) -> None:
    """One thing's figures over the years."""
    rng = draft.rng
    topic = rng.choice([topic for topic in TABLE_TOPICS if topic.yearly])
    subject = names.labels(rng, topic.labels, 1)[0][0]
    step = rng.choice([1, 1, 1, 2, 5, 10])
    count = rng.randint(2, 5)
    last = rng.randint(1960, 2024)
    years = [last - step * back for back in reversed(range(count))]
    say_aside(draft)
    for column in rng.sample(topic.columns, rng.choice([1, 2, 2, 3])):
        cells, marked = fill(draft, column, count), [draft.mark(year) for year in years]
        order = list(range(count))[:: rng.choice([1, 1, -1])]
        slots = {"s": subject, "m": cells.measure}
        if draft.chance(0.4):
            slots |= {"a": cells.amount(0), "b": cells.amount(1), "x": marked[0], "y": marked[1]}
            draft.say(
                "The <m> of <s> (went/moved) (from <a> in <x> to <b> in <y>/to <b> in <y> from <a> in <x>).",
                **slots,
            )
            for row in range(2, count):
                template = "((In/By) <y> it (was/stood at) <n>/The <y> figure was <n>/It was <n> in <y>)."
                draft.say(template, y=marked[row], n=cells.amount(row))
        else:
            pattern = rng.choice(["<n> in <y>", "<n> in <y>", "<n> [<y>]"])
            items = draft.series(
                [draft.word(pattern, n=cells.amount(row), y=marked[row]) for row in order[1:]]
            )
            draft.say(
                "(In <y>, <s> <p>/<s> <p> in <y>), (compared with/against/versus) <a>.",
                y=marked[order[0]],
                p=cells.phrase(draft, order[0]),
                a=items,
                **slots,
            )
        frames = "; ".join(frame.replace("_", subject) + " in _" for frame in column.frames.split("; "))
        add_column(draft, cells, "year", frames, [[year] for year in marked])
        say_aside(draft, 0.2)
