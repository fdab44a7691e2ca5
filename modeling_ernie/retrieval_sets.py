"""Finds the rest of a set, since a count, a total or a "largest" must see every piece with a member."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from .retrieval_contexts import Context
from .retrieval_index import terms
from .retrieval_pieces import shape
from .retrieval_search import Search

# Shares of the question's weight: what the members' common words must carry to define the set, and how
# much of what their own document has of the question another must have.
_DEFINING, _SAME_SUBJECT = 0.4, 0.85


def rest_of_set(search: Search, context: Context, members: set[int]) -> set[int]:
    """The pieces outside a context that may hold further members of a set found in it."""
    pieces = search.collection.pieces
    members = members or {search.best_piece(context.chosen)}
    listed = {number for number in members if pieces[number].kind != "paragraph"}
    found = {number for whole in {pieces[number].whole for number in listed} for number in whole}
    found.update(_worded_alike(search, context, members))
    for source in {pieces[number].source for number in listed}:
        if not search.collection.is_short[source]:
            found.update(_same_series(search, {each for each in listed if pieces[each].source == source}))
    return found.difference(context.pieces)


def _worded_alike(search: Search, context: Context, members: set[int]) -> list[int]:
    """The pieces that have all of the question's words that the members have in common."""
    match, sources = search.match, search.index.source_of
    shared = match.in_piece[:, sorted(members)].all(axis=1)
    seen = match.in_piece[:, context.pieces].any(axis=1)
    if not shared.any() or match.weights[shared].sum() < _DEFINING * match.weights[seen].sum():
        return []
    coverage = match.weights @ match.in_source
    is_related = coverage >= _SAME_SUBJECT * coverage[sources[sorted(members)]].min()
    # Words that a piece has only from its document's title or name say nothing of the piece.
    has_words = match.in_piece[shared].all(axis=0) & is_related[sources]
    wanted = {term for term, is_shared in zip(match.terms, shared, strict=True) if is_shared}
    collection = search.collection
    return [
        number
        for number in np.flatnonzero(has_words).tolist()
        if any(
            not wanted.isdisjoint(terms(collection.text_of(each)))
            for each in (number, *collection.pieces[number].labels[-1:])
            if each == number or collection.pieces[number].kind != "paragraph"
        )
    ]


def _same_series(search: Search, members: set[int]) -> Iterator[int]:
    """The like pieces under like labels: a changelog's other versions, or a table's other pages."""
    collection, pieces = search.collection, search.collection.pieces
    within = collection.source_pieces[pieces[min(members)].source]
    labels = {label for number in within for label in pieces[number].labels}
    kinds = {label: _label_kind(search, label) for label in labels}
    sizes, asked = Counter(kinds.values()), set(search.match.terms)

    def chain(number: int) -> list[int]:
        return [each for each in (*pieces[number].labels, number) if each in kinds and sizes[kinds[each]] > 1]

    for label in set.intersection(*(set(chain(number)) for number in members)):
        series = [other for other in labels if kinds[other] == kinds[label] and other != label]
        named = asked.intersection(terms(collection.text_of(label)))
        if named and not any(named.issubset(terms(collection.text_of(other))) for other in series):
            within = range(label, within.stop)  # The question names this one of the series.
            yield from (
                number
                for number in within
                if label in pieces[number].labels and pieces[number].kind != "paragraph"
            )
            return

    # A row is like those under the same header, and anything else like those under its outermost series.
    def series_of(number: int) -> object:
        found = chain(number)
        if pieces[number].kind == "row":
            found = [label for label in found if pieces[label].kind == "row"]
        return (pieces[number].kind, kinds[found[0]]) if found else None

    wanted = {series_of(number) for number in members} - {None}
    yield from (number for number in within if wanted and series_of(number) in wanted)


def _label_kind(search: Search, label: int) -> tuple[str, str]:
    kind, text = search.collection.pieces[label].kind, search.collection.text_of(label)
    return kind, " ".join(terms(text)) if kind == "row" else shape(text)
