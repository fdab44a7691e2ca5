"""Plain-text tables."""

from collections.abc import Iterable, Sequence


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is set left and the others right. None shows as a dash."""
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{format_table(header, rows)}", flush=True)


def times(value: float | None) -> str | None:
    """A cell with two decimals, for a ratio or a short time."""
    return None if value is None else f"{value:,.2f}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}"
    return "-" if value is None else str(value)
