"""Asks `ernie-drop serve` from many clients at once, and checks its answers, errors and memory.

Each client sends one question a request, on passages that never repeat. The pipeline then answers
the same questions as a list, which gives the right answers and the speed to compare with.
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

from .harness import load_passages, make_parser, positive, run, timed
from .samples import distinct_stream, shuffled

_HOST = "127.0.0.1"
_SCORE_TOLERANCE = 1e-3


class Exchange(NamedTuple):
    """`result` is None where the request failed."""

    number: int
    example: dict[str, str]
    result: dict[str, Any] | None
    seconds: float


@contextmanager
def running_server(model: str, device: str) -> Iterator[tuple[psutil.Process, int]]:
    """The command's own process, and the free port that it chose."""
    command = [
        sys.executable,
        "-m",
        "pipelines",
        "serve",
        "--port",
        "0",
        "--model",
        model,
        "--device",
        device,
    ]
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


def is_same(served: dict[str, Any], expected: dict[str, Any]) -> bool:
    """Another batch rounds differently, so scores need only be close."""
    is_close = math.isclose(served["score"], expected["score"], abs_tol=_SCORE_TOLERANCE)
    return is_close and served == expected | {"score": served["score"]}


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    passages = shuffled(load_passages(arguments.drop_file), arguments.seed)
    examples, lock = enumerate(distinct_stream(passages)), threading.Lock()
    memory = []
    with (
        running_server(arguments.model, arguments.device) as (server, port),
        ThreadPoolExecutor(arguments.clients) as pool,
    ):
        started = time.perf_counter()
        deadline = started + arguments.seconds
        clients = [pool.submit(keep_asking, port, examples, lock, deadline) for _ in range(arguments.clients)]
        print("seconds  server's resident MB")
        for tenth in range(11):
            moment = arguments.seconds * tenth / 10
            time.sleep(max(0, started + moment - time.perf_counter()))
            memory.append(server.memory_info().rss / 1e6)
            print(f"{moment:7.1f}  {memory[-1]:,.0f}", flush=True)
        exchanges = sorted(itertools.chain.from_iterable(client.result() for client in clients))
        serving_seconds = time.perf_counter() - started

    qa = load_pipeline(arguments.model, arguments.device)
    qa(question="How many are there?", context="There are 2.")
    list_seconds, expected = timed(qa, [exchange.example for exchange in exchanges])
    answered = [(each.result, right) for each, right in zip(exchanges, expected, strict=True) if each.result]
    waits = sorted(exchange.seconds for exchange in exchanges)
    results = {
        "requests": len(exchanges),
        "errors": len(exchanges) - len(answered),
        "different_answers": sum(not is_same(*pair) for pair in answered),
        "served_questions_per_second": len(answered) / serving_seconds,
        "listed_questions_per_second": len(exchanges) / list_seconds,
        "median_milliseconds": 1000 * statistics.median(waits),
        "p99_milliseconds": 1000 * waits[len(waits) * 99 // 100],
        "second_half_growth_megabytes": memory[-1] - memory[5],
    }
    for name, value in results.items():
        print(f"{name.replace('_', ' ')}: {round(value, 1):,}")
    return results | {"resident_megabytes_by_tenth": memory}


def main() -> None:
    parser = make_parser(__doc__, runs_pipeline=False)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--clients", type=positive, default=32, help="(default: 32)")
    parser.add_argument("--seconds", type=positive, default=60, help="(default: 60)")
    run(parser, measure)


if __name__ == "__main__":
    main()
