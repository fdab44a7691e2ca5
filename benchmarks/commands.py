"""Times `ernie-drop ask` and `ernie-drop predict` as a shell does, from the start to the end of the process.

`ask` takes turns with `python -c "import torch"`. `predict` runs once alone and once in two processes
under `accelerate launch`, on a file and on its first row, which shows what starting costs.
"""

import argparse
import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from modeling_ernie.data.records import Passage

from .harness import ernie_drop, in_turn, load_passages, make_parser, median_ratio, positive, run
from .samples import Example, examples_of, sample_passages, typical
from .tables import print_table, times

_HOST = "127.0.0.1"
_ALONE, _SHARED = "one process", "two processes"


def execute(words: Sequence[str]) -> None:
    done = subprocess.run([sys.executable, *words], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(f"a command ended with status {done.returncode}:\n{done.stderr}")


def measure_ask(passages: list[Passage], arguments: argparse.Namespace) -> dict[str, Any]:
    rounds = []
    for turn, (question, context) in enumerate(typical(examples_of(passages), arguments.rounds)):
        asking = ernie_drop(arguments, "ask", question.text, f"--context={context}")
        calls = {"ask": partial(execute, asking), "torch": partial(execute, ["-c", "import torch"])}
        rounds.append(in_turn(calls, turn)[0])
    results = {
        "times_import_torch": median_ratio(rounds, "ask", "torch"),
        **{f"{name}_seconds": median(each[name] for each in rounds) for name in ("ask", "torch")},
    }
    print_table(
        ["command", "x import torch", "ask, s", "import torch, s"], [["ask", *map(times, results.values())]]
    )
    return results | {"seconds": rounds}


def two_processes() -> list[str]:
    with socket.create_server((_HOST, 0)) as listener:
        port = listener.getsockname()[1]
    options = f"--multi_gpu --num_processes 2 --main_process_ip {_HOST} --main_process_port {port}"
    return ["-m", "accelerate.commands.launch", *options.split()]


def time_predict(
    examples: Sequence[Example], arguments: argparse.Namespace, turn: int
) -> tuple[dict[str, float], bool]:
    """The seconds of each way to run it, and whether they wrote the same file."""
    with tempfile.TemporaryDirectory() as folder:
        source, alone, shared = (Path(folder, f"{name}.jsonl") for name in ("questions", "alone", "shared"))
        rows = ({"question": question.text, "context": context} for question, context in examples)
        source.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        predict = ernie_drop(arguments, "predict", str(source), "--output")
        calls = {
            _ALONE: partial(execute, [*predict, str(alone)]),
            _SHARED: partial(execute, [*two_processes(), *predict, str(shared)]),
        }
        return in_turn(calls, turn)[0], alone.read_bytes() == shared.read_bytes()


def measure_predict(passages: list[Passage], arguments: argparse.Namespace) -> dict[str, Any]:
    examples = examples_of(sample_passages(passages, arguments.questions, arguments.seed))
    starting, _ = time_predict(examples[:1], arguments, 0)
    whole, is_same = time_predict(examples, arguments, 1)
    answering = {name: whole[name] - starting[name] for name in whole}
    seconds = {"whole command": whole, "starting": starting, "answering": answering}
    # On a small file, noise in starting can exceed the answering, which then has no gain to give.
    gains = {part: each[_ALONE] / each[_SHARED] for part, each in seconds.items() if min(each.values()) > 0}
    print_table(
        [f"predict, {len(examples):,} questions", f"{_ALONE}, s", f"{_SHARED}, s", "gain"],
        [[part, each[_ALONE], each[_SHARED], times(gains.get(part))] for part, each in seconds.items()],
    )
    print(f"The two outputs {'are the same' if is_same else 'differ'}, byte for byte.")
    return {"questions": len(examples), "seconds": seconds, "gains": gains, "is_same_output": is_same}


PARTS = {"ask": measure_ask, "predict": measure_predict}


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    passages = load_passages(arguments.drop_file)
    return {name: PARTS[name](passages, arguments) for name in arguments.only}


def main() -> None:
    parser = make_parser(__doc__, runs_pipeline=False)
    add = parser.add_argument
    add("--device", default="cpu")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS))
    add("--rounds", type=positive, default=3, help="of ask (default: 3)")
    add("--questions", type=positive, default=900, help="about this many for predict (default: 900)")
    run(parser, measure)


if __name__ == "__main__":
    main()
