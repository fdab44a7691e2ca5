"""Proposes spans: answers, a comparison's options, and the owners of items."""

import itertools
import re
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch

from .decoding_beam import Beam, Weighted, remembered, softmax
from .net_pairs import owner_log_probs
from .text_features import Feature, Stretch
from .text_passage import Place
from .text_tokens import TokenizedText

# A longer span stays within its sentence. A shorter one may be a name with a full stop or a line break in it.
_LONGEST_ACROSS_SENTENCES = 10
# An item of a list opens at this share of the surest word's chance, and runs on at this share of its own.
_KEPT_SHARE = 0.45
# A word that looks far more like the middle of an item than its start opens none.
_LEAST_OPENING = 0.3
_AFTER_HYPHEN = re.compile(r"(?:-[^\W\d]\w*)+")


def _can_join(text: TokenizedText, first: int, last: int) -> bool:
    if first > last:
        return False
    one, other, cell = text.table[first].tolist(), text.table[last].tolist(), Stretch.CELL.columns
    is_near = one[Feature.SENTENCE] == other[Feature.SENTENCE] or last - first < _LONGEST_ACROSS_SENTENCES
    return is_near and bool(one[cell] == other[cell])


def _whole_items(spans: list[Place], plain: str) -> tuple[Place, ...]:
    """Tags can cut an item at a hyphen, or in two. A space parts items only if it parts them all."""
    gaps = {plain[one.end : other.start] for one, other in itertools.pairwise(spans)}
    joints = ("",) if gaps == {" "} else ("", " ")
    items: list[Place] = []
    for span in spans:
        rest = _AFTER_HYPHEN.match(plain, span.end)
        end = rest.end() if rest else span.end
        if items and plain[items[-1].end : span.start] in joints:
            items[-1] = replace(items[-1], end=max(end, items[-1].end))
        else:
            items.append(replace(span, end=end))
    return tuple(item for item in items if any(map(str.isalnum, plain[item.start : item.end])))


class SpanDecoder:
    def __init__(
        self, scores: dict[str, np.ndarray], passage: TokenizedText, question: TokenizedText, beam: Beam
    ) -> None:
        self.scores, self.passage, self.question, self.beam = scores, passage, question, beam

    @cached_property
    def in_passage(self) -> Weighted[Place]:
        return self.spans(self.passage, self.scores["span_logits"])

    def in_question(self) -> Weighted[Place]:
        return self.spans(self.question, self.scores["question_span_logits"][:2])

    def spans(self, text: TokenizedText, logits: np.ndarray) -> Weighted[Place]:
        starts, ends = (self.beam.likeliest(edge) for edge in softmax(logits[:, : len(text)]))
        pairs = [
            (opens * closes, text.span(first, last))
            for (opens, first), (closes, last) in itertools.product(starts, ends)
            if _can_join(text, first, last)
        ]
        return self.beam.prune(pairs) or [
            (starts[0][0] * self.beam.floor, text.span(starts[0][1], text.word_end(starts[0][1])))
        ]

    @cached_property
    def options(self) -> Weighted[tuple[Place, ...]]:
        """Pairs of spans that do not overlap."""
        logits = self.scores["question_span_logits"]
        pairs: Weighted[tuple[Place, ...]] = [
            (one * other, (first, second))
            for one, first in self.spans(self.question, logits[2:4])
            for other, second in self.spans(self.question, logits[4:6])
            if first.end <= second.start or second.end <= first.start
        ]
        return self.beam.prune(pairs)

    def tagged(self) -> Weighted[tuple[Place, ...]]:
        """A list is scored item by item, so its chance is that of a typical item, not of all at once."""
        words = np.flatnonzero(self.passage.table[:, Feature.STARTS_WORD])
        outside, begins, continues = softmax(self.scores["tag_logits"][:, words].T).T
        inside = 1 - outside
        opens = (inside > _KEPT_SHARE * inside.max()) & (begins > _LEAST_OPENING * continues)
        ranges: list[list[int]] = []
        for word in np.flatnonzero(inside > _KEPT_SHARE**2 * inside.max()).tolist():
            if (
                ranges
                and ranges[-1][1] == word - 1
                and continues[word] > begins[word]
                and inside[word] > _KEPT_SHARE * inside[ranges[-1][0]]
                and _can_join(self.passage, words[word - 1], words[word])
            ):
                ranges[-1][1] = word
            elif opens[word]:
                ranges.append([word, word])
        if not ranges:
            return []
        chances = outside.copy()
        for first, last in ranges:
            chances[first : last + 1] = inside[first : last + 1]
        spans = [
            self.passage.span(int(words[first]), self.passage.word_end(int(words[last])))
            for first, last in ranges
        ]
        items = _whole_items(spans, self.passage.text.layout.plain)
        return [(float(chances.prod()) ** (1 / len(ranges)), items)] if items else []

    @remembered
    def owners_of(self, item: Place) -> Weighted[Place]:
        anchor, scores, length = self.passage.token_for(item, "word"), self.scores, len(self.passage)
        arrays = (
            scores["owner_queries"][None, :, anchor],
            scores["owner_keys"][:, :length],
            scores["owner_layout_logits"],
            self.passage.table.astype(np.int64),
            np.array([anchor]),
        )
        with torch.inference_mode():
            edges = owner_log_probs(*(torch.from_numpy(array[None]) for array in arrays))
        return self.spans(self.passage, edges.numpy()[0, 0])
