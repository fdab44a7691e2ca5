"""Which questions each step trains on. It follows from the seed alone, so a run can resume anywhere."""

import heapq
import math
import random
from collections.abc import Callable, Sequence

from .features import Unit

Batch = list[Unit]
NOTHING_TO_LEARN = "No training question has an answer that the operations can derive."


class Schedule:
    """A step has `batches_per_step` batches, each of `batch_size` passages or about `batch_tokens`."""

    def __init__(
        self,
        derivations: Sequence[Sequence[int]],
        questions_per_unit: int,
        batch_size: int,
        batches_per_step: int,
        seed: int,
        batch_tokens: int | None = None,
        tokens_of: Callable[[Unit], int] = lambda _: 1,
    ) -> None:
        """`derivations` has each passage's count of derivations per question."""
        self.usable = [[question for question, count in enumerate(counts) if count] for counts in derivations]
        self.questions_per_unit, self.batches_per_step, self.seed = questions_per_unit, batches_per_step, seed
        self.batch_size, self.batch_tokens, self.tokens_of = batch_size, batch_tokens, tokens_of
        units = self._shuffle(random.Random(seed))
        if not units:
            raise ValueError(NOTHING_TO_LEARN)
        batches = (
            min(len(units), sum(map(tokens_of, units)) / batch_tokens)
            if batch_tokens
            else len(units) / batch_size
        )
        self.steps_per_epoch = math.ceil(batches / batches_per_step)
        self._epoch = -1
        self._steps: list[list[Batch]] = []

    def batches(self, step: int) -> list[Batch]:
        """The last step of an epoch may have empty batches."""
        epoch, place = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            rng = random.Random(f"{self.seed}/{epoch}")
            units = self._shuffle(rng)
            self._epoch, self._steps = (
                epoch,
                self._pack(units, rng) if self.batch_tokens else self._deal(units),
            )
        return self._steps[place]

    def _shuffle(self, rng: random.Random) -> list[Unit]:
        units: list[Unit] = []
        for row, usable in enumerate(self.usable):
            questions = rng.sample(usable, len(usable))
            parts = math.ceil(len(questions) / self.questions_per_unit)
            units += [(row, questions[part::parts]) for part in range(parts)]
        rng.shuffle(units)
        return units

    def _deal(self, units: list[Unit]) -> list[list[Batch]]:
        count, size = self.batches_per_step, self.batch_size * self.batches_per_step
        steps = (units[start : start + size] for start in range(0, len(units), size))
        return [[step[batch::count] for batch in range(count)] for step in steps]

    def _pack(self, units: list[Unit], rng: random.Random) -> list[list[Batch]]:
        """Longest first, each into the lightest batch. A step's batches weigh alike, so no process waits."""
        count = self.batches_per_step
        heap: list[tuple[int, int, Batch]] = [
            (0, number, []) for number in range(self.steps_per_epoch * count)
        ]
        for unit in sorted(units, key=self.tokens_of, reverse=True):
            tokens, number, batch = heap[0]
            heapq.heapreplace(heap, (tokens + self.tokens_of(unit), number, [*batch, unit]))
        batches = [batch for _, _, batch in sorted(heap)]
        steps = [batches[start : start + count] for start in range(0, len(batches), count)]
        return rng.sample(steps, len(steps))


def learning_rate_factor(progress: float, warmup: float, final: float = 0.0) -> float:
    """Linear warm-up, then a linear fall to `final` as `progress` reaches 1."""
    if progress < warmup:
        return progress / warmup
    return final + (1 - final) * max(0.0, 1 - progress) / max(1 - warmup, 1e-9)
