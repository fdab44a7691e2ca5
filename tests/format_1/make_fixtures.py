"""Writes fixtures.zip. It runs on the code of commit f013318: see README.md."""

import json
import shutil
import tempfile
from pathlib import Path

import torch
from tiny import encoder_config, make_tokenizer
from transformers import pipeline

from modeling_ernie import ErnieDropConfig, ErnieDropForQuestionAnswering, ErnieDropProcessor
from modeling_ernie.configuration_ernie_drop import FORMAT_VERSION
from modeling_ernie.training.loop import make_optimizer
from modeling_ernie.training.run import main

HERE = Path(__file__).parent
POSTER_OPERATIONS = ["span", "tally", "signed_sum"]
DESIGNS = {"ernie": {}, "poster": {"design": "poster", "read_once": False, "operations": POSTER_OPERATIONS}}
HEADS = ("operation_logits", "span_logits", "pointer_logits", "member_logits", "pick_logits", "sign_logits")


def elections():
    for labor, reform, day in ((40, 12, 19), (57, 23, 26)):
        answers = {
            "How many more seats did Labor win than Reform?": {"number": str(labor - reform)},
            "Who carried the town?": {"spans": ["Green"]},
            "How many seats were there in total?": {"number": str(labor + reform)},
            "Which party won fewer seats, Labor or Reform?": {"spans": ["Reform"]},
            "How many days between?": {"number": str(day + 28)},
        }
        yield {
            "passage": f"Labor won {labor} seats and Reform {reform} on 3 March 1990. "
            f"Green carried the town on {day} April 1990.",
            "qa_pairs": [{"question": question, "answer": answer} for question, answer in answers.items()],
        }


def train(settings, questions, scratch):
    torch.manual_seed(0)
    encoder = encoder_config(hidden_size=8, intermediate_size=16, num_hidden_layers=1)
    encoder.max_position_embeddings = 128
    config = ErnieDropConfig(encoder, head_size=8, special_token_ids=[2, 3, 0], **settings)
    model = ErnieDropForQuestionAnswering(config)
    for layer in model.heads.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.reset_parameters()
    model.save_pretrained(scratch / "start")
    make_tokenizer().save_pretrained(scratch / "start")
    flags = ["--model_name_or_path", scratch / "start", "--output_dir", scratch / "run"]
    flags += ["--train_file", questions, "--validation_file", questions, "--fit_calibration"]
    flags += ["--max_train_steps", 120, "--learning_rate", 1e-2, "--save_dtype", "float16"]
    main([str(flag) for flag in flags])
    return scratch / "run"


@torch.no_grad()
def record(folder):
    qa = pipeline("drop-qa", model=str(folder))
    pairs = [(pair["question"], each["passage"]) for each in elections() for pair in each["qa_pairs"]]
    scores = qa.model(**ErnieDropProcessor(qa.tokenizer)(*zip(*pairs[:2], strict=True)))
    names = {parameter: name for name, parameter in qa.model.named_parameters()}
    groups = make_optimizer(qa.model, 0).param_groups
    return {
        "answers": qa([{"question": question, "context": context} for question, context in pairs]),
        "scores": {
            name: scores[name].double().round(decimals=4).tolist() for name in HEADS if name in scores
        },
        "trained": [names[parameter] for group in groups for parameter in group["params"]],
    }


def make(folder):
    questions = folder / "questions.json"
    questions.write_text(json.dumps(dict(enumerate(elections()))))
    for design, settings in DESIGNS.items():
        unwanted = ["*.py", "*.md", "*.jsonl", "all_results.json", "predictions.json"]
        unwanted += ["checkpoints"] if design == "poster" else []
        with tempfile.TemporaryDirectory() as scratch:
            run = train(settings, questions, Path(scratch))
            shutil.copytree(run, folder / design, ignore=shutil.ignore_patterns(*unwanted))
        (folder / design / "recorded.json").write_text(json.dumps(record(folder / design)))


if __name__ == "__main__":
    assert FORMAT_VERSION == 1
    with tempfile.TemporaryDirectory() as name:
        make(Path(name))
        shutil.make_archive(str(HERE / "fixtures"), "zip", name)
