"""Cuts a text into plain and highlighted pieces, for the terminal and for web pages."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

Evidence = Iterable[Mapping[str, Any]]
WHOLE_ON_A_PAGE = 5000
_MARGIN_ON_A_PAGE = 400


def pieces(text: str, evidence: Evidence, source: str, margin: int | None = None) -> list[tuple[str, bool]]:
    """Each piece, and whether it is evidence. Text over `margin` characters from any is elided."""
    found = []
    done = 0
    for start, end in sorted((item["start"], item["end"]) for item in evidence if item["source"] == source):
        if end > done:
            start = max(start, done)
            found += [(_shorten(text[done:start], margin, done > 0, True), False), (text[start:end], True)]
            done = end
    found.append((_shorten(text[done:], margin, True, False), False))
    return [piece for piece in found if piece[0]]


def _shorten(gap: str, margin: int | None, keeps_head: bool, keeps_tail: bool) -> str:
    if margin is None or len(gap) <= margin * (keeps_head + keeps_tail) + margin // 2:
        return gap
    head = re.sub(r"\s+\S{0,30}\Z", "", gap[:margin]) + " " if keeps_head else ""
    tail = " " + re.sub(r"\A\S{0,30}\s+", "", gap[-margin:]) if keeps_tail else ""
    return f"{head}…{tail}"


def marked_html(text: str, evidence: Evidence, source: str) -> str:
    """Escaped HTML with the evidence in `<mark>`. A long text is shown around its evidence only."""
    margin = _MARGIN_ON_A_PAGE if len(text) > WHOLE_ON_A_PAGE else None
    return "".join(
        f"<mark>{escape(piece)}</mark>" if is_evidence else escape(piece)
        for piece, is_evidence in pieces(text, evidence, source, margin)
    )
