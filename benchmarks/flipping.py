"""Reverses the comparison in an "A or B" question, and tells which option an answer names."""

import re


def _opposites(pairs: str) -> dict[str, str]:
    """Both directions of each `a/b`. A word in several pairs takes its first."""
    opposites: dict[str, str] = {}
    for one, other in (pair.split("/") for pair in pairs.split()):
        opposites.setdefault(one, other)
        opposites.setdefault(other, one)
    return opposites


_COMPARATIVES = _opposites(
    "more/fewer more/less most/least most/fewest larger/smaller largest/smallest bigger/smaller "
    "biggest/smallest greater/smaller greatest/smallest higher/lower highest/lowest longer/shorter "
    "longest/shortest taller/shorter older/younger oldest/youngest earlier/later earliest/latest "
    "sooner/later faster/slower heavier/lighter better/worse"
)
# Tried second, because in "more points in the first half" the ordinal compares nothing.
_ORDINALS = _opposites("first/last first/second")
_OR = re.compile(r"\bor\b", re.IGNORECASE)
_OPENS_OPTIONS = re.compile(r"[:,;?]\s+(?=\S)")
# Thresholds, and a comparative that is itself an option, as in "higher or lower".
_BEFORE_NO_COMPARISON = re.compile(r"\b(?:at|or)\s+(?:the\s+)?$", re.IGNORECASE)
_AFTER_NO_COMPARISON = re.compile(r"\s+(?:or\b|than\s+\W?\d)", re.IGNORECASE)


def has_options(question: str) -> bool:
    return _OR.search(question) is not None


def _divide(question: str) -> tuple[int, re.Match[str]] | None:
    """Where the options begin (0 if no punctuation says), and the only "or"."""
    conjunctions = list(_OR.finditer(question))
    if len(conjunctions) != 1:
        return None
    opening = _OPENS_OPTIONS.search(question, 0, conjunctions[0].start())
    return opening.end() if opening else 0, conjunctions[0]


def flip(question: str) -> str | None:
    """The opposite question, or None without one "or" and a comparing word outside the options."""
    if not (division := _divide(question)):
        return None
    words = list(re.finditer(r"\w+", question[: division[0] or len(question)]))
    for opposites in (_COMPARATIVES, _ORDINALS):
        for word in words:
            before, after = question[: word.start()], question[word.end() :]
            if (opposite := opposites.get(word[0].lower())) and not (
                _BEFORE_NO_COMPARISON.search(before) or _AFTER_NO_COMPARISON.match(after)
            ):
                if opposite == "fewer" and after.startswith(" of "):
                    opposite = "less"
                return before + (opposite.capitalize() if word[0].istitle() else opposite) + after
    return None


def option_named(answer: str, question: str) -> int | None:
    """0 or 1 for the side of "or" that holds over half of the answer's words, and more than the other."""
    if not (division := _divide(question)):
        return None
    start, conjunction = division
    wanted = _words(answer)
    first, second = (
        len(wanted & _words(side))
        for side in (question[start : conjunction.start()], question[conjunction.end() :])
    )
    return int(second > first) if first != second and 2 * max(first, second) > len(wanted) else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - {"a", "an", "the"}
