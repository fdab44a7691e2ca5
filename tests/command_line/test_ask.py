import copy
import inspect
import io
import json
from pathlib import Path
from unittest import mock

import pytest

from pipelines import ask
from pipelines.highlight import pieces

CONTEXT = "Zoë's Labor carried 40 seats,\nReform 12."
QUESTION = "How many more seats did Labor win than Reform?"


def feed(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), "utf-8"))


def at(start, end, source="context"):
    return {"source": source, "start": start, "end": end}


@pytest.mark.parametrize(
    "source", [["-c", CONTEXT], ["-f", "a.txt", "--encoding", "cp1252"], ["-f", "b.txt"], [], ["-f", "-"]]
)
def test_every_source_gives_the_pipelines_answer(command, qa, monkeypatch, source):
    Path("a.txt").write_text(CONTEXT, "cp1252", newline="\r\n")
    Path("b.txt").write_text(CONTEXT, "utf-16")
    feed(monkeypatch, CONTEXT.encode("utf-16" if source else "utf-8-sig"))
    done = command("ask", QUESTION, "--json", *source)
    expected = qa(question=QUESTION, context=CONTEXT)
    assert (done.status, done.err) == (0, "")
    result = json.loads(done.out)
    if {"a.txt", "b.txt"} & set(source):
        del result["document"]
        for item in (item for item in result["evidence"] if item["source"] == "context"):
            del item["document"], item["line"], item["location"]
    assert result == expected | {"question": QUESTION, "score": pytest.approx(expected["score"])}


def test_a_single_text_file_is_cited_in_json(command, use_pipeline):
    Path("a.txt").write_text(CONTEXT, "utf-8", newline="\r\n")
    best = {"answer": "Reform", "start": 30, "evidence": [at(30, 36), at(0, 3, "question")]}
    other = {"answer": "28", "start": None, "evidence": [at(20, 22)]}
    use_pipeline(lambda *inputs, **options: copy.deepcopy([best, other]))
    result = json.loads(command("ask", QUESTION, "-f", "a.txt", "--json", "--top-k", 2).out)
    first, second = ({"document": "a.txt", "line": line, "location": f"line {line}"} for line in (1, 2))
    assert result == best | {
        "question": QUESTION,
        "document": "a.txt",
        "evidence": [at(30, 36) | second, at(0, 3, "question")],
        "alternatives": [other | {"document": None, "evidence": [at(20, 22) | first]}],
    }


def test_questions_may_stand_on_either_side_of_the_options(command, qa):
    done = command("ask", QUESTION, "-c", CONTEXT, "Who won?", "--top-k", 3, "--json")
    results = list(map(json.loads, done.out.splitlines()))
    assert [result["question"] for result in results] == [QUESTION, "Who won?"]
    assert all(len(result["alternatives"]) <= 2 for result in results)


def test_it_keeps_asking_past_a_bad_question(command, qa, monkeypatch):
    feed(monkeypatch, f"\ufeffWho won?\n\n{'a' * 2000}\nWho lost?\n".encode())
    done = command("ask", "-c", CONTEXT)
    assert done.out.count("Answer:") == done.out.count("Question:") == 2
    assert done.status == 1 and "2,000 characters" in done.err and "\ufeff" not in done.out


def test_another_encoding_names_the_flag(command):
    Path("a.txt").write_text(CONTEXT, "cp1252")
    assert "--encoding cp1252" in command("ask", QUESTION, "-f", "a.txt").err


def test_evidence_is_marked_and_control_codes_are_not_obeyed():
    best = {"display": "$28", "type": "number", "score": 0.5, "explanation": "40 - 12 = 28"}
    best["evidence"] = [at(0, 2), at(11, 13), at(0, 3, "question")]
    other = {"display": "52", "score": 0.25, "explanation": "40 + 12 = 52"}
    assert ask.render("Gap?", "40 \x1b[2J to\n12.", [best, other], colour=False).splitlines() == [
        "Question: [Gap]?",
        "Answer:   $28  (score 0.50)",
        "Working:  40 - 12 = 28",
        "Evidence: [40] \\x1b[2J to [12].",
        "Or:       52  (score 0.25)  40 + 12 = 52",
    ]
    assert "\x1b[30;43m40\x1b[0m" in ask.render("Gap?", "40 \x1b[2J to\n12.", [best], colour=True)


def test_a_refusal_gives_its_reason():
    refusal = {"display": "", "type": "none", "score": 0.5, "explanation": "unlike units", "evidence": []}
    lines = ask.render("Sum?", "5 kg and 3 miles", [refusal], colour=False).splitlines()
    assert lines[1:] == ["Answer:   (no answer)  (score 0.50)", "Reason:   unlike units"]


@pytest.mark.parametrize(
    ("flags", "day_first"), [([], None), (["--day-first"], True), (["--month-first"], False)]
)
def test_the_layout_and_the_date_order_reach_the_pipeline(command, qa, flags, day_first):
    table = "Item\tDue\n\nRent\t05/03/2024\n"
    Path("a.txt").write_text(table)
    Path("in.csv").write_text(f'question,context\nWhen?,"{table}"\n')
    with mock.patch.object(qa.answerer, "answer", wraps=qa.answerer.answer) as answer:
        assert command("ask", "When?", "-f", "a.txt", *flags).status == 0
        assert command("predict", "in.csv", "-o", "out.csv", *flags).status == 0
    bind = inspect.signature(qa.answerer.answer).bind
    calls = [bind(*call.args, **call.kwargs).arguments for call in answer.call_args_list]
    assert [(call["pairs"], call["day_first"]) for call in calls] == [([("When?", table)], day_first)] * 2


def test_a_very_long_number_does_not_refuse_the_passage(command, qa):
    done = command("ask", "Who?", "-c", f"Ada's key is {'9' * 300}.")
    assert (done.status, done.err) == (0, "")


def test_overlapping_evidence_is_shown_once_and_far_text_is_elided():
    found = pieces("abcdefgh", [at(3, 6), at(1, 4), at(2, 3), at(0, 8, "question")], "context")
    assert found == [("a", False), ("bcd", True), ("ef", True), ("gh", False)]
    text = "one two " * 50 + "HERE" + " three four" * 50
    assert pieces(text, [at(400, 404)], "context", 10) == [
        ("… one two ", False),
        ("HERE", True),
        (" three …", False),
    ]
