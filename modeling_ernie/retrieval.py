"""A collection of documents, indexed once for many questions."""

import numbers
import re
import threading
from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .limits import MAX_COLLECTION_CHARACTERS, MAX_COLLECTION_LINES, MAX_DOCUMENTS, check_encoding, check_size
from .retrieval_index import Index
from .retrieval_overlaps import stitch
from .retrieval_pieces import Piece, cut, is_short
from .text_date_figures import shown_order
from .text_number_words import fold_case

DocumentId = str | int
Documents = tuple[tuple[DocumentId, str], ...]

_KEPT_COLLECTIONS = 8
_MOST_REPEATED = 24  # Pieces.
_WORD = re.compile(r"[^\s|=+:-]+|-(?=\d)")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Collection:
    """Documents to ask many questions of, as in `qa(question=..., documents=Collection(documents))`.

    A document is a string, or a dict with `text` and perhaps an `id`, which is a string or an integer.
    One without an id is known by its index. A collection never changes, and threads may share it.
    """

    def __init__(self, documents: Iterable[str | Mapping[str, Any]]) -> None:
        checked = check_documents(documents)
        self.ids = [name for name, _ in checked]
        self.texts = [text for _, text in checked]
        self.sources = stitch({number: text for number, text in enumerate(self.texts) if has_words(text)})
        self.is_short = [is_short(source.text) for source in self.sources]
        self.pieces: list[Piece] = []
        self.source_pieces: list[range] = []
        names = []
        for number, source in enumerate(self.sources):
            first, pieces = len(self.pieces), cut(source.text, number, len(self.pieces))
            self.pieces += pieces
            self.source_pieces.append(range(first, len(self.pieces)))
            for part in source.parts:
                if pieces and isinstance(name := self.ids[part.document], str):
                    start = bisect_right(pieces, part.start, key=lambda piece: piece.end)
                    stop = bisect_left(pieces, part.end, key=lambda piece: piece.start)
                    names.append((name, range(first + start, first + stop)))
        if not self.pieces:
            raise ValueError("the documents are all blank" if checked else "there are no documents")
        self.sizes = np.cumsum([0, *(piece.end - piece.start for piece in self.pieces)])
        self.repeats = self._find_repeats()
        self._day_orders: dict[int, bool | None] = {}
        self.index = Index([source.text for source in self.sources], self.pieces, names)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"Collection({len(self):,} documents, {sum(map(len, self.texts)):,} characters)"

    def text_of(self, number: int) -> str:
        """The text of a piece."""
        piece = self.pieces[number]
        return self.sources[piece.source].text[piece.start : piece.end]

    def wording(self, numbers: Iterable[int]) -> str:
        """What some pieces say, however they are spaced and ruled."""
        return " ".join(word for number in numbers for word in _WORD.findall(self.text_of(number)))

    def header_of(self, number: int) -> list[int]:
        """The header rows above a row."""
        piece = self.pieces[number]
        return [
            label for label in piece.labels if piece.kind == "row" and self.pieces[label].kind == "header"
        ]

    def day_first(self, source: int) -> bool | None:
        if source not in self._day_orders:
            self._day_orders[source] = shown_order(fold_case(self.sources[source].text))
        return self._day_orders[source]

    def _find_repeats(self) -> dict[int, int]:
        """The original of each piece that a chunk repeats under its own copy of a heading or header."""

        def said(number: int) -> str:
            return self.wording((*self.pieces[number].labels, number))

        endings = {said(run[-1]): run for run in self.source_pieces if len(run) > 1}
        repeats: dict[int, int] = {}
        for run in self.source_pieces if len(endings) > 1 else ():
            opening = [number for number in run[:_MOST_REPEATED] if self.pieces[number].labels]
            opening = [number for number in opening if self.pieces[number].kind not in ("heading", "header")]
            for count, number in enumerate(opening, 1):
                earlier = endings.get(said(number), run)
                pairs = dict(zip(opening[:count], earlier[-count:], strict=False))
                if earlier != run and all(said(a) == said(b) and b not in repeats for a, b in pairs.items()):
                    repeats |= pairs
        return repeats


def has_words(text: str) -> bool:
    return _LETTER_OR_DIGIT.search(text) is not None


def check_documents(documents: Any) -> Documents:
    """Each document's id and text. Past a limit, the rest is not even fetched."""
    is_table = getattr(documents, "ndim", 1) != 1  # A DataFrame would give its columns' names.
    is_many = isinstance(documents, Iterable) or hasattr(documents, "__getitem__")
    if isinstance(documents, str | bytes | Mapping) or is_table or not is_many:
        raise ValueError(f"documents must be a list of strings or dicts, not {type(documents).__name__}")
    checked: list[tuple[DocumentId, str]] = []
    texts: dict[DocumentId, str] = {}
    characters = lines = 0
    for index, document in enumerate(documents):
        name, text = _id_and_text(document, index)
        characters, lines = characters + len(text), lines + text.count("\n")
        check_size("collection", index + 1, MAX_DOCUMENTS, "documents or more")
        check_size("collection", characters, MAX_COLLECTION_CHARACTERS, "characters or more")
        check_size("collection", lines, MAX_COLLECTION_LINES, "lines or more")
        if texts.setdefault(name, text) != text:
            raise ValueError(f"document {index} has the id {name!r}, which a different text already has")
        checked.append((name, text))
    return tuple(checked)


def _id_and_text(document: Any, index: int) -> tuple[DocumentId, str]:
    if not isinstance(document, str | Mapping):
        raise ValueError(
            f"document {index} must be a string or a dict with text, not {type(document).__name__}"
        )
    name, text = (None, document) if isinstance(document, str) else (document.get("id"), document.get("text"))
    if text is None:
        raise ValueError(f"document {index} has no text")
    if not isinstance(text, str):
        raise ValueError(f"the text of document {index} must be a string, not {type(text).__name__}")
    check_encoding(f"text of document {index}", text)
    if name is None or isinstance(name, str):
        return index if name is None else name, text
    if isinstance(name, bool) or not isinstance(name, numbers.Integral):
        raise ValueError(
            f"the id of document {index} must be a string or an integer, not {type(name).__name__}"
        )
    return int(name), text


class RecentCollections:
    """Keeps the last few plain lists and long contexts indexed, by their content."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Documents, Collection] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, documents: Any) -> Collection:
        if is_collection(documents):
            return documents
        checked = check_documents(documents)
        with self._lock:
            if checked in self._kept:
                self._kept.move_to_end(checked)
                return self._kept[checked]
        collection = Collection({"id": name, "text": text} for name, text in checked)
        with self._lock:
            self._kept[checked] = collection
            while len(self._kept) > _KEPT_COLLECTIONS or self._characters() > MAX_COLLECTION_CHARACTERS:
                self._kept.popitem(last=False)
        return collection

    def _characters(self) -> int:
        return sum(len(text) for documents in self._kept for _, text in documents)


def is_collection(value: object) -> bool:
    """A pipeline loaded as remote code has a class of its own, and takes the package's too."""
    return type(value).__name__ == Collection.__name__ and hasattr(value, "source_pieces")
