"""The checkpoint that ships with the package."""

import json
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from transformers import pipeline

from benchmarks.harness import ask
from benchmarks.samples import examples_of
from modeling_ernie import DEFAULT_MODEL
from modeling_ernie.evaluation.by_value import score_by_value
from modeling_ernie.evaluation.scores import score_questions, summarise
from recipe.label_files import is_held_out, read_labels

FOLDER = Path(DEFAULT_MODEL)
REPORT = (
    "The fair opened on 3 May 2021 and closed on 17 May 2021. Hall A had 340 visitors, Hall B had 215 and "
    "Hall C had 90. Of all visitors, 35.5% were children."
)


@pytest.fixture(scope="module")
def qa():
    return pipeline("drop-qa", device="cpu")


def test_it_gives_the_readmes_answer(qa):
    result = qa(
        question="How many more seats did Labor win than Reform?",
        context="Labor carried 40 seats, Reform 12.",
    )
    assert (result["answer"], result["type"], result["operation"]) == ("28", "number", "difference")
    assert result["explanation"] == "40 - 12 = 28"
    assert result["evidence"][0] == {"text": "40", "source": "context", "start": 14, "end": 16}


@pytest.mark.parametrize(
    ("question", "spans"),
    [
        ("How many days after the fair opened did it close?", ["14"]),
        ("Which had more visitors, Hall B or Hall C?", ["Hall B"]),
        ("Which had fewer visitors, Hall B or Hall C?", ["Hall C"]),
        ("How many percent of visitors were not children?", ["64.5"]),
        ("Who kicked the longest field goal?", []),
    ],
)
def test_the_stored_weights_keep_their_meaning(qa, question, spans):
    """Fails if the code stops reading the stored weights as they were trained."""
    assert qa(question=question, context=REPORT)["spans"] == spans


def test_two_numbers_in_a_sentence_are_not_always_combined(qa):
    assert qa("How many books were sold?", "The shop sold 30 pens and 8 books.")["answer"] == "8"


def test_it_keeps_its_accuracy_on_model_labelled_questions(qa):
    """Neither encoder was trained on these passages, though the judge and the signs were fitted on some."""
    passages = [each for each in read_labels(Path(), ["written"]) if is_held_out(each.context)]
    examples = examples_of(passages[::2])
    scores = score_questions([question for question, _ in examples], ask(qa, examples), score_by_value)
    assert len(scores) >= 300
    assert summarise(scores)["f1"] >= 61.5  # It scores 63.1: most of these are hard.


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_gives_the_same_clear_answers(qa, dtype):
    questions = [
        "How many days after the fair opened did it close?",
        "Which had more visitors, Hall B or Hall C?",
    ]
    found = pipeline("drop-qa", device="cpu", dtype=dtype)(questions, REPORT)
    assert found == [
        result | {"score": pytest.approx(result["score"], abs=0.05)} for result in qa(questions, REPORT)
    ]


def test_it_is_one_small_safetensors_file_with_no_copy_of_the_code():
    assert (FOLDER / "model.safetensors").stat().st_size <= 70e6
    assert {path.suffix for path in FOLDER.iterdir()} == {".json", ".md", ".safetensors"}
    assert json.loads((FOLDER / "config.json").read_text())["format_version"] == 2


def test_its_readme_is_the_model_card():
    card = (Path(__file__).parents[2] / "model_card.md").read_text(encoding="utf-8")
    assert (FOLDER / "README.md").read_text(encoding="utf-8") == card
    assert ModelCard(card).data.pipeline_tag == "question-answering"
