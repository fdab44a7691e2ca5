"""Read what a table's `answer` cells say, and of which type."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..program_calendar import spell_date
from ..text_dates import Date, find_dates
from ..text_number_words import CURRENCY_SIGNS
from ..text_passage import Text
from ..text_units import unit_named
from .cell_formats import as_decimal
from .columns import is_blank
from .records import Answer

_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)[$€£]?\s?(?P<digits>(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?|\.\d+)\s?[%$€£]?"
)
_DECIMAL_COMMA = re.compile(r"[-+−]?[$€£]?\s?\d[\d.\s]*,\d+\s?[%$€£]?")
_LONGEST_NUMBER = 100
_VERDICTS = {"yes": "yes", "no": "no", "true": "yes", "false": "no"}
# These mean yes or no only in a column that holds nothing else.
_FLAGS = {"1": "yes", "0": "no", "1.0": "yes", "0.0": "no", "y": "yes", "n": "no"}


@lru_cache(maxsize=1024)
def written_number(text: str) -> Decimal | None:
    """The value of a text that is one number and at most its unit, such as "$1.2 million" or "5 kg"."""
    if len(text) > _LONGEST_NUMBER or len(numbers := Text(text := text.strip()).numbers) != 1:
        return None
    [number] = numbers
    around = (side.strip(f"{CURRENCY_SIGNS}%+. \xa0") for side in (text[: number.start], text[number.end :]))
    return number.value if all(not side or (number.unit and unit_named(side)) for side in around) else None


def is_yes_no_column(cells: Iterable[Any]) -> bool:
    """Whether the cells hold both yes and no, in any spelling, and no other answer."""
    verdicts = {(_VERDICTS | _FLAGS).get(_verdict_key(cell)) for cell in cells if cell not in ("[]", [])}
    return verdicts == {"yes", "no"}


def _verdict_key(cell: Any) -> str:
    return str(cell).strip().casefold().removesuffix(".")


def parse_answer(cell: Any, context: str, is_yes_no: bool = False) -> tuple[Answer, ...]:
    """The answer to train on, then any other spelling of it that also counts as right."""
    spans = cell_spans(cell)
    if len(spans) != 1:
        return (Answer(spans, "spans" if spans else "none"),)
    [text] = spans
    if verdict := (_VERDICTS | _FLAGS if is_yes_no else _VERDICTS).get(_verdict_key(text)):
        return _spellings("boolean", verdict, _verdict_key(text))
    if number := _NUMBER.fullmatch(text):
        sign = "-" if number["sign"] in ("-", "−") else ""
        return _spellings("number", sign + re.sub(r"[,\s]", "", number["digits"]))
    is_quoted = text in context
    dates = find_dates(text)
    is_whole = len(dates) == 1 and (dates[0].start, dates[0].end) == (0, len(text))
    if is_whole and (dates[0].month or dates[0].seconds is not None):
        return _instant_answers(text, dates[0], is_quoted)
    if not is_quoted and _DECIMAL_COMMA.fullmatch(text):
        raise ValueError(f"the answer {text!r} has a decimal comma; write it with a point, as in 1234.5")
    if not is_quoted and (value := written_number(text)) is not None:
        return _spellings("number", f"{value.normalize():f}", text)
    return _spellings("span", text)


def _spellings(kind: str, *texts: str) -> tuple[Answer, ...]:
    return tuple(Answer((text,), kind) for text in dict.fromkeys(texts))


def _instant_answers(text: str, date: Date, is_quoted: bool) -> tuple[Answer, ...]:
    if date.rival:
        if not is_quoted:
            raise ValueError(
                f"the answer {text!r} can be read as two dates; name the month, as in 3 May 2020"
            )
        return _spellings("date", text)
    clocks = (
        spell_date(replace(date, twelve_hour=twelve_hour, seconds_written=seconds_written))
        for twelve_hour in (False, True)
        for seconds_written in (False, True)
    )
    first = text if is_quoted else spell_date(date)
    return _spellings("date" if date.month else "time", first, text, *clocks)


def cell_spans(cell: Any) -> tuple[str, ...]:
    """A cell holds one span, or several as a JSON list."""
    if isinstance(cell, str) and re.match(r"""\s*\[\s*(["'“\]]|-?[\d.]+\s*,)""", cell):
        try:
            cell = json.loads(cell)
        except json.JSONDecodeError as error:
            raise ValueError(f'{cell!r:.80} is not a JSON list; write it as ["one", "two"]') from error
    return tuple(map(_span, cell if isinstance(cell, list) else [cell]))


def _span(value: Any) -> str:
    if is_blank(value) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("the answer is blank; fill it in, or write [] if the context holds no answer")
    if isinstance(value, dict | list | bytes):
        raise ValueError(f"an answer must be text, a number or a list of them, not {value!r:.80}")
    if isinstance(value, float):
        value = as_decimal(value)
    return f"{value:f}" if isinstance(value, Decimal) else str(value).strip()
