"""Questions on many documents, and on long contexts. A scripted reader stands in for the network."""

import pickle
import random
import re
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import make_model, make_tokenizer
from transformers import pipeline

from modeling_ernie import Collection, limits, retrieval
from modeling_ernie.decoding import Candidate
from modeling_ernie.program_choices import Bound, Operand, Program, RowFilter
from modeling_ernie.program_errors import Refusal
from modeling_ernie.program_executor import execute
from modeling_ernie.program_results import Result
from modeling_ernie.retrieval_contexts import Context
from modeling_ernie.text_groups import GROUPS
from modeling_ernie.text_passage import Place, Text

TOWNS = ["Ayr", "Cove", "Dale", "Eden", "Firth", "Glen"]
WORDS = ["river", "stone", "window", "garden", "cloud", "paper", "candle", "meadow", "bridge", "lantern"]


def prose(paragraphs, seed=0):
    rng = random.Random(seed)
    return "\n\n".join(
        " ".join(f"{' '.join(rng.choices(WORDS, k=9)).capitalize()}." for _ in range(6))
        for _ in range(paragraphs)
    )


def places(pattern, text):
    return tuple(Place("context", *found.span(1)) for found in re.finditer(pattern, text.string))


def quoting(pattern):
    return lambda text: Program("span", spans=found[:1]) if (found := places(pattern, text)) else None


def calculating(operation, *patterns):
    def program(text):
        operands = tuple(Operand(places(pattern, text)[:1]) for pattern in patterns)
        return Program(operation, operands) if all(operand.items for operand in operands) else None

    return program


def gathering(operation, pattern, pick="direct"):
    return lambda text: (
        Program(operation, (Operand(found, pick),)) if (found := places(pattern, text)) else None
    )


def adding_the_column(pattern):
    def program(text):
        column = [cell for place in places(pattern, text)[:1] for cell in GROUPS["column"](text, place)]
        return Program("total", (Operand(tuple(column)),)) if column else None

    return program


@pytest.fixture(scope="module")
def qa():
    return pipeline("drop-qa", model=make_model(), tokenizer=make_tokenizer())


@pytest.fixture
def read():
    """The contexts that the scripted reader was given."""
    return []


@pytest.fixture
def scripted(qa, monkeypatch, read):
    """Gives the pipeline with a reader that is surer of "no answer" than of any answer."""

    def with_script(script, sureness=0.7):
        def answer(question, context, day_first):
            read.append(context)
            text = Text(context, day_first)
            program = script(text) or Program("none")
            try:
                result = execute(program, text, Text(question))
            except Refusal as refusal:
                result = Result((), "none", str(refusal), is_refusal=True)
                return [(Candidate(0.99, Program("none"), result, program), 0.99)]
            chance = 0.99 if result.type == "none" else sureness
            return [(Candidate(chance, program, result), chance)]

        def candidates(pairs, top_k=1, batch_size=32, first_index=0, day_first=None):
            return [answer(*pair, day_first) for pair in pairs]

        monkeypatch.setattr(qa.answerer, "candidates", candidates)
        return qa

    return with_script


def assert_cited(result, texts):
    for item in result["evidence"]:
        if item["source"] == "context":
            assert texts[item.get("document")][item["start"] : item["end"]] == item["text"] != ""


def test_an_answer_beats_no_answer_and_cites_its_document(scripted):
    documents = [
        "The mill's manager, and the mill itself, are much talked of.",
        {"text": prose(3), "id": "notes", "page": 4},
        {"text": "It is run by Ana Lee.", "id": "staff.txt"},
        "",
    ]
    result = scripted(quoting(r"run by (\w+ \w+)"))(
        question="Who is the mill's manager?", documents=documents
    )
    place = {"document": "staff.txt", "start": 13, "end": 20}
    assert result.items() >= (place | {"answer": "Ana Lee"}).items()
    assert result["evidence"] == [place | {"text": "Ana Lee", "source": "context"}]


