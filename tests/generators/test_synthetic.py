import random

import pytest

from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text
from recipe import check_sheets
from recipe.generators.draft import Draft
from recipe.generators.passages import WRITERS, generate_passage
from recipe.generators.questions import ask_about
from recipe.generators.sheets import parse_sheets, read_sheets

SHEET = """\
# text
> The mill opened in 1821 and burned in 1860. Of its workers, 60% were Irish, 25% Welsh and 15% Dutch.
E 1821 | the opening | the mill opened | the mill open
E 1860 | the fire | the mill burned | the mill burn
G percent | nationality | share of workers | of workers were _ | of workers were not _
N 60 | Irish
N 25 | Welsh
N 15 | Dutch
Q What opened in 1821? | span | = mill
"""


def questions_on(sheet_text, operation):
    (sheet,) = parse_sheets(sheet_text.split("\n"), {}, "test").sheets
    questions = ask_about(sheet, random.Random(0), 300)
    return [question for question in questions if question.program.operation == operation]


@pytest.mark.parametrize(
    ("operation", "answers"),
    [
        ("years_between", {"39"}),
        ("complement", {"40", "75", "85"}),
        ("difference", {"35", "45", "10"}),
        ("minus_sum", {"20"}),
        ("span", {"mill"}),
    ],
)
def test_templates_give_the_answers_that_the_facts_imply(operation, answers):
    assert {question.answers[0].spans[0] for question in questions_on(SHEET, operation)} == answers


def test_cues_name_their_operands_in_either_order():
    labels = {"60": "irish", "25": "welsh", "15": "dutch"}
    context = SHEET.split("\n")[1][2:]
    questions = questions_on(SHEET, "smaller")
    assert questions
    for question in questions:
        for operand in question.program.operands:
            number = context[operand.items[0].start : operand.items[0].end]
            assert question.text[operand.cue.start : operand.cue.end].lower() == labels[number]


def test_a_group_with_a_bad_member_is_rejected_whole():
    parsed = parse_sheets(SHEET.replace("N 25", "N 26").split("\n"), {}, "test")
    assert sorted(parsed.problems) == [5, 6, 7, 8]
    assert "'26' is not in the text" in parsed.problems[7]
    assert not parsed.sheets[0].groups


def test_a_sheet_without_its_passage_is_skipped_and_counted(tmp_path, caplog):
    path = tmp_path / "sheets.txt"
    path.write_text("# drop a\nA 3 | ships\n# xquad 1\nA 4 | carts\n", encoding="utf-8")
    (sheet,) = read_sheets(path, {"xquad 1": "They had 4 carts."})
    assert (sheet.id, sheet.amounts[0].value) == ("xquad 1", 4)
    assert "skipped 1 sheets" in caplog.text


def test_the_checker_names_and_prunes_bad_lines(tmp_path, monkeypatch, capsys):
    path = tmp_path / "sheets.txt"
    path.write_text(SHEET + "E 1999 | the sale\n", encoding="utf-8")
    monkeypatch.setattr("sys.argv", ["check_sheets", str(path)])
    assert check_sheets.main() == 1
    assert f"{path}:10: '1999' is not in the text" in capsys.readouterr().out
    monkeypatch.setattr("sys.argv", ["check_sheets", str(path), "--prune"])
    assert check_sheets.main() == 0
    assert path.read_text(encoding="utf-8") == SHEET


def test_generation_follows_the_seed():
    assert generate_passage(random.Random(1), 10) == generate_passage(random.Random(1), 10)
    assert generate_passage(random.Random(1), 10) != generate_passage(random.Random(2), 10)


@pytest.mark.parametrize("write", WRITERS)
def test_generated_facts_hold_and_programs_give_their_answers(write):
    rng = random.Random(0)
    for _ in range(8):
        draft = Draft(rng)
        write(draft)
        sheet, problems = draft.finish("test")
        questions = ask_about(sheet, rng, 12)
        assert questions and not problems
        for question in questions:
            result = execute(question.program, sheet.text, Text(question.text))
            assert result.spans == question.answers[0].spans
            assert not set(question.text + sheet.text.string) & set("<>{}[]_\ue000")
