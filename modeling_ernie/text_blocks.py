"""Group the lines outside tables into paragraphs, headings, list items and `key: value` fields."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from .text_lists import CAPTION, Marker, find_lone_bullets, find_markers
from .text_markup import Line, Span, trimmed

BlockKind = Literal["paragraph", "heading", "item", "field", "row"]

HASHES = re.compile(r" {0,3}#{1,6}[ \t]+(?=\S)")
BOLD_LINE = re.compile(r"\s*(\*\*|__)[^*_]+\1:?\s*")
UNDERLINE = re.compile(r"\s*([-=~])\1{2,}\s*")
# The colon of a clock time, a ratio or a web address ends no key.
KEY = re.compile(r"([^\s:][^:\n]{0,48}):(?:(?=\s|$)|(?<=[^\W\d]:)(?=[\d$£€]))")
SENTENCE_BREAK = re.compile(r"[a-z]{4}[.!?] |[,;] [a-z]")
OPEN_ENDING = re.compile(r"(?i)\b(?:the|an|of|to|and|or|in|for|with|by|at|from|that|is|was|are|were|than)$")
POINTS_AHEAD = re.compile(r"(?i)\b(?:the following|these|below)\b")
COLUMN_GAP = " " * 6
CLOSING_AMOUNT = re.compile(r"(?:[$£€][\d,.]+|\d[.,]\d{2,3}|\d%)$")
MAX_KEY_WORDS = 6
MAX_TITLE_LENGTH = 80
MAX_TITLE_WORDS = 12
TITLE_REACH = 5  # a title's text starts within this many lines
MAX_LONE_FIELD_LENGTH = 80
SHORT_LINE = 50  # lines under this length are wrapped prose only if their words say so
MIN_WRAP_WIDTH = 18
MIN_PROSE_WORDS = 3  # in lower case
MAX_WRAP_WIDTH = 135
WRAP_SLACK = 0.8  # people and proportional fonts break a line before it is quite full


@dataclass
class Block:
    """A paragraph, a heading, a list item, a `key: value` line or a table's row."""

    kind: BlockKind
    start: int
    end: int
    index: int = 0
    key_end: int = 0
    heading: int | None = None
    lead: int | None = None
    list_id: int | None = None
    table: int | None = None
    row: int | None = None


@dataclass
class LineGroup:
    """The lines of one block, from `first` up to `stop`, with the list marker that opens them."""

    first: int
    stop: int
    marker: Marker | None = None
    is_heading: bool = False


def key_length(words: str) -> int:
    """Return the length of the key in `key: value`, or 0 if the words are not of that form."""
    found = ":" in words and KEY.match(words)
    if not found:
        return 0
    key = found.group(1).rstrip()
    return len(key) if len(key.split()) <= MAX_KEY_WORDS and not SENTENCE_BREAK.search(key) else 0


def group_lines(lines: list[Line], bare: str, in_table: set[int]) -> list[LineGroup]:
    """Join each wrapped line to the one above it. `bare` is the text without its inline markup."""
    words = ["" if i in in_table else bare[line.start : line.end].strip() for i, line in enumerate(lines)]
    markers = find_markers(lines, words)
    for i, bullet in find_lone_bullets(lines, words).items():
        markers[i] = Marker(
            (lines[bullet].start, lines[bullet].end), lines[i].indent, "bullet", stands_alone=True
        )
        words[bullet] = ""
    groups: list[LineGroup] = []
    for filled, numbers in groupby(range(len(lines)), key=lambda i: bool(words[i])):
        if filled:
            groups += _group_run(list(numbers), lines, words, markers)
    for group in groups:
        group.is_heading = group.is_heading or _is_title(group, lines, words, in_table)
    _resume_lists(groups, lines, words, in_table)
    return groups