def test_of_two_answers_the_better_match_comes_first(scripted):
    documents = ["The Ayr mill is run by Ben Cole.", "The Cove mill is run by Ana Lee.", prose(20)]
    qa, question = scripted(quoting(r"run by (\w+ \w+)")), "Who runs the Cove mill?"
    first, second = qa(question, documents=documents, top_k=2)
    assert [(each["answer"], each["document"]) for each in (first, second)] == [
        ("Ana Lee", 1),
        ("Ben Cole", 0),
    ]
    assert qa(question, documents=documents, top_k=2, min_score=first["score"]) == [first]
    withheld = qa(question, documents=documents, min_score=0.9)
    assert (withheld["type"], withheld["document"], withheld["start"]) == ("none", None, None)


def test_a_sure_answer_spares_the_weaker_places_and_an_unsure_one_does_not(scripted, read):
    documents = ["The Cove mill is run by Ana Lee.", "A mill in Cove was once run by Ben Cole.", prose(20)]
    for sureness, places_read in ((0.95, documents[:1]), (0.1, documents[:2])):
        read.clear()
        scripted(quoting(r"run by (\w+)"), sureness)("Who runs the Cove mill?", documents=documents)
        assert [context for context in read if context in documents] == places_read


def test_any_of_a_retrievers_chunks_may_answer_but_a_weak_one_may_not_guess(scripted):
    chunks = [f"The mill's manager is much talked of. {prose(2, seed)}" for seed in range(12)]
    chunks.append("It is run by Ana Lee.")
    for sureness, answer in ((0.7, "Ana Lee"), (0.1, "")):
        qa = scripted(quoting(r"run by (\w+ \w+)"), sureness)
        assert qa("Who is the mill's manager?", documents=chunks)["answer"] == answer


def test_words_side_by_side_beat_the_same_words_apart(scripted):
    documents = ["The red car and the door cost $5.", "The red door and the car cost $7."]
    qa = scripted(calculating("number", r"\$(\d+)"))
    assert qa("What was paid for the red door?", documents=documents)["answer"] == "7"


@pytest.mark.parametrize("sentences", [10, 100])
def test_a_paragraph_among_others_on_other_subjects_is_read_whole_and_alone(scripted, read, sentences):
    own = f"{'The mill grinds rye for the whole valley. ' * sentences}It is run by Ana."
    context = f"{prose(20)}\n\n{own}\n\n{prose(20, 1)}".replace(".\n\n", ". Stone paper.\n\n", 20)
    assert scripted(quoting(r"run by (\w+)"))("Who runs the mill?", context)["answer"] == "Ana"
    assert [each.strip() for each in read] == [own]


def test_a_documents_name_counts_in_the_search(scripted):
    documents = [{"id": f"{town}.txt", "text": f"Rent: ${rent}"} for town, rent in (("ayr", 5), ("cove", 7))]
    qa = scripted(calculating("number", r"\$(\d+)"))
    results = qa(question=["What is the rent in Cove?", "What is the rent in Ayr?"], documents=documents)
    assert [(result["answer"], result["document"]) for result in results] == [
        ("7", "cove.txt"),
        ("5", "ayr.txt"),
    ]


def test_operands_come_from_different_documents_each_with_its_own_scale(scripted):
    documents = [
        f"All figures are in thousands of dollars.\n\n{prose(30)}\n\nAcme had sales of $40.\n\n{prose(9, 1)}",
        prose(5, 2),
        "Borel had sales of $12,000.",
    ]
    qa = scripted(calculating("difference", r"Acme had sales of \$(\d+)", r"Borel had sales of \$([\d,]+)"))
    result = qa(question="How much greater were Acme's sales than Borel's?", documents=documents)
    assert (result["answer"], result["document"]) == ("28000", None)
    assert [item["document"] for item in result["evidence"]] == [0, 2]
    assert_cited(result, documents)


