"""Answers questions on collections: reads a few small contexts for each, and chooses among their answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .answering import Answerer, Prediction, present, without_answer
from .decoding import Candidate, answer_key
from .limits import MAX_CONTEXT_CHARACTERS, InputError
from .program_operations import find_operation
from .retrieval import Collection
from .retrieval_contexts import Context
from .retrieval_search import Search
from .retrieval_sets import rest_of_set
from .text_passage import Place

# An answer's score is multiplied by the strength of its place, to this power.
_STRENGTH_POWER = 2
# Of a reading in company, where one of the documents alone would have served.
_CROWDED = 0.8


@dataclass
class Finding:
    """An answer on one context. `is_first` says that it was the best there."""

    candidate: Candidate
    context: Context
    score: float
    is_first: bool
    obstacle: str = ""

    @property
    def places(self) -> list[Place]:
        result = self.candidate.result
        items = [item for operand in self.candidate.program.operands for item in operand.items]
        places = (result.place, *result.evidence, *items)
        return [place for place in places if place and place.source == "context"]

    @property
    def pieces(self) -> set[int]:
        return {self.context.piece_at(place.start) for place in self.places}

    @property
    def is_on_a_set(self) -> bool:
        program = self.candidate.program
        operation = find_operation(program.operation)
        return (
            operation.quotes in ("tagged_spans", "tally")
            or any(slot.is_set for slot in operation.slots)
            or any(operand.pick != "direct" for operand in program.operands)
        )

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Any answer or reasoned refusal beats "no answer", and one with evidence beats a count of 0."""
        result = self.candidate.result
        tells = result.type != "none" or result.is_refusal
        return tells, tells and (result.is_refusal or bool(result.evidence)), self.score


@dataclass
class Inquiry:
    """One question's progress: what is still to be read, and what has been found."""

    index: int
    search: Search
    unread: list[Context]
    findings: list[Finding] = field(default_factory=list)
    has_read_further: bool = False

    @property
    def best(self) -> Finding:
        return max((each for each in self.findings if each.is_first), key=lambda each: each.rank)

    def missing(self, finding: Finding) -> set[int]:
        return rest_of_set(self.search, finding.context, finding.pieces) if finding.is_on_a_set else set()


class CollectionAnswerer:
    """Answers one call's questions. Its results cite documents."""

    def __init__(self, answerer: Answerer, top_k: int, batch_size: int, day_first: bool | None) -> None:
        self.answerer, self.top_k, self.batch_size, self.day_first = answerer, top_k, batch_size, day_first

    def answer(self, asked: Sequence[tuple[int, str, Collection]]) -> list[list[Prediction]]:
        """The best answers to each question on its collection. An error names the question's index."""
        answers = []
        # A search holds arrays as long as its collection, so few are open at once.
        for first in range(0, len(asked), self.batch_size):
            inquiries = []
            for index, question, collection in asked[first : first + self.batch_size]:
                search = Search(collection, question)
                inquiries.append(Inquiry(index, search, search.first_contexts()))
            while unfinished := [inquiry for inquiry in inquiries if inquiry.unread]:
                self._read(unfinished)
                for inquiry in unfinished:
                    self._plan(inquiry)
            answers += [self._ranked(inquiry) for inquiry in inquiries]
        return answers

    def _read(self, inquiries: list[Inquiry]) -> None:
        readings = [(inquiry, context) for inquiry in inquiries for context in inquiry.unread]
        pairs = [(inquiry.search.question, context.text) for inquiry, context in readings]
        try:
            found = self.answerer.candidates(pairs, self.top_k, self.batch_size, day_first=self.day_first)
        except InputError as error:
            raise InputError(readings[error.index][0].index, error.reason) from error
        for (inquiry, context), candidates in zip(readings, found, strict=True):
            inquiry.unread = []
            for rank, (candidate, score) in enumerate(candidates):
                finding = Finding(candidate, context, score, is_first=not rank)
                finding.score *= _relevance(inquiry.search, finding)
                finding.obstacle = self._misreading(finding)
                inquiry.findings.append(finding)

    def _plan(self, inquiry: Inquiry) -> None:
        best = inquiry.best
        if not best.rank[1] and not inquiry.has_read_further:
            inquiry.has_read_further, inquiry.unread = True, inquiry.search.further_contexts()
        if inquiry.unread or not (missing := inquiry.missing(best)):
            return
        context = Context(inquiry.search.collection, best.context.chosen | missing)
        inquiry.has_read_further = True
        if reason := self._too_large(context):
            best.obstacle = (
                f"the answer needs every row or item of a set that is too large to read at once: {reason}"
            )
        else:
            inquiry.unread, inquiry.findings = [context], []

    def _too_large(self, context: Context) -> str:
        try:
            if len(context.text) > MAX_CONTEXT_CHARACTERS // 16:  # Nothing shorter can pass a limit.
                self.answerer.processor.passage(context.text, self.day_first)
        except ValueError as error:
            return str(error).replace("the context", "it", 1)
        return ""

    def _misreading(self, finding: Finding) -> str:
        return ""

    def _ranked(self, inquiry: Inquiry) -> list[Prediction]:
        best = inquiry.best
        ranked = {answer_key(best.candidate.result): best}
        for finding in sorted(inquiry.findings, key=lambda each: each.rank, reverse=True):
            key = answer_key(finding.candidate.result)
            is_wanted = len(ranked) < self.top_k and key not in ranked and not finding.obstacle
            if is_wanted and not inquiry.missing(finding):
                ceiling = min(each.score for each in ranked.values())
                ranked[key] = replace(finding, score=min(finding.score, ceiling))
        return [_cited(finding, inquiry.search.question) for finding in ranked.values()]


def _relevance(search: Search, finding: Finding) -> float:
    """How far the place of an answer is to be believed, from 0 to 1."""
    pieces = finding.pieces & finding.context.chosen or finding.context.chosen
    relevance = max(map(search.strength, pieces)) ** _STRENGTH_POWER
    held = [hit for hit in search.hits if all(number in hit.pieces for number in pieces)]
    is_crowded = held and not any(finding.context.chosen <= set(hit.pieces) for hit in held)
    return relevance * _CROWDED if is_crowded and not finding.is_on_a_set else relevance


def _cited(finding: Finding, question: str) -> Prediction:
    """A result whose offsets are in the documents."""
    context, collection, place = finding.context, finding.context.collection, finding.candidate.result.place
    answer = present(finding.candidate, finding.score, question, context.text) | {"document": None}
    if finding.obstacle:
        return without_answer(answer, finding.obstacle) | {"score": 0.0}

    def cite(place: Place) -> list[dict[str, Any]]:
        return [
            {
                "text": collection.texts[document][start:end],
                "source": "context",
                "start": start,
                "end": end,
                "document": collection.ids[document],
            }
            for document, start, end in context.locate(place)
        ]

    cited = cite(place) if place else []
    answer |= {key: cited[0][key] if len(cited) == 1 else None for key in ("start", "end", "document")}
    answer["evidence"] = [
        each
        for item, at in zip(answer["evidence"], finding.candidate.result.evidence, strict=True)
        for each in (cite(at) if at.source == "context" else [item])
    ]
    return answer
