"""Find the times of day in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from .text_date_cues import WEEKDAY, Headers, find_dotted_times
from .text_number_words import CARDINALS, GAP
from .text_numbers import CURRENCY_SIGNS, MONTH_NAME, match_before

MINUTE, HOUR, DAY = 60, 3600, 86_400
_NOON = 12 * HOUR
# Hours ahead of UTC. A name with several meanings, or with a summer and a winter one, has no offset.
_ZONES: dict[str, float | None] = {
    "utc": 0, "gmt": 0, "z": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
    "pdt": -7, "akst": -9, "akdt": -8, "hst": -10, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
    "msk": 3, "sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "awst": 8, "acst": 9.5, "aest": 10, "aedt": 11,
    "chst": 10, "nzst": 12, "nzdt": 13, "ist": None, "ast": None, "sst": None, "et": None, "ct": None,
    "mt": None, "pt": None,
}  # fmt: skip
# These change their clocks together, so they compare with each other all year.
_US_ZONES = {"et": -5, "ct": -6, "mt": -7, "pt": -8}
_HOUR_WORDS = list(CARDINALS)[1:13]
_HOUR_WORD = "|".join(_HOUR_WORDS)
_PAST = {"half past": 30, "quarter past": 15, "quarter after": 15, "quarter to": -15}

_HALF = (
    rf"(?:[ap](?:\. ?m\b\.?|m\b)|(?<=:\d\d)[ap]\b"
    rf"|(?:noon|midnight|at{GAP}night|in{GAP}the{GAP}(?:morning|afternoon|evening))\b)"
)
ZONE = rf"(?:{'|'.join(_ZONES)})\b"
_STARTS = rf"(?<![^\W_])(?<![#+{CURRENCY_SIGNS}])(?<!\d[.:])"
_TAIL = rf"(?P<oclock>{GAP}o['’]clock\b)?(?:{GAP}?(?P<half>{_HALF}))?"
_FIGURES = re.compile(
    rf"(?=\d)(?:{_STARTS}|(?<=\d\dt)|(?<=/\d{{4}}:))"
    r"(?P<hour>\d\d??)(?:(?P<mark>[:.h]?)(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d)(?:(?:\.|,(?=\d{3}\b))(?P<fraction>\d{1,9}))?)?)?(?!\d|[:.]\d)"
    rf"(?:(?<=[:h]\d\d)|(?(second)|(?={GAP}?(?:{_HALF}|{ZONE}|o['’]c|h(?:ou)?rs\b))))"
    rf"{_TAIL}(?P<hours>{GAP}?(?:h(?:ou)?rs|h)\b)?"
)
_HAS_FIGURES = re.compile(rf"[0-9](?:[:h][0-5][0-9]|\s{{0,9}}(?:{_HALF}|{ZONE}|o['’]c|h(?:ou)?rs))")
_HAS_WORDS = (
    "noon",
    "midday",
    "midnight",
    "clock",
    "half past",
    "quarter past",
    "quarter after",
    "quarter to",
)
_WORDS = re.compile(
    rf"\b(?:(?P<name>noon|midday|midnight)\b|(?:(?P<past>{'|'.join(_PAST)}){GAP})?"
    rf"(?P<hour>{_HOUR_WORD}|(?(past)\d\d?|(?!)))\b{_TAIL})"
)
_WORD_HALF = re.compile(r" (?<=[eornxt] )(?:[ap]\.?m\b|in the (?:morning|afternoon|evening))")
_NAMED_ZONE = re.compile(
    rf" ?(?:\((?={ZONE}\)))?(?P<name>{ZONE})(?:(?<=utc|gmt)(?P<shift>[-+−]\d\d?(?::?\d\d)?)\b)?"
)
# "2007 est." is an estimate, and "1200 MT" is tonnes.
_PLAIN_ZONE = re.compile(r" ?(?:utc|gmt|Z|[A-Z]{3,4})\b(?<!EST(?=\.\)))")
_OFFSET = re.compile(r" ?(?P<shift>[-+−](?:0\d|1[0-4])(?::?(?:00|30|45))?)(?!\w|[:.]\d)")

_LINK = rf"(?:{GAP}?[-–—−]{GAP}?|{GAP}(?:to|until|till|through|and|or){GAP})"
_RANGE = re.compile(_LINK)
_OPENER = re.compile(rf"{_STARTS}(?<!\d[-/])(?P<hour>\d\d??)(?:[.]?(?P<minute>[0-5]\d))?{_LINK}\Z")
_PACKED, _SHORT = r"(?:[01]\d|2[0-3])[0-5][05]", r"(?:1[0-2]|[1-9])(?::[0-5]\d)?(?: ?[ap]m|[ap])?"
_BARE_PARTS = re.compile(r"(\d\d?):?(\d\d)? ?(?:([ap])m?)?")
_BARE_HOURS = re.compile(
    rf"(?=\d){_STARTS}(?<!\d[-/])(?P<first>(?P<packed>{_PACKED})|{_SHORT})"
    rf"(?: ?[-–] ?| (?:to|until|till) )(?P<last>(?(packed){_PACKED}|{_SHORT}))"
    rf"(?=[.,;)](?![\dm])|[ \t]*(?:[|\r\n]|\Z)| (?:on|and|every|daily|with|weekdays|{WEEKDAY})s?\b)"
)
_OPENING_BEFORE = re.compile(
    r"(?:\b(?:(?<!the )(?<!us )(?<!french )(?<!ian )open|hours|shifts?|lunch"
    r"|work(?:s|ed|ing)?|daily|weekdays|weekends)"
    rf"|(?:\A|[-–\n|]|(?:\bto|\bopen|[,;.:]) ){WEEKDAY}s?)"
    r"(?: (?:is|are|from))?[:,]?[ \t|]+\Z"
)
_OPENING_REACH, _EARLIEST_OPENING, _LATEST_END = 32, 6, 7 * HOUR
_ROTA_WORD = re.compile(rf"shift|{WEEKDAY}")
# The words that open a stretch of time, and those that close it. "Starts at 8:30, so leave at 6:45" is none.
_STRETCHES = [
    (
        re.compile(rf"\b(?:{opens})(?: work| home)?(?: at| around)?:? \Z"),
        re.compile(rf"(?:(?!\b{WEEKDAY}\b)[^\n\d]){{0,60}}\b(?:{closes})(?: work)?(?: at| by| around)?:? "),
    )
    for opens, closes in (
        ("start(?:s|ed)?|beg[ai]ns?", "finish(?:e[sd])?|end(?:s|ed)?|done"),
        ("open(?:s|ed)?", "close[sd]?"),
        ("in|arrive[sd]?", "out|left|leaves?|finished"),
        ("left|leaves?|depart(?:s|ed)?", "back|(?<!left )(?<!leave )home|arrive[sd]"),
    )
]
_OVERNIGHT = re.compile(r"night|evening|morning|\+\d|\b(?:bed|sle[ep]+t?|w[ao]ke|earlier|next|tomorrow)")
_LABEL_BEFORE = re.compile(rf"\b(?:{MONTH_NAME}|day|week|room|session|item|no|gate|platform)\.?{GAP}\Z")
_BETWEEN_BEFORE = re.compile(rf"\b(?:between|at){GAP}\Z")
_AT_BEFORE = re.compile(rf"(?:\b(?:at|from|until|till|by|between|before|after)|@){GAP}\Z")
_DATE_BEFORE = re.compile(rf"(?:\b(?:{MONTH_NAME})\.?(?:{GAP}\d\d?,?)?{GAP}|\d[/.]|\d-\d\d-|:\d\d{GAP})\Z")
_HOURS_RANGE = re.compile(rf"\d{{4}}{GAP}?hrs{_LINK}\d{{4}}{GAP}?hrs")
_NOT_CLOCK_BEFORE = re.compile(
    r"(?:\b(?:ratios?|scale|odds|dilut\w+|aspect|verses?|chapter|psalms?|lasted|lasting|took|taking|consum\w+"
    rf"|duration|length|runtime|pace|remaining|(?:time|record|best){GAP}of|(?:ran|won|finished|home){GAP}in)"
    rf"(?:{GAP}(?:of|is|was|just|only))?:?{GAP}|\d[;)])\Z"
)
_BOOK_BEFORE = re.compile(
    r"\b(?:genesis|exodus|leviticus|numbers|deuteronomy|joshua|judges|samuel|kings|chronicles|proverbs|isaiah"
    r"|ecclesiastes|jeremiah|ezekiel|daniel|matthew|mark|luke|john|acts|romans|corinthians|galatians|hebrews"
    rf"|ephesians|philippians|timothy|revelation|quran|surah?){GAP}\Z"
)
_NOT_CLOCK_AFTER = re.compile(
    rf"[-–]\d\d?(?![\d:.]|{GAP}?{_HALF})|{GAP}(?:left(?!{GAP}(?!(?:in|on|to|and|before)\b)\w)|remain\w*"
    rf"|to{GAP}(?:go|play)|mark"
    rf"|into|later|ratio|scale|dilution|odds|min(?:ute)?s?|seconds|(?:on|off){GAP}the{GAP}clock)\b"
)
_GAME_WORDS = ("touchdown", "field goal", "halftime", "overtime period", "power play")
_GAME_PERIOD_MINUTES = 15
_GAME_PERIOD = re.compile(rf"{GAP}(?:of|in){GAP}(?:overtime|the{GAP}\w+{GAP}(?:quarter|period|half))\b")
_NAME_AFTER = re.compile(rf" (?!(?i:{WEEKDAY}|{MONTH_NAME}|eastern|central|pacific)\b)[A-Z][a-z]")


@dataclass
class Clock:
    """The time of day at `text[start:end]`. A `doubtful` one is a time only as part of a timestamp."""

    start: int
    end: int
    anchor: int
    seconds: int
    subsecond: Decimal = Decimal(0)
    utc_offset: int | None = None
    seconds_written: bool = False
    twelve_hour: bool = False
    doubtful: bool = False
    us_offset: int | None = None


def find_clocks(text: str, lower: str, headers: Headers) -> list[Clock]:
    """Return the text's times of day in order, each end of a range apart."""
    clocks: list[Clock] = []
    found = [
        *_as_bare_hours(lower),
        *_in_figures(text, lower),
        *_in_words(text, lower),
        *_with_a_point(lower, headers),
    ]
    for clock in sorted(found, key=lambda clock: clock.start):
        previous = clocks[-1] if clocks else None
        if previous and clock.start < previous.end:
            continue
        if previous and _RANGE.fullmatch(lower, previous.end, clock.start):
            _complete_range(lower, previous, clock)
        elif (opener := _bare_opener(lower, clock)) and (not previous or previous.end <= opener.start):
            _complete_range(lower, opener, clock)
            clocks.append(opener)
        elif previous and _ends_after_noon(lower, previous, clock):
            clock.seconds, clock.twelve_hour = clock.seconds + _NOON, previous.twelve_hour
        clocks.append(clock)
    return clocks


