"""Find the bullets and numbers that open list items, and tell a list's numbers from a section's."""

import re
from dataclasses import dataclass
from itertools import pairwise

from .text_markup import Line, Span

# Word's "o" and "§" come with a tab or a fixed gap, and no further cell follows as in a table's row.
WORD_BULLET = r"(?:o(?=\t|\s{3}[A-Z])|§(?=\t|\s{2,3}[A-Z]))(?=\s++[A-Za-z](?:\s?\S)*+\s*$)"
BULLET = re.compile(rf"\s*([-*+–](?=\s)|[•◦▪▫‣●○■□·\uf0a7\uf0b7]|{WORD_BULLET})\s*(?=\S)")
LETTER_BULLET = re.compile(r"\s*(o) +(?=[A-Z])")
# Word's second and third levels lose their indent when copied as text, so their bullets must nest them.
INNER_STYLES = {"o": "ring", "◦": "ring", "§": "square", "▪": "square", "\uf0a7": "square"}
LONE_BULLETS = frozenset("•●▪\uf0b7")
CHECKBOX = re.compile(r"\s*(?:[☐☑☒✅⬜❌✓✔✗✘⚠⏳]|\[[ xX]\])\W{0,9}\w")
TIGHT_BULLET = re.compile(r"\s*([-*])(?=[^\W\d_]|[$£€]?\d[\d.,/]*%? +[^\W\d_])")
NUMBER = re.compile(r"\s*(\()?(\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})((?(1)\)|[.)]))\s+(?=\S)")
# A section opens with a caption in title case, closed by a full stop: "3.  Late Fees. The buyer..."
CAPTION = re.compile(
    r"[A-Z][\w'’/-]*(?:[,;]? (?:[A-Z&][\w'’/-]*|of|and|or|to|the|for|in|on)){0,7} ?\.(?:\s|$)"
)
ROMAN_NUMERALS = [
    tens + ones
    for tens in ("", "x", "xx")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
MAX_SHORT_ITEM_LENGTH = 300


@dataclass
class Marker:
    """The bullet or number that opens an item. Siblings share a `style`; a bullet has no `position`."""

    span: Span
    indent: int
    style: str
    position: int | None = None
    in_sequence: bool = False
    stands_alone: bool = False  # on the line above its text
    resumes: bool = False  # the list that a note broke off

    @property
    def is_number(self) -> bool:
        return self.position is not None


def find_markers(lines: list[Line], words: list[str]) -> dict[int, Marker]:
    """Return the marker of each line that opens an item. `words` is empty for the lines to pass over."""
    markers: dict[int, Marker] = {}
    latest: dict[str, Marker] = {}
    initials = []
    style, outer_indent = "", None  # of the latest bullet, and of the latest that is no inner one
    filled = [i for i in range(len(lines)) if words[i]]
    for above, i in pairwise([-1, *filled]):
        line = lines[i]
        found = BULLET.match(line.text) or _tight_bullet(lines, words, i)
        if not found and (above in markers or style == "ring"):  # in Spanish or Portuguese, "o" is a word
            found = LETTER_BULLET.match(line.text)
        if found:
            outer_indent = outer_indent if found[1] in INNER_STYLES else line.indent
            may_nest = found[1] in "o§" or line.indent == outer_indent
            style = INNER_STYLES.get(found[1], "bullet") if may_nest else "bullet"
            markers[i] = Marker((line.start, line.start + found.end()), line.indent, style)
        elif CHECKBOX.match(line.text) and _is_beside_a_box(lines, i):
            # A box says whether its item is done, so it stays in the text.
            markers[i] = Marker((line.start, line.start), line.indent, "box")
        elif found := NUMBER.match(line.text):
            marker = markers[i] = _number_marker(found, line, latest)
            previous = latest.get(marker.style)
            if (
                previous
                and (previous.position or 0) + 1 == marker.position
                or previous
                and previous.position == marker.position == 1
            ):
                previous.in_sequence = marker.in_sequence = True
            latest[marker.style] = marker
            if found.group(3) == "." and found.group(2).isalpha() or len(lines) == 1:
                initials.append(i)
    for i in initials:  # a lone "J. Smith" opens no list
        if not markers[i].in_sequence:
            del markers[i]
    return markers


def find_lone_bullets(lines: list[Line], words: list[str]) -> dict[int, int]:
    """Return the line of each bullet that stands above its text, by the line of that text."""
    if LONE_BULLETS.isdisjoint(words):
        return {}
    filled = [i for i, line in enumerate(lines) if line.text.strip()]
    places = [place for place, i in enumerate(filled) if words[i] in LONE_BULLETS]
    texts = [filled[place + 1 : stop] for place, stop in pairwise([*places, len(filled)])]
    # A bullet with no text after it is a tick in a table, or one of a run that came before all the items.
    # Bullets that are always paragraphs apart only part scenes, or a name from a date.
    if not all(texts) or not any(text[-1] - text[0] < len(text) for text in texts[:-1]):
        return {}
    return {text[0]: filled[place] for place, text in zip(places, texts, strict=True) if words[text[0]]}


def _is_beside_a_box(lines: list[Line], i: int) -> bool:
    """Say whether the line above or below opens with a box, across one empty line at most."""
    sides = lines[max(i - 2, 0) : i][::-1], lines[i + 1 : i + 3]
    nearest = (next((line.text for line in side if line.text.strip()), "") for side in sides)
    return any(map(CHECKBOX.match, nearest))


def _tight_bullet(lines: list[Line], words: list[str], i: int) -> re.Match[str] | None:
    """Match a bullet with no space after it. Alone it is a sign, so a neighbour must have one too."""
    found = TIGHT_BULLET.match(lines[i].text)
    if not found or words[i][0] != found.group(1):
        return None
    neighbours = (TIGHT_BULLET.match(lines[j].text) for j in (i - 1, i + 1) if 0 <= j < len(lines))
    return found if any(other and other.group(1) == found.group(1) for other in neighbours) else None


def _number_marker(found: re.Match[str], line: Line, latest: dict[str, Marker]) -> Marker:
    opening, label, closing = found.groups("")
    if label.isdecimal():
        first, position = "1", int(label)
    else:
        first, position = "a" if label.islower() else "A", ord(label[0].lower()) - ord("a") + 1
        letter = latest.get(opening + first + closing)
        follows_letter = len(label) == 1 and letter is not None and letter.position == position - 1
        if label.lower() in ROMAN_NUMERALS and not follows_letter:
            first, position = "i" if label.islower() else "I", ROMAN_NUMERALS.index(label.lower())
    return Marker((line.start, line.start + found.end()), line.indent, opening + first + closing, position)


def is_short_form(items: list[str]) -> bool:
    """Say whether numbered siblings are a plain list, rather than sections that people cite by number."""
    captions = sum(bool(CAPTION.match(item)) or item.isupper() for item in items)
    return (
        len(items) > 1
        and 2 * captions <= len(items)
        and sum(map(len, items)) <= MAX_SHORT_ITEM_LENGTH * len(items)
    )


def nest(markers: list[Marker | None], indents: list[int]) -> list[tuple[int | None, int | None]]:
    """Give each block the first item of its list and the item that holds it, both as indexes of blocks."""
    places: list[tuple[int | None, int | None]] = []
    open_lists: list[tuple[Marker, int, int]] = []  # the latest marker, the first item and the latest item
    firsts: dict[tuple[str, int], int] = {}  # of the latest list of each style and indent
    for index, (marker, indent) in enumerate(zip(markers, indents, strict=True)):
        if marker is None:
            while open_lists and open_lists[-1][0].indent >= indent:
                open_lists.pop()
            places.append((None, open_lists[-1][2] if open_lists else None))
            continue
        first = firsts.get((marker.style, indent), index) if marker.resumes else index
        for depth in reversed(range(len(open_lists))):
            other = open_lists[depth][0]
            if other.indent < indent - 1:  # right-aligned numbers differ by a space
                break
            if other.style == marker.style and other.indent <= indent + 1:
                first = open_lists[depth][1]
                del open_lists[depth:]
                break
            if other.indent > indent + 1:
                del open_lists[depth:]
        places.append((first, open_lists[-1][2] if open_lists else None))
        open_lists.append((marker, first, index))
        firsts[marker.style, indent] = first
    return places
