"""What a run of `run_drop.py` leaves behind, and the helpers that the other training tests share."""

import itertools
import json
import shutil
from statistics import fmean
from types import SimpleNamespace
from unittest import mock

import datasets
import pytest
import torch
from accelerate.state import AcceleratorState
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import pipeline

from modeling_ernie.answering import calibrated
from modeling_ernie.evaluation.official import score_best
from modeling_ernie.training import loop
from modeling_ernie.training.run import Run, main
from modeling_ernie.training.validation import fit_calibration

QUESTIONS = 14


def elections():
    """Five passages in DROP's layout. Their sizes differ, so that a mean of means is not the mean."""
    passages = {}
    for number, size in enumerate((4, 1, 3, 2, 4)):
        labor, reform = 40 + 7 * number, 12 + number
        answers = {
            "How many more seats did Labor win than Reform?": {"number": str(labor - reform)},
            "Who carried the town?": {"spans": ["Green"]},
            "How many seats were there in total?": {"number": str(labor + reform)},
            "Which party won fewer seats, Labor or Reform?": {"spans": ["Reform"]},
        }
        passages[f"election{number}"] = {
            "passage": f"Labor won {labor} seats and Reform {reform}. Green carried the town.",
            "qa_pairs": [
                {"question": question, "answer": answer, "query_id": f"q{number}-{index}"}
                for index, (question, answer) in enumerate(list(answers.items())[:size])
            ],
        }
    return passages


def write_json(path, value):
    path.write_text(json.dumps(value))
    return path


def read_json(path):
    return json.loads(path.read_text())


def read_answers(output):
    return [json.loads(line) for line in (output / "answers.jsonl").read_text().splitlines()]


def read_results(output):
    return read_json(output / "all_results.json")


def read_weights(output):
    return load_file(output / "model.safetensors")


def command_line(model, output, **flags):
    """True stands for a flag with no value, and None leaves the flag out."""
    words = []
    for name, value in {"model_name_or_path": model, "output_dir": output, **flags}.items():
        if value is not None:
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words


def run(model, output, **flags):
    """Runs in this process, on the CPU, with the datasets cache beside `output`."""
    with (
        mock.patch.object(datasets.config, "HF_DATASETS_CACHE", output.parent / "cache"),
        mock.patch.dict("os.environ", ACCELERATE_USE_CPU="true"),
    ):
        try:
            main(command_line(model, output, **flags))
        finally:
            AcceleratorState._reset_state(reset_partial_state=True)
    return output


def training_flags(folder, passages=None, **flags):
    data = write_json(folder / "elections.json", passages or elections())
    files = {"train_file": data, "validation_file": data}
    return files | {"max_train_steps": 4, "learning_rate": 1e-3, "replay_ratio": 0} | flags


def train(model, output, passages=None, **flags):
    return run(model, output, **training_flags(output.parent, passages, **flags))


def evaluate(model, output, **flags):
    return train(model, output, train_file=None, eval_only=True, **flags)


def assert_same_weights(first, second):
    torch.testing.assert_close(read_weights(first), read_weights(second), rtol=0, atol=0)


def assert_same_answers(first, second):
    """Confidences may differ by rounding; the answers, their working, EM and F1 may not."""
    assert read_answers(first) == [
        answer | {"score": pytest.approx(answer["score"], abs=1e-5)} for answer in read_answers(second)
    ]
    for name in ("exact_match", "f1", "count", "by_type", "by_operation"):
        assert read_results(first)["validation"][name] == read_results(second)["validation"][name]


def distance(first, second):
    others = read_weights(second)
    return torch.cat([(value - others[name]).ravel() for name, value in read_weights(first).items()]).norm()


@pytest.fixture(scope="module")
def trained(tiny_encoder, tmp_path_factory):
    return train(tiny_encoder, tmp_path_factory.mktemp("trained") / "run", max_train_steps=20)


