"""Find the dates in a text, and fill in the years that it leaves to the reader."""

import re
from dataclasses import dataclass
from decimal import Decimal

from .text_date_forms import RANGE_LINK, DateForm, find_mentions, is_real_day
from .text_number_words import GAP, fold_case
from .text_numbers import match_before

_LINK = re.compile(RANGE_LINK + rf"(?:(?:early|late|mid)(?:{GAP}|-))?|,{GAP}")
_ASIDE = re.compile(r"\([^()]{0,300}\)")
_NEXT_YEAR = re.compile(rf"(?:following|next){GAP}year\b|a{GAP}year{GAP}later\b")
_OTHER_YEAR_AFTER = re.compile(
    rf",?{GAP}(?:(?:of|in){GAP})?(?:the{GAP})?(following|next|previous){GAP}year\b"
)
_NEXT_BEFORE = re.compile(rf"\b(?:following|next){GAP}\Z")
_OPENS_SENTENCE = re.compile(rf"[.;]{GAP}(?:in|by|during){GAP}(?:(?:early|late){GAP})?\Z")
# A step back of this many months ("November ... February") is read as a step into the next year.
_ROLLOVER_MONTHS = 8


@dataclass(frozen=True)
class Date:
    """The date at `text[start:end]`. Years before the common era are negative.

    `year_written` is true when the date, or the range that it opens, states its year. `anchor` always lies
    inside the span: it is the offset of the year, else of the day, else of the month.
    """

    start: int
    end: int
    year: int | None
    month: int | None
    day: int | None
    year_written: bool
    anchor: int
    seconds: int | None = None
    subsecond: Decimal = Decimal(0)
    utc_offset: int | None = None
    seconds_written: bool = False
    twelve_hour: bool = False
    quarter: int | None = None
    range_anchor: int | None = None
    rival: "Date | None" = None


def find_dates(text: str, day_first: bool | None = None) -> list[Date]:
    """Return the text's dates in order, each end of a range apart."""
    lower = fold_case(text)
    mentions = find_mentions(text, lower)
    _share_range_years(lower, mentions)
    dates = []
    for mention, year in zip(mentions, _narrative_years(lower, mentions), strict=True):
        written, month, day = mention.year is not None, mention.month, mention.day
        if month and day and not is_real_day(year, month, day):
            if not written and is_real_day(None, month, day):
                year = None  # 29 February shows the guessed year to be wrong.
            else:
                day = None
        dates.append(Date(mention.start, mention.end, year, month, day, written, mention.anchor))
    return dates


def _add_years(year: int, years: int) -> int:
    return year + years or years  # There is no year 0.


def _share_range_years(lower: str, mentions: list[DateForm]) -> None:
    """Give "March" the year of "between March and July 1915"."""
    for index in range(len(mentions) - 1, 0, -1):
        first, second = mentions[index - 1], mentions[index]
        if first.year or not (second.year and first.month and second.month):
            continue
        if _LINK.fullmatch(lower, first.end, second.start):
            first.year = _add_years(second.year, -1) if first.month > second.month else second.year


def _narrative_years(lower: str, mentions: list[DateForm]) -> list[int | None]:
    """Follow the year that the story is in, and return each mention's year."""
    if all(mention.year is not None for mention in mentions):
        return [mention.year for mention in mentions]
    in_aside = bytearray(len(lower))
    for aside in _ASIDE.finditer(lower):
        in_aside[aside.start() : aside.end()] = b"\1" * len(aside[0])
    first_year = next((m.year for m in mentions if m.year and not in_aside[m.start]), None)
    years: list[int | None] = []
    year: int | None = None
    month: int | None = None
    position = 0
    for mention in mentions:
        if mention.year is not None:
            years.append(mention.year)
            if not in_aside[mention.start] and not _is_passing_reference(lower, mention, year, month):
                year, month, position = mention.year, mention.month, mention.end
            continue
        if year is None:
            years.append(first_year)
            continue
        trailing = _OTHER_YEAR_AFTER.match(lower, mention.end)
        end = trailing.end() if trailing else mention.end
        steps = sum(not in_aside[cue.start()] for cue in _NEXT_YEAR.finditer(lower, position, end))
        position = end
        if trailing and trailing[1] == "previous":
            years.append(_add_years(year, -1))
            continue
        if steps:
            year, month = _add_years(year, steps), None
        elif _rolls_over(lower, month, mention):
            if in_aside[mention.start]:
                years.append(_add_years(year, 1))
                continue
            year = _add_years(year, 1)
        if not in_aside[mention.start]:
            month = mention.month
        years.append(year)
    return years


def _is_passing_reference(lower: str, mention: DateForm, year: int | None, month: int | None) -> bool:
    """A bare earlier year, as in "built in 1993", does not move a story that is told by the month."""
    if year is None or mention.year is None:
        return False
    if 0 < mention.year < 1000 <= year:
        return True
    opens_sentence = match_before(_OPENS_SENTENCE, lower, mention.start)
    return month is not None and mention.month is None and mention.year < year and not opens_sentence


def _rolls_over(lower: str, month: int | None, mention: DateForm) -> bool:
    if match_before(_NEXT_BEFORE, lower, mention.start):  # "the following March"
        return month is None or month >= (mention.month or 0)
    return month is not None and month - (mention.month or 0) >= _ROLLOVER_MONTHS
