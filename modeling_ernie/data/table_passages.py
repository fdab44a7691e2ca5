"""Read a table of questions, contexts and answers as passages to train on or to score against."""

import json
import math
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..limits import check_text
from ..program_calendar import spell_date
from ..text_dates import find_dates
from .records import Answer, Passage, Question
from .tables import ANSWER, CONTEXT, QUESTION, is_blank, missing_column, read_rows

_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)[$€£]?\s?(?P<digits>(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?|\.\d+)\s?[%$€£]?"
)
_DECIMAL_COMMA = re.compile(r"[-+−]?[$€£]?\s?\d[\d.\s]*,\d+\s?[%$€£]?")
_NUMERIC_DATE = re.compile(r"(?P<first>\d\d?)[/.-](?P<second>\d\d?)[/.-](?:\d\d){1,2}")


def passages_from_table(
    path: str | Path, encoding: str = "utf-8-sig", context: str | None = None
) -> list[Passage]:
    """Group the rows by context. A `context` given here serves every row."""
    required = (QUESTION, CONTEXT, ANSWER) if context is None else (QUESTION, ANSWER)
    grouped: dict[str, list[Question]] = {}
    for row in read_rows(path, encoding, required):
        try:
            if row.problem:
                raise ValueError(row.problem)
            for column in required:
                if row.name_of(column) is None:
                    raise missing_column(column, row.cells)
            question, passage = row.get(QUESTION), context or row.get(CONTEXT)
            check_text("question", question)
            check_text("context", passage)
            answers = parse_answer(row.get(ANSWER), passage)
        except ValueError as error:
            raise ValueError(f"row {row.number}: {error}") from error
        grouped.setdefault(passage, []).append(Question(row.id, question, answers))
    if not grouped:
        raise ValueError("there are no questions")
    return [
        Passage(f"passage-{index}", passage, tuple(questions))
        for index, (passage, questions) in enumerate(grouped.items(), 1)
    ]


def parse_answer(cell: Any, context: str) -> tuple[Answer, ...]:
    """The answer to train on, then any other spelling of it that also counts as right."""
    spans = cell_spans(cell)
    if len(spans) != 1:
        return (Answer(spans, "spans" if spans else "none"),)
    [text] = spans
    if number := _NUMBER.fullmatch(text):
        sign = "-" if number["sign"] in ("-", "−") else ""
        return (Answer((sign + re.sub(r"[,\s]", "", number["digits"]),), "number"),)
    if text not in context:
        _refuse_ambiguous(text)
    dates = find_dates(text)
    if len(dates) == 1 and (dates[0].start, dates[0].end) == (0, len(text)) and dates[0].month:
        spelled = spell_date(dates[0])
        spellings = (text, spelled) if text in context else (spelled, text)
        return tuple(Answer((spelling,), "date") for spelling in dict.fromkeys(spellings))
    return (Answer(spans, "span"),)


def cell_spans(cell: Any) -> tuple[str, ...]:
    """A cell holds one span, or several as a JSON list."""
    if isinstance(cell, str) and re.match(r"""\s*\[\s*(["'“\]]|-?[\d.]+\s*,)""", cell):
        try:
            cell = json.loads(cell)
        except json.JSONDecodeError as error:
            raise ValueError(f'{cell!r:.80} is not a JSON list; write it as ["one", "two"]') from error
    return tuple(map(_span, cell if isinstance(cell, list) else [cell]))


def _span(value: Any) -> str:
    if is_blank(value) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("the answer is blank; fill it in, or write [] if the context holds no answer")
    if isinstance(value, dict | list | bytes):
        raise ValueError(f"an answer must be text, a number or a list of them, not {value!r:.80}")
    if isinstance(value, float):  # 15 digits drop the noise that a spreadsheet's formula leaves.
        return f"{Decimal(f'{value:.15g}'):f}"
    return str(value).strip()


def _refuse_ambiguous(text: str) -> None:
    if _DECIMAL_COMMA.fullmatch(text):
        raise ValueError(f"the answer {text!r} has a decimal comma; write it with a point, as in 1234.5")
    date = _NUMERIC_DATE.fullmatch(text)
    if date and max(days := {int(date["first"]), int(date["second"])}) <= 12 and len(days) == 2:
        raise ValueError(f"the answer {text!r} can be read as two dates; name the month, as in 3 May 2020")
