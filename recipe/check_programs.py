"""Check programs for DROP questions against their gold answers, or show passages to be labelled."""

import argparse
import re
import sys
from pathlib import Path

from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Passage
from modeling_ernie.data.references import occurrences
from modeling_ernie.text_passage import Text
from recipe.generators.labelled import ID_LENGTH, apply_label, labelled_lines


def number_repeats(context: str) -> str:
    """Write `#n` after each number that occurs more than once, as a reference would name it."""
    suffixes = {}
    for number in set(re.findall(r"\d+(?:[.,]\d+)*", context)):
        places = occurrences(number, Text(context))
        if len(places) > 1:
            suffixes.update({place.end: f"#{rank}" for rank, place in enumerate(places, 1)})
    for offset in sorted(suffixes, reverse=True):
        context = context[:offset] + suffixes[offset] + context[offset:]
    return context


def show(passage: Passage) -> None:
    print(f"# drop {passage.id}\n{number_repeats(passage.context)}")
    for question in passage.questions:
        gold = "; ".join(question.answers[0].spans) if question.answers else ""
        print(f"{question.id[:ID_LENGTH]} {question.text} => {gold}")


def check(path: Path, passages: dict[str, Passage], prune: bool) -> bool:
    """Print each bad line and the counts. Returns whether the file is now free of bad lines."""
    lines = path.read_text(encoding="utf-8").split("\n")
    bad, programs, wrong = set(), 0, 0
    for number, _, context, question, label in labelled_lines(lines, passages):
        try:
            if question is None:
                raise ValueError("the passage has no such question")
            if apply_label(label, question, context):
                programs += 1
            else:
                wrong += 1
        except ValueError as error:
            print(f"{path}:{number}: {lines[number - 1][:ID_LENGTH]} {error}")
            bad.add(number)
    unchecked = sum(1 for line in lines if line.strip() and line[0] != "#") - programs - wrong - len(bad)
    print(f"{path}: {programs} programs, {wrong} wrong, {len(bad)} bad lines, {unchecked} without a passage")
    if bad and prune:
        kept = [line for number, line in enumerate(lines, 1) if number not in bad]
        path.write_text("\n".join(kept), encoding="utf-8")
        print(f"{path}: deleted {len(bad)} lines")
    return prune or not bad


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--drop", type=Path, required=True, help="the DROP train file")
    parser.add_argument("--prune", action="store_true", help="delete the bad lines from the files")
    parser.add_argument(
        "--show",
        nargs=3,
        metavar=("PREFIX", "FIRST", "LAST"),
        help="print passages FIRST to LAST (from 0, inclusive) of those whose id starts with PREFIX",
    )
    arguments = parser.parse_args()
    passages = {passage.id: passage for passage in read_passages(arguments.drop)}
    if arguments.show:
        prefix, first, last = arguments.show
        matching = [passage for passage in passages.values() if passage.id.startswith(prefix)]
        for passage in matching[int(first) : int(last) + 1]:
            show(passage)
    clean = [check(path, passages, arguments.prune) for path in arguments.files]
    return int(not all(clean))


if __name__ == "__main__":
    sys.exit(main())
