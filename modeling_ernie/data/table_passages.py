"""Read a table of questions, contexts and answers as passages to train on or to score against."""

from pathlib import Path

from ..limits import check_text
from .answer_cells import is_yes_no_column, parse_answer
from .columns import ANSWER, CONTEXT, QUESTION, missing_column
from .records import Passage, Question
from .tables import read_rows
from .text_files import UTF_8


def passages_from_table(path: str | Path, encoding: str = UTF_8, context: str | None = None) -> list[Passage]:
    """Group the rows by context. A `context` given here serves every row."""
    required = (QUESTION, CONTEXT, ANSWER) if context is None else (QUESTION, ANSWER)
    rows = list(read_rows(path, encoding, required))
    is_yes_no = is_yes_no_column(row.get(ANSWER) for row in rows)
    grouped: dict[str, list[Question]] = {}
    for row in rows:
        try:
            if row.problem:
                raise ValueError(row.problem)
            for column in required:
                if row.name_of(column) is None:
                    raise missing_column(column, row.cells)
            question, passage = row.get(QUESTION), context or row.get(CONTEXT)
            check_text("question", question)
            check_text("context", passage)
            answers = parse_answer(row.get(ANSWER), passage, is_yes_no)
        except ValueError as error:
            raise ValueError(f"row {row.number}: {error}") from error
        grouped.setdefault(passage, []).append(Question(row.id, question, answers))
    if not grouped:
        raise ValueError("there are no questions")
    return [
        Passage(f"passage-{index}", passage, tuple(questions))
        for index, (passage, questions) in enumerate(grouped.items(), 1)
    ]
