import json
import zipfile

import pyarrow
import pyarrow.parquet
import pytest

from modeling_ernie.data import readers
from modeling_ernie.data.readers import has_flattened_answers, passages_from_hub_rows, read_passages
from modeling_ernie.data.records import Answer, Passage, Question


def drop_answer(number="", spans=(), day="", month="", year=""):
    return {"number": number, "spans": list(spans), "date": {"day": day, "month": month, "year": year}}


def hub_row(spans, types=None, section="mill"):
    return {
        "section_id": section,
        "query_id": "q",
        "passage": f"About the {section}\u2028.",
        "question": "Which?",
        "answers_spans": {"spans": spans, "types": types or ["span"] * len(spans)},
    }


def write_json(path, data, encoding="utf-8"):
    path.write_text(json.dumps(data, ensure_ascii=False), encoding)
    return path


VALIDATED = [drop_answer(), drop_answer(spans=["ash", "elm"]), drop_answer(month="May", year="1802")]
PAIRS = [
    {"query_id": "q", "question": "How many?", "answer": drop_answer("0"), "validated_answers": VALIDATED},
    {"query_id": "q", "question": "Who?", "answer": drop_answer(spans=[" "])},
]
DROP = {"mill": {"passage": "Café", "qa_pairs": PAIRS}}
ANSWERS = (Answer(("0",), "number"), Answer(("ash", "elm"), "spans"), Answer(("May 1802",), "date"))
EXPECTED = [Passage("mill", "Café", (Question("q", "How many?", ANSWERS), Question("q", "Who?")))]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_drop_json_keeps_repeated_ids_and_skips_blank_answers(tmp_path, encoding):
    path = write_json(tmp_path / "drop.json", DROP, encoding)
    assert read_passages(path) == EXPECTED
    assert not has_flattened_answers(path)


def test_other_encodings_must_be_named(tmp_path):
    path = write_json(tmp_path / "drop.json", DROP, "cp1252")
    assert read_passages(path, encoding="cp1252") == EXPECTED
    with pytest.raises(ValueError, match="drop.json.*encoding"):
        read_passages(path)


def test_zip_gives_the_named_split_within_the_size_limit(tmp_path, monkeypatch):
    path = tmp_path / "drop_dataset.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("drop_dataset/drop_dataset_dev.json", json.dumps(DROP))
    assert read_passages(path, split="dev") == EXPECTED
    with pytest.raises(ValueError, match="drop_dataset_train.json, found 0"):
        read_passages(path, split="train")
    with pytest.raises(ValueError, match="split must be"):
        read_passages(path)
    monkeypatch.setattr(readers, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="limit is 100"):
        read_passages(path, split="dev")


def test_squad_marks_impossible_questions(tmp_path):
    questions = [
        {"id": "a", "question": "Who?", "answers": [{"text": "Ada", "answer_start": 0}]},
        {"id": "b", "question": "Why?", "answers": [], "is_impossible": True},
    ]
    data = {"data": [{"title": "Ada", "paragraphs": [{"context": "Ada won.", "qas": questions}]}]}
    [passage] = read_passages(write_json(tmp_path / "squad.json", data))
    assert [q.answers for q in passage.questions] == [(Answer(("Ada",), "span"),), (Answer((), "none"),)]


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
@pytest.mark.parametrize("flattened", [False, True])
def test_hub_files(tmp_path, suffix, flattened):
    copies = 1 + flattened
    rows = [
        hub_row(["2"] * copies, ["number"] * copies),
        hub_row([], section="barn"),
        hub_row(["a", "b", "c"]),
    ]
    path = tmp_path / f"rows{suffix}"
    if suffix == ".parquet":
        write_rows(path, rows)
    else:
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    mill, barn = read_passages(path)
    assert [q.answers for q in mill.questions] == [
        (Answer(("2",), "number"),),
        (Answer(("a", "b", "c"), "spans"),),
    ]
    assert barn.questions == (Question("q", "Which?"),)
    assert has_flattened_answers(path) == flattened


def write_rows(path, rows):
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    else:
        write_json(path, rows)
    return path


@pytest.mark.parametrize(
    "row", [hub_row(["ash", "elm"]), {"question": "Which?", "context": "Trees", "answer": ["ash", "elm"]}]
)
def test_a_files_name_does_not_decide_its_layout(tmp_path, row):
    path = write_rows(tmp_path / "validation-00000-of-00001.parquet", [row])
    assert read_passages(path)[0].questions[0].answers == (Answer(("ash", "elm"), "spans"),)
    assert not has_flattened_answers(path)
    assert readers.is_drop_file(path) == ("answers_spans" in row)


@pytest.mark.parametrize("suffix", [".json", ".parquet"])
def test_squads_hub_rows_hold_alternatives_or_no_answer(tmp_path, suffix):
    rows = [
        {"id": name, "context": "Ada Byron won.", "question": "Who?", "answers": {"text": texts}}
        for name, texts in {"a": ["Ada", "Ada Byron", "Ada"], "b": []}.items()
    ]
    [passage] = read_passages(write_rows(tmp_path / f"rows{suffix}", rows))
    assert passage.questions == (
        Question("a", "Who?", (Answer(("Ada",), "span"), Answer(("Ada Byron",), "span"))),
        Question("b", "Who?", (Answer((), "none"),)),
    )
    assert passages_from_hub_rows(rows) == [passage]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        (["ash", "elm", "elm", "ash"], [("ash", "elm"), ("elm", "ash")]),
        (["ash", "elm", "elm", "elm"], [("elm",), ("ash",)]),
        (["Ada Byron", "Byron"], [("Ada Byron",), ("Byron",)]),
        (["ash", "elm"], [("ash", "elm"), ("ash",), ("elm",)]),
    ],
)
def test_flattened_spans_are_split_where_they_repeat(spans, expected):
    [passage] = passages_from_hub_rows(iter([hub_row(spans)]), flattened=True)
    assert [answer.spans for answer in passage.questions[0].answers] == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "{", "not valid JSON: Expecting"),
        ("a.json", "3", "expected a JSON object"),
        ("a.json", "[]", "there are no questions"),
        ("a.json", '{"p": {"passage": "x"}}', "passage 'p' has no 'qa_pairs'"),
        ("a.json", '{"p": {"passage": "x", "qa_pairs": [{"question": " "}]}}', "question 1 .* is blank"),
        ("a.jsonl", json.dumps(hub_row(["a"])) + "\n{", "row 2: not JSON"),
        ("a.jsonl", "3", "row 1: expected an object"),
        ("a.jsonl", json.dumps(hub_row(["a", "b"], ["span"])), "2 spans but 1 types"),
        ("a.parquet", "not a table at all", "Parquet"),
        ("a.doc", "", "unknown file type"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read_passages(tmp_path / name)
