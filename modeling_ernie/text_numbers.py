"""Find the numbers in a text, in digits or in words, with their exact values and offsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from .text_number_words import EXACT, FIRST_WORDS, GAP, Reading, fold_case, read_number_words, read_scales

MAX_DIGITS = 40
CURRENCY_SIGNS = "$€£¥₹₩₽฿"
MONTH_NAME = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)

_FRACTION_SIGNS = {"½": "0.5", "¼": "0.25", "¾": "0.75", "⅛": "0.125", "⅜": "0.375", "⅝": "0.625"}
_SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "b": 9, "bn": 9, "bln": 9, "tn": 12, "trn": 12}
_CURRENCY_CODES = "usd|eur|gbp|jpy|cny|rmb|inr|chf|cad|aud|rs"
_LOOK_BACK = 24

_CANDIDATE = re.compile(
    rf"\d+(?:[.,]\d+)*|[{''.join(_FRACTION_SIGNS)}]|\b(?:"
    # Branching on the first letter makes the scan several times faster than one flat list.
    + "|".join(
        f"{letter}(?:{'|'.join(sorted(word[1:] for word in FIRST_WORDS if word[0] == letter))})"
        for letter in sorted({word[0] for word in FIRST_WORDS})
    )
    + r")\b"
)
_COMMA_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d){1,3},\d{3}"
_PLAIN = re.compile(rf"(?:{_COMMA_GROUPED}|\d+)(?:\.\d+)?")
_DOT_GROUPED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,}(?:,\d+)?|[1-9]\d{0,2}\.\d{3},\d\d")
_DECIMAL_COMMA = re.compile(rf"\d+,\d\d?(?={GAP}?(?:%|€|per ?cent|[mb]illion))")
_LIST_ITEM = re.compile(rf"(?:{_COMMA_GROUPED})(?!\d)|(?<![\d.])\d+\.\d+(?![\d.])|\d+")
_SPACE_GROUPED = re.compile(
    rf"[1-9]\d{{0,2}}((?:{GAP}\d{{3}}(?!\d)){{1,14}}+)(?:\.\d+)?(?![.,:]?\d|[sr]?t?h\b)"
)
_COMPOUND_AHEAD = re.compile(rf"[-‐‑][a-z]|{GAP}\d")
_PROPER_FRACTION = re.compile(rf"(?:{GAP}|-)([1-7])[/⁄]([248])(?![\d/])|{GAP}?([{''.join(_FRACTION_SIGNS)}])")
_EXPONENT = re.compile(r"e[-+]?\d\d?\b")
_ORDINAL_SUFFIX = re.compile(r"(?:st|nd|rd|th)\b")
_SHORT_SCALE = re.compile(rf"{GAP}?({'|'.join(_SHORT_SCALES)})\b(?![-&])")
_RANGE_LINK = re.compile(rf"(?:-?{GAP}?(?:to|or|(and))-?|{GAP}?[-–—]){GAP}?[{CURRENCY_SIGNS}]?")

_CURRENCY_BEFORE = re.compile(rf"(?:[{CURRENCY_SIGNS}]|\b(?:{_CURRENCY_CODES})\.?){GAP}?\Z")
_MONEY_RANGE_BEFORE = re.compile(rf"[{CURRENCY_SIGNS}][\d.]+[kmb]?(?:[-–]|{GAP}to{GAP})\Z")
_CODE_BEFORE = re.compile(rf"\b(?:{_CURRENCY_CODES}|ad|fy)\Z")
_LABEL_BEFORE = re.compile(
    rf"(?:\b(?:{MONTH_NAME}|week|day|round|game|season|chapter|page|section|article|route|room|phase|stage"
    rf"|level|grade|age|aged|number|no|figure|table|quarter|year)\.?{GAP}|#|\d[-–:/]|\d{GAP})\Z"
)
_YEAR_CUE_BEFORE = re.compile(rf"\b(?:in|ad){GAP}\Z")
_BETWEEN_BEFORE = re.compile(rf"\bbetween{GAP}[{CURRENCY_SIGNS}]?\Z")
_SIGN_BEFORE = re.compile(rf"(?<![^\s(\[=:;,/~≈<>\"“{CURRENCY_SIGNS}])[-−–][{CURRENCY_SIGNS}]?\Z")
_NUMBER_BEFORE = re.compile(rf"[\d%]{GAP}\Z")
_SIGN_WORD_BEFORE = re.compile(rf"\b(?:minus|negative){GAP}\Z")
_VALUE_CUE_BEFORE = re.compile(
    rf"(?:\b(?:to|of|at|is|was|were|for|from|and|a|as|hit|reached|between){GAP}|^)\Z"
)
_ARTICLE_BEFORE = re.compile(rf"\ba{GAP}\Z")
_VAGUE_BEFORE = re.compile(rf"\b(?:several|few|many|some|multi)(?:{GAP}|-)\Z")
_PRONOUN_BEFORE = re.compile(
    rf"\b(?:no|the|this|that|which|any|every|each|some|another|the{GAP}(?:only|other|last|first))(?:{GAP}|-)\Z"
)
_PRONOUN_AFTER = re.compile(rf"{GAP}(?:of|another|who|can|could|might|must|should|would)\b|['’]s\b")
_MEASURE_AFTER = re.compile(rf"[-‐‑][a-z]|{GAP}(?:yard|point|percent|year|month|week|day|hour|minute)\b")
_MONTH_AFTER = re.compile(rf"(?:{GAP}day)?{GAP}of{GAP}(?:{MONTH_NAME})\b")
_MONTH_BEFORE = re.compile(rf"\b(?:{MONTH_NAME})\.?(?:{GAP}the)?{GAP}\Z")


@dataclass(frozen=True)
class Number:
    """The number written at `text[start:end]`."""

    start: int
    end: int
    value: Decimal
    unit: str = ""
    per: str = ""
    scale: int = 1


def find_numbers(text: str) -> list[Number]:
    """Return the text's numbers in order. Spans leave out currency signs, percent signs and units."""
    lower = fold_case(text)
    numbers: list[Number] = []
    previous_scale = 1
    for start, reading in _scan(text, lower):
        if numbers and reading.scale > 1 and previous_scale == 1:
            numbers[-1] = _share_scale(lower, numbers[-1], start, reading)
        sign = _sign_start(lower, start, numbers[-1] if numbers else None)
        if sign is None:
            numbers.append(Number(start, reading.end, reading.value))
        else:
            numbers.append(Number(sign, reading.end, EXACT.minus(reading.value)))
        previous_scale = reading.scale
    return numbers


