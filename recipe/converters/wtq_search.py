"""Searches a table for the column program that a question names and that gives its gold answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from modeling_ernie.program_items import RELATIONS
from modeling_ernie.text_passage import Place
from recipe.generators.lines import braced, find_words

from .matching import extreme, stems, threshold
from .placed_tables import Grid, place_table

_COUNTING = re.compile(r"how many|number of|total (amount|count)")
_SUMMING = re.compile(r"total|combined|sum|together|in all")
_SUBTRACTING = re.compile(
    r"difference|how (many|much) (\w+ )?(more|less|fewer|\w+er)\b|how (long|many years) "
    r".*(between|after|before)"
)
_NEGATING = re.compile(r"\b(not|other|besides|same|consecutive\w*|except|never|no|without)\b|n't")
_NEIGHBOURS = ((r"\b(after|next|below|following)\b", 1), (r"\b(before|previous|above|prior|preced\w+)\b", -1))
_ENDS = (("first", r"\b(first|top|earliest)\b", 0), ("last", r"\b(last|bottom|final|latest)\b", -1))


@dataclass(frozen=True)
class Plan:
    """A line of notation in which `<2,0>` is a cell. It holds on any part of the table with those `rows`."""

    line: str
    rows: frozenset[int]
    cues: tuple[tuple[int, int, Place], ...] = ()
    columns: frozenset[int] = frozenset()


@dataclass(frozen=True)
class _Mention:
    """A cell's text that the question has, and the rows of its column that hold it."""

    column: int
    rows: tuple[int, ...]
    cue: Place


def _plain(words: str) -> str:
    return " ".join(re.findall(r"\w+", words.lower()))


class Table:
    def __init__(self, rows: Grid) -> None:
        self.rows, self.columns = rows, range(len(rows[0]))
        text, places = place_table(rows, "markdown")
        totals = {
            row
            for row, cells in enumerate(rows)
            if any(re.match(r"totals?\b", cell.lower()) for cell in cells[:2])
        }
        self.body = [row for row in range(1, len(rows)) if row not in totals]
        self.values: list[dict[int, Decimal]] = []
        for column in self.columns:
            cells = {row: places[row][column] for row in self.body if rows[row][column]}
            numbers = {row: text.number_at(place) for row, place in cells.items()}
            values = {
                row: each.value
                for row, each in numbers.items()
                if each and each.start <= cells[row].start + 1
            }
            self.values.append(values if len(values) >= 0.7 * len(cells) else {})


