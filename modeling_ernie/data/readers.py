"""Read passages from DROP's and SQuAD's JSON, DROP's zip, the Hub's Parquet or JSON Lines, and tables."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from .fields import field, strings, text_field
from .hub_rows import passages_from_hub_rows, rows_are_flattened
from .program_json import read_program
from .records import Answer, Passage, Question
from .table_passages import passages_from_table
from .tables import QUESTION, TABLE_SUFFIXES, read_rows

__all__ = [
    "MAX_UNPACKED_BYTES",
    "has_flattened_answers",
    "naming_file",
    "passages_from_hub_rows",
    "read_passages",
]

MAX_UNPACKED_BYTES = 2 * 10**9
_HUB_SUFFIXES = (".parquet", ".jsonl", ".ndjson")
_SCALAR = (str, int, float)


def read_passages(
    path: str | Path, encoding: str = "utf-8-sig", *, split: str | None = None
) -> list[Passage]:
    """Read a file by its suffix. `split` picks "train" or "dev" out of DROP's zip.

    Every question is kept, even one whose id repeats or that has no answer.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    with naming_file(path):
        if suffix == ".zip":
            return _from_json(json.loads(_unzip_split(path, split).decode(encoding)))
        if split is not None:
            raise ValueError("split applies only to DROP's zip")
        if suffix == ".json":
            return _from_json(json.loads(path.read_text(encoding)))
        if _is_table(path, encoding):
            return passages_from_table(path, encoding)
        if suffix in _HUB_SUFFIXES:
            return passages_from_hub_rows(_read_rows(path, encoding), _is_hub_validation_file(path) or None)
        raise ValueError(f"unknown file type; expected .json, .zip, {', '.join(TABLE_SUFFIXES)}")


def has_flattened_answers(path: str | Path, encoding: str = "utf-8-sig") -> bool:
    """Whether the file holds the Hub's validation answers, on which no score is the official one."""
    path = Path(path)
    if path.suffix.lower() not in _HUB_SUFFIXES:
        return False
    with naming_file(path):
        return _is_hub_validation_file(path) or rows_are_flattened(_read_rows(path, encoding))


def _is_table(path: Path, encoding: str) -> bool:
    """Whether the file has an `answer` for each question, rather than the Hub's `answers_spans`."""
    if path.suffix.lower() not in _HUB_SUFFIXES:
        return path.suffix.lower() in TABLE_SUFFIXES
    first = next(read_rows(path, encoding), None)
    return first is not None and first.name_of(QUESTION) is not None and "answers_spans" not in first.cells


def _is_hub_validation_file(path: Path) -> bool:
    return re.fullmatch(r"validation-\d+-of-\d+.*", path.stem) is not None


@contextmanager
def naming_file(path: str | Path, encoding_flag: str = "--encoding") -> Iterator[None]:
    """Put the file's name in front of any complaint about its content."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path}: not {error.encoding} text (byte 0x{error.object[error.start]:02x}); name its encoding, "
            f"as in {encoding_flag} cp1252 or {encoding_flag} utf-16"
        ) from error
    except (ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path}: {error}") from error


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


def _read_rows(path: Path, encoding: str) -> list[Any]:
    if path.suffix.lower() == ".parquet":
        import pyarrow.parquet  # Slow to import, and no other format needs it.

        with path.open("rb") as stream:
            return list(pyarrow.parquet.ParquetFile(stream).read().to_pylist())
    rows = []
    # Not splitlines(): a JSON string may hold U+2028.
    for number, line in enumerate(path.read_text(encoding).split("\n"), 1):
        try:
            if line.strip():
                rows.append(json.loads(line))
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not JSON: {error.msg}") from error
    return rows


def _from_json(data: Any) -> list[Passage]:
    if not isinstance(data, dict):
        raise ValueError("expected a JSON object in DROP's or SQuAD's layout")
    if isinstance(data.get("data"), list):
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
        # DROP's layout has no way to write "no answer"; the program says it.
        nothing = (Answer((), "none"),) if program and program.operation == "none" else ()
        questions.append(Question(question_id, text, tuple(filter(None, answers)) or nothing, program))
    return Passage(name, context, tuple(questions))


def _drop_answer(record: Any, where: str) -> Answer | None:
    """Follow the official script: a number, else spans, else a date; None where that starts blank."""
    if number := str(field(record, "number", _SCALAR, where, "")):
        answer = Answer((number,), "number")
    elif spans := strings(record, "spans", where):
        answer = Answer(tuple(spans), "span" if len(spans) == 1 else "spans")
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
