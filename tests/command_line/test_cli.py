import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pipelines

ROOT = Path(pipelines.__file__).parents[1]
WITHOUT_TORCH = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20, 300 * 2**20))
from pipelines.cli import main
try:
    sys.exit(main())
finally:
    assert not {"torch", "transformers", "modeling_ernie"} & set(sys.modules)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory cap and /dev/zero")
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--help"], "predict"),
        (["ask", "Who?", "-f", "{}/absent.txt"], "absent.txt: No such file"),
        (["ask", "Who?", "-f", "{}/long.txt"], "limit of 250,000 characters"),
        (["ask", "Who?", "-f", "/dev/zero"], "not plain text"),
        (["ask", "Who?", "-c", "1 " * 20_001], "20,001 numbers; the limit is 20,000"),
        (["ask", "Who?", "-c", "9" * 5000], "5000 digits"),
        (["ask", "Who? " * 201, "-c", "Ada"], "question 1: the question has 1,005 characters"),
        (["predict", "{}/long.csv", "-o", "{}/out.csv"], "row 2: the context has 250,001 characters"),
    ],
    ids=range(8),
)
def test_help_and_refusals_need_neither_torch_nor_memory(tmp_path, arguments, expected):
    (tmp_path / "long.txt").write_text("a" * 250_001)
    (tmp_path / "long.csv").write_text("question,context\nWho?," + "a" * 250_001)
    command = [sys.executable, "-c", WITHOUT_TORCH, *(part.format(tmp_path) for part in arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert expected in done.stdout + done.stderr
    assert (done.returncode, done.stderr.count("\n")) == ((0, 0) if arguments == ["--help"] else (1, 1))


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
def test_an_unusable_checkpoint_says_why(command, bundled, settings, expected):
    source = Path(bundled.model.name_or_path)
    folder = shutil.copytree(source, Path("model"), ignore=shutil.ignore_patterns("*.safetensors"))
    for weights in source.glob("*.safetensors"):
        with weights.open("rb") as stream:
            (folder / weights.name).write_bytes(stream.read(100_000))
    (folder / "config.json").write_text(
        json.dumps(json.loads((source / "config.json").read_text()) | settings)
    )
    done = command("ask", "Who?", "-c", "Ada won.", "--model", folder)
    assert done.status == 1 and expected in done.err and done.err.count("\n") == 1


def test_the_package_exports_the_pipeline(bundled):
    assert type(bundled) is pipelines.DropQAPipeline


def test_push_is_private_unless_told_otherwise(command, monkeypatch):
    from modeling_ernie import DEFAULT_MODEL
    from modeling_ernie.training import publishing

    monkeypatch.setattr(publishing, "push", lambda folder, repo_id, private: f"{folder} {repo_id} {private}")
    assert command("push", "ada/ernie").out == f"{DEFAULT_MODEL} ada/ernie True\n"
    Path("config.json").write_text("{}")
    assert command("push", "ada/ernie", "--model", ".", "--public").out == ". ada/ernie False\n"
