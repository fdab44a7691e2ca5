"""Write a table as Markdown, CSV, TSV or aligned columns, and say where each cell went."""

SPELLINGS = ("markdown", "csv", "tsv", "aligned")

# What opens a row, what parts its cells, and what closes it.
ROW_MARKS = {
    "markdown": ("| ", " | ", " |"),
    "csv": ("", ",", ""),
    "tsv": ("", "\t", ""),
    "aligned": ("", "  ", ""),
}
# What a cell cannot hold, since it would be read as a boundary or would not be kept as written.
RESERVED = {"markdown": "|", "csv": '"', "tsv": "\t", "aligned": "  "}


def spell_table(rows: list[list[str]], spelling: str) -> tuple[str, list[list[tuple[int, int]]]]:
    """Return the table's text and each cell's start and end in it. The first row is the header."""
    _check(rows, spelling)
    opening, separator, closing = ROW_MARKS[spelling]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines: list[str] = []
    offsets = []
    line_start = 0
    for row in rows:
        line, spans = opening, []
        for column, cell in enumerate(row):
            quote = '"' if spelling == "csv" and "," in cell else ""
            line += (separator if column else "") + quote
            spans.append((line_start + len(line), line_start + len(line) + len(cell)))
            is_padded = spelling == "aligned" and column < len(row) - 1
            line += (cell.ljust(widths[column]) if is_padded else cell) + quote
        line += closing
        if spelling == "markdown" and not lines:
            line += "\n" + "|---" * len(row) + "|"
        lines.append(line)
        offsets.append(spans)
        line_start += len(line) + 1
    return "\n".join(lines), offsets


def _check(rows: list[list[str]], spelling: str) -> None:
    if spelling not in SPELLINGS:
        raise ValueError(f"The spelling {spelling!r} is not one of {', '.join(SPELLINGS)}.")
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("A table needs at least one cell, and the same number of cells in every row.")
    for row in rows:
        for cell in row:
            if RESERVED[spelling] in cell or "\n" in cell:
                raise ValueError(f"The cell {cell!r} cannot be written in a table spelled as {spelling}.")
