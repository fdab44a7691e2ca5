import pytest

from modeling_ernie.data.records import Answer, Passage, Question
from recipe.generators.labelled import attach_programs

PASSAGE = Passage(
    "farm",
    "Ana picked 12 pears, Ben picked 30 plums and Cleo picked 12 figs.",
    (
        Question("aaaaaa-1", " How many more plums than figs?", (Answer(("18",), "number"),)),
        Question("bbbbbb-2", "Who picked more, Ana or Ben?", (Answer(("Ben",), "span"),)),
        Question("cccccc-3", "How many picked over 20 fruits?", (Answer(("1",), "number"),)),
    ),
)


def attach(tmp_path, *lines):
    path = tmp_path / "programs.txt"
    path.write_text("\n".join(["# drop farm", *lines]), encoding="utf-8")
    return attach_programs([PASSAGE], [path])[0].questions


def test_a_question_gains_its_program_and_keeps_the_rest(tmp_path):
    question, *others = attach(tmp_path, "aaaaaa | {plums} {figs} | difference | 30 | 12#2")
    original = PASSAGE.questions[0]
    assert (question.id, question.text, question.answers) == (original.id, original.text, original.answers)
    figs = question.program.operands[1]
    assert question.text[figs.cue.start : figs.cue.end] == "figs"
    assert figs.items[0].start == PASSAGE.context.index("12 figs")
    assert tuple(others) == PASSAGE.questions[1:]


def test_a_threshold_may_lie_inside_a_cue(tmp_path):
    question = attach(tmp_path, "cccccc | {picked over 20} [> 20] | count | 12#1; 30; 12#2")[2]
    (bound,) = question.program.bounds
    assert (bound.relation, question.text[bound.limit.start : bound.limit.end]) == (">", "20")


def test_wrong_questions_are_left_out_and_absent_ones_skipped(tmp_path):
    questions = attach(tmp_path, "aaaaaa | wrong", "ffffff | wrong", "# drop other", "bbbbbb | wrong")
    assert questions == PASSAGE.questions[1:]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("aaaaaa | - | sum | 30 | 12#2", "gives 42, but the gold answer is 18"),
        ("bbbbbb | {Ana} {Ben} | smaller | 12#1 | 30", "gives Ana"),
        ("bbbbbb | {Ana} {Cleo} | larger | 12#1 | 30", "'Cleo' is not in the question"),
        ("aaaaaa | {plums} | difference | 30 | 12#2", "every operand"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(ValueError, match=f"programs.txt:2: .*{cause}"):
        attach(tmp_path, line)