def is_about_a_game(lower: str) -> bool:
    """Whether the text reports a game, where "2:35" and "Q3" tell how far the play has come."""
    return any(word in lower for word in _GAME_WORDS)


def _in_figures(text: str, lower: str) -> Iterator[Clock]:
    if not _HAS_FIGURES.search(lower):
        return
    in_game = is_about_a_game(lower)
    position = 0
    while match := _FIGURES.search(lower, position):
        position = match.end()
        seconds = _seconds(int(match["hour"]), int(match["minute"] or 0), match["half"])
        if seconds is None:
            continue
        clock = Clock(*match.span(), match.start(), seconds + int(match["second"] or 0))
        clock.subsecond = Decimal(f"0.{match['fraction']}" if match["fraction"] else 0)
        clock.seconds_written = match["second"] is not None
        clock.twelve_hour = match["half"] is not None and int(match["hour"]) <= 12
        zoned = _read_zone(text, lower, clock)
        if lower[clock.end : clock.end + 1].isalnum() or not _is_clock(text, lower, match, zoned):
            continue
        if not (match["half"] or match["oclock"] or zoned):
            clock.doubtful = _is_other_figure(lower, match, in_game)
        position = clock.end
        yield clock


def _is_clock(text: str, lower: str, match: re.Match[str], zoned: bool) -> bool:
    """Whether figures without a colon have what it takes to be a time."""
    start, hour, half = match.start(), match["hour"], match["half"]
    cued = match_before(_AT_BEFORE, lower, start) is not None
    if match["mark"] == ":":
        return True
    if match["mark"] == "h":
        return len(hour) == 2 or cued or int(hour) >= 7  # "1h30" is a length of time.
    if half and half.startswith(("in", "at")) and not match["oclock"]:
        return cued
    if half and half[0] in "nm":
        return hour == "12"
    if match["oclock"] or (half and (match["mark"] or int(hour) <= 12)):
        return True
    if match["minute"] is None or len(hour) < 2 or match_before(_DATE_BEFORE, lower, start):
        return False
    if zoned:
        return _PLAIN_ZONE.match(text, match.end()) is not None
    in_range = _HOURS_RANGE.search(lower, max(0, start - 16), match.end() + 16) is not None
    at = lower.endswith("at ", 0, start)
    return bool(match["hours"]) and not match["mark"] and (hour[0] == "0" or at or in_range)


