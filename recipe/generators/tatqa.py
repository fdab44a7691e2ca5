"""Reads TAT-QA: financial tables become sentences, and written derivations become programs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Passage, Question
from modeling_ernie.data.references import occurrences, resolve
from modeling_ernie.text_passage import Place, Text

MAX_WORDS = 300
MAX_TABLE_WORDS = 210
MAX_SPAN_WORDS = 20

_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AMOUNT = re.compile(r"[-(]*[$£€]?[-(]*\d[\d,.]*[%)]*")
_NEXT_CELL = re.compile(r", [-$£€]*(?!(?:19|20)\d\d\b)\d|\n")
_LOWEST = r"\b(small|low|least|less)"
_DASHES = "-–—$ "

# A derivation with N for each figure, the operation it spells, and which figures are the operands.
_SHAPES = (
    (r"N-N", "change", (1, 0)),
    (r"N-N", "difference", (0, 1)),
    (r"N-N/N", "percent_change", (2, 0)),
    (r"N-N/N", "percent_decrease", (2, 1)),
    (r"N/N-N", "percent_change", (1, 0)),
    (r"N/N", "ratio", (0, 1)),
    (r"N/N", "share", (0, 1)),
    (r"N\+N", "sum", (0, 1)),
    (r"N\+N\+N", "sum_three", (0, 1, 2)),
    (r"N\*N", "product", (0, 1)),
)

Row = dict[str, Any]


@dataclass(frozen=True)
class _Line:
    """A table row with its (column header, cell) pairs."""

    label: str
    cells: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        return f"{self.label}: {', '.join(cell + _link(header) + header for header, cell in self.cells)}."


def _link(header: str) -> str:
    return "" if not header else " in " if _YEAR.search(header) else " for "


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}|\d{4}", text.lower())} - {"the", "and"}


def _cell(written: str) -> str:
    """Accountants write a negative amount in parentheses."""
    tight = "".join(written.split())
    if not _AMOUNT.fullmatch(tight):
        return " ".join(written.split())
    return "-" * ("(" in tight or "-" in tight) + re.sub(r"[-()]", "", tight)


def _is_amount(cell: str) -> bool:
    return bool(_AMOUNT.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def _lines(table: list[list[str]]) -> list[_Line]:
    """Empty where the columns cannot be told apart, as under headers that span several of them."""
    rows = [[_cell(cell) for cell in row] for row in table]
    depth = next((index for index, row in enumerate(rows) if any(map(_is_amount, row[1:]))), len(rows))
    columns = range(1, len(rows[0]))
    filled = [row for row in rows[:depth] if any(row[1:])]
    naming = [row for row in filled if len(set(row[1:]) - {""}) >= min(2, len(columns))]
    headers = [" ".join(row[column] for row in naming if row[column]) for column in columns]
    if len(set(headers)) < len(headers):
        return []
    labels = [row[0] for row in rows]
    lines, section = [], ""
    for index, (label, *cells) in enumerate(rows):
        pairs = tuple(pair for pair in zip(headers, cells, strict=True) if pair[1].strip(_DASHES))
        if not any(cells):
            section = label.rstrip(":")
        elif index >= depth and pairs:
            name = label.rstrip(":") or "Total"
            lines.append(_Line(f"{section}, {name}" if section and labels.count(label) > 1 else name, pairs))
    return lines


def _shorten(lines: list[_Line], questions: list[Row]) -> list[_Line]:
    """Drop rows until the table fits, beginning with those that no question uses."""
    used = {
        figure for row in questions for figure in _FIGURE.findall(f"{row['derivation']} {row['answer']} ")
    }
    kept = list(lines)
    for line in sorted(lines, key=lambda line: sum(cell.strip("-$£€%") in used for _, cell in line.cells)):
        if sum(len(str(other).split()) for other in kept) > MAX_TABLE_WORDS:
            kept.remove(line)
    return kept


def _context(report: Row, lines: list[_Line]) -> Text:
    parts = [str(line) for line in lines]
    needed = {
        int(order)
        for row in report["questions"]
        if row["answer_from"] == "text"
        for order in row["rel_paragraphs"]
    }
    for paragraph in report["paragraphs"]:
        words = paragraph["text"].split()
        if paragraph["order"] in needed and len(" ".join(parts).split()) + len(words) <= MAX_WORDS:
            parts.append(" ".join(words))
    return Text("\n".join(parts))


def _headings(cell: Place, context: Text) -> tuple[str, str]:
    """The label that opens a cell's line, and the header that follows the cell."""
    label = context.string[: cell.start].rpartition("\n")[2].partition(": ")[0]
    return label, _NEXT_CELL.split(context.string[cell.end :], maxsplit=1)[0]


