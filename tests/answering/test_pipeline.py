"""The pipeline's contract, which holds whatever the weights are."""

import copy
import inspect
import itertools
import json
import pickle
import textwrap

import datasets
import pytest
import torch
from tiny import make_model, make_tokenizer
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from modeling_ernie import DropQAPipeline, ErnieDropProcessor, limits
from modeling_ernie.program_operations import DEFAULT_OPERATIONS
from modeling_ernie.text_layout import read_layout

SEATS = "Labor carried 40 seats, Reform 12."
STORY = (
    "Ana Lee's farm opened on 20 May 1990 with 1,250 people. Ben O'Neil, the \"first\" to come, left on "
    "3 June 1991 and paid $2.5 million. Ana Lee kept 14 percent, and Ben O'Neil twenty five seats."
)
QUOTING = ("span", "spans", "owner", "owners", "commonest_owner", "members", "commonest")
READING = ("number", "date", "day", "time", "year")
EXAMPLES = [
    {"question": "How many more seats did Labor win than Reform?", "context": SEATS},
    {"question": "Who came first, Ana or Ben?", "context": STORY},
    {"question": "Who won?", "context": SEATS},
    {"question": "How many days after 2 May 1990 did over 30 people come?", "context": STORY},
    {"question": "?", "context": "x"},
]
KEYS = {
    "answer",
    "spans",
    "type",
    "score",
    "start",
    "end",
    "operation",
    "explanation",
    "evidence",
    "unit",
    "display",
}


@pytest.fixture(scope="module")
def qa(tiny_model):
    return pipeline("drop-qa", model=str(tiny_model), cache_megabytes=0)


@pytest.fixture(scope="module")
def singly(qa):
    return [roughly(qa(**example)) for example in EXAMPLES]


@pytest.fixture(scope="module")
def forced():
    """Gives a pipeline whose selector always chooses the named operation, on direct or picked operands."""
    qa = pipeline("drop-qa", model=make_model(), tokenizer=make_tokenizer(), cache_megabytes=0)

    @torch.no_grad()
    def force(operation, direct=True):
        qa.model.heads.pick.bias[0] = 30 if direct else -30
        qa.model.heads.selector.bias.zero_()[DEFAULT_OPERATIONS.index(operation)] = 30
        return qa

    return force


def roughly(result):
    if isinstance(result, list):
        return [roughly(item) for item in result]
    return result | {"score": pytest.approx(result["score"], rel=1e-3)}


def assert_well_formed(result, question, context):
    texts = {"question": question, "context": context}
    assert set(result) == KEYS
    assert json.loads(json.dumps(result)) == result
    assert result["type"] in ("span", "spans", "number", "date", "time", "boolean", "none")
    assert min(len(result["spans"]), 2) == {"none": 0, "spans": 2}.get(result["type"], 1)
    assert result["answer"] == ", ".join(result["spans"])
    assert 0 <= result["score"] <= 1
    assert result["operation"] in DEFAULT_OPERATIONS
    assert result["explanation"]
    for item in result["evidence"]:
        assert texts[item["source"]][item["start"] : item["end"]] == item["text"] != ""
    if result["type"] == "span" and result["operation"] in QUOTING:
        without_markup = read_layout(context).plain
        assert without_markup[result["start"] : result["end"]].split() == result["answer"].split()
    elif result["operation"] in READING and result["start"] is not None:
        assert context[result["start"] : result["end"]].strip()
    else:
        assert result["start"] is result["end"] is None
    assert bool(result["display"]) == bool(result["spans"])


def test_one_question_gives_one_result(qa, singly):
    example = EXAMPLES[0]
    assert isinstance(qa, DropQAPipeline)
    assert qa(example) == qa(example["question"], example["context"]) == singly[0]
    assert qa(example | {"id": 7}) == singly[0]


def test_several_questions_give_a_list_in_their_order(qa, singly):
    columns = {field: [example[field] for example in EXAMPLES] for field in ("question", "context")}
    assert qa(EXAMPLES) == singly
    assert qa(tuple(EXAMPLES)) == singly
    assert qa(**columns) == singly
    assert qa(datasets.Dataset.from_dict(columns)) == singly
    assert qa(question=columns["question"][:3:2], context=SEATS) == singly[:3:2]
    assert qa(question="Who won?", context=[SEATS, SEATS]) == [singly[2]] * 2


