import csv
import json
import shutil
from pathlib import Path

import pytest
from sample_files import SAMPLES, quoting

from modeling_ernie.documents import load_documents


@pytest.fixture
def folder(command):
    Path("docs").mkdir()
    for name in ("lease.pdf", "report.docx", "sales.xlsx"):
        shutil.copy(SAMPLES / name, "docs")
    Path("docs/a.txt").write_text("Notes\n\nImogen won.")
    Path("docs/b.txt").write_text("Kofi lost.")


@pytest.fixture
def fake(use_pipeline, folder):
    use_pipeline(quoting)


def test_a_folders_answer_cites_each_kind_of_file(command, fake):
    done = command("ask", "notice 640 33.3% Imogen", "-f", "docs")
    assert (done.status, done.err) == (0, "")
    assert done.out.splitlines()[3:] == [
        "Evidence: The tenant must: • insure the unit • keep the yard clear The [notice] period is 90 days.",
        "Source:   lease.pdf, page 2",
        "Evidence: | Ferry tickets | | [640] |",
        'Source:   report.docx, section "Income", table 1, row 3',
        "Evidence: | North | Market | $3,100.00 | [33.3%] | 2021-11-20 |",
        'Source:   sales.xlsx, sheet "Sales", cell D5',
        "Evidence: [Imogen] won.",
        "Source:   a.txt, line 3",
    ]


@pytest.mark.parametrize(
    "words",
    [
        ["Imogen Kofi", "-f", "docs/a.txt", "-f", "docs/b.txt"],
        ["Imogen Kofi", "-f", "docs/a.txt", "docs/b.txt"],
        ["-f", "docs/a.txt", "docs/b.txt", "Imogen Kofi"],
        ["-f", "docs/*.txt", "Imogen Kofi"],
        ["Imogen Kofi", "docs/a.txt", "docs/b.txt"],
        ["Imogen Kofi", "docs"],
    ],
)
def test_no_file_is_dropped_or_taken_for_a_question(command, fake, words):
    result = json.loads(command("ask", *words, "--json").out)
    assert [(item["document"], item["line"]) for item in result["evidence"]] == [("a.txt", 3), ("b.txt", 1)]


def test_a_file_beside_a_passage_is_not_asked_as_a_question(command, fake):
    done = command("ask", "Kofi", "-c", "Kofi won.", "docs/b.txt")
    assert done.status == 1 and not done.out and "not both" in done.err


def test_a_bad_file_is_reported_and_the_others_are_asked(command, fake):
    shutil.copy(SAMPLES / "encrypted.pdf", "docs")
    done = command("ask", "Kofi", "-f", "docs/encrypted.pdf", "docs/b.txt")
    assert done.status == 1 and "b.txt, line 1" in done.out
    assert done.err == "ernie-drop: encrypted.pdf: encrypted; save a copy without a password\n"
    done = command("ask", "Kofi", "-f", "docs/encrypted.pdf")
    assert done.status == 1 and not done.out and done.err.count("\n") == 1 and "encrypted;" in done.err
    Path("empty").mkdir()
    assert "holds no files" in command("ask", "Kofi", "-f", "empty").err


def test_a_text_too_long_for_a_passage_is_a_document(command, fake, monkeypatch):
    monkeypatch.setattr("pipelines.material.MAX_CONTEXT_CHARACTERS", 5)
    assert "b.txt, line 1" in command("ask", "Kofi", "-f", "docs/b.txt").out


@pytest.mark.parametrize(
    "words",
    [
        ["docs/q.txt", "-f", "docs"],
        ["docs/q.txt", "-f", "docs/a.txt", "docs/sales.xlsx"],
        ["-f", "docs/a.txt", "docs/sales.xlsx", "docs/q.txt"],
    ],
)
def test_predict_takes_a_plain_list_of_questions(command, fake, words):
    Path("docs/q.txt").write_text("# Questions\n\n1. Imogen 12.5% 33.3%\n- Who, then?\n", "utf-8-sig")
    Path("docs/out.csv").write_text("An earlier answer,Imogen")
    assert command("predict", *words, "-o", "docs/out.csv").status == 0
    with open("docs/out.csv", encoding="utf-8-sig", newline="") as stream:
        assert [(row["question"], row["citation"]) for row in csv.DictReader(stream)] == [
            (
                "Imogen 12.5% 33.3%",
                'a.txt, line 3; sales.xlsx, sheet "Sales", cell D4; sheet "Sales", cell D5',
            ),
            ("Who, then?", ""),
        ]
    assert "with -f" in command("predict", "docs/q.txt", "-o", "out.csv").err


def test_answers_from_documents_can_be_scored(command, fake):
    Path("gold.csv").write_text("question,answer\nImogen,Imogen\nKofi,Ada\n")
    assert command("predict", "gold.csv", "-f", "docs/a.txt", "docs/b.txt", "-o", "out.jsonl").status == 0
    done = command(
        "score", "out.jsonl", "-f", "docs/a.txt", "docs/b.txt", "gold.csv", "--report", "page.html"
    )
    assert done.status == 0 and "50.0" in done.out and "a.txt, b.txt" in Path("page.html").read_text("utf-8")


def test_the_real_pipeline_gives_the_same_answer_from_python(command, qa, folder):
    loaded, question = load_documents("docs"), "How many passengers did the ferry carry?"
    expected = loaded.cite(qa(question=question, documents=loaded.documents))
    result = json.loads(command("ask", question, "-f", "docs", "--json").out)
    assert result == expected | {"question": question, "score": pytest.approx(expected["score"], abs=1e-4)}
