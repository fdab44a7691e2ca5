"""Tell from the words around them when "11/22" is a day and "7.45" a time, and not a score or a price."""

import re
from collections.abc import Iterator, Mapping, Sequence

from .text_identifiers import follows_version_word
from .text_number_figures import fills_cell
from .text_number_words import CURRENCY_SIGNS, GAP, match_before

# The lower-cased column header of each table cell, by the offset at which the cell starts.
Headers = Mapping[int, str]

WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
_WEEKDAY_STEMS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CLAUSE_REACH = 80

_DAY_HEADER = re.compile(r"\b(?:dated?|day|due|deadline|when|posted|week)\b")
_EVENT_BEFORE = re.compile(
    r"\b(?:released?|patched|shipped|ships|delivered|posted|published|updated|created|opened|closed|filed|sent"
    r"|received|signed|issued|ordered|merged|deployed|launch(?:ed)?|start(?:s|ed)?|end(?:s|ed)"
    r"|arriv\w+|depart\w*|expires|effective|scheduled|freeze|eta|eod|as of|week of|w/c)[\s:]{1,3}\Z"
)
_FULL_DOTTED = re.compile(r"[0-3]\d\.[0-3]\d\.\d\d")
_SOFTWARE_WORD = re.compile(r"\b(?:versions?|(?:up|down)grad\w+|firmware|builds?|docker|kernel)\b")
_TALLY_BEFORE = re.compile(
    r"(?:\b(?:scor\w+|rat(?:ed|ing|io)|went|going|got|shot|pass\w*|complet\w+|hit|made|grade[sd]?|marks?|quiz|test"
    r"|page|p|slide|step|part|epoch|patch|round|odds|only|just|size|bp|pressure|aspect|seasons?|in|ages?|fy)"
    r"(?: (?:of|is|was))?[\s:.]{1,3}|[\[=~]|\d[-\s])\Z"
)
_TALLY_AFTER = re.compile(
    rf"{GAP}?\(\d+(?:\.\d+)? ?%|-[a-z]|{GAP}(?:for|on|from the|correct|passed|failed|done|complete"
    r"|scale|season|ratio|split|were|are|had|have)\b"
)
# Marks are out of these, and inches and ounces come in sixteenths.
_USUAL_WHOLES = (10, 15, 16, 20, 24, 25, 30)
_MONTHS = 12

