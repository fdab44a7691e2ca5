"""Turns a text into a table with one row per token, which is all that the network sees of it."""

import math
import zlib
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from .program_calendar import order_key
from .text_dates import Date
from .text_features import TABLE_WIDTH, Feature, mark_layout
from .text_numbers import Number
from .text_passage import Place, Text
from .text_units import UNITS
from .text_words import PLAIN_MARKS, encode, stem_of

MAGNITUDES = 16
DATE_PARTS = 9
VALUE_KINDS = 128
_ABBREVIATIONS = (
    "mr", "mrs", "ms", "dr", "st", "jr", "sr", "vs", "no", "mt", "gen", "col", "lt", "capt", "prof",
    "inc", "co", "approx",
)  # fmt: skip


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> int:
    return zlib.crc32(stem_of(word).encode()) >> 1 or 1


def _value_kind(name: str) -> int:
    """A hash, so that a new kind of unit moves no other's embedding."""
    return 1 + zlib.crc32(name.encode()) % (VALUE_KINDS - 1)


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
        return min(bisect_right(self.ends, offset), len(self.ends) - 1)

    def token_range(self, place: Place) -> tuple[int, int]:
        """The first and last token of a place, widened to whole words."""
        first = self.token_at(place.start)
        last = max(first, bisect_left(self.starts, place.end) - 1)
        while first > 0 and not self.table[first, Feature.STARTS_WORD]:
            first -= 1
        return first, self.word_end(last)

    def word_end(self, token: int) -> int:
        while token < len(self) - 1 and not self.table[token, Feature.ENDS_WORD]:
            token += 1
        return token

    def tokens_of(self, kind: str) -> list[int]:
        """The tokens that can be pointed at for a `number`, a `date` or a `word`."""
        if kind == "word":
            return self.table[:, Feature.STEM].nonzero()[0].tolist()
        return list(self.numbers if kind == "number" else self.dates)

    def token_for(self, place: Place, kind: str) -> int:
        """The token that the network points at to mean this place, as a `number`, a `date` or a `word`."""
        if kind == "date" and (date := self.text.date_at(place)):
            return self.token_at(date.anchor)
        if kind == "number" and (number := self.text.number_at(place)):
            return self.token_at(number.start)
        first = self.token_at(self.text.anchor(place))
        words = np.flatnonzero(self.table[first : self.token_range(place)[1] + 1, Feature.STEM])
        return first + int(words[0]) if len(words) else first

    def span(self, first: int, last: int) -> Place:
        return Place(self.source, self.starts[first], self.ends[last])

    def order_against(self, passage: "TokenizedText") -> None:
        """Rank this text's values among the passage's, so that the network's loss can compare them."""
        values = sorted({number.value for number in passage.numbers.values()}) if self.numbers else []
        days = sorted({order_key(date) for date in passage.dates.values()}) if self.dates else []
        for token, number in self.numbers.items():
            self.table[token, Feature.VALUE_ORDER] = _order(number.value, values)
        for token, date in self.dates.items():
            self.table[token, Feature.DATE_ORDER] = _order(order_key(date), days)


def tokenize(backend: Any, text: Text, source: str) -> TokenizedText:
    """`backend` is a `tokenizers.Tokenizer` that neither pads nor truncates."""
    plain = _without_cell_marks(text).translate(PLAIN_MARKS)
    encoding = encode(backend, plain)
    kept = [
        (id_, start, end)
        for id_, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        if plain[start:end].strip()
    ]
    starts = [start + plain[start].isspace() for _, start, _ in kept]
    ends = [end for _, _, end in kept]
    tokens = TokenizedText(text, source, np.zeros((len(kept), TABLE_WIDTH), np.int32), starts, ends, {}, {})
    if kept:
        tokens.table[:, Feature.ID] = [id_ for id_, _, _ in kept]
        _mark_words(tokens, plain)
        mark_layout(tokens.table, starts, text.layout)
        _mark_boundaries(tokens, plain, _mark_values(tokens))
        _mark_kinds(tokens)
    return tokens


def _without_cell_marks(text: Text) -> str:
    """Features say where cells begin, so a table has the same tokens however it is spelled."""
    plain, parts, copied = text.layout.plain, [], 0
    for table in text.layout.tables:
        parts += [plain[copied : table.start], plain[table.start : table.end].replace("|", " ")]
        copied = table.end
    return "".join([*parts, plain[copied:]])


def _mark_words(tokens: TokenizedText, plain: str) -> None:
    starts, ends = tokens.starts, tokens.ends
    firsts = [0] + [
        token
        for token in range(1, len(tokens))
        if starts[token] > ends[token - 1]
        or (starts[token] == ends[token - 1] and not plain[starts[token] - 1 : starts[token] + 1].isalnum())
    ]
    words = [plain[starts[first] : ends[stop - 1]] for first, stop in pairwise([*firsts, len(tokens)])]
    rows = np.array(firsts)
    tokens.table[rows, Feature.STARTS_WORD] = 1
    tokens.table[rows - 1, Feature.ENDS_WORD] = 1  # Row -1 is the last word's end.
    tokens.table[rows, Feature.STEM] = [_stem(word) if word[0].isalnum() else 0 for word in words]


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


def _mark_kinds(tokens: TokenizedText) -> None:
    table = tokens.table
    for token, number in tokens.numbers.items():
        if number.unit:
            table[token, Feature.UNIT] = _stem(number.unit)
            table[token, Feature.VALUE_KIND] = _value_kind(UNITS[number.unit].dimension)
    for token, date in tokens.dates.items():
        if date.seconds is not None:
            table[token, Feature.VALUE_KIND] = _value_kind("time of day")
    for start, end in tokens.text.identifiers:
        first, last = tokens.token_range(Place(tokens.source, start, end))
        table[first, Feature.VALUE_KIND] = _value_kind("identifier")
        if tokens.source == "context":
            # No answer starts or ends within an identifier.
            table[first + 1 : last + 1, Feature.STARTS_WORD] = table[first:last, Feature.ENDS_WORD] = 0
    for named in tokens.text.unit_names if tokens.source == "question" else ():
        table[tokens.token_at(named.start), Feature.VALUE_KIND] = _value_kind(UNITS[named.name].dimension)


def _mark_boundaries(tokens: TokenizedText, plain: str, inside: np.ndarray) -> None:
    """Numbers the sentences and clauses, blind to letter case and line wraps, which pasting changes."""
    starts, ends, table = tokens.starts, tokens.ends, tokens.table
    for token in [token for token, end in enumerate(ends[:-1]) if plain[end - 1] in ".!?,;:"]:
        if inside[token]:
            continue
        start, previous = starts[token], plain[starts[token - 1] : ends[token - 1]] if token else ""
        is_initial = len(previous) == 1 and previous.isalpha() and not plain[start - 2 : start - 1].isalpha()
        if plain[ends[token] - 1] in ",;:":
            table[token + 1, Feature.CLAUSE] = 1
        elif not is_initial and previous.lower() not in _ABBREVIATIONS:
            table[token + 1, Feature.SENTENCE] = table[token + 1, Feature.CLAUSE] = 1
    for column in (Feature.SENTENCE, Feature.CLAUSE):
        table[:, column] = table[:, column].cumsum()
