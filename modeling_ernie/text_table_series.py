"""Tell when a table carries on the one above it, and so stands under the same caption."""

import re

from .text_layout import Table
from .text_measures import Source
from .text_number_words import CURRENCY_SIGNS, MONTH_NAME

_PERIOD_WORD = re.compile(
    rf"\b(?:{MONTH_NAME}|three|six|nine|twelve|first|second|third|fourth|fiscal|years?|quarters?|months?|weeks?"
    r"|end(?:ed|ing)|for|the|as|of|at|q|fy|unaudited)\b|\([^()]*\)"
)
_WORD = re.compile(r"[a-z]+")
_SENTENCE_END = re.compile(r"[a-z)][.!?](?:\s|\Z)")
_SIGN = re.compile(f"[{CURRENCY_SIGNS}]")
_LONGEST_SUBTITLE = 200


def subject_words(header: str) -> set[str]:
    """Return a header's words, apart from its asides and those that name a period."""
    return set(_WORD.findall(_PERIOD_WORD.sub(" ", re.sub(r"\d", " ", header))))


def continues(source: Source, above: Table, table: Table) -> bool:
    """Whether a table gives more of the same figures, as for another period, under at most a subtitle."""
    lower = source.lower
    between = lower[above.end : table.start].strip(" |\r\n\t")
    if len(between) > _LONGEST_SUBTITLE or _SENTENCE_END.search(between):
        return False
    if not table.header_rows:
        return len(table.rows[0]) == len(above.rows[0]) and not between.endswith(":") or not between
    labels = [
        {lower[row[0].start : row[0].end] for row in each.rows[each.header_rows :]} for each in (above, table)
    ]
    subjects = [_column_subjects(lower, each) for each in (above, table)]
    has_signs = [_SIGN.search(lower, each.start, each.end) is not None for each in (above, table)]
    if subjects[0] == subjects[1]:
        return has_signs[0] == has_signs[1]
    return not between and (all(has_signs) or 2 * len(labels[0] & labels[1]) > len(labels[1]))


def _column_subjects(lower: str, table: Table) -> set[str]:
    cells = [cell for row in table.rows[: table.header_rows] for cell in row[1:]]
    return {word for cell in cells for word in subject_words(lower[cell.start : cell.end])}
