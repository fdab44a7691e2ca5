"""Finds a gold answer's words in a passage, or among a question's options."""

import re

from ..program_choices import Place
from ..text_tokens import TokenizedText

TokenRange = tuple[int, int]
_MOST_PLACES = 8
_ARTICLES = frozenset({"a", "an", "the"})


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def find_spans(gold: str, tokens: TokenizedText) -> list[TokenRange]:
    """Where the gold words stand in a row, whatever their case and the punctuation between them."""
    words = _words(gold)
    if len(words) > 1 and words[0] in _ARTICLES:
        words = words[1:]
    if not words:
        return []
    pattern = r"(?<![^\W_])" + r"[\W_]{1,4}".join(map(re.escape, words)) + r"(?![^\W_])"
    matches = re.finditer(pattern, tokens.text.string, re.IGNORECASE)
    return [
        tokens.token_range(Place(tokens.source, *match.span()))
        for match, _ in zip(matches, range(_MOST_PLACES), strict=False)
    ]


def find_options(gold: str, question: TokenizedText) -> tuple[int, dict[int, TokenRange]] | None:
    """For "A or B": which option the gold answer is, and the tokens of those whose edges are known.

    This only labels training data; at inference the network finds the options.
    """
    text = question.text.string
    conjunctions = list(re.finditer(r",?\s+or\s+", text, re.IGNORECASE))
    if not conjunctions:
        return None
    # In "two or more races or Asian", the longest match decides which "or" divides the options.
    overlap, winner, span, divider = max(
        (*_best_match(gold, text, start, end, side), conjunction.span())
        for conjunction in conjunctions
        for side, (start, end) in enumerate(((0, conjunction.start()), (conjunction.end(), len(text))))
    )
    if overlap < 0.5:
        return None
    spans = {winner: span}
    opening = re.search(r"[:,?]\s+(?=[^:?]*$)", text[: divider[0]])
    if opening and len(conjunctions) == 1:
        sides = ((opening.end(), divider[0]), (divider[1], len(text.rstrip("?. "))))
        if sides[1 - winner][0] < sides[1 - winner][1]:
            spans[1 - winner] = sides[1 - winner]
    return winner, {side: question.token_range(Place("question", *span)) for side, span in spans.items()}


def _best_match(gold: str, text: str, start: int, end: int, side: int) -> tuple[float, int, tuple[int, int]]:
    """The stretch of `text[start:end]` with the best word F1 against the gold answer."""
    wanted = set(_words(gold)) - _ARTICLES
    words = list(re.compile(r"[^\W_]+").finditer(text, start, end))
    hits = [index for index, word in enumerate(words) if word[0].lower() in wanted]
    best = (0.0, side, (start, end))
    for first in hits:
        for last in (hit for hit in hits if hit >= first):
            found = {word[0].lower() for word in words[first : last + 1]} - _ARTICLES
            f1 = 2 * len(found & wanted) / (len(found) + len(wanted))
            best = max(best, (f1, side, (words[first].start(), words[last].end())))
    return best
