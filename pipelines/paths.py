"""Sorts a command's words into questions and paths, and checks the paths before anything slow is imported."""

import argparse
import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

STANDARD_INPUT = Path("-")
_FILE_NAME = re.compile(r"(?i)[^\s?]+\.(?:txt|md|html?|pdf|docx?|xlsx?|[ct]sv|eml)")
_FILE_FLAG = re.compile(r"-f|--context-f")
_INPUTS = ("file", "predictions", "gold", "folder")
# The positional arguments of the commands whose other words can only be more files.
_POSITIONALS = {"predict": ("file",), "score": ("predictions", "gold")}


def place_words(arguments: argparse.Namespace, words: list[str], argv: Sequence[str]) -> bool:
    """Finds a place for the words that argparse left over, and says whether there was one.

    The shell turns `-f docs/*.txt` into one file after the flag and the others as loose words.
    """
    if any(word.startswith("-") for word in words):
        return False
    if arguments.command == "ask":
        words, arguments.questions = [*arguments.questions, *words], []
        for word in words:
            if _names_a_path(word, bool(arguments.context_files)):
                arguments.context_files.append(Path(word))
            else:
                arguments.questions.append(word)
        return True
    if words and arguments.command in _POSITIONALS and arguments.context_files:
        names = _POSITIONALS[arguments.command]
        paths = [*(getattr(arguments, name) for name in names), *map(Path, words)]
        # Those before the flag are the command's own, and any still wanted come last.
        flag = next(index for index, word in enumerate(argv) if _FILE_FLAG.match(word))
        leading = sum(path in map(Path, argv[1:flag]) for path in paths[: len(names)])
        stop = leading + len(words)
        arguments.context_files += paths[leading:stop]
        vars(arguments).update(zip(names, paths[:leading] + paths[stop:], strict=True))
        return True
    return not words


def _names_a_path(word: str, has_files: bool) -> bool:
    """A mistyped file's name is reported, not asked as a question."""
    if _FILE_NAME.fullmatch(word) or os.path.isdir(word):
        return True
    return os.path.lexists(word) and (has_files or bool(Path(word).suffix))


def check_paths(arguments: argparse.Namespace) -> None:
    """Expands the patterns that the shell has not, as on Windows, and raises for a path that is absent."""
    files = [match for path in getattr(arguments, "context_files", ()) for match in _matches(path)]
    arguments.context_files = list(dict.fromkeys(files))
    if STANDARD_INPUT in files and (len(files) > 1 or arguments.command != "ask"):
        raise ValueError("-f - reads standard input, which only ask does, and not beside other files")
    for path in [*files, *(getattr(arguments, name, None) for name in _INPUTS)]:
        if path not in (None, STANDARD_INPUT):
            path.stat()


def _matches(path: Path) -> list[Path]:
    return (
        [path] if os.path.lexists(path) else sorted(map(Path, glob.glob(str(path), recursive=True))) or [path]
    )
