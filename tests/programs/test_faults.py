"""Small inputs of the kinds that people write: each has a program that executes to its answer."""

import json
from pathlib import Path

import pytest

from modeling_ernie.data.notation import parse_question
from modeling_ernie.program_errors import Refusal
from modeling_ernie.text_passage import Text

LINES = (Path(__file__).parents[1] / "cases/faults.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
REFUSED = {"unit": "unlike units", "ambiguous date": "is ambiguous"}


@pytest.mark.parametrize("case", CASES, ids=[f"{case['kind']}: {case['question']}" for case in CASES])
def test_a_program_gives_the_answer(case):
    if case["answers"] == [[]] and case["kind"] in REFUSED:
        with pytest.raises(Refusal, match=REFUSED[case["kind"]]):
            parse_question(case["label"], Text(case["context"]))
        return
    question = parse_question(case["label"], Text(case["context"]))
    assert question.text == case["question"]
    assert list(question.answers[0].spans) in case["answers"]
