"""Each source of training questions, from the folder of source data that docs/training_data.md lays out."""

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from recipe.check_sheets import read_contexts
from recipe.converters.finqa import read_finqa
from recipe.converters.gsm8k import read_gsm8k
from recipe.converters.plain import read_plain
from recipe.converters.tatqa import read_tatqa
from recipe.converters.wtq import read_wtq
from recipe.generators.everyday import generate_everyday
from recipe.generators.football import read_games
from recipe.generators.labelled import attach_programs
from recipe.generators.mixture import Amounts, Sources, mix
from recipe.generators.sentences import lone_sentences
from recipe.generators.sheets import read_sheets
from recipe.label_files import LABELS, is_held_out, read_labels

Source = Callable[[Path, random.Random], list[Passage]]
_EVERYDAY_PASSAGES = 3000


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


def _converted(read: Source, *names: str) -> Source:
    return lambda data, rng: [passage for name in names for passage in read(data / "other" / name, rng)]


def _plain(data: Path, rng: random.Random) -> list[Passage]:
    """SQuAD's paragraphs with the questions that were written for them, XQuAD and Quoref."""
    written = {passage.context: passage.questions for passage in read_labels(data, ["squad"])}
    passages = _converted(read_plain, "squad_train_part.json.gz", "xquad_en.json", "quoref_dev.json.gz")(
        data, rng
    )
    passages = [replace(each, questions=each.questions + written.pop(each.context, ())) for each in passages]
    # A passage costs as much as fifteen questions, so one with few is poor value.
    return [passage for passage in passages if len(passage.questions) >= 5]


def _sentences(data: Path, rng: random.Random) -> list[Passage]:
    passages = [*read_labels(data, ["written", "drop"]), *_sheets(data, rng)]
    kept = (passage for passage in passages if not is_held_out(passage.context))
    return [sentence for passage in kept for sentence in lone_sentences(passage)]


SOURCES: dict[str, Source] = {
    "sentences": _sentences,
    "documents": lambda data, _: read_labels(data, ["documents"]),
    "written": lambda data, _: read_labels(data, ["written"]),
    "drop": lambda data, _: read_labels(data, ["drop"]),
    "sheets": _sheets,
    "plain": _plain,
    "everyday": lambda _, rng: [generate_everyday(rng) for _ in range(_EVERYDAY_PASSAGES)],
    "boolq": _converted(read_plain, "boolq_train_part.json.gz"),
    "tatqa": _converted(read_tatqa, "tatqa_dev.json", "tatqa_train_part.json.gz"),
    "finqa": _converted(read_finqa, "finqa_dev_part.json.gz"),
    "gsm8k": _converted(read_gsm8k, "gsm8k_train.json.gz"),
    "wtq": _converted(read_wtq, "wtq_train.json.gz"),
}
# These get generated questions too, which cost little once their passage is read.
LAID_OUT_SOURCES = ("documents", "wtq", "tatqa")
SCALED_SOURCES = ("documents", "written", "tatqa")
SLOW_SOURCES = ("tatqa", "finqa", "gsm8k", "wtq")
