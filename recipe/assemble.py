"""Join the two looks in one checkpoint, and fit its judge on questions that neither was trained on."""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoTokenizer

from modeling_ernie import ErnieDropForQuestionAnswering
from modeling_ernie.answering import Answerer
from modeling_ernie.checkpoint_weights import from_bytes, stored_as
from modeling_ernie.data.readers import read_passages
from modeling_ernie.evaluation.official import score_answer
from modeling_ernie.net_judge import CLUES, Judge, clue_table
from modeling_ernie.net_second_look import SecondLook

_STEPS, _RATE, _DECAY = 600, 0.02, 3e-4


def averaged(stages: list[Path]) -> Any:
    """A short last stage leans to its own mixture. Averaging keeps its lesson, and less of that."""
    models = [ErnieDropForQuestionAnswering.from_pretrained(stage) for stage in stages]
    last = models[-1]
    for model in models[:-1]:
        model.set_operations(last.config.operations)
    weights = [model.state_dict() for model in models]
    last.load_state_dict({name: sum(each[name] for each in weights) / len(weights) for name in weights[-1]})
    return last


def joined(first_looks: list[Path], second_look: Path) -> Any:
    """With the weights as they will be stored."""
    model = averaged(first_looks)
    model.config.second_look, model.config.calibration = True, [1.0, 1.0, 0.0]
    model.second_look, model.judge = SecondLook(model.config.encoder_config), Judge()
    model.second_look.load_state_dict(load_file(second_look))
    model.load_state_dict(from_bytes(stored_as(model.state_dict(), "int8")))
    return model.eval()


def record_contests(model: Any, tokenizer: Any, questions: Path, shard: slice) -> list[dict[str, Any]]:
    """For each question, every contender's clues, and its worth: the mean of exact match and F1."""
    asked = [(passage, each) for passage in read_passages(questions)[shard] for each in passage.questions]
    contests = Answerer(model, tokenizer).contests([(each.text, passage.context) for passage, each in asked])
    return [
        {
            "passage": asked[index][0].id,
            "clues": [rival.clues for rival in rivals],
            "worth": [
                _worth(rival.candidate.result.spans, asked[index][1].answers[0].spans) for rival in rivals
            ],
        }
        for index, _, rivals in contests
    ]


def _worth(spans: tuple[str, ...], gold: tuple[str, ...]) -> float:
    return sum(score_answer(spans, gold)) / 2 if spans and gold else float(spans == gold)


def fit_judge(contests: list[dict[str, Any]]) -> Judge:
    torch.manual_seed(0)
    judge = Judge()
    torch.nn.init.normal_(judge.clues.weight, std=len(CLUES) ** -0.5)
    clues = torch.cat([clue_table(contest["clues"]) for contest in contests])
    worth = torch.tensor([worth for contest in contests for worth in contest["worth"]])
    optimizer = torch.optim.Adam(judge.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, _STEPS)
    for _ in range(_STEPS):
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(judge(clues), worth).backward()
        optimizer.step()
        schedule.step()
    return judge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--first-look",
        type=Path,
        required=True,
        action="append",
        help="a folder that run_drop.py wrote; repeat to average",
    )
    parser.add_argument(
        "--second-look", type=Path, required=True, help="the weights from train_second_look.py"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    record = commands.add_parser("record", help="answer held-out questions, and write down the contenders")
    record.add_argument("questions", type=Path)
    record.add_argument("contests", type=Path)
    record.add_argument("--shard", type=int, nargs=2, default=(0, 1), metavar=("INDEX", "COUNT"))
    fit = commands.add_parser("fit", help="fit the judge on those records, and save the checkpoint")
    fit.add_argument("contests", type=Path, nargs="+")
    fit.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()

    model, tokenizer = (
        joined(arguments.first_look, arguments.second_look),
        AutoTokenizer.from_pretrained(arguments.first_look[-1]),
    )
    if arguments.command == "record":
        shard = slice(arguments.shard[0], None, arguments.shard[1])
        arguments.contests.write_text(
            json.dumps(record_contests(model, tokenizer, arguments.questions, shard))
        )
        return
    model.judge = fit_judge(
        [contest for path in arguments.contests for contest in json.loads(path.read_text())]
    )
    model.save_pretrained(arguments.output, state_dict=stored_as(model.state_dict(), "int8"))
    tokenizer.save_pretrained(arguments.output)


if __name__ == "__main__":
    main()
