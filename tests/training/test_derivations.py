import random
from unittest import mock

import numpy as np
import pytest
import torch
from mentions import at, program, quote
from tiny import make_model, make_tokenizer
from worked_examples import ELECTION, GAME, ask, labelled_batch, pairs_of

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Passage, Question
from modeling_ernie.net_heads import ErnieDropOutput
from modeling_ernie.net_loss import KINDS, Factors, negative_log_likelihood
from modeling_ernie.program_choices import EXTENTS, SCALES, Operand, Program
from modeling_ernie.program_executor import execute
from modeling_ernie.program_operations import DEFAULT_OPERATIONS
from modeling_ernie.text_passage import Place, Text
from modeling_ernie.training.derivations import Deriver, as_rows
from modeling_ernie.training.features import build_features, make_batch
from modeling_ernie.training.span_search import find_options, find_spans
from recipe.generators.passages import generate_passage

NAMES = list(DEFAULT_OPERATIONS)
PROCESSOR = ErnieDropProcessor(make_tokenizer())
REPORT = (
    "Ana sold 41 pears, Ben sold 17 plums, Cleo sold 230 figs and Dan sold 9.5 boxes. Sales were 1.1 billion "
    "and costs 650 million. The farm opened on 20 May 1990 and closed on 3 August 1990."
)


class Search:
    def __init__(self, context, question, operations=NAMES):
        self.passage = PROCESSOR.passage(context)
        self.question = PROCESSOR.question(question.text, self.passage)
        self.names = operations
        self.found = Deriver(self.passage, operations).derive(question, self.question)

    def operations(self):
        return {self.names[derivation[0][1]] for derivation in self.found}

    def results(self):
        """Executes the derivations that name all their operands; the rest leave that to the loss."""
        programs = filter(None, map(self.program, self.found))
        return [execute(each, self.passage.text, self.question.text) for each in programs]

    def program(self, derivation):
        operands, members, spans, scale = [], [], [], ""
        for name, *arguments in derivation[1:]:
            match name:
                case "scale":
                    scale = list(SCALES)[arguments[0]]
                case "pointer":
                    operands.append(Operand((self.value(KINDS[arguments[1]], arguments[2]),)))
                case "member":
                    members.append(self.value("number", arguments[1]))
                case "span" | "tagged":
                    spans.append(self.passage.span(*arguments))
                case "question_span":
                    spans.append(self.question.span(*arguments[1:]))
                case "size" | "size_gap" | "ordered" | "sizes_ordered" | "owned_by_slot" | "tally":
                    return None
        operands += [Operand(tuple(members))] if members else []
        return Program(self.names[derivation[0][1]], tuple(operands), tuple(spans), scale=scale)

    def value(self, kind, position):
        text, token = (self.passage, position) if position >= 0 else (self.question, -1 - position)
        value = getattr(text, f"{kind}s")[token]
        return Place(text.source, value.start, value.end)


@pytest.mark.parametrize(
    ("type_", "gold", "working"),
    [
        ("number", "230", "read 230"),
        ("number", "24", "41 - 17 = 24"),
        ("number", "-24", "17 - 41 = -24"),
        ("number", "90.5", "100 - 9.5 = 90.5"),
        ("number", "288", "41 + 17 + 230 = 288"),
        ("number", "172", "230 - (41 + 17) = 172"),
        ("number", "297.5", "sum(41, 17, 230, 9.5) = 297.5"),
        ("number", "96", "mean(41, 17, 230) = 96"),
        ("number", "3910", "17 * 230 = 3910"),
        ("number", "2.41", "41 / 17 ≈ 2.41"),
        ("number", "-58.54", "100 * (17 - 41) / 41 ≈ -58.54"),
        ("number", "450", "(1100000000 - 650000000) / 1 million = 450"),
        ("number", "270", "500 - 230 = 270"),
        ("number", "75", "days between 20 May 1990 and 3 August 1990 = 75"),
        ("date", "3 August 1990", "3 August 1990"),
        ("date", "1990", "year of 20 May 1990 = 1990"),
        ("span", "Cleo", 'read "Cleo"'),
        ("span", "target", 'read "target"'),
        ("spans", "pears|figs", 'read "pears", "figs"'),
    ],
)
def test_the_right_derivation_is_found_and_all_give_the_gold(type_, gold, working):
    results = Search(REPORT, ask("What of the target of 500?", type_, *gold.split("|"))).results()
    assert working in {result.explanation for result in results}
    assert {result.spans for result in results} == {tuple(gold.split("|"))}


