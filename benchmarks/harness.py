"""What every benchmark needs: its flags, the pipeline, a clock, and a report."""

import argparse
import json
import platform
import resource
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import psutil
import torch
import transformers

from modeling_ernie import DEFAULT_MODEL
from modeling_ernie.data.readers import has_flattened_answers, read_passages
from modeling_ernie.data.records import Passage
from modeling_ernie.evaluation.scores import score_questions, summarise
from pipelines.loading import load_pipeline

from .samples import Example

_INPUTS = {"drop_file": "questions in DROP's JSON layout", "data": "the folder of source data"}


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def make_parser(
    description: str | None, runs_pipeline: bool = True, takes: str = "drop_file"
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(takes, type=Path, help=_INPUTS[takes])
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a folder or a Hub id (default: bundled)")
    parser.add_argument("--output", type=Path, help="write the results here as JSON")
    parser.add_argument("--seed", type=int, default=0)
    if runs_pipeline:
        parser.add_argument("--device", default="cpu")
        parser.add_argument(
            "--dtype",
            choices=("int8", "float32", "bfloat16", "float16"),
            default="int8",
            help="of Ernie alone (default: int8, as in the pipeline, which means float32 off an x86 CPU)",
        )
    return parser


def run(parser: argparse.ArgumentParser, measure: Callable[[argparse.Namespace], dict[str, Any]]) -> None:
    """`measure` prints its own tables, and returns what `--output` gets."""
    arguments = parser.parse_args()
    if arguments.output and (arguments.output.is_dir() or not arguments.output.parent.is_dir()):
        parser.error(f"--output {arguments.output} must name a file in an existing folder")
    if arguments.output and arguments.output.resolve() in (
        path.resolve()
        for name, path in vars(arguments).items()
        if name != "output" and isinstance(path, Path)
    ):
        parser.error("--output would overwrite an input")
    started = time.perf_counter()
    try:
        results = measure(arguments)
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from error
    machine, seconds = hardware(), time.perf_counter() - started
    print(f"\n{machine}; took {seconds:.0f} s")
    if arguments.output:
        # Names without folders, so that a results file can be published.
        settings = {
            name: Path(value).name if isinstance(value, Path) or name == "model" else value
            for name, value in vars(arguments).items()
            if name != "output"
        }
        report = {"hardware": machine, "settings": settings, "seconds": seconds, **results}
        arguments.output.write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    gpu = f", {torch.cuda.get_device_name()}" if torch.cuda.is_available() else ""
    return (
        f"{next(names, platform.machine())} ({torch.backends.cpu.get_cpu_capability()}), "
        f"{torch.get_num_threads()} of {psutil.cpu_count()} threads, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB{gpu}; "
        f"torch {torch.__version__}, transformers {transformers.__version__}"
    )


def load_passages(path: Path, for_scoring: bool = False) -> list[Passage]:
    passages = [passage for passage in read_passages(path) if passage.questions]
    if not passages:
        raise ValueError(f"{path} has no questions.")
    if for_scoring and has_flattened_answers(path):
        raise ValueError(f"{path} has the Hub's flattened answers, on which no score is the official one.")
    return passages


def load_ernie(arguments: argparse.Namespace) -> Any:
    is_int8 = arguments.dtype == "int8"
    qa = load_pipeline(arguments.model, arguments.device, "float32" if is_int8 else arguments.dtype)
    qa.answerer.int8 = is_int8
    return qa


def ernie_drop(arguments: argparse.Namespace, command: str, *words: str) -> list[str]:
    """Python's arguments for an `ernie-drop` command on the benchmark's model and device."""
    return ["-m", "pipelines", command, "--model", str(arguments.model), "--device", arguments.device, *words]


def ask(qa: Any, examples: Sequence[Example]) -> list[dict[str, Any]]:
    return qa([{"question": question.text, "context": context} for question, context in examples])


def summary_of(examples: Sequence[Example], answers: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return summarise(score_questions([question for question, _ in examples], answers))


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The seconds that a call takes, with the work that it queues on a GPU, and its result."""
    started = time.perf_counter()
    result = function(*arguments)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - started, result


def in_turn(calls: Mapping[str, Callable[[], Any]], turn: int) -> tuple[dict[str, float], dict[str, Any]]:
    """Each call's seconds and result. Odd turns run backwards, so that drift favours none of them."""
    done = {name: timed(calls[name]) for name in list(calls)[:: -1 if turn % 2 else 1]}
    return {name: done[name][0] for name in calls}, {name: done[name][1] for name in calls}


def median_ratio(rounds: Sequence[Mapping[str, float]], above: str, below: str) -> float:
    """Ratios are taken within a round, whose two figures met the same machine."""
    return median(each[above] / each[below] for each in rounds)


def peak_memory() -> dict[str, float]:
    """This process's peak resident memory so far, and its peak on the GPU where it uses one."""
    unit = 1 if sys.platform == "darwin" else 1024
    peaks = {"peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6}
    if torch.cuda.is_initialized():
        peaks["peak_gpu_megabytes"] = torch.cuda.max_memory_allocated() / 1e6
    return peaks
