"""What a column's header says of its figures, where they have no currency sign to say it."""

import re

from .text_groups import cell_of
from .text_passage import Place, Text

_PRICE = re.compile(
    r"(?i)price|cost|\b(?:fee|fare|wage|rent|(?:(?:hourly|daily|day|nightly|unit)[ _]?|^)rate)s?\b"
)
_MOVEMENT = re.compile(r"(?i)(?:transaction )?(?:amount|debits?|withdrawals?|(?:paid|money) out)(?: \(.*\))?")
_DATE = re.compile(r"(?i)\bdate\b")
# In a table of results, a loss is less than any gain.
_RESULTS = re.compile(r"(?i)\b(?:trade|ticker|symbol|position|profit|gain|p&l|bet|adjustment|variance)s?\b")


def _headers(text: Text, place: Place, of_every_column: bool = False) -> list[str]:
    if (cell := cell_of(text, place)) is None:
        return []
    table = text.layout.tables[cell.table]
    columns = range(len(table.rows[0])) if of_every_column else [cell.column]
    return [text.layout.plain[over.start : over.end] for column in columns for over in table.headers(column)]


def is_price(text: Text, place: Place) -> bool:
    return any(map(_PRICE.search, _headers(text, place)))


def is_transaction(text: Text, place: Place) -> bool:
    """Whether this is a statement's movement of money, whose minus sign says only which way it went."""
    if not any(map(_MOVEMENT.fullmatch, _headers(text, place))):
        return False
    headers = " ".join(_headers(text, place, of_every_column=True))
    return bool(_DATE.search(headers)) and not _RESULTS.search(headers)
