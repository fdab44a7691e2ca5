"""Runs in real processes: two at once, and ones that are killed."""

import itertools
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
import torch
from test_training import (
    assert_same_answers,
    assert_same_weights,
    command_line,
    distance,
    elections,
    evaluate,
    read_json,
    read_results,
    train,
    training_flags,
    write_json,
)

from modeling_ernie.training import state
from modeling_ernie.training.run import Run

ROOT = Path(__file__).parents[2]
# Three steps make an epoch, so step 4 lies inside the second.
RESUMABLE = {"max_train_steps": 8, "checkpointing_steps": 2, "eval_steps": 3, "dropout": 0.3}


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """The number of threads decides the order of additions, and so the last bits of a weight."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def uninterrupted(tiny_encoder, tmp_path_factory):
    return train(tiny_encoder, tmp_path_factory.mktemp("uninterrupted") / "run", **RESUMABLE)


def launch_two_processes(model, output, **flags):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launcher += ["--num_machines", "1", "--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    environment = {
        "ACCELERATE_USE_CPU": "true",
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "OMP_NUM_THREADS": "1",
        "HF_HOME": str(output.parent / "home"),
        "HF_DATASETS_CACHE": str(output.parent / "cache"),
    }
    done = subprocess.run(
        [*launcher, ROOT / "run_drop.py", *command_line(model, output, **flags)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_two_processes_train_and_score_as_one_does(tiny_encoder, tmp_path):
    start = train(tiny_encoder, tmp_path / "start", max_train_steps=10)
    # Five passages in steps of four: every other step leaves the second process with none.
    flags = training_flags(tmp_path, per_device_train_batch_size=1, eval_steps=2)
    log = launch_two_processes(start, two := tmp_path / "two", gradient_accumulation_steps=2, **flags)
    one = train(start, tmp_path / "one", per_device_train_batch_size=4, eval_steps=2)

    assert log.count("Processes: 2 (cpu)") == 1 and read_results(two)["train"]["processes"] == 2
    assert distance(two, one) < 0.01 * distance(one, start)
    assert read_json(two / "predictions.json") == read_json(one / "predictions.json")
    assert read_results(two)["validation"]["f1"] == read_results(one)["validation"]["f1"]
    assert_same_answers(two, evaluate(two, tmp_path / "scored"))


def train_until_killed(model, output, moment, calls):
    """Dies by SIGKILL after so many backward passes, or so many files of training state."""
    owner, name = {"step": (torch.Tensor, "backward"), "save": (state, "save_file")}[moment]
    function, counter = getattr(owner, name), itertools.count(1)

    def fatal(*arguments, **keywords):
        function(*arguments, **keywords)
        if next(counter) == calls:
            os.kill(os.getpid(), signal.SIGKILL)

    setattr(owner, name, fatal)
    torch.set_num_threads(1)
    train(model, output, **RESUMABLE)


@pytest.mark.parametrize(
    ("moment", "calls", "left"),
    [("step", 1, []), ("step", 6, ["step_4"]), ("save", 7, ["partial", "step_4"])],
    ids=["before the first save", "mid-step", "mid-save"],
)
def test_a_killed_run_resumes_to_the_same_weights(
    tiny_encoder, uninterrupted, tmp_path, caplog, moment, calls, left
):
    # The server imports torch once for all the victims.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["modeling_ernie.training.run"])
    output = tmp_path / "run"
    victim = context.Process(target=train_until_killed, args=(tiny_encoder, output, moment, calls))
    victim.start()
    victim.join()
    assert victim.exitcode == -signal.SIGKILL
    assert sorted(path.name for path in output.glob("checkpoints/*")) == left
    assert not (output / "config.json").exists()

    train(tiny_encoder, output, resume_from_checkpoint="latest", **RESUMABLE)
    assert ("Resuming at step 4" in caplog.text) == bool(left)
    assert_same_weights(output, uninterrupted)
    assert_same_weights(output / "checkpoints" / "step_8", uninterrupted / "checkpoints" / "step_8")
    assert read_results(output)["train"] == read_results(uninterrupted)["train"] | {"seconds": mock.ANY}


def test_dropout_is_on_in_the_resumed_runs(tiny_encoder, uninterrupted, tmp_path):
    assert distance(train(tiny_encoder, tmp_path / "run", **RESUMABLE | {"dropout": 0}), uninterrupted) > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "another seed"),
        ({"per_device_train_batch_size": 3}, "another batch size"),
        ({"max_train_samples": 5}, "another training set"),
        ({"num_hidden_layers": 1}, "another model"),
        ({"replay_ratio": 0.1}, "--replay_ratio"),
        ({"max_eval_samples": 5}, "another validation set"),
    ],
)
def test_a_run_resumes_only_as_it_began(tiny_encoder, uninterrupted, tmp_path, change, message):
    with pytest.raises(SystemExit, match=message):
        train(tiny_encoder, tmp_path / "run", resume_from_checkpoint=uninterrupted, **RESUMABLE | change)


def test_data_is_known_by_its_content(tiny_encoder, uninterrupted, tmp_path):
    flags = RESUMABLE | {"resume_from_checkpoint": uninterrupted}
    other = elections()
    other["election0"]["qa_pairs"][0]["answer"]["number"] = "52"
    with pytest.raises(SystemExit, match="another training set"):
        train(tiny_encoder, tmp_path / "other", train_file=write_json(tmp_path / "b.json", other), **flags)
    renamed = write_json(tmp_path / "renamed.json", elections())
    assert_same_weights(train(tiny_encoder, tmp_path / "same", train_file=renamed, **flags), uninterrupted)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_resumed_state_is_not_mapped_when_it_is_deleted(tiny_encoder, uninterrupted, tmp_path, monkeypatch):
    output, mapped, save = shutil.copytree(uninterrupted, tmp_path / "run"), [], state.RunState.save

    def watched(self, folder):
        mapped.append(str(output / "checkpoints") in Path("/proc/self/maps").read_text())
        save(self, folder)

    monkeypatch.setattr(state.RunState, "save", watched)
    monkeypatch.setattr(Run, "quick_f1", lambda self: -1)  # The best weights stay those that were loaded.
    train(tiny_encoder, output, resume_from_checkpoint="latest", **RESUMABLE | {"max_train_steps": 9})
    assert mapped == [False]


def test_a_truncated_checkpoint_is_refused(tiny_encoder, uninterrupted, tmp_path):
    output = shutil.copytree(uninterrupted, tmp_path / "run")
    os.truncate(output / "checkpoints" / "step_8" / "optimizer.safetensors", 1000)
    with pytest.raises(SystemExit, match="truncated or damaged"):
        train(tiny_encoder, output, resume_from_checkpoint="latest", **RESUMABLE)


def test_resuming_from_one_run_does_not_overwrite_another(tiny_encoder, uninterrupted, tmp_path):
    other = train(tiny_encoder, tmp_path / "other")
    with pytest.raises(SystemExit, match="--overwrite_output_dir"):
        train(tiny_encoder, other, resume_from_checkpoint=uninterrupted, **RESUMABLE)
    assert read_results(other)["train"]["steps"] == 4
