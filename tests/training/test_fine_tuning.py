"""Fine-tuning on a user's table, from a model laid out as the bundled one: int8, with a second look."""

import csv
import errno
import json
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
import torch
from huggingface_hub import ModelCard
from safetensors import SafetensorError
from test_training import read_answers, read_json, read_results, read_weights, run, train
from tiny import make_model, make_tokenizer
from transformers import pipeline

from modeling_ernie.checkpoint_weights import from_bytes, stored_as
from modeling_ernie.data.readers import read_passages
from modeling_ernie.net_judge import CLUES
from modeling_ernie.program_executor import execute
from modeling_ernie.program_operations import DEFAULT_OPERATIONS
from modeling_ernie.text_passage import Text
from modeling_ernie.training import devices, state
from modeling_ernie.training.arguments import parse_arguments
from modeling_ernie.training.model_card import lineage, loading_by
from modeling_ernie.training.replay import SAMPLE, default_replay_ratio, replayed_passages
from modeling_ernie.training.sources import Split, load_splits

CONTEXT = "Labor won 40 seats and Reform 12. No party won all. Green carried the town."
TAUGHT = {
    "What is the toll?": "28",
    "Who carried it?": "Green",
    "Did Labor win?": "Yes",
    "Is it a farm?": "No",
}
OUT_OF_REACH = {"Who lost?": "Nobody", "How many people?": "987654"}


def write_table(path, answers, context=CONTEXT):
    with path.open("w", newline="") as stream:
        rows = ((question, context, answer) for question, answer in answers.items())
        csv.writer(stream).writerows([("question", "context", "answer"), *rows])
    return path


def ask(folder, questions):
    return pipeline("drop-qa", model=str(folder))(question=list(questions), context=CONTEXT)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """It has no yes or no, and a judge that prefers "no answer" whenever the second look runs."""
    folder = tmp_path_factory.mktemp("start")
    model = make_model(operations=["none", "span", "difference", "sum", "count"], second_look=True)
    with torch.no_grad():
        model.judge.clues.weight.zero_()[[CLUES.index("probability"), CLUES.index("none")], 0] = torch.tensor(
            [2.0, 9.0]
        )
        model.judge.output.bias.fill_(-4)
    model.save_pretrained(folder, state_dict=stored_as(model.state_dict(), "int8"))
    make_tokenizer().save_pretrained(folder)
    (folder / "README.md").write_text("---\nlicense: mit\nbase_model: tester/encoder\n---\n")
    return folder


