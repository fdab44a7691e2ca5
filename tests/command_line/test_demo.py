from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from pipelines import demo
from pipelines.demo_examples import EXAMPLES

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


def test_a_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setattr(demo, "find_spec", lambda name: None)
    done = command("demo")
    assert done.status == 1 and "demo extra" in done.err


@pytest.fixture(scope="module")
def served(untrained):
    pytest.importorskip("gradio")
    page = demo.launch(untrained)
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
