"""Real servers on loopback ports of their own, with a tiny model."""

import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from huggingface_hub import InferenceClient, constants
from huggingface_hub.errors import HfHubHTTPError

from modeling_ernie.limits import InputError
from modeling_ernie.request_format import MAX_QUESTIONS
from pipelines import serve, serve_batches
from pipelines.serve import make_server
from pipelines.serve_batches import Batcher

pytest.importorskip("fastapi_offline")
serve_app = pytest.importorskip("pipelines.serve_app")

QUESTION, CONTEXT = "How many more seats did Labor win?", "Labor won 40 seats and Reform 12."
ONE = {"question": QUESTION, "context": CONTEXT}
DOCUMENTS = [{"id": "north", "text": "Labor won 40 seats."}, "Reform won 12 seats."]


@contextmanager
def serving(app, listener):
    server = make_server(app)
    found = SimpleNamespace(url=serve.address(listener), port=listener.getsockname()[1])
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield found
    finally:
        server.should_exit = True
        thread.join()


def running(app):
    return serving(app, serve.listen("127.0.0.1", 0))


@pytest.fixture(scope="module")
def server(untrained):
    with running(serve_app.create_app(untrained)) as found:
        yield found


def connect(server):
    return closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60))


def send(server, body=None, path="/", headers=None):
    with connect(server) as connection:
        content = json.dumps(body).encode() if isinstance(body, dict | list) else body
        connection.request("GET" if body is None else "POST", path, content, headers or {})
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def close_to(result):
    if isinstance(result, list):
        return [*map(close_to, result)]
    return result | {"score": pytest.approx(result["score"], abs=1e-4)}


def test_hugging_faces_client_gets_the_pipelines_answers(server, untrained, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)  # Offline, the client refuses even loopback.
    client = InferenceClient(model=server.url, token="hf_loopback")
    found, expected = client.question_answering(**ONE, doc_stride=128, align_to_words=True), untrained(ONE)
    assert (found.answer, found.start, found.end) == (expected["answer"], expected["start"], expected["end"])
    assert found.explanation == expected["explanation"]
    ranked = client.question_answering(**ONE, top_k=3)
    assert [each.answer for each in ranked] == [each["answer"] for each in untrained(ONE, top_k=3)]
    with pytest.raises(HfHubHTTPError, match="the context is blank"):
        client.question_answering(QUESTION, " ")


