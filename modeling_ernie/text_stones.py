"""Tell a weight in stone from stone steps, and "12st" from an ordinal."""

import re

from .text_number_words import GAP, JOIN

_CUE_REACH = 60
_STONE = re.compile(rf"(?:(?<=half){GAP}a|(?<!\d){GAP}of{GAP}a)?{JOIN}?(?P<word>stones?|st)(?![a-z])")
_POUNDS_AFTER = re.compile(rf"\.?,?{GAP}?\d\d?(?:\.\d+|½)?{GAP}?(?:lbs?|pounds?)\b")
_DIGIT_AFTER = re.compile(rf"{GAP}\d")
# A noun after "stone" is what is made of it.
_NO_NOUN_AFTER = re.compile(
    rf"(?![-\s]+[a-z])|{GAP}(?:in|and|or|but|to|at|on|by|of|for|from|with|over|since|after|before|during|when|while"
    r"|now|then|last|this|that|so|as|is|was|down|up|off|each|ago|today|more|less|heavier|lighter|overweight"
    r"|exactly|again|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen)\b"
)
_WEIGHT_WORD = re.compile(r"weigh|\b(?:heavier|lighter|diet\w*|slim\w*|bmi|lbs?|kg)\b")
_WEIGHED_BEFORE = re.compile(r"\bweigh(?:s|ed|ing)?\s+(?:(?:about|over|under|nearly|only|just)\s+)?\Z")
_YEAR_OR_MORE = re.compile(r"\d{4,}")
_ORDINAL = re.compile(r"\d*(?<!1)1")


def stone_end(text: str, lower: str, start: int, end: int) -> int | None:
    """Return where the unit ends, if the number at `start:end` is a weight in stone."""
    match = _STONE.match(lower, end)
    if match is None or _YEAR_OR_MORE.fullmatch(lower, start, end):
        return None
    word, reach = match["word"], max(0, start - _CUE_REACH)
    is_lower_case = text.startswith(word, match.start("word"))
    has_pounds = _POUNDS_AFTER.match(lower, match.end()) and not lower.endswith("the ", 0, start)
    if has_pounds or is_lower_case and _WEIGHED_BEFORE.search(lower, reach, start):
        return match.end()
    if not is_lower_case or word == "st" and _ORDINAL.fullmatch(lower, start, match.start("word")):
        return None
    if word == "stones":
        return match.end() if _DIGIT_AFTER.match(lower, match.end()) else None
    is_cued = word == "stone" or _WEIGHT_WORD.search(lower, reach, end + _CUE_REACH)
    return match.end() if is_cued and _NO_NOUN_AFTER.match(lower, match.end()) else None
