"""Times the pipeline where it must find the passage first: in a long context, and among retrieved chunks.

A long context's times are in passes of BERT-base over 512 tokens. BERT-base runs in another process, so
that the peak memory is Ernie's own.
"""

import argparse
import multiprocessing
import re
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import fmean, median
from typing import Any

import torch

from modeling_ernie.data.records import Passage
from modeling_ernie.limits import MAX_CONTEXT_CHARACTERS
from modeling_ernie.passage_cache import PassageCache
from modeling_ernie.retrieval import RecentCollections
from pipelines.loading import silence_transformers

from .harness import in_turn, load_ernie, make_parser, median_ratio, peak_memory, positive, run, timed
from .peers import FASTEST, WINDOW, Bert, Fastest, Peer
from .question_sets import SETS
from .samples import Example, examples_of, shuffled
from .tables import print_table, times

_LONG_QUESTIONS = 4
_CHUNKS, _CHUNK_CHARACTERS, _CHUNK_QUESTIONS = 5, 1500, 4


@cache
def _warm_bert(device: str) -> Bert:
    silence_transformers()
    bert = Bert(device)
    _pass(bert)
    return bert


def _pass(bert: Bert) -> None:
    ones = torch.ones(1, WINDOW, dtype=torch.long)
    bert.logits(ones, ones)


def bert_pass_seconds(device: str) -> float:
    return timed(_pass, _warm_bert(device))[0]


def long_context(passages: Sequence[Passage], characters: int) -> tuple[str, list[Passage]]:
    """The passages joined and cut to that length, and those that are whole in it."""
    text = "\n\n".join(passage.context for passage in passages)[:characters]
    if len(text) < characters:
        raise ValueError(f"the passages have only {len(text):,} characters, not {characters:,}")
    return text, [passage for passage in passages if passage.context in text]


def forget_texts(qa: Any) -> None:
    qa.answerer.cache, qa.collections = PassageCache(qa.answerer.cache.capacity), RecentCollections()


def time_questions(qa: Any, text: str, questions: list[str]) -> list[dict[str, float]]:
    """Questions differ widely in cost, so each is asked once as the first and once after another."""
    pairs = []
    for first, further in zip(questions, questions[1:] + questions[:1], strict=True):
        forget_texts(qa)
        calls = {"first": partial(qa, first, text), "further": partial(qa, further, text)}
        pairs.append(in_turn(calls, 0)[0])
    return pairs


def measure_long(qa: Any, sets: dict[str, list[Passage]], arguments: argparse.Namespace) -> dict[str, Any]:
    results = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for name, passages in sets.items():
            pairs = []
            for seed in range(arguments.seed, arguments.seed + arguments.rounds):
                text, whole = long_context(shuffled(passages, seed) + sets["drop"], arguments.characters)
                asked = shuffled([each for each in whole if each in passages], seed)[:_LONG_QUESTIONS]
                questions = [shuffled(each.questions, seed)[0].text for each in asked]
                seconds = pool.submit(bert_pass_seconds, arguments.device).result()
                pairs += [pair | {"pass": seconds} for pair in time_questions(qa, text, questions)]
            for call in ("first", "further"):
                passes = [pair[call] / pair["pass"] for pair in pairs]
                results[f"{name}, {call} question"] = {
                    "median_passes": median(passes),
                    "mean_passes": fmean(passes),
                    "most_passes": max(passes),
                    "median_seconds": median(pair[call] for pair in pairs),
                    "pass_seconds": median(pair["pass"] for pair in pairs),
                }
    print_table(
        [f"{arguments.characters:,} characters", "median passes", "mean", "most", "median s", "s a pass"],
        [[name, *map(times, row.values())] for name, row in results.items()],
    )
    peaks = peak_memory()
    print(f"Peak memory: {peaks['peak_megabytes']:,.0f} MB")
    return results | peaks


def retrieve(example: Example, chunks: Sequence[str]) -> list[str]:
    """The question's own passage, and the others that share most words with it, in no telling order."""
    question, own = example
    words = set(re.findall(r"\w{4,}", question.text.lower()))
    others = sorted(set(chunks) - {own}, key=lambda chunk: (-sum(map(chunk.lower().count, words)), chunk))
    return sorted([own, *others[: _CHUNKS - 1]])


def read_each(peer: Peer, example: Example, chunks: Sequence[str]) -> dict[str, Any]:
    return max(peer.answer([(example[0], chunk) for chunk in chunks]), key=lambda answer: answer["logit"])


def measure_chunks(qa: Any, documents: list[Passage], arguments: argparse.Namespace) -> dict[str, Any]:
    passages = [passage for passage in documents if len(passage.context) <= _CHUNK_CHARACTERS]
    examples, peer, calls = shuffled(examples_of(passages), arguments.seed), Fastest(), []
    peer.tune(examples)
    for turn, example in enumerate(examples[: _CHUNK_QUESTIONS * arguments.rounds]):
        chunks = retrieve(example, [passage.context for passage in passages])
        forget_texts(qa)
        ours = partial(qa, question=example[0].text, documents=chunks)
        calls.append(in_turn({"Ernie": ours, FASTEST: partial(read_each, peer, example, chunks)}, turn)[0])
    results = {
        "times_peer": median_ratio(calls, FASTEST, "Ernie"),
        "ernie_seconds": median(each["Ernie"] for each in calls),
        "peer_seconds": median(each[FASTEST] for each in calls),
    }
    print_table(
        ["documents=", "questions", "x peer", "Ernie, s", "peer, s"],
        [[f"{_CHUNKS} retrieved chunks", len(calls), *map(times, results.values())]],
    )
    return results


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    sets = {name: SETS[name](arguments.data) for name in ("documents", "drop")}
    qa = load_ernie(arguments)
    for passage in SETS["faults"](arguments.data)[:8]:  # Other text, to warm the model up.
        qa(question=passage.questions[0].text, documents=[passage.context])
    results = {"long_context": measure_long(qa, sets, arguments)}
    if arguments.device == "cpu":  # This comes last, since the peer adds to the peak memory.
        results["chunks"] = measure_chunks(qa, sets["documents"], arguments)
    return results


def main() -> None:
    parser = make_parser(__doc__, takes="data")
    add = parser.add_argument
    add("--rounds", type=positive, default=3, help="(default: 3)")
    add(
        "--characters", type=positive, default=MAX_CONTEXT_CHARACTERS, help="of the context (default: 250000)"
    )
    run(parser, measure)


if __name__ == "__main__":
    main()