def test_a_far_date_settles_the_order_of_day_and_month_in_its_own_document_only(scripted):
    trip = "The ship left on 05/03/2024 and docked on 09/03/2024."
    qa = scripted(calculating("days_between", r"left on (\S+)", r"docked on ([\d/]+)"))
    question, telling = "How many days after it left had the ship docked?", "Printed 25/03/2024."
    assert qa(question, f"{telling}\n\n{prose(40)}\n\n{trip}")["answer"] == "4"
    documents = [trip, f"{telling} The ship left, and docked."]
    assert "ambiguous" in qa(question, documents=documents)["explanation"]
    assert qa(question, documents=documents, day_first=False)["answer"] == "123"


ROWS = [f"| R{number} | {TOWNS[number % 3]} | {number + 1} |\n" for number in range(600)]
HEADER = "| Order | Town | Crates |\n|---|---|---|\n"
CRATES, TOTAL = r"\| (\d+) \|", str(600 * 601 // 2)
TABLE = f"{prose(20)}\n\n## Orders\n\n{HEADER}{''.join(ROWS)}\n{prose(20, 1)}"
SPELLINGS = {
    "one document": [TABLE],
    "twice": [TABLE, prose(2, 3), TABLE],
    "pages": ["\fPage 2\n\n".join(HEADER + "".join(ROWS[row : row + 50]) for row in range(0, 600, 50))],
    "shuffled overlapping chunks": random.Random(0).sample(
        chunks := [TABLE[start : start + 900] for start in range(0, len(TABLE), 800)], len(chunks)
    ),
    "chunks that repeat the header": [HEADER + "".join(ROWS[row : row + 43]) for row in range(0, 600, 40)],
}


@pytest.mark.parametrize("documents", SPELLINGS.values(), ids=SPELLINGS)
def test_a_total_sees_every_row_of_a_long_table_once(scripted, documents):
    result = scripted(adding_the_column(CRATES))("How many crates went out?", documents=documents)
    assert result["answer"] == TOTAL
    assert_cited(result, documents)


def test_a_pick_sees_every_row_and_a_lookup_reads_few_under_their_header(scripted, read):
    assert (
        scripted(gathering("number", CRATES, "largest"))("What were the most crates?", TABLE)["answer"]
        == "600"
    )
    read.clear()
    result = scripted(calculating("number", r"R417 \| \w+ \| (\d+)"))(
        "How many crates had order R417?", TABLE
    )
    assert TABLE[result["start"] : result["end"]] == result["answer"] == "418"
    assert "document" not in result
    assert f"## Orders\n\n{HEADER}" in read[0]
    assert sum(map(len, read)) < len(TABLE) / 3


def test_a_limit_that_the_first_rows_fail_is_tried_on_the_rest(scripted):
    question = "Which orders had over 598.5 crates?"
    limit = Place("question", *re.search(r"598\.5", question).span())

    def passing(text):
        orders = Operand(places(r"(R\d+)", text), rows=RowFilter("passing", places(CRATES, text)[0]))
        return Program("members", (orders,), bounds=(Bound(">", limit),))

    assert scripted(passing)(question, TABLE)["answer"] == "R598, R599"


def test_a_table_too_long_to_read_gives_the_reason_and_no_partial_total(scripted, monkeypatch):
    monkeypatch.setattr("modeling_ernie.processing_ernie_drop.MAX_CONTEXT_NUMBERS", 300)
    monkeypatch.setattr("modeling_ernie.retrieval_answering.MAX_CONTEXT_NUMBERS", 300)
    result = scripted(adding_the_column(CRATES))("How many crates?", TABLE, handle_impossible_answer=False)
    assert result["type"] == "none"
    assert re.search("needs a whole table.*numbers; the limit is 300", result["explanation"])


CHANGELOG = "# Changelog\n\n" + "".join(
    f"## 1.{minor}.0\n\n### Added\n\n- A {WORDS[minor % 10]} view\n\n### Fixed\n\n"
    f"- {'Fixed a crash' if minor % 40 == 0 else 'Mended it'} in the {WORDS[minor % 7]}\n- Mended a typo\n\n"
    for minor in range(150)
)


@pytest.mark.parametrize(
    ("question", "pattern", "count"),
    [
        ("How many releases are there?", r"## (1\.\d+\.0)", 150),
        ("How many crashes were fixed?", r"a (crash)", 4),
        ("How many repairs were made since 1.70.0?", r"- (Fixed|Mended)", 300),
    ],
)
def test_a_count_sees_every_member_in_a_long_changelog(scripted, question, pattern, count):
    result = scripted(gathering("count", pattern))(question, CHANGELOG)
    assert result["answer"] == str(count)
    assert_cited(result, {None: CHANGELOG})


def test_a_count_within_a_named_version_reads_little_else(scripted, read):
    def script(text):
        section = re.search(r"## 1\.70\.0\n.*?(?=\n## |\Z)", text.string, re.DOTALL)
        items = [
            place for place in places(r"- (\w+)", text) if section and place.start in range(*section.span())
        ]
        return Program("count", (Operand(tuple(items)),)) if items else None

    assert scripted(script)("How many changes came in 1.70.0?", CHANGELOG)["answer"] == "3"
    assert max(map(len, read)) < len(CHANGELOG) / 3


@pytest.mark.parametrize(
    ("title", "heading"), [("", "## {number}. {word}"), ("# 2024-01-05\n\n# 2024-02-05\n\n", "# {word}")]
)
def test_a_count_of_one_list_leaves_out_the_lists_of_unlike_sections(scripted, title, heading):
    sections = [
        f"{heading.format(number=number, word=word.title())}\n\n{prose(6, number)}\n\n"
        + ("- a visa\n- a second visa" if number == 5 else "- a pen")
        for number, word in enumerate(WORDS, 1)
    ]

    def counting_items(text):
        items = places(r"- a (\w+)", text)
        return Program("count", (Operand(items),)) if "visa" in text.string else None

    assert scripted(counting_items)("How many visas?", title + "\n\n".join(sections))["answer"] == "2"


def test_a_count_gathers_members_scattered_through_prose_and_documents(scripted):
    texts = [f"{prose(4, seed)}\n\nA parcel was lost on route {seed}." for seed in range(12)]
    qa, question = scripted(gathering("count", r"(parcel) was lost")), "How many parcels were lost?"
    assert qa(question, documents=texts)["answer"] == qa(question, "\n\n".join(texts))["answer"] == "12"


def test_a_count_keeps_to_the_places_that_have_the_questions_names(scripted):
    reports = [f"{town} had a bad week. A parcel was lost. Then a parcel was lost again." for town in TOWNS]
    context = "\n\n".join(f"{report}\n\n{prose(14)}" for report in reports)
    result = scripted(gathering("count", r"(parcel) was lost"))("How many parcels did Cove lose?", context)
    assert result["answer"] == "2"


def test_like_lines_of_different_documents_both_count(scripted):
    documents = [f"Invoice {number}\n\nShipping and handling: $40" for number in (1, 2, 3)]
    qa = scripted(gathering("total", r"\$(\d+)"))
    assert qa("What was the total for shipping?", documents=documents)["answer"] == "120"


@pytest.mark.parametrize(
    "documents",
    [
        ["The amount due is $40", "The amount due is $400"],
        ["Ayr. The amount due is $40", "The amount due is $400 in Cove."],
        [
            "Hill and Sons Ltd\nDue: $400",
            "Hill and Sons Ltd\nDue: $40\nHill and Sons Ltd",
            "Hill and Sons Ltd\nHi",
        ],
    ],
)
def test_documents_that_only_look_alike_are_kept_apart(documents):
    assert [source.text for source in Collection(documents).sources] == documents


def test_a_short_context_is_read_whole_and_one_short_document_likewise(qa):
    context = f"{prose(3)}\n\nLabor won 40 seats, Reform 12."
    with mock.patch.object(retrieval, "cut") as cut:
        alone = qa("Who won?", context)
    cut.assert_not_called()
    cited = qa("Who won?", documents=[context])
    assert {key: cited[key] for key in ("answer", "start", "end", "score")}.items() <= alone.items()


def test_documents_are_indexed_once_and_again_when_they_change(scripted):
    qa, documents = scripted(quoting(r"by (\w+)")), [{"text": "Sung by Ana."}, "A quiet day."]
    with mock.patch.object(retrieval, "Index", wraps=retrieval.Index) as index:
        for given_as in (documents, list(documents), iter(documents), Collection(documents)):
            assert qa(question=["Who sung?"] * 2, documents=given_as)[1]["answer"] == "Ana"
        assert index.call_count == 2
    documents[0]["text"] = "Sung by Ben."
    assert qa("Who sung?", documents=documents)["answer"] == "Ben"


def test_the_network_gives_sound_results_whatever_else_is_asked(qa):
    documents = ["Labor won 40 seats.\r\n\r\n- 😀 one\r\n- two", "x,kg\nAna,4\nBen,2", "-----"]
    collection = pickle.loads(pickle.dumps(Collection(documents)))
    questions = ["How many kg has Ana, and seats Labor?", "?"]
    mixed = [{"question": question, "documents": collection} for question in questions]
    results = qa([{"question": "Who?", "context": "Ana"}, *mixed], top_k=2)[1:]
    for question, answers in zip(questions, results, strict=True):
        assert qa(question, documents=collection)["answer"] == answers[0]["answer"]
        assert [each["score"] for each in answers] == sorted(
            (each["score"] for each in answers), reverse=True
        )
        for answer in answers:
            assert_cited(answer, documents)
            assert (answer["document"] is None) == (answer["start"] is None)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ("one text", "must be a list of strings or dicts, not str"),
        (pd.DataFrame({"text": ["a"]}), "must be a list of strings or dicts, not DataFrame"),
        ([], "there are no documents"),
        ([" ", "\u200b"], "all blank"),
        (["a", 3], "document 1 must be a string or a dict"),
        ([{"content": "a"}], "document 0 has no text"),
        ([{"text": b"a"}], "must be a string, not bytes"),
        (["\ud83d"], "lone surrogate"),
        ([{"text": "a", "id": 1.5}], "id of document 0 must be a string or an integer"),
        ([{"text": "a", "id": "x"}, {"text": "b", "id": "x"}], "document 1 has the id 'x'"),
        (["a" * 1_000_000] * 51, f"characters or more; the limit is {limits.MAX_COLLECTION_CHARACTERS:,}"),
        (["a\n" * 1_000_001] * 2, f"lines or more; the limit is {limits.MAX_COLLECTION_LINES:,}"),
        (iter(lambda: "a", None), f"documents or more; the limit is {limits.MAX_DOCUMENTS:,}"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_bad_documents_are_refused_before_any_is_read(qa, documents, cause):
    with mock.patch.object(retrieval, "cut") as cut, pytest.raises(ValueError, match=cause):
        qa(question="Who?", documents=documents)
    cut.assert_not_called()


def test_a_bad_question_is_refused_by_its_own_index(qa):
    with pytest.raises(limits.InputError, match="Input 2: the question has 300 tokens"):
        qa(question=["Who won?", "Who won?", "!" * 300], documents=["Ana won.", "Ben won."])


LINES = ["# Title", "", "", "a,b", "1,2", "- item one", "Key: 4", "\f", "---", "A sentence goes here. " * 12]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(LINES), max_size=30), st.integers(20, 200), st.integers(0, 19), st.randoms())
def test_any_word_of_any_context_is_traced_to_a_document_that_has_it(lines, size, step, rng):
    text = "\n".join(["Start", *lines])
    documents = [text[start : start + size] for start in range(0, len(text), size - step)][:40]
    collection = Collection(documents)
    context = Context(
        collection, rng.sample(range(len(collection.pieces)), (len(collection.pieces) + 1) // 2)
    )
    for word in re.finditer(r"\S+", context.text):
        parts = context.locate(Place("context", *word.span()))
        assert "".join(documents[document][start:end] for document, start, end in parts) == word[0]
