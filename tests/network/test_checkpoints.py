import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny import make_model, make_tokenizer
from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, pipeline
from worked_examples import ELECTION

from modeling_ernie import DropQAPipeline, ErnieDropConfig, ErnieDropForQuestionAnswering, ErnieDropProcessor
from pipelines.loading import load_pipeline

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{0:064}\nsize 55097416\n"
EXAMPLE = {"question": "Who won?", "context": ELECTION.context}
WITHOUT_THE_PACKAGE = """
import json, sys

for absent in ("modeling_ernie", "pipelines", "accelerate", "datasets", "evaluate", "scipy"):
    sys.modules[absent] = None
from transformers import AutoModel, AutoTokenizer, pipeline

folder, example = sys.argv[1], json.loads(sys.argv[2])
qa = pipeline("drop-qa", model=folder, trust_remote_code=True)
qa.save_pretrained("saved_pipeline")
AutoModel.from_pretrained(folder, trust_remote_code=True).save_pretrained("saved_model")
AutoTokenizer.from_pretrained(folder, trust_remote_code=True).save_pretrained("saved_model")
saved = ("saved_pipeline", "saved_model")
again = [pipeline("drop-qa", model=name, trust_remote_code=True) for name in saved]
print(json.dumps([each(example, top_k=3) for each in (qa, *again)]))
"""


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


@pytest.mark.parametrize(
    ("auto_class", "kind", "read_once"),
    [
        (AutoModel, "bert", True),
        (AutoModelForQuestionAnswering, "roberta", True),
        (AutoModelForQuestionAnswering, "electra", False),
        (AutoModelForQuestionAnswering, "modernbert", False),
    ],
)
@torch.no_grad()
def test_a_saved_model_gives_the_same_scores(tmp_path, auto_class, kind, read_once):
    model = make_model(kind, read_once, operations=["span", "count", "sum"])
    model.config.calibration = [0.5, 0.25, -1.0]
    model.save_pretrained(tmp_path)
    loaded = auto_class.from_pretrained(tmp_path)
    inputs = ErnieDropProcessor(make_tokenizer())(["Who won?", "Who?"], [ELECTION.context, "Ana won."])
    assert type(loaded) is ErnieDropForQuestionAnswering
    for field in ("read_once", "operations", "calibration", "special_token_ids"):
        assert getattr(loaded.config, field) == getattr(model.config, field)
    torch.testing.assert_close(dict(loaded(**inputs)), dict(model(**inputs)))


def test_half_precision_weights_load_as_float32_unless_asked(tmp_path):
    make_model().half().save_pretrained(tmp_path)
    for options, dtype in (({}, torch.float32), ({"dtype": torch.bfloat16}, torch.bfloat16)):
        qa = pipeline("drop-qa", model=str(tmp_path), tokenizer=make_tokenizer(), **options)
        assert {weight.dtype for weight in qa.model.encoder.parameters()} == {dtype}
        assert {weight.dtype for weight in qa.model.heads.parameters()} == {torch.float32}
        assert 0 < qa(EXAMPLE)["score"] < 1


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_truncated_weights_are_refused(folder, kept):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:kept])
    with pytest.raises(ValueError, match="truncated"):
        AutoModel.from_pretrained(folder)
    with pytest.raises(ValueError, match="truncated"):
        pipeline("drop-qa", model=str(folder))


def test_missing_weights_are_not_made_up(folder):
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    del weights["heads.selector.bias"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(ValueError, match="incomplete: no heads.selector.bias"):
        AutoModel.from_pretrained(folder)


def test_a_newer_format_is_refused(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": config["format_version"] + 1}))
    with pytest.raises(ValueError, match="newer"):
        pipeline("drop-qa", model=str(folder))


def test_pickled_weights_are_refused(folder, tiny_encoder, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    for place in (folder, encoder):
        torch.save(load_file(place / "model.safetensors"), place / "pytorch_model.bin")
        (place / "model.safetensors").unlink()
    with pytest.raises(OSError, match="safetensors"):
        AutoModel.from_pretrained(folder, use_safetensors=False)
    with pytest.raises(OSError, match="safetensors"):
        ErnieDropForQuestionAnswering.from_encoder(str(encoder), make_tokenizer())


@pytest.mark.parametrize("lost", ["tokenizer.json", "tokenizer*"])
def test_a_folder_without_its_tokenizer_is_refused(folder, lost):
    for file in folder.glob(lost):
        file.unlink()
    for load in (load_pipeline, lambda name: pipeline("drop-qa", model=name)):
        with pytest.raises((ValueError, OSError), match="tokenizer.json" if "." in lost else "tokenizer"):
            load(str(folder))


def test_another_models_tokenizer_is_refused():
    with pytest.raises(ValueError, match="another model's tokenizer"):
        pipeline("drop-qa", model=make_model(vocab_size=50), tokenizer=make_tokenizer())


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_weights_that_are_not_finite_are_refused(folder, value):
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    weights["heads.selector.bias"][3] = value
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(ValueError, match="heads.selector.bias holds NaN"):
        pipeline("drop-qa", model=str(folder))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("model.safetensors", LFS_POINTER, " is only a Git LFS pointer"),
        ("tokenizer.json", LFS_POINTER, " is only a Git LFS pointer"),
        ("model.safetensors", "cut", " is truncated"),
        ("tokenizer.json", '{"cut": ', ": not valid JSON"),
        ("tokenizer_config.json", "", ": not valid JSON"),
    ],
)
def test_a_damaged_file_is_named_in_one_line(folder, name, content, reason):
    (folder / name).write_text(content)
    with pytest.raises(ValueError, match=name + reason) as refusal:
        load_pipeline(str(folder))
    assert "\n" not in str(refusal.value) and len(str(refusal.value)) < len(str(folder)) + 150
    with pytest.raises(ValueError, match=name + reason):
        pipeline("drop-qa", model=str(folder))


def test_a_plain_encoder_is_refused(tiny_encoder):
    loaders = (ErnieDropForQuestionAnswering.from_pretrained, lambda name: pipeline("drop-qa", model=name))
    for load in (load_pipeline, *loaders):
        with pytest.raises(ValueError, match="an Ernie model.*bert"):
            load(str(tiny_encoder))


def test_with_the_package_installed_no_repo_code_runs(folder):
    sources = list(folder.glob("*.py"))
    assert sources
    for source in sources:
        source.write_text("raise SystemExit('repo code ran')")
    assert type(AutoConfig.from_pretrained(folder)) is ErnieDropConfig
    assert type(AutoModel.from_pretrained(folder)) is ErnieDropForQuestionAnswering
    qa = pipeline("drop-qa", model=str(folder))
    assert (type(qa), type(qa.model)) == (DropQAPipeline, ErnieDropForQuestionAnswering)


def test_a_checkpoint_runs_and_is_saved_again_without_the_package(tiny_model, tmp_path):
    qa = pipeline("drop-qa", model=str(tiny_model))
    qa.save_pretrained(tmp_path / "original")
    finished = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_PACKAGE, "original", json.dumps(EXAMPLE)],
        cwd=tmp_path,
        env=os.environ | {"HF_HOME": str(tmp_path / "home"), "HF_MODULES_CACHE": str(tmp_path / "modules")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    expected = [
        answer | {"score": pytest.approx(answer["score"], rel=1e-3)} for answer in qa(EXAMPLE, top_k=3)
    ]
    assert json.loads(finished.stdout.splitlines()[-1]) == [expected] * 3
    for name in ("saved_pipeline", "saved_model"):
        assert pipeline("drop-qa", model=str(tmp_path / name))(EXAMPLE, top_k=3) == expected
