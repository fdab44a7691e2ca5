"""The span readers that Ernie is timed beside: text in, answers out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import onnxruntime
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from .harness import timed
from .onnx_export import cached_graph
from .samples import Example, batches_of_like_length, typical, window_starts

FASTEST, BERT = "DistilBERT, ONNX int8", "BERT-base, float32"
WINDOW, _OVERLAP, _LONGEST_ANSWER = 512, 128, 30


@dataclass
class Window:
    """The passage's tokens begin at `ids[first]`, and `offsets` are their characters in `context`."""

    example: int
    context: str
    ids: list[int]
    first: int
    offsets: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.ids)

    def best_span(self, starts: Tensor, ends: Tensor) -> tuple[float, str]:
        """The best span's score and text."""
        passage = slice(self.first, self.first + len(self.offsets))
        # scores[token, extra] is the span from that token to `extra` tokens past it.
        padded = torch.cat([ends[passage], torch.full((_LONGEST_ANSWER - 1,), -math.inf)])
        scores = starts[passage, None] + padded.unfold(0, _LONGEST_ANSWER, 1)
        first, extra = divmod(int(scores.argmax()), _LONGEST_ANSWER)
        return float(scores[first, extra]), self.context[
            self.offsets[first][0] : self.offsets[first + extra][1]
        ]


class Peer(ABC):
    """Reads each question with each window of its passage, and keeps the best span. It never abstains."""

    batch_size = 1
    batch_sizes: Sequence[int]

    def __init__(self, name: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)

    @abstractmethod
    def logits(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, start or end, tokens], on the CPU."""

    @torch.inference_mode()
    def answer(self, examples: Sequence[Example]) -> list[dict[str, Any]]:
        best = [(-math.inf, "")] * len(examples)
        for batch in batches_of_like_length(self.windows(examples), self.batch_size):
            ids = pad_sequence([torch.tensor(window.ids) for window in batch], batch_first=True)
            mask = pad_sequence([torch.ones(len(window)).long() for window in batch], batch_first=True)
            for window, (starts, ends) in zip(batch, self.logits(ids, mask), strict=True):
                best[window.example] = max(best[window.example], window.best_span(starts, ends))
        return [{"spans": [text], "logit": logit} for logit, text in best]

    def windows(self, examples: Sequence[Example]) -> list[Window]:
        """Cut here, because the tokenizer's own overflow loses text."""
        contexts = list(dict.fromkeys(context for _, context in examples))
        encoded = self.tokenizer(contexts, add_special_tokens=False).encodings
        passages, windows = dict(zip(contexts, encoded, strict=True)), []
        for number, (question, context) in enumerate(examples):
            before, after = self.tokenizer.encode(question.text), [self.tokenizer.sep_token_id]
            ids, offsets = passages[context].ids, passages[context].offsets
            capacity = WINDOW - len(before) - len(after)
            for start in window_starts(len(ids), capacity, _OVERLAP):
                part = slice(start, start + capacity)
                windows.append(
                    Window(number, context, before + ids[part] + after, len(before), offsets[part])
                )
        return windows

    def tokens_in(self, examples: Sequence[Example]) -> int:
        return sum(map(len, self.windows(examples)))

    def tune(self, examples: Sequence[Example]) -> dict[int, float]:
        """Warms up, and settles on the quickest batch size. Returns the questions a second at each."""
        work, rates = typical(examples, 1) * max(self.batch_sizes), {}
        for size in self.batch_sizes:
            self.batch_size = size
            # A GPU loads its kernels on a shape's first use.
            self.answer(work if torch.cuda.is_initialized() else work[:1])
            rates[size] = len(work) / timed(self.answer, work)[0]
        self.batch_size = max(rates, key=rates.__getitem__)
        return rates


class Bert(Peer):
    """Its span head is untrained: it costs what a trained one does, but has no F1."""

    def __init__(self, device: str, name: str = "google-bert/bert-base-uncased") -> None:
        super().__init__(name)
        self.batch_sizes = (1, 3) if device == "cpu" else (16, 64, 256)
        self.model = AutoModelForQuestionAnswering.from_pretrained(
            name, dtype=torch.float32, use_safetensors=True
        ).to(device)

    @torch.inference_mode()
    def logits(self, ids: Tensor, mask: Tensor) -> Tensor:
        output = self.model(input_ids=ids.to(self.model.device), attention_mask=mask.to(self.model.device))
        return torch.stack([output.start_logits, output.end_logits], 1).cpu()


class Fastest(Peer):
    """Runs on the CPU, with as many threads as torch has."""

    batch_sizes = (1, 4, 12)

    def __init__(self, name: str = "distilbert/distilbert-base-cased-distilled-squad") -> None:
        super().__init__(name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Its threads would otherwise keep spinning into the next system's turn.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.session = onnxruntime.InferenceSession(cached_graph(name), options, ["CPUExecutionProvider"])

    def logits(self, ids: Tensor, mask: Tensor) -> Tensor:
        outputs = self.session.run(None, {"input_ids": ids.numpy(), "attention_mask": mask.numpy()})
        return torch.stack([torch.from_numpy(output) for output in outputs], 1)
