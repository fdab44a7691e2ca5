"""Writing to a terminal, where users' text must not act as control codes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], re.sub(r"\s+", " ", text))


def complain(message: str) -> None:
    print(f"ernie-drop: {printable(message).strip()}", file=sys.stderr)


@contextmanager
def waiting(message: str) -> Iterator[None]:
    """Shows the message in a terminal until the block ends. A log or a pipe gets nothing."""
    line = f"{printable(message)}..."
    shown, erased = (line, f"\r{' ' * len(line)}\r") if sys.stderr.isatty() else ("", "")
    print(shown, end="", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(erased, end="", file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
