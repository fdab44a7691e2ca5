"""Reads the files of model-labelled questions in recipe/labels, which name their passages by id."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Passage
from modeling_ernie.text_passage import Text

LABELS = Path(__file__).parent / "labels"
KINDS = ("documents", "written", "drop", "squad")
_HELD_OUT_ONE_IN = 16


@dataclass
class LabelledPassage:
    """`lines` are the `Q` lines without their mark, by line number."""

    id: str
    context: str
    lines: dict[int, str] = field(default_factory=dict)


def is_held_out(context: str) -> bool:
    """No network trains on these passages, so that the judge can learn from its real mistakes."""
    return zlib.crc32(context.encode()) % _HELD_OUT_ONE_IN == 0


def text_id(context: str) -> str:
    return hashlib.sha256(context.encode()).hexdigest()[:10]


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())


@cache
def read_contexts(data: Path, source: str) -> dict[str, str]:
    """The passages that a header such as `# doc ID` can name."""
    if source == "doc":
        rows = gzip.decompress((data / "documents/train.jsonl.gz").read_bytes()).splitlines()
        return {row["id"]: row["text"] for row in map(json.loads, rows)}
    if source == "drop":
        named = {name: entry["passage"] for name, entry in read_json(data / "drop/train_more.json").items()}
        return named | {
            text_id(row["passage"]): row["passage"] for row in read_json(data / "drop/unanswered.json.gz")
        }
    articles = read_json(data / "other/squad_train_part.json.gz")["data"]
    contexts = (paragraph["context"] for article in articles for paragraph in article["paragraphs"])
    return {text_id(context): context for context in contexts}


def labelled_passages(path: Path, data: Path) -> list[LabelledPassage]:
    passages: list[LabelledPassage] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if line.startswith("# "):
            source, _, name = line[2:].strip().partition(" ")
            passages.append(
                LabelledPassage(
                    name, "" if source == "written" else read_contexts(data, source).get(name, "")
                )
            )
        elif line.startswith(">") and passages:
            passages[-1].context += line[2:] + "\n"
        elif line.startswith("Q ") and passages:
            passages[-1].lines[number] = line[2:]
    return passages


def verified(labelled: LabelledPassage) -> tuple[Passage, dict[int, str]]:
    """The passage with the questions whose programs the executor verifies, and why each other line fails."""
    context, questions, problems = Text(labelled.context), [], {}
    for number, line in labelled.lines.items():
        try:
            if not labelled.context:
                raise ValueError(f"there is no passage {labelled.id!r}")
            questions.append(parse_question(line, context))
        except ValueError as error:
            problems[number] = str(error)
    return Passage(labelled.id, labelled.context, tuple(questions)), problems


def label_paths(kinds: Iterable[str]) -> Iterator[Path]:
    return (path for kind in kinds for path in sorted((LABELS / kind).glob("*.txt")))


def read_labels(data: Path, kinds: Iterable[str] = KINDS) -> list[Passage]:
    """One passage for each text, with its verified questions from every file."""
    merged: dict[str, Passage] = {}
    for path in label_paths(kinds):
        for passage, _ in map(verified, labelled_passages(path, Path(data))):
            earlier = merged[passage.context].questions if passage.context in merged else ()
            merged[passage.context] = Passage(passage.id, passage.context, earlier + passage.questions)
    return [passage for passage in merged.values() if passage.questions]
