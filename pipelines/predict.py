"""`ernie-drop predict`: a file of questions in, a file of answers out."""

import argparse
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from modeling_ernie.data.columns import CONTEXT, QUESTION, missing_column
from modeling_ernie.data.tables import Row, read_rows
from modeling_ernie.data.text_files import naming_file
from modeling_ernie.limits import InputError, check_text

from .console import complain, counted
from .inputs import listed_questions, open_source
from .loading import load_pipeline
from .material import Library, citation
from .outputs import CITING_KEYS, RESULT_KEYS, WRITERS, check_destination, whole_file
from .team import Team, joining

# Rows are read a chunk ahead, to find those that share a passage. The limits bound memory.
_CHUNK_ROWS = 8192
_CHUNK_CHARACTERS = 16_000_000
# Small enough to move the progress bar, to share among processes, and to find a refused row quickly.
_ROWS_PER_CALL = 128
_CHARACTERS_PER_CALL = 250_000

Result = dict[str, Any]


class QuestionFile:
    """The rows of any supported file. Each iteration reads a table afresh."""

    def __init__(self, path: Path, arguments: argparse.Namespace) -> None:
        source = open_source(path, arguments)
        self.path, self.encoding, self.context = path, source.encoding, source.context
        self.library = Library(source.documents) if source.documents else None
        self.required = (QUESTION,) if self.context or self.library else (QUESTION, CONTEXT)
        self.is_list = source.is_list
        self.passages = None if source.is_table or source.is_list else source.passages()

    def __iter__(self) -> Iterator[Row]:
        if self.passages is None:
            with naming_file(self.path):
                if self.is_list:
                    yield from listed_questions(self.path, self.encoding)
                else:
                    yield from read_rows(self.path, self.encoding, self.required)
            return
        pairs = ((passage, question) for passage in self.passages for question in passage.questions)
        for number, (passage, question) in enumerate(pairs, 1):
            cells = {"id": question.id, "passage_id": passage.id, "question": question.text}
            yield Row(number, number, cells | {"context": passage.context})

    def contents(self) -> Iterator[Any]:
        """All the text that the answers rest on."""
        yield self.context
        yield from self.library.texts.items() if self.library else ()
        yield from (row.cells for row in self)

    def example(self, row: Row) -> dict[str, Any]:
        if self.library:
            return {"question": row.get(QUESTION), "documents": self.library.collection}
        return {"question": row.get(QUESTION), "context": self.context or row.get(CONTEXT)}

    def cited(self, result: Result) -> Result:
        if not self.library or "error" in result:
            return result
        return result | {"citation": citation(self.library.cite(result)["evidence"])}

    def problem(self, row: Row) -> str | None:
        if row.problem:
            return row.problem
        try:
            for column in self.required:
                if row.name_of(column) is None:
                    raise missing_column(column, row.cells)
            for field, value in self.example(row).items():
                if field != "documents":
                    check_text(field, value)
        except ValueError as error:
            return str(error)
        return None


def run(arguments: argparse.Namespace) -> int:
    output: Path = arguments.output
    if output.suffix.lower() not in WRITERS:
        raise ValueError(f"{output}: the output must end in {', '.join(WRITERS)}")
    with joining() as team:
        if team.is_writer:
            check_destination(output, [arguments.file, *arguments.context_files])
        questions = QuestionFile(arguments.file, arguments)
        total, columns = _survey(questions)
        team.check_same(questions.contents())
        answers = _answer_all(questions, total, team, arguments)
        if not team.is_writer:
            deque(answers, maxlen=0)
            return 0
        failures = _write(output, questions, columns, answers)
    failed = f"; {counted(failures, 'row')} failed" if failures else ""
    complain(f"wrote {counted(total - failures, 'answer')} to {output}{failed}")
    return 1 if failures or questions.library and questions.library.problems else 0


