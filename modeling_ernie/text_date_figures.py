"""Find the dates that are written as codes: 05/03/2024, 5-Mar-24, 2003-05 and Q3 2025."""

import calendar
import re
from collections.abc import Iterator

from .text_bare_years import complete_year
from .text_date_cues import WEEKDAY, Headers, find_dotted_dates, is_day_by_its_setting, weekday_number
from .text_date_forms import MONTH_STEMS, RANGE_LINK, DateForm, is_amount, is_real_day
from .text_number_words import GAP
from .text_numbers import CURRENCY_SIGNS, MONTH_NAME, match_before
from .text_times import HOUR, MINUTE, Clock, is_about_a_game

_MONTH = rf"(?P<month>{MONTH_NAME})"
_STARTS = r"(?<![\w/.])"

_DIGIT = re.compile(r"[0-9]")
_HAS_FIGURES = re.compile(r"[-/.](?<=\d.)(?:\d\d?[-/.]\d|(?<=/)\d|(?<=\d{4}-)\d\d\b)")
_THREE_PARTS = re.compile(rf"(?=\d){_STARTS}(\d{{4}}|\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d?)(?!\d|[/.]\d)")
_TWO_PARTS = re.compile(rf"(?=\d){_STARTS}(\d\d?)/(\d{{4}}|\d\d?)(?![\w%]|[/.,]\d)")
_YEAR_MONTH = re.compile(rf"(?=\d){_STARTS}(?<!\w-)([12]\d{{3}})[-/](\d\d)(?!\w|[-/.,:]\d)")
_PACKED = re.compile(
    r"((?:19|20)(?<!\w..)\d\d)([01]\d)([0-3]\d)(?:t([01]\d|2[0-3])([0-5]\d)([0-5]\d)(z)?)?\b"
)
_HAS_NAME = re.compile(rf"[0-9][-/.]?(?:{'|'.join(MONTH_STEMS)})")
_DAY_NAME_YEAR = re.compile(
    rf"{_STARTS}(?P<day>\d\d?)(?P<mark>[-/.]?){_MONTH}(?P=mark)(?P<year>\d{{4}}|\d\d)(?![^\Wt]|\.\d)"
)
_YEAR_NAME_DAY = re.compile(
    rf"{_STARTS}(?P<year>\d{{4}})(?P<mark>[-/.]){_MONTH}(?P=mark)(?P<day>\d\d?)(?!\d)"
)
_QUARTER_ORDINALS = {"fir": 1, "sec": 2, "thi": 3, "fou": 4}
_QUARTER_YEAR = (
    rf"(?:(?:fiscal{GAP}(?:year{GAP})?|fy ?)?(?P<year>(?:1[89]|20)\d\d)|(?:fy ?|['’])(?P<short>\d\d))"
)
_QUARTERS = [
    re.compile(pattern)
    for pattern in (
        rf"\bq(?P<quarter>[1-4])(?:{GAP}(?:of{GAP})?|[-/]|,{GAP})?{_QUARTER_YEAR}(?!\w|[-/.,]\d)",
        rf"\b(?P<quarter>[1-4])q ?(?:{_QUARTER_YEAR}|(?P<bare>\d\d))(?!\w|[.,]\d)",
        rf"(?<!\w){_QUARTER_YEAR}[- ]?q(?P<quarter>[1-4])\b",
        rf"\b(?P<quarter>first|second|third|fourth|1st|2nd|3rd|4th)(?:{GAP}|-)(?:fiscal{GAP})?quarter"
        rf"(?:{GAP}(?:of{GAP})?|,{GAP}){_QUARTER_YEAR}(?!\w|[-–/.,]\d|{GAP}(?:season|game))",
        r"(?<![\w/.-])q(?P<quarter>[1-4])(?![\w)]|[.:] ?(?:wh|how|is\b|do|can\b|are\b)|[-.]\d)",
    )
]
_HAS_QUARTER = re.compile(
    r"q(?:[1-4]|(?<=[1-4]q)|uarter\W{1,9}(?:of\W{1,9})?(?:\d{4}|f[iy]|\d\d\b(?<=['’]..)))"
)

