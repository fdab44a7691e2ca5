"""Keeps recently read passages, so that a further question costs only its own tokens."""

import threading
from collections import OrderedDict
from dataclasses import dataclass

from .net_encoder import PassageMemory
from .text_excerpts import CutPassage
from .text_tokens import TokenizedText


@dataclass
class ReadPassage:
    """`memory` is None until the passage is encoded, and always for a model that reads jointly.

    `cut` is None until the passage is first re-read.
    """

    tokens: TokenizedText
    memory: PassageMemory | None = None
    cut: CutPassage | None = None

    @property
    def size(self) -> int:
        tensors = [self.memory.states, *self.memory.keys, *self.memory.values] if self.memory else []
        return sum(tensor.nbytes for tensor in tensors) + 600 * len(self.tokens)


class PassageCache:
    """Least recently used, bounded in bytes, and safe to share between threads.

    Every access names the `weights` in force, and a change of them empties the cache.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self._weights: object = None
        self._passages: OrderedDict[tuple[str, bool | None], ReadPassage] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, text: str, weights: object, day_first: bool | None = None) -> ReadPassage | None:
        context = text, day_first
        with self._lock:
            if weights != self._weights:
                self._passages.clear()
                self._weights, self.size = weights, 0
            if context in self._passages:
                self._passages.move_to_end(context)
            return self._passages.get(context)

    def put(self, passage: ReadPassage, weights: object) -> None:
        context = passage.tokens.text.string, passage.tokens.text.day_first
        with self._lock:
            if weights != self._weights or context in self._passages or passage.size > self.capacity:
                return
            self._passages[context] = passage
            self.size += passage.size
            while self.size > self.capacity:
                self.size -= self._passages.popitem(last=False)[1].size
