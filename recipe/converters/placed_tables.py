"""Puts a table among paragraphs, and says where its cells went."""

from collections.abc import Sequence

from modeling_ernie.text_passage import Place, Text
from recipe.generators.table_spelling import spell_table

Grid = list[list[str]]


def tidy(rows: Grid) -> Grid:
    """A rectangle of cells that every spelling can hold."""
    width = max(map(len, rows))
    cells = [[" ".join(cell.replace("|", "/").replace('"', "'").split()) for cell in row] for row in rows]
    return [row + [""] * (width - len(row)) for row in cells if any(row)]


def place_table(
    rows: Grid, spelling: str, before: Sequence[str] = (), after: Sequence[str] = ()
) -> tuple[Text, list[list[Place]]]:
    table, offsets = spell_table(rows, spelling)
    opening = "".join(f"{paragraph}\n\n" for paragraph in before)
    places = [
        [Place("context", len(opening) + start, len(opening) + end) for start, end in row] for row in offsets
    ]
    return Text(opening + "\n\n".join([table, *after])), places


def is_read_as_written(context: Text, places: list[list[Place]]) -> bool:
    """Whether the layout reader finds the last row's cells in their columns, as blank cells may prevent."""
    filled = [(column, place) for column, place in enumerate(places[-1]) if place.start < place.end]
    return all(
        (cell := context.layout.cell_at(place.start)) and cell.column == column for column, place in filled
    )
