import csv
import json
import os
import signal
from pathlib import Path
from unittest import mock

import pytest
import torch
from transformers import pipeline

from pipelines.outputs import RESULT_KEYS, as_text, from_text

CONTEXT = "🗳 Labor carried 40 seats, Reform 12."
TABLE = f"""ID,Question,Passage,Answer,input_answer
007,Who won?,"{CONTEXT}",Labor,a
008,How many?,2 cats,-2,=1+1
"""


def write(name, text):
    Path(name).write_text(text, "utf-8")


def json_lines(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_json_lines_hold_the_answer_and_the_rows_own_columns(command, qa):
    write("in.csv", TABLE)
    assert command("predict", "in.csv", "--output", "out.jsonl").status == 0
    first, second = json_lines()
    assert list(first) == ["ID", "Question", "Passage", "input_input_answer", "input_answer", *RESULT_KEYS]
    assert (first["ID"], first["input_input_answer"], second["input_answer"]) == ("007", "Labor", "=1+1")
    expected = qa(question="Who won?", context=CONTEXT)
    assert {key: first[key] for key in expected} == expected | {
        "score": pytest.approx(expected["score"], abs=1e-4)
    }


def test_csv_keeps_formulas_as_text_and_negative_numbers_as_numbers(command, qa):
    write("in.csv", TABLE.replace("input_answer", "@note"))
    command("predict", "in.csv", "-o", "out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as stream:
        first, second = csv.DictReader(stream)
    assert (first["ID"], second["input_answer"], second["'@note"]) == ("007", "-2", "'=1+1")
    assert ", ".join(json.loads(first["spans"])) == from_text(first["answer"])


@pytest.mark.parametrize("cell", ["=A1", "+1", "@SUM(1)", "-2+3", "-A1", " =A1", "\tx", "\n=A1", "-"])
def test_a_formula_is_guarded_and_read_back(cell):
    assert as_text(cell) == f"'{cell}" and from_text(as_text(cell)) == cell


@pytest.mark.parametrize("cell", ["-2", "-1,234.5", "-.5", "-3%", "-1e-05", "a=b", "'tis"])
def test_other_cells_are_left_alone(cell):
    assert as_text(cell) == from_text(cell) == cell


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.json"])
def test_every_output_scores_in_full_against_its_own_answers(command, qa, output):
    questions = ["Who won?", "How many seats did Reform win?"]
    answers = [json.dumps(result["spans"]) for result in qa(question=questions, context=CONTEXT)]
    with open("in.csv", "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("question", "answer"), *zip(questions, answers, strict=True)])
    write("passage.txt", CONTEXT)
    assert command("predict", "in.csv", "-f", "passage.txt", "-o", output).status == 0
    summary = json.loads(command("score", output, "in.csv", "-f", "passage.txt", "--json").out)
    assert (summary["exact_match"], summary["count"]) == (100, 2)


def test_drop_and_squad_files_keep_their_ids(command, qa):
    pair = {"query_id": "a", "id": "a", "question": "Who won?"}
    write("drop.json", json.dumps({"p": {"passage": CONTEXT, "qa_pairs": [pair, pair]}}))
    write("squad.json", json.dumps({"data": [{"paragraphs": [{"context": CONTEXT, "qas": [pair]}]}]}))
    for name in ("drop.json", "squad.json"):
        assert command("predict", name, "-o", "out.json").status == 0
        assert [key for key, _ in json.loads(Path("out.json").read_text(), object_pairs_hook=list)] == ["a"]


def test_a_bad_row_is_reported_and_costs_no_other(command, qa):
    good = {"question": "Who won?", "context": CONTEXT, "weight": float("nan")}
    bad = [{"question": " "}, {"question": "? " * 400}, {"context": 5}, {"context": "\ud800"}]
    lines = [json.dumps(good), "{", *(json.dumps(good | change) for change in bad), json.dumps(good)]
    write("in.jsonl", "\n".join(lines))
    done = command("predict", "in.jsonl", "-o", "out.jsonl")
    causes = ["not JSON", "blank", "tokens", "must be a string", "surrogate"]
    for number, (cause, line) in enumerate(zip(causes, done.err.splitlines()[:-1], strict=True), 2):
        assert f"row {number}: " in line and cause in line
    assert done.status == 1 and "2 answers" in done.err and "5 rows failed" in done.err
    rows = json_lines()
    assert (
        [row["answer"] is None for row in rows] == ["error" in row for row in rows] == [0, 1, 1, 1, 1, 1, 0]
    )
    assert rows[0]["weight"] is None


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (MemoryError(), "out of memory"),
        (OverflowError("too large"), "the model failed: too large"),
        (torch.OutOfMemoryError("no room"), "out of memory"),
        (RuntimeError("can't allocate memory"), "the model failed: can't allocate memory"),
    ],
)
def test_a_row_that_exhausts_memory_costs_no_other(command, use_pipeline, error, expected):
    def fails_on_one(examples, **options):
        if any(example["context"] == "3" for example in examples):
            raise error
        return [{"answer": example["context"]} for example in examples]

    use_pipeline(fails_on_one)
    write("in.csv", "question,context\n" + "".join(f"Who?,{index}\n" for index in range(5)))
    done = command("predict", "in.csv", "-o", "out.jsonl")
    assert done.status == 1 and f"row 5: {expected}" in done.err
    assert [row["answer"] for row in json_lines()] == ["0", "1", "2", None, "4"]


@pytest.mark.parametrize(
    ("table", "passage", "flags"),
    [
        ("cp1252", "utf-8", ["--encoding", "cp1252"]),
        ("utf-8", "cp1252", ["--encoding", "cp1252"]),
        ("cp1252", "cp1252", ["--encoding", "cp1252"]),
        ("utf-16-le", "utf-8", ["--encoding", "utf-16-le"]),
        ("utf-16", "cp1252", ["--context-encoding", "cp1252"]),
        ("cp1252", "mac-roman", ["--encoding", "cp1252", "--context-encoding", "mac-roman"]),
    ],
)
def test_a_table_and_its_passage_each_keep_their_encoding(command, qa, table, passage, flags):
    Path("in.csv").write_text("question\nWho is Zoë?\n", table)
    Path("passage.txt").write_text("Zoë runs the café.", passage)
    with mock.patch.object(qa.answerer, "answer", wraps=qa.answerer.answer) as answer:
        assert command("predict", "in.csv", "-f", "passage.txt", "-o", "out.jsonl", *flags).status == 0
    assert answer.call_args.args[0] == [("Who is Zoë?", "Zoë runs the café.")]


def test_a_json_list_of_rows_keeps_its_columns(command, qa):
    write("in.json", json.dumps([{"question": "Who won?", "context": CONTEXT, "unit": "B"}]))
    assert command("predict", "in.json", "-o", "out.jsonl").status == 0
    [row] = json_lines()
    assert row["input_unit"] == "B" and row["display"] == qa("Who won?", CONTEXT)["display"]


def test_a_run_in_progress_has_no_file_for_a_kill_to_leave(command, use_pipeline):
    use_pipeline(lambda examples, **options: [{"spans": os.listdir()}])
    write("in.csv", "question,context\nWho?,Ada\n")
    assert command("predict", "in.csv", "-o", "out.jsonl").status == 0
    assert json_lines()[0]["spans"] == ["in.csv"]
    write(".out.jsonl.partial", "from a run that was killed as it finished")
    assert command("predict", "in.csv", "-o", "out.jsonl").status == 0
    assert sorted(os.listdir()) == ["in.csv", "out.jsonl"]


def test_an_id_with_two_answers_is_reported_in_drops_format(command, use_pipeline):
    use_pipeline(lambda examples, **options: [{"spans": [example["context"]]} for example in examples])
    write("in.csv", "id,question,context\na,Who?,Ada\na,Who?,Bo\n")
    done = command("predict", "in.csv", "-o", "out.json")
    assert done.status == 1 and "row 3: the id 'a' already has another answer" in done.err
    assert json.loads(Path("out.json").read_text()) == {"a": "Ada"}


def test_an_interrupted_run_leaves_the_earlier_output(command, use_pipeline):
    def stops_midway(examples, **options):
        assert len(examples) < 1000
        if any(example["context"] == "999" for example in examples):
            signal.raise_signal(signal.SIGTERM)
        return [{"answer": "1"}] * len(examples)

    use_pipeline(stops_midway)
    write("in.csv", "question,context\n" + "".join(f"Who?,{index}\n" for index in range(1000)))
    write("out.jsonl", "earlier")
    assert command("predict", "in.csv", "-o", "out.jsonl").status == 130
    assert sorted(os.listdir()) == ["in.csv", "out.jsonl"] and Path("out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["in.csv", "-o", "./in.csv"], "will not be overwritten"),
        (["in.csv", "-o", "link.csv"], "will not be overwritten"),
        (["in.csv", "-o", "out.txt"], "must end in .jsonl, .csv, .json"),
        (["in.csv", "-o", "absent/out.csv"], "no such folder"),
        (["in.csv", "-o", "out.csv", "-f", "empty.csv"], "its own 'Passage' column"),
        (["absent.csv", "-o", "out.csv"], "absent.csv: No such file"),
        (["empty.csv", "-o", "out.csv"], "there are no questions"),
    ],
)
def test_refusals_leave_the_folder_as_it_was(command, arguments, expected):
    write("in.csv", TABLE)
    write("empty.csv", "question,context\n")
    os.link("in.csv", "link.csv")
    done = command("predict", *arguments)
    assert done.status == 1 and expected in done.err
    assert len(os.listdir()) == 3 and Path("in.csv").read_text("utf-8") == TABLE


def test_a_table_in_any_order_reads_each_passage_once_and_keeps_its_order(
    command, untrained, use_pipeline, monkeypatch
):
    monkeypatch.setattr("pipelines.predict._ROWS_PER_CALL", 3)
    qa = use_pipeline(
        pipeline("drop-qa", model=untrained.model, tokenizer=untrained.tokenizer, cache_megabytes=0)
    )
    rows = [
        {"question": question, "context": f"Labor carried {seats} seats, Reform 12."}
        for question in ("Who won?", "How many seats did Labor win?", "How many seats in all?")
        for seats in (50, 30, 40, 20)
    ]
    write("in.jsonl", "\n".join(map(json.dumps, rows)))
    with mock.patch.object(qa.model, "read_passages", wraps=qa.model.read_passages) as reader:
        assert command("predict", "in.jsonl", "-o", "out.jsonl").status == 0
    assert sum(len(call.args[0]) for call in reader.call_args_list) == 4
    for found, row, expected in zip(json_lines(), rows, qa(rows), strict=True):
        assert found == row | expected | {"score": pytest.approx(expected["score"], abs=1e-4)}
