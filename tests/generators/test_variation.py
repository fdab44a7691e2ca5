import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import at, program, quote

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.text_passage import Place, Text
from recipe.generators.editing import Revision, follow, recompute
from recipe.generators.football import generate_game
from recipe.generators.mixture import Amounts, Sources, mix
from recipe.generators.passages import generate_passage
from recipe.generators.variation import (
    Renamer,
    flip_comparison,
    interleave,
    resample_numbers,
    swap_options,
)

CONTEXT = (
    "On 20 May 1990, the 3rd day, Marta sold 4,500 pears. Then Bruno sold 27.5 plums and Ingrid 64 figs."
)


def ask(text, type_, *spans, program=None):
    return Question(text, text, (Answer(spans, type_),), program)


ELECTION = Passage(
    "election",
    "Labor carried 140 seats, Reform 112 and Green 61. The town opened on 20 May 1990.",
    (ask("Who won 112 seats?", "span", "Reform"), ask("When was the town opened?", "date", "20 May 1990")),
)


def comparison(text, first="Marta", second="Bruno"):
    spans = (at(text, first, "question"), at(text, second, "question"))
    return ask(text, "span", first, program=program(CONTEXT, "larger", "4,500", "27.5", spans=spans))


COMPARISON = comparison("Who sold more, Marta or Bruno?")
MARKET = Passage(
    "market",
    CONTEXT,
    (
        COMPARISON,
        ask("How many did they sell?", "number", "4527.5", program=program(CONTEXT, "sum", "4,500", "27.5")),
        ask(
            "Who sold 64?", "span", "Ingrid", program=program(CONTEXT, "span", spans=(at(CONTEXT, "Ingrid"),))
        ),
    ),
)


def assert_programs_give_the_answers(passage):
    context = Text(passage.context)
    for question in passage.questions:
        if question.program:
            assert recompute(question, context).answers == question.answers, question.text


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text("abc", min_size=1), st.none() | st.text("XYZ", min_size=1)), min_size=1))
def test_mentions_follow_their_words_through_replacements(words):
    mentions, start = [], 0
    for old, _ in words:
        mentions.append(Place("context", start, start + len(old)))
        start += len(old)
    edits = [(item.start, item.end, new) for item, (_, new) in zip(mentions, words, strict=True) if new]
    revision = Revision("".join(old for old, _ in words), edits)
    expected = [new or old for old, new in words]
    assert revision.string == "".join(expected)
    assert [quote(revision.string, revision.move(item)) for item in mentions] == expected


def test_an_insertion_at_a_mentions_edge_stays_outside_it():
    revision = Revision("a pear tree", [(2, 2, "big "), (6, 6, "wood")])
    assert revision.string == "a big pearwood tree"
    assert quote(revision.string, revision.move(Place("context", 2, 6))) == "pear"


def test_only_mentions_of_the_revised_text_move():
    moved = follow(COMPARISON, "question", Revision(COMPARISON.text, [(0, 0, "So: ")]))
    assert [quote(moved.text, span) for span in moved.program.spans] == ["Marta", "Bruno"]
    assert moved.program.operands == COMPARISON.program.operands


def test_names_change_alike_in_the_passage_questions_and_answers():
    rename = Renamer([CONTEXT, "Then and then, the Spanish met Quentin, Rosalind and Thaddeus in March."])
    assert rename.names == ["Bruno", "Ingrid", "Marta", "Quentin", "Rosalind", "Thaddeus"]
    renamed = [rename(MARKET, random.Random(seed)) for seed in range(20)]
    assert len({passage.context for passage in renamed}) > 5
    for passage in renamed:
        assert_programs_give_the_answers(passage)
        assert passage.questions[0].answers[0].spans[0] in passage.context


def test_two_people_never_get_one_name():
    rename = Renamer([CONTEXT, "then Quentin, Rosalind and Thaddeus"])
    for seed in range(20):
        context = rename(MARKET, random.Random(seed)).context
        assert sum(name in context for name in rename.names) == 3, context


def test_redrawn_numbers_spare_dates_ordinals_and_what_questions_quote():
    passage = replace(MARKET, questions=(*MARKET.questions, ask("How many?", "number", "4500")))
    redrawn = [resample_numbers(passage, random.Random(seed)) for seed in range(10)]
    assert len({each.questions[1].answers for each in redrawn}) > 5
    for each in redrawn:
        assert each.context.startswith("On 20 May 1990, the 3rd day")
        assert "00 pears" in each.context
        assert each.context.endswith("64 figs.")
        assert [question.id for question in each.questions] == [question.id for question in MARKET.questions]
        assert_programs_give_the_answers(each)


def test_an_owner_is_dropped_when_another_item_becomes_the_largest():
    context = "Marta sold 52 pears and Bruno sold 51 plums."
    best = program(context, "owner", "largest: 52; 51", spans=(at(context, "Marta"),))
    passage = Passage("close", context, (ask("Who sold most?", "span", "Marta", program=best),))
    redrawn = [resample_numbers(passage, random.Random(seed)) for seed in range(20)]
    for each in redrawn:
        marta, bruno = (number.value for number in Text(each.context).numbers)
        assert bool(each.questions) == (marta >= bruno)
    assert {len(each.questions) for each in redrawn} == {0, 1}


def test_flipping_a_comparison_flips_its_answer():
    flipped = flip_comparison(COMPARISON, Text(CONTEXT), random.Random(0))
    assert flipped.text in ("Who sold fewer, Marta or Bruno?", "Who sold less, Marta or Bruno?")
    assert (flipped.program.operation, flipped.answers[0].spans) == ("smaller", ("Bruno",))


