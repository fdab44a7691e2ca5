"""Read passages from DROP's and SQuAD's JSON, DROP's zip, the Hub's rows of either, and tables."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from .fields import field, strings, text_field
from .hub_rows import is_drop_row, is_squad_row, passages_from_hub_rows, rows_are_flattened
from .program_json import TYPES_BEYOND_DROP, read_program
from .records import Answer, Passage, Question
from .table_passages import passages_from_table
from .tables import TABLE_SUFFIXES, is_table, read_rows
from .text_files import UTF_8, naming_file, read_json

__all__ = [
    "MAX_UNPACKED_BYTES",
    "has_flattened_answers",
    "is_drop_file",
    "naming_file",
    "passages_from_hub_rows",
    "read_passages",
]

MAX_UNPACKED_BYTES = 2 * 10**9
_NESTING_SUFFIXES = (".parquet", ".jsonl", ".ndjson", ".json")
_SCALAR = (str, int, float)


def read_passages(path: str | Path, encoding: str = UTF_8, *, split: str | None = None) -> list[Passage]:
    """Read a file in the layout that its content shows. `split` picks "train" or "dev" out of DROP's zip.

    Every question is kept, even one whose id repeats or that has no answer.
    """
    path = Path(path)
    with naming_file(path):
        layout = _layout(path, encoding)
        if layout == "zip":
            return _from_json(json.loads(_unzip_split(path, split).decode(encoding)))
        if split is not None:
            raise ValueError("split applies only to DROP's zip")
        if layout == "nested":
            return _from_json(read_json(path, encoding))
        if layout == "table":
            return passages_from_table(path, encoding)
        return passages_from_hub_rows(_hub_rows(path, encoding))


def is_drop_file(path: str | Path, encoding: str = UTF_8) -> bool:
    """Whether the file is in one of DROP's own layouts, which its official metric is meant for."""
    path = Path(path)
    with naming_file(path):
        layout = _layout(path, encoding)
        return (
            not _is_squad(read_json(path, encoding)) if layout == "nested" else layout in ("zip", "drop rows")
        )


def has_flattened_answers(path: str | Path, encoding: str = UTF_8) -> bool:
    """Whether the file holds the Hub's validation answers, on which no score is the official one."""
    path = Path(path)
    with naming_file(path):
        return _layout(path, encoding) == "drop rows" and rows_are_flattened(_hub_rows(path, encoding))


def _layout(path: Path, encoding: str) -> Literal["zip", "nested", "drop rows", "squad rows", "table"]:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        return "zip"
    if suffix not in (".json", *TABLE_SUFFIXES):
        raise ValueError(f"unknown file type; expected .json, .zip, {', '.join(TABLE_SUFFIXES)}")
    if not is_table(path, encoding):
        return "nested"
    first = next(read_rows(path, encoding), None) if suffix in _NESTING_SUFFIXES else None
    cells = first.cells if first else {}
    return "drop rows" if is_drop_row(cells) else "squad rows" if is_squad_row(cells) else "table"


def _hub_rows(path: Path, encoding: str) -> Iterator[dict[str, Any]]:
    for row in read_rows(path, encoding):
        if row.problem:
            raise ValueError(f"row {row.number}: {row.problem}")
        yield row.cells


def _unzip_split(path: Path, split: str | None) -> bytes:
    if split not in ("train", "dev"):
        raise ValueError(f"split must be 'train' or 'dev' for a zip, not {split!r}")
    name = f"drop_dataset_{split}.json"
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise ValueError(f"unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}")
        members = [member for member in archive.infolist() if PurePosixPath(member.filename).name == name]
        if len(members) != 1:
            raise ValueError(f"expected one {name}, found {len(members)}")
        with archive.open(members[0]) as stream:
            return stream.read(members[0].file_size)  # An unsized read would inflate past a false size.


def _is_squad(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("data"), list)


def _from_json(data: Any) -> list[Passage]:
    if not isinstance(data, dict):
        raise ValueError("expected a JSON object in DROP's or SQuAD's layout, or a list of rows")
    if _is_squad(data):
        return list(_squad_passages(data["data"]))
    return [_drop_passage(name, record) for name, record in data.items()]


def _drop_passage(name: str, record: Any) -> Passage:
    context = text_field(record, "passage", f"passage {name!r}")
    questions = []
    for index, pair in enumerate(field(record, "qa_pairs", list, f"passage {name!r}"), 1):
        where = f"question {index} of passage {name!r}"
        written = [field(pair, "answer", dict, where, {}), *field(pair, "validated_answers", list, where, [])]
        answers = (_drop_answer(answer, f"an answer to {where}") for answer in written)
        question_id = str(field(pair, "query_id", _SCALAR, where, f"{name}-{index}"))
        text, program = text_field(pair, "question", where), read_program(pair.get("program"), where)
        nothing = (Answer((), "none"),) if program and program.operation == "none" else ()
        questions.append(Question(question_id, text, tuple(filter(None, answers)) or nothing, program))
    return Passage(name, context, tuple(questions))


def _drop_answer(record: Any, where: str) -> Answer | None:
    """Follow the official script: a number, else spans, else a date; None where that starts blank.

    DROP's own blank answers have all three keys, which leaves `{"spans": []}` to mean "no answer".
    """
    if number := str(field(record, "number", _SCALAR, where, "")):
        answer = Answer((number,), "number")
    elif spans := strings(record, "spans", where):
        kind = record["type"] if record.get("type") in TYPES_BEYOND_DROP else "span"
        answer = Answer(tuple(spans), kind if len(spans) == 1 else "spans")
    elif "spans" in record and record.keys().isdisjoint(("number", "date")):
        return Answer((), "none")
    else:
        date = field(record, "date", dict, where, {})
        parts = (str(field(date, part, _SCALAR, where, "")).strip() for part in ("day", "month", "year"))
        answer = Answer((" ".join(filter(None, parts)),), "date")
    return answer if answer.spans[0].strip() else None


def _squad_passages(articles: list[Any]) -> Iterator[Passage]:
    for article_index, article in enumerate(articles, 1):
        title = field(article, "title", str, f"article {article_index}", str(article_index))
        for index, paragraph in enumerate(field(article, "paragraphs", list, f"article {title!r}"), 1):
            name, where = f"{title}-{index}", f"paragraph {index} of article {title!r}"
            questions = tuple(
                _squad_question(record, f"{name}-{position}", f"question {position} of {where}")
                for position, record in enumerate(field(paragraph, "qas", list, where), 1)
            )
            yield Passage(name, text_field(paragraph, "context", where), questions)


def _squad_question(record: Any, default_id: str, where: str) -> Question:
    texts = (field(answer, "text", str, where) for answer in field(record, "answers", list, where, []))
    answers = tuple(Answer((text,), "span") for text in texts if text.strip())
    if field(record, "is_impossible", bool, where, False):
        answers = (Answer((), "none"),)
    question_id = str(field(record, "id", _SCALAR, where, default_id))
    return Question(question_id, text_field(record, "question", where), answers)
