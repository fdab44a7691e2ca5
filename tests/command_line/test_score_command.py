import json
from pathlib import Path

import pytest

GOLD = """id,question,context,answer
01,How many?,Ada has 2 cats.,2
02,Who?,Ada Byron won.,Ada Byron
03,When?,x,May 1802
"""
MARKUP = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">'


def write(name, *values):
    Path(name).write_text("\n".join(v if isinstance(v, str) else json.dumps(v) for v in values), "utf-8")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.json", [{"01": 2, "02": ["Ada"], "99": "x"}]),
        ("p.jsonl", [{"id": "99", "answer": "x"}, {"id": "02", "spans": ["Ada"]}, {"id": "01", "answer": 2}]),
        ("p.csv", ["Query_ID;Prediction", "01;2", "02;Ada", "03;", "99;x"]),
    ],
)
def test_missing_predictions_are_wrong_and_reported(command, name, content):
    write("gold.csv", GOLD)
    write(name, *content)
    summary = json.loads(command("score", name, "gold.csv", "--json").out)
    assert (summary["exact_match"], summary["f1"]) == pytest.approx((100 / 3, 167 / 3))
    assert {kind: row["f1"] for kind, row in summary["by_type"].items()} == {
        "number": 100,
        "span": 67,
        "date": 0,
    }
    assert (summary["missing_ids"], summary["unknown_ids"], summary["metric"]) == (["03"], ["99"], "value")
    assert "1 question with no prediction, counted as wrong: 03" in command("score", name, "gold.csv").out


def test_a_table_is_scored_by_value_and_drops_layout_officially(command):
    golds = {"a": "-5", "b": "$1.2 million", "c": "$1.2 million"}
    write(
        "gold.csv",
        "id,question,context,answer",
        *(f"{name},Q?,Up $1.2 million.,{gold}" for name, gold in golds.items()),
    )
    pairs = [
        {"query_id": name, "question": "Q?", "answer": {"spans": [gold]}} for name, gold in golds.items()
    ]
    write("gold.json", {"p": {"passage": "x", "qa_pairs": pairs}})
    write("p.json", {"a": "5", "b": "1200000", "c": "1.2M"})
    for arguments, metric, right in [
        (["gold.csv"], "value", 2),
        (["gold.json"], "official", 1),
        (["gold.json", "--metric", "value"], "value", 2),
    ]:
        summary = json.loads(command("score", "p.json", *arguments, "--json").out)
        assert (summary["metric"], summary["official"]) == (metric, metric == "official")
        assert summary["exact_match"] == pytest.approx(100 * right / 3)
    assert "Metric: DROP's official" in command("score", "p.json", "gold.json").out
    assert "by value and sign" in command("score", "p.json", "gold.csv", "--report", "r.html").out
    assert "by value and sign" in Path("r.html").read_text("utf-8")


def test_no_answer_is_scored_in_drops_layout_and_a_blank_answer_is_reported(command):
    answers = {"a": {"spans": []}, "b": {"spans": []}, "c": {"number": "", "date": {}, "spans": []}}
    pairs = [{"query_id": name, "question": "Q?", "answer": answer} for name, answer in answers.items()]
    write("gold.json", {"p": {"passage": "x", "qa_pairs": pairs}})
    write("p.json", {"a": [], "b": "x", "c": []})
    summary = json.loads(command("score", "p.json", "gold.json", "--json").out)
    assert {kind: row["f1"] for kind, row in summary["by_type"].items()} == {"none": 50, "unlabelled": 0}
    assert "1 question with a blank gold answer" in command("score", "p.json", "gold.json").out


def test_the_report_shows_the_display_and_the_reason_for_no_answer(command):
    write("gold.csv", GOLD)
    wrong = {"id": "01", "spans": ["72500000"], "display": "$72.5 million"}
    write("p.json", [wrong, {"id": "02", "spans": [], "explanation": "unlike units"}])
    assert command("score", "p.json", "gold.csv", "--report", "r.html").status == 0
    page = Path("r.html").read_text("utf-8")
    assert "72500000</b> ($72.5 million)" in page and "<dt>Reason</dt><dd>unlike units" in page


