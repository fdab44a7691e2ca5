"""Pushes to a loopback Hub and loads by id. The client reads its endpoint on import, hence subprocesses."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from loopback_hub import Repo, running_hub
from test_training import command_line, training_flags
from transformers import pipeline

from modeling_ernie.training import publishing

INPUT = {"question": "How many more seats did Labor win?", "context": "Labor won 40 seats and Reform 12."}
PUSH = """
import json, sys
from modeling_ernie.training.publishing import push
from modeling_ernie.training.run import main

bare, *flags = sys.argv[2:]
main(flags)
push(bare, "tester/bare")
push(bare, "tester/open", private=False)
push(bare, "tester/existing-private")
try:
    push(bare, "tester/existing-public")
except ValueError as error:
    print(error)
"""
HIDE_PACKAGE = """
import json, sys

sys.modules["modeling_ernie"] = None
"""
LOAD = """
from transformers import pipeline

loaded = {}
for name in ("run", "bare"):
    trust = sys.modules["modeling_ernie"] is None
    qa = pipeline("drop-qa", model=f"tester/{name}", trust_remote_code=trust)
    modules = [type(part).__module__.split(".")[0] for part in (qa, qa.model)]
    loaded[name] = {"answer": qa(json.loads(sys.argv[1])), "modules": modules}
print(json.dumps(loaded))
"""


def run_script(hub, home, script, *arguments):
    """Returns the lines that the script printed."""
    done = subprocess.run(
        [sys.executable, "-c", script, json.dumps(INPUT), *arguments],
        env=hub.environment(home) | {"ACCELERATE_USE_CPU": "true"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.fixture(scope="module")
def pushed(tiny_encoder, tiny_model, tmp_path_factory):
    """`run` is pushed by the trainer. `bare` has no code, like the bundled model, and no card."""
    root = tmp_path_factory.mktemp("hub")
    bare = shutil.copytree(tiny_model, root / "bare", ignore=shutil.ignore_patterns("*.py"))
    (bare / "notes.txt").write_text("Not for publication.")
    flags = command_line(tiny_encoder, root / "run", push_to_hub=True, **training_flags(root))
    with running_hub() as hub:
        hub.repos |= {"tester/existing-private": Repo(True), "tester/existing-public": Repo(False)}
        *printed, loaded = run_script(hub, root / "home", PUSH + LOAD, bare, *flags)
        yield SimpleNamespace(hub=hub, root=root, printed="\n".join(printed), loaded=json.loads(loaded))


def assert_answers_as_its_folder(answer, folder):
    expected = pipeline("drop-qa", model=str(folder))(INPUT)
    assert answer == expected | {"score": pytest.approx(expected["score"], abs=1e-5)}


def test_a_repo_is_private_unless_asked_otherwise(pushed):
    privacy = {name: pushed.hub.repos[f"tester/{name}"].private for name in ("run", "bare", "open")}
    assert privacy == {"run": True, "bare": True, "open": False}


def test_a_private_push_goes_into_an_existing_repo_only_if_that_is_private(pushed):
    assert "model.safetensors" in pushed.hub.repos["tester/existing-private"].files
    assert not pushed.hub.repos["tester/existing-public"].files
    assert "tester/existing-public already exists and is public" in pushed.printed


@pytest.mark.parametrize("name", ["run", "bare"])
def test_one_commit_holds_the_model_its_code_and_nothing_else(pushed, name):
    repo = pushed.hub.repos[f"tester/{name}"]
    code = {path for path in repo.files if path.endswith(".py")}
    assert code >= {"configuration_ernie_drop.py", "modeling_ernie_drop.py", "pipeline_drop_qa.py"}
    tokenizer = {"tokenizer.json", "tokenizer_config.json"}
    assert set(repo.files) - code == {"README.md", "config.json", "model.safetensors", *tokenizer}
    assert b"pipeline_tag: question-answering" in repo.files["README.md"]
    assert repo.commits == 1


def test_the_runs_own_card_is_the_readme(pushed):
    assert pushed.hub.repos["tester/run"].files["README.md"] == (pushed.root / "run/README.md").read_bytes()


def test_with_the_package_a_repo_loads_by_id_and_none_of_its_code_runs(pushed):
    for name in ("run", "bare"):
        assert pushed.loaded[name]["modules"] == ["modeling_ernie"] * 2
        assert_answers_as_its_folder(pushed.loaded[name]["answer"], pushed.root / name)


def test_without_the_package_a_repo_loads_by_id_on_its_own_code(pushed, tmp_path):
    loaded = json.loads(run_script(pushed.hub, tmp_path, HIDE_PACKAGE + LOAD)[-1])
    for name in ("run", "bare"):
        assert loaded[name]["modules"] == ["transformers_modules"] * 2
        assert_answers_as_its_folder(loaded[name]["answer"], pushed.root / name)


def test_only_a_trained_model_is_pushed(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "HfApi", lambda: pytest.fail("The Hub was contacted."))
    with pytest.raises(ValueError, match="no config.json"):
        publishing.push(tmp_path, "tester/empty")
    with pytest.raises(ValueError, match="not an Ernie model"):
        publishing.push(tiny_encoder, "tester/encoder")