def test_nesting_depends_only_on_the_arguments(qa, singly):
    assert qa([]) == qa([], top_k=3) == qa(question=[], context=SEATS) == list(qa(iter([]))) == []
    assert qa(EXAMPLES[:1]) == singly[:1]
    assert qa(EXAMPLES[0], top_k=1) == singly[0]
    assert qa(EXAMPLES[0], top_k=2)[0] == singly[0]
    assert qa(EXAMPLES[:1], top_k=2)[0][0] == singly[0]
    assert [answer["type"] for answer in qa(EXAMPLES[0], top_k=2, min_score=1)] == ["none"]


def test_a_generator_is_streamed(qa, singly, monkeypatch):
    monkeypatch.setattr("modeling_ernie.pipeline_drop_qa._STREAM_CHUNK", 3)
    endless = qa(itertools.cycle(EXAMPLES))
    assert inspect.isgenerator(endless)
    assert list(itertools.islice(endless, 7)) == singly + singly[:2]
    assert list(qa(question=iter(["Who won?"]), context=SEATS)) == [singly[2]]
    with pytest.raises(ValueError, match="Input 5: the context is missing"):
        list(qa(iter([*EXAMPLES, {"question": "Who?"}])))


@pytest.mark.parametrize("read_once", [True, False])
def test_answers_and_scores_do_not_depend_on_the_batch(read_once):
    model = make_model(read_once=read_once, operations=["none", "span", "number", "difference"])
    qa = pipeline("drop-qa", model=model, tokenizer=make_tokenizer(), cache_megabytes=0, top_k=2)
    examples = [*EXAMPLES, {"question": "Who left?", "context": f"{STORY} " * 4}]
    expected = [roughly(qa(example)) for example in examples]
    assert qa(examples) == expected
    assert qa(examples, batch_size=2) == expected
    assert qa(examples[::-1]) == expected[::-1]


def test_top_k_gives_distinct_answers_best_first(qa, singly):
    for example, best in zip(EXAMPLES[:1], singly, strict=False):
        answers = qa(example, top_k=5)
        scores = [answer["score"] for answer in answers]
        assert answers[0] == best
        assert len({answer["answer"].lower() for answer in answers}) == len(answers) == 5
        assert scores == sorted(scores, reverse=True)


def test_min_score_withholds_weaker_answers(qa):
    answers = qa(EXAMPLES[0], top_k=5)
    assert qa(EXAMPLES[0], top_k=5, min_score=answers[1]["score"]) == answers[:2]
    withheld = qa(EXAMPLES[0], min_score=1)
    assert_well_formed(withheld, **EXAMPLES[0])
    assert (withheld["type"], withheld["evidence"]) == ("none", [])
    assert "below min_score" in withheld["explanation"]


def test_a_call_overrides_the_pipelines_options_once(tiny_model, singly):
    qa = pipeline("drop-qa", model=str(tiny_model), top_k=3)
    assert qa(EXAMPLES[0], top_k=1) == singly[0]
    assert len(qa(EXAMPLES[0])) == 3


@pytest.mark.parametrize(
    ("operation", "direct"),
    [(name, True) for name in DEFAULT_OPERATIONS] + [(name, False) for name in ("number", "date", "owner")],
)
def test_every_operation_gives_well_formed_results_on_awkward_text(forced, operation, direct):
    awkward = [
        {
            "question": "Was it 😀 Ana  or\nBén?",
            "context": f"  İstanbul 😀 北京 e\u0301\u200b [SEP]\r\n{STORY}",
        },
        {
            "question": "Over 3 kg in g?",
            "context": "# A\n\nx,kg,y\nAna,4,\nBen,2,09:15\n\n- one\n- **two**\nk: v",
        },
        {"question": "Who or what?", "context": "No figures here"},
        {"question": "0 or 0?", "context": "0"},
        {"question": "?", "context": "..."},
    ]
    # Where an operation is impossible, random weights search at length, so few meet the texts without values.
    awkward = awkward if operation in ("span", "sum", "count") else awkward[:2]
    for example, answer in zip(awkward, forced(operation, direct)(awkward), strict=True):
        assert_well_formed(answer, **example)


@pytest.mark.parametrize("field", ["question", "context"])
@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (None, "is missing"),
        ("", "is blank"),
        (" \n\u00a0", "is blank"),
        ("\u200b", "is blank"),
        (12, "must be a string, not int"),
        (b"text", "must be a string, not bytes"),
        ("half a pair \ud83d", ""),
    ],
    ids=ascii,
)
def test_bad_text_is_refused_by_field_and_index(qa, field, value, cause):
    with pytest.raises(limits.InputError, match=f"Input 2: .*the {field}.*{cause}") as refusal:
        qa([*EXAMPLES[:2], EXAMPLES[0] | {field: value}])
    assert refusal.value.index == 2


