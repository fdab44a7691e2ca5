"""The `drop-qa` pipeline."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from transformers import Pipeline

from .answering import Answerer, Prediction
from .limits import InputError, check_text

# How far ahead a stream is read, to find the questions that share a passage.
_STREAM_CHUNK = 1024


class DropQAPipeline(Pipeline):
    """Answers questions about a passage, with the working and the evidence.

    Call it with `question=` and `context=` (either may be a list), or with a dict that has those
    keys, or with a list, `datasets.Dataset` or generator of such dicts. One question gives one
    result, a list or a dataset gives a list, and a generator gives a generator.

    Options, at construction or per call:
        top_k: Above 1, each result is a list of up to that many distinct answers, best first.
        min_score: An answer that scores lower is withheld; with none left, the type is `none`.
        day_first: Whether 05/03/2024 is in March, where the passage does not settle it.
        batch_size: The most questions in a forward pass. It does not change the answers.

    `cache_megabytes`, at construction, bounds the memory kept for recently read passages.
    """

    _load_tokenizer: Any = True
    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_feature_extractor: Any = False

    def __init__(self, *args: Any, cache_megabytes: float = 200, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.tokenizer is None:
            raise ValueError("The drop-qa pipeline needs the model's tokenizer.")
        self.answerer = Answerer(self.model.eval(), self.tokenizer, cache_megabytes)

    def __call__(  # type: ignore[override]
        self,
        inputs: Any = None,
        context: Any = None,
        *,
        question: Any = None,
        batch_size: int | None = None,
        **options: Any,
    ) -> Any:
        options = self._postprocess_params | self._sanitize_parameters(**options)[2]
        batch_size = _positive(
            "batch_size", next(size for size in (batch_size, self._batch_size, 32) if size is not None)
        )
        if inputs is not None and question is not None:
            raise ValueError("Give either inputs or question=, not both.")
        if inputs is None or isinstance(inputs, str) or context is not None:
            inputs = {"question": question if inputs is None else inputs, "context": context}
        if isinstance(inputs, Mapping):
            if not any(_is_many(inputs.get(field)) for field in ("question", "context")):
                return self._answer([inputs], 0, batch_size, options)[0]
            inputs = _broadcast(inputs.get("question"), inputs.get("context"))
        if not isinstance(inputs, Iterable):
            raise ValueError(
                f"Expected a dict with question and context, or several, not {type(inputs).__name__}."
            )
        if isinstance(inputs, Sized):
            return self._answer(inputs, 0, batch_size, options)
        return self._stream(iter(inputs), batch_size, options)

    def _sanitize_parameters(  # type: ignore[override]
        self,
        top_k: int | None = None,
        min_score: float | None = None,
        day_first: bool | None = None,
        **unknown: Any,
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if names := set(unknown) - {"local_files_only"}:
            raise TypeError(f"Unknown option: {', '.join(sorted(names))}.")
        options: dict[str, Any] = {} if top_k is None else {"top_k": _positive("top_k", top_k)}
        if min_score is not None:
            if not isinstance(min_score, int | float) or not 0 <= min_score <= 1:
                raise ValueError(f"min_score must be from 0 to 1, not {min_score!r}.")
            options["min_score"] = min_score
        if day_first is not None:
            if not isinstance(day_first, bool):
                raise ValueError(f"day_first must be True or False, not {day_first!r}.")
            options["day_first"] = day_first
        return {}, {}, options

    def preprocess(self, example: Any, index: int = 0) -> Any:  # type: ignore[override]
        if not isinstance(example, Mapping):
            raise InputError(
                index, f"expected a dict with question and context, not {type(example).__name__}"
            )
        try:
            for field in ("question", "context"):
                check_text(field, example.get(field))
        except ValueError as error:
            raise InputError(index, str(error)) from error
        return example["question"], example["context"]

    def _forward(self, pairs: Any, **settings: Any) -> Any:  # type: ignore[override]
        self.answerer.model = self.model
        return self.answerer.answer(pairs, **settings)

    def postprocess(self, answers: Any, top_k: int = 1, min_score: float = 0.0, **_: Any) -> Any:  # type: ignore[override]
        kept = [answer for answer in answers if answer["score"] >= min_score] or [
            _withheld(answers[0], min_score)
        ]
        return kept if top_k > 1 else kept[0]

    def _answer(
        self, examples: Iterable[Any], first_index: int, batch_size: int, options: dict[str, Any]
    ) -> list[Any]:
        pairs = [self.preprocess(example, index) for index, example in enumerate(examples, first_index)]
        found = self._forward(
            pairs,
            top_k=options.get("top_k", 1),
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


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _broadcast(questions: Any, contexts: Any) -> Iterable[dict[str, Any]]:
    many = [value for value in (questions, contexts) if _is_many(value)]
    is_sized = all(isinstance(value, Sized) for value in many)
    if is_sized and len({len(value) for value in many}) > 1:
        raise ValueError(f"There are {len(questions)} questions but {len(contexts)} contexts.")
    columns = (value if _is_many(value) else itertools.repeat(value) for value in (questions, contexts))
    examples = (
        {"question": question, "context": context}
        for question, context in zip(*columns, strict=len(many) == 2)
    )
    return list(examples) if is_sized else examples


def _withheld(best: Prediction, min_score: float) -> Prediction:
    if best["type"] == "none":
        return best
    return best | {
        "answer": "",
        "spans": [],
        "type": "none",
        "unit": None,
        "display": "",
        "start": None,
        "end": None,
        "operation": "none",
        "explanation": f"the best answer scored {best['score']:.2f}, below min_score {min_score}",
        "evidence": [],
    }
