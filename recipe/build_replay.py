"""Build the sample of general questions that fine-tuning replays, from text written for this project."""

import argparse
import random
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from modeling_ernie.data.program_json import write_passages
from modeling_ernie.data.records import Passage
from modeling_ernie.training.replay import SAMPLE, SAMPLE_QUESTIONS
from recipe.generators.everyday import generate_everyday
from recipe.generators.football import ask_about_game, generate_game
from recipe.generators.passages import generate_passage
from recipe.label_files import is_held_out, read_labels

# Few questions a passage, so that even a small table meets several kinds of text.
_QUESTIONS_PER_PASSAGE = 8
# In characters. Longer ones would cost a fine-tuning more than they teach.
_LONGEST_CONTEXT, _LONGEST_QUESTION = 1500, 160
_LARGEST_WRITTEN_SHARE = 0.5


def _game(rng: random.Random) -> Passage:
    game = generate_game(rng)
    return Passage(game.id, game.context, tuple(ask_about_game(game, rng, _QUESTIONS_PER_PASSAGE)))


_GENERATORS: dict[Callable[[random.Random], Passage], float] = {
    generate_everyday: 5,
    lambda rng: generate_passage(rng, _QUESTIONS_PER_PASSAGE): 4,
    _game: 1,
}


def _trimmed(passage: Passage, rng: random.Random) -> Passage:
    """Without its questions if it is too long, or is one that the judge is fitted on."""
    is_usable = len(passage.context) <= _LONGEST_CONTEXT and not is_held_out(passage.context)
    questions = [each for each in passage.questions if is_usable and len(each.text) <= _LONGEST_QUESTION]
    return replace(passage, questions=tuple(rng.sample(questions, len(questions))[:_QUESTIONS_PER_PASSAGE]))


def sample(size: int, rng: random.Random) -> Iterator[Passage]:
    """Written passages up to their share of about `size` questions, and generated ones for the rest."""
    written, count = read_labels(Path(), ["written"]), 0
    rng.shuffle(written)
    while count < size:
        if written and count < _LARGEST_WRITTEN_SHARE * size:
            passage = written.pop()
        else:
            passage = rng.choices(list(_GENERATORS), list(_GENERATORS.values()))[0](rng)
        if (passage := _trimmed(passage, rng)).questions:
            count += len(passage.questions)
            yield passage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=SAMPLE)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    passages = list(sample(SAMPLE_QUESTIONS, random.Random(arguments.seed)))
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(arguments.output, "w") as archive:
        # Laid out as DROP's own archive. `ZipInfo` has a fixed date, so equal samples are equal files.
        write_passages(passages, path := Path(folder, "drop_dataset_train.json"))
        archive.writestr(zipfile.ZipInfo(path.name), path.read_bytes(), zipfile.ZIP_DEFLATED, 9)
    print(f"{len(passages):,} passages, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