@pytest.fixture(scope="module")
def tuned(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    table = write_table(folder / "mine.csv", TAUGHT | OUT_OF_REACH)
    with mock.patch("modeling_ernie.training.run.logger") as logger:
        flags = {"max_train_steps": 40, "learning_rate": 3e-3, "replay_ratio": 0}
        output = run(start, folder / "run", train_file=table, **flags)
    log = "\n".join(call.args[0] % call.args[1:] for call in logger.info.call_args_list)
    return SimpleNamespace(folder=output, log=log, results=read_results(output))


def test_the_saved_model_answers_with_what_it_learnt_though_the_judge_doubted(start, tuned):
    assert [answer["answer"] for answer in ask(start, TAUGHT)] == [""] * 4
    answers = ask(tuned.folder, TAUGHT)
    assert [answer["answer"] for answer in answers] == ["28", "Green", "yes", "no"]
    assert [answer["type"] for answer in answers] == ["number", "span", "boolean", "boolean"]
    assert tuned.results["train"]["head_start"] > 0


def test_the_second_look_and_the_judge_are_kept(start, tuned):
    before, after = from_bytes(read_weights(start)), read_weights(tuned.folder)
    assert read_json(tuned.folder / "config.json")["second_look"] and before.keys() == after.keys()
    later = [name for name in before if name.startswith(("second_look.", "judge."))]
    changed = {name for name in later if not torch.equal(before[name].float(), after[name])}
    assert len(later) > 20 and changed == {"judge.clues.weight", "judge.output.bias"}


def test_the_score_is_printed_before_and_after(tuned):
    assert "On training questions" in tuned.log
    assert "before  EM 0.0, F1 0.0\n  after   EM 66.7, F1 66.7" in tuned.log
    assert (tuned.results["before"]["f1"], tuned.results["after"]["f1"]) == (0, pytest.approx(400 / 6))


def test_rows_that_cannot_be_learnt_are_listed_with_the_reason(tuned):
    path = tuned.folder / "not_learnt.jsonl"
    span, number = map(json.loads, path.read_text().splitlines())
    assert (span["id"], span["question"], span["answer"]) == ("question-5", "Who lost?", ["Nobody"])
    assert "neither the context nor the question" in span["reason"] and "no operation" in number["reason"]
    assert str(path) in tuned.log


def test_general_questions_are_replayed_by_default_and_add_no_operation(start, tmp_path):
    output = run(
        start, tmp_path / "run", train_file=write_table(tmp_path / "t.csv", TAUGHT), num_train_epochs=1
    )
    trained = read_results(output)["train"]
    assert (trained["questions"], trained["replayed"], trained["questions_seen"]) == (4, 4, 8)
    assert read_json(output / "config.json")["operations"][5:] == ["yes", "no"]


def test_the_replayed_sample_is_small_sound_and_drawn_by_the_seed():
    whole = Split("sample", read_passages(SAMPLE, split="train"))
    drawn = replayed_passages(whole.first(100), 1, DEFAULT_OPERATIONS, seed=0)
    assert SAMPLE.stat().st_size < 400_000 and Split("drawn", drawn).size == 100
    assert drawn != replayed_passages(whole.first(100), 1, DEFAULT_OPERATIONS, seed=1)
    for passage in drawn:
        for question in passage.questions:
            result = execute(question.program, Text(passage.context), Text(question.text))
            assert result.spans == question.answers[0].spans
    assert (default_replay_ratio(whole.first(100)), default_replay_ratio(Split("", whole.passages * 2))) == (
        1,
        0,
    )


def test_labels_of_1_and_0_are_learnt_as_yes_and_no(tiny_model, tmp_path):
    table = write_table(
        tmp_path / "flags.csv", {"Did Labor win?": 1, "Is it a farm?": 0}, "Labor won 1 of 2."
    )
    flags = {"max_train_steps": 15, "learning_rate": 3e-3, "replay_ratio": 0}
    output = run(tiny_model, tmp_path / "run", train_file=table, validation_file=table, **flags)
    assert [answer["operation"] for answer in read_answers(output)] == ["yes", "no"]
    assert read_results(output)["after"]["f1"] == 100


def test_a_table_is_scored_by_sign_and_the_card_describes_the_run(tuned, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = write_table(tmp_path / "check.csv", {"What is the toll?": "-28", "Who carried it?": "Green"})
    output = run(tuned.folder, Path("runs/mine"), eval_only=True, validation_file=table)
    scores, card = read_results(output)["validation"], ModelCard.load(output / "README.md")
    assert (scores["f1"], scores["metric"], scores["official"]) == (50, "value", False)
    assert (card.data.license, card.data.base_model) == ("mit", "tester/encoder")
    assert [(each.metric_type, each.metric_value) for each in card.data.eval_results][1] == ("f1", 50)
    assert 'model="runs/mine"' in card.text and "by value and sign" in card.text
    assert "model-index" in (tuned.folder / "README.md").read_text()


def test_a_model_from_the_hub_is_the_base_and_drop_brings_its_licence():
    with mock.patch("modeling_ernie.training.model_card.cached_file", side_effect=OSError):
        assert lineage("tester/bert", True) == {"license": "cc-by-sa-4.0", "base_model": "tester/bert"}
        assert lineage("tester/bert")["license"] == "unknown"


@pytest.mark.parametrize("name", ["FOLDER_OR_HUB_ID", '"runs/mine"'])
def test_a_pushed_card_names_its_repo(name):
    card = 'pipeline("drop-qa", model={}, trust_remote_code=True)'
    assert loading_by(card.format(name), "ada/ernie") == card.format('"ada/ernie"')


@pytest.mark.parametrize(
    ("owner", "name", "fake", "reason"),
    [
        (tempfile, "TemporaryFile", {"side_effect": OSError(errno.EROFS, "Read-only")}, "Cannot write to"),
        (shutil, "disk_usage", {"return_value": SimpleNamespace(free=1000)}, "0 MB are free"),
    ],
)
def test_an_unusable_output_folder_is_found_before_training(tiny_model, tmp_path, owner, name, fake, reason):
    with mock.patch.object(owner, name, **fake), pytest.raises(SystemExit, match=reason):
        train(tiny_model, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_disk_that_fills_ends_in_one_line_and_keeps_the_last_state(tiny_encoder, tmp_path):
    def full_after_one_state(*arguments, save=state.save_file):
        if (tmp_path / "run/checkpoints/step_1").exists():
            raise SafetensorError("No space left on device")
        save(*arguments)

    with (
        mock.patch.object(state, "save_file", full_after_one_state),
        pytest.raises(SystemExit, match="Could not write to .*: No space left on device$"),
    ):
        train(tiny_encoder, tmp_path / "run", checkpointing_steps=1)
    assert [path.name for path in tmp_path.glob("run/checkpoints/*")] == ["step_1"]


def test_one_encoding_does_not_garble_the_files_in_utf_8(tmp_path):
    for name in ("cp1252", "utf-8"):
        (tmp_path / f"{name}.csv").write_text("question,context,answer\nWho?,Zoë won.,Zoë\n", name)
    files = [str(tmp_path / "cp1252.csv"), str(tmp_path / "utf-8.csv")]
    flags = ["--validation_file", files[1], "--encoding", "cp1252", "--output_dir", "run"]
    splits = load_splits(parse_arguments(["--train_file", *files, *flags]))
    assert [passage.context for split in splits for passage in split.passages] == ["Zoë won."] * 3


def test_blank_answers_neither_choose_nor_calibrate_a_model(tiny_model, tmp_path):
    def write(path, *answers):
        pairs = [{"query_id": "q", "question": "Who?", "answer": {"number": gold}} for gold in answers]
        path.write_text(json.dumps({"town": {"passage": CONTEXT, "qa_pairs": pairs}}))
        return path

    with pytest.raises(SystemExit, match="blank.json has no answers"):
        train(tiny_model, tmp_path / "run", validation_file=write(tmp_path / "blank.json", ""))
    table = write(tmp_path / "some.json", "", "", "28")
    with mock.patch("modeling_ernie.training.run.fit_calibration", return_value=[1.0, 1.0, 0.0]) as fit:
        run(tiny_model, tmp_path / "run", eval_only=True, validation_file=table, fit_calibration=True)
    assert [len(each) for each in fit.call_args.args[:2]] == [1, 1]


def test_a_resume_keeps_its_packing_and_a_users_copy_of_a_step(tiny_encoder, tmp_path):
    output = train(tiny_encoder, tmp_path / "run", max_train_steps=1, tokens_per_batch=200)
    shutil.copytree(output / "checkpoints/step_1", output / "checkpoints/step_1_kept")
    flags = {"max_train_steps": 2, "resume_from_checkpoint": "latest"}
    with pytest.raises(SystemExit, match="another packing"):
        train(tiny_encoder, output, **flags)
    train(tiny_encoder, output, tokens_per_batch=200, **flags)
    assert sorted(path.name for path in output.glob("checkpoints/*")) == ["step_1_kept", "step_2"]


def test_fp16_on_a_cpu_is_refused(tiny_model, tmp_path):
    with pytest.raises(SystemExit, match="fp16 needs a GPU"):
        train(tiny_model, tmp_path / "run", mixed_precision="fp16")


def test_an_encoder_without_its_tokenizer_is_refused(tiny_encoder, tmp_path):
    bare = shutil.copytree(tiny_encoder, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(SystemExit, match="no tokenizer.json"):
        train(bare, tmp_path / "run")


def test_processes_wait_hours_for_the_one_that_finds_derivations():
    with mock.patch.object(devices, "Accelerator") as accelerator:
        devices.make_accelerator("no")
    handlers = accelerator.call_args.kwargs["kwargs_handlers"]
    assert any(getattr(each, "timeout", timedelta()) > timedelta(hours=10) for each in handlers)
