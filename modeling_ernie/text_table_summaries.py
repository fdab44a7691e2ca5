"""Tell a table's entries from the rows that sum them up."""

import re
import statistics
from collections.abc import Callable, Iterator
from itertools import accumulate

from .text_number_words import MONTH_NAME
from .text_table_cells import FIGURE, MAX_LABEL_LENGTH, SAMPLE_ROWS, is_figure, mostly_figures

WORDS = re.compile(r"[a-z]{4,}")
WORD_FIRST = re.compile(r"[^\W\d]{2}")
TOTAL_WORD = r"(?:sub[- ]?totals?|totals?|sum)"
PLAIN_TOTAL = re.compile(
    rf"(?i)(?:(?:grand|net|overall|gross|rounded|final) )?{TOTAL_WORD}"
    r"(?: (?:amount|amt|due|payable|paid|rounded|sales|qty|quantity))*(?: (?:in|ex)cl.*|\W*\(.*|\W*)"
)
NAMED_TOTAL = re.compile(rf"(?i)^{TOTAL_WORD}\b|\b{TOTAL_WORD}\W*(?:\(.*\))?$")
OTHER_TOTAL = re.compile(r"(?i)(?:amount (?:due|payable)|balance due|to pay|overall|ytd|tot)\W*")
ALL = re.compile(r"(?i)(?:all|combined)(?: (?!other)[a-z]+s)?")
NET = re.compile(r"(?i)(?:net|gross)(?: (?:pay|salary|profit|income|earnings|sales|revenue|amount))?")
PERIOD = re.compile(rf"(?i)(?:({MONTH_NAME})|(q[1-4])|(h[12])|(fy|full year))(?:[ '-]?\d{{2,4}})?")
PAYMENT = re.compile(
    r"(?i)(?:cash|change|visa|mastercard|amex|(?:credit |debit )?card|paid|tendered)(?: due)?\W*"
)
STATISTICS: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("mean", "average", "avg"), lambda amounts: sum(amounts) / len(amounts)),
    **dict.fromkeys(("min", "minimum"), min),
    **dict.fromkeys(("max", "maximum"), max),
    "median": statistics.median,
}
ROUNDED_MEAN = 0.01
ROUNDING = 0.002  # the share by which rounded parts may miss their total


def find_total_rows(texts: list[list[str]], header_rows: int) -> frozenset[int]:
    """Find the rows that add others up. "Total fat" or "Total Recall" is one only if the table agrees."""
    totals: set[int] = set()
    sections: set[str] = set()
    for r in range(header_rows, len(texts)):
        row = texts[r]
        label = _label(row)
        if not any(row[1:]):
            sections.update(WORDS.findall(label.lower()))
        elif PLAIN_TOTAL.fullmatch(label):
            totals.add(r)
        elif NAMED_TOTAL.search(label):
            closes_section = not sections.isdisjoint(WORDS.findall(label.lower()))
            if closes_section or _adds_up(texts, range(header_rows, r), totals, is_named=True):
                totals.add(r)
        elif not row[0] and not label and _adds_up(texts, range(header_rows, r), totals, is_named=False):
            totals.add(r)
    return frozenset(totals)


def find_other_summaries(texts: list[list[str]], header_rows: int, totals: frozenset[int]) -> set[int]:
    """Find the payment under the last total, and the sums and statistics that the figures bear out."""
    found = set(totals)
    labels = {r: _label(texts[r]) for r in range(header_rows, len(texts))}
    for r, label in labels.items():
        if OTHER_TOTAL.fullmatch(label) and _adds_up(texts, range(header_rows, r), found, is_named=True):
            found.add(r)
    under = range(max(found, default=0) + 1, len(texts))
    if under.start > header_rows + len(found) and all(PAYMENT.fullmatch(labels[r]) for r in under):
        found.update(under)
    found |= find_worded_sums(labels, texts, found)
    found.update(_charges(texts, header_rows, totals))
    last = len(texts)
    while labels.get(last - 1, "").lower().rstrip(":.") in STATISTICS or last - 1 in found:
        last -= 1
    entries = [texts[r] for r in range(header_rows, last) if r not in found]
    closing = [r for r in range(last, len(texts))[: len(STATISTICS)] if r not in found]
    # One "Max" or "Min" may be a name, and fit by chance.
    if len(closing) > 1 or closing and not labels[closing[0]].lower().startswith(("max", "min")):
        found.update(r for r in closing if _is_statistic(texts[r], entries))
    return found