def test_a_very_long_number_refuses_nothing(forced):
    assert forced("sum")(question="How many?", context=f"Lot {'9' * 60} had 4 or else 5.")["answer"] == "9"


def test_an_ambiguous_date_gives_its_reason_until_day_first_settles_it(forced):
    qa, example = (
        forced("days_between"),
        {"question": "How long?", "context": "Out 05/03/2024, in 09/03/2024."},
    )
    refused = qa(example)
    assert refused["type"] == "none"
    assert "ambiguous" in refused["explanation"]
    assert [qa(example, day_first=order)["display"] for order in (True, False)] == ["4 days", "123 days"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Input 0: the question is missing"),
        ({"question": "Who?"}, "Input 0: the context is missing"),
        ({"inputs": [EXAMPLES[0], "Who?"]}, "Input 1: expected a dict"),
        ({"inputs": 3}, "Expected a dict"),
        ({"inputs": EXAMPLES[0], "question": "Who?"}, "not both"),
        ({"question": ["Who?"] * 2, "context": [SEATS] * 3}, "2 questions but 3 contexts"),
        (EXAMPLES[0] | {"day_first": "yes"}, "day_first must be"),
        (EXAMPLES[0] | {"documents": [SEATS]}, "not both"),
        (EXAMPLES[0] | {"handle_impossible_answer": "no"}, "handle_impossible_answer must be"),
        (EXAMPLES[0] | {"max_answer_len": 0}, "max_answer_len must be"),
        (EXAMPLES[0] | {"top_k": 0}, "top_k must be"),
        (EXAMPLES[0] | {"top_k": 1.5}, "top_k must be"),
        (EXAMPLES[0] | {"batch_size": 0}, "batch_size must be"),
        (EXAMPLES[0] | {"min_score": 50}, "min_score must be"),
        (EXAMPLES[0] | {"min_score": float("nan")}, "min_score must be"),
    ],
)
def test_bad_arguments_are_refused(qa, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        qa(**arguments)


def test_an_unknown_option_is_refused(qa):
    with pytest.raises(TypeError, match="top_n"):
        qa(EXAMPLES[0], top_n=2)


def test_the_removed_pipelines_windowing_options_change_nothing(qa, tiny_model, singly):
    options = {"doc_stride": 2, "max_seq_len": 8, "max_question_len": 2, "align_to_words": False}
    assert qa(EXAMPLES, **options, num_workers=2, handle_impossible_answer=True) == singly
    assert pipeline("drop-qa", model=str(tiny_model), num_workers=2, **options)(EXAMPLES) == singly


def test_without_impossible_answers_the_best_guess_is_given(forced):
    qa = forced("none")
    assert qa(EXAMPLES[0])["type"] == qa(EXAMPLES[0], handle_impossible_answer=True)["type"] == "none"
    guesses = qa(EXAMPLES[0], handle_impossible_answer=False, top_k=3)
    assert len(guesses) == 3
    assert all(guess["answer"] for guess in guesses)
    assert qa(EXAMPLES[0], handle_impossible_answer=False)["answer"] == guesses[0]["answer"]


def test_max_answer_len_bounds_quotations_and_no_calculation(forced):
    def lengths(**options):
        answers = forced("span")(EXAMPLES[1], top_k=5, **options)
        return [len(make_tokenizer().tokenize(each["answer"])) for each in answers if each["type"] == "span"]

    longest = max(lengths())
    assert max(lengths(max_answer_len=longest)) == longest
    assert max(lengths(max_answer_len=longest - 1), default=0) < longest
    assert forced("sum")(EXAMPLES[0], max_answer_len=1)["answer"] == "52"


class MapStyle(torch.utils.data.Dataset):
    """It never raises `IndexError`, as many do not."""

    def __len__(self):
        return len(EXAMPLES)

    def __getitem__(self, index):
        return EXAMPLES[index % len(EXAMPLES)]


def test_torch_datasets_and_key_datasets_are_answered(qa, singly):
    rows = datasets.Dataset.from_list([{"pair": example} | example for example in EXAMPLES])
    assert qa(MapStyle(), num_workers=2, batch_size=2) == singly
    assert qa(KeyDataset(rows, "pair")) == singly
    assert qa(question=KeyDataset(rows, "question"), context=KeyDataset(MapStyle(), "context")) == singly
    assert qa(KeyDataset(rows, "question"), SEATS)[:3:2] == singly[:3:2]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda qa: pickle.loads(pickle.dumps(qa))])
