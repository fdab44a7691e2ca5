"""Shortens the start and the end of the command's own process, which take far longer than an answer."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

# transformers does not require these, but imports them wherever they are installed, for other models.
_UNUSED_BY_ASK = ("scipy", "sklearn", "torchaudio", "torchvision")


@contextmanager
def quick_imports(command: str) -> Iterator[None]:
    """Modules last as long as the process, so the garbage collector need never search them."""
    if command == "ask":
        for name in _UNUSED_BY_ASK:  # `None` is how Python marks a module as absent.
            sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def leave_at_once(status: int) -> NoReturn:
    """Ends the process without taking its modules apart. Only for a command that holds nothing to close."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
