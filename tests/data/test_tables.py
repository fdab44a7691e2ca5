import datetime
import json
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from modeling_ernie.data import text_files, workbooks
from modeling_ernie.data.answer_cells import parse_answer
from modeling_ernie.data.columns import CONTEXT, QUESTION
from modeling_ernie.data.readers import has_flattened_answers, read_passages
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.data.tables import read_rows

ROWS = [
    {"id": "007", "question": "Who, then?", "context": 'Zoë said "no";\nAda agreed.', "answer": "Zoë"},
    {"id": "008", "question": "How many?", "context": "Two", "answer": "2"},
]
CLEAN = (
    'id,question,context,answer\n007,"Who, then?","Zoë said ""no"";\nAda agreed.",Zoë\n008,How many?,Two,2\n'
)
SEMICOLONS = (
    'id;question;context;answer\n007;Who, then?;"Zoë said ""no"";\nAda agreed.";Zoë\n008;How many?;Two;2\n'
)


def read(path, text, encoding="utf-8", required=(QUESTION, CONTEXT)):
    path.write_bytes(text.encode(encoding))
    return list(read_rows(path, required=required))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (CLEAN, [2, 3]),
        ("\ufeff" + CLEAN, [2, 3]),
        (CLEAN.replace("\n", "\r\n"), [2, 3]),
        (CLEAN.replace("\n", "\r").strip(), [2, 3]),
        (SEMICOLONS, [2, 3]),
        ("sep=;\n" + SEMICOLONS, [3, 4]),
        ("Question\nMay, 2024\n\n" + SEMICOLONS, [5, 6]),
        (CLEAN.replace("\n008", "\n,,,\n\n008") + ",,,\n", [2, 5]),
        (CLEAN.replace("answer\n", "answer,,\n").replace("2\n", "2,,\n"), [2, 3]),
        (CLEAN.replace(", ", "~").replace(",", ", ").replace("~", ", "), [2, 3]),
        (SEMICOLONS.replace(";", "\t").replace("\t\n", ";\n"), [2, 3]),
    ],
)
def test_files_as_people_save_them_give_the_clean_rows(tmp_path, text, numbers):
    rows = read(tmp_path / "a.csv", text)
    assert [row.cells for row in rows] == ROWS
    assert [(row.number, row.position) for row in rows] == list(zip(numbers, [1, 2], strict=True))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_every_format_gives_the_same_passages(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    if suffix == ".csv":
        path.write_text(CLEAN.replace("question,context", " QUESTION ,Passage"), "utf-8")
    elif suffix == ".xlsx":
        workbook(
            path, Notes=[["Read me"]], Data=[["Title"], [], list(ROWS[0]), *(list(r.values()) for r in ROWS)]
        )
    elif suffix == ".jsonl":
        path.write_text("\n\n".join(map(json.dumps, ROWS)))
    else:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), path)
    assert read_passages(path) == [
        Passage(
            "passage-1", ROWS[0]["context"], (Question("007", "Who, then?", (Answer(("Zoë",), "span"),)),)
        ),
        Passage("passage-2", "Two", (Question("008", "How many?", (Answer(("2",), "number"),)),)),
    ]
    assert not has_flattened_answers(path)


def test_a_broken_row_costs_no_other(tmp_path):
    rows = read(tmp_path / "a.csv", 'question,context\nA?,"open\nB?,b\nC, or D?,c\nE?,"e"\nF?,"open\nG?,g\n')
    assert [row.number for row in rows if row.problem] == [2, 4, 6]
    assert [row.get(QUESTION) for row in rows if not row.problem] == ["B?", "E?", "G?"]
    rows = read(tmp_path / "a.jsonl", '{"question": \n3\n{"Question": "A?"}\n')
    assert [(bool(row.problem), row.get(QUESTION)) for row in rows] == [
        (True, None),
        (True, None),
        (False, "A?"),
    ]


def test_text_without_quoting_is_kept(tmp_path):
    [row] = read(tmp_path / "a.tsv", 'question\tcontext\nWho?\t"No," said Ada.\n')
    assert row.get(CONTEXT) == '"No," said Ada.'
    rows = read(tmp_path / "a.csv", 'question\nWho won, Ada or Bo?\n"A, or B?"\n', required=[QUESTION])
    assert [row.get(QUESTION) for row in rows] == ["Who won, Ada or Bo?", "A, or B?"]


