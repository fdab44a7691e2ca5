"""Decoding, from scores that are written by the test instead of a network."""

import numpy as np
import pytest
import torch
from mentions import at, quote
from tiny import make_model, make_tokenizer

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.answering import calibrated, rank_scores
from modeling_ernie.decoding import Decoder
from modeling_ernie.decoding_beam import likeliest_first
from modeling_ernie.program_choices import EXTENTS, PICK_NAMES, SCALES
from modeling_ernie.program_items import RELATIONS
from modeling_ernie.program_operations import DEFAULT_OPERATIONS

SURE = 20.0
GOALS = "Ana kicked 45 yards, Ben 30 yards, Cleo 0 yards and Dan 15 yards."


class Script:
    """Scores that choose nothing until told to."""

    def __init__(self, model, context, question, **operations):
        processor = ErnieDropProcessor(make_tokenizer())
        self.passage = processor.passage(context)
        self.question = processor.question(question, self.passage)
        with torch.no_grad():
            shapes = model(**processor([question], [context]))
        self.scores = {name: np.full(rows.shape[1:], -SURE, np.float32) for name, rows in shapes.items()}
        for name in ("pick_logits", "scale_logits", "extent_logits"):
            self.scores[name][..., 0] = 0
        for name in ("role_weights", "pair_logits"):
            self.scores[name][:] = 0
        for name, chance in operations.items():
            self.scores["operation_logits"][DEFAULT_OPERATIONS.index(name)] = np.log(chance)

    def mark(self, head, row, *items, logit=SURE):
        text = self.question if head.startswith(("question", "bound")) else self.passage
        for item in items:
            self.scores[f"{head}_logits"][row, text.token_at(at(text.text.string, item).start)] = logit
        return self

    def decode(self, count=1):
        return Decoder(self.scores, DEFAULT_OPERATIONS, self.passage, self.question).best(count)

    def best(self):
        return self.decode()[0].result


@pytest.fixture(scope="module")
def script():
    model = make_model()
    return lambda context=GOALS, question="How many?", **chances: Script(model, context, question, **chances)


def test_programs_with_one_answer_pool_their_probability(script):
    scores = script(sum=0.4, difference=0.3, percent_of=0.3, none=1e-9)
    scores.mark("pointer", 0, "45").mark("pointer", 1, "0")
    best, other = scores.decode(2)
    assert (best.result.spans, best.program.operation, other.result.spans) == (("45",), "sum", ("0",))
    assert (best.probability, other.probability) == pytest.approx((0.7, 0.3))


@pytest.mark.parametrize(("question", "chance"), [("How many more?", 1.0), ("How many more than 3?", 0.2)])
def test_an_operation_with_too_few_values_yields_its_probability(script, question, chance):
    scores = script("Ana kicked 45 yards, Ben 30 yards.", question, sum_minus=0.8, difference=0.2)
    found = scores.mark("pointer", 0, "45").mark("pointer", 1, "30").decode(9)
    [difference] = (each for each in found if each.program.operation == "difference")
    assert difference.probability == pytest.approx(chance, abs=1e-3)


def test_a_product_whose_units_make_sense_overtakes_a_likelier_one(script):
    scores = script("Rooms are $90 a night. We stay 3 nights, with 20 kg of luggage.", product=1)
    scores.mark("pointer", 0, "90").mark("pointer", 1, "3").mark("pointer", 1, "20", logit=SURE + 1)
    best, other = scores.decode(2)
    assert (best.result.spans, other.result.spans) == (("270",), ("1800",))
    assert best.probability + other.probability == pytest.approx(1)


def test_a_doubtful_sign_costs_nothing_where_the_network_is_sure(script):
    [best] = script(count=1).mark("member", 0, "Ana").decode()
    assert (best.result.spans, best.probability) == (("1",), pytest.approx(1))


