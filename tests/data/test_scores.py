import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.data.records import Answer, Question
from modeling_ernie.evaluation.by_value import score_as_written
from modeling_ernie.evaluation.scores import format_summary, score_questions, summarise

SEVEN = Question("q", "How many?", (Answer(("7",), "number"), Answer(("seven oaks",), "span")))
IMPOSSIBLE = Question("q", "Why?", (Answer((), "none"),))


def summary_of(predictions):
    return summarise(score_questions([SEVEN] * len(predictions), predictions))


def test_repeated_ids_and_missing_predictions_each_count():
    summary = summary_of([{"spans": ["7"], "operation": "count"}, {"spans": ["oaks"]}, None, None])
    assert [summary[key] for key in ("exact_match", "f1", "count", "missing")] == [25, 41.75, 4, 2]
    assert {name: row["count"] for name, row in summary["by_type"].items()} == {"number": 3, "span": 1}
    assert summary["by_operation"] == {"count": {"exact_match": 100, "f1": 100, "count": 1}}
    assert "calibration" not in summary
    assert "counted as wrong: 2" in format_summary(summary)


def test_no_answer_is_right_only_for_empty_spans():
    scores = score_questions([IMPOSSIBLE] * 3, [{"spans": []}, {"spans": ["the"]}, None])
    assert [(score.exact_match, score.f1) for score in scores] == [(1, 1), (0, 0), (0, 0)]


def test_a_question_without_golds_is_wrong_and_set_apart():
    [score] = score_questions([Question("q", "Who?")], [{"spans": []}])
    assert (score.f1, score.type) == (0, "unlabelled")


@pytest.mark.parametrize(
    ("prediction", "gold", "expected"),
    [
        (["5"], ["-5"], (0, 0)),
        (["0.004"], ["-0.004"], (0, 0)),
        (["125"], ["12.5%"], (0, 0)),
        (["1.2"], ["$1.2 million"], (0, 0)),
        (["1200000"], ["$1.2 million"], (1, 1)),
        (["-1200"], ["(1,200)"], (1, 1)),
        (["5"], ["five kilograms"], (1, 1)),
        (["33.33"], ["33.333"], (1, 1)),
        (["66"], ["Route 66"], (0, 0.67)),
        (["5", "3"], ["3", "-5"], (0, 0.5)),
        (["Ada", "5000"], ["5k", "Ada"], (1, 1)),
        ([], ["5"], (0, 0)),
        ([], [], (1, 1)),
    ],
)
def test_numbers_are_compared_by_value_and_sign(prediction, gold, expected):
    assert score_as_written(prediction, gold) == expected


def test_calibration_and_coverage():
    summary = summary_of([{"spans": ["8"], "score": 0.3}, {"spans": ["7"], "score": 0.9}] * 10)
    assert summary["calibration"]["expected_calibration_error"] == pytest.approx(20)
    assert [row["count"] for row in summary["calibration"]["bins"]] == [2] * 10
    assert [summary["coverage"][percent]["exact_match"] for percent in ("50", "80")] == [100, 62.5]
    assert "Expected calibration error: 20.00" in format_summary(summary)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([], "0 predictions for 1"),
        ([{"answer": "7"}], "'spans'"),
        ([{"spans": [7]}], "list of strings"),
        ([{"spans": ["7"], "score": float("nan")}], "from 0 to 1"),
    ],
)
def test_bad_predictions_are_refused(predictions, message):
    with pytest.raises(ValueError, match=message):
        score_questions([SEVEN], predictions)


prediction = st.fixed_dictionaries(
    {"spans": st.sampled_from([["7"], ["oaks"], []]), "score": st.floats(0, 1)}
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(prediction, st.lists(prediction | st.none(), max_size=30))
def test_the_parts_add_up_to_the_whole(first, rest):
    summary = summary_of([first, *rest])
    total = sum(row["f1"] * row["count"] for row in summary["by_type"].values())
    assert total == pytest.approx(summary["f1"] * summary["count"])
    sizes = [row["count"] for row in summary["calibration"]["bins"]]
    assert sum(sizes) == summary["count"] - summary["missing"]
    assert max(sizes) - min(sizes) <= 1
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
