import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from modeling_ernie.text_excerpts import CutPassage, build_excerpt, read_words
from modeling_ernie.text_layout import read_layout

# One token a word, so that budgets are easy to follow.
BACKEND = Tokenizer(models.WordLevel({"[UNK]": 0}, "[UNK]"))
BACKEND.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
FILLER = " ".join(f"Filler line {number} says little." for number in range(100, 140))


def cut(text):
    return CutPassage(BACKEND, read_layout(text))


def spell(passage, tokens):
    return " ".join(passage.layout.plain[passage.words.starts[t] : passage.words.ends[t]] for t in tokens)


def excerpt(text, question, quotes, budget, without=()):
    passage = cut(text)
    places, hidden = ([(text.index(q), text.index(q) + len(q)) for q in some] for some in (quotes, without))
    return spell(passage, build_excerpt(passage, read_words(BACKEND, question), places, budget, hidden))


def table(rows, columns):
    lines = [["Name", *(f"Head{column}" for column in range(columns))], ["---"] * (columns + 1)]
    lines += [[f"Row{row}x", *(f"v{row}x{column}x" for column in range(columns))] for row in range(rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def test_sentences_do_not_end_at_titles_initials_or_decimals():
    passage = cut("Dr. Lee paid J. Smith 3.5 pounds. Was it enough? Yes.")
    assert [spell(passage, piece.tokens) for piece in passage.pieces] == [
        "Dr . Lee paid J . Smith 3 . 5 pounds .",
        "Was it enough ?",
        "Yes .",
    ]


def test_a_passage_that_fits_is_taken_whole():
    assert excerpt("One here. Two there.", "Who?", [], 6) == "One here . Two there ."


def test_places_win_over_shared_words_and_keep_document_order():
    text = f"Ann came first. {FILLER} The zebra ran. {FILLER} Bob came last."
    assert excerpt(text, "zebra?", ["Bob", "Ann"], 8) == "Ann came first . Bob came last ."
    assert excerpt(text, "zebra?", ["Bob", "Ann"], 4) == "Bob came last ."


def test_rare_words_win_over_common_ones():
    text = f"{FILLER} The zebras ran. {FILLER}"
    assert excerpt(text, "Which filler line has a zebra?", [], 4) == "The zebras ran ."


def test_neighbours_fill_what_is_left():
    text = f"{FILLER} Ann came. She sang. Bob left. {FILLER}"
    assert excerpt(text, "?", ["sang"], 9) == "Ann came . She sang . Bob left ."


def test_an_item_brings_its_lead_and_heading():
    items = "\n".join(f"- thing{number}x" for number in range(60))
    text = f"# Packing\n\n{FILLER}\n\nBring these:\n\n{items}"
    assert excerpt(text, "?", ["thing40x"], 5) == "Packing Bring these : thing40x"


def test_a_row_brings_its_header():
    assert excerpt(table(40, 2), "?", ["v30x1x"], 10) == "Name | Head0 | Head1 Row30x | v30x0x | v30x1x"


def test_a_wide_row_keeps_its_label_the_place_and_the_column_asked_about():
    words = excerpt(table(5, 80), "What is head7?", ["v3x60x"], 64).split()
    assert {"Row3x", "v3x60x", "Head60", "v3x7x", "Head7"} <= set(words)
    assert "v3x30x" not in words


def test_a_long_sentence_is_narrowed_round_the_place():
    text = " ".join(f"w{number}x" for number in range(300))
    assert excerpt(text, "?", ["w200x"], 5) == "w198x w199x w200x w201x w202x"


def test_a_piece_can_be_left_out():
    assert excerpt("Ann came. Bob left.", "Who left?", [], 50, without=["Bob"]) == "Ann came ."


def test_a_place_outside_the_passage_is_an_error():
    with pytest.raises(ValueError, match="3:99 is not in the passage"):
        build_excerpt(cut("Short."), read_words(BACKEND, "?"), [(3, 99)])


PARTS = ["word ", "End. ", "\n", "\n\n", "- ", "# ", "Key: ", " | ", "12 ", f"\n\n{table(3, 3)}\n\n"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=60).map("".join), st.integers(1, 60), st.randoms())
def test_an_excerpt_keeps_its_budget_and_shows_the_best_place(text, budget, rng):
    passage = cut(text)
    inside = [token for piece in passage.pieces for token in piece.tokens]
    wanted = rng.sample(inside, min(3, len(inside)))
    places = [(passage.words.starts[token], passage.words.ends[token]) for token in wanted]
    tokens = build_excerpt(passage, read_words(BACKEND, "word 12"), places, budget)
    assert len(tokens) <= budget
    assert tokens == sorted(set(tokens))
    assert set(wanted[:1]) <= set(tokens)
