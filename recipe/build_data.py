"""Build the bundled model's training set from the files that you name and the labels here."""

import argparse
from collections import Counter
from pathlib import Path

from check_sheets import read_contexts

from modeling_ernie.data.program_json import write_passages
from modeling_ernie.data.readers import read_passages
from recipe.generators.football import read_games
from recipe.generators.labelled import attach_programs
from recipe.generators.mixture import Amounts, Sources, mix
from recipe.generators.sheets import read_sheets
from recipe.generators.tatqa import read_tatqa

HERE = Path(__file__).parent
INGREDIENTS = ("programs", "sheets", "generators", "other", "variation")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drop", type=Path, required=True, help="DROP's train JSON, or a part of it")
    parser.add_argument("--xquad", type=Path, help="the English XQuAD file")
    parser.add_argument("--tatqa", type=Path, help="a TAT-QA file")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--size", type=float, default=1.0, help="scales the whole set")
    parser.add_argument(
        "--only", nargs="*", choices=INGREDIENTS, default=INGREDIENTS, help="what to add to DROP"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    sources = Sources(read_passages(arguments.drop))
    if "programs" in arguments.only:
        sources.drop = attach_programs(list(sources.drop), sorted(HERE.glob("programs/*.txt")))
    if "sheets" in arguments.only:
        contexts = read_contexts(arguments.drop, arguments.xquad)
        sources.sheets = [
            sheet for path in sorted(HERE.glob("sheets/*.txt")) for sheet in read_sheets(path, contexts)
        ]
        sources.games = [
            game for path in sorted(HERE.glob("games/*.txt")) for game in read_games(path, contexts)
        ]
    if "other" in arguments.only:
        files = ((read_passages, arguments.xquad), (read_tatqa, arguments.tatqa))
        sources.other = [passage for read, path in files if path for passage in read(path)]
    size, generated = arguments.size, arguments.size * ("generators" in arguments.only)
    amounts = Amounts(
        9 * size, 5 * size, 2 * size, 3300 * generated, 1400 * generated, "variation" in arguments.only
    )

    passages = mix(sources, amounts, arguments.seed)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    write_passages(passages, arguments.output)
    programs = [question.program for passage in passages for question in passage.questions]
    print(f"{len(passages):,} passages, {len(programs):,} questions")
    print(Counter(program.operation if program else "answer only" for program in programs).most_common())


if __name__ == "__main__":
    main()