def _resume_lists(groups: list[LineGroup], lines: list[Line], words: list[str], in_table: set[int]) -> None:
    """Tie an item to the one before it across a note, which unlike a subheading ends as a sentence."""
    for above, note, below in zip(groups, groups[1:], groups[2:], strict=False):
        one, other = above.marker, below.marker
        if not one or not other or note.marker or note.is_heading or one.position is None:
            continue
        runs_on = (one.style, one.indent, one.position + 1) == (other.style, other.indent, other.position)
        text = " ".join(words[note.first : note.stop])
        is_note = text[-1] in ".!" and not POINTS_AHEAD.search(text)
        runs_on = runs_on and in_table.isdisjoint(range(above.stop, below.first))
        other.resumes = runs_on and is_note and all(_is_step(each, lines) for each in (above, below))
        # Items that each have a text under them may be sections, whose numbers must stay.
        if other.resumes and lines[note.first].indent <= one.indent:
            one.in_sequence = other.in_sequence = False


def _is_step(item: LineGroup, lines: list[Line]) -> bool:
    """Say whether an item is one short line, unlike a contract's clause or its caption."""
    text = lines[item.first].text.strip()
    is_short = item.stop - item.first == 1 and len(text) <= MAX_WRAP_WIDTH
    return is_short and not item.is_heading and not CAPTION.match(text.split(maxsplit=1)[-1])


def _group_run(
    run: list[int], lines: list[Line], words: list[str], markers: dict[int, Marker]
) -> list[LineGroup]:
    """Group a run of lines that has no empty line in it."""
    width = _wrap_width(run, lines, words, markers)
    groups: list[LineGroup] = []
    for i in run:
        is_heading = bool(HASHES.match(lines[i].text))
        above = groups[-1] if groups and not groups[-1].is_heading and not is_heading else None
        if above and _continues(above, i, lines, words, markers.get(i), width):
            above.stop = i + 1
        else:
            is_bold = (
                i not in markers and len(words[i]) <= MAX_TITLE_LENGTH and BOLD_LINE.fullmatch(lines[i].text)
            )
            is_heading = is_heading or bool(is_bold and not _has_value(words[i]))
            groups.append(LineGroup(i, i + 1, markers.get(i), is_heading))
    return groups


def _has_value(words: str) -> bool:
    return bool(key_length(words)) and not words.endswith(":")