def test_every_shape_of_request_keeps_its_order(server, untrained):
    rows = [{"question": f"Who won {n}?", "context": f"Labor won {n % 3} seats."} for n in range(40)]
    from_documents = untrained(question=[QUESTION, "Who won?"], documents=DOCUMENTS)
    for body, expected in [
        (ONE, untrained(ONE)),
        ({"inputs": [ONE], "options": {"wait_for_model": True}}, untrained([ONE])),
        ({"inputs": []}, []),
        ({"inputs": rows}, untrained(rows)),
        ({"inputs": ONE | {"question": [QUESTION, "Who?"]}}, untrained([QUESTION, "Who?"], CONTEXT)),
        ({"inputs": ONE, "parameters": {"min_score": 1, "top_k": None}}, untrained(ONE, min_score=1)),
        ({"inputs": {"question": [QUESTION, "Who won?"], "documents": DOCUMENTS}}, from_documents),
        (
            {"inputs": [ONE, {"question": QUESTION, "documents": DOCUMENTS}, ONE]},
            [untrained(ONE), from_documents[0], untrained(ONE)],
        ),
    ]:
        assert send(server, body) == (200, close_to(expected))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff{", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        ([ONE], "must be a JSON object"),
        ({}, "the question is missing"),
        ({"inputs": QUESTION}, "the context is missing"),
        ({"inputs": [ONE, ONE | {"question": []}]}, "input 1: an input in a list takes one question"),
        ({"inputs": [ONE, 7]}, "input 1: an input must be an object"),
        ({"inputs": [ONE, ONE | {"question": " "}]}, "input 1: the question is blank"),
        ({"inputs": [ONE] * 40 + [ONE | {"question": "a " * 300}]}, "input 40: the question has 300 tokens"),
        ({"inputs": ONE | {"question": "a" * 1001}}, "the limit is 1,000"),
        ({"inputs": ONE | {"context": "\ud800"}}, "lone surrogate"),
        ({"inputs": ONE | {"context": [{}]}}, "must be a string"),
        ({"inputs": {"question": ["a", "b"], "context": ["c"]}}, "2 questions but 1 contexts"),
        ({"inputs": ONE | {"question": ["a"] * (MAX_QUESTIONS + 1)}}, "10,001 questions"),
        ({"inputs": ONE | {"documents": DOCUMENTS}}, "not both"),
        ({"inputs": {"question": QUESTION, "file": "notes.txt"}}, "unknown field 'file'"),
        ({"inputs": {"question": QUESTION, "documents": "notes.txt"}}, "documents must be a list"),
        ({"inputs": {"question": QUESTION, "documents": [{"path": "notes.txt"}]}}, "text"),
        ({"inputs": {"question": QUESTION, "documents": [{"text": "a", "id": [1]}]}}, "id"),
        ({"inputs": ONE, "top_k": 2}, "unknown field 'top_k'"),
        ({"inputs": ONE, "parameters": []}, "parameters must be an object"),
        ({"inputs": ONE, "parameters": {"num_workers": 8}}, "unknown parameter 'num_workers'"),
        ({"inputs": ONE, "parameters": {"top_k": True}}, "top_k must be a JSON integer"),
        ({"inputs": ONE, "parameters": {"top_k": 101}}, "top_k must be from 1 to 100"),
        ({"inputs": ONE, "parameters": {"min_score": float("nan")}}, "min_score must be from 0 to 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_its_cause(server, body, cause):
    status, reply = send(server, body)
    assert status == 400
    assert cause in reply["error"]


def test_an_oversized_request_is_refused_before_its_body_comes(server):
    status, reply = send(server, b"", headers={"Content-Length": str(serve_app.MAX_BODY_BYTES + 1)})
    assert (status, reply) == (413, {"error": "the request is over the limit of 64,000,000 bytes"})


@pytest.mark.parametrize(
    ("limit", "status"), [("MAX_BODY_BYTES", 413), ("MAX_OPEN_BYTES", 429), ("MAX_OPEN_REQUESTS", 429)]
)
def test_a_limit_holds_without_a_stated_length_and_leaves_no_trace(server, monkeypatch, limit, status):
    body = json.dumps(ONE).encode()
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    just_enough = 1 if limit == "MAX_OPEN_REQUESTS" else len(body)
    for value, expected in ((just_enough - 1, status), (just_enough, 200)):
        monkeypatch.setattr(serve_app, limit, value)
        assert send(server, chunked, headers={"Transfer-Encoding": "chunked"})[0] == expected


def test_a_stalled_request_is_let_go(server, monkeypatch):
    monkeypatch.setattr(serve_app, "_SECONDS_OF_SILENCE", 0.01)
    assert send(server, b"{", headers={"Content-Length": "2"})[0] == 408


def test_a_local_server_answers_only_to_loopback_names(server, untrained):
    for host, status in (("localhost:80", 200), ("[::1]:80", 200), ("ernie.example", 403)):
        assert send(server, ONE, headers={"Host": host})[0] == status
    for unparsable in ("ernie{.example", "[", "ernie.example:99999"):
        assert send(server, ONE, headers={"Host": unparsable})[0] == 403
    with running(serve_app.create_app(untrained, is_local=False)) as public:
        assert send(public, ONE, headers={"Host": "ernie.example"})[0] == 200


def test_concurrent_clients_each_get_their_own_answer(server, untrained):
    rows = [{"question": f"Who won {n}?", "context": f"Labor won {n} seats, Reform 3."} for n in range(32)]
    with ThreadPoolExecutor(32) as pool:
        replies = list(pool.map(lambda row: send(server, {"inputs": row}), rows))
    assert replies == [(200, result) for result in close_to(untrained(rows))]


def test_waiting_requests_share_a_call_and_a_bad_one_fails_alone():
    calls, is_busy, may_finish = [], threading.Event(), threading.Event()

    def qa(question, **options):
        calls.append(question)
        is_busy.set()
        may_finish.wait()
        if "bad" in question:
            raise InputError(question.index("bad"), "refused")
        return [text.upper() for text in question]

    batcher = Batcher(qa)
    batcher.submit(["first"], {})
    is_busy.wait()
    futures = {
        text: batcher.submit([text], {"top_k": 2} if text == "ranked" else {})
        for text in ("a", "ranked", "gone", "bad", "b")
    }
    futures["gone"].cancel()
    may_finish.set()
    assert [futures[text].result() for text in ("a", "b", "ranked")] == [["A"], ["B"], ["RANKED"]]
    assert futures["bad"].exception().index == 0
    assert (calls[1], calls[-1]) == (["a", "bad", "b"], ["ranked"])


def test_a_call_waits_for_the_clients_that_were_just_answered(monkeypatch):
    monkeypatch.setattr(serve_batches, "_SECONDS_OF_QUIET", 60)
    calls, is_busy, may_finish = [], threading.Event(), threading.Event()

    def qa(rows):
        calls.append(rows)
        is_busy.set()
        may_finish.wait()
        return rows

    batcher = Batcher(qa)
    batcher.submit(["Ana's first"], {})
    is_busy.wait()
    waiting = batcher.submit(["Ben's first"], {})
    may_finish.set()
    with pytest.raises(TimeoutError):
        waiting.result(0.2)
    batcher.submit(["Ana's second"], {}).result()
    assert calls == [["Ana's first"], ["Ben's first", "Ana's second"]]


def test_a_failure_of_the_model_is_a_500_and_the_server_goes_on(untrained):
    def qa(rows, **options):
        if rows and rows[0]["question"] == "Why?":
            raise MemoryError
        return untrained(rows, **options)

    with running(serve_app.create_app(qa)) as server:
        status, reply = send(server, ONE | {"question": "Why?"})
        assert status == 500
        assert "MemoryError" in reply["error"]
        assert send(server, ONE)[0] == 200


def test_the_openapi_page_works_offline_and_its_examples_are_answered(server, tab):
    assert send(server, path="/health") == (200, {"status": "ok", "documents": 0})
    content = send(server, path="/openapi.json")[1]["paths"]["/"]["post"]["requestBody"]["content"]
    assert [send(server, each["value"])[0] for each in content["application/json"]["examples"].values()] == [
        200
    ] * 3
    tab.goto(server.url)
    tab.get_by_text("Answer questions", exact=True).click()
    tab.get_by_role("button", name="Try it out").click()
    with tab.expect_response(lambda response: response.request.method == "POST") as reply:
        tab.get_by_role("button", name="Execute").click()
    assert "explanation" in reply.value.json()
    assert not tab.errors
    assert all(url.startswith((server.url, "data:")) for url in tab.requested)


def test_the_command_answers_from_its_folder_and_cites_the_files(command, tmp_path, monkeypatch):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "poll.txt").write_text(f"Zoë's poll is over.\n\n{CONTEXT}\n", "cp1252")
    (folder / "empty.txt").touch()
    replies = []

    def visit(app, listener):
        with serving(app, listener) as server:
            replies.append(send(server, path="/health")[1])
            asked = "How many seats did Labor win?"
            own = {"question": asked, "documents": [{"id": "poll.txt", "text": "Labor won 7 seats."}]}
            replies.extend(send(server, body)[1] for body in ({"inputs": asked}, {"inputs": [own, asked]}))

    monkeypatch.setattr(serve, "make_server", lambda app: SimpleNamespace(run=lambda each: visit(app, *each)))
    done = command("serve", "--port", 0, "--encoding", "cp1252", folder)
    assert done.status == 0
    assert done.out.startswith("Ernie is at http://127.0.0.1:")
    assert "empty.txt: the file is empty" in done.err
    health, alone, (from_own, from_folder) = replies
    assert health["documents"] == 1
    assert from_folder == close_to(alone)
    [cited] = alone["evidence"]
    assert (cited["text"], cited["line"]) == ("40", 3)
    assert cited["document"].endswith("poll.txt")
    assert (from_own["answer"], "line" in from_own["evidence"][0]) == ("7", False)


def test_the_command_names_what_stops_it(command, server, tmp_path, monkeypatch):
    def complaint(*arguments):
        done = command("serve", *arguments)
        assert done.status == 1
        return done.err

    assert f"cannot listen on 127.0.0.1, port {server.port}: Address already" in complaint(
        "--port", server.port
    )
    assert "the folder holds no files" in complaint("--port", 0, tmp_path)
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    assert "needs the serve extra" in complaint("--port", 0)
