"""The public step from questions and passages to the model's inputs."""

import copy
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer
from transformers.dynamic_module_utils import custom_object_save
from transformers.utils import PROCESSOR_NAME

from .limits import MAX_CONTEXT_NUMBERS, MAX_CONTEXT_TOKENS, MAX_QUESTION_TOKENS, check_size, check_text
from .text_date_figures import shown_order
from .text_features import holds_value
from .text_number_words import fold_case
from .text_passage import Text
from .text_tokens import TokenizedText, tokenize


class ErnieDropProcessor:
    """`model(**ErnieDropProcessor(tokenizer)(questions, contexts))` scores each question on its context."""

    _auto_class = "AutoProcessor"

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        # A private copy: the user's settings must not cut a passage, nor "[SEP]" in it act as a token.
        self.backend = copy.deepcopy(tokenizer.backend_tokenizer)
        self.backend.no_truncation()
        self.backend.no_padding()
        self.backend.encode_special_tokens = True

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is built afresh, since a pickled backend loses `encode_special_tokens`."""
        return type(self), (self.tokenizer,)

    @classmethod
    def from_pretrained(cls, name_or_path: str | Path, **options: Any) -> "ErnieDropProcessor":
        return cls(AutoTokenizer.from_pretrained(name_or_path, **options))

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoProcessor") -> None:
        """`AutoProcessor` calls this on a checkpoint's own code."""
        cls._auto_class = auto_class

    def save_pretrained(self, folder: str | Path) -> None:
        self.tokenizer.save_pretrained(folder)
        settings = {"processor_class": type(self).__name__}
        custom_object_save(self, folder, settings)
        Path(folder, PROCESSOR_NAME).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")

    def __call__(
        self, questions: str | Sequence[str], contexts: str | Sequence[str], return_tensors: str = "pt"
    ) -> dict[str, torch.Tensor]:
        if return_tensors != "pt":
            raise ValueError(f"return_tensors must be 'pt', not {return_tensors!r}.")
        if isinstance(questions, str):
            questions = [questions] * (1 if isinstance(contexts, str) else len(contexts))
        if isinstance(contexts, str):
            contexts = [contexts] * len(questions)
        index = {context: number for number, context in enumerate(dict.fromkeys(contexts))}
        passages = [self.passage(context) for context in index]
        asked = [
            self.question(text, passages[index[context]])
            for text, context in zip(questions, contexts, strict=True)
        ]
        return collate(
            [passage.table for passage in passages],
            [question.table for question in asked],
            [index[context] for context in contexts],
        )

    def passage(self, context: str, day_first: bool | None = None) -> TokenizedText:
        """`day_first` settles dates such as 05/03/2024, here and in the passage's questions."""
        check_text("context", context)
        text = Text(context, day_first)
        check_size("context", len(text.numbers), MAX_CONTEXT_NUMBERS, "numbers")
        passage = self._tokenize(text, "context", MAX_CONTEXT_TOKENS)
        passage.order_against(passage)
        return passage

    def question(self, text: str, passage: TokenizedText) -> TokenizedText:
        check_text("question", text)
        asked = Text(text, passage.text.day_first)
        if any(date.rival for date in asked.dates):
            asked = Text(text, shown_order(fold_case(f"{passage.text.layout.closed}\n\n{text}")))
        question = self._tokenize(asked, "question", MAX_QUESTION_TOKENS)
        question.order_against(passage)
        return question

    def _tokenize(self, text: Text, field: str, limit: int) -> TokenizedText:
        tokens = tokenize(self.backend, text, field)
        if not len(tokens):
            raise ValueError(f"the {field} is blank")
        check_size(field, len(tokens), limit, "tokens")
        return tokens


def collate(
    passages: Sequence[np.ndarray], questions: Sequence[np.ndarray], passage_index: Sequence[int]
) -> dict[str, torch.Tensor]:
    """Pads token tables into a batch. `passage_index` gives each question's passage."""

    def pad(tables: Sequence[np.ndarray]) -> torch.Tensor:
        return pad_sequence([torch.tensor(table, dtype=torch.long) for table in tables], batch_first=True)

    return {
        "passage_tokens": pad(passages),
        "passage_lengths": torch.tensor([len(table) for table in passages]),
        "value_counts": torch.tensor([int(holds_value(table).sum()) for table in passages]),
        "question_tokens": pad(questions),
        "question_lengths": torch.tensor([len(table) for table in questions]),
        "passage_index": torch.tensor(passage_index),
    }
