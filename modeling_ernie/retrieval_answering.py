"""Answers questions on collections: reads a few small contexts for each, and chooses among their answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any

from .answering import Answerer, Prediction, present
from .decoding import Candidate, answer_key
from .limits import MAX_CONTEXT_NUMBERS, InputError
from .program_choices import Program
from .program_errors import ImpossibleProgram
from .program_executor import execute
from .program_operations import find_operation
from .program_results import Result
from .retrieval import Collection
from .retrieval_contexts import Context
from .retrieval_search import Search
from .retrieval_sets import rest_of_set
from .text_passage import Place, Text

Scored = list[tuple[Candidate, float]]
# A search holds arrays as long as its collection, so only so many are open at once.
_OPEN_SEARCHES, _OPEN_PIECES = 256, 4_000_000
_SURE = 0.8  # The chance that is hoped for from a context yet to be read.
_ENOUGH_PLACES, _UNSURE = 3, 0.2  # More places are read only while the best score is under this.
_GUESS = 0.05  # A lower score, from a weaker place, does not beat "no answer".
_SHORT_DATE = re.compile(r"(?<![\d/.-])\d\d?(?:/\d|[.-]\d\d?[.-]\d)")


@dataclass
class Finding:
    """An answer on one context, with its `chance` there. Only a context's first can be the best."""

    candidate: Candidate
    context: Context
    chance: float
    is_first: bool
    relevance: float = 1.0  # How far its place is to be believed, from 0 to 1.

    @property
    def score(self) -> float:
        return self.chance * self.relevance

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
    def tells(self) -> bool:
        """Whether it answers, or refuses with a reason. Only the best place may guess, or count 0."""
        result = self.candidate.result
        is_founded = self.relevance == 1 or (bool(result.evidence) and self.score >= _GUESS)
        return result.is_refusal or (result.type != "none" and is_founded)

    @property
    def rank(self) -> tuple[bool, float]:
        return self.tells, self.score


class Inquiry:
    """One question's progress: what is to be read next, and what has been found."""

    def __init__(self, index: int, search: Search) -> None:
        self.index, self.search = index, search
        self.findings: list[Finding] = []
        self.unread = [Context(search.collection, search.hits[0].pieces)]
        self.waiting = search.hits[1:]
        self.may_join = True
        self.is_decided = False
        self.settled_relevance: float | None = None  # Once only the rest of a set is being read.
        self._discount = 1.0

    @property
    def best(self) -> Finding:
        return max((each for each in self.findings if each.is_first), key=lambda each: each.rank)

    def add(self, context: Context, found: Scored) -> None:
        earlier, discount = list(self.findings), self._discount
        for rank, (candidate, chance) in enumerate(found):
            finding = Finding(candidate, context, chance, is_first=not rank and not self.is_decided)
            self.findings.append(finding)
            if self.settled_relevance is not None:
                finding.relevance = self.settled_relevance
                continue
            relevance, is_combined = self.search.relevance(context, finding.pieces)
            finding.relevance = relevance * discount
            if is_combined and finding.is_first:
                # So far as an answer from several places is right, none of them could answer on its own.
                self._discount = 1 - finding.score
                for partial in earlier:
                    partial.relevance *= self._discount

    def take_rival(self) -> list[Context]:
        """The next context whose answer may well beat the best so far, if there is one."""
        search, best = self.search, self.best
        to_beat = best.score if best.tells else 0.0
        may_go_on = to_beat < _UNSURE or len(search.hits) - len(self.waiting) < _ENOUGH_PLACES
        # A weak place counts twice against itself: it seldom answers, and is discounted if it does.
        if self.waiting and may_go_on and _SURE * self.waiting[0].relevance ** 2 >= to_beat:
            return [Context(search.collection, self.waiting.pop(0).pieces)]
        if self.may_join and search.joined:
            self.may_join, most = False, _SURE * search.joined_relevance
            if most >= to_beat * (1 - most):
                return [Context(search.collection, chain(*search.joined))]
        return []

    def restart(self, findings: list[Finding], unread: list[Context]) -> None:
        """Gives up every place but the best, whose set is to be completed."""
        self.settled_relevance = self.best.relevance
        self.findings, self.unread, self.waiting, self.may_join = findings, unread, [], False

    def missing(self, finding: Finding) -> set[int]:
        if refused := finding.candidate.refused:  # A row that passes the limit may be yet to be read.
            finding = replace(finding, candidate=replace(finding.candidate, program=refused))
        return rest_of_set(self.search, finding.context, finding.pieces) if finding.is_on_a_set else set()


