"""Decide whether a number is negative: by a sign, a word, or an accountant's brackets."""

import re

from .text_measures import CURRENCY, YEAR, Source
from .text_number_figures import fills_cell
from .text_number_words import CURRENCY_SIGNS, GAP, LOOK_BACK, match_before

_LONGEST_SIGN = 6
# A quick way past most numbers, which follow a plain word. The dash of "+/-" is no sign either.
_NO_SIGN = re.compile(r"(?<=[a-z,] )(?<!us |ve )(?<![-−–].. )(?<![-−–]... )|(?<=\+/[-−])")
_SIGN_BEFORE = re.compile(
    rf"(?<![^\s(\[=:;,/|~≈<>\"“{CURRENCY_SIGNS}])[-−–](?:{CURRENCY}(?:(?<=[a-z]) )?)?\Z"
)
_SPACED_SIGN_IN_CELL = re.compile(rf"\| ?([-−] [{CURRENCY_SIGNS}])\Z")
_NUMBER_BEFORE = re.compile(rf"[\d%]{GAP}\Z")
_SIGN_WORD_BEFORE = re.compile(rf"\b(?:minus|negative){GAP}\Z")
_VALUE_CUE_BEFORE = re.compile(
    rf"(?:\b(?:to|of|at|is|was|were|for|from|and|a|as|hit|reached|between){GAP}|^)\Z"
)
_TILL_MINUS = re.compile(r"(?<=\.\d\d)-(?=[^\S\n]*(?:\||$))", re.MULTILINE)
_BRACKET_OPENS = re.compile(rf"(?P<outer>{CURRENCY} {{0,3}})?(?P<bracket>\() ?(?:{CURRENCY} ?)?\Z")
_BRACKET_CLOSES = re.compile(r"(?: ?%)? ?\)")
_AMOUNT_GOES_ON = re.compile(rf"{GAP}?(?:%|(?:thousand|[mb]illion)\b)")
_LINKING_BEFORE = re.compile(
    rf"(?:\b(?:was|were|is|are|of|to|from|at|and|versus|vs\.?|with|totall?ed|reached)|[:=]){GAP}\Z"
)
_ACCOUNT_BEFORE = re.compile(
    r"(?:\b(?:income|loss(?:es)?|profit|expenses?|costs?|sales|tax(?:es)?|net|total|flows?|activities|balance"
    r"|depreciation|interest|discount|refund|adjustments?)\)?|\d,\d{3}\)?|\d\))[ \t]+\Z"
)
_FIGURES_FOLLOW = re.compile(rf"[ \t]*(?:\r?$|[({CURRENCY_SIGNS}\d])", re.MULTILINE)
_CLAUSE_ENDS = re.compile(rf"[.,;]|[ \t]*\r?$|{GAP}(?:in|for|and)\b", re.MULTILINE)


def signed_span(lower: str, start: int, end: int, floor: int, after_positive: bool) -> tuple[int, int] | None:
    """Return the span of a number with its minus sign or word, if it has one that begins after `floor`."""
    if spaced := _SPACED_SIGN_IN_CELL.search(lower, max(floor, start - _LONGEST_SIGN - 2), start):
        return spaced.start(1), end
    if _NO_SIGN.match(lower, start) and not lower.startswith("-", end):
        return None
    if sign := _SIGN_BEFORE.search(lower, max(floor, start - _LONGEST_SIGN), start):
        # "17 -14" is a score with a stray space, but "-5 -7" is two negative numbers.
        before = match_before(_NUMBER_BEFORE, lower, sign.start())
        is_dash = sign[0][0] != "−" and after_positive and before and "\n" not in before[0]
        return None if is_dash else (sign.start(), end)
    if _TILL_MINUS.match(lower, end):
        return start, end + 1
    word = _SIGN_WORD_BEFORE.search(lower, max(floor, start - LOOK_BACK), start)
    # "Ten minus three" subtracts; "fell to minus three" is a sign.
    if word and (word[0].startswith("negative") or match_before(_VALUE_CUE_BEFORE, lower, word.start())):
        return word.start(), end
    return None


def bracketed_span(source: Source, start: int, end: int) -> tuple[int, int] | None:
    """Return the span of a number with its brackets, if they make it negative and are no mere aside."""
    lower = source.lower
    closing = _BRACKET_CLOSES.match(lower, end)
    opening = match_before(_BRACKET_OPENS, lower, source.rand_signs.get(start, start)) if closing else None
    if closing is None or opening is None or not lower[start].isdecimal() and lower[start] != ".":
        return None
    left, right = opening.start("bracket"), closing.end()
    if opening["outer"] and not opening["outer"].strip().isalpha() or _AMOUNT_GOES_ON.match(lower, right):
        return left, right
    is_bare = lower[left + 1 : right - 1].strip().isdecimal()
    if is_bare and YEAR.fullmatch(lower, start, end):
        return None
    left_edge = opening.start()
    if fills_cell(lower, left_edge, right):
        line = lower[max(0, left - LOOK_BACK) : left].rpartition("\n")[2]
        in_table = "|" in line or line.isspace() or lower[right : right + LOOK_BACK].lstrip(" ")[:1] == "|"
        return (left, right) if in_table or not is_bare else None
    # A small bare number is more often a footnote or an item of a list: "are (1) rent and (2) food".
    is_mark = is_bare and end - start == 1
    if match_before(_LINKING_BEFORE, lower, left_edge):
        is_negative = not is_mark and (not is_bare or end - start > 2 or _CLAUSE_ENDS.match(lower, right))
    else:
        is_negative = (
            not is_mark
            and "%" not in closing[0]
            and match_before(_ACCOUNT_BEFORE, lower, left_edge)
            and _FIGURES_FOLLOW.match(lower, right)
        )
    return (left, right) if is_negative else None
