"""Measures the pipeline's answers.

scores       official EM and F1 by type and operation, calibration, coverage, and the share of `none`
everyday     the same for the --everyday file
unrelated    how often a question gives `none` on a passage about another subject
padding      F1 with unrelated text around the passage, and between its sentences
flipping     whether a right "A or B" answer becomes the other option when the comparison is reversed
derivations  how many questions have a derivation of some gold answer, and how many derivations
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, median
from typing import Any

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.data.records import Passage
from modeling_ernie.evaluation.scores import format_summary, score_questions
from modeling_ernie.program_operations import find_operation
from modeling_ernie.text_tokens import TokenizedText
from modeling_ernie.training.derivations import Deriver
from modeling_ernie.training.features import tokenize_passage

from .flipping import flip, has_options, option_named
from .harness import ask, load_ernie, load_passages, make_parser, positive, run, summary_of
from .samples import Example, examples_of, sample_passages, shuffled
from .tables import print_table
from .unrelated import Subjects, pad_around, pad_between

MEASUREMENTS = ("scores", "everyday", "unrelated", "padding", "flipping", "derivations")
# These give any small integer, so their derivations say little about a question.
_COUNTING = ("tally", "count", "count_difference")
Answers = list[dict[str, Any]]


def _percent(flags: Sequence[bool]) -> float | None:
    return 100 * fmean(flags) if flags else None


def _percent_none(answers: Answers) -> float | None:
    return _percent([answer["type"] == "none" for answer in answers])


def _are_right(examples: Sequence[Example], answers: Answers) -> list[bool]:
    return [score.exact_match == 1 for score in score_questions([asked for asked, _ in examples], answers)]


class Quality:
    """One method for each of `MEASUREMENTS`. Each prints its table and returns its figures."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.seed = arguments, arguments.seed
        everything = load_passages(arguments.drop_file, for_scoring=True)
        self.subjects = Subjects([passage.context for passage in everything])
        self.passages = self._limited(everything)
        self.everyday_passages = (
            self._limited(load_passages(arguments.everyday)) if arguments.everyday else []
        )
        self.qa = load_ernie(arguments)
        self._answered: dict[tuple[str, str], dict[str, Any]] = {}

    @cached_property
    def processor(self) -> ErnieDropProcessor:
        return ErnieDropProcessor(self.qa.tokenizer)

    def scores(self) -> dict[str, Any]:
        return self._official(self.arguments.drop_file.name, self.passages)

    def everyday(self) -> dict[str, Any]:
        return self._official(self.arguments.everyday.name, self.everyday_passages)

    def unrelated(self) -> dict[str, Any]:
        pairings = {
            "football against other subjects": self.subjects.across_football,
            "two other subjects, few shared words": self.subjects.few_shared_words,
        }
        results = {}
        for name, find in pairings.items():
            rng = random.Random(self.seed)
            partners = {passage.context: find(passage.context) for passage in self.passages}
            usable = [example for example in examples_of(self.passages) if partners[example[1]]]
            paired = [
                (question, rng.choice(partners[context]))
                for question, context in shuffled(usable, self.seed)[: self.arguments.unrelated_questions]
            ]
            results[name] = {"questions": len(paired), "percent_none": _percent_none(self._ask(paired))}
        print_table(
            ["unrelated passage", "questions", "% none"],
            [[name, *row.values()] for name, row in results.items()],
        )
        return results

    def padding(self) -> dict[str, Any]:
        passages = sample_passages(self.passages, self.arguments.padded_questions, self.seed)
        rng, words = random.Random(self.seed), self.arguments.padding_words
        fillers = {passage.context: self.subjects.filler(passage.context, words, rng) for passage in passages}
        versions = {"unpadded": passages} | {
            name: [replace(item, context=pad(item.context, fillers[item.context])) for item in passages]
            for name, pad in (("around", pad_around), ("between", pad_between))
        }
        results: dict[str, Any] = {}
        for name, version in versions.items():
            examples = examples_of(version)
            answers = self._ask(examples)
            tokens = {passage.context: self.processor.passage(passage.context) for passage in version}
            distant = [
                is_right
                for (_, context), answer, is_right in zip(
                    examples, answers, _are_right(examples, answers), strict=True
                )
                if _operand_distance(answer, tokens[context]) > self.qa.model.config.window
            ]
            f1 = summary_of(examples, answers)["f1"]
            results[name] = {
                "questions": len(examples),
                "f1": f1,
                "f1_lost": results["unpadded"]["f1"] - f1 if results else 0.0,
                "percent_none": _percent_none(answers),
                "operands_over_a_window_apart": len(distant),
                "of_which_right": sum(distant),
            }
        print_table(
            [f"{words} unrelated words", "questions", "F1", "lost", "% none", "over a window apart", "right"],
            [[name, *row.values()] for name, row in results.items()],
        )
        return results

    def flipping(self) -> dict[str, Any]:
        choices = [example for example in examples_of(self.passages) if has_options(example[0].text)]
        answers = self._ask(choices)
        are_right = _are_right(choices, answers)
        opposites, sides = [], []
        for (question, context), answer, is_right in zip(choices, answers, are_right, strict=True):
            opposite, side = flip(question.text), option_named(answer["answer"], question.text)
            if is_right and opposite and side is not None:
                opposites.append((replace(question, text=opposite), context))
                sides.append(side)
        flipped = [
            option_named(answer["answer"], question.text) == 1 - side
            for (question, _), answer, side in zip(opposites, self._ask(opposites), sides, strict=True)
        ]
        results = {
            "questions_with_or": len(choices),
            "right": sum(are_right),
            "reversible": len(flipped),
            "flipped": sum(flipped),
            "percent_flipped": _percent(flipped),
        }
        print_table(['with "or"', "right", "reversible", "flipped", "% flipped"], [list(results.values())])
        return results

    def derivations(self) -> dict[str, Any]:
        """Counts are those of the first gold answer that has any, over the questions that have one."""
        operations = self.qa.model.config.operations
        choices = {
            "all operations": operations,
            f"without {', '.join(_COUNTING)}": [name for name in operations if name not in _COUNTING],
        }
        counts: dict[str, list[int]] = {name: [] for name in choices}
        for passage in self.passages:
            tokens, asked = tokenize_passage(passage, self.processor)
            for name, allowed in choices.items():
                deriver = Deriver(tokens, allowed)
                for question, own in zip(passage.questions, asked, strict=True):
                    sizes = (len(deriver.search(gold, own)) for gold in dict.fromkeys(question.answers))
                    counts[name].append(next(filter(None, sizes), 0))
        results = {}
        for name, found in counts.items():
            derived = [count for count in found if count]
            results[name] = {
                "questions": len(found),
                "percent_derivable": 100 * len(derived) / len(found),
                "median_derivations": median(derived) if derived else None,
                "mean_derivations": fmean(derived) if derived else None,
            }
        print_table(
            ["derivations", "questions", "% with one", "median", "mean"],
            [[name, *row.values()] for name, row in results.items()],
        )
        return results

    def _official(self, name: str, passages: Sequence[Passage]) -> dict[str, Any]:
        examples = examples_of(passages)
        answers = self._ask(examples)
        summary = summary_of(examples, answers) | {"percent_none": _percent_none(answers)}
        print(
            f"\n{name}\n{format_summary(summary)}\nAnswered none: {summary['percent_none']:.2f}%", flush=True
        )
        return summary

    def _limited(self, passages: list[Passage]) -> list[Passage]:
        limit = self.arguments.questions
        return sample_passages(passages, limit, self.seed) if limit else passages

    def _ask(self, examples: Sequence[Example]) -> Answers:
        """Measurements share answers, since an answer does not depend on its batch."""
        keys = [(question.text, context) for question, context in examples]
        new = {key: example for key, example in zip(keys, examples, strict=True) if key not in self._answered}
        self._answered.update(zip(new, ask(self.qa, list(new.values())), strict=True))
        return [self._answered[key] for key in keys]