def test_long_cells_are_whole_and_endless_lines_are_refused(tmp_path, monkeypatch):
    text = f"question,context\nWho?,{'a' * 240_000}\n"
    assert len(read(tmp_path / "a.csv", text)[0].get(CONTEXT)) == 240_000
    monkeypatch.setattr(text_files, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(ValueError, match="line 2 is over the limit of 1,000"):
        read(tmp_path / "a.csv", text)


def test_unnamed_and_repeated_columns_are_kept(tmp_path):
    [row] = read(tmp_path / "a.csv", ",question,context,note,Note\n0,Who?,Ada,a,b\n")
    assert row.cells == {"column_1": "0", "question": "Who?", "context": "Ada", "note": "a", "Note_5": "b"}


def test_workbook_cells_mean_what_they_show(tmp_path):
    path = tmp_path / "a.xlsx"
    book = workbook(
        path, A=[["id", "question", "share", "day"], [7, "Who?", 0.07, datetime.date(2020, 5, 3)]]
    )
    book["A"]["A2"].number_format, book["A"]["C2"].number_format = "0000", "0%"
    book.save(path)
    [row] = read_rows(path)
    assert row.cells == {"id": "0007", "question": "Who?", "share": "7%", "day": "2020-05-03"}
    for number_format, shown in {"mmm-yy": "May 2020", "d-mmm": "3 May"}.items():
        book["A"]["D2"].number_format = number_format
        book.save(path)
        assert next(read_rows(path)).cells["day"] == shown


def test_ambiguous_and_oversized_workbooks_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    book = workbook(path, A=[["question"], ["Who?"]], B=[["question"], ["Why?"]])
    with pytest.raises(ValueError, match="'A' and 'B' both fit"):
        list(read_rows(path))
    book["B"].sheet_state = "hidden"
    book.save(path)
    assert [row.get(QUESTION) for row in read_rows(path)] == ["Who?"]
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 100)
    with pytest.raises(ValueError, match="limit is 100"):
        list(read_rows(path))


def test_another_encoding_is_refused_with_the_flag_that_reads_it(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(CLEAN, "cp1252")
    with pytest.raises(ValueError, match="a.csv: not utf-8 text.*--encoding cp1252"):
        read_passages(path)
    assert [row.cells for row in read_rows(path, "cp1252")] == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    assert [row.cells for row in read(tmp_path / "a.csv", "\ufeff" + CLEAN, encoding)] == ROWS
    assert [row.cells for row in read_rows(tmp_path / "a.csv", "cp1252")] == ROWS


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (json.dumps(ROWS, indent=1), 2),
        (json.dumps({"data": ROWS}), 2),
        ("\n".join(map(json.dumps, ROWS)), 2),
        (json.dumps(ROWS[0]), 1),
    ],
)
def test_a_json_file_may_hold_rows(tmp_path, text, count):
    assert [row.cells for row in read(tmp_path / "a.json", text)] == ROWS[:count]


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
def test_rows_between_two_stray_quotes_are_not_merged(tmp_path, delimiter):
    text = 'question|context\nA?|"Open, he said\nB?|b\nC?|It is 12"\n'.replace("|", delimiter)
    first, *others = read(tmp_path / "a.csv", text)
    assert first.number == 2 and "quote is not closed" in first.problem
    assert [row.get(CONTEXT) for row in others] == ["b", 'It is 12"']


def test_stray_quotes_in_tsv_are_found_without_question_marks(tmp_path):
    rows = read(tmp_path / "a.tsv", 'question\tcontext\tanswer\nA\t"a\t1\nB\tb\t2\nC\t12"\t3\n')
    assert [bool(row.problem) for row in rows] == [True, False, False]


@pytest.mark.parametrize("delimiter", ["\t", ","])
@pytest.mark.parametrize("passage", ["Sales\na|1\nb|2", "a|1\nb|2\nc|3", "a|1|2\n\nb|2|3\n"])
@pytest.mark.parametrize(("heading", "cell"), [("", ""), ("|answer", "|1")])
def test_a_quoted_passage_keeps_its_own_table(tmp_path, delimiter, passage, heading, cell):
    text = f'question|context{heading}\nWho?|"{passage}"{cell}\n'.replace("|", delimiter)
    [row] = read(tmp_path / "a.csv", text)
    assert row.get(CONTEXT) == passage.replace("|", delimiter)


@pytest.mark.parametrize(
    ("line", "is_spilled"),
    [
        ("Who?,Labor won 40, Reform 12.", True),
        ("Who?,Labor won 40, Reform 12.,", True),
        ("Who?,Labor won 1,200 seats.", True),
        ("Who won, Ada or Bo?,Ada won.", True),
        ('Who?,"Labor won", Labor', False),
        ("Who?,Labor won 40,120", False),
        ("Who?,Labor won., Labor", False),
        ("Who?, Labor won, Labor", False),
    ],
)
def test_a_sentence_that_spills_into_the_next_column_is_named(tmp_path, line, is_spilled):
    [row] = read(tmp_path / "a.csv", f"question,context,note\n{line}\n")
    assert ("run on into the next column" in (row.problem or "")) == is_spilled


def test_a_cell_merged_down_belongs_to_each_row(tmp_path):
    path = tmp_path / "a.xlsx"
    book = workbook(path, A=[["question", "context"], [], ["A?", "Ada"], ["B?"], [], ["C?"], ["D?"]])
    for cells in ("A1:A2", "B1:B2", "B3:B6"):
        book["A"].merge_cells(cells)
    book.save(path)
    assert [(row.number, row.get(CONTEXT)) for row in read_rows(path)] == [
        (3, "Ada"),
        (4, "Ada"),
        (6, "Ada"),
        (7, ""),
    ]