_CODE_BEFORE = re.compile(
    r"(?:\b(?:v|ver|version|build|section|clause|no|number|ref|code|id|sku|part|model|asu|rule|tel"
    rf"|phone|record|score|lot)[.:]{{0,2}}{GAP}|[#§{CURRENCY_SIGNS}] ?|(?<!\d)[a-z]{{2}}-)\Z"
)
_PREFIX_BEFORE = re.compile(r"[a-z]{2}-\Z")
_SIZE_AFTER = re.compile(r" ?(?:[kmgt]b|[mc]m|[km]g|[kmg]?hz|fps|%)(?!\w)")
_DATE_CUE_BEFORE = re.compile(rf"\b(?:on|due|dated?|deadline|born|dob|{WEEKDAY})[\s:.,|]{{1,6}}\Z")
_WEAK_CUE_BEFORE = re.compile(rf"\b(?:by|from|since|until|till|before|after|through|between|starting){GAP}\Z")
_TIME_BEFORE = re.compile(r"(?:\d:\d\d|[\d ][ap]m) {1,3}\Z")
_TIME_AFTER = re.compile(r",? {1,3}(?:at )?\d\d?(?::\d\d| ?[ap]m\b)")
_SHARE_AFTER = re.compile(rf"{GAP}(?:of|cup|tsp|tbsp|inch|full|passing|shooting)\b")
_WEEKDAY_BEFORE = re.compile(rf"\b({WEEKDAY})[.,]? {{1,3}}\Z")
_STATED_ORDER = re.compile(r"(dd[-/.]mm|mm[-/.]dd)[-/.]yy")
_LINK = re.compile(RANGE_LINK)
_SEASON_AFTER = re.compile(
    rf"{GAP}(?:\w+{GAP})?(?:seasons?|years?|terms?|wars?|campaign|session|winter|budget)\b"
)
_MONTH_CUE_BEFORE = re.compile(r"\b(?:month|dated?|released?|as of)[\s:|]{1,6}\Z")
_COMMON_DENOMINATORS = (2, 3, 4, 5, 8, 10, 16)
_EXPIRY_BEFORE = re.compile(
    r"\b(?:(?P<stamp>exp|expiry|expiration|mf[gd]|(?:valid|good) thru)|expire[sd]|expiring"
    r"|valid (?:from|through|until|to))\.?(?: date| is)?[\s:]{0,3}\Z"
)
_STAMPED_WORD = re.compile(r"\b(?:card|visa ending|mastercard|amex|cv[cv]|batch|lot\W{1,3}[a-z-]*\d\w*)\b")
_SHORT_FIGURES = re.compile(r"(?<![\d/])\d\d?/\d\d?(?![\d/])")
_OFFER_WORD = re.compile(r"\b(?:offer|coupon|sale|promo\w*|discount|quote|off|trial|subscription|strike)s?\b")
_EXPIRY_REACH, _FIRST_EXPIRY_YEAR = 60, 20


def find_coded_dates(lower: str, day_first: bool | None, headers: Headers) -> Iterator[DateForm]:
    """Yield the coded dates, fuller forms first. They may overlap."""
    if not _DIGIT.search(lower):
        return
    if _HAS_NAME.search(lower):
        yield from _named_months(lower)
    if _HAS_FIGURES.search(lower):
        full = list(_three_parts(lower, headers))
        forms = full + list(_two_parts(lower, full, headers))
        _settle_order(lower, forms, day_first)
        yield from forms
        yield from _year_months(lower, any(form.anchor == form.start for form in full))
    if _HAS_QUARTER.search(lower):
        yield from _quarters(lower)
    for match in _PACKED.finditer(lower):
        year, month, day = (int(part) for part in match.groups()[:3])
        if is_real_day(year, month, day) and (
            match[4] or match_before(_DATE_CUE_BEFORE, lower, match.start())
        ):
            form = DateForm(*match.span(), match.start(), year, month, day)
            if match[4]:
                seconds = int(match[4]) * HOUR + int(match[5]) * MINUTE + int(match[6])
                form.clock = Clock(match.start(4), match.end(), match.start(4), seconds, seconds_written=True)
                form.clock.utc_offset = 0 if match[7] else None
            yield form


