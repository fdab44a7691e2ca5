"""Times the whole pipeline beside the fastest peer and BERT-base, on the same real questions.

Each round takes passages that no system has seen, and the systems answer them in turn. Every figure is
the median of the rounds. BERT-base is slow, so it answers a few typical questions of each round, and its
time is scaled by tokens.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

from modeling_ernie.data.records import Passage
from modeling_ernie.evaluation.scores import score_questions

from .harness import ask, in_turn, load_ernie, load_passages, make_parser, median_ratio, positive, run, timed
from .peers import BERT, FASTEST, Bert, Fastest
from .question_sets import SETS, metric_of
from .samples import Example, examples_of, sample_passages, shuffled, typical
from .tables import print_table, times

ERNIE = "Ernie"
LISTED, SINGLE, MANY = "one a passage, as a list", "one a passage, single calls", "many a passage"
# The passages that a round takes for each kind of work. Documents are longer, and there are fewer.
_PASSAGES = {"drop": {LISTED: 16, SINGLE: 6, MANY: 3}, "documents": {LISTED: 8, SINGLE: 4, MANY: 3}}
_BERT_QUESTIONS = 2

System = Callable[[Sequence[Example]], list[dict[str, Any]]]


class Round(NamedTuple):
    """One round of one kind of work. BERT-base has seconds but no answers."""

    examples: list[Example]
    seconds: dict[str, float]
    answers: dict[str, list[dict[str, Any]]]


def draw_rounds(
    passages: Sequence[Passage], sizes: dict[str, int], rounds: int, seed: int
) -> list[dict[str, list[Example]]]:
    """Each round's questions for each kind of work. Each draw is like the file, and no passage recurs."""
    unused, rng = {passage.context: passage for passage in passages}, random.Random(seed)
    if (needed := rounds * sum(sizes.values())) > len(unused):
        raise ValueError(
            f"these rounds need {needed} passages, not {len(unused)}; lower --rounds or --percent"
        )

    def draw(work: str, count: int) -> list[Example]:
        pool = [
            passage if work == MANY else replace(passage, questions=(rng.choice(passage.questions),))
            for passage in unused.values()
        ]
        drawn = sample_passages(pool, round(count * len(examples_of(pool)) / len(pool)), seed)
        for passage in drawn:
            del unused[passage.context]
        return shuffled(examples_of(drawn), seed)

    return [{work: draw(work, count) for work, count in sizes.items()} for _ in range(rounds)]


def one_by_one(system: System, examples: Sequence[Example]) -> list[dict[str, Any]]:
    return [system([example])[0] for example in examples]


def play(
    systems: dict[str, System], bert: Bert, works: dict[str, list[Example]], turn: int
) -> dict[str, Round]:
    few = typical(works[LISTED], max(_BERT_QUESTIONS, bert.batch_size))
    seconds_a_token, played = timed(bert.answer, few)[0] / bert.tokens_in(few), {}
    for work, examples in works.items():
        calls = {
            name: partial(one_by_one, system, examples) if work == SINGLE else partial(system, examples)
            for name, system in systems.items()
        }
        seconds, answers = in_turn(calls, turn)
        played[work] = Round(examples, seconds | {BERT: seconds_a_token * bert.tokens_in(examples)}, answers)
    return played


def figures(rounds: Sequence[Round], metric: Any) -> dict[str, Any]:
    examples = [example for each in rounds for example in each.examples]
    seconds, systems = [each.seconds for each in rounds], {}
    for name in seconds[0]:
        systems[name] = {
            "questions_per_second": median(len(each.examples) / each.seconds[name] for each in rounds),
            "times_ernies_time": median_ratio(seconds, name, ERNIE),
        }
    for name in rounds[0].answers:
        answers = [answer for each in rounds for answer in each.answers[name]]
        scores = score_questions([question for question, _ in examples], answers, metric)
        systems[name]["f1"] = 100 * fmean(score.f1 for score in scores)
    passages = len({context for _, context in examples})
    return {"questions": len(examples), "passages": passages, "systems": systems, "seconds": seconds}


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    sets = {"drop": load_passages(arguments.drop_file, for_scoring=True)}
    if arguments.data:
        sets["documents"] = SETS["documents"](arguments.data)
    plans = {}
    for name, passages in sets.items():
        sizes = {work: max(1, count * arguments.percent // 100) for work, count in _PASSAGES[name].items()}
        plans[name] = draw_rounds(passages, sizes, 1 + arguments.rounds, arguments.seed)
    systems: dict[str, System] = {ERNIE: partial(ask, load_ernie(arguments))}
    bert = Bert(arguments.device)
    probes = {BERT: bert.tune(examples_of(sets["drop"]))}
    if arguments.device == "cpu":
        fastest = Fastest()
        systems[FASTEST], probes[FASTEST] = fastest.answer, fastest.tune(examples_of(sets["drop"]))
    results = {}
    for name, (warm_up, *plan) in plans.items():
        systems[ERNIE](warm_up[LISTED])
        rounds = [play(systems, bert, works, turn) for turn, works in enumerate(plan)]
        results[name] = {work: figures([each[work] for each in rounds], metric_of(name)) for work in warm_up}
        _print(name, results[name])
    for name, rates in probes.items():
        print(f"{name}: batch size {max(rates, key=rates.__getitem__)}, the best of {list(rates)}")
    return {"sets": results, "questions_per_second_by_batch_size": probes}


def _print(name: str, works: dict[str, dict[str, Any]]) -> None:
    def row(work: str, result: dict[str, Any]) -> list[Any]:
        ours, peer, bert = (result["systems"].get(system, {}) for system in (ERNIE, FASTEST, BERT))
        ratios = [each[FASTEST] / each[ERNIE] for each in result["seconds"] if FASTEST in each]
        return [
            work,
            result["questions"],
            *(system.get("questions_per_second") for system in (ours, peer, bert)),
            times(peer.get("times_ernies_time")),
            f"{times(min(ratios))} to {times(max(ratios))}" if ratios else None,
            bert["times_ernies_time"],
            ours["f1"],
            peer.get("f1"),
        ]

    print_table(
        [name, "questions", "Ernie/s", "peer/s", "BERT/s", "x peer", "its range", "x BERT", "F1", "peer F1"],
        [row(*each) for each in works.items()],
    )


def main() -> None:
    parser = make_parser(__doc__)
    add = parser.add_argument
    add("--data", type=Path, help="the folder of source data, to time its real documents too")
    add("--rounds", type=positive, default=5, help="(default: 5)")
    add("--percent", type=positive, default=100, help="of the usual passages a round (default: 100)")
    run(parser, measure)


if __name__ == "__main__":
    main()
