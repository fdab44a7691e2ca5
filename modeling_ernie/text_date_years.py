"""Fill in the years and centuries that a text leaves to the reader."""

import re

from .text_date_cues import WEEKDAY
from .text_date_forms import RANGE_LINK, DateForm
from .text_number_words import GAP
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
# Words that say which way the story moves are believed over steps of this many months.
_FORWARD_MONTHS, _BACKWARD_MONTHS = 4, 6
# No two-digit birth year lies after the first of these, and no other two-digit year after the second.
_LAST_BIRTH_YEAR, _LAST_SHORT_YEAR = 2030, 2068
# A two-digit year moves to another century that brings it this near to a date whose year is written in full.
_NEAR_YEARS = 10
# How far words reach to the date that they speak of, and how far apart the ends of a period may be told.
_REACH, _PERIOD_REACH = 60, 160

_CLAUSE = r"(?:[^.;\d]|\.(?! ))*\Z"
_RANGE = re.compile(
    rf"(?:{GAP}(?:this{GAP}(?:morning|afternoon|evening)|yesterday|today|tonight|(?:on{GAP})?{WEEKDAY}))?"
    rf"(?:{GAP}?[-–—−]{GAP}?|,?{GAP}(?:to|until|till|through|thru){GAP})(?:(?:the|early|late|mid)(?:{GAP}|-))?"
)
_AND = re.compile(rf"{GAP}and{GAP}")
_BETWEEN = re.compile(rf"\bbetween{GAP}\Z")
_BEGINS = re.compile(
    r"\b(?:beg[aiu]n(?:s|ning)?|start(?:s|ed|ing)?|open(?:s|ed)?|commenc(?:es?|ed|ing)"
    r"|born|depart(?:s|ed|ure)?"
    rf"|leaves|left|joined|hired|issued|check(?:ed)?[- ]in|clock(?:ed)? in)\b{_CLAUSE}"
)
_ENDS = re.compile(
    r"\b(?:end(?:s|ed|ing)?|finish(?:es|ed)?|clos(?:es?|ed)|complet(?:es|ed)|conclud(?:es|ed)|expir(?:es?|ed|y)"
    r"|resolved|restored|lands|landed|(?:got|came|gets?) back"
    rf"|died|arriv(?:es?|ed|al)|return(?:s|ed)|retired|until|check(?:ed)?[- ]out|clock(?:ed)? out)\b{_CLAUSE}"
)
_LOOKS_AHEAD = re.compile(
    r"\b(?:due(?! to)|deadline|expir(?:es?|y|ation)|matur(?:es?|ity)|renews?"
    rf"|will|next(?! day)|valid)\b{_CLAUSE}"
)
_LOOKS_BACK = re.compile(
    r"\b(?:followed(?! by)|(?<!the )following|after|since|preceded by|previous(?:ly)?|earlier"
    r"|had(?! to)|last)\b(?:[^.;,\d])*\Z"
)
_SENTENCE_END = re.compile(r"[.!?]\s")
_SUBJECT_BEFORE = re.compile(
    rf"\b(?:for|covering|covers|fiscal|fy)"
    rf"(?:{GAP}(?:the{GAP})?(?:period|year))?{GAP}?\Z"
)
_BIRTH = re.compile(r"\b(?:born|birth\w*|dob)\b")


def link_periods(lower: str, forms: list[DateForm]) -> None:
    """Give each date that ends a period ("to June", "and ended at 5 pm") the date that opens it."""
    for first, second in zip(forms, forms[1:], strict=False):
        if not ((first.month or first.clock) and (second.month or second.clock)):
            continue
        between = _AND.fullmatch(lower, first.end, second.start) and match_before(
            _BETWEEN, lower, first.start
        )
        told = second.start - first.end <= _PERIOD_REACH and _says(_ENDS, lower, second, first.end)
        if (
            between
            or _RANGE.fullmatch(lower, first.end, second.start)
            or (told and _says(_BEGINS, lower, first))
        ):
            second.opener = first


def fill_years(lower: str, forms: list[DateForm]) -> list[int | None]:
    """Return each date's year. The forms gain their centuries, and the years that their ranges state."""
    if any(form.short_year for form in forms):
        _choose_centuries(lower, forms)
    _share_range_years(lower, forms)
    return _narrative_years(lower, forms)


def is_told_later(lower: str, first: DateForm, second: DateForm, by_default: bool) -> bool:
    """Whether the words between two dates put the second after the first."""
    ends, ahead, back = (_says(w, lower, second, first.end) for w in (_ENDS, _LOOKS_AHEAD, _LOOKS_BACK))
    return not back and bool(by_default or ends or ahead or _RANGE.fullmatch(lower, first.end, second.start))


def _says(words: re.Pattern[str], lower: str, form: DateForm, after: int = 0) -> bool:
    return words.search(lower, max(after, form.start - _REACH), form.start) is not None


def _is_step_back(first: DateForm, second: DateForm) -> bool:
    """Whether the second date comes earlier in a year than the first."""
    if first.month == second.month and first.day and second.day:
        return second.day < first.day
    return (second.month or 12) < (first.month or 1)