def test_each_question_of_a_repeated_id_counts_once(command):
    write("gold.csv", "id,question,context,answer\na,Who?,x,Ada\na,Whom?,x,Bo\n")
    write("p.json", {"a": "Ada"})
    write("ordered.csv", "id,answer\na,Ada\na,Bo\n")
    write("quoted.csv", "id,question,answer\na,Whom?,Bo\na,Who?,Ada\n")
    for name, expected in {"p.json": 50, "ordered.csv": 100, "quoted.csv": 100}.items():
        summary = json.loads(command("score", name, "gold.csv", "--json").out)
        assert (summary["count"], summary["exact_match"]) == (2, expected)


def test_the_hubs_flattened_answers_are_not_called_official(command):
    answers = {"spans": ["2", "2"], "types": ["number", "number"]}
    write(
        "gold.jsonl",
        {"section_id": "s", "query_id": "a", "passage": "x", "question": "y", "answers_spans": answers},
    )
    write("p.json", {"a": "2"})
    assert json.loads(command("score", "p.json", "gold.jsonl", "--json").out)["official"] is False
    assert "Not the official score" in command("score", "p.json", "gold.jsonl", "--report", "r.html").out
    assert "Not the official score" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("p.json", "3", "expected a JSON object"),
        ("p.json", '{"01": ', "p.json: not valid JSON"),
        ("p.json", '{"01": {"passage": "x"}}', "predictions come before the gold"),
        ("p.csv", "id,guess\n01,2", "no 'spans' or 'answer' or 'prediction' column"),
        ("p.csv", "id,answer,score\n01,2,high", "row 2: the score 'high' is not a number"),
        ("p.csv", "id,answer\n01,2\n01,3", "2 different predictions for '01'"),
        ("p.csv", "id,question,answer\n01,Who?,2", "is not about 'How many?'"),
        ("r.html", "", "will not be overwritten"),
    ],
)
def test_bad_predictions_name_the_cause(command, name, content, expected):
    write("gold.csv", GOLD)
    write(name, content)
    done = command("score", name, "gold.csv", "--report", "r.html")
    assert done.status == 1 and expected in done.err


def test_the_report_filters_errors_and_keeps_markup_as_text(command, tab):
    context = f"🗳 {MARKUP} Ada has 40 cats."
    start = context.index("40")
    evidence = [{"source": "context", "start": start, "end": start + 2, "text": "40"}]
    gold = [{"id": n, "question": f"Case{n}? {MARKUP}", "context": context, "answer": "2"} for n in range(61)]
    gold[1] |= {"answer": f"Ada {MARKUP}"}
    common = {"spans": ["40"], "operation": "number", "explanation": MARKUP, "evidence": evidence}
    predictions = [common | {"id": n, "score": 1 - n / 100} for n in range(60)]
    predictions[0] |= {"spans": ["2"]}
    predictions[1] |= {"spans": ["Ada"], "operation": f'">{MARKUP}', "evidence": None}
    write("gold.jsonl", *gold)
    write("p.jsonl", *predictions)
    assert command("score", "p.jsonl", "gold.jsonl", "--report", "r.html").status == 0
    assert "<img" not in Path("r.html").read_text("utf-8")

    tab.goto(Path("r.html").resolve().as_uri())
    shown = tab.locator("article:visible")
    assert tab.locator("svg circle").count() == 10
    assert shown.count() == 50
    tab.click("#more")
    assert shown.count() == 60
    tab.select_option("[name=type]", "span")
    assert shown.locator(".passage").inner_text() == context
    assert shown.locator("mark").all_inner_texts() == ["Ada"]
    tab.select_option("[name=type]", "")
    tab.fill("[type=search]", "CASE7?")
    assert shown.locator("mark").all_inner_texts() == ["40"]
    tab.fill("[type=search]", "")
    tab.select_option("[name=outcome]", "missing")
    assert "Case60" in shown.inner_text() and tab.inner_text("output") == "1 of 60"
    assert (tab.evaluate("window.ran"), tab.errors, len(tab.requested)) == (None, [], 1)
