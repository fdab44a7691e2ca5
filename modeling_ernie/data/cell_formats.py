"""Read a workbook's cell as its number format shows it."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

# Quoted text, escaped letters, padding, and bracketed colours and locales. `[h]` and conditions stay.
_DECORATION = re.compile(r'"[^"]*"|\\[^- ]|\\|[_*].|\[(?![<>=]|[hms]+\])[^\]]*\]')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_FIGURES = re.compile(r"(?=\.?[0#?])(?:[0#?]+(?:,[0#?]+)*)?(?:\.(?P<decimals>[0#?]*))?(?P<thousands>,*)")
_ZERO_PADDED = re.compile(r"0[-0 ]*0")
_MINUTES = re.compile(r"(?<=h)\W*m+|m+(?=\W*s)")
_ESCAPED_SPACE = re.compile(r"_x000([9AD])_")


def shown_value(value: Any, number_format: str | None) -> Any:
    """A cell's value, with what its format changes: rounding, leading zeros, percentages and date parts."""
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_SPACE.sub(lambda match: chr(int(match[1], 16)), value).replace("\r\n", "\n")
    sections = _DECORATION.sub("", (number_format or "").lower()).split(";")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        text = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}"
        return f"{text}:{seconds:02}" if "s" in sections[0] else text
    if isinstance(value, datetime.date | datetime.time):
        return _shown_instant(value, sections[0])
    return value if isinstance(value, bool) else _shown_number(value, _section_for(value, sections))


def as_decimal(value: float) -> Decimal:
    """15 digits drop the noise that a spreadsheet's formula leaves."""
    return Decimal(f"{value:.15g}" if isinstance(value, float) else value)


def instant_text(value: datetime.date | datetime.time) -> str:
    """ISO 8601, without the midnight or zero seconds that only the type has added."""
    if not isinstance(value, datetime.datetime | datetime.time):
        return value.isoformat()
    precision = "auto" if value.second or value.microsecond else "minutes"
    if isinstance(value, datetime.time):
        return value.isoformat(precision)
    return value.date().isoformat() if value.time() == datetime.time() else value.isoformat(" ", precision)


def _section_for(value: float, sections: list[str]) -> str:
    """A format has sections for positive, negative and zero values, unless they state their conditions."""
    if not _CONDITION.search(sections[0]):
        index = 1 if value < 0 else 2 if value == 0 else 0
        return sections[index] if index < len(sections) and _FIGURES.search(sections[index]) else sections[0]
    for section in sections:
        condition = _CONDITION.search(section)
        if condition is None or _RELATIONS[condition[1]](value, float(condition[2])):
            return _CONDITION.sub("", section)
    return ""


def _shown_number(value: float, section: str) -> Any:
    figures = _FIGURES.search(section)
    if figures is None or re.search("/|e[-+]", section):  # General, a fraction or an exponent.
        return value
    is_percent = "%" in section
    # Each comma after the figures hides three digits, as in 0.0,,"M".
    places = len(figures["decimals"] or "") - 3 * len(figures["thousands"])
    shown = as_decimal(value).scaleb(2 * is_percent + places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    if is_percent:
        return f"{shown.normalize() + 0:f}%"
    if _ZERO_PADDED.fullmatch(section) and 0 <= shown < 10 ** section.count("0"):
        digits = iter(str(int(shown)).zfill(section.count("0")))
        return re.sub("0", lambda _: next(digits), section)
    return int(shown) if shown == shown.to_integral_value() else float(shown)


def _shown_instant(value: datetime.date | datetime.time, section: str) -> str:
    """Excel makes a whole date of a typed "May 2020" or "3 May", and hides the part that it made up."""
    shows_time = bool(re.search("[hs]", section))
    if isinstance(value, datetime.datetime | datetime.time):
        value = value.replace(second=value.second if "s" in section else 0, microsecond=0)
    if isinstance(value, datetime.time):
        return instant_text(value)
    letters = re.findall("y+|m+|d+", _MINUTES.sub("", section.replace("am/pm", "")))
    parts = {"weekday" if run.startswith("ddd") else run[0] for run in letters}
    if not parts and isinstance(value, datetime.datetime):
        return instant_text(value.time() if shows_time else value)
    if parts >= {"y", "m", "d"}:
        return instant_text(value) if shows_time else f"{value:%Y-%m-%d}"
    words = {"d": str(value.day), "m": f"{value:%B}", "y": str(value.year)}
    day = " ".join(word for part, word in words.items() if part in parts) or f"{value:%A}"
    return (
        f"{day} {instant_text(value.time())}" if shows_time and isinstance(value, datetime.datetime) else day
    )
