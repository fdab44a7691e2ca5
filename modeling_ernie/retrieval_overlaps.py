"""Puts overlapping chunks back together, so that the text that they repeat is there once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# In characters. Two texts can end and begin with a shorter stretch by chance.
LEAST_OVERLAP, MOST_OVERLAP = 16, 4000
# "Amount due: 40" is no part of "Amount due: 400": it takes this much to believe a cut in a number or name.
_BEYOND_DOUBT = 64
_IN_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_IN_WORD = re.compile(rf"(?<=\w)\w|{_IN_NUMBER.pattern}")


class Part(NamedTuple):
    """Where a document, known by its position among those given, lies in a source."""

    document: int
    start: int
    end: int


@dataclass
class Source:
    """One document, or several that overlap."""

    text: str
    parts: list[Part]

    def locate(self, start: int, end: int) -> list[Part]:
        """A range in the first document that has it all, or else in each that it runs through."""
        part = min(
            (part for part in self.parts if part.start <= start < part.end),
            key=lambda part: (-min(part.end, end), part.document),
        )
        here = Part(part.document, start - part.start, min(end, part.end) - part.start)
        return [here, *self.locate(part.end, end)] if part.end < end else [here]


def stitch(texts: dict[int, str]) -> list[Source]:
    """The sources that hold these documents, in the order of their first."""
    copies: dict[str, list[int]] = {}
    for document, text in texts.items():
        copies.setdefault(text, []).append(document)
    followers = _followers(list(copies))
    placed = {follower for found in followers.values() for _, follower in found}
    sources = []
    for first in (text for text in copies if text not in placed):
        pieces, length, parts, waiting = [], 0, list[Part](), [(0, first)]
        while waiting:
            start, text = waiting.pop()
            parts += [Part(document, start, start + len(text)) for document in copies[text]]
            pieces.append(text[length - start :])
            length = max(length, start + len(text))
            waiting += [(start + offset, follower) for offset, follower in followers[text]]
        sources.append(Source("".join(pieces), parts))
    return sorted(sources, key=lambda source: min(part.document for part in source.parts))


def _followers(texts: Sequence[str]) -> dict[str, list[tuple[int, str]]]:
    """For each text, those that lie in it and the one that carries it on, each with its offset."""
    ordered = sorted(texts)
    openings = {text[:LEAST_OVERLAP] for text in texts}
    followers: dict[str, list[tuple[int, str]]] = {text: [] for text in texts}
    overlaps = [
        (min(len(other), len(text) - offset), offset, text, other)
        for text in (texts if len(texts) > 1 else ())
        for offset, other in _beginnings(text, ordered, openings)
        if _is_credible(text, offset, other)
    ]
    # The longest overlaps are believed first. No text gets two places, or two continuations.
    placed, continued, chains = set[str](), set[str](), {text: text for text in texts}
    for size, offset, text, other in sorted(overlaps, key=lambda each: (each[0] < len(each[3]), -each[0])):
        is_inside = size == len(other)
        if other in placed or _root(chains, text) == other or (text in continued and not is_inside):
            continue
        placed.add(other)
        continued.add(other if is_inside else text)
        chains[other] = _root(chains, text)
        followers[text].append((offset, other))
    return followers


def _is_credible(text: str, offset: int, other: str) -> bool:
    size = min(len(other), len(text) - offset)
    cut = _IN_WORD if size == len(other) else _IN_NUMBER
    edges = (text, offset), (text, offset + size), (other, size)
    return size >= _BEYOND_DOUBT or not any(cut.match(*edge) for edge in edges)


def _root(chains: dict[str, str], text: str) -> str:
    while chains[text] != text:
        chains[text] = chains[chains[text]]
        text = chains[text]
    return text


def _beginnings(text: str, ordered: list[str], openings: set[str]) -> Iterator[tuple[int, str]]:
    """The other texts that begin in this one, and agree with it for as long as both last."""
    offsets = range(max(0, len(text) - MOST_OVERLAP), len(text) - LEAST_OVERLAP + 1)
    for offset in [offset for offset in offsets if text[offset : offset + LEAST_OVERLAP] in openings]:
        rest = text[offset:]
        after = bisect_right(ordered, rest)
        before = after - 1 if offset else bisect_left(ordered, rest) - 1
        if before >= 0 and len(ordered[before]) >= LEAST_OVERLAP and rest.startswith(ordered[before]):
            yield offset, ordered[before]
        longer = [other for other in ordered[after : after + 2] if other.startswith(rest)]
        # What several texts open with is a letterhead, and not an overlap.
        if offset and len(longer) == 1 and longer[0] != text:
            yield offset, longer[0]
