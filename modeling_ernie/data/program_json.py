"""Programs in DROP's layout, as an optional `program` beside a question's `answer`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..program_choices import PICK_NAMES, RELATIONS, SCALES, Bound, Operand, Place, Program
from ..program_operations import OPERATIONS
from .records import Passage, Question


def read_program(record: Any, where: str) -> Program | None:
    if record is None:
        return None
    try:
        operands = tuple(
            Operand(
                tuple(Place(**item) for item in operand["items"]),
                operand["pick"],
                operand["cue"] and Place(**operand["cue"]),
            )
            for operand in record["operands"]
        )
        spans = tuple(Place(**span) for span in record["spans"])
        bounds = tuple(Bound(bound["relation"], Place(**bound["limit"])) for bound in record["bounds"])
        program = Program(record["operation"], operands, spans, bounds, record["scale"], record["tally"])
        _check(program)
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the program of {where} is malformed: {error!r}") from error
    return program


def _check(program: Program) -> None:
    unknown = {program.operation} - set(OPERATIONS) | {program.scale} - set(SCALES)
    unknown |= {operand.pick for operand in program.operands} - set(PICK_NAMES)
    unknown |= {bound.relation for bound in program.bounds} - set(RELATIONS)
    if unknown:
        raise ValueError(f"unknown name {unknown.pop()}")
    if len(program.operands) != (count := len(OPERATIONS[program.operation].operands)):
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
        pair["answer"] = by_type.get(answer.type, {"spans": answer.spans})
    return pair | ({"program": asdict(question.program)} if question.program else {})


def _date_parts(date: str) -> dict[str, str]:
    words = date.split()
    month = next((index for index, word in enumerate(words) if word.isalpha() and word != "BC"), None)
    if month is None:
        return {"year": date}
    return {"day": " ".join(words[:month]), "month": words[month], "year": " ".join(words[month + 1 :])}
