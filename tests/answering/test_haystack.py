"""The reader in a real Haystack pipeline, on questions that any trained model answers."""

import pytest

haystack = pytest.importorskip("haystack")

from haystack.components.retrievers.in_memory import InMemoryBM25Retriever  # noqa: E402
from haystack.document_stores.in_memory import InMemoryDocumentStore  # noqa: E402
from haystack.utils import ComponentDevice  # noqa: E402

from modeling_ernie.integrations.haystack import ErnieReader  # noqa: E402

DOCUMENTS = [
    haystack.Document(content="The fair opened in May. Its stalls sold cheese."),
    haystack.Document(content="Labor carried 40 seats, Reform 12.", meta={"file_path": "poll.txt"}),
    haystack.Document(content="The new hall has a green roof."),
]
POLL = DOCUMENTS[1]


@pytest.fixture(scope="module")
def search():
    store = InMemoryDocumentStore()
    store.write_documents(DOCUMENTS)
    search = haystack.Pipeline()
    search.add_component("retriever", InMemoryBM25Retriever(store))
    search.add_component("reader", ErnieReader(device=ComponentDevice.from_str("cpu"), top_k=2))
    search.connect("retriever.documents", "reader.documents")
    return search


def ask(search, query, **options):
    return search.run({"retriever": {"query": query}, "reader": {"query": query, **options}})["reader"][
        "answers"
    ]


def test_telemetry_is_off():
    assert haystack.telemetry._telemetry.telemetry is None


def test_a_quoted_answer_has_its_document_and_offsets(search):
    [answer] = ask(search, "How many seats did Labor carry?", top_k=1)
    assert isinstance(answer, haystack.ExtractedAnswer)
    assert (answer.data, answer.document.id, answer.document.meta) == ("40", POLL.id, POLL.meta)
    assert POLL.content[answer.document_offset.start : answer.document_offset.end] == "40"
    assert haystack.ExtractedAnswer.from_dict(answer.to_dict()) == answer


def test_a_computed_answer_has_its_working(search):
    best, second = ask(search, "How many more seats did Labor win than Reform?")
    assert (best.data, best.document.id, best.document_offset) == ("28", POLL.id, None)
    assert best.meta["explanation"] == "40 - 12 = 28"
    assert [(item["document"], item["text"]) for item in best.meta["evidence"]] == [
        (POLL.id, "40"),
        (POLL.id, "12"),
    ]
    assert best.score >= second.score


def test_no_answer_has_no_data_and_can_be_left_out(search):
    [answer] = ask(search, "How many seats did Labor carry?", score_threshold=1.0)
    assert (answer.data, answer.document) == (None, None)
    assert ask(search, "How many seats did Labor carry?", score_threshold=1.0, no_answer=False) == []


def test_documents_without_text_and_repeats_are_passed_over(search):
    reader, query = search.get_component("reader"), "How many seats did Labor carry?"
    blank = [haystack.Document(content=None), haystack.Document(content=" ")]
    assert reader.run(query, []) == reader.run(query, blank) == {"answers": []}
    assert reader.run(query, [*blank, POLL, POLL])["answers"][0].document is POLL
    with pytest.raises(ValueError, match="top_k"):
        reader.run(query, [POLL], top_k=0)


def test_a_pipeline_is_saved_and_loaded(search):
    loaded = haystack.Pipeline.loads(search.dumps(), allowed_modules=["modeling_ernie.*"])
    assert loaded.get_component("reader").to_dict() == search.get_component("reader").to_dict()
    assert loaded.get_component("reader").device == ComponentDevice.from_str("cpu")