@pytest.mark.parametrize("seed", range(4))
def test_derivations_of_generated_answers_give_those_answers(seed):
    passage, checked = generate_passage(random.Random(seed), 8), 0
    for question in passage.questions:
        gold = question.answers[0]
        if gold.type == "number":
            results = Search(passage.context, ask(question.text, "number", *gold.spans)).results()
            assert all(result.spans == gold.spans for result in results), question.text
            checked += len(results)
    assert checked


def test_counts_comparisons_and_no_answer():
    assert {"count", "count_difference"} <= Search(REPORT, ask("How many?", "number", "4")).operations()
    assert {"larger", "smaller", "earlier", "more_items", "question_span"} <= Search(
        REPORT, ask("Who sold more, Ana or Ben?", "span", "Ana")
    ).operations()
    assert Search(REPORT, ask("Who sang?", "none")).operations() == {"none"}


@pytest.mark.parametrize(
    "question",
    [
        ask("How many?", "number", "123456.789"),
        ask("How many?", "number", "NaN"),
        ask("How many?", "number", "1e999999"),
        ask("Who?", "span", "Zoe"),
        ask("Who?", "span", "?!"),
        ask("Who?", "spans", "Ana", "Zoe"),
        Question("unlabelled", "Who?"),
    ],
)
def test_an_answer_out_of_reach_has_no_derivation(question):
    assert Search(REPORT, question).found == []


def test_only_the_models_operations_are_searched():
    search = Search(REPORT, ask("How many?", "number", "58"), ["span", "difference", "sum"])
    assert search.operations() == {"sum"}


@pytest.mark.parametrize(
    ("operation", "orders"),
    [
        ("change", ["17 41"]),
        ("difference", ["17 41", "41 17"]),
        ("a * b + c", ["17 41 230", "41 17 230"]),
        ("minus_sum", ["17 41 230", "17 230 41"]),
    ],
)
def test_a_known_program_is_derived_only_in_the_orders_that_mean_the_same(operation, orders):
    question = ask("How many?", "number", "24", program=program(REPORT, operation, *orders[0].split()))
    search = Search(REPORT, question, ["sum", operation])
    pointed = [
        [search.value("number", factor[3]) for factor in derivation if factor[0] == "direct"]
        for derivation in search.found
    ]
    assert pointed == [[at(REPORT, number) for number in order.split()] for order in orders]


def test_a_known_program_that_the_model_lacks_has_no_derivation():
    question = ask("How many more?", "number", "24", program=program(REPORT, "difference", "41", "17"))
    assert Search(REPORT, question, ["change"]).found == []


@pytest.mark.parametrize("distinct", [3, 600])
def test_a_passage_of_600_numbers_keeps_the_search_small(distinct):
    context = " ".join(f"a {3000 + number % distinct};" for number in range(600))
    context += " Labor carried 90001 seats and Reform 84000."
    passage = PROCESSOR.passage(context)
    question = ask("How many more seats did Labor win than Reform?", "number", "6001")
    with mock.patch.object(np, "argwhere", wraps=np.argwhere) as searched:
        found = Deriver(passage, NAMES).derive(question, PROCESSOR.question(question.text, passage))
    labor, reform = list(passage.numbers)[-2:]
    assert len(passage.numbers) == 602
    assert [("pointer", 0, 0, labor), ("pointer", 1, 0, reform)] in [
        [factor[:4] for factor in each[2:]] for each in found
    ]
    assert len(found) < 1000
    assert max(call.args[0].size for call in searched.call_args_list) < 100_000


def test_a_counted_line_may_be_marked_by_any_one_of_its_words():
    context = "- Ana sold pears\n- Ben sold plums and figs\n- Cleo left"

    def loss(label, *marked):
        search = Search(context, parse_question(label, Text(context)))
        logits = torch.full((1, 1, len(search.passage)), -12.0)
        logits[0, 0, [search.passage.token_at(context.index(word)) for word in marked]] = 12
        [derivation] = search.found
        rows = as_rows([[each for each in derivation if each[0].startswith(("member", "empty_set"))]])
        factors = Factors(ErnieDropOutput(operation_logits=logits, member_logits=logits), logits, logits)
        return negative_log_likelihood(factors, torch.tensor([[0, *row] for row in rows])).item()

    sellers = "Sellers? | count | Ana; Ben"
    assert loss(sellers, "Ana", "Ben") < 0.01 < loss(sellers, "Ana", "plums") < 1
    assert loss(sellers, "Ana", "Cleo") > 10 < loss(sellers, "Ana", "Ben", "plums")
    assert loss("Fruits? | count | pears; plums; figs", "pears", "Ben", "figs") > 10


