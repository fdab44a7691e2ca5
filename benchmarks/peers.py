"""The systems that Ernie is timed beside, in torch fp32: text in, answers out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer

from .samples import Example, batched, window_starts

_WINDOW, _OVERLAP, _LONGEST_ANSWER = 512, 128, 30


@dataclass
class Window:
    """The passage's tokens begin at `ids[first]`, and `offsets` are their characters in `context`."""

    example: int
    context: str
    ids: list[int]
    first: int
    offsets: list[tuple[int, int]]


class Peer(ABC):
    """Reads each question with each window of its passage, and keeps the best-scoring answer."""

    model_class: Any

    def __init__(self, name: str, device: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.model = self.model_class.from_pretrained(name, dtype=torch.float32, use_safetensors=True)
        self.model.to(device).eval()

    @torch.inference_mode()
    def answer(self, examples: Sequence[Example], batch_size: int) -> list[dict[str, Any]]:
        windows = sorted(self.windows(examples), key=lambda window: len(window.ids))
        best = [(-math.inf, "")] * len(examples)
        for batch in batched(windows, batch_size):
            inputs = {
                "input_ids": self.pad([window.ids for window in batch], self.tokenizer.pad_token_id),
                "attention_mask": self.pad([[1] * len(window.ids) for window in batch]),
            }
            for window, found in zip(batch, self.read(batch, inputs), strict=True):
                best[window.example] = max(best[window.example], found)
        return [{"spans": [text]} for _, text in best]

    def windows(self, examples: Sequence[Example]) -> list[Window]:
        """Cut here, because the tokenizer's own overflow loses text."""
        contexts = list(dict.fromkeys(context for _, context in examples))
        encoded = self.tokenizer(contexts, add_special_tokens=False).encodings
        passages, windows = dict(zip(contexts, encoded, strict=True)), []
        for number, (question, context) in enumerate(examples):
            before, after = self.frame(question.text)
            ids, offsets = passages[context].ids, passages[context].offsets
            capacity = _WINDOW - len(before) - len(after)
            for start in window_starts(len(ids), capacity, _OVERLAP):
                part = slice(start, start + capacity)
                windows.append(
                    Window(number, context, before + ids[part] + after, len(before), offsets[part])
                )
        return windows

    def pad(self, rows: Sequence[list[int]], value: int = 0) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.model.device)

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)

    @abstractmethod
    def frame(self, question: str) -> tuple[list[int], list[int]]:
        """The tokens before and after the passage."""

    @abstractmethod
    def read(self, batch: Sequence[Window], inputs: dict[str, Tensor]) -> list[tuple[float, str]]:
        """Each window's best answer, after its score."""


class SpanReader(Peer):
    """Never abstains, since every DROP question has an answer."""

    model_class = AutoModelForQuestionAnswering

    def frame(self, question: str) -> tuple[list[int], list[int]]:
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        separators = 2 if self.model.config.model_type == "roberta" else 1
        return [opening, *self.encode(question), *[closing] * separators], [closing]

    def read(self, batch: Sequence[Window], inputs: dict[str, Tensor]) -> list[tuple[float, str]]:
        if self.model.config.type_vocab_size > 1:
            types = [[0] * window.first + [1] * (len(window.ids) - window.first) for window in batch]
            inputs = inputs | {"token_type_ids": self.pad(types)}
        output, found = self.model(**inputs), []
        for window, starts, ends in zip(
            batch, output.start_logits.cpu(), output.end_logits.cpu(), strict=True
        ):
            passage = slice(window.first, window.first + len(window.offsets))
            # scores[token, extra] is the span from that token to `extra` tokens past it.
            padded = torch.cat([ends[passage], torch.full((_LONGEST_ANSWER - 1,), -math.inf)])
            scores = starts[passage, None] + padded.unfold(0, _LONGEST_ANSWER, 1)
            first, extra = divmod(int(scores.argmax()), _LONGEST_ANSWER)
            text = window.context[window.offsets[first][0] : window.offsets[first + extra][1]]
            found.append((float(scores[first, extra]), text.strip()))
        return found


class Generator(Peer):
    """Greedy decoding. Windows are compared by their answers' log-probability."""

    model_class = AutoModelForSeq2SeqLM

    def frame(self, question: str) -> tuple[list[int], list[int]]:
        return self.encode("Answer based on context:"), [*self.encode(question), self.tokenizer.eos_token_id]

    def read(self, batch: Sequence[Window], inputs: dict[str, Tensor]) -> list[tuple[float, str]]:
        output = self.model.generate(
            **inputs, max_new_tokens=_LONGEST_ANSWER, return_dict_in_generate=True, output_scores=True
        )
        tokens = output.sequences[:, 1:]
        steps = torch.stack(output.scores, 1).log_softmax(-1).gather(2, tokens[..., None])[..., 0]
        scores = steps.masked_fill(tokens == self.tokenizer.pad_token_id, 0).sum(1).tolist()
        return list(zip(scores, self.tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True))


# BERT's span head is untrained: it costs what a trained one does, but has no F1.
BASELINE = "bert"
PEERS: dict[str, tuple[str, type[SpanReader | Generator]]] = {
    BASELINE: ("google-bert/bert-base-uncased", SpanReader),
    "roberta": ("deepset/roberta-base-squad2", SpanReader),
    "flan-t5": ("google/flan-t5-base", Generator),
}
