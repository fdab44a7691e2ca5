"""Read fractions and multiples in words, and tell them from ordinals, periods and adjectives."""

import re
from decimal import Decimal

from .text_number_words import (
    CARDINALS,
    FRACTIONS,
    GAP,
    JOIN,
    PARTS,
    WORD,
    Reading,
    match_before,
    read_scales,
)

_MULTIPLES = {"twice": 2, "thrice": 3}
_MULTIPLYING = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
FRACTION_WORDS = frozenset([*_MULTIPLES, *_MULTIPLYING, "half", "quarter"])

_FRACTION = re.compile(rf"([a-z]+)({JOIN})({'|'.join(PARTS)})(s?)\b({GAP}of\b)?")
_OF_A_SCALE = re.compile(rf"(?:{JOIN}of)?(?:{JOIN}a)?(?={JOIN}(?:dozen|[mb]illion|trillion)\b)")
_PERIODS_AFTER = re.compile(
    rf"{GAP}(?:play|football|action|fiscal|\d{{4}}|(?:the|this|last){GAP}(?:game|year|season))\b(?!['’]s)"
)
_HALF_OF = re.compile(
    rf"{GAP}(?:of|the|an?|as|his|her|its|their|that|my|our|your|what)\b"
    rf"|{JOIN}(?:hour|mile|inch|cup|pound|acre|day|price|fare|pay|rate)\b"
)
_MEASURE_AFTER = re.compile(rf"{JOIN}(?:hour|mile|inch|cup|pound|acre|century|teaspoon|tablespoon)\b")
_WHICH_PART_BEFORE = re.compile(
    r"(?:\b(?:the|first|second|last|final|latter|other|each|every|either|this|that|opening|front|back|top|bottom"
    rf"|left|right|upper|lower|later|early|[a-z]+ern|own|his|her|their|its)|\d(?:st|nd)){JOIN}\Z"
)
_NEXT_NOUN = re.compile(rf"{JOIN}(?!(?:to|in|from|since|over|and|between|last)\b)[a-z]")
_RANKED_AFTER = re.compile(rf"-|{GAP}(?:place|round|quarter|down|grade|party|and|left|later|in)\b|,")
_USUAL_PARTS = (3, 5, 6, 7, 8, 9, 10)
_BY_BEFORE = re.compile(rf"\bby{GAP}\Z")
_DEGREE_AFTER = re.compile(
    rf"{GAP}(?:off\b|as{GAP}m(?:uch|any)\b|(?:full|empty|more|less|fewer|(?:cheap|dear|bigg|larg|small|high|low)er)"
    rf"(?=[.,;]|\s*\Z|{GAP}(?:than|and|at|on|by)\b))"
)
_PAID_BEFORE = re.compile(
    rf"\b(?:pa(?:ys?|id)|costs?|charge[sd]?|earns?|is|(?:paid|charged|billed){GAP}at){GAP}\Z"
)
_CLAUSE_ENDS = re.compile(rf"[.,;]|\s*\Z|{GAP}(?:and|but|on|for|if|after)\b")
_MULTIPLIED_AFTER = re.compile(rf"{GAP}(?:that|the|what|its|his|her|their|last)\b|{JOIN}(?:time|pay|rate)\b")
_A_THING_BEFORE = re.compile(rf"\b(?:an?|the|to|will|would|could|may|can){GAP}\Z")
# "Of 80 pupils, a fifth walk": the fraction opens a clause, and a whole was given before it.
_CLAUSE_OPENS = re.compile(
    r"(?:[.,;:(\n]|\b(?:and|but|while|only|about|nearly|almost|roughly|around|over|under|than|whom|which))\s*\Z"
)
_PREDICATE_AFTER = re.compile(
    rf"{GAP}(?:is|are|was|were|ha(?:s|ve|d)|do(?:es)?|did|will|would|can|could|go(?:es)?|went|comes?|came|say|said"
    rf"|wants?|use|live|learn|work|own|prefer|chose|took|got|left|paid|with|from|[a-z]{{2,}}ed(?={GAP}(?:the|an?|to|in"
    r"|for|by|on|at|when|it|that|against|yes|no)\b|[.,;]))\b"
)
_WHOLE = re.compile(r"\d|\b(?:[a-z]+(?:teen|ty)|dozen|hundred|thousand)\b")
_WHOLE_REACH = 160
# "Dad ate three eighths and Kit a quarter."
_ANOTHER_PART = re.compile(
    r"\b(?:thirds|(?:fif|six|eigh|ten)ths|(?:half|third|quarters?) of (?:it|them))\b[^.]*\Z"
)
# "Two were hurt and a third was missing" counts on.
_COUNTING_ON = re.compile(
    r"\b(?:2|one|two|three|four|both|first|second|another)\b(?![- ](?:[a-z]+th|third|quarter))[^.]*\Z"
)


