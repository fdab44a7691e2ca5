"""Build one stage of the bundled model's training set, or the questions that no stage trains on."""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from modeling_ernie.data.program_json import write_passages
from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from modeling_ernie.text_passage import Text
from recipe.generators.editing import Revision, follow
from recipe.generators.layout import ask_about_layout
from recipe.generators.scales import with_scales
from recipe.generators.strays import are_unrelated, stray_question
from recipe.label_files import is_held_out, text_id
from recipe.sources import LAID_OUT_SOURCES, SCALED_SOURCES, SLOW_SOURCES, SOURCES

_PIECE = re.compile(r"[^\W\d]{1,8}|\d{1,3}|[^\w\s|]")
_LONGEST_PASSAGE = 1400
_GENERATED_PER_PASSAGE = 5
_JOINED_SHARE = 0.06
_MISMATCHED_SHARE = 0.5


def estimated_tokens(passage: Passage) -> int:
    return sum(
        len(_PIECE.findall(text)) for text in (passage.context, *(each.text for each in passage.questions))
    )


def draw(
    passages: list[Passage], tokens: float, generated: int, uses: Counter[str], rng: random.Random
) -> Iterator[Passage]:
    """That many tokens of the passages used least so far, with up to `generated` more questions each.

    Of those that were used before, the ones with more questions come round sooner.
    """

    def turn(passage: Passage) -> tuple[float, float]:
        return uses[text_id(passage.context)] / len(passage.questions), rng.random()

    for passage in sorted(passages, key=turn):
        if tokens <= 0:
            return
        if len(_PIECE.findall(passage.context)) <= _LONGEST_PASSAGE:
            more = ask_about_layout(Text(passage.context), rng, generated) if generated else []
            passage = replace(passage, questions=(*passage.questions, *more))
            tokens -= estimated_tokens(passage)
            uses[text_id(passage.context)] += 1
            yield passage


def joined(passages: list[Passage]) -> Passage:
    """One long text, in which each passage distracts from the others' questions."""
    context, questions = "", []
    for passage in passages:
        moved = Revision("", [(0, 0, context)])
        # "The document does not say" may no longer hold.
        questions += [follow(each, "context", moved) for each in passage.questions if each.answers[0].spans]
        context += passage.context + "\n\n"
    return Passage("+".join(passage.id for passage in passages), context, tuple(questions))


def with_distractors(passages: list[Passage], rng: random.Random) -> Iterator[Passage]:
    waiting: list[Passage] = []
    for passage in passages:
        other = rng.choice(passages)
        if rng.random() < _JOINED_SHARE and all(are_unrelated(passage, each) for each in waiting):
            waiting.append(passage)
            if sum(len(each.context) for each in waiting) > 3500:
                yield joined(waiting)
                waiting = []
        elif rng.random() < _MISMATCHED_SHARE and (stray := stray_question(passage, other, rng)):
            yield replace(passage, questions=(*passage.questions, stray))
        else:
            yield passage
    yield from waiting


def read_source(name: str, data: Path, folder: Path, rng: random.Random) -> list[Passage]:
    """What is slow to convert is kept in the run's folder for its later stages."""
    if name not in SLOW_SOURCES:
        return SOURCES[name](data, rng)
    if not (kept := folder / f"{name}.json").exists():
        write_passages(SOURCES[name](data, random.Random(0)), kept)
    return [replace(passage, id=passage.id.partition(":")[2]) for passage in read_passages(kept)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of source data")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument(
        "--uses", type=Path, help="a record of the passages drawn so far, kept from stage to stage"
    )
    parser.add_argument("--held-out", action="store_true", help="draw the passages that training leaves out")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "amounts", nargs="+", metavar="SOURCE=THOUSANDS", help=f"of tokens, from: {', '.join(SOURCES)}"
    )
    arguments = parser.parse_args()

    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    rng, passages = random.Random(arguments.seed), []
    uses = Counter(
        json.loads(arguments.uses.read_text()) if arguments.uses and arguments.uses.exists() else {}
    )
    for name, _, thousands in (amount.partition("=") for amount in arguments.amounts):
        offered = [
            each
            for each in read_source(name, arguments.data, arguments.output.parent, rng)
            if each.questions and is_held_out(each.context) == arguments.held_out
        ]
        generated = _GENERATED_PER_PASSAGE * (name in LAID_OUT_SOURCES and not arguments.held_out)
        drawn = list(draw(offered, 1000 * float(thousands), generated, uses, rng))
        if name in SCALED_SOURCES and not arguments.held_out:
            drawn = [with_scales(passage, rng) for passage in drawn]
        questions, tokens = sum(len(each.questions) for each in drawn), sum(map(estimated_tokens, drawn))
        print(
            f"{name}: {len(drawn):,} of {len(offered):,} passages,",
            f"{questions:,} questions, about {tokens:,} tokens",
            flush=True,
        )
        passages += drawn
    rng.shuffle(passages)
    write_passages(passages if arguments.held_out else with_distractors(passages, rng), arguments.output)
    if arguments.uses:
        arguments.uses.write_text(json.dumps(uses))


if __name__ == "__main__":
    main()
