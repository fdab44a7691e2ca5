"""Varies passages and questions, so that a model which meets them often cannot answer from memory."""

import contextlib
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.program_calendar import MONTHS
from modeling_ernie.program_choices import Program
from modeling_ernie.program_errors import ImpossibleProgram
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Place, Text

from .editing import Revision, follow, move_program, recompute

_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_ORDER_WORDS = "first/last first/second earlier/later earliest/latest older/younger"
_SIZE_WORDS = (
    "more/fewer more/less most/fewest larger/smaller bigger/smaller largest/smallest higher/lower "
    "highest/lowest longer/shorter longest/shortest older/younger"
)
_OPPOSITE_WORDS = f"{_ORDER_WORDS} {_SIZE_WORDS}"
_OPPOSITE_PICKS = "largest/smallest earliest/latest first/last"
# "Who had the longest run, A or B" names the comparison and each side's pick with one word.
_IMPLIED_PICKS = {
    "larger": "largest",
    "smaller": "smallest",
    "earlier": "earliest",
    "later": "latest",
    "told_first": "first",
    "told_last": "last",
}
_ORDERINGS = ("earlier", "later", "told_first", "told_last")
# After these, the word belongs to a threshold or names a period: "more than 20", "first half".
_NOT_COMPARING = re.compile(r" (?:than|half|quarter|period|place|down)\b")
_OPPOSITE_OPERATIONS = "larger/smaller earlier/later told_first/told_last more_items/fewer_items"


def _opposites(pairs: str, word: str) -> list[str]:
    split = [pair.split("/") for pair in pairs.split()]
    return [pair[1 - pair.index(word)] for pair in split if word in pair]


class Renamer:
    """Swaps rare names for others. Common ones stay, since "French" must still go with "France"."""

    def __init__(self, contexts: Iterable[str]) -> None:
        counts = Counter(word for context in contexts for word in set(_WORD.findall(context)))
        self.names = sorted(
            word
            for word, count in counts.items()
            if word.istitle() and len(word) > 3 and count < 12 and word.lower() not in counts
            if word not in MONTHS and not word.endswith(("ian", "ish", "ese", "ans", "ic", "ly", "ing", "ed"))
        )  # fmt: skip
        self.known = set(self.names)

    def __call__(self, passage: Passage, rng: random.Random) -> Passage:
        present = sorted(set(_WORD.findall(passage.context)) & self.known)
        # Each new name is used once and is not in the passage, or two people would become one.
        drawn = [name for name in rng.sample(self.names, len(present)) if name not in present]
        new_names = {old.lower(): new for old, new in zip(present, drawn, strict=False) if rng.random() < 0.6}

        def revise(string: str) -> Revision:
            words = (word for word in _WORD.finditer(string) if word[0].lower() in new_names)
            return Revision(string, [(*word.span(), new_names[word[0].lower()]) for word in words])

        context, questions = revise(passage.context), []
        for question in passage.questions:
            answers = tuple(
                replace(gold, spans=tuple(revise(span).string for span in gold.spans))
                for gold in question.answers
            )
            moved = follow(follow(question, "context", context), "question", revise(question.text))
            questions.append(replace(moved, answers=answers))
        return Passage(passage.id, context.string, tuple(questions))


def resample_numbers(passage: Passage, rng: random.Random) -> Passage:
    """Redraws the amounts that no question quotes. Keeps the questions whose answer can be recomputed."""
    old = Text(passage.context)
    quoted = {digits for question in passage.questions for digits in _DIGITS.findall(question.text)}
    redrawn: dict[str, str] = {}
    edits = []
    for found in _DIGITS.finditer(passage.context):
        is_ordinal = passage.context[found.end() : found.end() + 2] in ("st", "nd", "rd", "th")
        if found[0] not in quoted and not is_ordinal and not old.date_at(Place("context", *found.span())):
            edits.append((*found.span(), redrawn.setdefault(found[0], _redraw(found[0], rng))))
    revision = Revision(passage.context, edits)
    new, questions = Text(revision.string), []
    for question in passage.questions:
        with contextlib.suppress(ImpossibleProgram):
            moved = follow(question, "context", revision)
            if (
                question.program
                and moved.program
                and _keeps_owner(question.program, moved.program, question.text, (old, new), revision)
            ):
                questions.append(recompute(moved, new))
    return Passage(passage.id, new.string, tuple(questions))


def _redraw(digits: str, rng: random.Random) -> str:
    """Keeps the size and the zeros, so that shares stay shares and round figures round."""
    first = (
        str(min(9, max(1, int(digits[0]) + rng.randint(-1, 1))))
        if digits[0] != "0" and digits != "100"
        else digits[0]
    )
    return first + re.sub("[1-9]", lambda _: str(rng.randint(1, 9)), digits[1:])


