import json

import pytest

from recipe.generators.tatqa import read_tatqa

TABLE = [
    ["", "Year ended", ""],
    ["", "2019", "2018"],
    ["Rent", "$ 40", "$ 75"],
    ["Ferry tickets", "50", "40"],
    ["Currency effects", "(6)", "—"],
]
PARAGRAPHS = ["The company was renamed.", "Rent fell because the depot closed."]


@pytest.fixture
def read(tmp_path):
    def read(question, answer, derivation="", answer_type="arithmetic"):
        row = {"uid": "q", "question": question, "answer": answer, "derivation": derivation}
        row |= {"answer_type": answer_type, "answer_from": "text", "rel_paragraphs": ["2"]}
        paragraphs = [{"order": order, "text": text} for order, text in enumerate(PARAGRAPHS, 1)]
        report = {"table": {"uid": "t", "table": TABLE}, "paragraphs": paragraphs, "questions": [row]}
        path = tmp_path / "tatqa.json"
        path.write_text(json.dumps([report]))
        return read_tatqa(path)

    return read


def test_rows_become_sentences_before_the_needed_paragraphs(read):
    (passage,) = read("Why did rent fall?", ["the depot closed"], answer_type="span")
    assert passage.context.splitlines() == [
        "Rent: $40 in 2019, $75 in 2018.",
        "Ferry tickets: 50 in 2019, 40 in 2018.",
        "Currency effects: -6 in 2019.",
        "Rent fell because the depot closed.",
    ]
    assert passage.questions[0].answers[0].spans == ("the depot closed",)


@pytest.mark.parametrize(
    ("question", "answer", "derivation", "operation"),
    [
        ("What was the change in rent?", -35, "40-75", "change"),
        ("What is the difference in rent between the years?", 35, "75 - 40", "difference"),
        ("What was the percentage change in ferry tickets?", 25, "(50-40)/40", "percent_change"),
        ("What was the average rent?", 57.5, "($40 + $75) / 2", "average"),
        ("What is rent as a percentage of tickets in 2019?", 80, "40/50", "share"),
    ],
)
def test_derivations_become_programs(read, question, answer, derivation, operation):
    (found,) = read(question, answer, derivation)[0].questions
    assert (found.program.operation, found.answers[0].spans) == (operation, (str(answer),))


def test_a_repeated_figure_is_taken_from_the_row_asked_about(read):
    (passage,) = read("What was the change in ferry tickets?", 10, "50-40")
    assert passage.questions[0].program.operands[0].items[0].start == passage.context.index("40 in 2018")


def test_a_comparison_is_answered_by_the_winning_column(read):
    (passage,) = read("In which year was rent larger?", ["2018"], "75>40", "span")
    program = passage.questions[0].program
    assert (program.operation, program.spans[0].start) == ("owner", passage.context.index("2018"))


def test_a_derivation_that_misses_the_gold_answer_is_left_out(read):
    assert read("What was the change in rent?", 99, "40-75") == []
