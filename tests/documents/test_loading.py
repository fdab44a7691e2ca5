import os
import shutil
import sys

import openpyxl
import pypdfium2
import pytest
from PIL import Image
from sample_files import SAMPLES

from modeling_ernie.documents import load_documents, loading, pdf


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def names(loaded):
    return [document["id"] for document in loaded.documents]


def test_a_folder_is_read_in_order_without_its_litter(tmp_path):
    write(
        tmp_path, dict.fromkeys(["b.TXT", "a/c.md", ".git/d.txt", "~$e.docx", "Thumbs.db", "LICENSE"], "Ada")
    )
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    loaded = load_documents([tmp_path, str(tmp_path / "b.TXT")], exclude=[tmp_path / "LICENSE"])
    assert (names(loaded), loaded.problems) == (["a/c.md", "b.TXT"], [])


def test_files_of_one_name_are_told_apart(tmp_path):
    write(tmp_path, {"2023/a.txt": "Ada", "2024/a.txt": "Bo", "2024/b.txt": "Cy"})
    loaded = load_documents([tmp_path / "2023", tmp_path / "2024"])
    assert names(loaded) == ["2023/a.txt", "2024/a.txt", "b.txt"]


def test_an_unknown_type_is_text_only_when_it_is_named(tmp_path):
    write(tmp_path, {"a.cfg": "port: 80"})
    assert names(load_documents(tmp_path / "a.cfg")) == ["a.cfg"]
    assert "a.cfg: unknown file type" in load_documents(tmp_path).problems[0]


def test_one_encoding_does_not_garble_the_files_in_utf_8(tmp_path):
    write(tmp_path, {"a.txt": "Zoë".encode("cp1252"), "b.txt": "Zoë"})
    assert [document["text"] for document in load_documents(tmp_path, "cp1252").documents] == ["Zoë"] * 2


def test_each_bad_file_gets_one_line_and_costs_no_other(tmp_path):
    causes = {
        "cut.docx": ((SAMPLES / "lease.docx").read_bytes()[:3000], "damaged"),
        "cut.pdf": ((SAMPLES / "lease.pdf").read_bytes()[:3000], "damaged"),
        "sheet.docx": ((SAMPLES / "sales.xlsx").read_bytes(), "docx file"),
        "locked.pdf": ((SAMPLES / "encrypted.pdf").read_bytes(), "encrypted"),
        "locked.xlsx": (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "encrypted"),
        "old.doc": ("x", "save it as .docx"),
        "photo.png": (b"\x89PNG\0", "unknown file type"),
        "empty.pdf": ("", "empty"),
        "blank.html": ("<p> </p>", "no text"),
        "rules.txt": ("-----\n", "no text"),
        "latin.txt": ("Zoë won".encode("cp1252"), "--encoding cp1252"),
        "quote.csv": ('a,b\n1,2\n"3,4\n5,6\n', "row 3: a quote is not closed"),
        "comma.csv": ("Shop,Revenue\nCafé,1,200\nMarket,310\n", "row 2 has more cells"),
        "last.csv": ("Shop,Revenue\nMarket,310\nCafé,1,200\n", "row 3 has more cells"),
        "sealed.eml": ("Content-Type: application/pkcs7-mime; name=smime.p7m\n\nMIAG", "encrypted"),
        "note.eml": ("Just words.", "no headers"),
    }
    write(tmp_path, {name: content for name, (content, _) in causes.items()} | {"good.txt": "Ada won."})
    Image.new("L", (60, 80)).save(tmp_path / "scan.pdf")
    book = openpyxl.Workbook()
    book.active.append([1, "=A1*2"])
    book.save(tmp_path / "script.xlsx")
    os.mkfifo(tmp_path / "pipe.txt")
    expected = {name: cause for name, (_, cause) in causes.items()} | {
        "scan.pdf": "scanned",
        "script.xlsx": "cell B1 has no saved value",
        "pipe.txt": "not a regular file",
        "absent.txt": "No such file",
    }
    loaded = load_documents([tmp_path, tmp_path / "absent.txt"])
    assert names(loaded) == ["good.txt"] and len(loaded.problems) == len(expected)
    for line in loaded.problems:
        name, cause = line.split(": ", 1)
        assert expected[name] in cause and "\n" not in line, line


def test_a_scanned_page_is_named_and_the_others_are_read(tmp_path):
    Image.new("L", (60, 80)).save(tmp_path / "scan.pdf")
    both = pypdfium2.PdfDocument(SAMPLES / "lease.pdf")
    both.import_pages(pypdfium2.PdfDocument(tmp_path / "scan.pdf"))
    both.save(tmp_path / "both.pdf")
    loaded = load_documents(tmp_path / "both.pdf")
    assert loaded.problems == ["both.pdf: left out page 3: scanned, with no text to read"]
    assert "90 days" in loaded.documents[0]["text"]


def test_a_missing_extra_costs_only_its_formats(tmp_path, monkeypatch):
    for name in ("lease.pdf", "sales.xlsx"):
        shutil.copy(SAMPLES / name, tmp_path)
    monkeypatch.delitem(sys.modules, pdf.__name__)
    monkeypatch.setitem(sys.modules, "pdfplumber", None)
    loaded = load_documents(tmp_path)
    assert names(loaded) == ["sales.xlsx"] and "lease.pdf: needs the documents extra" in loaded.problems[0]


def test_limits_are_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    assert load_documents(SAMPLES / "lease.pdf").problems == ["lease.pdf: has 2 pages; the limit is 1"]
    monkeypatch.setattr(loading, "MAX_FILE_BYTES", 10)
    assert "bytes; the limit is 10" in load_documents(SAMPLES / "sales.xlsx").problems[0]
    monkeypatch.setattr(loading, "MAX_COLLECTION_CHARACTERS", 10)
    write(tmp_path, {"a.txt": "Ada won.", "b.txt": "Bo lost."})
    with pytest.raises(ValueError, match="16 characters or more; the limit is 10"):
        load_documents(tmp_path)


def test_cite_takes_lists_and_leaves_the_questions_evidence_alone(tmp_path):
    write(tmp_path, {"a.txt": "Ada\nBo"})
    asked = {"source": "question", "start": 4}
    result = {"evidence": [dict(asked), {"source": "context", "document": "a.txt", "start": 4}]}
    [[cited]] = load_documents(tmp_path).cite([[result]])
    assert cited["evidence"][0] == asked and cited["evidence"][1]["location"] == "line 2"
