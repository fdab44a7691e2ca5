"""Finds the rest of a set, since a count, a total or a "largest" must see every piece with a member."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from .retrieval_contexts import Context
from .retrieval_pieces import shape
from .retrieval_search import Search
from .retrieval_terms import terms

# Shares of the question's weight: what the members' common words must carry to define the set, and how
# much of what their own document has of the question another must have.
_DEFINING, _SAME_SUBJECT = 0.4, 0.85


def rest_of_set(search: Search, context: Context, members: set[int]) -> set[int]:
    """The pieces outside a context that may hold further members of a set found in it."""
    collection, pieces = search.collection, search.collection.pieces
    members = members or {search.best_piece(context.chosen)}
    listed = {number for number in members if pieces[number].kind != "paragraph"}
    found = {number for whole in {pieces[number].whole for number in listed} for number in whole}
    found.update(_worded_alike(search, context, members))
    for source in {pieces[number].source for number in listed}:
        found.update(_same_series(search, source, listed.intersection(collection.source_pieces[source])))
    found.update(_continued_tables(search, listed))
    return found - context.held


def _worded_alike(search: Search, context: Context, members: set[int]) -> Iterator[int]:
    """The pieces that have all of the question's words that the members have in common."""
    match, collection, sources = search.match, search.collection, search.index.source_of
    shared = match.in_piece[:, sorted(members)].all(axis=1)
    seen = match.in_piece[:, context.pieces].any(axis=1)
    if not shared.any() or match.weights[shared].sum() < _DEFINING * match.weights[seen].sum():
        return
    coverage = match.weights @ match.in_source
    is_related = coverage >= _SAME_SUBJECT * coverage[sources[sorted(members)]].min()
    wanted = {match.terms[row] for row in np.flatnonzero(shared)}
    is_alike = match.in_piece[shared].all(axis=0) & is_related[sources]
    for row in np.flatnonzero(seen & match.is_name):  # One team's goals are not those of every game.
        is_alike &= search.index.is_near(match.in_piece[row])
    for number in np.flatnonzero(is_alike).tolist():
        # Words that a piece has only from its document's title or name say nothing of the piece.
        piece = collection.pieces[number]
        nearest = () if piece.kind == "paragraph" else piece.labels[-1:]
        if not wanted.isdisjoint(terms(" ".join(map(collection.text_of, (number, *nearest))))):
            yield number


def _same_series(search: Search, source: int, members: set[int]) -> list[int]:
    """The like pieces under like labels: a changelog's other versions, or a table's other pages."""
    collection, pieces = search.collection, search.collection.pieces
    within = collection.source_pieces[source]
    title = within.start
    by_shape: dict[str, list[int]] = defaultdict(list)
    for label in sorted({label for number in within for label in pieces[number].labels}):
        if pieces[label].kind not in ("header", "row"):
            by_shape[shape(collection.text_of(label))].append(label)
    series = {label: labels for labels in by_shape.values() if len(labels) > 1 for label in labels}

    def above(number: int) -> list[int]:
        # The first heading labels all that follows as its title, but its own section ends at the next.
        found = (label for label in (*pieces[number].labels, number) if label in series)
        return [label for label in found if label != title or number < series[label][1]]

    def likeness(number: int) -> tuple[str, object]:
        outermost = [series[label][0] for label in above(number)[:1]]
        return pieces[number].kind, collection.wording(collection.header_of(number)) or tuple(outermost)

    for label in above(min(members)):
        if all(label in pieces[number].labels for number in members) and _is_named(
            search, label, series[label]
        ):
            within = range(label, search.index.reach(label))
    wanted = {each for each in map(likeness, members) if each[1]}
    return [number for number in within if wanted and likeness(number) in wanted]


def _is_named(search: Search, label: int, series: list[int]) -> bool:
    """Whether the question's words tell this label from the others of its series."""
    named = set(search.match.terms).intersection(terms(search.collection.text_of(label)))
    return not any(
        named.issubset(terms(search.collection.text_of(other))) for other in series if other != label
    )


def _continued_tables(search: Search, members: set[int]) -> Iterator[int]:
    """The rows under the members' header in other documents, unless the question tells those apart."""
    collection, pieces, match = search.collection, search.collection.pieces, search.match
    rows = [number for number in members if collection.header_of(number)]
    headers = {collection.wording(collection.header_of(number)) for number in rows}
    homes = {pieces[number].source for number in rows}
    related = np.zeros(len(collection.sources), bool)
    for home in homes:
        around = [number for number in collection.source_pieces[home] if not collection.header_of(number)]
        related |= match.in_source[match.in_piece[:, around].any(axis=1)].all(axis=0)
    for source in set(np.flatnonzero(related).tolist()) - homes:
        for whole in {pieces[number].whole for number in collection.source_pieces[source]}:
            if collection.wording(collection.header_of(whole[-1])) in headers:
                yield from whole
