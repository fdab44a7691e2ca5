"""The processes that `accelerate launch` started to share a file, or else this process alone."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch

T = TypeVar("T")

# A process that fails is noticed at once, so this bounds only the wait for a slow one.
_PATIENCE = timedelta(hours=6)


class Team:
    """One process, which does everything."""

    is_writer = True

    def device(self, asked: str | None) -> str | None:
        return asked

    def check_same(self, inputs: Iterable[Any]) -> None:
        """Raises ValueError unless every process has these inputs."""

    def share_of(self, work: Sequence[T]) -> Sequence[T]:
        return work

    def gather(self, done: list[T]) -> list[T]:
        """What all the processes have done, once they all have."""
        return done


class _LaunchedTeam(Team):
    def __init__(self, state: Any) -> None:
        self._state, self.is_writer = state, state.is_main_process

    def device(self, asked: str | None) -> str | None:
        """A machine's processes take its GPUs in turn, unless one device is named."""
        if asked is None and os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("true", "1"):
            return "cpu"
        if asked in (None, "cuda") and torch.cuda.is_available():
            return f"cuda:{self._state.local_process_index % torch.cuda.device_count()}"
        return asked

    def check_same(self, inputs: Iterable[Any]) -> None:
        digest = hashlib.sha256()
        for each in inputs:
            digest.update(ascii(each).encode())
        if len(set(self.gather([digest.digest()]))) > 1:
            raise ValueError("the processes have different questions or documents; give each the same files")

    def share_of(self, work: Sequence[T]) -> Sequence[T]:
        return work[self._state.process_index :: self._state.num_processes]

    def gather(self, done: list[T]) -> list[T]:
        from accelerate.utils import gather_object

        try:
            return list(gather_object(done))
        except RuntimeError as error:
            raise ValueError(
                "another process has failed or cannot be reached; nothing was written"
            ) from error


@contextmanager
def joining() -> Iterator[Team]:
    """Waits for the other processes, if a launcher started any."""
    if not {"LOCAL_RANK", "ACCELERATE_USE_CPU"} & os.environ.keys():
        yield Team()
        return
    from accelerate import PartialState

    # Only answers pass between the processes, so they meet on the CPU wherever their models run.
    state = PartialState(cpu=True, timeout=_PATIENCE)
    try:
        yield _LaunchedTeam(state)
    finally:
        state.destroy_process_group()
