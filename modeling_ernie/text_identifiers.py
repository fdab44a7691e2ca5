"""Find the codes, versions and phone numbers in a text. They hold digits, but are no quantities."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .text_number_words import GAP, MONTH_NAME, match_before
from .text_rand import find_rand_signs

MAX_DIGITS = 40
CURRENCY_CODES = "usd|eur|gbp|jpy|cny|rmb|inr|chf|cad|aud|nzd|sgd|hkd|myr|idr|sek|rs|rm|rp"

# A run of letters and digits, with the marks that codes hold inside them.
_TOKEN = re.compile(r"[A-Za-z0-9]++(?:(?:[-._/]|(?<=\d)[,:](?=\d))[A-Za-z0-9]++)*+")
_DIGIT = re.compile(r"\d")
_FROM_A_DIGIT = re.compile(r"[0-9]\S*")
_PHONE = re.compile(
    r"[+(\d](?<![\w.,$€£+-].)(?:"
    r"(?<=\+)\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d{2,5}){2,5}(?<=[\d ().-]{9})"
    r"|(?<=\()(?:\d{3}\) ?\d{3}[ .-]\d{4}|0\d{1,4}\) ?\d{3,4}[ -]?\d{3,4})"
    r"|(?<=0)[1-9]\d{0,3}[ -]\d{3,4} ?\d{3,4}"
    r"|(?<=[3-6])(?<!\d .)\d{3}(?: \d{4}){3}(?! \d)"  # A payment card.
    r"|(?<=\d)\d\d[/ ]\d{3}-\d{4}"
    r")(?![\w%]|[-.,/:]\d)"
)
_DATE_OR_TIME = re.compile(
    rf"(?:\d{{1,4}}(?:st|nd|rd|th)?[-./]?)?(?:{MONTH_NAME})(?![a-z]).{{0,32}}"
    r"|(?:\d{4}([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-/])[0-3]?\d\2(?:\d\d){1,2}|[0-3]?\d\.[0-3]?\d\.[12]\d{3}"
    r"|[0-3]\d\.[0-3]\d\.\d\d)(?:[-/t_:]\d.{0,32})?"
    r"|[a-z]{0,9}[-./]?\d{1,4}:\d\d.{0,32}|(?:19|20)\d{6}t\d{4,6}z?|(?:utc|gmt)-\d{1,4}"
    r"|\d\d?(?:\.\d\d)?(?:[ap]\.?m)?(?:-\d\d?(?:\.\d\d)?)?[ap]\.?m"
    r"|(?:\d{4}-?)?(?:[qh][1-4]|[1-4][qh]|[fc]y|ad(?=\d))(?:[-/]?(?:[qh][1-4]|[fc]y|\d{1,4})){0,3}",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[vV]\d+(?:\.\d+)*(?:[-.]?[a-z]+\d*)?"  # v2.1
    r"|(?:[A-Za-z][\w-]{0,40}?[-/_]?)?\d+\.\d+\.(?:\d+|x)(?:[-.:/]?\w+)*+"  # 4.2.7, or an IP address
    r"|DIV/0"  # A spreadsheet's error.
    r"|0x[\da-fA-F]+|0\d{2,}s?(?:[-/]\w+)*+"
    r"|(?:\d-)?\d{3}-\d{3,4}-\d{3,4}|\d{3}-\d\d-\d{4}|\d+(?:-\d+)*?-0\d{3,}(?:-\d+)*+"
    r"|\d{3,}(?:-\d+){3,}"
    r"|[A-Z]++[-_]?\d[A-Z\d]*+(?:(?:[-_/]|\.(?=\d))[A-Z\d]++)*+"  # A380, A-1041, K7Q2LM
    r"|[A-Z]++(?:[-_/][A-Z]++)++[-_/]?\d[A-Z\d]*+(?:[-_/][A-Z\d]++)*+"
    r"|[A-Za-z]\w*?_\w*+(?:[-./]\w++)*+"
)
_HASH = re.compile(r"(?=.*?[a-f])[\da-f]{7,}(?:-[\da-f]{4,})*|(?=.{6})(?:\d+[A-Z]+){2,}\d*")
# Digits with units or an exponent, which would otherwise pass for a code.
_MEASURE = re.compile(
    rf"(?:{CURRENCY_CODES}|x)-?[\d.,]+[a-z]{{0,2}}|\d+e\d\d?|\d+(?:x\d+)+[a-z]*|(?:\d+(?:[dhms]|ft|in|st|lbs?|oz)){{2,4}}"
    r"|[1-9]\d{0,2}(?:\.\d{3}){2,12}(?:,\d+)?|\d+[ck]?m[23]",
    re.IGNORECASE,
)
_DOTTED_PAIR = re.compile(r"\d{1,3}\.\d{1,3}")
_VERSION_BEFORE = re.compile(
    r"(?:\b(?:[Vv]ersions?|[Vv]er\.|[Rr]elease|[Ff]irmware|Python|Java|PHP|Perl|Ruby|Node(?:\.js)?|Django|Rails"
    r"|Ubuntu|Debian|Linux|Android|iOS|macOS|OS X|Windows|PostgreSQL|MySQL|Kubernetes|CUDA|TLS|USB|Bluetooth)"
    rf":?{GAP}|[a-z](?:==|>=|<=|~=))\Z"
)
_ANY_CASE_VERSION_BEFORE = re.compile(_VERSION_BEFORE.pattern, re.IGNORECASE)
_AMOUNT_AFTER = re.compile(rf"{GAP}?(?:%|(?:[mb]illion|percent|inch(?:es)?|tons|[KMGT]B)\b)")
_NAMING_BEFORE = re.compile(
    r"\b(?:(?:order|invoice|account|serial|tracking|reference|ref|ticket|policy|receipt|booking|confirmation)"
    rf"\.?{GAP}?(?:number|no\.?|#)|(?:tele)?phone(?:{GAP}number)?|tel\.?|fax|call|mobile|id|sku|isbn|zip(?:{GAP}code)?)"
    rf"(?:{GAP}is|{GAP}?:)?{GAP}?#?\Z|#\Z",
    re.IGNORECASE,
)
_LONG_DIGITS = re.compile(r"(?=.{5})\d+(?:-\d+)*")
_ROUND_GROUP = re.compile(r"(?<=\d\s)0\d\d(?:[-/].*)?")
_POINT_OR_OFFSET_BEFORE = re.compile(r"(?:(?<![A-Za-z])\.|0\. |:\d\d ?[-+])\Z")
_CLOCK_AFTER = re.compile(rf"{GAP}?(?:hours|hrs|h|UTC|GMT|Z|[AP]M|[ap]m)\b")
# No code that is told by its shape is longer, and a bound keeps the patterns' time linear.
_MAX_CODE_LENGTH = 200
_OVERLONG = re.compile(rf"\d(?<![\d,]\d)(?:(?:,(?=\d{{3}}\b)|\.(?=\d{{4}}))?\d){{{MAX_DIGITS},}}+")


@lru_cache(maxsize=1)  # A text's numbers and then its tokens ask for them.
def find_identifiers(plain: str) -> list[tuple[int, int]]:
    """Return the start and end of each identifier, version and phone number, in order and apart."""
    if not _DIGIT.search(plain):
        return []
    found = [match.span() for pattern in (_PHONE, _OVERLONG) for match in pattern.finditer(plain)]
    rand_signs = set(find_rand_signs(plain).values())
    tokens = (token for token in _tokens_with_digits(plain) if token.start() not in rand_signs)
    found += [token.span() for token in tokens if _is_identifier(plain, token)]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def follows_version_word(lower: str, start: int) -> bool:
    """Whether a word such as "release" or "ubuntu" stands before `start` in a lower-cased text."""
    return match_before(_ANY_CASE_VERSION_BEFORE, lower, start) is not None


def _tokens_with_digits(plain: str) -> Iterator[re.Match[str]]:
    position = 0
    while digits := _FROM_A_DIGIT.search(plain, position):
        word_start = plain.rfind(" ", position, digits.start()) + 1
        tokens = _TOKEN.finditer(plain, max(position, word_start), digits.end())
        yield from (token for token in tokens if any(map(str.isdecimal, token[0])))
        position = digits.end()


def _is_identifier(plain: str, token: re.Match[str]) -> bool:
    written, (start, end) = token[0], token.span()
    if len(written) > _MAX_CODE_LENGTH or (written.isdecimal() and len(written) < 5 and written[0] != "0"):
        return False
    if _DOTTED_PAIR.fullmatch(written):
        return bool(match_before(_VERSION_BEFORE, plain, start)) and not _AMOUNT_AFTER.match(plain, end)
    if _LONG_DIGITS.fullmatch(written) and match_before(_NAMING_BEFORE, plain, start):
        return True
    if not (_CODE.fullmatch(written) or _HASH.fullmatch(written)):
        return False
    if written[0] == "0" and (
        match_before(_POINT_OR_OFFSET_BEFORE, plain, start)
        or _ROUND_GROUP.fullmatch(plain, start, end)
        or _CLOCK_AFTER.match(plain, end)
    ):
        return False
    if _DATE_OR_TIME.fullmatch(written):
        return bool(match_before(_VERSION_BEFORE, plain, start))
    return not _MEASURE.fullmatch(written)
