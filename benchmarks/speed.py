"""Times the whole pipeline beside BERT-base, RoBERTa and Flan-T5, on the same real questions.

Each system runs in a process of its own. Ernie's figure is the median of several passes, each from an
empty cache. A peer's pass takes minutes, so it runs once, in chunks; its figure is the chunks' median
time per character of input, scaled to the whole sample.
"""

import argparse
import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from typing import Any

import torch

from modeling_ernie.data.records import Passage, Question
from modeling_ernie.passage_cache import PassageCache
from pipelines.loading import silence_transformers

from .harness import (
    ask,
    load_ernie,
    load_passages,
    make_parser,
    peak_memory,
    positive,
    run,
    summary_of,
    timed,
)
from .matmul import encoder_flops, matmul_rates
from .peers import BASELINE, PEERS, Peer
from .samples import Example, deal_batches, examples_of, sample_passages, shuffled
from .tables import print_table

ERNIE = "Ernie"
_CHUNKS = 5
_CPU_BATCH_SIZES, _GPU_BATCH_SIZES = (1, 4, 16), (16, 64, 256)
_WARM_UP = [
    (Question("warm-up", "How many more seats did Labor win?"), "Labor won 40 seats, Reform 12. " * 20)
]


def measure_ernie(arguments: argparse.Namespace, passages: list[Passage]) -> dict[str, Any]:
    qa, examples = load_ernie(arguments), shuffled(examples_of(passages), arguments.seed)

    def from_cold(work: Sequence[Example]) -> tuple[float, Any]:
        qa.answerer.cache = PassageCache(qa.answerer.cache.capacity)
        return timed(ask, qa, work)

    def growth(small: Sequence[Example], large: Sequence[Example]) -> float:
        return median(from_cold(large)[0] / from_cold(small)[0] for _ in range(arguments.repeats))

    ask(qa, _WARM_UP)
    # These come first and once each, so that nothing has seen their text or their shapes.
    new, further = [], []
    for passage in passages:
        own = examples_of([passage])
        new.append(from_cold(own[:1])[0])
        further += [timed(ask, qa, [example])[0] for example in own[1:3]]
    passes = [from_cold(examples) for _ in range(arguments.repeats)]
    seconds, peaks = median(seconds for seconds, _ in passes), peak_memory()
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        plain_seconds = median(from_cold(examples)[0] for _ in range(arguments.repeats))
    typical = examples_of([sorted(passages, key=lambda passage: len(passage.context))[len(passages) // 2]])
    longer = [(question, " ".join([context] * 10)) for question, context in typical]
    return peaks | {
        "questions_per_second": len(examples) / seconds,
        "pass_seconds": [seconds for seconds, _ in passes],
        "questions_per_second_without_onednn": len(examples) / plain_seconds,
        "f1": summary_of(examples, passes[0][1])["f1"],
        "new_passage_ms": 1000 * median(new),
        "further_question_ms": 1000 * median(further) if further else None,
        "times_as_long": {
            "ten times the passage, one question": growth(typical[:1], longer[:1]),
            "ten times the passage, all its questions": growth(typical, longer),
            "ten times the questions": growth(typical, typical * 10),
        },
        "encoder_gflops": encoder_flops(qa, passages) / seconds / 1e9,
        "matmul_gflops": matmul_rates(qa.model.device, qa.model.dtype),
    }


def measure_peer(arguments: argparse.Namespace, passages: list[Passage], key: str) -> dict[str, Any]:
    silence_transformers()
    name, peer_class = PEERS[key]
    peer, examples = peer_class(name, arguments.device), sorted(examples_of(passages), key=_length)
    peer.answer(_WARM_UP, 1)
    probe = _probe(peer, examples)
    batch_size = max(probe, key=probe.__getitem__)
    chunks = deal_batches(examples, batch_size, _CHUNKS)
    passes = [timed(peer.answer, chunk, batch_size) for chunk in chunks]
    paces = [seconds / _length_of(chunk) for chunk, (seconds, _) in zip(chunks, passes, strict=True)]
    results: dict[str, Any] = peak_memory() | {
        "questions_per_second": len(examples) / (median(paces) * _length_of(examples)),
        "chunk_seconds": [seconds for seconds, _ in passes],
        "batch_size": batch_size,
        "characters_per_second_by_batch_size": probe,
    }
    if key == BASELINE:
        alone = [timed(peer.answer, examples_of([passage])[:1], 1)[0] for passage in passages]
        return results | {"new_passage_ms": 1000 * median(alone)}
    asked = [example for chunk in chunks for example in chunk]
    return results | {"f1": summary_of(asked, [answer for _, found in passes for answer in found])["f1"]}


def _probe(peer: Peer, ordered: list[Example]) -> dict[int, float]:
    """Characters a second at each batch size, on the questions around the median length."""
    rates = {}
    for size in _CPU_BATCH_SIZES if peer.model.device.type == "cpu" else _GPU_BATCH_SIZES:
        count = max(size, 8)
        first = max(0, (len(ordered) - count) // 2)
        work = ordered[first : first + count]
        if peer.model.device.type != "cpu":
            peer.answer(work, size)  # A GPU loads its kernels on a shape's first use.
        rates[size] = _length_of(work) / timed(peer.answer, work, size)[0]
        if size >= len(ordered):
            break
    return rates


def _length(example: Example) -> int:
    return len(example[0].text) + len(example[1])


def _length_of(examples: Sequence[Example]) -> int:
    return sum(map(_length, examples))


def _in_own_process(function: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    everything = load_passages(arguments.drop_file, for_scoring=True)
    passages = sample_passages(everything, arguments.questions, arguments.seed)
    count, file_mean = len(examples_of(passages)), len(examples_of(everything)) / len(everything)
    print(
        f"{count} questions on {len(passages)} passages: {count / len(passages):.1f} each, "
        f"against the file's {file_mean:.1f}",
        flush=True,
    )
    systems = {ERNIE: _in_own_process(measure_ernie, arguments, passages)}
    for key in dict.fromkeys(arguments.peers):
        systems[PEERS[key][0]] = _in_own_process(measure_peer, arguments, passages, key)
    ours = systems[ERNIE]
    ours["percent_of_matmul_rate"] = 100 * ours["encoder_gflops"] / max(ours["matmul_gflops"].values())
    if baseline := systems.get(PEERS[BASELINE][0]):
        for system in systems.values():
            system["times_bert"] = system["questions_per_second"] / baseline["questions_per_second"]
        # BERT keeps nothing between calls, so a further question costs it what a first one does.
        for call in ("new_passage", "further_question"):
            if ours[f"{call}_ms"]:
                ours[f"{call}_times_bert"] = baseline["new_passage_ms"] / ours[f"{call}_ms"]
    _print(systems, arguments.repeats)
    sample = {"questions": count, "passages": len(passages), "file_questions_per_passage": file_mean}
    return {"sample": sample, "systems": systems}


def _print(systems: dict[str, dict[str, Any]], repeats: int) -> None:
    columns = {
        "questions/s": "questions_per_second",
        "x BERT": "times_bert",
        "F1": "f1",
        "peak MB": "peak_megabytes",
        "batch": "batch_size",
    }
    ours, baseline = systems[ERNIE], systems.get(PEERS[BASELINE][0], {})
    if "peak_gpu_megabytes" in ours:
        columns["GPU MB"] = "peak_gpu_megabytes"
    print_table(
        ["system", *columns], [[name, *map(system.get, columns.values())] for name, system in systems.items()]
    )
    print(f"Ernie: median of {repeats} passes. Peers: one pass, median over up to {_CHUNKS} chunks.")
    print(f"Ernie on the peers' kernel: {ours['questions_per_second_without_onednn']:.1f} questions/s")
    calls = {
        "one question, new passage": "new_passage",
        "further question, recent passage": "further_question",
    }
    print_table(
        ["single call (median)", "Ernie ms", "BERT ms", "x BERT"],
        [
            [name, ours[f"{call}_ms"], baseline.get("new_passage_ms"), ours.get(f"{call}_times_bert")]
            for name, call in calls.items()
        ],
    )
    print_table(["scaling", "x time"], ours["times_as_long"].items())
    rates = ", ".join(f"{path} {rate:.0f}" for path, rate in ours["matmul_gflops"].items())
    print(
        f"\nEncoder arithmetic over the whole pipeline's time: {ours['encoder_gflops']:.0f} GFLOP/s, "
        f"{ours['percent_of_matmul_rate']:.0f}% of the best matmul rate ({rates})"
    )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--questions", type=positive, default=300, help="about this many (default: 300)")
    parser.add_argument("--repeats", type=positive, default=3, help="Ernie's passes (default: 3)")
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS), help="(default: all)")
    run(parser, measure)


if __name__ == "__main__":
    main()
