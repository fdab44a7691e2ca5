"""The words that retrieval compares, and how much each of a question's should count."""

import re
from functools import lru_cache

_NAME_EMPHASIS, _REASONING_EMPHASIS = 1.5, 0.4
_TERM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_SUFFIX = re.compile(r"(?<=\w{3})(?:(?:ation|ment|ion|er|ing)s?|ies|ied|ed|es|(?<!s)s|ly|e|y)$")
_FUNCTION_WORDS = frozenset(_TERM.findall(
    """a about after all also am an and any are as at be been before being between both but by can could did
    do does each either for from had has have he her his how i if in into is it its many me more much my of
    on or our s she should so t than that the their them then there these they this those to us was we were
    what when where which while who whom whose why will with would you your"""
))  # fmt: skip
# These say what to do with the text, more often than what it is about.
_REASONING_WORDS = frozenset(_TERM.findall(
    """altogether average biggest combined compared count days difference during earlier earliest fewer fewest
    first greater greatest happened higher highest hours larger largest last later latest least less listed
    long longer longest lower lowest mentioned minutes months most no not number only over percent percentage
    second shorter shortest smaller smallest sum third times together total under weeks year years"""
))  # fmt: skip
_IRREGULAR = {
    "began": "begin", "bought": "buy", "built": "build", "caught": "catch", "children": "child",
    "fell": "fall", "gave": "give", "grew": "grow", "held": "hold", "led": "lead", "lost": "lose",
    "made": "make", "met": "meet", "paid": "pay", "ran": "run", "sent": "send", "sold": "sell",
    "spent": "spend", "spoke": "speak", "spoken": "speak", "threw": "throw", "thrown": "throw",
    "took": "take", "won": "win", "wrote": "write", "written": "write",
}  # fmt: skip


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "").lstrip("0") or "0"
    stem = _SUFFIX.sub("", _SUFFIX.sub("", _IRREGULAR.get(word, word)))
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


def terms(text: str) -> list[str]:
    return [_stem(word) for word in _TERM.findall(text.casefold()) if word not in _FUNCTION_WORDS]


def emphases(question: str) -> dict[str, float]:
    """Each of a question's terms, with the factor on its weight. A capital marks a name."""
    found: dict[str, float] = {}
    for position, word in enumerate(_TERM.findall(question)):
        is_name = position > 0 and word[0].isupper() and not question.isupper()
        plain = _REASONING_EMPHASIS if word.casefold() in _REASONING_WORDS else 1.0
        found |= dict.fromkeys(terms(word), _NAME_EMPHASIS if is_name else plain)
    return found
