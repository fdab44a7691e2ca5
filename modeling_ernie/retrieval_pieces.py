"""Cuts a document into the pieces that retrieval ranks, each tied to the others that explain it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice, pairwise

from .text_captions import find_scale_captions
from .text_layout import Block, Layout, read_layout
from .text_measures import Source
from .text_quantities import CAPTION_REACH

# What the network reads well in one go. A text under either size is never cut.
SHORT_CHARACTERS, _SHORT_WORDS = 6000, 1500
_PIECE_CHARACTERS = 500
_LABEL_CHARACTERS = 200
_WORD_OR_MARK = re.compile(r"\w{1,12}|[^\w\s|=-]")
_SENTENCE_END = re.compile(r"(?<!\b[A-Za-z])(?<!\b[A-Z][a-z])[.!?][\"'”’)\]]{0,2}\s+(?=[^\sa-z])")
_TO_EMPTY_LINE = re.compile(r".*(?:\n[^\S\n]*\n|\f)", re.DOTALL)
_TO_LINE_BREAK = re.compile(r".*[\n\r\u2028\u2029]", re.DOTALL)
_MAY_SCALE = re.compile(r"(?i)thousand|[mbr]illion|lakh|crore|000|[$€£¥₹(] ?'?[kmb]|(?:usd|eur|gbp) [kmb]")
_LEVEL = re.compile(r" {0,3}(#{1,6})\s|.*\n\s*(?:(=)|(-))[=-]{2}")
_PLAIN_LEVEL = 8
_NUMBERED_SECTION = re.compile(r"\W*\d\d?(?:\.\d\d?)?[.)]?\s+([^\W\d]\D*)")


@dataclass(slots=True)
class Piece:
    """A block, or a sentence of a long one. A source's pieces cover its text, markup and all.

    `labels` are the pieces that say what this one is about, outermost first: the title, headings, a lead
    line, a table's header. `notes` give its figures their scale. `whole` is its table, list or paragraph.
    """

    source: int
    start: int
    end: int
    kind: str  # Its block's, or "header" for a table's header row.
    labels: tuple[int, ...]
    notes: tuple[int, ...]
    whole: range


def is_short(text: str) -> bool:
    if len(text) <= SHORT_CHARACTERS:
        return True
    return next(islice(_WORD_OR_MARK.finditer(text), _SHORT_WORDS, None), None) is None


def cut(text: str, source: int, first: int) -> list[Piece]:
    """The pieces of a text, numbered from `first`."""
    layout = read_layout(text)
    blocks = layout.blocks
    if not blocks:
        return []
    edges = [0, *(_edge(text, *pair) for pair in pairwise(blocks)), len(text)]
    cuts = [[start, *_inner_cuts(text, block)] for block, start in zip(blocks, edges, strict=False)]
    firsts = [first]
    for starts in cuts:
        firsts.append(firsts[-1] + len(starts))

    def numbered(found: list[int]) -> tuple[int, ...]:
        return tuple(firsts[index + 1] - 1 for index in found)  # A lead line is its block's last sentence.

    labels, notes = _labels(layout, edges), _Notes(layout, cuts, firsts)
    pieces = []
    for run in _wholes(layout):
        whole = range(firsts[run.start], firsts[run.stop])
        scales = notes.governing(run)
        for index in run:
            above = numbered(labels[index])
            pieces += [
                Piece(source, start, end, _kind(layout, blocks[index]), above, scales, whole)
                for start, end in pairwise([*cuts[index], edges[index + 1]])
            ]
    return pieces


def _kind(layout: Layout, block: Block) -> str:
    is_header = block.table is not None and (block.row or 0) < layout.tables[block.table].header_rows
    return "header" if is_header else block.kind


def _edge(text: str, before: Block, after: Block) -> int:
    """Where one block's piece ends: an underline stays with it, and a table's top border goes on."""
    for pattern in (_TO_EMPTY_LINE, _TO_LINE_BREAK):
        if found := pattern.match(text, before.end, after.start):
            return found.end()
    return after.start


def _inner_cuts(text: str, block: Block) -> Iterator[int]:
    if block.kind == "row" or block.end - block.start <= _LABEL_CHARACTERS:
        return
    start = block.start
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text, start, block.end)), block.end]:
        while end - start > 2 * _PIECE_CHARACTERS:
            limit = start + _PIECE_CHARACTERS
            start = max(text.rfind("\n", start, limit) + 1 or text.rfind(" ", start, limit) + 1, 0) or limit
            yield start
        if end < block.end:
            yield end
        start = end


def _wholes(layout: Layout) -> Iterator[range]:
    """The runs of blocks that are one table, one list with all that it holds, or one set of fields."""

    def belongs_to(block: Block) -> object:
        if block.table is not None:
            return "table", block.table
        if block.kind == "item" or (block.lead is not None and layout.blocks[block.lead].kind == "item"):
            return "list"
        return "fields" if block.kind == "field" else block.index

    for _, run in groupby(layout.blocks, belongs_to):
        indices = [block.index for block in run]
        yield range(indices[0], indices[-1] + 1)


def _labels(layout: Layout, edges: list[int]) -> list[list[int]]:
    """For each block, the blocks that it stands under."""
    blocks, found = layout.blocks, list[list[int]]()
    opening = layout.plain[blocks[0].start : blocks[0].end]
    has_title = blocks[0].kind == "heading" or (
        blocks[0].kind in ("paragraph", "field")
        and len(opening) <= _LABEL_CHARACTERS
        and opening[-1] not in ".!?"
    )
    headings: list[tuple[int, int]] = []
    header: list[int] = []
    section: list[int] = []
    for block in blocks:
        if block.kind == "heading":
            level = _level(layout, block, edges[block.index])
            headings = [each for each in headings if each[0] < level]
        above = {index for _, index in headings}
        if has_title and block.index and (blocks[0].kind != "heading" or not _is_like_first(layout, above)):
            above.add(0)
        if block.lead is not None:
            above |= {block.lead, *found[block.lead]}
        if block.table is not None and block.row is not None:
            table = layout.tables[block.table]
            if not block.index or blocks[block.index - 1].table != block.table:
                header, section = [], []
            names_section = len(table.rows[0]) > 1 and block.end <= table.rows[block.row][0].end
            above.update(header, () if names_section else section)
            if block.row < table.header_rows:
                header = [*header, block.index]
            elif names_section:
                section = [block.index]
        if block.kind == "heading":
            headings.append((level, block.index))
        found.append(sorted(above))
    return found


def _is_like_first(layout: Layout, headings: set[int]) -> bool:
    """Whether the first heading only opens a series, as a changelog's latest version does."""
    first = shape(layout.plain[layout.blocks[0].start : layout.blocks[0].end])
    others = (layout.blocks[index] for index in headings)
    return any(shape(layout.plain[other.start : other.end]) == first for other in others)


