"""Training questions and tokens a second: reading a passage once, against encoding it with each question.

Both run the trainer's own step (batching, forward, heads, loss, backward and update) from the same
weights, with the same questions in each update. A passage brings all its derivable questions.
The two take turns, a pass at a time.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from accelerate import Accelerator

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.data.records import Passage
from modeling_ernie.training.arguments import parse_arguments
from modeling_ernie.training.devices import make_accelerator
from modeling_ernie.training.features import build_features
from modeling_ernie.training.loop import Trainer
from modeling_ernie.training.schedule import Batch
from modeling_ernie.training.starting_model import load_start
from pipelines.loading import silence_transformers

from .harness import in_turn, load_passages, make_parser, median_ratio, positive, run
from .samples import batched, sample_passages
from .tables import print_table

# Joint encoding holds activations for every question's copy of the passage, so it accumulates.
_JOINT_QUESTIONS_PER_BATCH = 16


class Mode(NamedTuple):
    """`tokens` are those that a pass encodes, without padding."""

    train_once: Callable[[], None]
    questions: int
    passages: int
    tokens: int


def prepare(
    arguments: argparse.Namespace, accelerator: Accelerator, passages: list[Passage], read_once: bool
) -> Mode:
    # The trainer requires an output folder, but single steps write nothing.
    settings = parse_arguments(
        ["--model_name_or_path", arguments.model, "--output_dir", tempfile.gettempdir()]
    )
    settings.seed, settings.per_device_train_batch_size = arguments.seed, arguments.batch_size
    settings.questions_per_passage = max(len(passage.questions) for passage in passages)
    model, tokenizer, *_ = load_start(settings)
    if not model.config.read_once:
        raise ValueError(f"{arguments.model} cannot read a passage once.")
    model.config.read_once = read_once
    features = build_features(passages, ErnieDropProcessor(tokenizer), model.config.operations)
    trainer = Trainer(accelerator, model, features, settings)
    steps = [trainer.schedule.batches(step) for step in range(trainer.schedule.steps_per_epoch)]
    units = [unit for step in steps for batch in step for unit in batch]
    singles = [(row, [question]) for row, questions in units for question in questions]
    tokens = sum(map(trainer.tokens_of, units if read_once else singles))
    if not read_once:
        size = 1 if accelerator.device.type == "cpu" else arguments.batch_size
        steps = [_split(step, size) for step in steps]

    def train(updates: Sequence[list[Batch]]) -> None:
        for step in updates:
            trainer.step(step, rate_factor=0.1)

    train([[steps[0][0][:1]]])  # The first update allocates the optimizer's state.
    return Mode(partial(train, steps), len(singles), len(units), tokens)


def _split(step: list[Batch], batch_size: int) -> list[Batch]:
    units = [
        (row, part)
        for batch in step
        for row, asked in batch
        for part in batched(asked, _JOINT_QUESTIONS_PER_BATCH)
    ]
    return [list(batch) for batch in batched(units, batch_size)]


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    silence_transformers()
    passages = sample_passages(load_passages(arguments.drop_file), arguments.questions, arguments.seed)
    accelerator = make_accelerator(arguments.mixed_precision)
    prepared = {
        name: prepare(arguments, accelerator, passages, read_once)
        for name, read_once in (("read once", True), ("joint", False))
    }
    calls = {name: mode.train_once for name, mode in prepared.items()}
    rounds = [in_turn(calls, 0)[0]]
    while (len(rounds) + 1) * sum(rounds[0].values()) < arguments.seconds:
        rounds.append(in_turn(calls, len(rounds))[0])
    modes = {}
    for name, mode in prepared.items():
        seconds = median(each[name] for each in rounds)
        modes[name] = {
            "questions_per_second": mode.questions / seconds,
            "tokens_per_second": mode.tokens / seconds,
            "times_joint": median_ratio(rounds, "joint", name),
            "questions": mode.questions,
            "questions_per_passage": mode.questions / mode.passages,
            "tokens": mode.tokens,
        }
    print_table(
        ["encoding", "questions/s", "tokens/s", "x joint", "questions", "per passage", "tokens"],
        [[name, *mode.values()] for name, mode in modes.items()],
    )
    print(f"Median of {len(rounds)} on {accelerator.device}, mixed precision: {accelerator.mixed_precision}")
    return {"device": accelerator.device.type, "modes": modes, "pass_seconds": rounds}


def main() -> None:
    parser = make_parser(__doc__, runs_pipeline=False)
    parser.add_argument("--questions", type=positive, default=35, help="about this many (default: 35)")
    parser.add_argument("--batch_size", type=positive, default=2, help="passages an update (default: 2)")
    parser.add_argument(
        "--seconds", type=positive, default=30, help="repeat the passes within this time (default: 30)"
    )
    parser.add_argument("--mixed_precision", choices=("no", "bf16", "fp16"), default="no")
    run(parser, measure)


if __name__ == "__main__":
    main()
