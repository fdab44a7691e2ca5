"""Widens a step to the table's rows that the network, pointing at one cell, cannot name."""

import re
from dataclasses import replace

from .program_calendar import lies_within
from .program_errors import Refusal
from .program_items import PICKS, Item, in_rows, sort_keys
from .program_primitives import PRIMITIVES, Primitive
from .program_working import Term
from .text_groups import cell_of
from .text_passage import Place, Text

_WORD = re.compile(r"[^\W\d]{3,}|[1-9]\d*")


def widened(primitive: Primitive, terms: list[Term], question: Text) -> tuple[Primitive, list[Term]]:
    if primitive.name == "owner_of" and len(tied := _tied(terms[0])) > 1:
        owner = terms[0].value.owner
        owners = [item.beside(owner) for item in tied]
        return replace(primitive, evaluate=lambda _: owners), terms
    if primitive.name == "where" and (period := _period_around(terms[2].value, question)):
        items, relation, cell = (term.value for term in terms)
        kept = in_rows(items, relation, cell, lambda own: _is_in(own, period))
        return replace(primitive, evaluate=lambda *_: kept), [
            *terms[:2],
            Term(period, "word", items=[period]),
        ]
    return primitive, terms


def refuse_tie(one: Term, other: Term) -> None:
    """Two cells of a column or a row that are equal are a true tie, and no slip of the network's."""
    cells = [cell_of(item.text, item.place) for term in (one, other) for item in term.items]
    first, second = cells if len(cells) == 2 else (None, None)
    is_in_line = first and second and (first.row == second.row) != (first.column == second.column)
    if is_in_line and one.value == other.value:
        raise Refusal(f"the two are equal: each is {one.items[0].words}")


def _tied(picked: Term) -> list[Item]:
    """The cells that share the picked one's value, if its owner is the whole of another cell in its row."""
    best, owner = picked.value, picked.value.owner
    if picked.primitive is not PRIMITIVES["pick"] or not (owner and best.is_cell and owner.is_cell):
        return []
    members, kind = picked.terms[0].items, PICKS[picked.terms[1].value].kind
    tables = {cell and cell.table for item in (owner, *members) for cell in [cell_of(best.text, item.place)]}
    if len(tables) > 1 or best.beside(owner).words != owner.words or best.entry == owner.entry:
        return []
    keys = sort_keys(members, kind)
    if kind == "date" and sorted(keys) in (keys, keys[::-1]):
        return []  # In a ledger, the order of the rows tells one day's entries apart.
    best_key = keys[members.index(best)]
    tied = [item for item, key in zip(members, keys, strict=True) if key == best_key]
    # A runner-up that is level with the winner does not make the winner a runner-up.
    return tied if tied[0] == best else []


def _is_in(cell: Item, period: Item) -> bool:
    date = cell.text.date_at(cell.place)
    return date is not None and lies_within(date, period.date)


def _period_around(cell: Item, question: Text) -> Item | None:
    """The June of "due in June", where the filter points at 3 June and the question names no more of it."""
    date = cell.text.date_at(cell.entry.place)
    if date is None or date.rival or len(question.dates) != 1 or not lies_within(date, question.dates[0]):
        return None
    period = Item(Place("question", question.dates[0].start, question.dates[0].end), question)
    asked, written, named = (
        set(_WORD.findall(words.casefold())) for words in (question.string, cell.entry.words, period.words)
    )
    return period if asked & written <= named else None
