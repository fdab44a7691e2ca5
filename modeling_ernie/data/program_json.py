"""Programs in DROP's layout, as an optional `program` beside a question's `answer`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..program_choices import PICK_NAMES, ROW_FILTERS, SCALES, Bound, Operand, Program, RowFilter
from ..program_items import RELATIONS
from ..program_operations import find_operation
from ..text_passage import Place
from .records import Passage, Question

# An answer of these types is written as a span that names its type.
TYPES_BEYOND_DROP = ("boolean", "time")


def read_program(record: Any, where: str) -> Program | None:
    if record is None:
        return None
    try:
        operands = tuple(map(_operand, record["operands"]))
        spans = tuple(Place(**span) for span in record["spans"])
        bounds = tuple(Bound(**bound | {"limit": Place(**bound["limit"])}) for bound in record["bounds"])
        # Amounts under "in thousands" are read at their full value, which leaves "*thousand" nothing to do.
        scale = "" if record["scale"] in ("*thousand", "*million") else record["scale"]
        unit = record.get("unit") and Place(**record["unit"])
        program = Program(record["operation"], operands, spans, bounds, scale, record["tally"], unit)
        _check(program)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the program of {where} is malformed: {error!r}") from error
    return program


def _operand(record: dict[str, Any]) -> Operand:
    rows = record.get("rows") and RowFilter(record["rows"]["relation"], Place(**record["rows"]["cell"]))
    items = tuple(Place(**item) for item in record["items"])
    return Operand(items, record["pick"], record["cue"] and Place(**record["cue"]), rows)


def _check(program: Program) -> None:
    unknown = {program.scale} - set(SCALES) | {operand.pick for operand in program.operands} - set(PICK_NAMES)
    unknown |= {bound.relation for bound in program.bounds} - set(RELATIONS)
    unknown |= {operand.rows.relation for operand in program.operands if operand.rows} - set(ROW_FILTERS)
    if unknown:
        raise ValueError(f"unknown name {unknown.pop()}")
    if len(program.operands) != (count := len(find_operation(program.operation).slots)):
        raise ValueError(f"{program.operation} takes {count} operands")


def write_passages(passages: Iterable[Passage], path: Path) -> None:
    """DROP's JSON, with each question's first answer and program. Passages are numbered: ids repeat."""
    records = {
        f"{number}:{passage.id}": {
            "passage": passage.context,
            "qa_pairs": [_pair(question) for question in passage.questions],
        }
        for number, passage in enumerate(passages)
    }
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(json.dumps(records))
    partial.replace(path)


def _pair(question: Question) -> dict[str, Any]:
    pair: dict[str, Any] = {"query_id": question.id, "question": question.text}
    for answer in question.answers[:1]:
        by_type = {
            "number": {"number": "".join(answer.spans)},
            "date": {"date": _date_parts("".join(answer.spans))},
        }
        named = {"type": answer.type} if answer.type in TYPES_BEYOND_DROP else {}
        pair["answer"] = by_type.get(answer.type, {"spans": answer.spans} | named)
    return pair | ({"program": asdict(question.program)} if question.program else {})


def _date_parts(date: str) -> dict[str, str]:
    words = date.split()
    month = next((index for index, word in enumerate(words) if word.isalpha() and word != "BC"), None)
    if month is None:
        return {"year": date}
    return {"day": " ".join(words[:month]), "month": words[month], "year": " ".join(words[month + 1 :])}
