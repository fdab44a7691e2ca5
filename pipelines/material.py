"""What questions are asked of: one passage, or the documents in files and folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from modeling_ernie import Collection
from modeling_ernie.data.text_files import naming_file, open_text
from modeling_ernie.documents import LoadedDocuments, load_documents
from modeling_ernie.documents.formats import is_plain_text
from modeling_ernie.limits import MAX_CONTEXT_CHARACTERS

from .console import complain, waiting

_PLACES_NAMED = 20


def is_one_passage(paths: Sequence[Path], encoding: str, encoding_flag: str = "--encoding") -> bool:
    """Whether the paths are a single text file that is short enough to be a context."""
    if len(paths) != 1 or not is_plain_text(path := paths[0]):
        return False
    if path.stat().st_size <= MAX_CONTEXT_CHARACTERS:
        return True
    with naming_file(path, encoding_flag), open_text(path, encoding) as stream:
        return len(stream.read(MAX_CONTEXT_CHARACTERS + 1)) <= MAX_CONTEXT_CHARACTERS


def read_documents(paths: Sequence[Path], encoding: str, exclude: Sequence[Path] = ()) -> LoadedDocuments:
    """Reports each file that cannot be read. With none that can, the last one's cause is the error."""
    with waiting("Reading the documents"):
        loaded = load_documents(paths, encoding, exclude)
    problems = loaded.problems or [f"{paths[0]}: the folder holds no files"] * (not loaded.documents)
    for problem in problems if loaded.documents else problems[:-1]:
        complain(problem)
    if not loaded.documents:
        raise ValueError(problems[-1])
    return loaded


class Library:
    """Documents, indexed once. `texts` holds each one's text by its id."""

    def __init__(self, loaded: LoadedDocuments) -> None:
        self.problems, self.cite = loaded.problems, loaded.cite
        self.texts = {document["id"]: document["text"] for document in loaded.documents}
        self.collection = Collection(loaded.documents)


def by_document(evidence: Sequence[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """The evidence that stands in documents, by their ids."""
    grouped: dict[str, list[dict[str, Any]]] = {}
    for item in evidence:
        if "location" in item:
            grouped.setdefault(item["document"], []).append(item)
    return grouped


def citation(evidence: Sequence[dict[str, Any]]) -> str:
    """Where the evidence stands, as in `lease.pdf, page 2; page 3; sales.csv, cell B4`."""
    places = list(
        dict.fromkeys((item["document"], item["location"]) for item in evidence if "location" in item)
    )
    named = [
        place if index and places[index - 1][0] == document else f"{document}, {place}"
        for index, (document, place) in enumerate(places[:_PLACES_NAMED])
    ]
    return "; ".join(named + [f"and {len(places) - _PLACES_NAMED} more"] * (len(places) > _PLACES_NAMED))
