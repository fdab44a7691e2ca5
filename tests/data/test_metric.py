import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.evaluation import official
from modeling_ernie.evaluation.official import score_answer, score_best

LINES = (Path(__file__).parents[1] / "cases/metric.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
spans = st.lists(st.sampled_from(["oak", "Elm", "the", "7", "7.0", "-2", "1,200", "%"]), max_size=3).map(
    " ".join
)
answers = st.lists(spans, min_size=1, max_size=4)


@pytest.fixture(scope="module")
def metric(tmp_path_factory):
    import evaluate

    script = Path(official.__file__).parent / "drop_metric/drop_metric.py"
    return evaluate.load(str(script), cache_dir=str(tmp_path_factory.mktemp("metric")))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['prediction']}-{case['gold']}")
def test_reference_cases(case):
    assert score_answer(case["prediction"], case["gold"]) == (case["em"], case["f1"])


@quick
@given(answers)
def test_an_answer_matches_itself_in_any_order_and_case(answer):
    assert score_answer([span.upper() for span in reversed(answer)], answer) == (1, 1)


@quick
@given(answers, answers)
def test_unpaired_spans_cap_f1_and_exact_match_is_symmetric(prediction, gold):
    exact_match, f1 = score_answer(prediction, gold)
    shorter, longer = sorted([len(prediction), len(gold)])
    assert 0 <= f1 <= shorter / longer + 0.005
    assert exact_match == score_answer(gold, prediction)[0]


def test_best_gold_skips_blanks_and_is_the_last_of_equals():
    assert score_best(["7"], [["7"], ["7 oaks"], ["7.0"]]) == (1, 1, 2)
    assert score_best([""], [[""], ["oak"]]) == (0, 0, 1)


def test_only_an_empty_prediction_matches_no_answer():
    assert [score_answer(prediction, []) for prediction in ([], ["the"])] == [(1, 1), (0, 0)]


def test_loaded_metric_agrees_on_the_reference_cases(metric):
    result = metric.compute(
        predictions=[c["prediction"] for c in CASES], references=[[c["gold"]] for c in CASES]
    )
    expected = {"exact_match": sum(c["em"] for c in CASES), "f1": sum(c["f1"] for c in CASES)}
    assert result == pytest.approx({name: 100 * total / len(CASES) for name, total in expected.items()})


def test_loaded_metric_takes_bare_strings_and_empty_answers(metric):
    metric.add(prediction=[], reference=[[]])
    result = metric.compute(predictions=[["28"], "oak"], references=[[["28 seats"], ["28"]], [["oak"]]])
    assert result == {"exact_match": 100, "f1": 100}


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        ([["a"], [7]], [[["a"]], [["7"]]], r"predictions\[1\]"),
        ([["a"], None], [[["a"]], [["7"]]], r"predictions\[1\]"),
        ([["a"]], [["a", "b"]], "ambiguous"),
        ([["a"]], [[]], "no gold answer"),
        ([["a"]], [], "1 predictions for 0"),
        ([], [], "no predictions"),
    ],
)
def test_loaded_metric_refuses_bad_input(metric, predictions, references, message):
    with pytest.raises(ValueError, match=message):
        metric.compute(predictions=predictions, references=references)
