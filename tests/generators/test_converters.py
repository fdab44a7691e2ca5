import json
from random import Random

import pytest

from modeling_ernie.text_passage import Text
from recipe.converters.finqa import read_finqa
from recipe.converters.gsm8k import read_gsm8k
from recipe.converters.plain import read_plain
from recipe.converters.tatqa import read_tatqa, tatqa_context
from recipe.converters.wtq import MOST_TOKENS, read_wtq
from recipe.generators.table_spelling import SPELLINGS

ACCOUNTS = [
    ["Item", "2019", "2018"],
    ["Rent", "$ 40", "$ 75"],
    ["Ferry tickets", "50", "40"],
    ["Currency effects", "(6)", "3"],
]
PARAGRAPHS = [{"order": 1, "text": "Costs were as follows:"}, {"order": 2, "text": "The depot closed."}]
REPORT = {"table": {"uid": "t", "table": ACCOUNTS}, "paragraphs": PARAGRAPHS}
BOATS = [
    ["Boat", "Port", "Crew"],
    ["Heron", "Leith", "12"],
    ["Puffin", "Oban", "30"],
    ["Gannet", "Leith", "7"],
]


@pytest.fixture
def convert(tmp_path):
    def convert(read, content):
        path = tmp_path / "source.json"
        path.write_text(json.dumps(content))
        return read(path, Random(0))

    return convert


def outcomes(passages):
    questions = (question for passage in passages for question in passage.questions)
    return [(question.program.operation, "; ".join(question.answers[0].spans)) for question in questions]


def report(question, answer, answer_type="arithmetic", **more):
    row = {"uid": "q", "question": question, "answer": answer, "answer_type": answer_type, **more}
    return [REPORT | {"questions": [row]}]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_report_keeps_its_table_after_its_introduction(spelling):
    context = tatqa_context(REPORT, spelling)
    assert context.startswith("Costs were as follows:") and context.endswith("The depot closed.")
    assert [len(table.rows) for table in Text(context).layout.tables] == [4]


@pytest.mark.parametrize(
    ("question", "answer", "answer_type", "expected"),
    [
        ("What was the change in rent?", -35, "arithmetic", ("change", "-35")),
        ("What was the percentage change in ferry tickets?", 25, "arithmetic", ("percent_change", "25")),
        ("What was the average rent?", 57.5, "arithmetic", ("average", "57.5")),
        ("What is rent as a percentage of ferry tickets in 2019?", 80, "arithmetic", ("share", "80")),
        ("In which year was rent larger?", ["2018"], "span", ("owner", "2018")),
        ("Was rent lower in 2018 or 2019?", ["2019"], "span", ("smaller", "2019")),
        ("In how many years was rent above 50?", 1, "count", ("count", "1")),
        ("What was rent in 2018?", ["$75"], "span", ("number", "75")),
        ("What closed?", ["The depot"], "span", ("span", "The depot")),
    ],
)
def test_a_report_question_gets_the_program_that_it_names(convert, question, answer, answer_type, expected):
    assert outcomes(convert(read_tatqa, report(question, answer, answer_type))) == [expected]


def test_a_repeated_figure_is_taken_from_the_row_asked_about(convert):
    (passage,) = convert(read_tatqa, report("What was the change in ferry tickets?", 10, derivation="50-40"))
    assert passage.questions[0].program.operands[0].items[0].start == passage.context.rindex("40")


def test_an_answer_that_no_program_reaches_is_left_out(convert):
    assert convert(read_tatqa, report("What was the change in rent?", 99, derivation="40-75")) == []


def test_a_finqa_fraction_becomes_a_percentage(convert):
    program = "subtract(50, 40), divide(#0, 40)"
    asked = {"question": "ferry tickets growth?", "program": program, "exe_ans": "0.25", "gold_inds": {}}
    rows = [{"id": "page-1", "text": "costs rose .", "table": ACCOUNTS, "qa": asked}]
    assert outcomes(convert(read_finqa, rows)) == [("percent_change", "25")]


def test_a_word_problem_is_kept_only_if_its_figures_are_in_the_text(convert):
    problem = "Ana fills 6 jars with 9 plums each and eats 5 plums. How many plums are left?"
    steps = ["<<6*9=54>> <<54-5=49>>\n#### 49", "<<6*8=48>> <<48-5=43>>\n#### 43"]
    passages = convert(read_gsm8k, [{"question": problem, "answer": each} for each in steps])
    assert outcomes(passages) == [("a * b - c", "49")]
    assert passages[0].questions[0].text == "How many plums are left?"


@pytest.mark.parametrize(
    ("question", "answer", "operation"),
    [
        ("what port is the puffin from?", "Oban", "span"),
        ("which boat has the largest crew?", "Puffin", "owner"),
        ("how many boats are from leith?", "2", "count"),
        ("how many boats have a crew of more than 10?", "2", "count"),
        ("what is the total crew?", "49", "total"),
        ("what is the difference in crew between heron and gannet?", "5", "difference"),
        ("which has less crew, heron or gannet?", "gannet", "smaller"),
    ],
)
def test_a_table_question_gets_a_column_program(convert, question, answer, operation):
    entry = {"id": "t", "table": BOATS, "questions": [{"question": question, "answer": [answer]}]}
    assert outcomes(convert(read_wtq, [entry])) == [(operation, answer)]


def test_a_long_table_is_cut_only_where_the_answer_stays(convert):
    table = BOATS[:1] + [[f"Skiff {number}", "Ayr", "9"] for number in range(200)] + BOATS[1:]
    asked = {"which boat has the largest crew?": "Puffin", "how many boats are listed?": "203"}
    questions = [{"question": question, "answer": [answer]} for question, answer in asked.items()]
    passages = convert(read_wtq, [{"id": "t", "table": table, "questions": questions}])
    assert outcomes(passages) == [("owner", "Puffin")]
    assert passages[0].context.count("\n") < MOST_TOKENS / 3


def test_quoted_answers_keep_their_offsets(convert):
    qas = [
        {"id": "1", "question": "Who left?", "answers": [{"text": "Ana", "answer_start": 14}]},
        {"id": "2", "question": "Why?", "answers": []},
    ]
    passages = convert(
        read_plain, {"data": [{"paragraphs": [{"context": "Ana came, and Ana left.", "qas": qas}]}]}
    )
    assert outcomes(passages) == [("span", "Ana"), ("none", "")]
    assert passages[0].questions[0].program.spans[0].start == 14


def test_boolq_gives_yes_or_no(convert):
    rows = [{"question": "is it open", "passage": "It is shut.", "answer": False}]
    assert outcomes(convert(read_plain, rows)) == [("no", "no")]
