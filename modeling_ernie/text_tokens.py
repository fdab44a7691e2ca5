"""Turns a text into a table with one row per token, which is all that the network sees of it."""

import math
import re
import zlib
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np

from .program_choices import Place, Text, date_order
from .text_dates import Date
from .text_numbers import Number


class Feature(IntEnum):
    """Orders are odd for the passage's values, even between them, and 0 for no value."""

    ID = 0
    STEM = 1  # a hash shared by the forms of a word; 0 past its first piece
    STARTS_WORD = 2
    ENDS_WORD = 3
    VALUE_ORDER = 4
    DATE_ORDER = 5
    MAGNITUDE = 6
    DATE_PARTS = 7
    SENTENCE = 8
    CLAUSE = 9
    LOG_VALUE = 10  # in thousandths


MAGNITUDES = 16
DATE_PARTS = 9
# One character for one, so that offsets hold in the user's text.
_PLAIN = str.maketrans("‘’‚‛“”„‐‑‒–—−\n\r\t\u00a0\u2007\u2009\u202f", "''''\"\"\"------       ")
_ABBREVIATIONS = (
    "mr", "mrs", "ms", "dr", "st", "jr", "sr", "vs", "no", "mt", "gen", "col", "lt", "capt", "prof",
    "inc", "co", "approx",
)  # fmt: skip
_SUFFIX = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> int:
    return zlib.crc32(_SUFFIX.sub("", word.lower()).encode()) >> 1 or 1


def _magnitude(number: Number) -> int:
    digits = min(max(number.value.adjusted(), -1), 5) + 1
    return 1 + digits + 7 * (number.value != number.value.to_integral_value())


def _order(value: Any, scale: list[Any]) -> int:
    return 2 + bisect_left(scale, value) + bisect_right(scale, value)


@dataclass
class TokenizedText:
    """`numbers` and `dates` are keyed by the token that the network points at for them."""

    text: Text
    source: str
    table: np.ndarray
    starts: list[int]
    ends: list[int]
    numbers: dict[int, Number]
    dates: dict[int, Date]

    def __len__(self) -> int:
        return len(self.starts)

    def token_at(self, offset: int) -> int:
        return min(bisect_right(self.ends, offset), len(self) - 1)

    def token_range(self, mention: Place) -> tuple[int, int]:
        """The first and last token of a mention, widened to whole words."""
        first = self.token_at(mention.start)
        last = max(first, bisect_left(self.starts, mention.end) - 1)
        while first > 0 and not self.table[first, Feature.STARTS_WORD]:
            first -= 1
        return first, self.word_end(last)

    def word_end(self, token: int) -> int:
        while token < len(self) - 1 and not self.table[token, Feature.ENDS_WORD]:
            token += 1
        return token

    def span(self, first: int, last: int) -> Place:
        return Place(self.source, self.starts[first], self.ends[last])

    def order_against(self, passage: "TokenizedText") -> None:
        """Rank this text's values among the passage's, so that the network's loss can compare them."""
        values = sorted({number.value for number in passage.numbers.values()}) if self.numbers else []
        days = sorted({date_order(date) for date in passage.dates.values()}) if self.dates else []
        for token, number in self.numbers.items():
            self.table[token, Feature.VALUE_ORDER] = _order(number.value, values)
        for token, date in self.dates.items():
            self.table[token, Feature.DATE_ORDER] = _order(date_order(date), days)


def tokenize(backend: Any, text: Text, source: str) -> TokenizedText:
    """`backend` is a `tokenizers.Tokenizer` that neither pads nor truncates."""
    plain = text.string.translate(_PLAIN)
    encoding = backend.encode(plain, add_special_tokens=False)
    kept = [
        (id_, start, end)
        for id_, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        if plain[start:end].strip()
    ]
    starts = [start + plain[start].isspace() for _, start, _ in kept]
    ends = [end for _, _, end in kept]
    tokens = TokenizedText(text, source, np.zeros((len(kept), len(Feature)), np.int32), starts, ends, {}, {})
    if kept:
        tokens.table[:, Feature.ID] = [id_ for id_, _, _ in kept]
        _mark_words(tokens, plain)
        _mark_boundaries(tokens, plain, _mark_values(tokens))
    return tokens


def _mark_words(tokens: TokenizedText, plain: str) -> None:
    starts, ends = tokens.starts, tokens.ends
    firsts = [0] + [
        token
        for token in range(1, len(tokens))
        if starts[token] > ends[token - 1]
        or (starts[token] == ends[token - 1] and not plain[starts[token] - 1 : starts[token] + 1].isalnum())
    ]
    lasts = [first - 1 for first in firsts[1:]] + [len(tokens) - 1]
    words = (plain[starts[first] : ends[last]] for first, last in zip(firsts, lasts, strict=True))
    tokens.table[firsts, Feature.STARTS_WORD] = 1
    tokens.table[lasts, Feature.ENDS_WORD] = 1
    tokens.table[firsts, Feature.STEM] = [_stem(word) if word[0].isalnum() else 0 for word in words]


def _mark_values(tokens: TokenizedText) -> np.ndarray:
    """Returns which tokens lie within a number or a date, where punctuation ends nothing."""
    table, inside = tokens.table, np.zeros(len(tokens), bool)
    for number in tokens.text.numbers:
        first, stop = tokens.token_at(number.start), bisect_left(tokens.starts, number.end)
        if first not in tokens.numbers:
            tokens.numbers[first] = number
            inside[first:stop] = True
            table[first:stop, Feature.STEM] = 0
            table[first, Feature.STEM] = _stem(str(float(number.value)))
            table[first, Feature.MAGNITUDE] = _magnitude(number)
            table[first, Feature.LOG_VALUE] = 1000 * math.asinh(number.value)
    for date in tokens.text.dates:
        anchor = tokens.token_at(date.anchor)
        tokens.dates.setdefault(anchor, date)
        inside[tokens.token_at(date.start) : bisect_left(tokens.starts, date.end)] = True
        table[anchor, Feature.STEM] = table[anchor, Feature.STEM] or 1
        table[anchor, Feature.DATE_PARTS] = 1 + date.year_written + 2 * bool(date.month) + 4 * bool(date.day)
    return inside


def _mark_boundaries(tokens: TokenizedText, plain: str, inside: np.ndarray) -> None:
    """Numbers the sentences and clauses, blind to letter case and line breaks, which pasting changes."""
    previous = ""
    for token, (start, end) in enumerate(zip(tokens.starts[:-1], tokens.ends, strict=False)):
        piece = plain[start:end]
        if piece[-1] in ".!?,;:" and not inside[token]:
            is_initial = (
                len(previous) == 1 and previous.isalpha() and not plain[start - 2 : start - 1].isalpha()
            )
            if piece[-1] in ",;:":
                tokens.table[token + 1, Feature.CLAUSE] = 1
            elif not is_initial and previous.lower() not in _ABBREVIATIONS:
                tokens.table[token + 1, [Feature.SENTENCE, Feature.CLAUSE]] = 1
        previous = piece
    for column in (Feature.SENTENCE, Feature.CLAUSE):
        tokens.table[:, column] = tokens.table[:, column].cumsum()
