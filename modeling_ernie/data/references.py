"""Finds what a label's quotes, columns and lists refer to (docs/notation.md describes them)."""

import math
import re
from collections.abc import Sequence

from ..program_choices import RowFilter
from ..text_groups import beside, cell_place, group_of
from ..text_passage import Place, Text

_GROUP = re.compile(r"\[(?:(row|list|run): (.+)|(.+?)(?: where (.+?)(?: (!?=) (.+))?)?)\]")
_BARE_NUMBER = re.compile(r"[\d.,]+")
_NEARBY_CHARACTERS = 120


def resolve(reference: str, context: Text, near: int | Place | None = None) -> Place:
    """Finds a quote, whose target may be in braces. Only `near` makes a repeated quote acceptable."""
    places = candidates(reference, context)
    if near is None and len(places) > 1:
        raise ValueError(f"{reference!r} occurs {len(places)} times; quote more words around it")
    origin = near.start if isinstance(near, Place) else near or 0
    if len(places) == 1:
        return places[0]
    block = context.layout.block_at(origin) if origin else None
    return min(
        places, key=lambda place: (context.layout.block_at(place.start) != block, abs(place.start - origin))
    )


def candidates(reference: str, context: Text) -> list[Place]:
    if offsets := re.fullmatch(r"@(\d+):(\d+)", reference):
        return [Place("context", int(offsets[1]), int(offsets[2]))]
    if (nth := re.fullmatch(r"(.+)#(\d+)", reference)) and reference not in context.string:
        places = occurrences(nth[1], context)
        if not 0 < int(nth[2]) <= len(places):
            raise ValueError(f"{nth[1]!r} occurs {len(places)} times")
        return [places[int(nth[2]) - 1]]
    if places := occurrences(reference, context):
        return places
    raise ValueError(f"{reference!r} is not in the text")


def occurrences(reference: str, context: Text) -> list[Place]:
    parts = re.fullmatch(r"(.*)\{(.+)\}(.*)", reference) if reference not in context.string else None
    before, target, after = parts.groups() if parts else ("", reference, "")
    quote = before + target + after
    if not target.strip():
        raise ValueError("a reference is blank")
    # "12" is not a quote from "12.5" or "3,12", though a comma between cells divides as any other does.
    opening = r"(?<!\d)(?<!\d[.,])" if quote[0].isdigit() else r"(?<!\w)" if quote[0].isalpha() else ""
    closing = r"(?![.,]?\d)" if quote[-1].isdigit() else r"(?!\w)" if quote[-1].isalpha() else ""
    body = "{}({}){}".format(
        *(r"\s+".join(map(re.escape, re.split(" +", part))) for part in (before, target, after))
    )
    pattern = re.compile(opening + body + closing)
    found = list(pattern.finditer(context.string)) or list(pattern.finditer(context.layout.plain))
    return [Place("context", *match.span(1)) for match in found]


def most_relevant(places: Sequence[Place], context: Text, question: str) -> Place:
    """Of a repeated quote's places, the first that has the most of the question's rarer words nearby."""
    stems = {word[:5] for word in re.findall(r"\w{3,}", question.lower())}
    rarity = {stem: 1 / math.sqrt(count) for stem in stems if (count := context.lowered.count(stem))}

    def relevance(place: Place) -> float:
        block = context.layout.block_at(place.start)
        start, end = max(0, place.start - _NEARBY_CHARACTERS), place.end + _NEARBY_CHARACTERS
        own = context.lowered[max(start, block.start) : min(end, block.end)] if block else ""
        return sum(
            weight * ((stem in context.lowered[start:end]) + (stem in own)) for stem, weight in rarity.items()
        )

    return max(places, key=relevance) if len(places) > 1 else places[0]


def resolve_one(reference: str, context: Text, question: str) -> Place:
    """A repeated number must say which it is; any other quote is the one that suits the question."""
    if _BARE_NUMBER.fullmatch(reference):
        return resolve(reference, context)
    return most_relevant(candidates(reference, context), context, question)


def resolve_several(references: Sequence[str], context: Text) -> tuple[Place, ...]:
    """The places that follow one another most closely."""
    choices = [candidates(reference, context) for reference in references]

    def chain(first: Place) -> list[Place]:
        places = [first]
        for options in choices[1:]:
            unused = [place for place in options if place not in places] or options
            places.append(next((place for place in unused if place > places[-1]), unused[-1]))
        return places

    chains = map(chain, choices[0])
    return tuple(min(chains, key=lambda places: max(places).start - min(places).start))


def resolve_group(
    field: str, context: Text, kind: str, question: str
) -> tuple[tuple[Place, ...], RowFilter | None] | None:
    """The members of `[Price where City = Leeds]` and the like, and their filter; None for other fields."""
    if (group := _GROUP.fullmatch(field)) is None:
        return None
    name, quote, header, other_header, sign, wanted = group.groups()
    if name:
        places = [place for place in candidates(quote, context) if group_of(context, place, name, kind)]
        if not places:
            raise ValueError(f"{quote!r} is in no {name}")
        return group_of(context, most_relevant(places, context, question), name, kind), None
    members = _column(header, context, kind, other_header is not None)
    if other_header is None:
        return members, None
    others = _column(other_header, context, "word", True, members[0])
    if sign is None:
        return members, RowFilter("passing", others[0])
    for cell in others:
        if context.quote(cell).casefold() == wanted.strip('"').casefold():
            return members, RowFilter("with" if sign == "=" else "without", cell)
    raise ValueError(f"no cell under {other_header!r} is {wanted!r}")


def _column(
    header: str, context: Text, kind: str, is_filtered: bool, same_table: Place | None = None
) -> tuple[Place, ...]:
    cells = [
        cell
        for place in candidates(header, context)
        if (cell := context.layout.cell_at(place.start))
        and cell.row < max(1, context.layout.tables[cell.table].header_rows)
        and (same_table is None or beside(context, place, same_table))
    ]
    if not cells:
        raise ValueError(f"{header!r} is no column's header")
    cell = min(cells, key=lambda each: each.end - each.start)
    if members := tuple(
        place
        for place in group_of(context, cell_place(cell), "column", kind, is_filtered)
        if place.start > cell.start
    ):
        return members
    raise ValueError(f"the column {header!r} has no {kind}")