def test_a_failed_formula_is_refused_only_where_it_is_needed(tmp_path):
    path = tmp_path / "a.xlsx"
    workbook(path, A=[["question", "context", "answer"], ["Who?", "Ada", "#N/A"]])
    assert next(read_rows(path)).problem is None
    with pytest.raises(ValueError, match="row 2: the 'answer' cell holds the spreadsheet error #N/A"):
        read_passages(path)


def answers_in(path, column):
    table = {"question": ["Q?"] * len(column), "context": ["x"] * len(column), "answer": column}
    pyarrow.parquet.write_table(pyarrow.table(table), path)
    return [
        (question.answers[0].type, *question.answers[0].spans)
        for question in read_passages(path)[0].questions
    ]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pyarrow.array([12.3], pyarrow.float32()), [("number", "12.3")]),
        (pyarrow.array([[12.3, 0.1]], pyarrow.list_(pyarrow.float32())), [("spans", "12.3", "0.1")]),
        ([Decimal("0.00000001")], [("number", "0.00000001")]),
        (pyarrow.array([datetime.datetime(2020, 5, 3)], pyarrow.timestamp("ns")), [("date", "3 May 2020")]),
        ([datetime.datetime(2020, 5, 3, 14, 30)], [("date", "3 May 2020 14:30")]),
        ([datetime.time(9, 5)], [("time", "09:05")]),
        ([True, False], [("boolean", "yes"), ("boolean", "no")]),
        ([1, 0], [("boolean", "yes"), ("boolean", "no")]),
        (["Y", "n", "[]"], [("boolean", "yes"), ("boolean", "no"), ("none",)]),
        ([1, 0, 2], [("number", "1"), ("number", "0"), ("number", "2")]),
        ([1, 1], [("number", "1")] * 2),
        (["Yes.", "1", "Ada"], [("boolean", "yes"), ("number", "1"), ("span", "Ada")]),
    ],
)
def test_a_column_of_answers_keeps_its_values_and_type(tmp_path, column, expected):
    assert answers_in(tmp_path / "a.parquet", column) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "no 'question' column; found nothing"),
        (
            "a.csv",
            "Title\nquestion;text;answer\n",
            "no 'context' or 'passage' column; found 'question', 'text'",
        ),
        ("a.csv", "question,Question,context,answer\n", "two columns are named 'Question'"),
        ("a.csv", "question,context,answer\n\nWho?,Ada, \n", "row 3: the answer is blank"),
        ("a.csv", "question,context,answer\nWho?,,Ada\n", "row 2: the context is blank"),
        ("a.csv", "question;context;answer\nWho?;Ada;12,5\n", "row 2: .*decimal comma"),
        ("a.csv", "question,context,answer\nWhen?,Ada,01/02/2024\n", "row 2: .*two dates"),
        ("a.csv", "question;context;answer\nWho?;Ada;['a', 'b']\n", "row 2: .*not a JSON list"),
        ("a.jsonl", '{"question": "Who?", "context": "Ada"}', "row 1: no 'answer' column"),
        ("a.csv", "question,context,answer\n", "there are no questions"),
        ("a.xlsx", "question", "not an xlsx workbook"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=f"{name}: {message}"):
        read_passages(tmp_path / name)


@pytest.mark.parametrize(
    ("cell", "kind", "spellings"),
    [
        (0, "number", [("0",)]),
        (0.1 + 0.2, "number", [("0.3",)]),
        (" -$1,234.50", "number", [("-1234.50",)]),
        ("1\u202f234", "number", [("1234",)]),
        ("12.5%", "number", [("12.5",)]),
        ("2020-05-03", "date", [("3 May 2020",), ("2020-05-03",)]),
        ("June 4, 2021", "date", [("June 4, 2021",), ("4 June 2021",)]),
        ("May 2020", "date", [("May 2020",)]),
        ("Ash, Elm & Co", "span", [("Ash, Elm & Co",)]),
        ("[sic] so", "span", [("[sic] so",)]),
        ('["ash", "elm"]', "spans", [("ash", "elm")]),
        (["ash"], "span", [("ash",)]),
        ("$1.2 million", "number", [("1200000",), ("$1.2 million",)]),
        ("(1,200)", "number", [("-1200",), ("(1,200)",)]),
        ("Route 66", "span", [("Route 66",)]),
        ("2:30 pm", "time", [("2:30 PM",), ("2:30 pm",), ("14:30",), ("14:30:00",), ("2:30:00 PM",)]),
        ("[]", "none", [()]),
    ],
)
def test_an_answers_type_is_inferred(cell, kind, spellings):
    assert parse_answer(cell, "It opened on June 4, 2021.") == tuple(Answer(s, kind) for s in spellings)
