"""What both looks need of a text: its word pieces and its words' stems."""

import re
from functools import lru_cache
from typing import Any

# One character for one, so that offsets hold in the user's text.
PLAIN_MARKS = str.maketrans("‘’‚‛“”„‐‑‒–—−\n\r\t\u00a0\u2007\u2009\u202f", "''''\"\"\"------       ")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_LONGEST_SUFFIX = 3
_LONGEST_KEPT = 8000  # In characters, so that the kept encodings take a few megabytes.


def encode(backend: Any, plain: str) -> Any:
    """`backend` is a `tokenizers.Tokenizer` that neither pads nor truncates."""
    return (_encode if len(plain) <= _LONGEST_KEPT else _encode.__wrapped__)(backend, plain)


@lru_cache(maxsize=64)  # The second look reads a batch's questions and passages again.
def _encode(backend: Any, plain: str) -> Any:
    return backend.encode(plain, add_special_tokens=False)


@lru_cache(maxsize=1 << 15)
def stem_of(word: str) -> str:
    word = word.lower()
    suffix = _SUFFIX.search(word, len(word) - _LONGEST_SUFFIX)
    return word[: suffix.start()] if suffix else word
