"""Split a text into lines, and find the marks that only decorate it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .text_number_words import match_before
from .text_units import unit_named

Span = tuple[int, int]

LINE_BREAK = re.compile(r"[\n\r\f\u2028\u2029](?:(?<=\r)\n)?")
QUOTE_MARKS = re.compile(r" {0,3}>+(?: >+)*(?= |$)")
RULE = re.compile(
    r"(?:[ \t|+:]*[-=_*~─━═—]){3}[-=_*~─━═— \t|+:]*"
    r"| *[┌├└╔╠╚][─-╿ ]+"  # the edge of a drawn box
    r"|\|?(?: ?:?-:? ?\|)+ ?:?-:? ?\|?"  # Markdown's shortest, "|-|-|"
    r"|\s*\.{10,}\s*"
)
FENCE = re.compile(r"\s*```[\w+-]*\s*")
# Every pair is bounded in length, so that one left open costs no more than that.
PAIRS = (
    re.compile(r"(`(?<![\w`]`)`?)[^`\n]{1,300}(\1)(?!`)"),
    re.compile(r"(\*\*(?<![\d*]\*\*)\*?)[^*\n]{1,500}(?:\n[^*\n]{1,200}){0,3}(\1)"),
    re.compile(r"(\*(?<![\w*)/]\*))(?=[^\s,.)/])[^*\n]{1,300}(?<=[^\s(/])(\*)(?![\w*])"),
    re.compile(r"(__(?<!\w__))(?![a-z]{1,30}__)[^_\n]{1,300}(__)(?!\w)"),
    re.compile(r"(_(?<![\w/.\\]_))(?=[^\s_])[^_\n]{1,300}(?:\n[^_\n]{1,200})?(?<=\S)(_)(?!\w)"),
)
CODE_PAIR = PAIRS[0]
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED_AFTER_WORD = re.compile(
    rf"[{RAISED}](?<=[^\W\d_{RAISED}]{{2}}.)[{RAISED}]*+(?:,[{RAISED}]++)*+(?![\w⁺⁻])"
)
WORD_BEFORE = re.compile(r"[^\W\d_]+\Z")
MAX_SYMBOL_LENGTH = 3
# Each branch opens with a plain character, which lets a search skip ahead.
LEADER = re.compile(r"\.\.{3,}|--{3,}|=={3,}|\.(?: \.){4,}(?!\d)")


class Line(NamedTuple):
    """One line, without its quote marks or its line break."""

    start: int
    text: str
    quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def indent(self) -> int:
        return len(self.text[: len(self.text) - len(self.text.lstrip())].expandtabs(4))


def split_lines(text: str) -> tuple[list[Line], list[Span]]:
    """Return the lines and their quote marks. A form feed also gives an empty line, which ends a block."""
    lines, start = [], 0
    for found in LINE_BREAK.finditer(text):
        lines.append(Line(start, text[start : found.start()]))
        if found.group() in "\f\u2029":
            lines.append(Line(found.start(), ""))
        start = found.end()
    lines.append(Line(start, text[start:]))
    marks = {i: quote.end() for i, line in enumerate(lines) if (quote := QUOTE_MARKS.match(line.text))}
    spans = []
    for i, width in marks.items():
        line = lines[i]
        if i - 1 in marks or i + 1 in marks or not _is_comparison(lines, i, width):
            spans.append((line.start, line.start + width))
            width = min(width + 1, len(line.text))
            lines[i] = Line(line.start + width, line.text[width:], quoted=True)
    return lines, spans


def _is_comparison(lines: list[Line], i: int, width: int) -> bool:
    """Say whether the lone ">" that opens a line means "more than", as in a table's row "> 60"."""
    return i > 0 and bool(lines[i - 1].text.strip()) and lines[i].text[width:].lstrip(" $£€")[:1].isdigit()


def is_rule(line: Line) -> bool:
    """Say whether a line only draws a rule. Dashes that stand for a row's missing values do not."""
    return bool(RULE.fullmatch(line.text)) and ("—" not in line.text or "———" in line.text)


def _is_fence(line: Line) -> bool:
    return "```" in line.text and bool(FENCE.fullmatch(line.text))


def find_markup(text: str, lines: list[Line]) -> list[Span]:
    """Find the rules, fences, leaders, and marks of emphasis and code."""
    spans = [(line.start, line.end) for line in lines if is_rule(line) or _is_fence(line)]
    # What is quoted as code is kept as written, so it is hidden from the other patterns.
    visible = CODE_PAIR.sub(lambda found: "x" * len(found.group()), text)
    for pair in PAIRS:
        for found in pair.finditer(text if pair is CODE_PAIR else visible):
            spans += [found.span(1), found.span(2)]
    if len(lines) > 1:  # in a text of one line, a run of dots is an ellipsis
        spans += [found.span() for found in LEADER.finditer(visible)]
    return spans


def find_footnote_marks(text: str) -> list[Span]:
    """Find the raised digits that follow a word, as in "Ann Lee¹", apart from powers such as "km²"."""
    return [found.span() for found in RAISED_AFTER_WORD.finditer(text) if not _is_power(text, found)]


def _is_power(text: str, raised: re.Match[str]) -> bool:
    word = match_before(WORD_BEFORE, text, raised.start())
    if word is None or raised[0] not in ("²", "³"):
        return False
    return unit_named(word[0]) is not None or (len(word[0]) <= MAX_SYMBOL_LENGTH and word[0].islower())


def blanked(text: str, spans: Sequence[Span], bars: Sequence[int] = ()) -> str:
    """Return the text with spaces over the spans, and "|" at each of the offsets in `bars`."""
    if not spans and not bars:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    for offset in bars:
        characters[offset] = "|"
    return "".join(characters)


def trimmed(text: str, start: int, end: int) -> Span:
    """Return the span without the white space at its edges; an empty one stays at its start."""
    piece = text[start:end]
    size = len(piece.strip())
    if not size:
        return start, start
    end = start + len(piece.rstrip())
    return end - size, end
