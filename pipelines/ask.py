"""`ernie-drop ask`: questions about one passage."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, TextIO

from modeling_ernie.limits import InputError, check_text

from .console import complain, printable
from .highlight import pieces
from .inputs import read_context
from .loading import keep_passage, load_pipeline

_MARGIN = 80
_BOLD, _MARKED, _PLAIN = "\x1b[1m", "\x1b[30;43m", "\x1b[0m"


def run(arguments: argparse.Namespace) -> int:
    for number, question in enumerate(arguments.questions, 1):
        try:
            check_text("question", question)
        except ValueError as error:
            raise ValueError(f"question {number}: {error}") from error
    with ExitStack() as stack:
        context, typed = _context(arguments), sys.stdin
        if not arguments.questions and _reads_standard_input(arguments) and not typed.isatty():
            typed = stack.enter_context(_open_terminal())
        qa = load_pipeline(arguments.model, arguments.device)
        keep_passage(qa, context)
        options = {name: getattr(arguments, name) for name in ("top_k", "min_score", "day_first")}
        status = 0
        for question in arguments.questions or _typed_questions(typed):
            try:
                found = qa(question, context, **options)
            except InputError as error:
                complain(f"error: {error.reason}")
                status = 1
                continue
            answers = found if arguments.top_k > 1 else [found]
            if arguments.json:
                others = {"alternatives": answers[1:]} if arguments.top_k > 1 else {}
                print(json.dumps({"question": question} | answers[0] | others), flush=True)
            else:
                ending = "\n" if len(arguments.questions) == 1 else "\n\n"
                print(render(question, context, answers, _wants_colour()), end=ending, flush=True)
    return status


def _reads_standard_input(arguments: argparse.Namespace) -> bool:
    return arguments.context is None and str(arguments.context_file or "-") == "-"


def _context(arguments: argparse.Namespace) -> str:
    if arguments.context is not None:
        check_text("context", arguments.context)
        return str(arguments.context)
    if not _reads_standard_input(arguments):
        return read_context(arguments.context_file, arguments.encoding)
    if sys.stdin.isatty():
        print("Paste the passage, then press Ctrl-D on a new line.", file=sys.stderr)
    return read_context(None, arguments.encoding)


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
        if line.strip():
            yield line.strip()


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def render(question: str, context: str, answers: list[dict[str, Any]], colour: bool) -> str:
    """The best answer with its working and evidence, then the others. Without colour, evidence is in [ ]."""
    best = answers[0]
    opening, closing = (_MARKED, _PLAIN) if colour else ("[", "]")

    def marked(text: str, source: str, margin: int | None) -> str:
        return "".join(
            f"{opening}{printable(piece)}{closing}" if is_evidence else printable(piece)
            for piece, is_evidence in pieces(text, best["evidence"], source, margin)
        ).strip()

    def shown(answer: dict[str, Any]) -> str:
        return printable(answer["display"]) or "(no answer)"

    answer = f"{_BOLD}{shown(best)}{_PLAIN}" if colour else shown(best)
    lines = [
        ("Question", marked(question, "question", None)),
        ("Answer", f"{answer}  (score {best['score']:.2f})"),
        ("Reason" if best["type"] == "none" else "Working", printable(best["explanation"])),
    ]
    if any(item["source"] == "context" for item in best["evidence"]):
        lines.append(("Evidence", marked(context, "context", _MARGIN)))
    for other in answers[1:]:
        lines.append(
            ("Or", f"{shown(other)}  (score {other['score']:.2f})  {printable(other['explanation'])}")
        )
    return "\n".join(f"{label + ':':<10}{text}" for label, text in lines)
