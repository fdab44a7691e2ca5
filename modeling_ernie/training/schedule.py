"""Which questions each step trains on. It follows from the seed alone, so a run can resume anywhere."""

import math
import random
from collections.abc import Sequence

from .features import Unit


class Schedule:
    def __init__(
        self, derivations: Sequence[Sequence[int]], questions_per_unit: int, units_per_step: int, seed: int
    ) -> None:
        """`derivations` has each passage's count of derivations per question."""
        self.usable = [[question for question, count in enumerate(counts) if count] for counts in derivations]
        self.questions_per_unit, self.units_per_step, self.seed = questions_per_unit, units_per_step, seed
        units = sum(math.ceil(len(questions) / questions_per_unit) for questions in self.usable)
        if not units:
            raise ValueError("No training question has an answer that the operations can derive.")
        self.steps_per_epoch = math.ceil(units / units_per_step)
        self._epoch = -1
        self._units: list[Unit] = []

    def units(self, step: int) -> list[Unit]:
        epoch, place = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._epoch, self._units = epoch, self._shuffle(random.Random(f"{self.seed}/{epoch}"))
        return self._units[place * self.units_per_step : (place + 1) * self.units_per_step]

    def _shuffle(self, rng: random.Random) -> list[Unit]:
        units: list[Unit] = []
        for row, usable in enumerate(self.usable):
            questions = rng.sample(usable, len(usable))
            parts = math.ceil(len(questions) / self.questions_per_unit)
            units += [(row, questions[part::parts]) for part in range(parts)]
        rng.shuffle(units)
        return units


def learning_rate_factor(progress: float, warmup: float) -> float:
    """Linear warm-up, then linear decay to zero as `progress` reaches 1."""
    return progress / warmup if progress < warmup else max(0.0, 1 - progress) / max(1 - warmup, 1e-9)