def _write(
    output: Path, questions: QuestionFile, columns: list[str], answers: Iterable[tuple[Row, Result]]
) -> int:
    """Reports the rows that failed, and returns how many did."""
    writer_class, failures = WRITERS[output.suffix.lower()], 0
    with whole_file(output, writer_class.encoding) as stream:
        writer = writer_class(stream, columns, CITING_KEYS if questions.library else RESULT_KEYS)
        for row, result in answers:
            problem = result.get("error")
            try:
                writer.write(row, questions.cited(result))
            except ValueError as error:
                problem = str(error)
            if problem:
                failures += 1
                with tqdm.external_write_mode(file=sys.stderr):
                    complain(f"{questions.path}: row {row.number}: {problem}")
        writer.finish()
    return failures


def _survey(questions: QuestionFile) -> tuple[int, list[str]]:
    """Counts the rows and gathers their columns. A file of no use fails here, before the model loads."""
    total, first_problem, is_usable = 0, "there are no questions", False
    columns: dict[str, None] = {}
    for total, row in enumerate(questions, 1):
        columns |= dict.fromkeys(row.cells)
        if not is_usable:
            problem = questions.problem(row)
            is_usable = problem is None
            if total == 1:
                first_problem = f"no row can be answered; row {row.number}: {problem}"
    if not is_usable:
        raise ValueError(f"{questions.path}: {first_problem}")
    return total, list(columns)


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    size = 0
    for row in rows:
        chunk.append(row)
        size += sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
        if len(chunk) == _CHUNK_ROWS or size > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _calls(contexts: Sequence[str]) -> list[list[int]]:
    """Indices, a call at a time. A passage's questions are parted only if they are too many for one."""
    by_context: dict[str, list[int]] = {}
    for index, context in enumerate(contexts):
        by_context.setdefault(context, []).append(index)
    calls: list[list[int]] = []
    size = 0
    for context, indices in by_context.items():
        for start in range(0, len(indices), _ROWS_PER_CALL):
            part = indices[start : start + _ROWS_PER_CALL]
            size += len(context)
            if not calls or len(calls[-1]) + len(part) > _ROWS_PER_CALL or size > _CHARACTERS_PER_CALL:
                calls.append([])
                size = len(context)
            calls[-1] += part
    return calls


def _answer_all(
    questions: QuestionFile, total: int, team: Team, arguments: argparse.Namespace
) -> Iterator[tuple[Row, Result]]:
    """The results in the file's order. The calls are the same however many processes share them."""
    options = {name: getattr(arguments, name) for name in ("batch_size", "min_score", "day_first")}
    qa = partial(load_pipeline(arguments.model, team.device(arguments.device)), **options)
    with tqdm(
        total=total, unit="question", disable=None if team.is_writer else True, smoothing=0
    ) as progress:
        for chunk in _chunks(questions):
            done: list[tuple[int, Result]] = []
            for call in team.share_of(_calls([str(questions.example(row).get("context")) for row in chunk])):
                done += zip(call, _answer(qa, questions, [chunk[index] for index in call]), strict=True)
                progress.update(len(call))
            results = dict(team.gather(done))
            progress.update(len(chunk) - len(done))
            yield from ((row, results[index]) for index, row in enumerate(chunk))


def _answer(qa: Callable[..., Any], questions: QuestionFile, rows: list[Row]) -> list[Result]:
    problems = [questions.problem(row) for row in rows]
    examples = [questions.example(row) for row, problem in zip(rows, problems, strict=True) if not problem]
    results = iter(_isolating_errors(qa, examples))
    return [{"error": problem} if problem else next(results) for problem in problems]


def _isolating_errors(qa: Callable[..., Any], examples: list[dict[str, Any]]) -> list[Result]:
    """One input fails a whole call, so the others are answered without it."""
    if not examples:
        return []
    try:
        return list(qa(examples))
    except InputError as error:
        start, end, failed = error.index, error.index + 1, [{"error": error.reason}]
    except Exception as error:
        # Other errors name no input, so the call is halved. torch raises RuntimeError when a CPU has no room.
        if len(examples) == 1:
            is_memory = isinstance(error, MemoryError | torch.OutOfMemoryError)
            return [{"error": "out of memory" if is_memory else f"the model failed: {error}"}]
        start, end, failed = len(examples) // 2, len(examples) // 2, []
    return _isolating_errors(qa, examples[:start]) + failed + _isolating_errors(qa, examples[end:])
