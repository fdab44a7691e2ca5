import itertools
import math

import pytest
import torch

from modeling_ernie.net_heads import MASKED
from modeling_ernie.net_sets import exceeds, pick_probs, size_log_probs
from modeling_ernie.program_choices import PICKS
from modeling_ernie.text_features import Feature

LOGITS = [0.3, -1.2, 2.0, MASKED, 0.0, -0.4, 4.0]
KEYS = {"number": [5, 0, 3, 9, 5, 7, 0], "date": [0, 7, 0, 0, 3, 5, 3], "word": [1, 2, 3, 4, 5, 6, 7]}


def every_set():
    chances = torch.tensor(LOGITS).sigmoid().tolist()
    for inside in itertools.product((False, True), repeat=len(LOGITS)):
        chance = math.prod(p if chosen else 1 - p for p, chosen in zip(chances, inside, strict=True))
        yield chance, [token for token, chosen in enumerate(inside) if chosen]


def test_sizes_match_enumeration():
    expected = [0.0] * 9
    for chance, members in every_set():
        expected[len(members)] += chance
    assert size_log_probs(torch.tensor(LOGITS), 8).exp().tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", PICKS)
def test_picks_match_enumeration(name):
    pick, expected = PICKS[name], [0.0] * len(LOGITS)
    keys = KEYS[pick.kind]
    for chance, members in every_set():
        ranked = sorted(filter(keys.__getitem__, members), key=keys.__getitem__, reverse=pick.descending)
        if len(ranked) > pick.rank:
            expected[ranked[pick.rank]] += chance
    tokens = torch.zeros(1, len(LOGITS), len(Feature), dtype=torch.long)
    tokens[0, :, Feature.VALUE_ORDER] = torch.tensor(KEYS["number"])
    tokens[0, :, Feature.DATE_ORDER] = torch.tensor(KEYS["date"])
    found = pick_probs(torch.tensor([LOGITS]), tokens)[0, list(PICKS).index(name)]
    assert found.tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("order", KEYS)
def test_exceeds_matches_enumeration(order):
    keys = KEYS[order]
    first, second = torch.randn(2, 1, len(keys), generator=torch.Generator().manual_seed(0)).softmax(-1)
    pairs = itertools.product(range(len(keys)), repeat=2)
    expected = sum(first[0, a] * second[0, b] for a, b in pairs if keys[a] > keys[b] > 0)
    torch.testing.assert_close(exceeds(first, second, torch.tensor([keys]))[0], expected)


@pytest.mark.parametrize("logit", [MASKED, -50.0, 50.0])
def test_certain_sets_keep_finite_gradients(logit):
    logits = torch.full((1, 400), logit, requires_grad=True)
    tokens = torch.ones(1, 400, len(Feature), dtype=torch.long)
    total = size_log_probs(logits, 20).sum() + pick_probs(logits, tokens).sum()
    total.backward()
    assert total.isfinite()
    assert logits.grad.isfinite().all()