def test_the_output_folder_answers_in_the_pipeline_as_it_did_in_the_run(trained):
    inputs = [
        {"question": pair["question"], "context": passage["passage"]}
        for passage in elections().values()
        for pair in passage["qa_pairs"]
    ]
    answers, recorded = pipeline("drop-qa", model=str(trained))(inputs), read_answers(trained)
    assert [answer["spans"] for answer in answers] == [answer["spans"] for answer in recorded]
    assert [answer["score"] for answer in answers] == pytest.approx([a["score"] for a in recorded], abs=1e-4)


def test_the_reported_scores_are_those_of_the_predictions_file(trained):
    predictions, scores = read_json(trained / "predictions.json"), read_results(trained)["validation"]
    pairs = [pair for passage in elections().values() for pair in passage["qa_pairs"]]
    golds = [pair["answer"].get("spans") or [pair["answer"]["number"]] for pair in pairs]
    assert list(predictions) == [pair["query_id"] for pair in pairs]
    f1 = [score_best(spans or [], [gold])[1] for spans, gold in zip(predictions.values(), golds, strict=True)]
    assert scores["f1"] == pytest.approx(100 * sum(f1) / QUESTIONS)
    assert scores["f1"] > 0 and scores["count"] == QUESTIONS and scores["official"]


def test_the_model_card_has_the_scores_and_no_local_path(trained):
    card = (trained / "README.md").read_text()
    assert card.startswith("---\n") and "pipeline_tag: question-answering" in card
    assert f"{read_results(trained)['validation']['f1']:.2f}" in card
    assert "elections.json" in card and str(trained.parent.parent) not in card


def test_eval_only_repeats_the_scores_and_leaves_the_weights(trained, tmp_path):
    scored = evaluate(trained, tmp_path / "scored")
    assert list(read_results(scored)) == ["validation"]
    assert_same_answers(scored, trained)
    assert_same_weights(scored, trained)


def test_eval_only_does_not_pose_as_a_resume(trained, capsys):
    with pytest.raises(SystemExit):
        main(["--eval_only", "--resume_from_checkpoint", "latest", "--output_dir", str(trained)])
    assert "--model_name_or_path, not --resume_from_checkpoint" in capsys.readouterr().err


def test_a_diverged_run_is_not_saved(tiny_encoder, tmp_path):
    with pytest.raises(SystemExit, match="diverged"):
        train(tiny_encoder, tmp_path / "run", learning_rate=1e30)
    assert not list(tmp_path.glob("run/checkpoints/step_*"))


def test_an_encoder_cannot_be_evaluated(tiny_encoder, tmp_path):
    with pytest.raises(SystemExit, match="no trained heads"):
        evaluate(tiny_encoder, tmp_path / "run")


def test_accumulation_equals_the_larger_batch(trained, tmp_path):
    whole = train(trained, tmp_path / "whole", per_device_train_batch_size=3)
    parts = train(trained, tmp_path / "parts", per_device_train_batch_size=1, gradient_accumulation_steps=3)
    assert distance(whole, parts) < 0.01 * distance(whole, trained)


def test_the_time_budget_ends_the_run_with_the_learning_rate_decayed(tiny_encoder, tmp_path, monkeypatch):
    clock, rates, step = itertools.count(step=10.0), [], loop.Trainer.step
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(
        loop.Trainer, "step", lambda self, units, rate: rates.append(rate) or step(self, units, rate)
    )
    output = train(tiny_encoder, tmp_path / "run", max_train_steps=1000, max_train_minutes=1)
    results = read_results(output)
    assert (results["train"]["steps"], results["train"]["seconds"]) == (6, 60)
    assert rates[1:] == sorted(rates[1:], reverse=True) and rates[-1] < 0.2 < 0.8 < rates[1]
    assert results["validation"]["count"] == QUESTIONS


@pytest.mark.parametrize(("scores", "kept_step"), [((20, 60, 40), 4), ((20, 40, 60), 5)])
def test_the_best_evaluated_weights_are_kept(tiny_encoder, tmp_path, monkeypatch, scores, kept_step):
    seen = {}

    def scripted_f1(self):
        score = scores[len(seen)]
        seen[score] = {name: value.clone() for name, value in self.model.state_dict().items()}
        return score

    monkeypatch.setattr(Run, "quick_f1", scripted_f1)
    output = train(tiny_encoder, tmp_path / "run", max_train_steps=5, eval_steps=2)
    assert len(seen) == 3 and read_results(output)["train"]["kept_step"] == kept_step
    torch.testing.assert_close(read_weights(output), seen[60], rtol=0, atol=0)