def _is_other_figure(lower: str, match: re.Match[str], in_game: bool) -> bool:
    """Whether "2:35" is a ratio, a verse, a length of time or a game's clock."""
    start, end = match.span()
    if match_before(_NOT_CLOCK_BEFORE, lower, start):
        return True
    if lower.endswith("with ", 0, start) and lower.startswith(" left", end):
        return True
    if match["hour"][0] == "0" and len(match["hour"]) == 2 and not in_game:
        return _NOT_CLOCK_AFTER.match(lower, end) is not None and lower[end] not in "-–"
    if _NOT_CLOCK_AFTER.match(lower, end) or _GAME_PERIOD.match(lower, end):
        return True
    if in_game:
        return int(match["hour"]) <= _GAME_PERIOD_MINUTES or not lower.endswith("at ", 0, start)
    return match_before(_BOOK_BEFORE, lower, start) is not None


def _with_a_point(lower: str, headers: Headers) -> Iterator[Clock]:
    for match in find_dotted_times(lower, headers):
        yield Clock(*match.span(), match.start(), int(match["hour"]) * HOUR + int(match["minute"]) * MINUTE)


def _as_bare_hours(lower: str) -> Iterator[Clock]:
    """Read "open 9-5", "open 8:30-5", "9a-5p" and "shift 0900-1730"."""
    for match in _BARE_HOURS.finditer(lower):
        first, last = match["first"], match["last"]
        cue = _OPENING_BEFORE.search(lower, max(0, match.start() - _OPENING_REACH), match.start())
        if match["packed"]:  # "Worked 1915-1920" is in years.
            is_time = bool(cue and (first[0] == "0" or _ROTA_WORD.search(cue[0]))) and first[:2] != last[:2]
        elif (first + last).isdecimal():
            is_time = bool(cue) and int(last) < int(first) >= _EARLIEST_OPENING and len(last) == 1
        else:
            is_time = bool(cue) or (first[-1] + last[-1] in ("ap", "pa") and first[:-1] != last[:-1])
        for edge in ("first", "last") if is_time else ():
            [(hour, minute, half)] = _BARE_PARTS.findall(match[edge])
            seconds = _seconds(int(hour), int(minute or 0), half) or 0
            yield Clock(*match.span(edge), match.start(edge), seconds, twelve_hour=bool(half))


