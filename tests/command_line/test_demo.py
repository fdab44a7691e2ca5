from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from sample_files import SAMPLES, quoting

from pipelines import demo
from pipelines.demo_examples import EXAMPLES
from pipelines.excerpts import passage_html

MARKUP = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1"> ${window.ran = 1} {{value}}'


def test_every_text_of_an_answer_is_escaped():
    evidence = [{"source": source, "start": 0, "end": 8} for source in ("context", "question")]
    answer = {
        "display": MARKUP,
        "score": 0.5,
        "operation": "span",
        "explanation": MARKUP,
        "evidence": evidence,
    }
    html = demo.render_answer(lambda **inputs: [answer, answer], MARKUP, MARKUP)
    assert html.count("<mark>&lt;script&gt;</mark>") == 2 and "Other candidates" in html
    assert "<script" not in html and "<img" not in html


def test_a_long_table_shows_its_header_and_the_rows_that_hold_evidence():
    text = "Far away.\n\nName,Note\n" + "".join(f"Row {number},<b>{number}\n" for number in range(900))
    start = text.index("Row 700")
    html = passage_html(text, [{"source": "context", "start": start, "end": start + 3}], whole=True)
    assert "<tr><th>Name</th><th>Note</th></tr>" in html and html.count("<tr>") == 4 and "Far" not in html
    assert "<td><mark>Row</mark> 700</td><td>&lt;b&gt;700</td>" in html


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.html"])
def test_an_upload_in_another_encoding_names_no_flag(tmp_path, name, encoding):
    (tmp_path / name).write_text("Zoë won." if encoding == "cp1252" else "Ada won.", encoding)
    library, notes = demo._read_uploads((str(tmp_path / name),))
    assert library is None and f"{name}: not " in notes and "save it as UTF-8" in notes and "--" not in notes


def test_a_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setattr(demo, "find_spec", lambda name: None)
    done = command("demo")
    assert done.status == 1 and "demo extra" in done.err


@pytest.fixture(scope="module")
def served(untrained):
    pytest.importorskip("gradio")
    page = demo.launch(lambda **inputs: (quoting if "documents" in inputs else untrained)(**inputs))
    yield page
    page.close()


def test_the_demo_keeps_no_history_and_no_monitoring_page(served):
    for page in ("gradio_api/runs", "monitoring", "monitoring/summary"):
        with pytest.raises(HTTPError, match="40[34]"):
            build_opener(ProxyHandler({})).open(served.local_url + page)


def test_the_demo_in_a_browser(tab, served, untrained):
    from playwright.sync_api import expect

    assert (served.server_name, served.share, served.analytics_enabled) == ("127.0.0.1", False, False)
    tab.goto(served.local_url)
    result = tab.locator("#result")

    question, context = EXAMPLES[2]
    tab.get_by_role("button", name=question).click()
    expect(result.locator(".passage")).to_have_text(context, timeout=30_000)
    best, *others = untrained(question=question, context=context, top_k=5)
    assert result.locator(".answer").inner_text() == (best["display"] or "No answer")
    assert result.locator("tbody tr").count() == len(others)
    marked = "".join(result.locator("mark").all_inner_texts())
    assert all(item["text"] in marked for item in best["evidence"])

    tab.get_by_label("Passage").fill(f"{MARKUP} Ada won.")
    tab.get_by_role("button", name="Answer", exact=True).click()
    expect(result.locator(".passage")).to_have_text(f"{MARKUP} Ada won.", timeout=30_000)

    tab.get_by_label("Question").fill("")
    tab.get_by_label("Question").press("Enter")
    expect(result.get_by_role("alert")).to_contain_text("the question is blank", timeout=30_000)
    assert tab.evaluate("window.ran") is None and not tab.errors
    assert {urlsplit(url).hostname for url in tab.requested} <= {"127.0.0.1", None}


def test_uploads_in_a_browser(tab, served, tmp_path):
    from playwright.sync_api import expect

    (tmp_path / "notes.csv").write_text(f"Shop;Note\nPier;{MARKUP} 77\nYard;1\n")
    tab.goto(served.local_url)
    uploads = [SAMPLES / "lease.pdf", SAMPLES / "encrypted.pdf", tmp_path / "notes.csv"]
    tab.locator("input[type=file]").set_input_files(uploads)
    expect(tab.locator("#notes")).to_contain_text("Read 2 documents", timeout=30_000)
    expect(tab.locator("#notes").get_by_role("alert")).to_contain_text("encrypted.pdf: encrypted")
    expect(tab.get_by_label("Passage")).to_be_hidden()

    tab.get_by_label("Question").fill("$150 77")
    tab.get_by_label("Question").press("Enter")
    result = tab.locator("#result")
    expect(result.locator(".source")).to_have_text(
        ["lease.pdf, page 1", "notes.csv, cell B2"], timeout=30_000
    )
    assert result.locator(".grid th").all_inner_texts() == ["Period", "Charge", "Amount", "Shop", "Note"]
    assert result.locator("td:has(mark)").all_inner_texts() == ["$150", f"{MARKUP} 77"]

    question, context = EXAMPLES[2]
    tab.get_by_role("button", name=question).click()
    expect(tab.get_by_label("Passage")).to_be_visible(timeout=30_000)
    expect(result.locator(".passage")).to_have_text(context, timeout=30_000)
    assert tab.evaluate("window.ran") is None and not tab.errors
