"""A request in Hugging Face's question-answering format, as the server and `handler.py` take it."""

from collections.abc import Callable, Collection
from typing import Any

from .limits import check_size, check_text

MAX_QUESTIONS = 10_000
MAX_TOP_K = 100
# Each parameter's JSON type. `batch_size` and `num_workers` are not a client's to choose.
PARAMETERS = {
    "top_k": "integer",
    "min_score": "number",
    "day_first": "boolean",
    "handle_impossible_answer": "boolean",
    "max_answer_len": "integer",
    "doc_stride": "integer",
    "max_seq_len": "integer",
    "max_question_len": "integer",
    "align_to_words": "boolean",
}
_TYPES = {"integer": (int,), "number": (int, float), "boolean": (bool,)}
_FIELDS = ("question", "context", "documents")
# Hugging Face's clients send `options` to steer its own hosting.
_ENVELOPE = ("inputs", "parameters", "options")
_LONGEST_NAME = 40

# What the pipeline takes: `question`, and `context` or `documents`. With neither, it is for a folder.
Row = dict[str, Any]


class Query:
    """The questions and options of a JSON `body`. A bad one raises a `ValueError` that names the cause."""

    def __init__(self, body: Any, has_folder: bool = False) -> None:
        if not isinstance(body, dict):
            raise ValueError('the request must be a JSON object, such as {"inputs": {"question": ...}}')
        _check_names("field", body, _ENVELOPE if "inputs" in body else (*_ENVELOPE, *_FIELDS))
        inputs = body.get("inputs", {name: body[name] for name in _FIELDS if name in body})
        self.options = _read_options(body.get("parameters"))
        self.is_single = not isinstance(inputs, list) and not _has_lists(inputs)
        self.rows: list[Row] = []
        for entry in inputs if isinstance(inputs, list) else [inputs]:
            if entry is not inputs and _has_lists(entry):  # Its results would shift those of the others.
                raise self.refusal(len(self.rows), "an input in a list takes one question and one context")
            try:
                self._add(entry, has_folder)
            except ValueError as error:
                raise self.refusal(len(self.rows), str(error)) from error

    def index_documents(self, make_collection: Callable[[Any], Any]) -> None:
        """Replaces each list of documents by its collection, made once for all its questions."""
        listed = collection = None
        for index, row in enumerate(self.rows):
            if row["documents"] is None:
                continue
            try:
                if row["documents"] is not listed:
                    listed, collection = row["documents"], make_collection(row["documents"])
            except ValueError as error:
                raise self.refusal(index, str(error)) from error
            row["documents"] = collection

    def refusal(self, index: int, reason: str) -> ValueError:
        return ValueError(reason if self.is_single else f"input {index}: {reason}")

    def reply(self, results: list[Any]) -> Any:
        return results[0] if self.is_single else results

    def _add(self, entry: Any, has_folder: bool) -> None:
        fields = {"question": entry} if isinstance(entry, str) else entry
        if not isinstance(fields, dict):
            raise ValueError("an input must be an object with a question")
        _check_names("field", fields, _FIELDS)
        questions, contexts, documents = map(fields.get, _FIELDS)
        if contexts is not None and documents is not None:
            raise ValueError("give a context or documents, not both")
        if documents is not None and not isinstance(documents, list):
            raise ValueError("documents must be a list of texts, or of objects with text and id")
        sizes = {len(value) for value in (questions, contexts) if isinstance(value, list)} or {1}
        if len(sizes) > 1:
            raise ValueError(
                f"there are {len(fields['question'])} questions but {len(fields['context'])} contexts"
            )
        count = sizes.pop()
        check_size("request", len(self.rows) + count, MAX_QUESTIONS, "questions")
        needs_context = contexts is not None or (documents is None and not has_folder)
        checked: set[int] = set()  # One long context may serve every question.
        for question, context in zip(_repeated(questions, count), _repeated(contexts, count), strict=True):
            check_text("question", question)
            if needs_context and id(context) not in checked:
                check_text("context", context)
                checked.add(id(context))
            self.rows.append({"question": question, "context": context, "documents": documents})


def _has_lists(entry: Any) -> bool:
    return isinstance(entry, dict) and list in (type(entry.get("question")), type(entry.get("context")))


def _repeated(value: Any, count: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * count


def _check_names(noun: str, given: dict[str, Any], known: Collection[str]) -> None:
    """A mistyped `context` must not quietly become a question for the folder."""
    for name in given:
        if name not in known:
            raise ValueError(f"unknown {noun} {ascii(name[:_LONGEST_NAME])}; use {', '.join(known)}")


def _read_options(parameters: Any) -> dict[str, Any]:
    if not isinstance(parameters, dict | None):
        raise ValueError("parameters must be an object")
    _check_names("parameter", parameters or {}, PARAMETERS)
    options = {name: value for name, value in (parameters or {}).items() if value is not None}
    for name, value in options.items():
        if type(value) not in _TYPES[PARAMETERS[name]]:
            raise ValueError(f"{name} must be a JSON {PARAMETERS[name]}")
    if not 1 <= options.get("top_k", 1) <= MAX_TOP_K:
        raise ValueError(f"top_k must be from 1 to {MAX_TOP_K}")
    return options