def read_fraction_words(text: str, start: int) -> Reading | None:
    match = WORD.match(text, start)
    if match is None:
        return None
    word, end = match[0], match.end()
    if word in _MULTIPLES:
        return Reading(end, Decimal(_MULTIPLES[word]))
    if word in _MULTIPLYING:
        is_factor = _MULTIPLIED_AFTER.match(text, end) and not match_before(_A_THING_BEFORE, text, start)
        return Reading(end, Decimal(_MULTIPLYING[word])) if is_factor or _is_paid(text, start, end) else None
    if word not in ("half", "quarter"):
        return _read_fraction(text, start)
    if link := _OF_A_SCALE.match(text, end):
        return read_scales(text, link.end(), Decimal(1) / PARTS[word])
    if word == "quarter" or match_before(_WHICH_PART_BEFORE, text, start):
        return None
    is_share = _HALF_OF.match(text, end) or match_before(_BY_BEFORE, text, start)
    return Reading(end, Decimal("0.5")) if is_share or _stands_alone(text, start, end) else None


def _read_fraction(text: str, start: int) -> Reading | None:
    match = _FRACTION.match(text, start)
    if match is None:
        return None
    numerator, denominator = 1 if match[1] == "a" else CARDINALS.get(match[1], 0), PARTS[match[3]]
    if not 0 < numerator < denominator or bool(match[4]) != (numerator > 1):
        return None
    end, value = match.end(4), FRACTIONS.divide(numerator, denominator)
    if link := _OF_A_SCALE.match(text, end):
        return read_scales(text, link.end(), value)
    # "Three quarters" and "one half" are as often periods of a game, and "a third" an ordinal.
    hyphenated = not match[2].isspace() and match[1] != "a"
    if hyphenated or (match[3] != "quarter" and match[4]) or (match[5] and not match[4]):
        return Reading(end, value)
    if match_before(_WHICH_PART_BEFORE, text, start) or (
        match[5] and _PERIODS_AFTER.match(text, match.end())
    ):
        return None
    is_share = match[1] == "one" and denominator in _USUAL_PARTS and not _RANKED_AFTER.match(text, end)
    is_change = match_before(_BY_BEFORE, text, start) and not _NEXT_NOUN.match(text, end)
    is_measure = denominator in (2, 4) and _MEASURE_AFTER.match(text, end)
    is_fraction = match[5] or is_change or is_measure or is_share or _stands_alone(text, start, end)
    return Reading(end, value) if is_fraction else None


def _is_paid(text: str, start: int, end: int) -> bool:
    return bool(match_before(_PAID_BEFORE, text, start) and _CLAUSE_ENDS.match(text, end))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the words are a fraction though no "of" follows, as in "a third off"."""
    if _DEGREE_AFTER.match(text, end) or _is_paid(text, start, end):
        return True
    reach = max(0, start - _WHOLE_REACH), start
    if _CLAUSE_ENDS.match(text, end) and _ANOTHER_PART.search(text, *reach):
        return True
    is_ordinal = text.endswith(("rd", "th"), 0, end) and _COUNTING_ON.search(text, *reach)
    return bool(
        _PREDICATE_AFTER.match(text, end)
        and match_before(_CLAUSE_OPENS, text, start)
        and _WHOLE.search(text, *reach)
        and not is_ordinal
    )
