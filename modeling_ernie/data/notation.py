"""A one-line notation for a question with its program (docs/training_data.md describes it).

How many more seats did {Labor} win than {Reform}? | difference | 40 | 12 | -> 28
"""

import re
from decimal import Decimal, InvalidOperation

from ..program_choices import PICKS, SCALES, Bound, Operand, Place, Program, Text
from ..program_executor import execute, picked_item
from ..program_operations import OPERATIONS
from .records import Answer, Question

_BOUND = re.compile(r"\[(>=|<=|>|<|=) ([^\]]+)\]")
_MARKUP = re.compile(r"\[(?:>=|<=|>|<|=) [^\]]+\]|[{}]")


def resolve(reference: str, context: Text, near: int | Place | None = None) -> Place:
    """Find a quote, whose target may be in braces. Only `near` makes a repeated quote acceptable."""
    if offsets := re.fullmatch(r"@(\d+):(\d+)", reference):
        return Place("context", int(offsets[1]), int(offsets[2]))
    if nth := re.fullmatch(r"(.+)#(\d+)", reference):
        places = occurrences(nth[1], context)
        if not 0 < int(nth[2]) <= len(places):
            raise ValueError(f"{nth[1]!r} occurs {len(places)} times")
        return places[int(nth[2]) - 1]
    places = occurrences(reference, context)
    if not places:
        raise ValueError(f"{reference!r} is not in the text")
    if near is None and len(places) > 1:
        raise ValueError(f"{reference!r} occurs {len(places)} times; quote more words around it")
    origin = near.start if isinstance(near, Place) else near or 0
    return min(places, key=lambda place: abs(place.start - origin))


def occurrences(reference: str, context: Text) -> list[Place]:
    parts = re.fullmatch(r"(.*)\{(.+)\}(.*)", reference)
    before, target, after = parts.groups() if parts else ("", reference, "")
    quote = before + target + after
    if not quote:
        raise ValueError("a reference is blank")
    # "12" is not a quote from "12.5" or "3,12".
    opening = r"(?<!\d)(?<!\d[.,])" if quote[0].isdigit() else r"(?<!\w)" if quote[0].isalpha() else ""
    closing = r"(?![.,]?\d)" if quote[-1].isdigit() else r"(?!\w)" if quote[-1].isalpha() else ""
    pattern = opening + r"\s".join(map(re.escape, quote.split(" "))) + closing
    starts = [match.start() + len(before) for match in re.finditer(pattern, context.string)]
    whole_words = [start for start in starts if not context.string[start + len(target) :][:1].isalpha()]
    return [Place("context", start, start + len(target)) for start in whole_words or starts]


def _strip_markup(marked: str) -> tuple[str, list[Place], list[Bound]]:
    text, cues, bounds, opened, copied = "", [], [], 0, 0
    for mark in _MARKUP.finditer(marked):
        text += marked[copied : mark.start()]
        copied = mark.end()
        if bound := _BOUND.fullmatch(mark[0]):
            bounds.append(Bound(bound[1], Place("question", len(text), len(text) + len(bound[2]))))
            text += bound[2]
        elif mark[0] == "{":
            opened = len(text)
        else:
            cues.append(Place("question", opened, len(text)))
    return text + marked[copied:], cues, bounds


def _mention(reference: str, context: Text, question: Text, near: int | None = None) -> Place:
    if not reference.startswith("?"):
        return resolve(reference, context, near)
    found = resolve(reference[1:], question, 0)
    return Place("question", found.start, found.end)


def _operand(field: str, cue: Place | None, context: Text, question: Text) -> Operand:
    pick, _, listed = field.partition(": ")
    if pick not in PICKS:
        pick, listed = "direct", field
    references = [] if listed == "-" else listed.split("; ")
    items = tuple(
        # A counted name stands for its first mention; a repeated number is ambiguous.
        _mention(reference, context, question, None if re.search(r"\d", reference) else 0)
        for reference in references
    )
    return Operand(items, pick, cue)


def _agrees(expected: str, computed: str) -> bool:
    try:
        return abs(Decimal(expected.replace(",", "")) - Decimal(computed)) <= Decimal("0.011")
    except InvalidOperation:
        # A date may be expected without the year that the text leaves unwritten.
        return re.fullmatch(rf"{re.escape(expected)}( \d{{3,4}})?", computed, re.IGNORECASE) is not None


def parse_question(line: str, context: Text) -> Question:
    """Read one line, execute its program, and check the result against `-> answer` if given."""
    marked, *fields = (field.strip() for field in line.split(" | "))
    if not fields:
        raise ValueError("a question needs an operation")
    name = re.split(r"[/*]", fields[0])[0]
    scale = fields.pop(0)[len(name) :]
    if name not in OPERATIONS or scale not in SCALES:
        raise ValueError(f"unknown operation {name + scale!r}")
    expected = fields.pop()[3:] if fields and fields[-1].startswith("-> ") else None
    answers = fields.pop()[2:].split("; ") if fields and fields[-1].startswith("= ") else []
    text, cues, bounds = _strip_markup(marked)
    question = Text(text)
    operands = tuple(
        _operand(field, cues[slot] if len(cues) == len(fields) else None, context, question)
        for slot, field in enumerate(fields)
    )
    anchors = [0] * len(answers)
    if name == "owner" and operands:
        anchors = [picked_item(operands[0], tuple(bounds), context, question).start] * len(answers)
    elif OPERATIONS[name].returns == "owners" and operands and len(operands[0].items) == len(answers):
        anchors = [item.start for item in operands[0].items]
    spans = [_mention(answer, context, question, near) for answer, near in zip(answers, anchors, strict=True)]
    is_comparison = OPERATIONS[name].returns == "option"
    program = Program(name, operands, tuple(cues if is_comparison else spans), tuple(bounds), scale)
    result = execute(program, context, question)
    if expected is not None and not _agrees(expected, "; ".join(result.spans)):
        raise ValueError(f"expected {expected}, but {result.explanation}")
    return Question("", text, (Answer(result.spans, result.type),), program)