def _operand_distance(answer: dict[str, Any], passage: TokenizedText) -> int:
    """The tokens between the first and the last of a computed answer's evidence in the passage."""
    operation = find_operation(answer["operation"])
    # An owner's evidence holds the answer's own words, which are no operand.
    if not operation.slots or operation.quotes in ("owner", "owners"):
        return 0
    places = [passage.token_at(item["start"]) for item in answer["evidence"] if item["source"] == "context"]
    return max(places, default=0) - min(places, default=0)


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    names = arguments.only or [name for name in MEASUREMENTS if name != "everyday" or arguments.everyday]
    if "everyday" in names and not arguments.everyday:
        raise ValueError("The everyday measurement needs --everyday FILE.")
    quality = Quality(arguments)
    return {name: getattr(quality, name)() for name in dict.fromkeys(names)}


def main() -> None:
    parser = make_parser(__doc__)
    add = parser.add_argument
    add("--everyday", type=Path, help="a second file to score")
    add("--only", nargs="+", choices=MEASUREMENTS, metavar="NAME", help="(default: every measurement)")
    add("--questions", type=positive, help="use a sample of about this many from each file (default: all)")
    add("--unrelated_questions", type=positive, default=500, help="for each kind of pairing (default: 500)")
    add("--padded_questions", type=positive, default=600, help="about this many (default: 600)")
    add("--padding_words", type=positive, default=1000, help="(default: 1000)")
    run(parser, measure)


if __name__ == "__main__":
    main()