def match_before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    """Match a pattern that ends in `\\Z` against the few characters before `position`."""
    return pattern.search(text, max(0, position - _LOOK_BACK), position)


def _scan(text: str, lower: str) -> Iterator[tuple[int, Reading]]:
    position = 0
    while match := _CANDIDATE.search(lower, position):
        if match[0][0].isdecimal():
            found = _read_digits(text, lower, match)
        elif match[0] in _FRACTION_SIGNS:
            found = [(match.start(), read_scales(lower, match.end(), Decimal(_FRACTION_SIGNS[match[0]])))]
        else:
            found = _read_words(text, lower, match, position)
        yield from found
        position = max(match.end(), found[-1][1].end) if found else match.end()


def _to_decimal(written: str, start: int) -> Decimal:
    digits = len(written) - written.count(".")
    if digits > MAX_DIGITS:
        raise ValueError(f"The number at character {start} has {digits} digits; the limit is {MAX_DIGITS}.")
    return Decimal(written)


def _read_digits(text: str, lower: str, match: re.Match[str]) -> list[tuple[int, Reading]]:
    written, (start, end) = match[0], match.span()
    if _is_part_of_name(text, lower, start, end):
        return []
    if (spaced := _SPACE_GROUPED.match(lower, start)) and _is_plausible_grouping(lower, spaced):
        written, end = "".join(spaced[0].split()), spaced.end()
    elif _PLAIN.fullmatch(written):
        written = written.replace(",", "")
        if written.isdecimal() and _has_leading_point(lower, start):
            written, start = "." + written, start - 1
    elif (
        _DOT_GROUPED.fullmatch(written)
        or _DECIMAL_COMMA.match(lower, start)
        or _has_comma_cents(lower, match)
    ):
        written = written.replace(".", "").replace(",", ".")
    else:  # A list without spaces, a version or a dotted date.
        return [
            (item.start(), Reading(item.end(), _to_decimal(item[0].replace(",", ""), item.start())))
            for item in _LIST_ITEM.finditer(lower, start, end)
        ]
    return [(start, _read_suffixes(lower, start, end, _to_decimal(written, start)))]


def _is_part_of_name(text: str, lower: str, start: int, end: int) -> bool:
    """Tell "A380", "km2" and "49ers" from a number that has merely lost its space ("a23-yard")."""
    if lower.startswith("ers", end):
        return True
    letter = text[start - 1 : start]
    if not (letter.isascii() and letter.isalpha()) or match_before(_CODE_BEFORE, lower, start):
        return False
    return letter.isupper() or (end - start == 1 and not lower.startswith("-", end) and letter != "x")


def _has_comma_cents(lower: str, match: re.Match[str]) -> bool:
    """As in "€12,50", where the same digits without a currency would be a list."""
    return re.fullmatch(r"\d+,\d\d", match[0]) is not None and _is_money(lower, match.start())


def _has_leading_point(lower: str, start: int) -> bool:
    if start == 0 or lower[start - 1] != ".":
        return False
    return start == 1 or lower[start - 2].isspace() or lower[start - 2] in "([-−–=" + CURRENCY_SIGNS