@pytest.mark.parametrize(
    ("context", "openings", "items"),
    [
        ("It needs sphinx-tabs and docutils.", ["sphinx", "docutils"], ("sphinx-tabs", "docutils")),
        ("It needs sphinx-tabs and docutils.", ["sphinx", "tabs"], ("sphinx-tabs",)),
        ("We pay title fees, legal costs.", ["title", "fees", "costs"], ("title fees", "costs")),
        ("Tags: red green blue", ["red", "green", "blue"], ("red", "green", "blue")),
        ("Ask Ana & Ben, or Cleo.", ["Ana", ",", "Cleo"], ("Ana", "Cleo")),
        ("Open 2019-2021.", ["2019", "2021"], ("2019", "2021")),
    ],
)
def test_a_lists_items_are_whole(script, context, openings, items):
    scores = script(context, spans=1)
    scores.scores["tag_logits"][0] = 0
    for word in openings:
        scores.scores["tag_logits"][1, scores.passage.token_at(context.index(word))] = SURE
    assert scores.best().spans == items


def test_division_by_zero_gives_way_to_the_next_program(script):
    scores = script(ratio=0.9, sum=0.1).mark("pointer", 0, "45").mark("pointer", 1, "0")
    assert scores.best().explanation == "45 + 0 = 45"


@pytest.mark.parametrize(("chance", "type_"), [(0.6, "none"), (0.45, "number")])
def test_no_answer_must_be_likelier_than_not(script, chance, type_):
    scores = script(none=chance, number=(1 - chance) / 2, complement=(1 - chance) / 2)
    assert scores.mark("pointer", 0, "45").best().type == type_


def test_the_best_answer_does_not_depend_on_how_many_are_asked_for(script):
    # The only likely operation is impossible, so every answer comes from the wider search.
    scores = script(days_between=1, sum=1e-3)
    scores.scores["pick_logits"][:] = 0
    scores.scores["member_logits"][:] = 0
    assert scores.decode(1)[0] == scores.decode(8)[0]


def test_an_operand_is_chosen_given_the_one_before_it(script):
    scores = script("Of 900 voters, 60% chose Ana and 25% chose Ben.", difference=1)
    scores.mark("pointer", 0, "60").mark("pointer", 1, "900", "25")
    for same_unit, order in ((2, ["35", "840"]), (-2, ["840", "35"])):
        scores.scores["pair_logits"][1, 0] = same_unit
        assert [candidate.result.spans[0] for candidate in scores.decode(2)] == order


def test_unlike_units_give_no_answer_and_say_why(script):
    scores = (
        script("The ticket was $40 and the room €90.", sum=1)
        .mark("pointer", 0, "40")
        .mark("pointer", 1, "90")
    )
    assert (scores.best().type, "unlike units" in scores.best().explanation) == ("none", True)


@pytest.mark.parametrize(("logit", "display"), [(SURE, "120 minutes"), (-SURE, "2 hours")])
def test_the_network_says_whether_a_named_unit_is_wanted(script, logit, display):
    scores = script("It took 2 hours.", "How many minutes for the kg?", number=1).mark("pointer", 0, "2")
    scores.scores["unit_logits"][:] = logit
    assert scores.best().display == display


