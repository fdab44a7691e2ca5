"""Streams questions through the pipeline, on passages that never repeat, and watches its memory."""

import argparse
import itertools
import time
from typing import Any

import psutil

from .harness import load_ernie, load_passages, make_parser, peak_memory, positive, run
from .samples import distinct_stream, shuffled


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    passages, total = shuffled(load_passages(arguments.drop_file), arguments.seed), arguments.questions
    qa, process = load_ernie(arguments), psutil.Process()
    marks = {total * tenth // 10 for tenth in range(1, 11)}
    rows, started = [], time.perf_counter()

    def record(done: int) -> None:
        resident, seconds = process.memory_info().rss / 1e6, time.perf_counter() - started
        rows.append({"questions": done, "resident_megabytes": resident, "seconds": seconds})
        print(f"{done:9,}  {resident:11,.0f}  {seconds:7,.0f}", flush=True)

    print("questions  resident MB  seconds")
    record(0)
    stream = distinct_stream(
        passages, arguments.questions_per_passage, arguments.seed if arguments.shuffle else None
    )
    for done, _ in enumerate(qa(itertools.islice(stream, total)), 1):
        if done in marks:
            record(done)
    rate, peaks = total / rows[-1]["seconds"], peak_memory()
    # The kernel's high-water mark can lag a little behind the resident size.
    peaks["peak_megabytes"] = max(peaks["peak_megabytes"], *(row["resident_megabytes"] for row in rows))
    print(f"Peak: {peaks['peak_megabytes']:,.0f} MB, at {rate:.1f} questions/s")
    return peaks | {"questions_per_second": rate, "tenths": rows}


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--questions", type=positive, default=100_000, help="(default: 100000)")
    parser.add_argument("--questions_per_passage", type=positive, help="at most this many (default: all)")
    parser.add_argument("--shuffle", action="store_true", help="scatter each passage's questions")
    run(parser, measure)


if __name__ == "__main__":
    main()
