"""The `ernie-drop` command. Each subcommand's module is imported only once its arguments are parsed."""

import argparse
import codecs
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module, metadata
from pathlib import Path
from typing import NoReturn

from .console import complain, waiting
from .paths import check_paths, place_words
from .startup import leave_at_once, quick_imports

_LONGEST_MESSAGE = 600


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv`, the process is the command's own, and is tuned to start and end quickly."""
    arguments = _parse(argv)
    if argv is not None:
        return _run(arguments, nullcontext())
    status = _run(arguments, quick_imports(arguments.command))
    if arguments.command == "ask":
        leave_at_once(status)
    return status


def _run(arguments: argparse.Namespace, importing: AbstractContextManager[None]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console that lacks a letter still shows the answer.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        check_paths(arguments)
        with waiting("Starting"), importing:
            command = import_module(f".{arguments.command}", __package__)
        status: int = command.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if arguments.traceback:
            raise
        complain(f"error: {_describe(error)}")
        return 1
    return status


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    if not place_words(arguments, rest, sys.argv[1:] if argv is None else argv):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    message = str(error)
    if len(message) > _LONGEST_MESSAGE:
        return f"{message[:_LONGEST_MESSAGE]}... (--traceback shows the rest)"
    if isinstance(error, ValueError | OSError):
        return message
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"{type(error).__name__}: {message} (--traceback shows where)"


def _version() -> str:
    try:
        return metadata.version("ernie-drop")
    except metadata.PackageNotFoundError:
        return "(not installed)"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"error: {message} (see {self.prog} --help)")
        raise SystemExit(2)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ernie-drop", description="Answer questions about a text, and show the working.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {_version()}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary, add_arguments in (
        ("ask", "answer questions about a passage, files or folders", _ask_arguments),
        ("predict", "answer a file of questions", _predict_arguments),
        ("score", "score predictions against gold answers", _score_arguments),
        ("demo", "serve a page for trying the model", _demo_arguments),
        ("serve", "answer questions over HTTP", _serve_arguments),
        ("push", "publish a model to the Hugging Face Hub", _push_arguments),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        add_arguments(command)
        command.add_argument("--traceback", action="store_true", help="show where an error arose")
    return parser


def _ask_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", nargs="*", metavar="QUESTION", help="with none, keep asking")
    add = parser.add_mutually_exclusive_group().add_argument
    add("-c", "--context", metavar="TEXT", help="the passage (default: standard input)")
    _files_argument(add, "the files and folders to ask")
    add = parser.add_argument
    add("--json", action="store_true", help="print one JSON object per question")
    add("--top-k", type=_ranged(int, 1, 100), default=1, metavar="K", help="show up to K candidates")
    _answering_arguments(parser)


def _predict_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a table, a .txt with a question a line, DROP or SQuAD")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=".jsonl, .csv, or .json for DROP's")
    add("--batch-size", type=_ranged(int, 1, 4096), default=32, metavar="N", help="questions per pass (32)")
    _question_file_arguments(parser)
    _answering_arguments(parser)


def _score_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("predictions", type=Path, metavar="PREDICTIONS", help="DROP's predictions JSON, or predict's output")
    add("gold", type=Path, metavar="GOLD", help="DROP, SQuAD, or a table with an answer column")
    add("--report", type=Path, metavar="PAGE.html", help="also write a self-contained HTML report")
    add("--json", action="store_true", help="print the scores as JSON")
    add("--metric", choices=("official", "value"), help="default: official for DROP's files, else value")
    _question_file_arguments(parser)
    _encoding_argument(parser, "--encoding", "GOLD")
    _encoding_argument(parser, "--predictions-encoding", "PREDICTIONS")


def _demo_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    add("--port", type=_ranged(int, 1, 65535), help="default: the first free one from 7860")
    _model_arguments(parser)


def _serve_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, metavar="FOLDER", help="documents for questions that bring no text")
    add("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    add("--port", type=_ranged(int, 0, 65535), default=8000, metavar="N", help="0 for any free one (8000)")
    _encoding_argument(parser, "--encoding", "the folder's text files")
    _model_arguments(parser)


def _push_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("repo_id", metavar="REPO_ID", help="such as your-name/ernie-drop")
    add("--model", type=Path, metavar="FOLDER", help="a trained folder (default: the bundled model)")
    add("--public", action="store_true", help="make the repo public, even one that is private now")


def _question_file_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _files_argument(add, "the files and folders that every question is asked of")
    add("--split", choices=("train", "dev"), help="which part of DROP's zip (default: dev)")
    add("--context-encoding", type=_encoding, metavar="NAME", help="of the context file, if it has its own")


def _files_argument(add: Callable[..., object], subject: str) -> None:
    text = f"{subject}: text, Markdown, HTML, PDF, docx, xlsx, CSV or .eml; give as many as you like"
    add(
        "-f",
        "--context-file",
        dest="context_files",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help=text,
    )


def _answering_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--min-score", type=_ranged(float, 0, 1), default=0.0, metavar="P", help="withhold answers below P")
    _encoding_argument(parser, "--encoding", "the input")
    _model_arguments(parser)


def _model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="FOLDER_OR_HUB_ID", help="default: the bundled model")
    parser.add_argument("--device", help="such as cpu or cuda:0 (default: CUDA if there is a GPU, else cpu)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--day-first", action="store_const", const=True, help="read 05/03/2024 as 5 March")
    add("--month-first", action="store_const", const=False, dest="day_first", help="read it as May 3")


def _encoding_argument(parser: argparse.ArgumentParser, flag: str, subject: str) -> None:
    text = f"of {subject}, such as cp1252 (default: UTF-8, or as its byte-order mark says)"
    parser.add_argument(flag, type=_encoding, default="utf-8", metavar="NAME", help=text)


def _encoding(name: str) -> str:
    try:
        codec = codecs.lookup(name).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return "utf-8-sig" if codec == "utf-8" else codec


def _ranged(kind: Callable[[str], float], low: int, high: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}, not {text}")
        return value

    return number