@lru_cache(maxsize=256)
def shape(label: str) -> str:
    """What the labels of a series have in common: "Version " for "Version 2.1 (May)"."""
    if section := _NUMBERED_SECTION.fullmatch(label):  # "2. Fees" and "3. Notices" are no series.
        label = section[1]
    return " ".join(re.findall(r"[^\W\d_]+|0", re.sub(r"\d(?:[\w.:/-]*\w)?", "0", label))[:2]).split("0")[0]


def _level(layout: Layout, heading: Block, start: int) -> int:
    if found := _LEVEL.match(layout.text, start):
        return len(found[1]) if found[1] else 1 if found[2] else 2
    following = layout.blocks[heading.index + 1 : heading.index + 2]
    return _PLAIN_LEVEL - any(block.kind == "heading" for block in following)


class _Notes:
    """Finds the captions, such as "in thousands", that may govern a block."""

    def __init__(self, layout: Layout, cuts: list[list[int]], firsts: list[int]) -> None:
        self.layout = layout
        self.by_block: dict[int, list[int]] = {}
        self.general: list[tuple[int, int]] = []
        self.latest: list[int] = []
        for block in layout.blocks:
            if block.table is None and _MAY_SCALE.search(layout.plain, block.start, block.end):
                words = layout.plain[block.start : block.end]
                for caption in find_scale_captions(Source(words), 0, len(words), is_label=False):
                    piece = firsts[block.index] + bisect_right(cuts[block.index], block.start + caption.start)
                    self.by_block.setdefault(block.index, []).append(piece - 1)
                    if caption.general:
                        self.general.append((block.index, piece - 1))

    def governing(self, run: range) -> tuple[int, ...]:
        """Ask in the order of the text: a table's caption goes on to govern those under its subtitles."""
        if not self.by_block:
            return ()
        latest = max(bisect_right(self.general, run.start, key=lambda each: each[0]) - 1, 0)
        general = [piece for _, piece in self.general[latest : latest + 1]]
        block = self.layout.blocks[run.start]
        if block.kind == "paragraph" and self.layout.plain[block.end - 1] in ".!?":
            self.latest = []
            return tuple(general)
        near = range(run.start - CAPTION_REACH, run.stop + (block.kind == "row"))
        self.latest = [piece for index in near for piece in self.by_block.get(index, ())] or self.latest
        return (*general, *self.latest)
