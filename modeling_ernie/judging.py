"""Brings the two looks together: what to re-read, which answers then compete, and the clues to each."""

import math
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .decoding import Candidate, Decoder, answer_key
from .program_choices import Operand, Program
from .program_operations import find_operation
from .program_results import Result
from .rereading import NO_EVIDENCE, Rereading, Verdict
from .text_dates import Date
from .text_excerpts import EXCERPT_TOKENS, CharacterRange
from .text_groups import cell_of
from .text_numbers import Number
from .text_passage import Place, Text
from .text_wording import are_one_figure

_FROM_FIRST_LOOK, _FROM_SECOND_LOOK = 4, 2
# The first look is trusted from here on. On held-out questions, a second look mends no other family.
_SURE_BY_FAMILY = {"span": 0.95, "value": 0.9, "count": 0.5, "list": 0.3} | dict.fromkeys(
    ("none", "refusal", "verdict"), math.inf
)
_FAMILY_OF_HEAD = {
    "passage_span": "span", "question_span": "option", "options": "option", "tagged_spans": "list",
    "owners": "list", "owner": "owner", "evidence": "verdict", "tally": "count",
}  # fmt: skip
_VERDICTS = {(): Verdict.UNANSWERABLE, ("yes",): Verdict.YES, ("no",): Verdict.NO}
_LEAST_LIKELY = 0.02
_NONE_WEIGHT, _PART_WEIGHT = 0.3, 0.5
_WORD = re.compile(r"\w+(?:\.\w+)*")
# Log-probabilities are cut off here and divided by this, to lie near the other clues' range.
_LOG_FLOOR, _LOG_UNIT = -10.0, 4.0


@dataclass
class Contender:
    candidate: Candidate
    clues: dict[str, float]


def family(candidate: Candidate) -> str:
    program, result = candidate.program, candidate.result
    operation = find_operation(program.operation)
    if result.type == "none":
        return "refusal" if result.is_refusal else "none"
    if operation.quotes or operation.gives in ("quotes", "truth"):
        return _FAMILY_OF_HEAD.get(operation.quotes) or ("test" if operation.gives == "truth" else "list")
    if result.place and program.operands[0].pick == "direct":
        return "value"
    return "count" if all(slot.kind == "word" for slot in operation.slots) else "calculation"


def ranking(families: Sequence[str], chances: Sequence[float]) -> list[int]:
    """Indices, best first. `none` must beat a span clearly: a doubtful quotation is checked at a glance."""
    order = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)
    leaders = [families[index] for index in order[:2]]
    if leaders == ["none", "span"] and chances[order[1]] > _NONE_WEIGHT * chances[order[0]]:
        order[:2] = order[1], order[0]
    return order


def with_whole_figure_first(ranked: list[Candidate], passage: Text) -> list[Candidate]:
    """The 3 of "3 to 5 days" must beat the whole clearly too: alone it misleads, and the whole holds it."""
    best = ranked[0]
    if family(best) != "value":
        return ranked
    for index, rival in enumerate(ranked):
        is_close = rival.probability > _PART_WEIGHT * best.probability
        if is_close and _is_whole_of(rival.result, best.result, passage):
            return [rival, *ranked[:index], *ranked[index + 1 :]]
    return ranked


def _is_whole_of(span: Result, value: Result, passage: Text) -> bool:
    whole, part = span.place, value.place
    if span.type != "span" or not (whole and part and whole.start <= part.start and part.end <= whole.end):
        return False
    values: Sequence[Number | Date] = passage.numbers if value.type == "number" else passage.dates
    parts = [each for each in values if whole.start < each.end and each.start < whole.end]
    return len(parts) > 1 and all(are_one_figure(passage.layout.plain, *pair) for pair in pairwise(parts))


def places_to_reread(decoder: Decoder) -> list[CharacterRange] | None:
    """The evidence of the likeliest answers, unless the first look is sure."""
    best = decoder.best(1)[0]
    kind = family(best)
    # With no rival in the text, the first look is sure of a near miss too. Such a text is cheap to re-read.
    is_short_look_up = kind in ("span", "value") and len(decoder.passage) <= EXCERPT_TOKENS
    sure = max(_SURE_BY_FAMILY.get(kind, 0), decoder.chances.get("none", 0.0))
    if best.probability >= sure and not is_short_look_up:
        return None
    places = [place for each in _first_look(decoder) for place in (each.result.place, *each.result.evidence)]
    places += [span for _, span in decoder.spans.in_passage]
    return list(dict.fromkeys(_ranges(places)))


def contenders(decoder: Decoder, rereading: Rereading | None) -> list[Contender]:
    found = {answer_key(candidate.result): candidate for candidate in _first_look(decoder)}
    for candidate in _further(decoder, rereading):
        found.setdefault(answer_key(candidate.result), candidate)
    rivals = [(rival, _words(rival)) for rival in _first_look(decoder)]
    return [
        Contender(
            each, _first_clues(each, rivals, decoder) | (_second_clues(each, rereading) if rereading else {})
        )
        for each in found.values()
    ]


def _first_look(decoder: Decoder) -> list[Candidate]:
    return decoder.candidates[:_FROM_FIRST_LOOK] or decoder.best(1)


