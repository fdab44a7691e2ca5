"""Cuts a passage into small pieces, and joins those that bear on a question into a short excerpt."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from .text_layout import Block, Cell, Layout
from .text_words import PLAIN_MARKS, encode, stem_of

EXCERPT_TOKENS = 96  # Within the lengths that the second look is trained on.
_PIECE_TOKENS = 64
_FEWEST_PIECE_TOKENS = 12
_TITLE_TOKENS = 16  # Of a heading, a lead line, a header or a neighbouring cell.
_MATCHES_TRIED = 24
_NEIGHBOUR_REACH = 8
_SHORT_WORD_WEIGHT = 0.2  # A short passage cannot show which words are common, but those tend to be short.
_PARTS_ALWAYS_TRIED = 5  # Of a row: the focus, and its cell and the label, each with its header.
# A full stop after an initial or a short title, as in "J. Smith" or "Dr. Lee", ends nothing.
_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Za-z].)(?<!\b[A-Z][a-z].)(?<!\bMrs.)(?<!\bvs.)[\"'”’)\]]{0,2}\s(?=\s{0,8}[^\sa-z])"
)

CharacterRange = tuple[int, int]


@dataclass(frozen=True)
class Words:
    """A text's tokens. Each has the stem of its whole word, which is empty for punctuation."""

    ids: list[int]
    starts: list[int]
    ends: list[int]
    stems: list[str]
    starts_word: list[bool]

    def tokens(self, start: int, end: int) -> range:
        """The tokens that overlap a character range."""
        first = bisect_right(self.ends, start)
        return range(first, bisect_left(self.starts, end) if start < end else first)

    def ends_word(self, token: int) -> bool:
        return token + 1 == len(self.ids) or self.starts_word[token + 1]


def read_words(backend: Any, text: str) -> Words:
    """`backend` is a `tokenizers.Tokenizer` that neither pads nor truncates."""
    encoding = encode(backend, text.translate(PLAIN_MARKS))
    offsets = encoding.offsets
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    starts_word = [word != previous for previous, word in pairwise([None, *encoding.word_ids])]
    stems: list[str] = []
    for first, stop in pairwise([*(token for token, flag in enumerate(starts_word) if flag), len(starts)]):
        word = text[starts[first] : ends[stop - 1]]
        stems += [stem_of(word) if word[:1].isalnum() else ""] * (stop - first)
    return Words(encoding.ids, starts, ends, stems, starts_word)


@dataclass(frozen=True)
class Piece:
    """A sentence of a paragraph or an item, a heading, a field or a table row."""

    tokens: range
    block: Block


