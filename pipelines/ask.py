"""`ernie-drop ask`: questions about a passage, or about files and folders."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import Any, TextIO

from modeling_ernie.documents.plain import as_transcript
from modeling_ernie.limits import InputError, check_text

from .console import complain, printable
from .excerpts import Excerpt, excerpt, surroundings
from .highlight import pieces
from .inputs import read_context
from .loading import load_pipeline
from .material import Library, by_document, citation, is_one_passage, read_documents
from .paths import STANDARD_INPUT

_MARGIN = 80
_EXCERPTS_SHOWN = 10
_BOLD, _MARKED, _PLAIN = "\x1b[1m", "\x1b[30;43m", "\x1b[0m"


def run(arguments: argparse.Namespace) -> int:
    for number, question in enumerate(arguments.questions, 1):
        try:
            check_text("question", question)
        except ValueError as error:
            raise ValueError(f"question {number}: {error}") from error
    with ExitStack() as stack:
        material, typed = _material(arguments), sys.stdin
        if not arguments.questions and _reads_standard_input(arguments) and not typed.isatty():
            typed = stack.enter_context(_open_terminal())
        qa = load_pipeline(arguments.model, arguments.device)
        options = {name: getattr(arguments, name) for name in ("top_k", "min_score", "day_first")}
        status = 1 if isinstance(material, Library) and material.problems else 0
        for question in arguments.questions or _typed_questions(typed):
            try:
                if isinstance(material, str):
                    found = qa(question, material, **options)
                else:
                    found = material.cite(qa(question=question, documents=material.collection, **options))
            except InputError as error:
                complain(f"error: {error.reason}")
                status = 1
                continue
            answers = found if arguments.top_k > 1 else [found]
            texts = material.texts if isinstance(material, Library) else material
            if isinstance(material, str) and arguments.context_files and not _reads_standard_input(arguments):
                texts = _cite_lines(answers, arguments.context_files[0].name, material)
            if arguments.json:
                others = {"alternatives": answers[1:]} if arguments.top_k > 1 else {}
                print(json.dumps({"question": question} | answers[0] | others), flush=True)
            else:
                ending = "\n" if len(arguments.questions) == 1 else "\n\n"
                print(render(question, texts, answers, _wants_colour()), end=ending, flush=True)
    return status


def _reads_standard_input(arguments: argparse.Namespace) -> bool:
    return arguments.context is None and arguments.context_files in ([], [STANDARD_INPUT])


def _material(arguments: argparse.Namespace) -> str | Library:
    if arguments.context is not None:
        if arguments.context_files:
            raise ValueError(f"give --context or files such as {arguments.context_files[0]}, not both")
        check_text("context", arguments.context)
        return str(arguments.context)
    if not _reads_standard_input(arguments):
        if is_one_passage(arguments.context_files, arguments.encoding):
            return read_context(arguments.context_files[0], arguments.encoding)
        return Library(read_documents(arguments.context_files, arguments.encoding))
    if sys.stdin.isatty():
        print("Paste the passage, then press Ctrl-D on a new line.", file=sys.stderr)
    return read_context(None, arguments.encoding)


def _cite_lines(answers: list[dict[str, Any]], name: str, text: str) -> dict[str, str]:
    """Cites a lone text file as a document, and returns its text by its name."""
    transcript = as_transcript(text)
    for answer in answers:
        answer["document"] = None if answer.get("start") is None else name
        for item in answer["evidence"]:
            if item["source"] == "context":
                item.update(transcript.citation_at(item["start"]), document=name)
    return {name: text}


def _open_terminal() -> TextIO:
    try:
        return open("CON" if os.name == "nt" else "/dev/tty")
    except OSError as error:
        raise ValueError("the passage took standard input, so give the questions as arguments") from error


def _typed_questions(stream: TextIO) -> Iterator[str]:
    prompt = "? " if stream.isatty() else ""
    if prompt:
        print("Ask a question. Ctrl-D ends.", file=sys.stderr)
    while True:
        print(prompt, end="", file=sys.stderr, flush=True)
        if not (line := stream.readline()):
            return
        if question := line.removeprefix("\ufeff").strip():
            yield question


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def render(question: str, texts: str | Mapping[str, str], answers: list[dict[str, Any]], colour: bool) -> str:
    """The best answer with its working and evidence, then the others. Without colour, evidence is in [ ].

    `texts` is the passage, or each document's text by its id.
    """
    best = answers[0]
    opening, closing = (_MARKED, _PLAIN) if colour else ("[", "]")

    def marked(text: str, evidence: list[dict[str, Any]], source: str, margin: int | None) -> str:
        return "".join(
            f"{opening}{printable(piece)}{closing}" if is_evidence else printable(piece)
            for piece, is_evidence in pieces(text, evidence, source, margin)
        ).strip()

    def shown(answer: dict[str, Any]) -> str:
        return printable(answer["display"]) or "(no answer)"

    answer = f"{_BOLD}{shown(best)}{_PLAIN}" if colour else shown(best)
    lines = [
        ("Question", marked(question, best["evidence"], "question", None)),
        ("Answer", f"{answer}  (score {best['score']:.2f})"),
        ("Reason" if best["type"] == "none" else "Working", printable(best["explanation"])),
    ]
    quoted = [item for item in best["evidence"] if item["source"] == "context"]
    if not isinstance(texts, str):
        parts = list(_excerpts(texts, quoted))
        for part in parts[:_EXCERPTS_SHOWN]:
            lines += [
                ("Evidence", marked(*part, "context", _MARGIN)),
                ("Source", printable(citation(part.evidence))),
            ]
        if others := [item for part in parts[_EXCERPTS_SHOWN:] for item in part.evidence]:
            lines.append(("Also", printable(citation(others))))
    elif quoted:
        lines.append(("Evidence", marked(texts, quoted, "context", _MARGIN)))
    for other in answers[1:]:
        said = "  ".join(
            map(printable, filter(None, [other["explanation"], citation(other.get("evidence", ()))]))
        )
        lines.append(("Or", f"{shown(other)}  (score {other['score']:.2f})  {said}"))
    return "\n".join(f"{label + ':':<10}{text}" for label, text in lines)


def _excerpts(texts: Mapping[str, str], evidence: list[dict[str, Any]]) -> Iterator[Excerpt]:
    """Each paragraph that holds evidence, and of a table each row."""
    for name, items in by_document(evidence).items():
        for span in surroundings(texts[name], items, "\n\n"):
            part = excerpt(texts[name], items, *span)
            rows = surroundings(*part, "\n") if part.text.startswith("|") else [(0, len(part.text))]
            yield from (excerpt(*part, *row) for row in rows)