def test_a_copy_gives_the_same_answers(duplicate):
    qa = pipeline("drop-qa", model=make_model(), tokenizer=make_tokenizer(), top_k=2)
    examples = [
        *EXAMPLES,
        {"question": "Who won?", "context": "Ana [SEP] won"},
        {"question": "Who won?", "documents": [SEATS, STORY]},
    ]
    expected, twin = roughly(qa(examples)), duplicate(qa)
    assert twin(examples) == expected
    assert twin.answerer.model is twin.model is not qa.model


@pytest.mark.parametrize(
    ("field", "unit", "piece", "limit"),
    [
        ("context", "characters", "a", limits.MAX_CONTEXT_CHARACTERS),
        ("context", "tokens", "!", limits.MAX_CONTEXT_TOKENS),
        ("question", "characters", "a", limits.MAX_QUESTION_CHARACTERS),
        ("question", "tokens", "!", limits.MAX_QUESTION_TOKENS),
    ],
)
def test_input_past_a_limit_is_refused(qa, field, unit, piece, limit):
    with pytest.raises(ValueError, match=f"the {field} has {limit + 1:,} {unit}; the limit is {limit:,}"):
        qa(EXAMPLES[0] | {field: piece * (limit + 1)})


def test_the_processor_refuses_more_numbers_than_one_reading_takes(monkeypatch):
    monkeypatch.setattr("modeling_ernie.processing_ernie_drop.MAX_CONTEXT_NUMBERS", 20)
    with pytest.raises(ValueError, match="the context has 21 numbers; the limit is 20"):
        ErnieDropProcessor(make_tokenizer()).passage("7; " * 21)


def test_the_longest_question_is_answered(qa):
    example = {"question": "who " * limits.MAX_QUESTION_TOKENS, "context": SEATS}
    assert_well_formed(qa(example), **example)


def test_operands_combine_across_a_passage_of_200_000_characters(forced):
    context = "Labor carried 40 seats. " + "The people carried the difference. " * 5800 + "Reform carried 12"
    question = "How many seats did Labor and Reform win in total?"
    result = forced("sum")(question=question, context=context)
    assert len(context) > 200_000
    assert result["answer"] == "52"
    assert {item["start"] for item in result["evidence"]} == {14, len(context) - 2}
    assert_well_formed(result, question, context)


def test_the_tokenizers_own_settings_neither_cut_a_passage_nor_obey_it():
    tokenizer = make_tokenizer.__wrapped__()
    tokenizer.backend_tokenizer.enable_truncation(8)
    inputs = ErnieDropProcessor(tokenizer)(["Who?"], ["who " * 20 + "[SEP]"])
    assert inputs["passage_lengths"].tolist() == [25]
    assert tokenizer.backend_tokenizer.truncation["max_length"] == 8


PASTED = {
    "hard wraps": lambda text: textwrap.fill(text, 40),
    "CRLF": lambda text: "\r\n".join(textwrap.wrap(text, 72)),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: text.replace("'", "’").replace('"first"', "“first”"),
    "capitals": str.upper,
}


@pytest.mark.parametrize("paste", PASTED.values(), ids=PASTED)
def test_pasted_prose_gives_the_network_the_same_input(paste):
    processor, question = ErnieDropProcessor(make_tokenizer()), "Was Ana Lee's farm there on 2 May 1990?"
    torch.testing.assert_close(processor([paste(question)], [paste(STORY)]), processor([question], [STORY]))


@pytest.mark.parametrize("paste", PASTED.values(), ids=PASTED)
@pytest.mark.parametrize("operation", ["span", "difference", "days_between"])
def test_pasted_prose_gives_the_same_answer(forced, operation, paste):
    qa, question = forced(operation), "What was Ana Lee's farm?"
    clean, pasted = qa(question=question, context=STORY), qa(question=paste(question), context=paste(STORY))
    straighten = str.maketrans("’“”", '\'""')
    assert_well_formed(pasted, paste(question), paste(STORY))
    assert pasted["answer"].translate(straighten).lower() == clean["answer"].lower()
    assert pasted["score"] == pytest.approx(clean["score"], rel=1e-3)
