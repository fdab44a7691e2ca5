"""Read rows in the layouts of the Hub's `ucinlp/drop` and `rajpurkar/squad`.

DROP's train split holds one exact answer per question. Its validation split leaves out each question's first
answer and joins the validators' answers without boundaries, so those can only be guessed at.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from .fields import field, strings, text_field
from .records import Answer, Passage, Question

# An exact answer rarely names one span twice; validators who agree do so in most rows.
_MAX_SHARE_OF_REPEATS = 0.05


def is_drop_row(row: Mapping[str, Any]) -> bool:
    return "answers_spans" in row


def is_squad_row(row: Mapping[str, Any]) -> bool:
    return "answer" not in row and isinstance(row.get("answers"), Mapping) and "text" in row["answers"]


def passages_from_hub_rows(rows: Iterable[Mapping[str, Any]], flattened: bool | None = None) -> list[Passage]:
    """Group rows by passage. Unless `flattened` says so, the rows show whether their answers are."""
    rows = list(rows)
    if rows and is_squad_row(rows[0]):
        return _squad_passages(rows)
    if flattened is None:
        flattened = rows_are_flattened(rows)
    grouped: dict[tuple[str, str], list[Question]] = {}
    for index, row in enumerate(rows, 1):
        where = f"row {index}"
        values = _typed_values(row, where)
        question = Question(
            field(row, "query_id", str, where),
            text_field(row, "question", where),
            _guess_answers(values) if flattened else _exact_answers(values),
        )
        key = field(row, "section_id", str, where), text_field(row, "passage", where)
        grouped.setdefault(key, []).append(question)
    return [Passage(name, context, tuple(questions)) for (name, context), questions in grouped.items()]


def _squad_passages(rows: Iterable[Mapping[str, Any]]) -> list[Passage]:
    """A row's texts are alternatives, and a row with none has no answer."""
    grouped: dict[str, list[Question]] = {}
    for index, row in enumerate(rows, 1):
        where = f"row {index}"
        texts = strings(field(row, "answers", Mapping, where), "text", where)
        answers = tuple(_span_answer([text]) for text in dict.fromkeys(texts) if text.strip())
        name = str(field(row, "id", (str, int), where, f"question-{index}"))
        question = Question(
            name, text_field(row, "question", where), answers if texts else (Answer((), "none"),)
        )
        grouped.setdefault(text_field(row, "context", where), []).append(question)
    return [
        Passage(f"passage-{index}", context, tuple(questions))
        for index, (context, questions) in enumerate(grouped.items(), 1)
    ]


def rows_are_flattened(rows: Iterable[Mapping[str, Any]]) -> bool:
    """Whether the rows hold several people's answers run together."""
    count = repeats = 0
    for count, row in enumerate(rows, 1):
        values = _typed_values(row, f"row {count}")
        if len(values) > 1 and any(kind != "span" for _, kind in values):
            return True
        repeats += len(set(values)) < len(values)
    return repeats > _MAX_SHARE_OF_REPEATS * count


def _typed_values(row: Mapping[str, Any], where: str) -> list[tuple[str, str]]:
    answers = field(row, "answers_spans", Mapping, where, default={})
    spans, types = strings(answers, "spans", where), strings(answers, "types", where)
    if len(spans) != len(types):
        raise ValueError(f"{where} has {len(spans)} spans but {len(types)} types")
    if unknown := set(types) - {"span", "number", "date"}:
        raise ValueError(f"{where} has the answer type {min(unknown)!r}; expected span, number or date")
    return [(span.strip(), kind) for span, kind in zip(spans, types, strict=True) if span.strip()]


def _span_answer(spans: Sequence[str]) -> Answer:
    return Answer(tuple(spans), "span" if len(spans) == 1 else "spans")


def _exact_answers(values: list[tuple[str, str]]) -> tuple[Answer, ...]:
    if len(values) > 1:
        return (_span_answer([span for span, _ in values]),)
    return tuple(Answer((span,), kind) for span, kind in values)


def _guess_answers(values: list[tuple[str, str]]) -> tuple[Answer, ...]:
    """Return the distinct answers, the one that most validators gave first."""
    votes: Counter[Answer] = Counter()
    for kind, run in groupby(values, key=lambda value: value[1]):
        spans = [span for span, _ in run]
        if kind == "span":
            votes.update(_span_answer(group) for group in _split_spans(spans))
        else:
            votes.update(Answer((span,), kind) for span in spans)
    return tuple(answer for answer, _ in votes.most_common())


def _split_spans(spans: list[str]) -> list[list[str]]:
    """Start a new answer wherever a span says again what the current answer already holds."""
    groups: list[list[str]] = []
    for span in spans:
        if groups and not any(_restates(span, other) for other in groups[-1]):
            groups[-1].append(span)
        else:
            groups.append([span])
    singles = [[span] for span in spans]
    if len(groups) == 1 and len(spans) == 2:  # One answer of two spans, or two people who disagree.
        return groups + singles
    alone = sum(len(group) == 1 for group in groups)
    return singles if 2 * alone >= len(groups) else groups


def _restates(first: str, second: str) -> bool:
    words, other_words = set(first.lower().split()), set(second.lower().split())
    return words <= other_words or other_words <= words
