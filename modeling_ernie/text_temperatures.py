"""Tell a temperature from a change of one, since only the first converts with an offset."""

import re
from decimal import Decimal

from .text_number_words import GAP, match_before

# The unit of a difference on each scale.
DEGREES = {"celsius": "celsius_degree", "fahrenheit": "fahrenheit_degree"}
_COMPARED = "warmer|hotter|cooler|colder|higher|lower"
_LETTER = re.compile(
    r" ?([CF])(?![-\w]|/\D)"
    rf"(?! (?!(?:and|or|to|for|in|on|at|by|with|until|when|is|was|fan|than|{_COMPARED})\b)[a-z])"
)
_HEAT_WORD = re.compile(
    r"\b(?:temp(?:eratures?|s)?|oven|bake|roast|(?:pre)?heat|fever|fridge|freezer|thermostat)\b"
)
_HEAT_REACH, _MOST_CUPS = 80, 9
# Both figures of "by 5°C (9°F)" are changes.
_TWIN = r"[\d.]+ ?°?[cf]"
_CHANGE_BEFORE = re.compile(
    r"(?:±|\b(?:(?<!followed )by|rose|fell|dropped"
    r"|(?:rise|fall|drop|increase|decrease|warming|difference)s? of))"
    rf"(?: about| around)? ?(?:{_TWIN} \()?\Z"
)
_CHANGE_AFTER = re.compile(
    rf"(?: \({_TWIN})?\)? (?:{_COMPARED}|rise|drop|increase|of warming|per"
    rf"|(?:above|below)(?!{GAP}(?:zero|freezing)))\b"
)


def lettered_scale(text: str, lower: str, start: int, end: int, value: Decimal) -> tuple[str, int] | None:
    """The scale and end of "bake at 350F". Elsewhere the letter is a seat, a flat or a cup."""
    letter = _LETTER.match(text, end) if abs(value) > _MOST_CUPS else None
    if letter and _HEAT_WORD.search(lower, max(0, start - _HEAT_REACH), end + _HEAT_REACH):
        return "celsius" if letter[1] == "C" else "fahrenheit", letter.end()
    return None


def level_or_change(scale: str, lower: str, start: int, end: int) -> str:
    """The unit of the temperature at `start:end`: "2°C warmer" is 3.6°F warmer, and not 35.6."""
    is_change = match_before(_CHANGE_BEFORE, lower, start) or _CHANGE_AFTER.match(lower, end)
    return DEGREES[scale] if is_change else scale
