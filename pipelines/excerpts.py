"""Cuts out the parts of a document that hold evidence, and shows their tables as tables."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from modeling_ernie.text_layout import Table, read_layout

from .highlight import WHOLE_ON_A_PAGE, marked_html

Evidence = Sequence[dict[str, Any]]
_HEADER_LINES = 3


class Excerpt(NamedTuple):
    """A part of a text, with the evidence in it. The offsets are the part's own."""

    text: str
    evidence: list[dict[str, Any]]


def excerpt(text: str, evidence: Evidence, start: int, end: int) -> Excerpt:
    within = [
        item | {"start": max(item["start"], start) - start, "end": min(item["end"], end) - start}
        for item in evidence
        if item["start"] < end and item["end"] > start
    ]
    return Excerpt(text[start:end], within)


def surroundings(text: str, evidence: Evidence, edge: str) -> list[tuple[int, int]]:
    """The stretches between one `edge` and the next that hold evidence, in order."""
    spans: list[tuple[int, int]] = []
    for item in sorted(evidence, key=lambda item: item["start"]):
        if spans and item["end"] <= spans[-1][1]:
            continue
        before, after = text.rfind(edge, 0, item["start"]), text.find(edge, item["end"])
        start = before + len(edge) if before >= 0 else 0
        if spans and start < spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, after if after >= 0 else len(text)))
    return spans


def passage_html(text: str, evidence: Evidence, whole: bool) -> str:
    """Escaped HTML with the evidence marked: of the paragraphs and tables that hold it, or of all."""
    evidence = [item for item in evidence if item["source"] == "context"]
    if len(text) <= WHOLE_ON_A_PAGE and whole:
        return "".join(_html_blocks(Excerpt(text, list(evidence))))
    parts = (_abridged(excerpt(text, evidence, *span)) for span in surroundings(text, evidence, "\n\n"))
    return "".join(block for part in parts for block in _html_blocks(part))


def _abridged(part: Excerpt) -> Excerpt:
    """Of a long table or list, the first lines and those that hold evidence."""
    if len(part.text) <= WHOLE_ON_A_PAGE:
        return part
    head = len("\n".join(part.text.split("\n", _HEADER_LINES)[:_HEADER_LINES]))
    text, evidence = "", list[dict[str, Any]]()
    for start, end in surroundings(part.text, [{"start": 0, "end": head}, *part.evidence], "\n"):
        line = excerpt(part.text, part.evidence, start, end)
        evidence += [
            item | {key: item[key] + len(text) for key in ("start", "end")} for item in line.evidence
        ]
        text += f"{line.text}\n"
    return Excerpt(text, evidence)


def _html_blocks(part: Excerpt) -> Iterator[str]:
    layout, done = read_layout(part.text), 0
    for table in [*layout.tables, None]:
        start = part.text.rfind("\n", 0, table.start) + 1 if table else len(part.text)
        # The rules of a table are blank in `plain`, and are not shown.
        if layout.plain[done:start].strip():
            prose = excerpt(*part, done, start)
            yield f'<p class="passage">{marked_html(*prose, "context").strip()}</p>'
        if table:
            yield _table_html(part, table)
            done = (part.text + "\n").index("\n", table.end)


def _table_html(part: Excerpt, table: Table) -> str:
    rows = []
    for number, row in enumerate(table.rows):
        tag = "th" if number < table.header_rows else "td"
        cells = (marked_html(*excerpt(*part, cell.start, cell.end), "context") for cell in row)
        rows.append("".join(f"<{tag}>{cell}</{tag}>" for cell in cells).replace("\\|", "|"))
    return f'<div class="grid"><table>{"".join(f"<tr>{row}</tr>" for row in rows)}</table></div>'