def _wrap_width(
    run: list[int], lines: list[Line], words: list[str], markers: dict[int, Marker]
) -> int | None:
    """Return the width at which a run of lines was wrapped, or None if nothing suggests that it was."""
    widths = sorted(size for i in run if (size := len(lines[i].text.rstrip())) <= MAX_WRAP_WIDTH)
    if len(run) < 2 or not widths:
        return None
    width = widths[len(widths) * 9 // 10]  # a long web address overshoots the margin
    if width >= SHORT_LINE and widths[len(widths) // 2] >= max(width / 2, SHORT_LINE * WRAP_SLACK):
        return width
    runs_on = any(words[i][0].islower() and i not in markers and not key_length(words[i]) for i in run[1:])
    runs_on = runs_on or any(_breaks_a_sentence(words[i - 1], words[i]) for i in run[1:] if i not in markers)
    has_sentence = any(words[i][-1] in ".!?" or ". " in words[i] for i in run)
    return width if runs_on and has_sentence and width >= MIN_WRAP_WIDTH else None


def _breaks_a_sentence(last: str, here: str) -> bool:
    """Say whether a line of prose stops short of its full stop, before a word that has a capital anyway."""
    is_prose = sum(word.islower() for word in last.split()) >= MIN_PROSE_WORDS and not key_length(last)
    is_open = OPEN_ENDING.search(last) or last.split()[-1].istitle() and last[-1].isalpha()
    return bool(is_prose and is_open) and here[-1] in ".!?" and not key_length(here)


def _has_columns(words: str) -> bool:
    return "\t" in words or COLUMN_GAP in words


def _continues(
    above: LineGroup, i: int, lines: list[Line], words: list[str], marker: Marker | None, width: int | None
) -> bool:
    """Say whether line `i` carries on the block above it."""
    before, line, last, here = lines[i - 1], lines[i], words[i - 1], words[i]
    if line.quoted != before.quoted or _has_columns(last) and _has_columns(here):
        return False
    length = len(before.text.rstrip())
    reach = length + 1 + len(here.split(maxsplit=1)[0])
    is_full = width is not None and reach > WRAP_SLACK * width and length <= MAX_WRAP_WIDTH
    is_open = last[-1] not in ".!?:;"
    if marker:  # a wrap can leave "30." or "(b)" at the head of a line
        return is_full and is_open and marker.is_number and not marker.in_sequence and not above.marker
    after_field = bool(key_length(words[above.first]))
    hangs = line.indent > lines[above.first].indent
    if key_length(here):
        is_prose = here[0].islower() or bool(OPEN_ENDING.search(last))
        return is_full and is_prose and not after_field
    if hangs and (above.marker or _has_value(words[above.first])):
        return True
    if above.marker and above.marker.stands_alone and here[0].islower():
        return True
    if is_open and length >= SHORT_LINE * WRAP_SLACK and (here[0].islower() or OPEN_ENDING.search(last)):
        return is_full or not (after_field or last[-1].isdigit() or words[above.first][0].islower())
    if not is_full or width is None:
        return False
    if (after_field or above.marker) and above.stop - above.first == 1:
        return here[0].islower() or (is_open and length >= SHORT_LINE and here[-1] in ".,")
    # Lines that each hold a whole sentence, or each end in a figure, were broken on purpose.
    if above.stop - above.first == 1 and not here[0].islower():
        return not (
            last[-1] == here[-1] == "." and ". " not in last or last[-1].isdigit() and here[-1].isdigit()
        )
    return True


def _is_title(group: LineGroup, lines: list[Line], words: list[str], in_table: set[int]) -> bool:
    """Say whether a block is an underlined line, or a short line that stands over a text."""
    i, title = group.first, words[group.first]
    if group.stop - i > 1 or len(title) > MAX_TITLE_LENGTH or i + 1 == len(lines):
        return False
    if group.marker and not group.marker.is_number:
        return False
    if i > 0 and words[i - 1] or i - 1 in in_table:
        return False
    if UNDERLINE.fullmatch(lines[i + 1].text) and not _has_value(title):
        return True
    if group.marker or title[-1] in ".,;:!" or title[0].islower() or len(title.split()) > MAX_TITLE_WORDS:
        return False
    if _has_value(title) or CLOSING_AMOUNT.search(title) or not any(map(str.isalpha, title)):
        return False
    if words[i + 1]:
        return len(words[i + 1]) >= max(SHORT_LINE, 2 * len(title)) and not words[i + 1][0].islower()
    below = next(
        (j for j in range(i + 1, min(i + TITLE_REACH, len(lines))) if words[j] or j in in_table), None
    )
    return below is not None and (not words[below][:1].islower() or bool(key_length(words[below])))


def heading_marks(line: Line) -> list[Span]:
    """Return the spans of the hashes that open and close a Markdown heading."""
    found = HASHES.match(line.text)
    if not found:
        return []
    title = line.text.rstrip().rstrip("#")
    closing = [(line.start + len(title), line.end)] if title.endswith(" ") else []
    return [(line.start, line.start + found.end()), *closing]


def make_block(group: LineGroup, lines: list[Line], plain: str) -> Block:
    """Make the block of a group of lines, once `plain` has lost all its markup."""
    start, end = trimmed(plain, lines[group.first].start, lines[group.stop - 1].end)
    if group.is_heading:
        return Block("heading", start, end, key_end=start)
    words = plain[start:end]
    key = key_length(words) if not words.endswith(":") else 0
    if group.marker:
        return Block("item", start, end, key_end=start + key)
    # A passage that happens to open with "Note:" is still a passage.
    if key and (len(words) <= MAX_LONE_FIELD_LENGTH or 2 * len(words) < len(plain)):
        return Block("field", start, end, key_end=start + key)
    return Block("paragraph", start, end, key_end=start)