_DOTTED = re.compile(
    rf"(?=\d)(?<![\w.,:#/+{CURRENCY_SIGNS}])(?P<hour>[01]?\d|2[0-3])\.(?P<minute>[0-5]\d)(?![\w%/]|[.,:]\d)"
)
_TIME_HEADER = re.compile(
    r"(?:(?:start|end|finish|arrival|departure) time|time (?:in|out)|clock.?(?:in|out)|dep(?:arts?|arture)?"
    r"|arr(?:ives?|ival)?|starts?|ends?|finish|opens|closes|eta)\.?"
)
_TIME_LABEL_BEFORE = re.compile(r"\b(?:dep(?:arts?|arture)?|arr(?:ives?|ival)?|leaves|eta|kick-?off)[.:]? \Z")
_AT_BEFORE = re.compile(rf"\b(?:at|until|till|before|after|by){GAP}(?:(?:about|around){GAP})?\Z")
_RANGE_LINK = re.compile(rf"{GAP}?[-–—]{GAP}?|{GAP}(?:to|until|till|and|or){GAP}")
_SCHEDULE_WORD = re.compile(
    r"\b(?:leav|left\b|arriv|depart(?!ment)|start|beg[aiu]n|finish|ends?\b|ended|open|clos(?:e[sd]?|ing)\b|meet"
    r"|lands?\b|board(?:s|ing)|lunch|dinner|breakfast|train\b|bus\b|flight|ferry|shift|check.?(?:in|out)|doors"
    rf"|appointment|w[ao]ke|pick.?up|today|tomorrow|tonight|morning|afternoon|evening|weekday|{WEEKDAY}\b)"
)
_AMOUNT_WORD = re.compile(
    rf"[{CURRENCY_SIGNS}%]|\b(?:shares?|stocks?|price[sd]?|trad(?:e[sd]?|ing)|rates?|index|yields?|ratio|ph|costs?"
    r"|fares?|dollar|euro|yen|scores?|average|version|sections?|clauses?|valued?|magnitude|level|bid(?:ding)?)\b"
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n\n")
_UNIT_AFTER = re.compile(
    rf" ?(?:[{CURRENCY_SIGNS}%]|(?:per|percent|each|[mb]illion|bn|[kcm]?[mg]|ft|s|sec\w*|min\w*|hours|miles"
    r"|met[er]+s|inch\w*|feet|points|times|dollars|pounds|euros?|usd|eur|gbp)\b)"
)


def weekday_number(name: str) -> int:
    """Monday is 0, as in `datetime`."""
    return _WEEKDAY_STEMS.index(name[:3])


def find_dotted_dates(lower: str, triples: Sequence[re.Match[str]], headers: Headers) -> set[int]:
    """Return the starts of the triples such as "24.02.25" that are dates with no word to say so.

    Few versions pad a part with a zero, and one date written so speaks for the others of its length.
    """
    possible = [each for each in triples if not follows_version_word(lower, each.start())]
    in_columns = {each.start() for each in possible if _DAY_HEADER.search(headers.get(each.start(), ""))}
    full = [
        each
        for each in possible
        if _FULL_DOTTED.fullmatch(each[0]) and not _is_doubtful(lower, each, headers)
    ]
    is_padded = any("0" in (each[0][0], each[0][3]) for each in full)
    return in_columns | {each.start() for each in full if is_padded}


def _is_doubtful(lower: str, triple: re.Match[str], headers: Headers) -> bool:
    """Whether the words around a triple suggest a version, or a time as in "at 10.05.30"."""
    start, end = triple.span()
    return bool(
        _SOFTWARE_WORD.search(lower, max(0, start - _CLAUSE_REACH), end + _CLAUSE_REACH)
        or _SOFTWARE_WORD.search(headers.get(start, ""))
        or lower.endswith(" at ", 0, start)
        and not lower.endswith(" as at ", 0, start)
    )


def is_day_by_its_setting(lower: str, match: re.Match[str], headers: Headers) -> bool:
    """Whether a pair such as "11/22" is a day by its column or verb, or is no likely fraction or score."""
    (start, end), first, second = match.span(), int(match[1]), int(match[2])
    if _DAY_HEADER.search(headers.get(start, "")):
        return True
    if _TALLY_AFTER.match(lower, end):
        return False
    if match_before(_EVENT_BEFORE, lower, start):
        return not (first < second <= 4)
    if fills_cell(lower, start, end) or match_before(_TALLY_BEFORE, lower, start):
        return False
    return first <= _MONTHS < second and second not in _USUAL_WHOLES


def find_dotted_times(lower: str, headers: Headers) -> Iterator[re.Match[str]]:
    """Yield the times written as "7.45" with no am or pm, each with its `hour` and `minute`."""
    last_end = None
    for match in _DOTTED.finditer(lower):
        continues = last_end is not None and _RANGE_LINK.fullmatch(lower, last_end, match.start())
        if not _UNIT_AFTER.match(lower, match.end()) and (continues or _is_time(lower, match, headers)):
            last_end = match.end()
            yield match


def _is_time(lower: str, match: re.Match[str], headers: Headers) -> bool:
    start, end = match.span()
    if _TIME_HEADER.fullmatch(headers.get(start, "")) or match_before(_TIME_LABEL_BEFORE, lower, start):
        return True
    link = _RANGE_LINK.match(lower, end)
    closer = _DOTTED.match(lower, link.end()) if link else None
    if closer and (
        _UNIT_AFTER.match(lower, closer.end()) or closer[0] == "1.00"
    ):  # "3.25 to 1.00" is a ratio.
        return False
    if not (closer or match_before(_AT_BEFORE, lower, start)):
        return False
    before = _SENTENCE_END.split(lower[max(0, start - _CLAUSE_REACH) : start])[-1]
    sentence = before + _SENTENCE_END.split(lower[start : end + _CLAUSE_REACH])[0]
    is_padded = match["hour"].startswith("0") and len(match["hour"]) == 2
    return bool(is_padded or _SCHEDULE_WORD.search(sentence)) and not _AMOUNT_WORD.search(sentence)