def find_worded_sums(labels: dict[int, str], lines: list[list[str]], totals: set[int]) -> set[int]:
    """Find the rows or columns such as "All stores", "Net pay" or "Q1" that those before them add up to."""
    ranks = {n: (found.lastindex or 0) for n, label in labels.items() if (found := PERIOD.fullmatch(label))}
    nets = {n for n, label in labels.items() if NET.fullmatch(label)}
    sums, entries, last = set(totals), list[int](), -1
    for n, label in labels.items():
        # A period sums only shorter ones, so a Q3 that equals Q1 plus Q2 stays.
        is_longer = bool(entries) and 0 < ranks.get(entries[-1], 0) < ranks.get(n, 0)
        if is_longer or n in nets or n == len(lines) - 1 and ALL.fullmatch(label):
            reach = n if n == len(lines) - 1 else SAMPLE_ROWS
            before = [k for k in entries[-reach:] if k in ranks or not is_longer]
            run = [last] * (n in nets and last >= 0) + [k for k in before if k > last]
            # "All Saints" or a lone "Net" may be a name, and two parts fit it by chance too often.
            fewest = 3 if label.istitle() and not is_longer and len(nets) < 2 else 2
            if any(_is_sum(lines[n], [lines[k] for k in ks], fewest, n in nets) for ks in (before, run)):
                sums.add(n)
        if n in sums:
            last = n
        else:
            entries.append(n)
    return sums


def _is_sum(line: list[str], parts: list[list[str]], fewest: int, may_deduct: bool) -> bool:
    """Say whether half of a line's figures are the sum of all the parts, or the first less the others."""
    verdicts = []
    for column, target in ((c, amount) for c, amount in enumerate(map(_amount, line)) if amount):
        amounts = [amount for part in parts if (amount := _amount(part[column]))]
        results = (sum(amounts), 2 * amounts[0] - sum(amounts)) if len(amounts) >= fewest else ()
        verdicts.append(any(abs(r - target) <= ROUNDING * abs(target) for r in results[: 1 + may_deduct]))
    return any(verdicts) and 2 * sum(verdicts) >= len(verdicts)


def _charges(texts: list[list[str]], header_rows: int, totals: frozenset[int]) -> Iterator[int]:
    """Find the rows such as "VAT 20%" under a "Subtotal", whose labels stand in a column of figures."""
    columns = zip(*texts[header_rows : min(totals, default=0)], strict=True)
    has_figures = list(map(mostly_figures, columns))
    for total in totals if has_figures else ():
        for r in range(total + 1, len(texts)):
            column = next((c for c, cell in enumerate(texts[r]) if cell), 0)
            if r in totals or not (column and has_figures[column] and WORD_FIRST.match(texts[r][column])):
                break
            yield r


def _label(row: list[str]) -> str:
    return next((cell for cell in row if cell and not is_figure(cell)), "")[:MAX_LABEL_LENGTH]


def _is_statistic(row: list[str], entries: list[list[str]]) -> bool:
    statistic = STATISTICS[_label(row).lower().rstrip(":.")]
    for column, target in enumerate(map(_amount, row)):
        amounts = [_amount(entry[column]) for entry in entries if is_figure(entry[column])]
        if target and len(amounts) > 1 and abs(statistic(amounts) - target) <= ROUNDED_MEAN * abs(target):
            return True
    return False


def _adds_up(texts: list[list[str]], above: range, totals: set[int], is_named: bool) -> bool:
    """Say whether the next row sums the rows just above: in any column if named a total, else in all."""
    # Only the last row may add up a whole long table, which keeps the time linear.
    rows = above if above.stop == len(texts) - 1 else above[-SAMPLE_ROWS:]
    verdicts = []
    for column, cell in enumerate(texts[above.stop]):
        if target := _amount(cell):
            amounts = [(r, amount) for r in reversed(rows) if (amount := _amount(texts[r][column]))]
            parts = [amount for r, amount in amounts if r not in totals]
            runs = (
                parts,
                [amount for _, amount in amounts],
                [amount for r, amount in amounts if r in totals],
            )
            sums = [total for run in runs for total in list(accumulate(run))[1:]]
            verdicts.append(any(abs(total - target) <= ROUNDING * abs(target) for total in sums))
    return any(verdicts) and (is_named or all(verdicts))


def _amount(cell: str) -> float:
    """Return a figure as a signed number, near enough to check a sum, or 0 if the cell holds none."""
    found = FIGURE.fullmatch(cell)
    if not found or found["digits"].count(".") > 1:
        return 0
    sign = -1 if set(cell[: found.start("digits")]) & set("-−–(") else 1
    return sign * float(found["digits"].replace(",", ""))
