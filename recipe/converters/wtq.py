"""WikiTableQuestions. A long table is cut to what its programs need, and they are verified on the cut."""

import random
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from modeling_ernie.data.records import Passage
from recipe.generators.lines import first_verified, look_up, unmarked, with_cues
from recipe.generators.table_spelling import SPELLINGS
from recipe.generators.wording import at
from recipe.label_files import read_json

from .placed_tables import Grid, is_read_as_written, place_table, tidy
from .wtq_search import Plan, Search, Table

MOST_TOKENS = 350
_TOKEN = re.compile(r"[^\W\d]{1,8}|\d{1,3}|[^\w\s]")
_CELL = re.compile(r"<(\d+),(\d+)>")
_FEWEST_COLUMNS = 3


def read_wtq(path: Path, rng: random.Random) -> list[Passage]:
    passages = []
    for entry in read_json(Path(path)):
        table = Table(tidy(entry["table"]))
        sizes = [[len(_TOKEN.findall(cell)) for cell in row] for row in table.rows]
        groups: list[list[Plan]] = []
        for row in entry["questions"] if table.body else ():
            search = Search(table, unmarked(row["question"]), [unmarked(each) for each in row["answer"]])
            if (plan := search.plan()) and _size(sizes, *_needs([plan], table)) <= MOST_TOKENS:
                roomy = (
                    group for group in groups if _size(sizes, *_needs([*group, plan], table)) <= MOST_TOKENS
                )
                if group := next(roomy, None):
                    group.append(plan)
                else:
                    groups.append([plan])
        for group in groups:
            rows, columns = _filled(sizes, *_needs(group, table), rng)
            passages.append(_passage(f"wtq-{entry['id']}", table.rows, rows, columns, group, rng))
    return [passage for passage in passages if passage.questions]


def wtq_tables(path: Path, rng: random.Random) -> list[str]:
    """Every table, cut to size and spelled at random, for questions to be generated on."""
    tables = []
    for grid in (tidy(entry["table"]) for entry in read_json(Path(path))):
        sizes = [[len(_TOKEN.findall(cell)) for cell in row] for row in grid]
        rows, columns = _filled(sizes, set(range(min(len(grid), 7))), {0}, rng)
        cut = [[grid[row][column] for column in columns] for row in rows]
        tables.append(place_table(cut, rng.choice(SPELLINGS))[0].string)
    return tables


def _size(sizes: list[list[int]], rows: Collection[int], columns: Collection[int]) -> int:
    return sum(sizes[row][column] for row in rows for column in columns)


def _needs(plans: Sequence[Plan], table: Table) -> tuple[set[int], set[int]]:
    """The header and the plans' rows; the first column, and those that a plan or its question names."""
    columns = {0, *(int(column) for plan in plans for _, column in _CELL.findall(plan.line))}
    columns = columns.union(*(plan.columns for plan in plans))
    return {0, *table.body[:2]}.union(*(plan.rows for plan in plans)), columns


def _filled(
    sizes: list[list[int]], rows: set[int], columns: set[int], rng: random.Random
) -> tuple[list[int], list[int]]:
    """Adds what fits: a few columns, then rows, then the other columns."""
    spare = rng.sample(range(len(sizes[0])), len(sizes[0]))
    for column in spare[:_FEWEST_COLUMNS]:
        if _size(sizes, rows, columns | {column}) <= MOST_TOKENS * 0.7:
            columns.add(column)
    size = _size(sizes, rows, columns)
    for row in range(len(sizes)):
        if row not in rows and size + (more := _size(sizes, [row], columns)) <= MOST_TOKENS:
            rows.add(row)
            size += more
    for column in spare:
        if _size(sizes, rows, columns | {column}) <= MOST_TOKENS:
            columns.add(column)
    return sorted(rows), sorted(columns)


def _passage(
    name: str, grid: Grid, rows: list[int], columns: list[int], plans: list[Plan], rng: random.Random
) -> Passage:
    cut = [[grid[row][column] for column in columns] for row in rows]
    context, places = place_table(cut, rng.choice(SPELLINGS))
    if not is_read_as_written(context, places):
        context, places = place_table(cut, "markdown")
    cells = {
        (row, column): place
        for row, line in zip(rows, places, strict=True)
        for column, place in zip(columns, line, strict=True)
    }
    questions = []
    for plan in plans:
        line = re.sub(
            rf"look_up {_CELL.pattern}",
            lambda cell: look_up(context, cells[int(cell[1]), int(cell[2])]),
            plan.line,
        )
        line = _CELL.sub(lambda cell: at(cells[int(cell[1]), int(cell[2])]), line)
        if question := first_verified([line], context):
            questions.append(with_cues(question, {cells[row, column]: cue for row, column, cue in plan.cues}))
    return Passage(name, context.string, tuple(questions))
