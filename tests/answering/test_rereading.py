"""The second look's inputs and findings, each against a plain token-by-token reading."""

import itertools
import math
import random
from collections import Counter

import pytest
import torch
from tiny import make_tokenizer

from modeling_ernie.rereading import PairScores, Rereading, make_pair
from modeling_ernie.text_excerpts import CutPassage, read_words
from modeling_ernie.text_layout import read_layout

BACKEND = make_tokenizer().backend_tokenizer
TABLE = "| party | seats |\n|---|---|\n| green party | 12 |\n| Labor | 7 |"
TEXT = f"# Seats\n\nThe green party won. {'The party had the farm and ' * 9}seats. Labor lost.\n\n{TABLE}"


def allowed_spans(passage, tokens):
    words = passage.words
    for first, last in itertools.combinations_with_replacement(tokens, 2):
        inside = range(first, last + 1)
        homes = {(passage.piece_at(token).block.index, passage.cells[token]) for token in inside}
        is_bar = passage.piece_at(first).block.kind == "row" and passage.cells[first] is None
        is_whole = words.starts_word[first] and words.ends_word(last) and set(inside) <= set(tokens)
        if is_whole and len(homes) == 1 and len(inside) <= 40 and not is_bar:
            yield first, last


@pytest.mark.parametrize("share_shown", [1.0, 0.9, 0.5])
def test_spans_and_overlaps_are_those_of_a_plain_search(share_shown):
    passage, rng = CutPassage(BACKEND, read_layout(TEXT)), random.Random(0)
    words = passage.words
    tokens = [token for token in range(len(words.ids)) if rng.random() < share_shown]
    # Whole numbers, so that there are ties.
    starts, ends = ([-float(rng.randrange(9)) for _ in tokens] for _ in range(2))
    scores = map(torch.tensor, ([0.0, *starts], [0.0, *ends], starts, [0.0] * 4))
    rereading = Rereading(passage, tokens, PairScores(*scores))
    spans = [
        (starts[tokens.index(first)] + ends[tokens.index(last)], words.starts[first], words.ends[last])
        for first, last in allowed_spans(passage, tokens)
    ]
    spans.sort(reverse=True)
    for count in (1, 5, len(spans) + 1):
        assert rereading.best_spans(count) == spans[:count]
    assert rereading.best_log_prob == spans[0][0]

    def bag(start, end):
        shown = (token for token in words.tokens(start, end) if words.starts_word[token])
        return Counter(filter(None, (words.stems[token] for token in shown)))

    own = bag(0, 70)
    expected = sum(
        math.exp(log_prob) * 2 * (own & bag(*span)).total() / (own + bag(*span)).total()
        for log_prob, *span in spans[:20]
    )
    assert rereading.overlap(0, 70) == pytest.approx(expected)


def test_a_pair_marks_each_token():
    passage = CutPassage(BACKEND, read_layout(f"The farm won. Labor had seats.\n\n{TABLE}"))
    words, plain = passage.words, passage.layout.plain
    shown = [token for token, start in enumerate(words.starts) if not plain.startswith("had", start)]
    pair = make_pair(BACKEND, read_words(BACKEND, "the seats"), passage, shown)
    marks = {
        words.starts[token]: tuple(row[2:])
        for token, row in zip(shown, pair.rows[pair.excerpt].tolist(), strict=True)
    }
    # Match, boundary, role, column, header match and capital.
    assert marks[0] == (1, 2, 1, 0, 0, 1)
    assert marks[plain.index("Labor")] == (0, 1, 1, 0, 0, 1)
    assert marks[plain.index("seats")] == (2, 4, 1, 0, 0, 0)
    assert marks[plain.rindex("seats")] == (2, 3, 6, 2, 1, 0)
    assert marks[plain.index("green")] == (0, 2, 5, 1, 0, 0)
    assert marks[plain.rindex("party")] == (0, 0, 5, 1, 0, 0)
    assert pair.rows[:, 1].tolist() == [0] * 4 + [1] * (len(shown) + 1)
