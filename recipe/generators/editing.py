"""Edits a passage or a question while keeping programs pointing at the same things."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from modeling_ernie.data.records import Answer, Question
from modeling_ernie.program_choices import Program
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Place, Text

# Characters `start:end` become the text. An insertion has `start == end`.
Edit = tuple[int, int, str]


class Revision:
    """A string after sorted, disjoint edits, and where its mentions have moved to."""

    def __init__(self, string: str, edits: Sequence[Edit]) -> None:
        self.starts, self.ends = [start for start, _, _ in edits], [end for _, end, _ in edits]
        self.shifts = [0, *itertools.accumulate(len(text) - (end - start) for start, end, text in edits)]
        kept = [string[start:stop] for start, stop in zip([0, *self.ends], [*self.starts, None], strict=True)]
        self.string = "".join(
            old + new for old, new in zip(kept, [*(text for _, _, text in edits), ""], strict=True)
        )

    def move(self, mention: Place) -> Place:
        start = mention.start + self.shifts[bisect_right(self.ends, mention.start)]
        return Place(mention.source, start, mention.end + self.shifts[bisect_left(self.starts, mention.end)])


def move_program(program: Program, source: str, move: Callable[[Place], Place]) -> Program:
    def moved(mention: Place) -> Place:
        return move(mention) if mention.source == source else mention

    operands = tuple(
        replace(
            operand,
            items=tuple(map(moved, operand.items)),
            cue=operand.cue and moved(operand.cue),
            rows=operand.rows and replace(operand.rows, cell=moved(operand.rows.cell)),
        )
        for operand in program.operands
    )
    bounds = tuple(replace(bound, limit=moved(bound.limit)) for bound in program.bounds)
    spans, unit = tuple(map(moved, program.spans)), program.unit and moved(program.unit)
    return replace(program, operands=operands, spans=spans, bounds=bounds, unit=unit)


def follow(question: Question, source: str, revision: Revision) -> Question:
    """The question after its `context`, or the `question` itself, was revised."""
    program = question.program and move_program(question.program, source, revision.move)
    return replace(question, text=revision.string if source == "question" else question.text, program=program)


def recompute(question: Question, context: Text) -> Question:
    """Replaces the answer with its program's. Raises `ImpossibleProgram` if there is none any more."""
    assert question.program
    result = execute(question.program, context, Text(question.text))
    return replace(question, answers=(Answer(result.spans, result.type),))