def _is_plausible_grouping(lower: str, spaced: re.Match[str]) -> bool:
    start, end = spaced.span()
    if spaced[1].lstrip().startswith("0"):  # "000" is no number of its own.
        return True
    if match_before(_LABEL_BEFORE, lower, start) or _COMPOUND_AHEAD.match(lower, end):
        return False
    if spaced.start(1) - start == 3 and match_before(_YEAR_CUE_BEFORE, lower, start):
        return False
    # A line break between numbers is a wrap only in the middle of a sentence, not in a column or a list.
    if "\n" in spaced[1]:
        line_before = lower[max(0, start - _LOOK_BACK) : start].rstrip(" \t")
        return bool(line_before) and line_before[-1] not in "\n:,|"
    return "\t" not in spaced[1]


def _read_suffixes(lower: str, start: int, end: int, value: Decimal) -> Reading:
    if suffix := _ORDINAL_SUFFIX.match(lower, end):
        return Reading(suffix.end(), value)
    # An exponent past the limit is part of a code, such as "4e71" in a ticket's id.
    if (exponent := _EXPONENT.match(lower, end)) and abs(int(exponent[0][1:])) + end - start <= MAX_DIGITS:
        value = EXACT.scaleb(value, int(exponent[0][1:]))
        return Reading(exponent.end(), _to_decimal(f"{value:f}", start))
    if (part := _PROPER_FRACTION.match(lower, end)) and (part[3] or part[1] < part[2]):
        fraction = Decimal(_FRACTION_SIGNS[part[3]]) if part[3] else Decimal(part[1]) / Decimal(part[2])
        end, value = part.end(), EXACT.add(value, fraction)
    # Without a currency, "5m" may be metres and "10k" a race.
    if (short := _SHORT_SCALE.match(lower, end)) and (len(short[1]) > 1 or _is_money(lower, start)):
        power = _SHORT_SCALES[short[1]]
        return Reading(short.end(), Decimal(f"{EXACT.scaleb(value, power):f}"), 10**power)
    return read_scales(lower, end, value)


def _is_money(lower: str, start: int) -> bool:
    return any(match_before(pattern, lower, start) for pattern in (_CURRENCY_BEFORE, _MONEY_RANGE_BEFORE))


def _read_words(text: str, lower: str, match: re.Match[str], floor: int) -> list[tuple[int, Reading]]:
    word, start = match[0], match.start()
    if word not in ("first", "second", "one"):
        article = match_before(_ARTICLE_BEFORE, lower, start)
        if article and article.start() >= floor and (reading := read_number_words(lower, article.start())):
            return [(article.start(), reading)]
    reading = read_number_words(lower, start)
    if reading is None or (reading.end == match.end() and not _counts_alone(text, lower, match, reading)):
        return []
    return [(start, reading)]


def _counts_alone(text: str, lower: str, match: re.Match[str], reading: Reading) -> bool:
    """Whether a single number word stands for its number here."""
    word, (start, end) = match[0], match.span()
    if word in ("first", "second"):
        month = match_before(_MONTH_BEFORE, lower, start)
        return bool(_MONTH_AFTER.match(lower, end) or (month and text[month.start()].isupper()))
    if word == "one":
        if _MEASURE_AFTER.match(lower, end):
            return True
        return not (_PRONOUN_AFTER.match(lower, end) or match_before(_PRONOUN_BEFORE, lower, start))
    return reading.scale == 1 or not match_before(_VAGUE_BEFORE, lower, start)


def _sign_start(lower: str, start: int, previous: Number | None) -> int | None:
    """Where the minus sign or word of the number at `start` begins, if it has one."""
    floor = previous.end if previous else 0
    if sign := _SIGN_BEFORE.search(lower, max(floor, start - 2), start):
        # "17 -14" is a score with a stray space, but "-5 -7" is two negative numbers.
        is_dash = sign[0][0] != "−" and previous is not None and previous.value >= 0
        return None if is_dash and match_before(_NUMBER_BEFORE, lower, sign.start()) else sign.start()
    word = _SIGN_WORD_BEFORE.search(lower, max(floor, start - _LOOK_BACK), start)
    # "Ten minus three" subtracts; "fell to minus three" is a sign.
    if word and (word[0].startswith("negative") or match_before(_VALUE_CUE_BEFORE, lower, word.start())):
        return word.start()
    return None


def _share_scale(lower: str, first: Number, start: int, second: Reading) -> Number:
    """Give the 3 of "3 to 4 million" its scale, but not the 900 of "900 to 1.2 million"."""
    link = _RANGE_LINK.fullmatch(lower, first.end, start)
    if link is None or (link[1] and not match_before(_BETWEEN_BEFORE, lower, first.start)):
        return first
    limit = second.value / second.scale * (10 if second.scale > 100 else 1)
    if abs(first.value) >= min(limit, Decimal(1000)) or match_before(_LABEL_BEFORE, lower, first.start):
        return first
    return Number(first.start, first.end, EXACT.multiply(first.value, second.scale))
