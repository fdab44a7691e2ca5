"""Lists the training questions that have no derivation, each with the reason."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..data.records import Passage, Question

_QUOTED_CONTEXT = 80
_REASONS = {
    "number": "no operation on the context's numbers, dates or items gives this number",
    "date": "this date is not in the context, and no period there leads to it",
    "time": "this time is not in the context, and no period there leads to it",
    "boolean": "this model cannot answer yes or no",
    "none": "this model cannot say that there is no answer",
    "span": "the answer is in neither the context nor the question, word for word",
    "spans": "not every answer is in the context, word for word and apart from the others",
}


def not_learnt(passages: Sequence[Passage], derivations: Sequence[Sequence[int]]) -> Iterator[dict[str, Any]]:
    """`derivations` has each passage's count of derivations per question."""
    for passage, counts in zip(passages, derivations, strict=True):
        for question, count in zip(passage.questions, counts, strict=True):
            if not count:
                yield {
                    "id": question.id,
                    "question": question.text,
                    "answer": question.answers[0].spans if question.answers else None,
                    "reason": _reason(question),
                    "context_start": passage.context[:_QUOTED_CONTEXT],
                }


def _reason(question: Question) -> str:
    if question.program:
        return f"the model cannot express its program, {question.program.operation}"
    return _REASONS[question.answers[0].type] if question.answers else "the answer is blank"
