"""The model card that a run writes beside its weights."""

from collections.abc import Mapping
from typing import Any

from huggingface_hub import ModelCardData

from ..configuration_ernie_drop import ErnieDropConfig
from ..evaluation.scores import format_summary

FLATTENED_NOTICE = (
    "These are not official DROP scores: the Hub's validation split drops each question's first answer and "
    "runs the others together. Score on the official dev file for figures to report."
)
_CARD = """---
{metadata}
---

# {name}

An Ernie model, which answers questions about a passage that need counting, arithmetic, dates or
comparing, and shows its working. It has a {encoder} encoder of {layers} layers. It is unrelated to
Baidu's ERNIE.

```python
from transformers import pipeline

qa = pipeline("drop-qa", model=FOLDER_OR_HUB_ID, trust_remote_code=True)
qa(question="How many more seats did Labor win than Reform?", context="Labor carried 40 seats, Reform 12.")
```

With the Ernie package installed, `import modeling_ernie` first and leave out `trust_remote_code`.

## Licences and limits

The code is under Apache-2.0. The weights carry the terms of the model and the data that they were
trained from. The model reads English. Its arithmetic is exact, but it can point at the wrong
numbers: check the evidence.
"""


def render_model_card(name: str, config: ErnieDropConfig, results: Mapping[str, Any]) -> str:
    """`results` is what a run writes to `all_results.json`."""
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag="question-answering",
        tags=["drop-qa", "discrete-reasoning"],
        metrics=["exact_match", "f1"],
    )
    encoder = config.encoder_config
    card = _CARD.format(
        metadata=metadata.to_yaml(), name=name, encoder=encoder.model_type, layers=encoder.num_hidden_layers
    )
    if train := results.get("train"):
        card += (
            f"\n## Training\n\nFrom `{train['started_from']}`, on `{train['data']}` "
            f"({train['questions']:,} questions, "
            f"{train['without_derivation']:,} of them without a derivation), for {train['steps']:,} steps.\n"
        )
    if scores := results.get("validation"):
        notice = "" if scores["official"] else f" {FLATTENED_NOTICE}"
        card += f"\n## Scores\n\nOn `{scores['data']}`.{notice}\n\n```\n{format_summary(scores)}\n```\n"
    return card
