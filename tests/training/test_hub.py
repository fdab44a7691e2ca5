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
import json, os, sys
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
push(bare, "tester/opened-later", private=False)


def attempt(repo_id):
    try:
        main([*flags, "--output_dir", f"{bare}-refused", "--hub_model_id", repo_id])
    except SystemExit as error:
        print(error)


attempt("tester/existing-public")
attempt("tester/read-only")
token = os.environ.pop("HF_TOKEN")
attempt("tester/no-token")
os.environ["HF_TOKEN"] = token
"""
HIDE_PACKAGE = """
import json, sys

sys.modules["modeling_ernie"] = None
"""
LOAD = """
from transformers import AutoProcessor, pipeline

loaded = {}
for name in ("run", "bare"):
    trust = sys.modules["modeling_ernie"] is None
    qa = pipeline("drop-qa", model=f"tester/{name}", trust_remote_code=trust)
    modules = [type(part).__module__.split(".")[0] for part in (qa, qa.model)]
    loaded[name] = {"answer": qa(json.loads(sys.argv[1])), "modules": modules}
options = {"trust_remote_code": True} if trust else {}
loaded["snippets"] = [
    qa(json.loads(sys.argv[1]))
    for qa in (
        pipeline("question-answering", model="tester/bare", trust_remote_code=True),
        pipeline("question-answering", model="tester/bare", **options),
        pipeline(model="tester/bare", **options),
    )
]
processor = type(AutoProcessor.from_pretrained("tester/bare", **options))
loaded["processor"] = [processor.__module__.split(".")[0], processor.__name__]
print(json.dumps(loaded))
"""
# As Inference Endpoints do: download the repo, and load its handler.py as a file on its own.
ENDPOINT = """
import runpy
from huggingface_hub import snapshot_download

folder = snapshot_download("tester/bare", local_dir=sys.argv[2])
handler = runpy.run_path(f"{folder}/handler.py")["EndpointHandler"](folder)
one = json.loads(sys.argv[1])
batch = [{"question": one["question"], "documents": [{"id": "poll", "text": one["context"]}]}, one]
print(json.dumps([handler({"inputs": one}), handler({"inputs": batch, "parameters": {"top_k": 2}})]))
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
    (bare / "model_older.safetensors").write_text("Nor is this.")
    flags = command_line(tiny_encoder, root / "run", push_to_hub=True, **training_flags(root))
    with running_hub() as hub:
        hub.repos |= {"tester/existing-private": Repo(True), "tester/existing-public": Repo(False)}
        hub.repos |= {"tester/opened-later": Repo(True), "tester/read-only": Repo(True, is_writable=False)}
        *printed, loaded = run_script(hub, root / "home", PUSH + LOAD, bare, *flags)
        yield SimpleNamespace(hub=hub, root=root, printed="\n".join(printed), loaded=json.loads(loaded))


@pytest.fixture(scope="module")
def without_the_package(pushed):
    script = HIDE_PACKAGE + LOAD + ENDPOINT
    *_, loaded, replies = run_script(pushed.hub, pushed.root / "other_home", script, pushed.root / "endpoint")
    return SimpleNamespace(loaded=json.loads(loaded), replies=json.loads(replies))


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


def test_a_public_push_opens_an_existing_private_repo(pushed):
    repo = pushed.hub.repos["tester/opened-later"]
    assert not repo.private and "model.safetensors" in repo.files
    assert pushed.hub.repos["tester/existing-private"].private


def test_a_push_that_must_fail_stops_the_run_before_it_trains(pushed):
    for reason in (
        "tester/existing-public already",
        "Cannot push to tester/read-only: 403",
        "There is no Hub token",
    ):
        assert f"run_drop.py: error: {reason}" in pushed.printed
    assert not (pushed.root / "bare-refused").exists()


@pytest.mark.parametrize("name", ["run", "bare"])
def test_a_card_loads_its_own_repo(pushed, name):
    assert f'model="tester/{name}"' in pushed.hub.repos[f"tester/{name}"].files["README.md"].decode()


@pytest.mark.parametrize("name", ["run", "bare"])
def test_one_commit_holds_the_model_its_code_and_nothing_else(pushed, name):
    repo = pushed.hub.repos[f"tester/{name}"]
    code = {path for path in repo.files if path.endswith(".py")}
    assert code >= {"configuration_ernie_drop.py", "modeling_ernie_drop.py", "pipeline_drop_qa.py"}
    others = {"tokenizer.json", "tokenizer_config.json", "processor_config.json", "requirements.txt"}
    assert set(repo.files) - code == {"README.md", "config.json", "model.safetensors", *others}
    assert b"pipeline_tag: question-answering" in repo.files["README.md"]
    assert repo.commits == 1


def test_the_runs_own_card_is_the_readme(pushed):
    assert pushed.hub.repos["tester/run"].files["README.md"] == (pushed.root / "run/README.md").read_bytes()


def test_with_the_package_a_repo_loads_by_id_and_none_of_its_code_runs(pushed):
    for name in ("run", "bare"):
        assert pushed.loaded[name]["modules"] == ["modeling_ernie"] * 2
        assert_answers_as_its_folder(pushed.loaded[name]["answer"], pushed.root / name)


def test_without_the_package_a_repo_loads_by_id_on_its_own_code(pushed, without_the_package):
    loaded = without_the_package.loaded
    for name in ("run", "bare"):
        assert loaded[name]["modules"] == ["transformers_modules"] * 2
        assert_answers_as_its_folder(loaded[name]["answer"], pushed.root / name)


def test_the_hubs_snippets_work_with_and_without_the_package(pushed, without_the_package):
    loads = {"modeling_ernie": pushed.loaded, "transformers_modules": without_the_package.loaded}
    for home, loaded in loads.items():
        assert loaded["snippets"] == [loaded["bare"]["answer"]] * 3
        assert loaded["processor"] == [home, "ErnieDropProcessor"]


def test_a_repo_serves_as_an_inference_endpoint(pushed, without_the_package):
    single, (from_documents, from_context) = without_the_package.replies
    assert_answers_as_its_folder(single, pushed.root / "bare")
    assert_answers_as_its_folder(from_context[0], pushed.root / "bare")
    qa = pipeline("drop-qa", model=str(pushed.root / "bare"))
    expected = qa(question=INPUT["question"], documents=[{"id": "poll", "text": INPUT["context"]}])
    assert from_documents[0] == expected | {"score": pytest.approx(expected["score"], abs=1e-5)}
    assert b"transformers>=" in pushed.hub.repos["tester/bare"].files["requirements.txt"]


def test_only_a_trained_model_is_pushed(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "HfApi", lambda: pytest.fail("The Hub was contacted."))
    with pytest.raises(ValueError, match="no config.json"):
        publishing.push(tmp_path, "tester/empty")
    with pytest.raises(ValueError, match="not an Ernie model"):
        publishing.push(tiny_encoder, "tester/encoder")
