"""Tell the years that stand alone from other numbers."""

import re
from collections.abc import Iterator

from .text_date_cues import Headers
from .text_date_forms import (
    COUNTED_AFTER,
    ERA,
    MEASURE_AFTER,
    NOUN_AFTER,
    NUMBER_ENDS,
    PLURAL_AFTER,
    RANGE_LINK,
    DateForm,
    is_amount,
    is_round,
    signed,
)
from .text_number_figures import fills_cell
from .text_number_words import GAP
from .text_numbers import CURRENCY_SIGNS, match_before

_BARE_YEAR = re.compile(
    rf"(?P<year>[1-9](?<!\d\d)(?<!\d[.,]\d)\d{{0,3}})"
    rf"(?:(?P<decade>(?<=0)['’]?s\b)|(?={ERA})|(?!\w|[.:]\d|,\d{{1,3}}\b))"
    rf"(?:{GAP}?(?P<era>{ERA}))?"
)
_SHORT_YEAR = re.compile(rf"{GAP}?[-–—−/]{GAP}?(\d\d?){NUMBER_ENDS}(?![-/]\d)")
_ERA_AHEAD = re.compile(rf"{RANGE_LINK}\d{{1,4}}{GAP}?(?P<era>{ERA})")
_LINK = re.compile(RANGE_LINK)
_RANGE_END = re.compile(rf"{RANGE_LINK}[\d,]{{3,7}}")
_NOT_YEAR_BEFORE = re.compile(
    rf"(?:[{CURRENCY_SIGNS}#]{GAP}?|\s[-−]|\b(?:no\.|number|room|flight|page|route|usd|eur|gbp|version|build|port|rfc|iso|box|suite|invoice|ticket|id|ext\.?"
    rf"|approximately|nearly|per|result(?:ed|ing|s)?{GAP}in"
    rf"|(?:more|less|fewer){GAP}than|(?:population|total|sum|cost|price|average){GAP}(?:of|was|is)){GAP})\Z"
)
_NUMBERED = r"(?:ticket|issue|bug|pr|order|case|incident|invoice|po|sku|room|ref|id)"
_NAMED_BEFORE = re.compile(
    rf"(?:\b(?:{_NUMBERED}(?:s?:|{GAP}(?:no|num))?|tickets|bugs|prs"
    r"|(?:total|amount|price|balance|qty|quantity):)"
    rf" {{1,3}}|\b{_NUMBERED}s? #?\d{{4}}(?:,| and| or) )\Z"
)
_PAID_BEFORE = re.compile(
    r"\b(?:paid|pays?|costs?|spent|owe[sd]?|charged|(?:rent|fee|balance) (?:is|was|of)) \Z"
)
_STREET_AFTER = re.compile(
    r" (?:[A-Z][a-z]*\.? ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane)\b(?! [A-Z][a-z])"
)
_AMOUNT_HEADER = re.compile(
    rf"(?:\w+ )?(?:{_NUMBERED}|units|sales|qty|quantity|amount|count|price|cost|revenue|salary"
    r"|score|points|votes)(?: ?(?:#|no\.?|\(.*\)))?|#"
)
_FISCAL_YEAR = re.compile(r"fy(?<!\wfy) ?['’]?(\d\d)(?!\w|[.,]\d)")
_TIME_CUE_BEFORE = re.compile(
    rf"\b(?:in|since|during|until|till|year|circa|early|late|mid|spring|summer|autumn|winter)(?:{GAP}|-)\Z"
)
_WEAK_CUE_BEFORE = re.compile(rf"\b(?:of|from|by|between|around|before|after|c\.){GAP}\Z")
_AMOUNT_OF_BEFORE = re.compile(
    rf"\b(?:out|force|army|crowd|score|loss|gain|increase|high|low|rating){GAP}of{GAP}\Z"
)
_AD_BEFORE = re.compile(rf"\ba\.?d\.?{GAP}?\Z")
_DETERMINER_BEFORE = re.compile(rf"\b(?:the|an?|its|his|her|their){GAP}\Z")
_CODE_BEFORE = re.compile(r"(?:\b[A-Z]{2,6}|\d{5}|[A-Za-z]\d{1,4})[-/_]\Z")
_CODE_AFTER = re.compile(r"[-/](?:0\d\d|\d{5}|[3-9]\d{3})")


