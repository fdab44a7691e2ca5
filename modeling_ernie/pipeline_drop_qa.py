"""The `drop-qa` pipeline."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from transformers import Pipeline

from .answering import Answerer, Prediction, without_answer
from .checkpoint_files import check_model_type, check_tokenizer
from .limits import InputError, check_text
from .program_choices import Program
from .program_executor import execute
from .retrieval import Collection, RecentCollections, has_words
from .retrieval_answering import CollectionAnswerer
from .retrieval_pieces import is_short
from .text_passage import Text

_NOT_TOLD = execute(Program("none"), Text(""), Text("")).explanation
# How far ahead a stream is read, to find the questions that share a passage.
_STREAM_CHUNK = 1024
# Where an option rules answers out, this many more are found, to take their place.
_SPARE_ANSWERS = 8
# These have nothing to act on: no text is cut or padded, answers are whole words, and batches need no loader.
_IDLE_OPTIONS = (
    "align_to_words", "doc_stride", "local_files_only", "max_question_len", "max_seq_len", "num_workers",
    "padding",
)  # fmt: skip


class DropQAPipeline(Pipeline):
    """Answers questions about a passage or many documents, with the working and the evidence.

    Call it with `question=` and `context=` (either may be a list), or with `question=` and
    `documents=`, or with a dict that has those keys, or with a list, dataset or generator of such
    dicts. One question gives one result, a list or a dataset gives a list, and a generator gives a
    generator.

    Options, at construction or per call:
        top_k: Above 1, each result is a list of up to that many distinct answers, best first.
        min_score: An answer that scores lower is withheld; with none left, the type is `none`.
        day_first: Whether 05/03/2024 is in March, where the passage does not settle it.
        handle_impossible_answer: If False, the best guess takes the place of "no answer".
        max_answer_len: The most tokens in a quoted answer.
        batch_size: The most questions in a forward pass. It does not change the answers.

    Options at construction:
        cache_megabytes: Bounds the memory kept for recently read passages.
        int8: If False, an x86 CPU multiplies in float32 too, which is exact and slower.
    """

    _load_tokenizer: Any = True
    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_feature_extractor: Any = False

    def __init__(self, *args: Any, cache_megabytes: float = 200, int8: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.tokenizer is None:
            raise ValueError("The drop-qa pipeline needs the model's tokenizer.")
        check_model_type(str(self.model.name_or_path), self.model.config.model_type)
        check_tokenizer(self.tokenizer, self.model.config.encoder_config)
        self.model.eval()
        self._cache_megabytes, self._int8 = cache_megabytes, _flag("int8", int8)
        self._start_caches()

    def _start_caches(self) -> None:
        self.answerer = Answerer(self.model, self.tokenizer, self._cache_megabytes, self._int8)
        self.collections = RecentCollections()

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts with empty caches, and sets up its own tokenizer, whose settings a pickle loses."""
        return {name: value for name, value in vars(self).items() if name not in ("answerer", "collections")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_caches()

    def __call__(  # type: ignore[override]
        self,
        inputs: Any = None,
        context: Any = None,
        *,
        question: Any = None,
        documents: Any = None,
        batch_size: int | None = None,
        **options: Any,
    ) -> Any:
        options = self._postprocess_params | self._sanitize_parameters(**options)[2]
        batch_size = _positive(
            "batch_size", next(size for size in (batch_size, self._batch_size, 32) if size is not None)
        )
        if inputs is not None and question is not None:
            raise ValueError("Give either inputs or question=, not both.")
        if context is not None and documents is not None:
            raise ValueError("Give either context= or documents=, not both.")
        if inputs is None or isinstance(inputs, str) or context is not None or documents is not None:
            question = question if inputs is None else inputs
            inputs = {"question": question, "context": context, "documents": documents}
        if isinstance(inputs, Mapping):
            if _asks_documents(inputs):
                inputs = {**inputs, "documents": self.collections.get(inputs["documents"])}
            if not any(_is_many(inputs.get(field)) for field in ("question", "context")):
                return self._answer([inputs], 0, batch_size, options)[0]
            inputs = _broadcast(inputs)
        if not isinstance(inputs, Iterable) and not _is_many(inputs):
            raise ValueError(
                f"Expected a dict with question and context, or several, not {type(inputs).__name__}."
            )
        if isinstance(inputs, Sized):
            return self._answer(_each(inputs), 0, batch_size, options)
        return self._stream(iter(inputs), batch_size, options)

    def _sanitize_parameters(self, **given: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if names := set(given) - {*_CHECKS, *_IDLE_OPTIONS}:
            raise TypeError(f"Unknown option: {', '.join(sorted(names))}.")
        options = {
            name: check(name, given[name]) for name, check in _CHECKS.items() if given.get(name) is not None
        }
        return {}, {}, options

    def preprocess(self, example: Any, index: int = 0) -> Any:  # type: ignore[override]
        """The question, and its context or its collection."""
        if not isinstance(example, Mapping):
            raise InputError(
                index, f"expected a dict with question and context, not {type(example).__name__}"
            )
        try:
            check_text("question", example.get("question"))
            if _asks_documents(example):
                return example["question"], self.collections.get(example["documents"])
            check_text("context", example.get("context"))
        except ValueError as error:
            raise InputError(index, str(error)) from error
        return example["question"], example["context"]

    def _forward(  # type: ignore[override]
        self, pairs: Any, top_k: int = 1, batch_size: int = 32, first_index: int = 0, day_first: Any = None
    ) -> Any:
        self.answerer.model = self.model
        contexts = dict.fromkeys(text for _, text in pairs if isinstance(text, str))
        long = {
            text: self.collections.get([text]) for text in contexts if not is_short(text) and has_words(text)
        }
        whole: dict[int, tuple[str, str]] = {}
        searched: list[tuple[int, str, Collection]] = []
        for index, (question, text) in enumerate(pairs, first_index):
            if isinstance(text, str) and text not in long:
                whole[index] = question, text
            else:
                searched.append((index, question, long.get(text, text)))
        try:
            read = (
                self.answerer.answer(list(whole.values()), top_k, batch_size, 0, day_first) if whole else []
            )
        except InputError as error:
            raise InputError(list(whole)[error.index], error.reason) from error
        answers = dict(zip(whole, read, strict=True))
        retrieved = CollectionAnswerer(self.answerer, top_k, batch_size, day_first).answer(searched)
        for (index, _, _), found in zip(searched, retrieved, strict=True):
            is_context = isinstance(pairs[index - first_index][1], str)
            answers[index] = [_uncited(answer) for answer in found] if is_context else found
        return [answers[index] for index in sorted(answers)]

    def postprocess(  # type: ignore[override]
        self,
        answers: Any,
        top_k: int = 1,
        min_score: float = 0.0,
        handle_impossible_answer: bool = True,
        max_answer_len: int | None = None,
        **_: Any,
    ) -> Any:
        if max_answer_len:
            answers = [answer for answer in answers if self._length(answer) <= max_answer_len] or [
                without_answer(answers[0], f"the best answer is longer than max_answer_len {max_answer_len}")
            ]
        if not handle_impossible_answer and not _is_refusal(answers[0]):
            answers = [answer for answer in answers if answer["type"] != "none"] or answers
        kept = [answer for answer in answers if answer["score"] >= min_score] or [
            _withheld(answers[0], min_score)
        ]
        return kept[:top_k] if top_k > 1 else kept[0]

    def _length(self, answer: Prediction) -> int:
        """The tokens of an answer's longest quotation. A computed answer has none."""
        spans = answer["spans"] if answer["type"] in ("span", "spans") else []
        backend = self.answerer.processor.backend
        return max((len(backend.encode(span, add_special_tokens=False)) for span in spans), default=0)

    def _answer(
        self, examples: Iterable[Any], first_index: int, batch_size: int, options: dict[str, Any]
    ) -> list[Any]:
        pairs = [self.preprocess(example, index) for index, example in enumerate(examples, first_index)]
        is_choosy = "max_answer_len" in options or not options.get("handle_impossible_answer", True)
        found = self._forward(
            pairs,
            top_k=options.get("top_k", 1) + _SPARE_ANSWERS * is_choosy,
            batch_size=batch_size,
            first_index=first_index,
            day_first=options.get("day_first"),
        )
        return [self.postprocess(answers, **options) for answers in found]

    def _stream(self, examples: Iterator[Any], batch_size: int, options: dict[str, Any]) -> Iterator[Any]:
        done = 0
        while chunk := list(itertools.islice(examples, _STREAM_CHUNK)):
            yield from self._answer(chunk, done, batch_size, options)
            done += len(chunk)


def _positive(name: str, value: Any) -> int:
    if not isinstance(value, int) or value < 1:
        raise ValueError(f"{name} must be a positive integer, not {value!r}.")
    return value


def _share(name: str, value: Any) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}.")
    return value


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return value


_CHECKS = {
    "top_k": _positive,
    "min_score": _share,
    "day_first": _flag,
    "handle_impossible_answer": _flag,
    "max_answer_len": _positive,
}


def _asks_documents(example: Mapping[str, Any]) -> bool:
    return example.get("context") is None and example.get("documents") is not None


def _is_many(value: Any) -> bool:
    is_map_style = isinstance(value, Sized) and hasattr(value, "__getitem__")
    return (is_map_style or isinstance(value, Iterable)) and not isinstance(value, str | bytes | Mapping)


def _each(values: Any) -> Iterable[Any]:
    """A map-style dataset need not say, by an `IndexError`, where it ends."""
    return values if isinstance(values, Iterable) else (values[index] for index in range(len(values)))


def _broadcast(inputs: Mapping[str, Any]) -> Iterable[dict[str, Any]]:
    questions, contexts = inputs.get("question"), inputs.get("context")
    many = [value for value in (questions, contexts) if _is_many(value)]
    sizes = [len(value) for value in many if isinstance(value, Sized)]
    if len(set(sizes)) > 1:
        raise ValueError(f"There are {sizes[0]} questions but {sizes[1]} contexts.")
    columns = (
        _each(value) if _is_many(value) else itertools.repeat(value) for value in (questions, contexts)
    )
    examples = (
        {"question": question, "context": context, "documents": inputs.get("documents")}
        for question, context in zip(*columns, strict=len(many) == 2)
    )
    return list(examples) if len(sizes) == len(many) else examples


def _uncited(answer: Prediction) -> Prediction:
    """A long context is a collection of one, but its results name no document."""
    for each in (answer, *answer["evidence"]):
        each.pop("document", None)
    return answer


def _is_refusal(answer: Prediction) -> bool:
    return answer["type"] == "none" and answer["explanation"] != _NOT_TOLD


def _withheld(best: Prediction, min_score: float) -> Prediction:
    if best["type"] == "none":
        return best
    return without_answer(best, f"the best answer scored {best['score']:.2f}, below min_score {min_score}")