def _keeps_owner(
    before: Program, after: Program, question: str, contexts: tuple[Text, Text], revision: Revision
) -> bool:
    """Only the picked item's owner is labelled, so the pick must stay the same item."""
    if before.operation != "owner":
        return True
    picked = execute(before, contexts[0], Text(question)).anchors[0]
    return revision.move(picked) == execute(after, contexts[1], Text(question)).anchors[0]


def flip_comparison(question: Question, context: Text, rng: random.Random) -> Question:
    """Turns "more" into "fewer", or "first" into "last", where one such word is outside the options."""
    program = question.program
    if not program or not _opposites(_OPPOSITE_OPERATIONS, program.operation):
        return question
    words = [
        word
        for word in _WORD.finditer(question.text)
        if _opposites(_OPPOSITE_WORDS, word[0])
        and not any(span.start <= word.start() < span.end for span in program.spans)
    ]
    if len(words) != 1 or _NOT_COMPARING.match(question.text, words[0].end()):
        return question
    opposites = _opposites(_ORDER_WORDS if program.operation in _ORDERINGS else _SIZE_WORDS, words[0][0])
    operands = list(program.operands)
    for slot, (operand, option) in enumerate(zip(program.operands, program.spans, strict=True)):
        option_words = _WORD.findall(question.text[option.start : option.end])
        if operand.pick == "direct" or any(_opposites(_OPPOSITE_WORDS, word) for word in option_words):
            continue
        if operand.pick != _IMPLIED_PICKS.get(program.operation):
            return question
        operands[slot] = replace(operand, pick=_opposites(_OPPOSITE_PICKS, operand.pick)[0])
        # "Second" is the last of two options, but not the last of a side's own items.
        opposites = [word for word in opposites if word != "second"]
    if not opposites:
        return question
    operation = _opposites(_OPPOSITE_OPERATIONS, program.operation)[0]
    flipped = replace(question, program=replace(program, operation=operation, operands=tuple(operands)))
    revision = Revision(question.text, [(*words[0].span(), rng.choice(opposites))])
    try:
        return recompute(follow(flipped, "question", revision), context)
    except ImpossibleProgram:
        return question


def swap_options(question: Question) -> Question:
    """Turns "A or B" into "B or A"."""
    program = question.program
    if not program or not _opposites(_OPPOSITE_OPERATIONS, program.operation):
        return question
    (one, other), text = program.spans, question.text
    if (
        one.end > other.start
        or any(item.source == "question" for operand in program.operands for item in operand.items)
        or program.bounds
    ):
        return question
    revision = Revision(
        text,
        [
            (one.start, one.end, text[other.start : other.end]),
            (other.start, other.end, text[one.start : one.end]),
        ],
    )
    moved = move_program(program, "question", revision.move)
    operands = tuple(
        replace(operand, cue=span) for operand, span in zip(moved.operands[::-1], moved.spans, strict=True)
    )
    return replace(question, text=revision.string, program=replace(moved, operands=operands))


def unanswerable(question: Question) -> Question:
    return Question(question.id, question.text, (Answer((), "none"),), Program("none"))


def interleave(passages: Sequence[Passage], rng: random.Random) -> Passage:
    """One long passage from several on different subjects, each put around or within the others.

    A question is dropped if its new neighbours change its answer, as a caption or a year of theirs can.
    """
    context, questions = "", list[Question]()
    for passage in passages:
        breaks = [0, *(found.end() for found in re.finditer(r"(?<=[a-z]{3}\.) +(?=[A-Z])", context))]
        has_layout = "\n" in context + passage.context
        place = rng.choice(breaks) if rng.random() < 0.5 and not has_layout else rng.choice([0, len(context)])
        before, after = ("\n\n" * bool(place), "\n\n") if has_layout else ("", " ")
        outer, inner = (
            Revision(context, [(place, place, before + passage.context + after)]),
            Revision("", [(0, 0, context[:place] + before)]),
        )
        questions = [follow(question, "context", outer) for question in questions]
        questions += [follow(question, "context", inner) for question in passage.questions]
        context = outer.string
    alone = [answer for passage in passages for answer in _executed(passage.questions, passage.context)]
    pairs = zip(questions, alone, _executed(questions, context), strict=True)
    kept = tuple(question for question, old, new in pairs if old == new)
    return Passage("+".join(passage.id for passage in passages), context, kept)


def _executed(questions: Sequence[Question], context: str) -> list[tuple[str, ...] | None]:
    """What each question's program answers, or None where it has no program or no answer."""
    text = Text(context)
    answers: list[tuple[str, ...] | None] = [None] * len(questions)
    for index, question in enumerate(questions):
        if question.program:
            with contextlib.suppress(ImpossibleProgram):
                answers[index] = execute(question.program, text, Text(question.text)).spans
    return answers