def _locate(quote: str, question: str, context: Text) -> Place | None:
    """The occurrence whose row, then whose column, shares the most words with the question."""
    asked = _words(question)

    def fit(place: Place) -> list[int]:
        return [len(asked & _words(heading)) for heading in _headings(place, context)]

    return max(occurrences(quote, context), key=fit, default=None)


def _references(quotes: list[str], question: str, context: Text) -> list[str]:
    """Empty unless every quote has a place of its own."""
    places = [_locate(quote, question, context) for quote in quotes]
    references = [f"@{place.start}:{place.end}" for place in places if place]
    return references if len(set(references)) == len(quotes) else []


def _arithmetic(row: Row, context: Text) -> Iterator[str]:
    question = row["question"]
    derivation = re.sub(r"[\s$%()\[\]]|[mb]illion|thousand", "", row["derivation"]).removesuffix("*100")
    figures = _FIGURE.findall(derivation)
    shape = re.sub(r"(^|(?<=[-+*/]))-", "", _FIGURE.sub("N", derivation))
    unsigned = re.search(r"difference|how m\w+ (more|less)", question, re.IGNORECASE)
    options = [
        (name, [figures[slot] for slot in slots], " | ")
        for pattern, name, slots in _SHAPES
        if re.fullmatch(pattern, shape) and not (name == "change" and unsigned and row["answer"] >= 0)
    ]
    if re.fullmatch(r"N(\+N)+/N", shape):
        options.append(("average", figures[:-1], "; "))
    if re.fullmatch(r"N(\+N){3,}", shape):
        options.append(("total", figures, "; "))
    for (name, quotes, separator), scale in product(options, ("", "/million", "/billion")):
        if references := _references(quotes, question, context):
            yield f"{name}{scale} | {separator.join(references)} | -> {row['answer']}"


def _comparison(row: Row, context: Text) -> Iterator[str]:
    """The winner of `a > b > c` is named by its row's label or its column's header."""
    figures = _FIGURE.findall(row["derivation"])
    values = [Decimal(figure.replace(",", "")) for figure in figures]
    references = _references(figures, row["question"], context)
    if len(references) < 2 or len(set(values)) < len(values) or "-" in row["derivation"]:
        return
    pick, choose = ("smallest", min) if re.search(_LOWEST, row["question"]) else ("largest", max)
    winner = resolve(references[values.index(choose(values))], context)
    label, header = _headings(winner, context)
    line_start = context.string.rfind("\n", 0, winner.start) + 1
    for place in occurrences(row["answer"][0], context):
        if 0 <= place.start - winner.end < len(header) or 0 <= place.start - line_start < len(label):
            yield f"owner | {pick}: {'; '.join(references)} | = @{place.start}:{place.end}"


def _spans(row: Row, context: Text) -> Iterator[str]:
    quotes = [_cell(answer).rstrip(".") for answer in row["answer"]]
    # A year chosen by an unwritten comparison is no plain look-up.
    is_reasoned = row["derivation"] or row.get("req_comparison")
    if is_reasoned or not all(0 < len(quote.split()) <= MAX_SPAN_WORDS for quote in quotes):
        return
    if references := _references(quotes, row["question"], context):
        yield f"{'span' if len(quotes) == 1 else 'spans'} | = {'; '.join(references)}"


def _question(row: Row, context: Text) -> Question | None:
    if row["answer_type"] == "arithmetic":
        candidates = _arithmetic(row, context)
    elif row["answer_type"] == "count":
        return None
    else:
        candidates = (_comparison if re.search("[<>]", row["derivation"]) else _spans)(row, context)
    for program in candidates:
        try:
            question = parse_question(f"{' '.join(row['question'].split())} | {program}", context)
        except ValueError:
            continue
        return replace(question, id=row["uid"])
    return None


def read_tatqa(path: str | Path) -> list[Passage]:
    """One passage for each table, with only the questions whose program gives the gold answer."""
    passages = []
    for report in json.loads(Path(path).read_bytes()):
        context = _context(report, _shorten(_lines(report["table"]["table"]), report["questions"]))
        questions = tuple(filter(None, (_question(row, context) for row in report["questions"])))
        if questions:
            passages.append(Passage(f"tatqa_{report['table']['uid']}", context.string, questions))
    return passages
