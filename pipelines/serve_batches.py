"""Lets concurrent requests share the model's batches."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from modeling_ernie.request_format import Row

# A long request takes many turns, and other requests get theirs in between.
_TURN_QUESTIONS = 32
_CALL_QUESTIONS = 128
_SECONDS_OF_QUIET = 0.004


def turns(rows: list[Row]) -> list[list[int]]:
    """A request's indices, a turn at a time. Questions on one context are adjacent, so it is read once."""
    by_context: dict[str | None, list[int]] = {}
    for index, row in enumerate(rows):
        by_context.setdefault(row["context"], []).append(index)
    order = [index for indices in by_context.values() for index in indices]
    return [order[start : start + _TURN_QUESTIONS] for start in range(0, len(order), _TURN_QUESTIONS)]


@dataclass(eq=False)
class _Turn:
    rows: list[Row]
    options: dict[str, Any]
    results: Future[list[Any]] = field(default_factory=Future)


class Batcher:
    """One thread runs the pipeline. Whatever arrives while it is busy goes into its next call together."""

    def __init__(self, qa: Any) -> None:
        self._qa = qa
        self._waiting: list[_Turn] = []
        self._arrivals = threading.Condition()
        self._just_answered = 0
        self._worker = ThreadPoolExecutor(1, "ernie")

    def submit(self, rows: list[Row], options: dict[str, Any]) -> Future[list[Any]]:
        turn = _Turn(rows, options)
        with self._arrivals:
            self._waiting.append(turn)
            self._arrivals.notify()
        self._worker.submit(self._take_turns)
        return turn.results

    def _take_turns(self) -> None:
        taken: list[_Turn] = []
        room = _CALL_QUESTIONS
        with self._arrivals:
            # Clients that were answered together ask again together; the first must not be answered alone.
            while 0 < len(self._waiting) < self._just_answered and self._arrivals.wait(_SECONDS_OF_QUIET):
                pass
            for turn in self._waiting:
                if turn.options == self._waiting[0].options and len(turn.rows) <= room:
                    taken.append(turn)
                    room -= len(turn.rows)
            self._waiting = [turn for turn in self._waiting if turn not in taken]
        if wanted := [turn for turn in taken if turn.results.set_running_or_notify_cancel()]:
            self._answer(wanted)
            self._just_answered = len(wanted) + len(self._waiting)

    def _answer(self, turns: list[_Turn]) -> None:
        try:
            results = iter(self._qa([row for turn in turns for row in turn.rows], **turns[0].options))
        except Exception as error:
            if len(turns) == 1:
                turns[0].results.set_exception(error)
            else:  # One request's fault must cost no other its answers.
                self._answer(turns[: len(turns) // 2])
                self._answer(turns[len(turns) // 2 :])
            return
        for turn in turns:
            turn.results.set_result([next(results) for _ in turn.rows])
