"""Model-labelled programs for real DROP questions (recipe/labels/programs/*.txt).

# drop nfl_790
d4e5f6 | {field goals} [> 30] | count | 23; 44; 42
1f2e3d | wrong

A line holds the start of a question's id, quotes that mark its cues and thresholds, and a program.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.data.references import occurrences
from modeling_ernie.evaluation.official import score_answer
from modeling_ernie.text_passage import Text

from .editing import recompute

ID_LENGTH = 6
_HAS_CALENDAR_FORM = ("years_between", "months_between")
_HEADER = "# drop "
_LEAST_TEXT_F1 = 0.5
_CUE = re.compile(r"\{([^{}]+)\}")
_THRESHOLD = re.compile(r"\[(>=|<=|>|<|=) ([^\]]+)\]")


def attach_programs(passages: list[Passage], paths: Iterable[str | Path]) -> list[Passage]:
    """Give the listed questions their programs, and leave out those marked wrong."""
    by_id = {passage.id: passage for passage in passages}
    labelled: dict[tuple[str, str], Question | None] = {}
    for path in paths:
        lines = Path(path).read_text(encoding="utf-8").split("\n")
        for number, passage, context, question, label in labelled_lines(lines, by_id):
            if question is None:
                continue
            try:
                labelled[passage.id, question.id] = apply_label(label, question, context)
            except ValueError as error:
                raise ValueError(f"{path}:{number}: {error}") from error
    attached = []
    for passage in passages:
        questions = (labelled.get((passage.id, question.id), question) for question in passage.questions)
        attached.append(replace(passage, questions=tuple(filter(None, questions))))
    return attached


def labelled_lines(
    lines: Iterable[str], passages: dict[str, Passage]
) -> Iterator[tuple[int, Passage, Text, Question | None, str]]:
    """Each line on a known passage: its number, passage, text, question (if present) and label."""
    passage, context = None, Text("")
    for number, line in enumerate(lines, 1):
        if line.startswith(_HEADER):
            passage = passages.get(line.removeprefix(_HEADER).strip())
            context = Text(passage.context if passage else "")
        elif passage and line.strip():
            short_id, _, label = line.strip().partition(" | ")
            matches = (question for question in passage.questions if question.id[:ID_LENGTH] == short_id)
            yield number, passage, context, next(matches, None), label


def apply_label(label: str, question: Question, context: Text) -> Question | None:
    """The question with its program, which must reproduce a gold answer; None if it is marked wrong."""
    if label == "wrong":
        return None
    marks, _, program = label.partition(" | ")
    # The notation trims its question and splits at bars, either of which would shift the offsets.
    indent = len(question.text) - len(question.text.lstrip())
    plain = "_" * indent + re.sub(r"[|{}\[\]]", "_", question.text[indent:])
    parsed = parse_question(f"{_mark(plain, marks)} | {program}", context)
    if parsed.program and len(_CUE.findall(marks)) not in (0, len(parsed.program.operands)):
        raise ValueError("give a cue for every operand or for none")
    if parsed.program and parsed.program.operation in _HAS_CALENDAR_FORM and not _is_gold(parsed, question):
        calendar = replace(parsed.program, operation=f"calendar_{parsed.program.operation}")
        parsed = recompute(replace(parsed, program=calendar), context)
    computed = parsed.answers[0]
    if not _is_gold(parsed, question):
        golds = " or ".join("; ".join(gold.spans) for gold in question.answers)
        raise ValueError(f"the program gives {'; '.join(computed.spans)}, but the gold answer is {golds}")
    return replace(question, program=parsed.program)


def _is_gold(parsed: Question, question: Question) -> bool:
    return any(_reproduces(parsed.answers[0], gold) for gold in question.answers)


def _reproduces(computed: Answer, gold: Answer) -> bool:
    exact_match, f1 = score_answer(computed.spans, gold.spans)
    return bool(exact_match) if "number" in (computed.type, gold.type) else f1 >= _LEAST_TEXT_F1


def _mark(text: str, marks: str) -> str:
    """Write the marks into the question. Each cue is looked for after the one before it."""
    insertions, position = [], 0
    for cue in _CUE.findall(marks):
        start, position = _find(_THRESHOLD.sub(r"\2", cue), text, position)
        insertions += [(start, 2, "{"), (position, 1, "}")]
    for relation, limit in _THRESHOLD.findall(marks):
        start, end = _find(limit, text, 0)
        insertions += [(start, 3, f"[{relation} "), (end, 0, "]")]
    for offset, _, mark in sorted(insertions, reverse=True):
        text = text[:offset] + mark + text[offset:]
    return text


def _find(quote: str, text: str, origin: int) -> tuple[int, int]:
    for place in occurrences(quote, Text(text)):
        if place.start >= origin:
            return place.start, place.end
    raise ValueError(f"{quote!r} is not in the question, or is out of order")
