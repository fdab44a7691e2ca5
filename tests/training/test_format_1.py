"""Checkpoints and training state that the last release of format 1 wrote: see tests/format_1."""

import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from test_training import read_answers, read_json, read_results, run
from transformers import AutoModel, AutoTokenizer, pipeline

from modeling_ernie import ErnieDropConfig, ErnieDropForQuestionAnswering, ErnieDropProcessor
from modeling_ernie.checkpoint_weights import FORMAT_1_OPERATIONS, FORMAT_1_ROWS, HEAD_ROWS, match_rows
from modeling_ernie.data.readers import read_passages
from modeling_ernie.net_locator import WORD_SLOTS
from modeling_ernie.net_pairs import MASKED
from modeling_ernie.text_features import holds_value
from modeling_ernie.training import loop

STEPS = 120


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    shutil.unpack_archive(Path(__file__).parents[1] / "format_1/fixtures.zip", folder)
    return folder


def examples(old):
    passages = read_passages(old / "questions.json")
    return [{"question": each.text, "context": p.context} for p in passages for each in p.questions]


def resume(old, start, output, steps, **flags):
    data = old / "questions.json"
    flags = {"resume_from_checkpoint": old / "ernie", "learning_rate": 1e-2, "max_train_steps": steps} | flags
    return run(start, output, train_file=data, validation_file=data, **flags)


@pytest.mark.parametrize("design", ["ernie", "poster"])
def test_the_answers_are_those_of_format_1(old, design, tmp_path):
    assert read_json(old / design / "config.json")["format_version"] == 1
    qa = pipeline("drop-qa", model=str(old / design))
    answers = qa(examples(old))
    for answer, recorded in zip(answers, read_json(old / design / "recorded.json")["answers"], strict=True):
        assert (answer["spans"], answer["operation"]) == (recorded["spans"], recorded["operation"])
        # The decoder has changed, and with it how probability is pooled.
        assert answer["score"] == pytest.approx(recorded["score"], abs=0.02)
    qa.save_pretrained(tmp_path)
    assert read_json(tmp_path / "config.json")["format_version"] == 2
    assert pipeline("drop-qa", model=str(tmp_path))(examples(old)) == answers


@pytest.mark.parametrize("design", ["ernie", "poster"])
@torch.no_grad()
def test_the_heads_score_as_in_format_1(old, design):
    processor, asked = ErnieDropProcessor(AutoTokenizer.from_pretrained(old / design)), examples(old)[:2]
    inputs = processor([each["question"] for each in asked], [each["context"] for each in asked])
    scores = AutoModel.from_pretrained(old / design)(**inputs)
    for head, recorded in read_json(old / design / "recorded.json")["scores"].items():
        expected = torch.tensor(recorded)
        # Format 2 has more slots and picks, which follow the old ones.
        found = scores[head][tuple(map(slice, expected.shape))]
        is_open = expected > MASKED / 2
        if head in ("pointer_logits", "member_logits"):  # The later slots no longer point at words.
            is_open[:, WORD_SLOTS:] &= holds_value(inputs["passage_tokens"][0])
        torch.testing.assert_close(found[is_open], expected[is_open], atol=1e-3, rtol=0, msg=head)


def test_training_resumes_with_each_weights_own_moments(old, tmp_path, monkeypatch):
    seen, step = [], loop.Trainer.step

    def watched(self, *arguments):
        moments = {name: self.optimizer.state.get(weight) for name, weight in self.model.named_parameters()}
        seen.append({name: state["exp_avg"].clone() for name, state in moments.items() if state})
        return step(self, *arguments)

    monkeypatch.setattr(loop.Trainer, "step", watched)
    results = read_results(resume(old, old / "ernie", tmp_path / "run", STEPS + 2))
    assert len(seen) == 2 and results["train"]["steps"] == STEPS + 2 and results["validation"]["f1"] == 100

    saved = load_file(old / f"ernie/checkpoints/step_{STEPS}/optimizer.safetensors")
    numbered = enumerate(read_json(old / "ernie/recorded.json")["trained"])
    expected = {name: saved[key] for number, name in numbered if (key := f"{number}.exp_avg") in saved}
    assert seen[0].keys() == expected.keys()
    operations = {"operations": FORMAT_1_OPERATIONS}
    for name, moment in match_rows(expected, FORMAT_1_ROWS | operations, HEAD_ROWS | operations).items():
        assert torch.equal(seen[0][name][..., : moment.shape[-1]], moment), name


def test_training_resumes_though_its_starting_model_has_since_been_replaced(old, tmp_path):
    """As the bundled model has been, by one with more operations and a second look."""
    encoder = ErnieDropConfig.from_pretrained(old / "ernie").encoder_config
    config = ErnieDropConfig(encoder, head_size=8, special_token_ids=[2, 3, 0], second_look=True)
    ErnieDropForQuestionAnswering(config).save_pretrained(start := tmp_path / "start")
    AutoTokenizer.from_pretrained(old / "ernie").save_pretrained(start)
    output = resume(old, start, tmp_path / "run", STEPS + 1)
    # The state is now of format 2, and the same command goes on from it.
    resume(old, start, output, STEPS + 2, resume_from_checkpoint="latest")
    assert read_json(output / "config.json")["operations"] == list(FORMAT_1_OPERATIONS)
    recorded = read_json(old / "ernie/recorded.json")["answers"]
    assert [each["spans"] for each in read_answers(output)] == [each["spans"] for each in recorded]
