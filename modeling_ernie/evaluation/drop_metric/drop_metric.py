"""DROP's official metric for `evaluate.load`."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

import datasets
import evaluate

# Absolute, because evaluate runs a copy of this file outside the package.
from modeling_ernie.evaluation.official import as_spans, score_best

_DESCRIPTION = "Exact match and F1 over sets of spans, equal to those of DROP's official script."
_INPUTS = """
Args:
    predictions: one list of strings per question. A bare string is one span.
    references: per question, its gold answers, each a list of strings. An empty answer means "no answer".
Returns:
    exact_match and f1, from 0 to 100.
"""
_CITATION = """@inproceedings{dua2019drop,
  title={{DROP}: A Reading Comprehension Benchmark Requiring Discrete Reasoning Over Paragraphs},
  author={Dua, Dheeru and Wang, Yizhong and Dasigi, Pradeep and Stanovsky, Gabriel and Singh, Sameer
    and Gardner, Matt},
  booktitle={NAACL},
  year={2019}
}"""


def _as_list(values: Any, name: str) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)


def _as_golds(reference: Any, name: str) -> list[list[str]]:
    golds = [reference] if isinstance(reference, str) else _as_list(reference, name)
    if not golds:
        raise ValueError(f"{name} has no gold answer; a question without an answer has [[]]")
    if len(golds) > 1 and any(isinstance(gold, str) for gold in golds):
        raise ValueError(
            f"{name} is ambiguous: write [['a', 'b']] for one answer, [['a'], ['b']] for two answers"
        )
    return [as_spans(gold, f"{name}[{index}]") for index, gold in enumerate(golds)]


class DropMetric(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        spans = datasets.Sequence(datasets.Value("string"))
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": spans, "references": datasets.Sequence(spans)}),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Check every row: evaluate checks only the first, and splits a later string into letters."""
        predictions, references = _as_list(predictions, "predictions"), _as_list(references, "references")
        if len(predictions) != len(references):
            raise ValueError(f"Got {len(predictions)} predictions for {len(references)} references")
        super().add_batch(
            predictions=[as_spans(row, f"predictions[{index}]") for index, row in enumerate(predictions)],
            references=[_as_golds(row, f"references[{index}]") for index, row in enumerate(references)],
            **kwargs,
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one question's prediction and gold answers."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def _compute(self, predictions: list[list[str]], references: list[list[list[str]]]) -> dict[str, float]:
        scores = [score_best(spans, golds) for spans, golds in zip(predictions, references, strict=True)]
        if not scores:
            raise ValueError("There are no predictions to score")
        return {
            "exact_match": 100 * fmean(score[0] for score in scores),
            "f1": 100 * fmean(score[1] for score in scores),
        }