class CutPassage:
    """A passage's tokens and pieces, which serve every question about it."""

    def __init__(self, backend: Any, layout: Layout) -> None:
        self.layout = layout
        self.words = read_words(backend, layout.plain)
        self.pieces = [piece for block in layout.blocks for piece in self._cut(block)]
        later_firsts = [piece.tokens.start for piece in self.pieces[1:]]
        # Each token's piece, or the one before it.
        self.piece_of: list[int] = np.searchsorted(
            later_firsts, np.arange(len(self.words.ids)), "right"
        ).tolist()
        self.cells: list[Cell | None] = [None] * len(self.words.ids)
        for cell in (cell for table in layout.tables for row in table.rows for cell in row):
            for token in self.words.tokens(cell.start, cell.end):
                self.cells[token] = cell
        # For each stem, the pieces that hold it, each with its first token of it.
        self.mentions: dict[str, dict[int, int]] = defaultdict(dict)
        for number, piece in enumerate(self.pieces):
            for token in reversed(piece.tokens):
                if stem := self.words.stems[token]:
                    self.mentions[stem][number] = token

    def piece_at(self, token: int) -> Piece:
        return self.pieces[self.piece_of[token]]

    def matches(self, question: Words) -> list[int]:
        """The rarest shared word of each piece, for the pieces that share most with the question."""
        scores: dict[int, float] = defaultdict(float)
        rarest: dict[int, int] = {}
        shared = self.mentions.keys() & question.stems
        for stem in sorted(shared, key=lambda stem: (len(self.mentions[stem]), stem)):
            rarity = math.log(1 + len(self.pieces) / len(self.mentions[stem]))
            for piece, token in self.mentions[stem].items():
                scores[piece] += rarity * (1 if is_telling(stem) else _SHORT_WORD_WEIGHT)
                rarest.setdefault(piece, token)
        best = sorted(scores, key=lambda piece: (-scores[piece], piece))
        return [rarest[piece] for piece in best[:_MATCHES_TRIED]]

    def header_stems(self, cell: Cell) -> set[str]:
        headers = self.layout.tables[cell.table].headers(cell.column)
        return {self.words.stems[token] for header in headers for token in self.title(header)}

    def title(self, part: Block | Cell) -> range:
        return self.words.tokens(part.start, part.end)[:_TITLE_TOKENS]

    def _cut(self, block: Block) -> Iterator[Piece]:
        cuts = [block.start]
        if block.kind != "row":
            cuts += [end.end() for end in _SENTENCE_END.finditer(self.layout.plain, block.start, block.end)]
        for start, end in pairwise([*cuts, block.end]):
            if tokens := self.words.tokens(start, end):
                yield Piece(tokens, block)


def build_excerpt(
    passage: CutPassage,
    question: Words,
    places: Sequence[CharacterRange],
    budget: int = EXCERPT_TOKENS,
    without: Sequence[CharacterRange] = (),
) -> list[int]:
    """At most `budget` of the passage's tokens, in order. The pieces at `without` are left out.

    The places' pieces come first, best first, then those that share rare words with the question,
    then their neighbours.
    """
    for start, end in (*places, *without):
        if not 0 <= start <= end <= len(passage.layout.text):
            raise ValueError(
                f"the place {start}:{end} is not in the passage's {len(passage.layout.text)} characters"
            )
    words = passage.words
    banned = {passage.piece_of[token] for place in without for token in words.tokens(*place)}
    if not passage.pieces or (len(words.ids) <= budget and not banned):
        return list(range(len(words.ids)))[:budget]
    excerpt = _Excerpt(passage, set(question.stems) - {""}, budget, banned)
    for place in places:
        if tokens := words.tokens(*place):
            excerpt.add(tokens)
    for token in passage.matches(question):
        if passage.piece_of[token] not in excerpt.chosen:
            excerpt.add(range(token, token + 1))
    excerpt.add_neighbours()
    return sorted(excerpt.tokens)


