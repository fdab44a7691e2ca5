import io
import json
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

import pipelines
from pipelines import loading

ROOT = Path(pipelines.__file__).parents[1]
WITHOUT_TORCH = """
import sys
from pipelines.cli import main
try:
    sys.exit(main(sys.argv[1:]))
finally:
    assert not {"torch", "transformers", "modeling_ernie"} & set(sys.modules)
"""


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        (["--help"], 0, "predict"),
        (["--version"], 0, "ernie-drop "),
        (["ask", "--day-first", "--month-first"], 2, "not allowed"),
        (["ask", "Who?", "-f", "README.md", "absent.pdf"], 1, "absent.pdf: No such file"),
        (["predict", "absent.csv", "-o", "out.csv"], 1, "absent.csv: No such file"),
    ],
)
def test_help_and_usage_errors_need_no_torch(arguments, status, expected):
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH, *arguments], capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode == status and expected in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["ask", "Who?", "-f", "absent.txt"], "absent.txt: No such file"),
        (["ask", "Who?", "-f", "-"], "limit of 250,000 characters"),
        (["ask", "Who?", "-f", "binary.txt"], "not plain text"),
        (["ask", "Who?", "-c", "a" * 250_001], "250,001 characters"),
        (["ask", "Who? " * 201, "-c", "Ada"], "question 1: the question has 1,005 characters"),
        (["predict", "long.csv", "-o", "out.csv"], "row 2: the context has 250,001 characters"),
    ],
    ids=range(6),
)
def test_input_past_a_limit_is_refused(command, qa, monkeypatch, arguments, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"a" * 250_001))))
    Path("binary.txt").write_bytes(bytes(100))
    Path("long.csv").write_text("question,context\nWho?," + "a" * 250_001)
    done = command(*arguments)
    assert done.status == 1 and expected in done.err and done.err.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "required: COMMAND"),
        (["ask", "--top-k", "0"], "must be from 1 to 100"),
        (["ask", "--encoding", "klingon"], "unknown encoding"),
        (["ask", "Who?", "-c", " "], "the context is blank"),
        (["ask", "Who?", "-c", "Ada", "--model", "./absent"], "no such model folder"),
        (["ask", "Who?", "-c", "Ada", "--model", "."], "no config.json"),
        (["push", "ada/ernie", "--model", "absent"], "no such model folder"),
    ],
)
def test_an_error_is_one_line(command, arguments, expected):
    done = command(*arguments)
    assert done.status and not done.out
    assert expected in done.err and done.err.count("\n") == 1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, "truncated"), ({"format_version": 999}, "newer"), ({"model_type": "bert"}, "not an Ernie model")],
)
def test_an_unusable_checkpoint_says_why(command, untrained, settings, expected):
    source = Path(untrained.model.name_or_path)
    folder = shutil.copytree(source, Path("model"), ignore=shutil.ignore_patterns("*.safetensors"))
    for weights in source.glob("*.safetensors"):
        with weights.open("rb") as stream:
            (folder / weights.name).write_bytes(stream.read(weights.stat().st_size // 2))
    (folder / "config.json").write_text(
        json.dumps(json.loads((source / "config.json").read_text()) | settings)
    )
    done = command("ask", "Who?", "-c", "Ada won.", "--model", folder)
    assert done.status == 1 and expected in done.err and len(done.err) < 400


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "tokenizer_config.json"])
def test_a_corrupt_json_file_of_a_model_is_named(command, tiny_model, name):
    (shutil.copytree(tiny_model, Path("model")) / name).write_text('{"cut": ')
    assert f"{name}: not valid JSON" in command("ask", "Who?", "-c", "Ada won.", "--model", "model").err


def test_a_process_of_its_own_leaves_with_its_answers_and_its_status(tiny_model):
    done = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            "-m",
            "pipelines",
            "ask",
            "-c",
            "Ada won.",
            "--model",
            tiny_model,
        ],
        input=f"Who won?\n{'a' * 2000}\n",
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert done.returncode == 1 and "Answer:" in done.stdout and "2,000 characters" in done.stderr
    assert "scipy.optimize" not in done.stderr


def test_an_endless_message_is_shortened(command, monkeypatch):
    monkeypatch.setattr("pipelines.ask.load_pipeline", mock.Mock(side_effect=OSError("word " * 1000)))
    error = command("ask", "Who?", "-c", "Ada won.").err
    assert len(error) < 700 and "--traceback shows the rest" in error


def test_the_bundled_model_answers_and_a_terminal_sees_it_load(command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    done = command("ask", "Who won?", "-c", "Ada won.", "--json")
    assert {"answer", "unit", "display"} <= set(json.loads(done.out))
    assert "Starting..." in done.err and "Loading the model..." in done.err and done.err.endswith("\r")


@pytest.mark.parametrize(("has_cuda", "expected"), [(False, "cpu"), (True, "cuda")])
def test_the_default_device_is_never_mps(monkeypatch, tiny_model, has_cuda, expected):
    monkeypatch.setattr("torch.cuda.is_available", lambda: has_cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    monkeypatch.setattr(loading.transformers, "pipeline", lambda task, device, **settings: device)
    assert loading.load_pipeline(str(tiny_model)) == expected


def test_the_package_exports_the_pipeline(untrained):
    assert type(untrained) is pipelines.DropQAPipeline


def test_push_is_private_unless_told_otherwise(command, monkeypatch):
    from modeling_ernie import DEFAULT_MODEL
    from modeling_ernie.training import publishing

    monkeypatch.setattr(publishing, "push", lambda folder, repo_id, private: f"{folder} {repo_id} {private}")
    assert command("push", "ada/ernie").out == f"{DEFAULT_MODEL} ada/ernie True\n"
    Path("config.json").write_text("{}")
    assert command("push", "ada/ernie", "--model", ".", "--public").out == ". ada/ernie False\n"