class Search:
    def __init__(self, table: Table, question: str, answers: Sequence[str]) -> None:
        self.table, self.question, self.answers = table, question, answers
        asked, headers = stems(question), [stems(header) for header in table.rows[0]]
        fits = [len(header & asked) / max(1, len(header)) for header in headers]
        self.named = sorted(
            (column for column in table.columns if fits[column]), key=lambda column: -fits[column]
        )
        self.measures = [column for column in self.named if table.values[column]]
        self.mentions = self._mentions()
        digits = answers[0].replace(",", "")
        self.number = Decimal(digits) if re.fullmatch(r"-?\d+(\.\d+)?", digits) and not answers[1:] else None
        self.gold = sorted(map(_plain, answers))
        self.expected = f"-> {'; '.join(answers)}"

    def _mentions(self) -> list[_Mention]:
        found = []
        for column in self.table.columns:
            holders: dict[str, list[int]] = {}
            for row in self.table.body:
                holders.setdefault(self.table.rows[row][column].lower(), []).append(row)
            for words, rows in holders.items():
                short = re.split(r" \(|, ", words)[0]
                is_telling = len(short) > 2 or (short.isdigit() and column in self.named)
                if (
                    is_telling
                    and stems(short)
                    and short in self.question.lower()
                    and (cue := find_words(short, self.question))
                ):
                    found.append(_Mention(column, tuple(rows), cue))

        def is_within(one: Place, other: Place) -> bool:
            return one != other and other.start <= one.start and one.end <= other.end

        kept = [one for one in found if not any(is_within(one.cue, other.cue) for other in found)]
        return sorted(kept, key=lambda mention: mention.cue)

    def plan(self) -> Plan | None:
        """The first plan found, with the columns that the question names."""
        searches = [self._options()] if " or " in self.question else []
        if not _NEGATING.search(self.question):
            searches += [
                self._pairs(),
                self._thresholds(),
                self._picks(),
                self._look_ups(),
                self._aggregates(),
            ]
        plan = next((plan for plans in searches for plan in plans), None)
        return plan and replace(
            plan, columns=frozenset([*self.named, *(each.column for each in self.mentions)])
        )

    def _gold_columns(self, rows: Sequence[int]) -> list[int]:
        """The columns whose cells in these rows are the answer, named ones first."""
        columns = dict.fromkeys([*self.named, *self.table.columns])
        return [
            each
            for each in columns
            if sorted({_plain(self.table.rows[row][each]) for row in rows}) == self.gold
        ]

    def _selections(self) -> Iterator[tuple[str, Sequence[int]]]:
        """A filter that the question names with its rows, or the whole table if it names none."""
        for each in self.mentions if len({mention.cue for mention in self.mentions}) == 1 else ():
            yield f" where <0,{each.column}> = {self.table.rows[each.rows[0]][each.column]}", each.rows
        if not self.mentions:
            yield "", self.table.body

    def _two_rows(self) -> Iterator[tuple[_Mention, _Mention, int]]:
        for column in self.table.columns:
            pair = [each for each in self.mentions if each.column == column]
            if len(pair) == 2 and all(len(each.rows) == 1 for each in pair) and pair[0].cue != pair[1].cue:
                for measure in self.measures:
                    if measure != column and all(each.rows[0] in self.table.values[measure] for each in pair):
                        yield pair[0], pair[1], measure

    def _options(self) -> Iterator[Plan]:
        pick = extreme(self.question)
        for one, other, column in self._two_rows() if pick else ():
            values = [self.table.values[column][each.rows[0]] for each in (one, other)]
            winner = (one, other)[(values[1] > values[0]) == (pick == "largest")]
            words = self.question[winner.cue.start : winner.cue.end]
            if _plain(words) and self.gold[0].startswith(_plain(words)):
                cells = f"<{one.rows[0]},{column}> | <{other.rows[0]},{column}>"
                marked = braced(self.question, [one.cue, other.cue])
                line = f"{marked} | {pick.replace('est', 'er')} | {cells} | -> {words}"
                yield Plan(line, frozenset(one.rows + other.rows))

    def _pairs(self) -> Iterator[Plan]:
        for one, other, column in self._two_rows():
            first, second = (self.table.values[column][each.rows[0]] for each in (one, other))
            operation, value = (
                ("difference", abs(first - second))
                if _SUBTRACTING.search(self.question)
                else ("sum", first + second)
            )
            if value == self.number:
                cells = f"<{one.rows[0]},{column}> | <{other.rows[0]},{column}>"
                line = f"{self.question} | {operation} | {cells} | {self.expected}"
                yield Plan(
                    line,
                    frozenset(one.rows + other.rows),
                    tuple((each.rows[0], column, each.cue) for each in (one, other)),
                )

    def _thresholds(self) -> Iterator[Plan]:
        if (found := threshold(self.question)) is None:
            return
        marked, relation, limit = found
        years = [
            column
            for column in self.table.columns
            if re.match(r"year|season", self.table.rows[0][column].lower())
        ]
        for column in self.measures + years:
            rows = [
                row for row, value in self.table.values[column].items() if RELATIONS[relation](value, limit)
            ]
            if rows and _COUNTING.search(self.question) and len(rows) == self.number:
                yield Plan(f"{marked} | count | [<0,{column}>] | {self.expected}", frozenset(rows))
            for other in self._gold_columns(rows) if not _COUNTING.search(self.question) else ():
                yield Plan(
                    f"{marked} | members | [<0,{other}> where <0,{column}>] | {self.expected}",
                    frozenset(rows),
                )

    def _picks(self) -> Iterator[Plan]:
        pick = extreme(self.question)
        for where, rows in self._selections():
            for column in self.measures if pick and len(rows) > 1 else ():
                values = {
                    row: self.table.values[column][row] for row in rows if row in self.table.values[column]
                }
                best = (max if pick == "largest" else min)(values.values(), default=None)
                winners = [row for row in values if values[row] == best]
                for other in self._gold_columns(winners) if len(winners) == 1 else ():
                    members = f"{pick}: [<0,{column}>{where}]"
                    program = (
                        f"number | {members}"
                        if other == column
                        else f"owner | {members} | = <{winners[0]},{other}>"
                    )
                    yield Plan(
                        f"{self.question} | {program} | {self.expected}",
                        frozenset(rows if where else winners),
                    )
            for end, words, index in _ENDS:
                for column in (
                    self._gold_columns([rows[index]]) if rows[1:] and re.search(words, self.question) else ()
                ):
                    program = f"owner | {end}: [<0,{column}>{where}] | = <{rows[index]},{column}>"
                    yield Plan(
                        f"{self.question} | {program} | {self.expected}",
                        frozenset(rows if where else [rows[index]]),
                    )
            for column in self.named if re.search(r"\bmost\b", self.question) and not where else ():
                counts = Counter(_plain(self.table.rows[row][column]) for row in rows)
                if [counts.most_common(1)[0][0]] == self.gold and counts[self.gold[0]] > 1:
                    holders = (row for row in rows if _plain(self.table.rows[row][column]) == self.gold[0])
                    yield Plan(
                        f"{self.question} | commonest | [<0,{column}>] | {self.expected}", frozenset(holders)
                    )

    def _look_ups(self) -> Iterator[Plan]:
        steps = [step for words, step in _NEIGHBOURS if re.search(words, self.question)]
        if extreme(self.question) or _SUBTRACTING.search(self.question):
            return
        for mention in self.mentions:
            row = mention.rows[0] + sum(steps[:1])
            for column in (
                self._gold_columns([row]) if len(mention.rows) == 1 and row in self.table.body else ()
            ):
                is_named = column in self.named or (
                    self.number is None and not _COUNTING.search(self.question)
                )
                if is_named and (steps or column != mention.column):
                    yield Plan(f"{self.question} | look_up <{row},{column}>", frozenset({row, *mention.rows}))
            for column in self._gold_columns(mention.rows) if self.answers[1:] and not steps else ():
                cells = f"[<0,{column}> where <0,{mention.column}> = {self.table.rows[row][mention.column]}]"
                yield Plan(f"{self.question} | members | {cells} | {self.expected}", frozenset(mention.rows))

    def _aggregates(self) -> Iterator[Plan]:
        if self.number is None or threshold(self.question) or _SUBTRACTING.search(self.question):
            return
        for where, rows in self._selections():
            programs = []
            for column in self.measures:
                values = [self.table.values[column][row] for row in rows if row in self.table.values[column]]
                if (
                    values[1:]
                    and "average" in self.question
                    and abs(sum(values, Decimal(0)) / len(values) - self.number) < Decimal("0.011")
                ):
                    programs.append(f"average | [<0,{column}>{where}]")
                elif (
                    values[1:]
                    and len(rows) != sum(values) == self.number
                    and (_SUMMING.search(self.question) or _COUNTING.search(self.question))
                ):
                    programs.append(f"total | [<0,{column}>{where}]")
            if _COUNTING.search(self.question):
                counted = next((each for each in self.named if f"<0,{each}>" not in where), 0)
                if len(rows) == self.number:
                    programs.append(f"count | [<0,{counted}>{where}]")
                elif (
                    counted in self.named
                    and len({self.table.rows[row][counted] for row in rows}) == self.number
                    and re.search("different|unique|distinct|listed", self.question)
                ):
                    programs.append(f"count_distinct | [<0,{counted}>{where}]")
            yield from (
                Plan(f"{self.question} | {each} | {self.expected}", frozenset(rows)) for each in programs
            )
