"""Ernie as a Haystack component, in the place of `ExtractiveReader`."""

from typing import Any

from transformers import pipeline

from .. import DEFAULT_MODEL
from ..answering import Prediction
from ..retrieval import has_words

try:
    from haystack import Document, ExtractedAnswer, component, default_to_dict
    from haystack.utils import ComponentDevice
except ModuleNotFoundError as error:
    raise ImportError("ErnieReader needs the haystack extra, or run: pip install haystack-ai") from error

_DETAILS = ("display", "spans", "type", "unit", "operation", "explanation")


@component
class ErnieReader:
    """Answers a query from all the documents together, so that an answer can draw on several.

    Args:
        model: A folder or a Hub id; by default the bundled model. No code from it is run.
        device: By default a GPU, if there is one.
        top_k: The most answers to return, best first.
        score_threshold: Answers that score lower are left out.
        no_answer: Whether "no answer", whose `data` is None, may be among them.
        day_first: Whether 05/03/2024 is in March, where the documents do not settle it.
    """

    def __init__(
        self,
        model: str | None = None,
        device: ComponentDevice | None = None,
        top_k: int = 3,
        score_threshold: float | None = None,
        no_answer: bool = True,
        day_first: bool | None = None,
    ) -> None:
        self.model, self.device = model and str(model), device
        self.top_k, self.score_threshold, self.no_answer = top_k, score_threshold, no_answer
        self.day_first = day_first
        self.qa: Any = None

    def to_dict(self) -> dict[str, Any]:
        names = ("model", "device", "top_k", "score_threshold", "no_answer", "day_first")
        return default_to_dict(self, **{name: getattr(self, name) for name in names})

    def warm_up(self) -> None:
        if self.qa is None:
            self.qa = pipeline(  # type: ignore[call-overload]
                "drop-qa",
                model=self.model or DEFAULT_MODEL,
                device=self.device and self.device.to_torch_str(),
                trust_remote_code=False,
            )

    @component.output_types(answers=list[ExtractedAnswer])
    def run(
        self,
        query: str,
        documents: list[Document],
        top_k: int | None = None,
        score_threshold: float | None = None,
        no_answer: bool | None = None,
    ) -> dict[str, list[ExtractedAnswer]]:
        top_k = self.top_k if top_k is None else top_k
        score_threshold = self.score_threshold if score_threshold is None else score_threshold
        no_answer = self.no_answer if no_answer is None else no_answer
        if top_k < 1:
            raise ValueError(f"top_k must be at least 1, not {top_k}.")
        # Two retrievers may return the same document, and an image has no text.
        readable = list({each.id: each for each in documents if has_words(each.content or "")}.values())
        if not readable:
            return {"answers": []}
        self.warm_up()
        results = self.qa(
            question=query,
            # No ids: they are searched as names, and the digits of a hash would match a question's numbers.
            documents=[document.content for document in readable],
            top_k=top_k + 1,  # One of them may be a "no answer" that is not wanted.
            min_score=score_threshold,
            day_first=self.day_first,
        )
        kept = [result for result in results if no_answer or result["type"] != "none"]
        return {"answers": [_extracted(query, result, readable) for result in kept[:top_k]]}


def _extracted(query: str, result: Prediction, documents: list[Document]) -> ExtractedAnswer:
    """A computed answer has no offsets. Its document is that of its first evidence."""
    cited = [each["document"] for each in (result, *result["evidence"]) if each.get("document") is not None]
    evidence = [
        item | {"document": documents[item["document"]].id} if "document" in item else item
        for item in result["evidence"]
    ]
    is_quoted = result["start"] is not None
    return ExtractedAnswer(
        query=query,
        score=result["score"],
        data=None if result["type"] == "none" else result["answer"],
        document=documents[cited[0]] if cited else None,
        document_offset=ExtractedAnswer.Span(result["start"], result["end"]) if is_quoted else None,
        meta={name: result[name] for name in _DETAILS} | {"evidence": evidence},
    )