class CollectionAnswerer:
    """Answers one call's questions. Its results cite documents."""

    def __init__(self, answerer: Answerer, top_k: int, batch_size: int, day_first: bool | None) -> None:
        self.answerer, self.top_k, self.batch_size, self.day_first = answerer, top_k, batch_size, day_first

    def answer(self, asked: Sequence[tuple[int, str, Collection]]) -> list[list[Prediction]]:
        """The best answers to each question on its collection. An error names the question's index."""
        answers = []
        largest = max((len(collection.pieces) for _, _, collection in asked), default=1)
        step = max(1, min(_OPEN_SEARCHES, _OPEN_PIECES // largest))
        for first in range(0, len(asked), step):
            inquiries = [
                Inquiry(index, Search(collection, question))
                for index, question, collection in asked[first : first + step]
            ]
            while unfinished := [inquiry for inquiry in inquiries if inquiry.unread]:
                self._read(unfinished)
                for inquiry in unfinished:
                    self._plan(inquiry)
            if self.top_k > 1:
                self._read_runners_up(inquiries)
            answers += [self._ranked(inquiry) for inquiry in inquiries]
        return answers

    def _read(self, inquiries: list[Inquiry]) -> None:
        readings: dict[bool | None, list[tuple[Inquiry, Context]]] = {}
        for inquiry in inquiries:
            for context in inquiry.unread:
                readings.setdefault(self._day_order(context), []).append((inquiry, context))
            inquiry.unread = []
        for day_first, batch in readings.items():
            pairs = [(inquiry.search.question, context.text) for inquiry, context in batch]
            try:
                found = self.answerer.candidates(pairs, self.top_k, self.batch_size, day_first=day_first)
            except InputError as error:
                raise InputError(batch[error.index][0].index, error.reason) from error
            for (inquiry, context), candidates in zip(batch, found, strict=True):
                inquiry.add(context, self._read_apart(candidates, context, inquiry.search.question))

    def _read_runners_up(self, inquiries: list[Inquiry]) -> None:
        """The weaker places may supply further answers, but the best does not depend on `top_k`."""
        for inquiry in inquiries:
            hits, inquiry.is_decided = inquiry.waiting[: self.top_k - 1], True
            inquiry.unread = [Context(inquiry.search.collection, hit.pieces) for hit in hits]
        self._read(inquiries)

    def _day_order(self, context: Context) -> bool | None:
        if self.day_first is not None or not _SHORT_DATE.search(context.text):
            return self.day_first
        return context.day_first()

    def _read_apart(self, found: Scored, context: Context, question: str) -> Scored:
        """Runs the programs again, on the values that each document gives on its own."""
        if len(context.sources) == 1 or not any(candidate.program.operands for candidate, _ in found):
            return found
        texts = context.read_apart(self.day_first), Text(question, self._day_order(context))
        return [(_executed_again(candidate, *texts), score) for candidate, score in found]

    def _plan(self, inquiry: Inquiry) -> None:
        best, inquiry.unread = inquiry.best, inquiry.take_rival()
        if inquiry.unread or not (missing := inquiry.missing(best)):
            return
        context = Context(inquiry.search.collection, best.context.chosen | missing)
        try:
            if len(context.text) > MAX_CONTEXT_NUMBERS:  # Nothing shorter can pass a limit.
                self.answerer.processor.passage(context.text)
        except ValueError as error:
            reason = str(error).removeprefix("the context ")
            refusal = _refusal(f"the answer needs a whole table, list or series, and that {reason}")
            inquiry.restart([Finding(refusal, best.context, best.chance, True, best.relevance)], [])
        else:
            inquiry.restart([], [context])

    def _ranked(self, inquiry: Inquiry) -> list[Prediction]:
        best = inquiry.best
        ranked = {answer_key(best.candidate.result): best}
        for finding in sorted(inquiry.findings, key=lambda each: each.rank, reverse=True):
            key = answer_key(finding.candidate.result)
            if len(ranked) < self.top_k and key not in ranked and not inquiry.missing(finding):
                ranked[key] = finding
        scores = accumulate((finding.score for finding in ranked.values()), min)
        return [_cited(*pair, inquiry.search.question) for pair in zip(ranked.values(), scores, strict=True)]


def _refusal(reason: str) -> Candidate:
    return Candidate(0.0, Program("none"), Result((), "none", reason, is_refusal=True))


def _executed_again(candidate: Candidate, context: Text, question: Text) -> Candidate:
    if not candidate.program.operands:
        return candidate
    try:
        return replace(candidate, result=execute(candidate.program, context, question))
    except ImpossibleProgram as error:
        return _refusal(str(error))


def _cited(finding: Finding, score: float, question: str) -> Prediction:
    """A result whose offsets are in the documents."""
    context, collection, place = finding.context, finding.context.collection, finding.candidate.result.place
    answer = present(finding.candidate, score, question, context.text)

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
