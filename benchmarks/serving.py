"""Asks `ernie-drop serve` from many clients at once, and checks its answers, errors and memory.

Each client sends one question a request, on passages that never repeat. After every third round the
pipeline answers that round's questions as a list, which gives the right answers and the speed to compare
with. Neither has read those passages before.
"""

import argparse
import http.client
import itertools
import json
import math
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import psutil

from pipelines.loading import load_pipeline

from .harness import ernie_drop, load_passages, make_parser, median_ratio, positive, run, timed
from .samples import distinct_stream, shuffled

_HOST = "127.0.0.1"
_SCORE_TOLERANCE = 1e-3
_ROUNDS, _COMPARED_EVERY = 10, 3
# Memory is flat if the second half's peak is at most this many times the first half's.
_FLAT = 1.05


class Exchange(NamedTuple):
    """`result` is None where the request failed."""

    number: int
    example: dict[str, str]
    result: dict[str, Any] | None
    seconds: float


@contextmanager
def running_server(arguments: argparse.Namespace) -> Iterator[tuple[psutil.Process, int]]:
    """The command's own process, and the free port that it chose."""
    command = [sys.executable, *ernie_drop(arguments, "serve", "--host", _HOST, "--port", "0")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (port := re.search(rf"{_HOST}:(\d+)", server.stdout.readline() if server.stdout else "")):
                raise ValueError("the server did not start")
            yield psutil.Process(server.pid), int(port[1])
        finally:
            server.terminate()


def keep_asking(port: int, examples: Iterator[Any], lock: threading.Lock, deadline: float) -> list[Exchange]:
    exchanges = []
    with closing(http.client.HTTPConnection(_HOST, port, timeout=120)) as connection:
        while (started := time.perf_counter()) < deadline:
            with lock:
                number, example = next(examples)
            try:
                connection.request("POST", "/", json.dumps({"inputs": example}).encode())
                response = connection.getresponse()
                body = response.read()
                result = json.loads(body) if response.status == 200 else None
            except (OSError, http.client.HTTPException):
                connection.close()
                result = None
            exchanges.append(Exchange(number, example, result, time.perf_counter() - started))
    return exchanges


def load(port: int, stream: Iterator[dict[str, str]], clients: int, seconds: float) -> list[Exchange]:
    """One round, in the stream's order. It skips a passage that the round before may have begun."""
    begun = next(stream)["context"]
    examples = enumerate(itertools.dropwhile(lambda example: example["context"] == begun, stream))
    lock, deadline = threading.Lock(), time.perf_counter() + seconds
    with ThreadPoolExecutor(clients) as pool:
        asking = [pool.submit(keep_asking, port, examples, lock, deadline) for _ in range(clients)]
    return sorted(itertools.chain.from_iterable(client.result() for client in asking))


def is_same(served: dict[str, Any], expected: dict[str, Any]) -> bool:
    """Another batch rounds differently, so scores need only be close."""
    is_close = math.isclose(served["score"], expected["score"], abs_tol=_SCORE_TOLERANCE)
    return is_close and served == expected | {"score": served["score"]}


def compare(qa: Any, exchanges: list[Exchange], serving_seconds: float) -> dict[str, float]:
    seconds, expected = timed(qa, [exchange.example for exchange in exchanges])
    answered = [(each.result, right) for each, right in zip(exchanges, expected, strict=True) if each.result]
    return {
        "served": len(answered) / serving_seconds,
        "listed": len(exchanges) / seconds,
        "answers": len(answered),
        "different": sum(not is_same(*pair) for pair in answered),
    }


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    stream = distinct_stream(shuffled(load_passages(arguments.drop_file), arguments.seed))
    exchanges, compared, memory, seconds = list[Exchange](), [], [], arguments.seconds / _ROUNDS
    with running_server(arguments) as (server, port):
        qa = load_pipeline(arguments.model, arguments.device)
        qa([warming.example for warming in load(port, stream, arguments.clients, seconds / 4)])
        print("round  questions/s  server's resident MB")
        for number in range(_ROUNDS):
            taken, served = timed(load, port, stream, arguments.clients, seconds)
            exchanges += served
            memory.append(server.memory_info().rss / 1e6)
            print(f"{number + 1:5}  {len(served) / taken:11.1f}  {memory[-1]:20,.0f}", flush=True)
            if number % _COMPARED_EVERY == 0:
                compared.append(compare(qa, served, taken))
    waits = sorted(exchange.seconds for exchange in exchanges)
    early, late = max(memory[: _ROUNDS // 2]), max(memory[_ROUNDS // 2 :])
    results = {
        "share_of_the_lists_throughput": median_ratio(compared, "served", "listed"),
        "served_questions_per_second": statistics.median(each["served"] for each in compared),
        "listed_questions_per_second": statistics.median(each["listed"] for each in compared),
        "requests": len(exchanges),
        "errors": sum(exchange.result is None for exchange in exchanges),
        "compared_answers": sum(each["answers"] for each in compared),
        "different_answers": sum(each["different"] for each in compared),
        "median_milliseconds": 1000 * statistics.median(waits),
        "p99_milliseconds": 1000 * waits[len(waits) * 99 // 100],
        "second_half_growth_megabytes": late - early,
    }
    for name, value in results.items():
        print(f"{name.replace('_', ' ')}: {round(value, 2):,}")
    print(f"memory is {'flat' if (is_flat := late <= _FLAT * early) else 'not flat'}")
    return results | {"is_memory_flat": is_flat, "resident_megabytes_by_round": memory, "compared": compared}


def main() -> None:
    parser = make_parser(__doc__, runs_pipeline=False)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--clients", type=positive, default=32, help="(default: 32)")
    parser.add_argument("--seconds", type=positive, default=60, help="(default: 60)")
    run(parser, measure)


if __name__ == "__main__":
    main()