def find_bare_years(text: str, lower: str, taken: bytearray, headers: Headers) -> Iterator[DateForm]:
    """Yield the years that stand alone, and the second year of "1618-48"."""
    for match in _FISCAL_YEAR.finditer(lower):
        yield DateForm(*match.span(1), match.start(1)).with_year(match[1])
    previous: DateForm | None = None
    for match in _BARE_YEAR.finditer(lower):
        start, end = match.span()
        year = int(match["year"])
        era = match["era"] or ((ahead := _ERA_AHEAD.match(lower, end)) and ahead["era"]) or None
        if taken[start]:
            is_year = year >= 1000
        elif _is_code(text, start, end) or _is_named_otherwise(text, lower, match, headers):
            is_year = False
        elif era or _AD_BEFORE.search(lower, max(0, start - 6), start):
            is_year = True
        elif year < 100 or text[start - 1 : start].isupper():
            is_year = lower.endswith("fy", 0, start) and 1900 <= year <= 2100
        else:
            in_range = previous is not None and _LINK.fullmatch(lower, previous.end, start) is not None
            in_range = in_range and previous is not None and 0 <= year - (previous.year or 0) <= 200
            is_year = _is_year(lower, match, in_range)
        if not is_year:
            continue
        previous = DateForm(start, end, start, signed(match["year"], era))
        yield previous
        short = (
            None if era or taken[start] and taken[end : end + 1] == b"\1" else _SHORT_YEAR.match(lower, end)
        )
        if (
            short
            and (second := complete_year(year, short[1]))
            and not MEASURE_AFTER.match(lower, short.end())
        ):
            yield DateForm(*short.span(1), short.start(1), second)


def _is_code(text: str, start: int, end: int) -> bool:
    """Whether the figures are part of an identifier, as in "INV-2024-001"."""
    if _CODE_AFTER.match(text, end):
        return True
    prefix = text[start - 1 : start] in "-/_" and match_before(_CODE_BEFORE, text, start)
    return bool(prefix) and not text.endswith(("FY-", "MID-", "BC-", "AD-", "CE-"), 0, start)


def _is_named_otherwise(text: str, lower: str, match: re.Match[str], headers: Headers) -> bool:
    """Whether the figures number a ticket or a house, or are a sum of money."""
    start, end = match.span()
    if end - start != 4:
        return False
    if _AMOUNT_HEADER.fullmatch(headers.get(start, "")) and fills_cell(lower, start, end):
        return True
    if match_before(_PAID_BEFORE, lower, start):
        return not NOUN_AFTER.match(lower, end)  # "paid 2019 taxes"
    if _STREET_AFTER.match(text, end):
        return not match_before(_TIME_CUE_BEFORE, lower, start)
    return match_before(_NAMED_BEFORE, lower, start) is not None


def complete_year(year: int, ending: str) -> int | None:
    """The second year of "1618-48" or "1999-00"."""
    step = 10 ** len(ending)
    ahead = (int(ending) - year) % step
    crosses = year % step + ahead >= step
    return year + ahead if ahead and (not crosses or ahead <= 20) else None


def _is_year(lower: str, match: re.Match[str], in_range: bool) -> bool:
    (start, end), year = match.span(), int(match["year"])
    if year > 2100 or MEASURE_AFTER.match(lower, end):
        return False
    if not in_range and match_before(_NOT_YEAR_BEFORE, lower, start):
        return False
    cued = match_before(_TIME_CUE_BEFORE, lower, start) is not None
    if match["decade"]:
        return year >= 1000 or cued or match_before(_DETERMINER_BEFORE, lower, start) is not None
    if cued and year >= 1000:
        return True
    if (year < 1000 or is_round(year)) and (other := _RANGE_END.match(lower, end)):
        end = other.end()  # "1500 to 2000 men" counts men at both ends.
        if MEASURE_AFTER.match(lower, end):
            return False
    if year < 1000:
        if is_amount(lower, end) or match_before(_AMOUNT_OF_BEFORE, lower, start):
            return False
        weakly_cued = match_before(_WEAK_CUE_BEFORE, lower, start) and not NOUN_AFTER.match(lower, end)
        return in_range or cued or bool(weakly_cued and not is_round(year))
    if COUNTED_AFTER.match(lower, end):
        return year >= 1700 and not is_round(year) and bool(in_range or _is_after_preposition(lower, start))
    if match_before(_AMOUNT_OF_BEFORE, lower, start):
        return False
    if match_before(_DETERMINER_BEFORE, lower, start):
        return True
    if PLURAL_AFTER.match(lower, end):
        return not is_round(year) and (year >= 1900 or in_range or _is_after_preposition(lower, start))
    if year < 2000 and is_round(year) and NOUN_AFTER.match(lower, end):
        return in_range or _is_after_preposition(lower, start)
    return True


def _is_after_preposition(lower: str, start: int) -> bool:
    cue = match_before(_WEAK_CUE_BEFORE, lower, start)
    return cue is not None and not cue[0].startswith(("of", "around"))
