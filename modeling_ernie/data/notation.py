"""A one-line notation for a question with its program (docs/notation.md describes it).

How many more seats did {Labor} win than {Reform}? | difference | 40 | 12 | -> 28
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from ..program_choices import SCALES, Bound, Operand, Program, member_kind
from ..program_errors import ImpossibleProgram
from ..program_executor import chosen_places, execute
from ..program_items import PICKS, limit_kind
from ..program_operations import FORMULAS, Slot, find_operation
from ..program_primitives import SCALE_SIZES
from ..program_results import Result
from ..text_passage import Place, Text
from ..text_units import conversion, rate_named, unit_named
from .formulas import mirrored, standard_operation
from .records import Answer, Question
from .references import candidates, most_relevant, resolve, resolve_group, resolve_one, resolve_several

_BOUND = re.compile(r"\[(>=|<=|>|<|=) ([^\]]+)\]")
_MARKUP = re.compile(r"\[(?:>=|<=|>|<|=) [^\]]+\]|[{}]")
# Amounts under "in thousands" are read at their full value, which leaves "*thousand" nothing to do.
_HEAD = re.compile(r"(.+?)(?:(?: in |/)(thousand|million|billion)s?|\*(?:thousand|million)| in (.+))?")
_OTHER_COLUMN = re.compile(r" where (?!.* !?= )")
_TOLERANCE = Decimal("0.011")


def parse_question(line: str, context: Text) -> Question:
    """Reads one line, executes its program, and checks the result against `-> answer` if given."""
    marked, *fields = (field.strip() for field in line.split(" | "))
    if not fields or not (head := _HEAD.fullmatch(fields.pop(0))):
        raise ValueError("a question needs an operation")
    expected = fields.pop()[3:] if fields and fields[-1].startswith("-> ") else None
    quoted = fields.pop()[2:] if fields and fields[-1].startswith("= ") else ""
    text, cues, bounds = _strip_markup(marked)
    question = Text(text)
    program = _Reader(context, question).program(head[1], fields, cues, bounds, quoted)
    program = replace(program, scale=f"/{head[2]}" if head[2] else "", unit=_named_unit(head[3], question))
    program, result = _verified(program, expected, context, question)
    return Question("", text, (Answer(result.spans, result.type),), program)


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
        elif opened < len(text):
            cues.append(Place("question", opened, len(text)))
    return text + marked[copied:], cues, bounds


def _named_unit(words: str | None, question: Text) -> Place | None:
    if words is None:
        return None
    unit = unit_named(words) or words
    for named in question.unit_names:
        if (named.name, named.per) == rate_named(words):
            return Place("question", named.start, named.end)
        if named.name == unit or (unit_named(words) and conversion(named.name, unit) == 1):
            return Place("question", named.start, named.end)
    raise ValueError(f"the question does not name the unit {words!r}")


class _Reader:
    def __init__(self, context: Text, question: Text) -> None:
        self.context, self.question = context, question

    def program(
        self, formula: str, fields: list[str], cues: list[Place], bounds: list[Bound], quoted: str
    ) -> Program:
        if formula in ("yes", "no") and len(fields) == 1 and not quoted:
            quoted = fields.pop()
        written = find_operation(formula)
        if len(fields) != len(written.slots):
            raise ValueError(f"{formula} takes {len(written.slots)} operands")
        tested = limit_kind(self.question, bounds[0].limit) if bounds else "word"
        operands = [
            self.operand(field, slot, tested) for field, slot in zip(fields, written.slots, strict=True)
        ]
        operands = _with_cues(operands, cues, written.quotes == "options")
        name, order = standard_operation(formula)
        operands = [operands[slot] for slot in order]
        if (mirror := mirrored(name)) and _is_asked(operands[0]) and not _is_asked(operands[1]):
            name, operands = mirror, operands[::-1]
        program = Program(name, tuple(operands), bounds=_with_slots(bounds, operands))
        return replace(
            program, spans=tuple(cues) if written.quotes == "options" else self.spans(program, quoted)
        )

    def operand(self, field: str, slot: Slot, tested: str) -> Operand:
        pick, _, listed = field.partition(": ")
        if pick not in PICKS:
            pick, listed = "direct", field
        is_set = slot.is_set or pick != "direct"
        if is_set:
            kind = member_kind(slot, pick, "word" if _OTHER_COLUMN.search(listed) else tested)
            if group := resolve_group(listed, self.context, kind, self.question.string):
                return Operand(group[0], pick, rows=group[1])
        if listed == "-" and is_set:
            return Operand((), pick)
        return Operand(self.items(listed.split("; ")) if is_set else (self.item(listed),), pick)

    def item(self, reference: str) -> Place:
        if reference.startswith("?"):
            return replace(resolve(reference[1:], self.question, 0), source="question")
        return resolve_one(reference, self.context, self.question.string)

    def items(self, references: Sequence[str]) -> tuple[Place, ...]:
        if any(reference.startswith("?") for reference in references):
            return tuple(map(self.item, references))
        if len(self.context.layout.blocks) > 1:
            return resolve_several(references, self.context)
        # In prose, a counted name stands for its first mention, and a repeated number is ambiguous.
        return tuple(
            resolve(each, self.context, None if re.search(r"\d", each) else 0) for each in references
        )

    def spans(self, program: Program, quoted: str) -> tuple[Place, ...]:
        head = find_operation(program.operation).quotes
        if not quoted or not head:
            return ()
        references = quoted.split("; ") if head in ("tagged_spans", "owners") else [quoted]
        if head in ("owner", "owners"):
            owned = program.operands[0].items
            owned = (
                tuple(chosen_places(program, 0, self.context, self.question)) if head == "owner" else owned
            )
            if len(owned) != len(references):
                raise ValueError("every item needs one owner")
            return tuple(
                resolve(each, self.context, item) for each, item in zip(references, owned, strict=True)
            )
        if head == "question_span":
            return (self.item(f"?{quoted.removeprefix('?')}"),)
        if head == "tagged_spans":
            return resolve_several(references, self.context)
        return (most_relevant(candidates(quoted, self.context), self.context, self.question.string),)


def _is_asked(operand: Operand) -> bool:
    return bool(operand.items) and operand.items[0].source == "question"


def _with_cues(operands: list[Operand], cues: list[Place], is_comparison: bool) -> list[Operand]:
    slots = list(range(len(operands)))
    if len(cues) != len(slots):
        slots = [slot for slot in slots if not _is_asked(operands[slot])]
    if len(cues) != len(slots):
        slots = [0, len(operands) - 1] if is_comparison and len(cues) == 2 else []
    named = dict(zip(slots, cues, strict=False))
    return [replace(operand, cue=named.get(slot)) for slot, operand in enumerate(operands)]


def _with_slots(bounds: list[Bound], operands: list[Operand]) -> tuple[Bound, ...]:
    """A threshold within an operand's cue is that operand's alone."""

    def slot_of(limit: Place) -> int | None:
        cues = (operand.cue for operand in operands)
        within = (slot for slot, cue in enumerate(cues) if cue and cue.start <= limit.start < cue.end)
        return next(within, None) if len(operands) > 1 else None

    return tuple(replace(bound, slot=slot_of(bound.limit)) for bound in bounds)


def _verified(
    program: Program, expected: str | None, context: Text, question: Text
) -> tuple[Program, Result]:
    """The program, or the variant of it that the expected answer shows to be meant, and its result."""
    failure: ValueError | None = None
    for variant in _variants(program, question) if expected is not None else [program]:
        for text, asked in _readings(context, question) if expected is not None else [(context, question)]:
            try:
                result = execute(variant, text, asked)
                if expected is None or _agrees(expected, result, variant, text):
                    return variant, result
                raise ValueError(f"expected {expected}, but {result.explanation}")
            except ValueError as error:
                failure = failure or error
    raise failure or ImpossibleProgram("the program has no answer")


def _readings(context: Text, question: Text) -> Iterator[tuple[Text, Text]]:
    """A program is right whichever way its labeller read an ambiguous date."""
    yield context, question
    if any(date.rival for text in (context, question) for date in text.dates):
        for day_first in (False, True):
            yield Text(context.string, day_first), Text(question.string, day_first)


def _variants(program: Program, question: Text) -> Iterator[Program]:
    yield program
    operation = find_operation(program.operation)
    if operation.gives == "date":
        formula = "a" if program.operation == "date" else FORMULAS.get(program.operation, program.operation)
        yield from (
            replace(program, operation=standard_operation(f"{part}({formula})")[0])
            for part in ("day", "time")
        )
    if program.operation in ("years_between", "months_between"):
        yield replace(program, operation=f"calendar_{program.operation}")
    if program.operation == "ratio":
        yield replace(program, operation="per")
    if operation.is_amount and not program.unit and not program.scale:
        yield from (
            replace(program, unit=Place("question", unit.start, unit.end)) for unit in question.unit_names
        )
        yield from (replace(program, scale=scale) for scale in SCALES[1:] if scale[1:] in question.lowered)


def _agrees(expected: str, result: Result, program: Program, context: Text) -> bool:
    computed = "; ".join(result.spans)
    if result.type in ("date", "time"):
        return expected == computed or _is_same_date(expected, computed)
    if result.type != "number":
        return _words(expected) == _words(computed)
    try:
        value = Decimal(expected.replace(",", "").strip("$%"))
    except InvalidOperation:
        return False
    # Under "in millions", a labeller may give the figure as printed.
    numbers = [context.number_at(place) for place in result.evidence if place.source == "context"]
    printed = {number.scale for number in numbers if number and number.scale in SCALE_SIZES.values()}
    is_asked_otherwise = program.scale or not find_operation(program.operation).is_amount
    return any(
        abs(value - Decimal(computed) / scale) <= _TOLERANCE
        for scale in {1} | (set() if is_asked_otherwise else printed)
    )


def _words(text: str) -> list[str]:
    return sorted(re.findall(r"\w+", text.casefold()))


def _is_same_date(expected: str, computed: str) -> bool:
    """A date may be expected without the year that the text leaves unwritten."""
    ones, others = Text(expected).dates, Text(computed, day_first=True).dates
    if len(ones) != 1 or len(others) != 1:
        return False
    return any(
        (ones[0].month, ones[0].day, ones[0].seconds) == (other.month, other.day, other.seconds)
        and ones[0].year in (None, other.year)
        for other in (others[0], Text(computed).dates[0])
    )