def _named_months(lower: str) -> Iterator[DateForm]:
    for pattern in (_YEAR_NAME_DAY, _DAY_NAME_YEAR):
        for match in pattern.finditer(lower):
            month, day = MONTH_STEMS.index(match["month"][:3]) + 1, int(match["day"])
            if is_real_day(None, month, day):
                yield DateForm(*match.span(), match.start("year"), None, month, day).with_year(match["year"])


def _either_order(form: DateForm, first: int, second: int) -> Iterator[DateForm]:
    """Yield the form with its month and day, month first where both orders are days."""
    readings = [pair for pair in ((first, second), (second, first)) if is_real_day(form.year, *pair)]
    if readings:
        form.month, form.day = readings[0]
        form.either_order = len(set(readings)) == 2
        form.day_first = None if len(readings) == 2 else form.day == first
        yield form


def _is_beside_cue(lower: str, match: re.Match[str]) -> bool:
    before = any(match_before(cue, lower, match.start()) for cue in (_DATE_CUE_BEFORE, _TIME_BEFORE))
    return before or _TIME_AFTER.match(lower, match.end()) is not None


def _three_parts(lower: str, headers: Headers) -> Iterator[DateForm]:
    last_end, matches = 0, list(_THREE_PARTS.finditer(lower))
    dotted = find_dotted_dates(lower, matches, headers)
    for match in matches:
        (first, mark, second, third), (start, end) = match.groups(), match.span()
        in_code = _PREFIX_BEFORE if len(first) == 4 and mark == "-" else _CODE_BEFORE
        if (mark != "/" and match_before(in_code, lower, start)) or _SIZE_AFTER.match(lower, end):
            continue
        chained = re.match(r"-\d", lower[end : end + 2]) or re.fullmatch(r"\d-", lower[start - 2 : start])
        if len(first) == 4:
            if int(first) >= 1000 and len(third) <= 2 and is_real_day(int(first), int(second), int(third)):
                yield DateForm(start, end, start, int(first), int(second), int(third))
            continue
        if (
            len(third) == 1
            or (len(third) == 4 and not 1000 <= int(third) < 2200)
            or (chained and mark == "-")
        ):
            continue
        if len(third) == 2 and mark != "/":
            padded = len(second) == 2 if mark == "-" else start in dotted
            linked = last_end and _LINK.fullmatch(lower, last_end, start)
            if not (padded or linked or _is_beside_cue(lower, match)):
                continue
        last_end = end
        yield from _either_order(
            DateForm(start, end, match.start(4)).with_year(third), int(first), int(second)
        )


def _two_parts(lower: str, full: list[DateForm], headers: Headers) -> Iterator[DateForm]:
    """Read "03/2024", and "11/29" where something shows that it is no fraction."""
    starts, last_end = {form.start for form in full}, 0
    in_game = is_about_a_game(lower)
    for match in _TWO_PARTS.finditer(lower):
        (start, end), first, second = match.span(), int(match[1]), int(match[2])
        if match_before(_CODE_BEFORE, lower, start) or _SHARE_AFTER.match(lower, end) or match[0] == "24/7":
            continue
        if 1 <= first <= 12 and len(match[0]) == len("mm/yy") and _is_expiry_month(lower, match):
            yield DateForm(start, end, match.start(2), 2000 + second, first)
            continue
        cued = _is_beside_cue(lower, match) or bool(last_end and _LINK.fullmatch(lower, last_end, start))
        weakly_cued = match_before(_WEAK_CUE_BEFORE, lower, start) is not None
        if len(match[2]) == 4:
            if 1 <= first <= 12 and 1900 < second < 2100 and (second != 2000 or len(match[1]) == 2 or cued):
                yield DateForm(start, end, match.start(2), second, first)
            continue
        link = _LINK.match(lower, end)
        padded = len(match[0]) == len("dd/mm") and "0" in (match[1][0], match[2][0])
        fraction = first < second and second in _COMMON_DENOMINATORS
        is_day = cued or padded or (weakly_cued and not fraction) or (link and link.end() in starts)
        is_day = is_day or (not in_game and is_day_by_its_setting(lower, match, headers))
        if is_day and not is_amount(lower, end):
            last_end = end
            yield from _either_order(DateForm(start, end, start), first, second)


