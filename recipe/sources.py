"""Each source of training questions, from the folder of source data that docs/training_data.md lays out."""

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from recipe.check_sheets import read_contexts
from recipe.generators.football import read_games
from recipe.generators.labelled import attach_programs
from recipe.generators.mixture import Amounts, Sources, mix
from recipe.generators.sheets import read_sheets
from recipe.label_files import LABELS, is_held_out, read_labels

Source = Callable[[Path, random.Random], list[Passage]]


def _sheets(data: Path, rng: random.Random) -> list[Passage]:
    """DROP's labelled part, the fact sheets, and the generators of passages like theirs."""
    drop = data / "drop/train_part.json"
    contexts = read_contexts(drop, data / "other/xquad_en.json")
    sources = Sources(
        attach_programs(read_passages(drop), sorted(LABELS.glob("programs/*.txt"))),
        [sheet for path in sorted(LABELS.glob("sheets/*.txt")) for sheet in read_sheets(path, contexts)],
        [game for path in sorted(LABELS.glob("games/*.txt")) for game in read_games(path, contexts)],
    )
    return mix(sources, Amounts(1.2, 0.3, 0, 250, 100), rng.randrange(1 << 30))


SOURCES: dict[str, Source] = {
    "documents": lambda data, _: read_labels(data, ["documents", "written"]),
    "drop": lambda data, _: read_labels(data, ["drop"]),
    "sheets": _sheets,
}
