"""`predict` in two real processes. One launch serves every test, since starting is most of the cost."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pipelines import predict, team

ROWS_PER_CALL, CHUNK_ROWS = 4, 16
SCRIPT = f"""
import contextlib, json, os, sys
from pipelines import predict, team
from pipelines.cli import main

rank, answer, asked = os.environ["RANK"], predict._answer, []

def recording(qa, questions, rows):
    asked.extend(row.number for row in rows)
    if rank == "1" and questions.path.name == "fatal.jsonl" and rows[0].number > {CHUNK_ROWS}:
        os._exit(9)
    return answer(qa, questions, rows)

def run(source, output):
    return main(["predict", source, "-o", output, "--model", sys.argv[1]])

predict._answer, predict._ROWS_PER_CALL, predict._CHUNK_ROWS = recording, {ROWS_PER_CALL}, {CHUNK_ROWS}
with team.joining() as joined:
    predict.joining = lambda: contextlib.nullcontext(joined)
    statuses = [run("in.jsonl", "two.jsonl"), run(f"copy{{rank}}.jsonl", "mixed.jsonl")]
    with open(f"rank{{rank}}.json", "w") as stream:
        json.dump({{"statuses": statuses, "asked": asked}}, stream)
    sys.exit(run("fatal.jsonl", "earlier.jsonl"))
"""
ROWS = [
    {"question": question, "context": f"Labor carried {seats} seats, Reform 12."}
    for first in (20, 30)
    for question in ("Who won?", "How many seats did Labor win?")
    for seats in range(first, first + 8)
] + [{"question": " ", "context": "A bad row, alone in the last chunk."}]


@pytest.fixture(scope="module")
def launched(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("launched")
    for name, rows in {"in": ROWS, "fatal": ROWS, "copy0": ROWS, "copy1": ROWS[::-1]}.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "earlier.jsonl").write_text("earlier")
    (folder / "script.py").write_text(SCRIPT)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    options = f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
    environment = {
        "CUDA_VISIBLE_DEVICES": "",
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "HF_HOME": str(tmp_path_factory.mktemp("home")),
        "PYTHONPATH": str(Path(predict.__file__).parents[1]),
    }
    done = subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *options.split(), "script.py", tiny_model],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (folder / "rank1.json").exists(), done.stderr
    ranks = [json.loads((folder / f"rank{rank}.json").read_text()) for rank in range(2)]
    return SimpleNamespace(folder=folder, ranks=ranks, status=done.returncode, err=done.stderr)


def test_two_processes_write_what_one_does(launched, command, qa, monkeypatch):
    monkeypatch.setattr(predict, "_ROWS_PER_CALL", ROWS_PER_CALL)
    monkeypatch.setattr(predict, "_CHUNK_ROWS", CHUNK_ROWS)
    assert command("predict", launched.folder / "in.jsonl", "-o", "one.jsonl").status == 1
    one, two = (
        list(map(json.loads, path.read_text().splitlines()))
        for path in (Path("one.jsonl"), launched.folder / "two.jsonl")
    )
    assert len(two) == len(ROWS)
    assert two == [row | {"score": pytest.approx(row["score"], abs=1e-4)} for row in one]
    assert [rank["statuses"][0] for rank in launched.ranks] == [1, 0]
    assert launched.err.count("row 33: the question is blank") == 1


def test_each_passage_goes_to_one_process(launched):
    first, second = (rank["asked"] for rank in launched.ranks)
    assert sorted(first + second) == list(range(1, len(ROWS) + 1)) and len(second) == 16
    assert not {ROWS[row - 1]["context"] for row in first} & {ROWS[row - 1]["context"] for row in second}


def test_processes_with_different_files_are_refused(launched):
    assert [rank["statuses"][1] for rank in launched.ranks] == [1, 1]
    assert "different questions" in launched.err and not (launched.folder / "mixed.jsonl").exists()


def test_a_process_that_dies_leaves_the_earlier_output(launched):
    assert launched.status and (launched.folder / "earlier.jsonl").read_text() == "earlier"
    assert not list(launched.folder.glob(".*"))


def test_a_call_holds_whole_passages_unless_one_is_too_large(monkeypatch):
    monkeypatch.setattr(predict, "_ROWS_PER_CALL", 3)
    monkeypatch.setattr(predict, "_CHARACTERS_PER_CALL", 5)
    calls = predict._calls([*"ababcdddd", "long text", "long text", "e"])
    assert calls == [[0, 2], [1, 3, 4], [5, 6, 7], [8], [9, 10], [11]]


@pytest.mark.parametrize(
    ("asked", "use_cpu", "expected"),
    [(None, "False", "cuda:1"), ("cuda", "", "cuda:1"), ("cuda:0", "", "cuda:0"), (None, "true", "cpu")],
)
def test_processes_take_the_gpus_in_turn(monkeypatch, asked, use_cpu, expected):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setenv("ACCELERATE_USE_CPU", use_cpu)
    fourth = team._LaunchedTeam(SimpleNamespace(is_main_process=False, local_process_index=3))
    assert fourth.device(asked) == expected