def _in_words(text: str, lower: str) -> Iterator[Clock]:
    if not any(word in lower for word in _HAS_WORDS) and not _WORD_HALF.search(lower):
        return
    for match in _WORDS.finditer(lower):
        start, end = match.span()
        half, cued = match["half"], match_before(_AT_BEFORE, lower, start)
        seconds: int | None = None
        if match["name"]:
            if not (text[start].isupper() and _NAME_AFTER.match(text, end)):  # "Midnight Express"
                seconds = 0 if match["name"] == "midnight" else _NOON
        elif (
            match["oclock"]
            or (half and (cued or half[:2] not in ("in", "at")))
            or (match["past"] and (cued or match["past"] != "quarter to"))
        ):
            hour = int(match["hour"]) if match["hour"].isdecimal() else _HOUR_WORDS.index(match["hour"]) + 1
            if (seconds := _seconds(hour, 0, half)) is not None:
                seconds = (seconds + MINUTE * _PAST.get(match["past"], 0)) % DAY
        if seconds is not None:
            clock = Clock(start, end, start if match["name"] else match.start("hour"), seconds)
            clock.twelve_hour = half is not None
            _read_zone(text, lower, clock)
            yield clock


def _seconds(hour: int, minute: int, half: str | None) -> int | None:
    if half and hour <= 12:
        late = half.startswith("p") or half.endswith(("noon", "evening"))
        late = late or (half.startswith("at") and 5 < hour < 12)
        hour = hour % 12 + 12 * late
    seconds = hour * HOUR + minute * MINUTE
    return seconds if seconds <= DAY else None