def _choose_centuries(lower: str, forms: list[DateForm]) -> None:
    dated = [form for form in forms if form.year]
    in_full = {form.year for form in dated if form.year and form.month and not form.short_year}
    has_births = _BIRTH.search(lower) is not None
    for form in dated:
        if not (form.short_year and form.year):
            continue
        for year in (form.year, form.year - 100, form.year + 100):
            if not in_full.isdisjoint(range(year - _NEAR_YEARS, year + _NEAR_YEARS + 1)):
                form.year = year
                break
        else:
            if form.year + 100 <= _LAST_SHORT_YEAR and _says(_LOOKS_AHEAD, lower, form):
                form.year += 100
        if has_births and form.year > _LAST_BIRTH_YEAR and not _says(_LOOKS_AHEAD, lower, form):
            form.year -= 100
    for first, second in zip(dated, dated[1:], strict=False):
        if not (first.year and second.year and second.year < first.year):
            continue
        is_life = has_births and _says(_BIRTH, lower, first)
        if second.opener is not first and not (is_life and not _says(_BIRTH, lower, second, first.end)):
            continue
        if second.short_year and second.year + 100 <= (_LAST_BIRTH_YEAR if is_life else _LAST_SHORT_YEAR):
            second.year += 100
        elif first.short_year:
            first.year -= 100


def _add_years(year: int, years: int) -> int:
    return year + years or years  # There is no year 0.


def _share_range_years(lower: str, forms: list[DateForm]) -> None:
    """Give "March" the year of "between March and July 1915"."""
    for index in range(len(forms) - 1, 0, -1):
        first, second = forms[index - 1], forms[index]
        if first.year or not (second.year and first.month and second.month):
            continue
        if _LINK.fullmatch(lower, first.end, second.start):
            first.year = _add_years(second.year, -1) if first.month > second.month else second.year


def _narrative_years(lower: str, forms: list[DateForm]) -> list[int | None]:
    """Follow the year that the story is in, and return each form's year."""
    if all(form.year is not None for form in forms):
        return [form.year for form in forms]
    in_aside = bytearray(len(lower))
    for aside in _ASIDE.finditer(lower):
        in_aside[aside.start() : aside.end()] = b"\1" * len(aside[0])
    first = next((m for m in forms if m.year and not in_aside[m.start]), None)
    years: list[int | None] = []
    year: int | None = None
    month: int | None = None
    position = 0
    for index, form in enumerate(forms):
        previous = forms[index - 1] if index else None
        opens = index + 1 < len(forms) and forms[index + 1].opener is form
        if form.year is None and opens and (last_year := forms[index + 1].year):
            years.append(_add_years(last_year, -_is_step_back(form, forms[index + 1])))
            continue
        if form.year is not None:
            years.append(form.year)
            if not in_aside[form.start] and not _is_passing_reference(lower, form, year, month):
                year, month, position = form.year, form.month, form.end
            continue
        if year is None:
            years.append(_year_before(lower, form, first))
            continue
        trailing = _OTHER_YEAR_AFTER.match(lower, form.end)
        end = trailing.end() if trailing else form.end
        steps = sum(not in_aside[cue.start()] for cue in _NEXT_YEAR.finditer(lower, position, end))
        position = end
        if trailing and trailing[1] == "previous":
            years.append(_add_years(year, -1))
            continue
        known = years[-1]
        if steps:
            year, month = _add_years(year, steps), None
        elif previous and known and previous.month and form.opener is previous:
            years.append(_add_years(known, _is_step_back(previous, form)))
            if known == year and not in_aside[form.start]:
                year, month = years[-1], form.month
            continue
        elif previous and known and known == year and _is_told_afterwards(lower, previous, form):
            years.append(_add_years(known, -1))
            continue
        elif _rolls_over(lower, month, form):
            if in_aside[form.start]:
                years.append(_add_years(year, 1))
                continue
            year = _add_years(year, 1)
        if not in_aside[form.start]:
            month = form.month
        years.append(year)
    return years


def _year_before(lower: str, form: DateForm, first: DateForm | None) -> int | None:
    """Return the year of a date that is told before the first one that states its year."""
    if first is None or first.year is None:
        return None
    back = form.month - first.month if form.month and first.month else 0
    return _add_years(first.year, -(back >= _ROLLOVER_MONTHS and first.start - form.end <= _PERIOD_REACH))


def _is_told_afterwards(lower: str, previous: DateForm, form: DateForm) -> bool:
    """Whether the date is in the year before, as in "the vote in January 2021 followed talks in December"."""
    if not (previous.month and form.month and form.month - previous.month >= _BACKWARD_MONTHS):
        return False
    if form.month - previous.month < _ROLLOVER_MONTHS and _SENTENCE_END.search(
        lower, previous.end, form.start
    ):
        return False
    return form.start - previous.end <= _PERIOD_REACH and _says(_LOOKS_BACK, lower, form, previous.end)


def _is_passing_reference(lower: str, form: DateForm, year: int | None, month: int | None) -> bool:
    """A bare earlier year, as in "built in 1993", does not move a story that is told by the month."""
    if year is None or form.year is None:
        return False
    if 0 < form.year < 1000 <= year:
        return True
    if month is not None and match_before(_SUBJECT_BEFORE, lower, (form.opener or form).start):
        return form.year != year  # "the budget for 2022" is what the story is about, not when it is.
    opens_sentence = match_before(_OPENS_SENTENCE, lower, form.start)
    return month is not None and form.month is None and form.year < year and not opens_sentence


def _rolls_over(lower: str, month: int | None, form: DateForm) -> bool:
    if match_before(_NEXT_BEFORE, lower, form.start):  # "the following March"
        return month is None or month >= (form.month or 0)
    back = 0 if month is None else month - (form.month or 0)
    return back >= _ROLLOVER_MONTHS or (back >= _FORWARD_MONTHS and _says(_LOOKS_AHEAD, lower, form))