def _further(decoder: Decoder, rereading: Rereading | None) -> Iterator[Candidate]:
    """What the second look proposes, with the probability that the first gave it."""
    if rereading is None:
        return
    yield decoder.candidate(decoder.chances.get("none", 0.0), Program("none"))
    shown = [each.result.place for each in _first_look(decoder)]
    for name, verdict in (("yes", Verdict.YES), ("no", Verdict.NO)):
        if rereading.verdict[verdict] > math.log(_LEAST_LIKELY):
            evidence = (decoder.spans.in_passage[0][1],)
            yield decoder.candidate(decoder.chances.get(name, 0.0), Program(name, spans=evidence))
    for log_prob, start, end in rereading.best_spans(_FROM_SECOND_LOOK):
        if log_prob > math.log(_LEAST_LIKELY) and (place := Place("context", start, end)) not in shown:
            yield from decoder.executed(0.0, _reading(place, decoder))


def _reading(place: Place, decoder: Decoder) -> Program:
    """A span that is just a number means that number, with the scale that its table gives it."""
    number = decoder.passage.text.number_at(place)
    is_number = number and (number.start, number.end) == (place.start, place.end)
    return Program("number", (Operand((place,)),)) if is_number else Program("span", spans=(place,))


def _ranges(places: Sequence[Place | None]) -> list[CharacterRange]:
    return [(place.start, place.end) for place in places if place and place.source == "context"]


def _scaled(log_prob: float) -> float:
    return max(log_prob, _LOG_FLOOR) / _LOG_UNIT


def _log(probability: float) -> float:
    return _scaled(math.log(probability + 1e-9))


def _words(candidate: Candidate) -> set[str]:
    return set(_WORD.findall(" ".join(candidate.result.spans).lower()))


def _first_clues(
    candidate: Candidate, rivals: list[tuple[Candidate, set[str]]], decoder: Decoder
) -> dict[str, Any]:
    """`rivals` are the first look's answers, best first, each with its words."""
    best, words, result = rivals[0][0], _words(candidate), candidate.result
    return {
        family(candidate): 1,
        "probability": candidate.probability,
        "log_probability": _log(candidate.probability),
        "log_operation": _log(decoder.chances.get(candidate.program.operation, 0.0)),
        "log_best": _log(best.probability),
        "is_best": answer_key(result) == answer_key(best.result),
        "log_none": _log(decoder.chances.get("none", 0.0)),
        "agreement": sum(
            rival.probability * 2 * len(words & theirs) / max(1, len(words) + len(theirs))
            for rival, theirs in rivals
        ),
        "words": math.log1p(len(words)),
        "evidence": math.log1p(len(result.evidence)),
        "has_layout": len(decoder.passage.text.layout.blocks) > 1,
        "in_table": any(cell_of(decoder.passage.text, place) for place in result.evidence[:1]),
    } | _shape_clues(candidate, words, decoder.question.text)


def _shape_clues(candidate: Candidate, words: set[str], question: Text) -> dict[str, Any]:
    """Signs of a wrong program: an answer that repeats the question, or leaves one of its values unused."""
    program, result = candidate.program, candidate.result
    used = [place for place in result.evidence if place.source == "question"]
    unused = [
        number
        for number in question.numbers
        if not any(place.start < number.end and number.start < place.end for place in used)
        and not question.date_at(Place("question", number.start, number.end))
    ]
    slots = find_operation(program.operation).slots
    return {
        "operands": len(slots) / 2,
        "spans": math.log1p(len(result.spans)),
        "echo": len(words & set(_WORD.findall(question.lowered))) / max(1, len(words)),
        "unused_values": min(len(unused), 2),
        "is_zero": result.spans == ("0",),
        "is_lone_member": any(
            len(operand.items) == 1 and (slot.is_set or operand.pick != "direct")
            for slot, operand in zip(slots, program.operands, strict=False)
        ),
    }


def _second_clues(candidate: Candidate, rereading: Rereading) -> dict[str, Any]:
    result, evidence = candidate.result, _ranges(candidate.result.evidence)
    is_verdict = family(candidate) in ("none", "verdict")
    verdict = rereading.verdict[_VERDICTS[result.spans] if is_verdict else Verdict.ANSWERABLE]
    logits = [logit for place in evidence if (logit := rereading.evidence_logit(*place)) is not None]
    clues = {
        "is_reread": 1,
        "verdict_chance": math.exp(verdict),
        "log_verdict": _scaled(verdict),
        "log_unanswerable": _scaled(rereading.verdict[Verdict.UNANSWERABLE]),
        "log_null": _scaled(rereading.null),
        "log_best_span": _scaled(rereading.best_log_prob),
        "mean_evidence": statistics.fmean(logits or [0.0]) / _LOG_UNIT,
        "least_evidence": max(min(logits or [0.0]), NO_EVIDENCE) / _LOG_UNIT,
        "missed_evidence": rereading.missed_evidence(evidence) / _LOG_UNIT,
    }
    for place in _ranges([result.place]):
        if (log_prob := rereading.span_log_prob(*place)) is not None:
            clues |= {"is_read": 1, "log_span": _scaled(log_prob), "overlap": rereading.overlap(*place)}
    return clues