def _read_zone(text: str, lower: str, clock: Clock) -> bool:
    """Extend the clock over the zone that follows it, if one does."""
    if zone := _NAMED_ZONE.match(lower, clock.end):
        hours = _ZONES[zone["name"]]
        if hours is None and not text[zone.start("name")].isupper() and not clock.twelve_hour:
            return False
        clock.utc_offset = None if hours is None else int(hours * HOUR)
        clock.us_offset = _US_ZONES.get(zone["name"], 0) * HOUR or None
    else:
        zone = _OFFSET.match(lower, clock.end)
        if zone is None:
            return False
        # "09:00-11:00" is a range, except in an ISO timestamp.
        is_iso = lower.endswith("t", 0, clock.start)
        packed = len(zone["shift"]) == 5 and lower[clock.start + 2 : clock.start + 3] == ":"
        if not (is_iso or packed or (clock.seconds_written or "+" in zone[0]) and ":" in zone[0]):
            return False
    if shift := zone["shift"]:
        digits = shift[1:].replace(":", "")
        ahead = (
            int(digits) * HOUR if len(digits) <= 2 else int(digits[:-2]) * HOUR + int(digits[-2:]) * MINUTE
        )
        clock.utc_offset = ahead if shift[0] == "+" else -ahead
    clock.end = zone.end() + ("(" in zone[0])
    return True


def _bare_opener(lower: str, closer: Clock) -> Clock | None:
    """Read the "9" of "9-11 am", and the "1400" of "1400-1600 UTC"."""
    match = match_before(_OPENER, lower, closer.start)
    if match is None or match_before(_LABEL_BEFORE, lower, match.start()):
        return None
    hour, start = int(match["hour"]), match.start()
    if lower[closer.start : closer.start + 4].isdecimal() and not closer.twelve_hour:
        if match["minute"] is None or hour > 23 or match_before(_DATE_BEFORE, lower, start):
            return None
    elif not ((closer.twelve_hour or lower.startswith("noon", closer.start)) and 1 <= hour <= 12):
        return None
    if ("and" in match[0] or "or" in match[0]) and not match_before(_BETWEEN_BEFORE, lower, start):
        return None
    end = match.end("minute" if match["minute"] else "hour")
    return Clock(start, end, start, hour * HOUR + int(match["minute"] or 0) * MINUTE)


def _complete_range(lower: str, opener: Clock, closer: Clock) -> None:
    """Let the ends of a range share the am, pm or zone that only one of them states."""
    if opener.utc_offset is None:
        opener.utc_offset = closer.utc_offset
    if closer.twelve_hour and _lacks_half(lower, opener):
        opener.seconds = (closer.seconds - ((closer.seconds - opener.seconds) % _NOON or _NOON)) % DAY
        opener.twelve_hour, opener.doubtful = True, False
    elif _lacks_half(lower, closer) and (
        opener.twelve_hour or (_lacks_half(lower, opener) and closer.seconds < min(opener.seconds, 10 * HOUR))
    ):
        closer.seconds = (opener.seconds + ((closer.seconds - opener.seconds) % _NOON or _NOON)) % DAY
        closer.twelve_hour, closer.doubtful = opener.twelve_hour, opener.doubtful


def _ends_after_noon(lower: str, start: Clock, end: Clock) -> bool:
    """Whether "4:15" is in the afternoon, as in "started at 9:30 and finished at 4:15"."""
    is_morning = _lacks_half(lower, start) or (start.twelve_hour and start.seconds < _NOON + HOUR)
    steps_back = _lacks_half(lower, end) and end.seconds < min(start.seconds - HOUR, _LATEST_END)
    is_told = (is_morning and steps_back) and any(
        match_before(opens, lower, start.start) and closes.fullmatch(lower, start.end, end.start)
        for opens, closes in _STRETCHES
    )
    near = max(0, start.start - _OPENING_REACH), end.end + _OPENING_REACH
    return is_told and not (start.doubtful or start.seconds_written or _OVERNIGHT.search(lower, *near))


def _lacks_half(lower: str, clock: Clock) -> bool:
    """Whether the time could be on a 12-hour clock, and does not say in which half of the day."""
    return (
        not clock.twelve_hour and HOUR <= clock.seconds < _NOON + HOUR and lower[clock.start] in "123456789"
    )