class _Excerpt:
    """The tokens chosen so far."""

    def __init__(self, passage: CutPassage, asked: set[str], budget: int, banned: set[int]) -> None:
        self.passage, self.asked, self.budget, self.banned = passage, asked, budget, banned
        self.tokens: set[int] = set()
        self.chosen: list[int] = []

    def add(self, focus: range) -> None:
        """Adds the piece around these tokens and what explains it, narrowed to the room that is left."""
        passage, room = self.passage, self.budget - len(self.tokens)
        first, last = passage.piece_of[focus[0]], passage.piece_of[focus[-1]]
        if first in self.banned or last in self.banned:
            return
        block = passage.pieces[first].block
        whole = range(passage.pieces[first].tokens.start, passage.pieces[last].tokens.stop)
        if self.tokens and room < min(_FEWEST_PIECE_TOKENS, len(whole)):
            return
        width = min(room, max(_PIECE_TOKENS, len(focus)))
        if block.kind == "row" and first == last:
            parts = self._row_parts(block, focus, width)
        else:
            parts = [self._narrowed(whole, focus, width)]
        if not self._take(parts[0]):
            return
        self.chosen.append(first)
        for part in (*parts[1:], *self._titles(block)):
            self._take(part)

    def add_neighbours(self) -> None:
        pieces, centres = self.passage.pieces, self.chosen[:] or [-1]
        for distance in range(1, _NEIGHBOUR_REACH + 1):
            if len(self.tokens) == self.budget:
                return
            for centre in centres:
                for number, edge in ((centre - distance, -1), (centre + distance, 0)):
                    if 0 <= number < len(pieces) and number not in self.chosen:
                        token = pieces[number].tokens[edge]
                        self.add(range(token, token + 1))

    def _take(self, tokens: Iterable[int]) -> bool:
        new = set(tokens) - self.tokens
        is_banned = self.banned and any(self.passage.piece_of[token] in self.banned for token in new)
        if is_banned or len(self.tokens) + len(new) > self.budget:
            return False
        self.tokens |= new
        return True

    def _narrowed(self, whole: range, focus: range, width: int) -> range:
        """At most `width` tokens around the focus, cut between words where that keeps the focus."""
        first = min(focus.start - max(width - len(focus), 0) // 2, whole.stop - width)
        first = min(max(first, whole.start), focus.start)
        stop = min(first + width, max(whole.stop, focus.stop))
        words = self.passage.words
        while first < focus.start and not words.starts_word[first]:
            first += 1
        while stop > focus.stop and not words.ends_word(stop - 1):
            stop -= 1
        return range(first, stop)

    def _titles(self, block: Block) -> Iterator[range]:
        """A field's key, the end of the line that introduces a block, and its heading."""
        passage, blocks = self.passage, self.passage.layout.blocks
        yield passage.words.tokens(block.start, block.key_end)[:_TITLE_TOKENS]
        if block.lead is not None:
            lead = passage.words.tokens(blocks[block.lead].start, blocks[block.lead].end)
            yield self._narrowed(lead, lead[-1:], _TITLE_TOKENS)
        if block.heading is not None:
            yield passage.title(blocks[block.heading])

    def _row_parts(self, block: Block, focus: range, width: int) -> list[Sequence[int]]:
        """A row's cells with their headers: the focus, the label, those asked about, then the nearest."""
        passage, words = self.passage, self.passage.words
        assert block.table is not None and block.row is not None
        table = passage.layout.tables[block.table]
        row = [cell for cell in table.rows[block.row] if words.tokens(cell.start, cell.end)]
        centre = next((cell.column for cell in row if cell.end > words.starts[focus.start]), 0)

        def rank(cell: Cell) -> tuple[bool, bool, bool, int]:
            stems = passage.header_stems(cell) | {words.stems[token] for token in passage.title(cell)}
            distance = abs(cell.column - centre)
            return distance > 0, cell is not row[0], self.asked.isdisjoint(stems), distance

        def with_bar(tokens: range) -> range:
            is_inner = tokens.start > passage.piece_at(tokens.start).tokens.start
            has_bar = is_inner and passage.layout.plain[words.starts[tokens.start - 1]] == "|"
            return range(tokens.start - has_bar, tokens.stop)

        parts: list[Sequence[int]] = [focus[:width]]
        spent = 0
        for cell in sorted(row, key=rank):
            tokens = words.tokens(cell.start, cell.end)
            if cell.column == centre:
                tokens = self._narrowed(tokens, focus, width * 2 // 3)
            elif len(words.tokens(block.start, block.end)) > width:
                tokens = passage.title(cell)
            headers = [
                token for header in table.headers(cell.column) for token in with_bar(passage.title(header))
            ]
            spent += len(tokens) + 1 + len(set(headers) - self.tokens)
            if spent > _PIECE_TOKENS and len(parts) >= _PARTS_ALWAYS_TRIED:
                break
            parts += [with_bar(tokens), headers]
        return parts


def is_telling(stem: str) -> bool:
    """Whether a match on this stem is likely to mean something, judged by its shape alone."""
    return len(stem) > 3 or stem.isdigit()
