"""Find the rows that only arrange a table's entries, and the labels that several entries share."""

import re

from .text_table_cells import is_figure

OPENING = re.compile(
    r"(?i)(?:opening|beginning|starting|previous) balance\W*|(?:balance )?(?:brought forward|b/f(?:wd)?)\W*"
)
CLOSING = re.compile(r"(?i)(?:closing|ending) balance\W*|(?:balance )?(?:carried forward|c/f(?:wd)?)\W*")
BALANCE = re.compile(r"(?i)\bbalance\b")
ROWS_PER_SECTION = 2  # With fewer, the bare labels may as well be entries that lack their figures.


def find_heading_rows(texts: list[list[str]], header_rows: int) -> set[int]:
    """Find the repeats of the header, and the names of sections."""
    body = range(header_rows, len(texts))
    repeats = {r for r in body if texts[r] in texts[:header_rows]}
    bare = {r for r in body if texts[r][0] and not any(texts[r][1:])}
    entries = {r for r in body if any(map(is_figure, texts[r][1:]))}
    is_sectioned = (
        header_rows in bare
        and 1 < len(bare) <= len(entries) / ROWS_PER_SECTION
        and all(r + 1 in entries for r in bare)
    )
    return repeats | {r for r in bare if is_sectioned or texts[r][0].endswith(":") and r + 1 in entries}


def find_balance_rows(texts: list[list[str]], header_rows: int) -> frozenset[int]:
    """Find a statement's balances. A lone opening one is an entry, since the sum with it is what is left."""
    opening, closing = (
        {r for r in range(header_rows, len(texts)) if any(map(label.fullmatch, texts[r]))}
        for label in (OPENING, CLOSING)
    )
    has_column = any(BALANCE.search(name) for row in texts[:header_rows] for name in row[1:])
    has_entries = len(texts) - header_rows > len(opening | closing)
    return frozenset(opening | closing if has_entries and (has_column or opening and closing) else ())


def find_carried_labels(
    texts: list[list[str]], header_rows: int, summaries: frozenset[int]
) -> dict[int, int]:
    """Map each row under a merged label in the first column to the row that holds the label."""
    body = [r for r in range(header_rows, len(texts)) if texts[r] not in texts[:header_rows]]
    carried: dict[int, int] = {}
    owner = None
    for r in body:
        if texts[r][0] or r in summaries:
            owner = None if r in summaries or is_figure(texts[r][0]) else r
        # A row with fewer cells, such as the "Shipping" under an invoice's items, stands alone.
        elif owner is not None and sum(map(bool, texts[r])) >= sum(map(bool, texts[owner][1:])):
            carried[r] = owner
    # Where a label is written again, or few have a blank under them, a blank means that there is none.
    labels = [texts[r][0] for r in body if texts[r][0] and r not in summaries]
    is_usual = len(set(carried.values())) >= max(2, len(labels) / 2)
    is_dated = all(label[0].isdigit() for label in labels)  # A statement gives each day's date once.
    return carried if len(set(labels)) == len(labels) and (is_usual or is_dated) else {}