def test_an_earlier_run_is_overwritten_only_when_told(trained, tiny_encoder, tmp_path):
    output = shutil.copytree(trained, tmp_path / "run")
    with pytest.raises(SystemExit, match="--overwrite_output_dir"):
        train(tiny_encoder, output)
    assert_same_weights(output, trained)
    train(tiny_encoder, output, overwrite_output_dir=True, validation_file=None)
    assert distance(output, trained) > 0
    assert [path.name for path in (output / "checkpoints").iterdir()] == ["step_4"]
    assert not (output / "predictions.json").exists()


@pytest.mark.parametrize("name", ["README.md", "config.json"])
def test_resuming_does_not_overwrite_a_folder_that_holds_no_run(tiny_encoder, tmp_path, name):
    (output := tmp_path / "project").mkdir()
    (output / name).write_text("Mine.")
    with pytest.raises(SystemExit, match="--overwrite_output_dir"):
        train(tiny_encoder, output, resume_from_checkpoint="latest")
    assert (output / name).read_text() == "Mine."


def test_tracking_records_the_loss_and_the_scores(tiny_encoder, tmp_path):
    flags = {"with_tracking": True, "report_to": "tensorboard", "logging_steps": 2, "eval_steps": 3}
    output = train(tiny_encoder, tmp_path / "run", **flags)
    events = EventAccumulator(str(output / "run_drop")).Reload()
    assert [event.step for event in events.Scalars("train_loss")] == [2, 4]
    assert [event.step for event in events.Scalars("eval_f1")] == [3, 4]
    assert events.Scalars("f1")[0].value == pytest.approx(read_results(output)["validation"]["f1"])


def test_bf16_trains_and_float16_stores(tiny_encoder, tmp_path):
    output = train(tiny_encoder, tmp_path / "run", mixed_precision="bf16", save_dtype="float16", eval_steps=2)
    assert all(value.dtype == torch.float16 for value in read_weights(output).values())
    assert all(value.isfinite().all() for value in read_weights(output).values())
    assert_same_answers(evaluate(output, tmp_path / "scored"), output)


def test_fitted_calibration_is_saved_and_changes_only_the_scores(trained, tmp_path):
    fitted = evaluate(trained, tmp_path / "fitted", fit_calibration=True)
    calibration = read_json(fitted / "config.json")["calibration"]
    assert calibration != [1, 1, 0]
    assert read_json(fitted / "predictions.json") == read_json(trained / "predictions.json")
    expected = [calibrated(answer["score"], calibration) for answer in read_answers(trained)]
    assert [answer["score"] for answer in read_answers(fitted)] == pytest.approx(expected, abs=1e-4)


def test_calibration_brings_overconfident_scores_to_the_accuracy():
    is_right = [1.0] * 400 + [0.0] * 1600 + [1.0] * 1400 + [0.0] * 600
    calibration = fit_calibration([0.6] * 2000 + [0.99] * 2000, is_right, [1, 1, 0])
    assert [calibrated(p, calibration) for p in (0.6, 0.99)] == pytest.approx([0.2, 0.7], abs=0.02)


@pytest.mark.parametrize("right", [0, 5, 7, 10])
def test_ten_rows_leave_the_calibration_near_the_existing_fit(right):
    existing, probabilities = [0.21, 0.55, -0.3], [0.999, 0.99, 0.98, 0.95, 0.9, 0.9, 0.8, 0.6, 0.4, 0.2]
    fitted = fit_calibration(probabilities, [1.0] * right + [0.0] * (10 - right), existing)
    before, after = (fmean(calibrated(p, each) for p in probabilities) for each in (existing, fitted))
    # Ten questions among a hundred imagined ones move the mean about a tenth of the way.
    assert after == pytest.approx(before + 0.1 * (right / 10 - before), abs=0.015)