def test_a_whole_column_is_taught_as_one_choice_and_a_filter_by_its_cell():
    table = "part,site,qty\nBolt,Leeds,40\nNut,Hull,25\nPin,Leeds,12\n"

    def factors(label):
        [derivation] = Search(table, parse_question(label, Text(table))).found
        return {name: arguments for name, *arguments in derivation}

    assert factors("All? | total | 40; 25; 12")["extent"] == [0, 1 << EXTENTS.index("column")]
    assert factors("Some? | total | 40; 25")["extent"] == [0, 1 << EXTENTS.index("tokens")]
    filtered = factors("Hull? | total | [qty where site = Hull]")
    assert filtered["extent"] == [0, 1 << EXTENTS.index("with")]
    assert filtered["row_filter"][1] == PROCESSOR.passage(table).token_at(table.index("Hull"))


@pytest.mark.parametrize(
    ("context", "question", "operation"),
    [
        (
            "The walk took 2 hours and the bus 35 minutes.",
            ask("How many minutes more?", "number", "85"),
            "difference",
        ),
        ("Sent 12 March 2024, due in 30 days.", ask("When?", "span", "April 11, 2024"), "after"),
        ("Dogs may come.", ask("Dogs?", "boolean", "yes"), "yes"),
    ],
)
def test_units_deadlines_and_verdicts_are_derived_from_answers(context, question, operation):
    assert operation in Search(context, question).operations()


def test_spans_are_found_as_whole_words_whatever_the_case():
    context = "The Rams beat the rams' cousins, the Ramsey-Smith team."
    passage = PROCESSOR.passage(context)

    def found(gold):
        return [quote(context, passage.span(*place)) for place in find_spans(gold, passage)]

    assert found("the Rams") == ["Rams", "rams"]
    assert found("ramsey smith") == ["Ramsey-Smith"]
    assert found("Ram") == []


@pytest.mark.parametrize(
    ("text", "gold", "winner", "options"),
    [
        ("Which came first: the siege or the truce?", "truce", 1, {0: "the siege", 1: "truce"}),
        ("Were there more Irish or Danes?", "Irish", 0, {0: "Irish"}),
        ("Were more of two or more races or Asian?", "two or more races", 0, {0: "two or more races"}),
    ],
)
def test_the_options_of_a_comparison(text, gold, winner, options):
    question = PROCESSOR.question(text, PROCESSOR.passage(REPORT))
    side, spans = find_options(gold, question)
    assert (side, {key: quote(text, question.span(*span)) for key, span in spans.items()}) == (
        winner,
        options,
    )
    assert find_options("neither", question) is None


@torch.no_grad()
def test_generated_programs_name_only_what_the_heads_can_point_at():
    model, rng = make_model(), random.Random(0)
    for _ in range(6):
        batch = labelled_batch(pairs_of(generate_passage(rng, 10)))
        # One masked factor would add about 1,000 to the mean.
        assert 0 < model(**batch).loss < 200


def test_cached_features_make_the_same_batch_and_follow_the_data(tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path)
    features = build_features([ELECTION, GAME], PROCESSOR, NAMES)
    expected = labelled_batch([(GAME.context, GAME.questions[1]), *pairs_of(ELECTION)[:3]])
    torch.testing.assert_close(make_batch(features, [(1, [1]), (0, [0, 1, 2])]), expected)
    assert build_features([ELECTION, GAME], PROCESSOR, NAMES).cache_files == features.cache_files
    edited = Passage(GAME.id, GAME.context, (ask("Who scored?", "span", "Zoe"),))
    assert build_features([ELECTION, edited], PROCESSOR, NAMES)[1]["derivations"] == [0]
    with pytest.raises(ValueError, match="Passage empty: the context is blank"):
        build_features([Passage("empty", " ", GAME.questions)], PROCESSOR, NAMES)
