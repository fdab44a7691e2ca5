"""The grammar of English number words, read from lower-cased text."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

# One space of any kind, or a hard line wrap. Bounded, so that long runs of blanks cost linear time.
GAP = r"(?:[^\S\n]{0,8}\n[^\S\n]{0,8}|[^\S\n]{1,3})"
JOIN = rf"(?:[-‐‑]{GAP}?|{GAP})"
# Decimal's default context would round long numbers to 28 digits.
EXACT = Context(prec=100)
# A third has no last digit. This many leave room for exact products.
FRACTIONS = Context(prec=60)
LOOK_BACK = 24
CURRENCY_SIGNS = "$€£¥₹₩₽฿₱₪₦₺"
MONTH_NAME = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)

_CARDINAL_NAMES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINAL_NAMES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth "
    "seventieth eightieth ninetieth"
)
_VALUES = [*range(20), *range(20, 100, 10)]
CARDINALS = dict(zip(_CARDINAL_NAMES.split(), _VALUES, strict=True))
ORDINALS = dict(zip(_ORDINAL_NAMES.split(), _VALUES[1:], strict=True))
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
_SMALL = CARDINALS | ORDINALS
PARTS = {"half": 2, "quarter": 4} | {name: value for name, value in ORDINALS.items() if 3 <= value <= 20}
FIRST_WORDS = frozenset([*_SMALL, *SCALES, "hundredth", "thousandth", "millionth"])

WORD = re.compile(r"[a-z]+\b")
_NEXT_WORD = re.compile(rf"{JOIN}(and{JOIN})?([a-z]+)\b")
# Markup between a figure and its scale word leaves extra spaces.
_SCALE = re.compile(
    rf" {{0,4}}{JOIN}?({'|'.join(SCALES)})(?:th|(?<=lakh)s|(?<=crore)s|(?<=illion)s(?! of))?\b"
)
_AND_A_PART = re.compile(rf"{JOIN}and{JOIN}(?:a|one){JOIN}(half|quarter)\b")
_DECIMALS = re.compile(rf"{GAP}point((?:{GAP}(?:{'|'.join(list(CARDINALS)[:10])})\b){{1,20}})")


class Reading(NamedTuple):
    """A value and where it ends. `scale` is what its closing scale words multiplied it by."""

    end: int
    value: Decimal
    scale: int = 1


def fold_case(text: str) -> str:
    """Lower-case the text and keep every offset: "İ" alone would grow to two characters."""
    return text.replace("İ", "I").lower()


def match_before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    """Match a pattern that ends in `\\Z` against the few characters before `position`."""
    return pattern.search(text, max(0, position - LOOK_BACK), position)


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for the words, longest first. Shared beginnings are spelled once, which is faster."""
    return f"(?:{_branches(sorted(set(words)))})"


def _branches(ordered: list[str]) -> str:
    branches = [
        re.escape(letter) + _branches([word[1:] for word in group])
        for letter, group in groupby(filter(None, ordered), key=itemgetter(0))
    ]
    branches += [""] * (ordered[0] == "")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def read_scales(text: str, end: int, value: Decimal) -> Reading:
    """Extend a value that stops at `end` over "and a half" and rising scale words ("hundred thousand")."""
    if part := _AND_A_PART.match(text, end):
        end, value = part.end(), EXACT.add(value, Decimal(1) / PARTS[part[1]])
    scale = last = 1
    while (word := _SCALE.match(text, end)) and SCALES[word[1]] > last:
        end, last = word.end(), SCALES[word[1]]
        scale *= last
    if scale == 1:
        return Reading(end, value)
    value = EXACT.multiply(value, scale)
    return Reading(end, Decimal(int(value)) if value == int(value) else value, scale)


def read_number_words(text: str, start: int) -> Reading | None:
    """Read the longest number that the words at `start` spell, if they spell one."""
    whole = _read_whole(text, start)
    if whole is None or is_ordinal(text, whole.end):
        return whole
    if decimals := _DECIMALS.match(text, whole.end):
        digits = "".join(str(CARDINALS[name]) for name in decimals[1].split())
        return read_scales(text, decimals.end(), Decimal(f"{whole.value}.{digits}"))
    if part := _AND_A_PART.match(text, whole.end):
        if whole.scale == 1:
            return read_scales(text, whole.end, whole.value)
        return Reading(part.end(), whole.value + Decimal(whole.scale) / PARTS[part[1]])
    return whole


def is_ordinal(text: str, end: int) -> bool:
    """Whether the number that stops at `end` is an ordinal."""
    return text.endswith(("th", "st", "nd", "rd"), 0, end) and not text.endswith("thousand", 0, end)


def _next_word(text: str, end: int, allow_and: bool = False) -> tuple[str, int]:
    match = _NEXT_WORD.match(text, end)
    return (match[2], match.end()) if match and (allow_and or not match[1]) else ("", end)


def _below_hundred(text: str, word: str, end: int) -> tuple[int, int]:
    value = _SMALL[word]
    if value >= 20 and word in CARDINALS:
        unit, unit_end = _next_word(text, end)
        # In "twenty five-yard runs" the hyphen ties the five to the yard.
        tied_onward = text.startswith("-y", unit_end) and text[end].isspace()
        if 0 < _SMALL.get(unit, 0) < 10 and not tied_onward:
            return value + _SMALL[unit], unit_end
    return value, end


def _below_thousand(text: str, word: str, end: int) -> tuple[int, int]:
    if word.removesuffix("th") == "hundred":
        value = 100
    else:
        value, end = _below_hundred(text, word, end)
        following, following_end = _next_word(text, end)
        if following.removesuffix("th") != "hundred" or is_ordinal(text, end):
            return value, end
        value, end = value * 100, following_end
    following, following_end = _next_word(text, end, allow_and=True)
    if _SMALL.get(following) and not is_ordinal(text, end):
        rest, rest_end = _below_hundred(text, following, following_end)
        if _next_word(text, rest_end)[0] != "hundred":  # "between one hundred and two hundred"
            return value + rest, rest_end
    return value, end


def _read_whole(text: str, start: int) -> Reading | None:
    match = WORD.match(text, start)
    if match is None:
        return None
    word, end = match[0], match.end()
    if word == "a":
        word, end = _next_word(text, end)
        if word not in SCALES:
            return None
    if word in _SMALL or word.removesuffix("th") == "hundred":
        group, end = _below_thousand(text, word, end)
    elif word.removesuffix("th") in SCALES:
        group, end = 1, end - len(word)
    else:
        return None
    whole = _scale_group(text, group, end)
    groups = 1
    while whole.scale >= 1000 and not is_ordinal(text, whole.end):
        after_comma = text.startswith(",", whole.end)
        word, end = _next_word(text, whole.end + after_comma, allow_and=not after_comma)
        if not _SMALL.get(word):
            break
        rest = _scale_group(text, *_below_thousand(text, word, end))
        # "Two thousand and three thousand" is two numbers, and so is "of two thousand, five died".
        if rest.value >= whole.scale or (after_comma and rest.value < 100):
            break
        whole, groups = Reading(rest.end, whole.value + rest.value, rest.scale), groups + 1
    if groups == 1 and text.endswith("hundred", 0, whole.end):
        return whole._replace(scale=100)
    return whole


def _scale_group(text: str, group: int, end: int) -> Reading:
    if is_ordinal(text, end) or not _SCALE.match(text, end):
        return Reading(end, Decimal(group))
    return read_scales(text, end, Decimal(group))