@pytest.mark.parametrize("rows", [3, 200])
def test_a_long_column_is_as_sure_as_a_short_one(script, rows):
    scores = script("name,cost\n" + "".join(f"Ana,{row + 1}\n" for row in range(rows)), total=1)
    scores.scores["member_logits"][0] = 0
    scores.scores["extent_logits"][0, EXTENTS.index("column")] = SURE
    [best] = scores.decode()
    assert (best.result.spans, best.probability) == ((str(rows * (rows + 1) // 2),), pytest.approx(1))


def test_rows_are_filtered_by_a_cells_text(script):
    scores = script("site,qty\nLeeds,40\nHull,25\nLeeds,12\n", total=1).mark("member", 0, "40")
    scores.scores["extent_logits"][0, EXTENTS.index("with")] = SURE
    assert scores.mark("filter", 0, "Leeds#2").best().spans == ("52",)


def test_a_span_does_not_run_across_cells(script):
    scores = (
        script("party,town\nLabor,Green\nReform,Field\n", span=1)
        .mark("span", 0, "Labor")
        .mark("span", 1, "Green")
    )
    assert scores.mark("span", 1, "Labor", logit=SURE - 2).best().spans == ("Labor",)


def test_the_unit_that_the_question_names_rules_out_the_others(script):
    scores = script("Sales were 1.1 billion and costs 650 million.", "How many million more?", difference=1)
    scores.scores["scale_logits"][:] = [2 * (scale == "/billion") + (scale == "/million") for scale in SCALES]
    assert scores.mark("pointer", 0, "1.1").mark("pointer", 1, "650").best().spans == ("450",)


def test_an_operand_may_come_from_the_question(script):
    scores = script(question="How far short of 50 yards was Ana?", difference=1)
    result = scores.mark("question_pointer", 0, "50").mark("pointer", 1, "45").best()
    assert result.explanation == "50 - 45 = 5"
    assert [item.source for item in result.evidence] == ["question", "context"]


def test_a_pick_from_a_set_under_a_threshold(script):
    scores = script(question="What was the longest under 40 yards?", number=1)
    scores.scores["pick_logits"][0, PICK_NAMES.index("largest")] = SURE
    scores.mark("member", 0, "45", "30", "15").mark("bound", 1 + list(RELATIONS).index("<"), "40")
    assert scores.best().spans == ("30",)


def test_a_count_has_no_ceiling_and_its_items_are_the_evidence(script):
    context = "a goal, " * 25
    result = script(context, count=1).mark("member", 0, *(f"goal#{n + 1}" for n in range(25))).best()
    assert result.spans == ("25",)
    assert [quote(context, item) for item in result.evidence] == ["goal"] * 25


@pytest.mark.parametrize(
    "context",
    [
        "Ana Lee scored, Ana Roy scored, then Ana Lee scored again.",
        "Ana Lee scored, Ana Roy scored, then Ana\r\nLee scored again.",
        "Ana\u00a0Lee scored, Ana\u00a0Roy scored, then Ana\u00a0Lee scored again.",
        "Ana Lee's goal, Ana Roy's goal, then Ana Lee’s goal again.",
        "Ana McCoy scored, Ana Roy scored, then Ana McCoy scored again.",
        "Ana Lee scored, Ana Roy scored, then Ana Lee's goal won.",
    ],
)
def test_a_name_is_counted_once_however_it_is_pasted(script, context):
    assert script(context, count=1).mark("member", 0, "Ana#1", "Ana#2", "Ana#3").best().spans == ("2",)


def test_a_name_that_signs_three_entries_counts_three_times(script):
    context = "Fixed the tap.\n\nAna Lee\n\nPainted it.\n\nAna Lee\n\nSwept up.\n\nAna Lee"
    assert script(context, count=1).mark("member", 0, "Ana#1", "Ana#2", "Ana#3").best().spans == ("3",)


def test_runners_up_divide_the_chance_that_the_best_answer_is_wrong():
    best, second, third = rank_scores([0.9, 0.05, 0.001], (0.2, 0.5, -0.3))
    assert (second, third) == pytest.approx(((1 - best) / 2, (1 - best) / 100))


def test_calibration_keeps_the_order_and_the_range():
    scores = [calibrated(probability, (0.7, 0.4, -0.2)) for probability in (0, 0.01, 0.5, 0.99, 1, 1.2)]
    assert scores == sorted(scores)
    assert 0 < scores[0] < scores[-1] < 1
    assert calibrated(0.3, (1, 1, 0)) == pytest.approx(0.3)


def test_outcomes_come_likeliest_first_and_late_choices_are_not_followed():
    shares, followed = {"a": [0.1, 0.6, 0.3], "b": [0.9, 0.1], "c": [1.0]}, []

    def follow(name):
        followed.append(name)
        return [(share, name) for share in shares[name]]

    choices = [(0.6, "a"), (0.3, "b"), (0.1, "c")]
    outcomes = likeliest_first(choices, follow)
    first = next(outcomes)
    assert followed == ["a"]
    everything = [(chance * share, name) for chance, name in choices for share in shares[name]]
    assert [first, *outcomes] == sorted(everything, reverse=True)
