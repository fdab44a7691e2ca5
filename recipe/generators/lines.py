"""Pieces of the label notation that converters and generators share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Question
from modeling_ernie.text_passage import Place, Text
from modeling_ernie.text_units import unit_named

from .wording import at

YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")
_AROUND_A_VALUE = " $£€%().*"


def unmarked(question: str) -> str:
    """The question without the characters that the notation reserves."""
    return " ".join(re.sub(r"[{}\[\]|]", " ", question).split())


def value_kind(context: Text, place: Place) -> str:
    """`date` or `number` where the place holds that value and nothing else, otherwise `span`."""
    plain, number = context.layout.plain, context.number_at(place)
    is_count = (
        number and plain[place.start : place.end].isdigit() and not YEAR.fullmatch(context.quote(place))
    )
    for kind, value in (("date", None if is_count else context.date_at(place)), ("number", number)):
        rest = plain[place.start : value.start] + plain[value.end : place.end] if value else ""
        rest = rest.strip(_AROUND_A_VALUE)
        if value and (not rest or (kind == "number" and number and number.unit and unit_named(rest))):
            is_ordinal = kind == "number" and re.search(r"\d(?:st|nd|rd|th)\b", context.quote(place))
            return "span" if is_ordinal else kind
    return "span"


def look_up(context: Text, place: Place) -> str:
    """The program that reads what stands at a place."""
    kind = value_kind(context, place)
    return f"span | = {at(place)}" if kind == "span" else f"{kind} | {at(place)}"


def first_verified(lines: Iterable[str], context: Text) -> Question | None:
    for line in lines:
        try:
            return parse_question(line, context)
        except ValueError:
            continue
    return None


def find_words(words: str, question: str) -> Place | None:
    """Where the question has these words, whatever their case."""
    found = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", question, re.IGNORECASE) if words else None
    return Place("question", *found.span()) if found else None


def with_cues(question: Question, cues: Mapping[Place, Place | None]) -> Question:
    """Gives each operand the cue of its first item, if every operand has one of its own."""
    assert question.program
    operands = question.program.operands
    found = [cues.get(operand.items[0]) if operand.items else None for operand in operands]
    if None in found or len(set(found)) < len(found):
        return question
    cued = tuple(replace(operand, cue=cue) for operand, cue in zip(operands, found, strict=True))
    return replace(question, program=replace(question.program, operands=cued))


def braced(question: str, places: Iterable[Place]) -> str:
    for place in sorted(places, reverse=True):
        question = f"{question[: place.start]}{{{question[place.start : place.end]}}}{question[place.end :]}"
    return question
