"""The model card that a run writes beside its weights."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from transformers.utils import cached_file
from yaml import YAMLError

from ..configuration_ernie_drop import ErnieDropConfig
from ..evaluation.scores import format_summary

FLATTENED_NOTICE = (
    "These are not official DROP scores: the Hub's validation split drops each question's first answer and "
    "runs the others together. Score on the official dev file for figures to report."
)
_BY_VALUE_NOTICE = "Numbers are compared by value and sign, and other answers as in DROP."
_DROP_LICENCE = "cc-by-sa-4.0"
_LOADED_NAME = re.compile(r'(pipeline\(\s*"drop-qa",\s*model=)("(?:[^"\\]|\\.)*"|\w+)')
_CARD = """---
{metadata}
---

# {title}

An Ernie model, which answers questions about a passage that need counting, arithmetic, dates or
comparing, and shows its working. It has a {encoder} encoder of {layers} layers. It is unrelated to
Baidu's ERNIE.

```python
from transformers import pipeline

qa = pipeline("drop-qa", model={name}, trust_remote_code=True)
qa(question="How many more seats did Labor win than Reform?", context="Labor carried 40 seats, Reform 12.")
```

With the Ernie package installed, `import modeling_ernie` first and leave out `trust_remote_code`.

## Licences and limits

The code is under Apache-2.0. The weights carry the terms of the model and the data that they were
trained from. The model reads English. Its arithmetic is exact, but it can point at the wrong
numbers: check the evidence.
"""


def lineage(start: str, is_trained_on_drop: bool = False) -> dict[str, Any]:
    """The `license` and `base_model` of what is trained from `start`. A base model must be on the Hub."""
    try:
        inherited = ModelCard.load(cached_file(start, "README.md") or "", ignore_metadata_errors=True).data
    except (OSError, ValueError, YAMLError):  # A model needs no card.
        inherited = ModelCardData()
    return {
        "license": _DROP_LICENCE if is_trained_on_drop else inherited.get("license") or "unknown",
        "base_model": inherited.get("base_model") if Path(start).exists() else start,
    } | {key: inherited.get(key) for key in ("license_name", "license_link") if not is_trained_on_drop}


def render_model_card(
    name: str, config: ErnieDropConfig, results: Mapping[str, Any], inherited: Mapping[str, Any]
) -> str:
    """`name` is what the model loads by, and `results` is what a run writes to `all_results.json`."""
    title, scores = _on_one_line(name.rpartition("/")[2]), results.get("validation")
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag="question-answering",
        tags=["drop-qa", "discrete-reasoning"],
        metrics=["exact_match", "f1"],
        model_name=title if scores else None,
        eval_results=_eval_results(scores) if scores else None,
        **inherited,
    )
    if not scores:
        metadata["model-index"] = [{"name": title, "results": []}]
    encoder = config.encoder_config
    card = _CARD.format(
        metadata=metadata.to_yaml(),
        title=title,
        name=json.dumps(name),
        encoder=encoder.model_type,
        layers=encoder.num_hidden_layers,
    )
    if train := results.get("train"):
        replayed = f", with {train['replayed']:,} general questions replayed" if train["replayed"] else ""
        card += (
            f"\n## Training\n\nFrom `{_on_one_line(train['started_from'])}`, "
            f"on `{_on_one_line(train['data'])}` ({train['questions']:,} questions, "
            f"{train['without_derivation']:,} of them without a derivation), "
            f"for {train['steps']:,} steps{replayed}.\n"
        )
    if scores:
        about = " ".join([f"On `{_on_one_line(scores['data'])}`.", *notices(scores)])
        card += f"\n## Scores\n\n{about}\n\n```\n{format_summary(scores)}\n```\n"
    return card


def notices(scores: Mapping[str, Any]) -> list[str]:
    """How a summary of scores differs from DROP's official one."""
    if scores["official"]:
        return []
    return [FLATTENED_NOTICE if scores["metric"] == "official" else _BY_VALUE_NOTICE]


def loading_by(card: str, repo_id: str) -> str:
    """The card, with examples that load the model from that repo."""
    return _LOADED_NAME.sub(lambda match: match[1] + json.dumps(repo_id), card)


def _eval_results(scores: Mapping[str, Any]) -> list[EvalResult]:
    is_flattened = FLATTENED_NOTICE in notices(scores)
    return [
        EvalResult(
            task_type="question-answering",
            dataset_type=re.sub(r"[^A-Za-z0-9_./]+", "-", scores["data"].split(" (")[0]),
            dataset_name=scores["data"] + (", not the official score" if is_flattened else ""),
            metric_type=metric,
            metric_value=round(scores[metric], 2),
        )
        for metric in ("exact_match", "f1")
    ]


def _on_one_line(name: str) -> str:
    """A file's name must not end its code span or become markup."""
    return re.sub(r"[`<>\[\]\s]+", " ", name)