@pytest.mark.parametrize(
    "question",
    [
        comparison("Who sold more at first, Marta or Bruno?"),
        comparison("Who led, the first seller or Bruno?", "the first seller"),
        MARKET.questions[1],
    ],
)
def test_an_unclear_comparison_is_not_flipped(question):
    assert flip_comparison(question, Text(CONTEXT), random.Random(0)) == question


KICKS = "Holt kicked 20 and 50 yards. Tate kicked 30 and 40 yards."


def flips(line):
    question = parse_question(line, Text(KICKS))
    flipped = (flip_comparison(question, Text(KICKS), random.Random(seed)) for seed in range(12))
    return {each.text: each.answers[0].spans[0] for each in flipped}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "Who had the longest kick, {Holt} or {Tate}? | larger | largest: 20; 50 | largest: 30; 40",
            {"Who had the shortest kick, Holt or Tate?": "Holt"},
        ),
        (
            "Which was longer, {Holt's longest} or {Tate's longest}? | larger | largest: 20; 50 | "
            "largest: 30; 40",
            {"Which was shorter, Holt's longest or Tate's longest?": "Tate's longest"},
        ),
        (
            "Who kicked first, {Holt} or {Tate}? | told_first | first: 20; 50 | first: 30; 40",
            {"Who kicked last, Holt or Tate?": "Tate"},
        ),
        (
            "Who led on the first kick, {Holt} or {Tate}? | larger | 20 | 30",
            {"Who led on the first kick, Holt or Tate?": "Tate"},
        ),
        (
            "Who led in kicks longer than [> 25], {Holt} or {Tate}? | more_items | 20; 50 | 30; 40",
            {"Who led in kicks longer than 25, Holt or Tate?": "Tate"},
        ),
    ],
)
def test_a_flip_turns_what_its_word_names_and_nothing_else(line, expected):
    assert flips(line) == expected


def test_row_filters_and_units_follow_an_edit():
    table = "Boat,Port,Load\nHeron,Leith,2 kg\nPuffin,Oban,5 kg\nGannet,Leith,7 kg"
    question = parse_question(
        "Leith's load in grams? | total in gram | [Load where Port = Leith]", Text(table)
    )
    context = Revision(table, [(0, 0, "The boats of the northern fleet\n\n")])
    moved = follow(
        follow(question, "context", context),
        "question",
        Revision(question.text, [(0, 0, "Tell me, what is ")]),
    )
    assert recompute(moved, Text(context.string)).answers[0].spans == ("9000",)


def test_swapping_the_options_keeps_the_answer():
    swapped = swap_options(comparison("Who sold more, old Marta or Bruno?", "old Marta"))
    assert swapped.text == "Who sold more, Bruno or old Marta?"
    assert [quote(swapped.text, operand.cue) for operand in swapped.program.operands] == [
        "Bruno",
        "old Marta",
    ]
    assert recompute(swapped, Text(CONTEXT)).answers[0].spans == ("old Marta",)


@pytest.mark.parametrize("seed", range(6))
def test_interleaved_passages_keep_every_word_and_answer(seed):
    parts = [MARKET, ELECTION, replace(MARKET, id="again")]
    joined = interleave(parts, random.Random(seed))
    assert sorted(joined.context.split()) == sorted(word for part in parts for word in part.context.split())
    assert len(joined.questions) == sum(len(part.questions) for part in parts)
    assert_programs_give_the_answers(joined)


@pytest.mark.parametrize("seed", range(4))
def test_interleaving_keeps_a_table_whole_and_drops_an_answer_that_a_caption_changes(seed):
    def passage(context, line):
        return Passage("p", context, (parse_question(line, Text(context)),))

    table = passage("All figures are in thousands.\nSite,Jan\nEast,45", "How much? | number | 45")
    prose = passage("The mill paid $70 for wool.", "What was paid? | number | 70")
    joined = interleave([table, prose], random.Random(seed))
    assert [question.answers[0].spans for question in joined.questions] == [("45000",)]
    assert_programs_give_the_answers(joined)


def mixture(seed):
    rng = random.Random(0)
    game = generate_game(rng)
    drop = [
        MARKET,
        ELECTION,
        Passage("game", game.context, ()),
        *(generate_passage(rng, 9) for _ in range(6)),
    ]
    return mix(Sources(drop, games=[game]), Amounts(drop=3, sheets=0, other=0, passages=12, games=2), seed)


def test_a_mixture_is_seeded_and_its_programs_give_its_answers():
    passages = mixture(0)
    assert passages == mixture(0) != mixture(1)
    assert any("+" in passage.id for passage in passages)
    assert any(passage.questions for passage in passages if passage.id == "game")
    for passage in passages:
        assert passage.questions
        assert_programs_give_the_answers(passage)


def test_amounts_set_how_often_a_source_is_used():
    # A DROP passage with few questions comes round 0.6 times as often.
    amounts = Amounts(drop=5, sheets=0, other=2, passages=0, games=0, vary=False)
    passages = mix(Sources([ELECTION], other=[MARKET]), amounts, 0)
    assert sorted(passage.context for passage in passages) == [ELECTION.context] * 3 + [CONTEXT] * 2


def test_only_questions_on_another_subject_become_unanswerable():
    amounts = Amounts(drop=0, sheets=0, other=20, passages=0, games=0, vary=False)
    passages = mix(Sources([], other=[MARKET, ELECTION]), amounts, 0)
    own = {source.id: {question.id for question in source.questions} for source in (MARKET, ELECTION)}
    borrowed = [
        (passage.id, question)
        for passage in passages
        for question in passage.questions
        if question.program and question.program.operation == "none"
    ]
    assert borrowed
    assert all(question.id not in own[id_] and not question.answers[0].spans for id_, question in borrowed)