def _is_expiry_month(lower: str, match: re.Match[str]) -> bool:
    """Whether "11/26" is the month and year on a card or a pack. An offer runs out on a day."""
    label = match_before(_EXPIRY_BEFORE, lower, match.start())
    if not label or int(match[2]) < _FIRST_EXPIRY_YEAR or match[0] == "12/31":
        return False
    near = lower, max(0, match.start() - _EXPIRY_REACH), match.end() + _EXPIRY_REACH
    # Beside "issued 11/10", both are days.
    is_alone = all(
        match_before(_EXPIRY_BEFORE, lower, each.start()) for each in _SHORT_FIGURES.finditer(*near)
    )
    return bool(label["stamp"] or _STAMPED_WORD.search(*near)) and is_alone and not _OFFER_WORD.search(*near)


def shown_order(lower: str) -> bool | None:
    """Whether a text puts the day first, if it shows an order and has a date that needs one."""
    shown = list(find_coded_dates(lower, None, {}))
    agreeing = [
        order for order in (True, False) if shown and shown == list(find_coded_dates(lower, order, {}))
    ]
    return agreeing[0] if len(agreeing) == 1 else None


def _settle_order(lower: str, forms: list[DateForm], day_first: bool | None) -> None:
    """Fix the order of day and month, if the caller says it or all that the text shows agrees."""
    if day_first is None:
        shown = {form.day_first for form in forms} | {_order_by_weekday(lower, form) for form in forms}
        shown |= {stated[0] == "d" for stated in _STATED_ORDER.findall(lower)}
        shown.discard(None)
        if len(shown) != 1:
            return
        day_first = shown.pop()
    for form in forms:
        if form.either_order and day_first:
            form.month, form.day = form.day, form.month
        form.either_order = False


def _order_by_weekday(lower: str, form: DateForm) -> bool | None:
    named = form.either_order and match_before(_WEEKDAY_BEFORE, lower, form.start)
    if not (named and form.year and form.month and form.day):
        return None
    weekday = weekday_number(named[1])
    month_first = calendar.weekday(form.year, form.month, form.day) == weekday
    day_first = calendar.weekday(form.year, form.day, form.month) == weekday
    return None if month_first == day_first else day_first


def _year_months(lower: str, has_iso_dates: bool) -> Iterator[DateForm]:
    """Read "2003-05" as a month where that suits the text better than a range of years does."""
    matches = [m for m in _YEAR_MONTH.finditer(lower) if not _SEASON_AFTER.match(lower, m.end())]
    matches = [match for match in matches if not match_before(_CODE_BEFORE, lower, match.start())]
    years = [complete_year(int(match[1]), match[2]) for match in matches]
    months = [(match, year) for match, year in zip(matches, years, strict=True) if 1 <= int(match[2]) <= 12]
    has_ranges = any(year and int(match[2]) > 12 for match, year in zip(matches, years, strict=True))
    longer = {match[0] for match, year in months if year != int(match[1]) + 1 and int(match[1]) >= 1900}
    # "2001-05 and 2005-09" are terms that follow each other.
    follow = not {year for _, year in months}.isdisjoint(int(match[1]) for match, _ in months)
    share_a_year = len({match[0] for match, _ in months}) > len({match[1] for match, _ in months})
    shows_months = any(year is None for _, year in months) or share_a_year or (len(longer) > 1 and not follow)
    has_months = shows_months and not has_ranges
    for match, year in months:
        consecutive = year == int(match[1]) + 1
        if year is None or has_months or _is_month_cued(lower, match) or (has_iso_dates and not consecutive):
            yield DateForm(*match.span(), match.start(), int(match[1]), int(match[2]))


def _is_month_cued(lower: str, match: re.Match[str]) -> bool:
    return match_before(_MONTH_CUE_BEFORE, lower, match.start()) is not None


def _quarters(lower: str) -> Iterator[DateForm]:
    in_game = is_about_a_game(lower)
    for pattern in _QUARTERS:
        for match in pattern.finditer(lower):
            quarter = _QUARTER_ORDINALS.get(match["quarter"][:3]) or int(match["quarter"][0])
            form = DateForm(*match.span(), match.start(), None, 3 * quarter - 2, quarter=quarter)
            for name, written in match.groupdict().items():
                if written and name != "quarter":
                    form.anchor = match.start(name)
                    form.with_year(written)
            if form.year or not in_game:
                yield form
