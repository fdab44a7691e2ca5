"""The locator works in blocks, from running sums; these hold it to a token-by-token computation."""

import pytest
import torch
from tiny import make_model, make_tokenizer
from torch.nn import functional
from worked_examples import ELECTION

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.net_locator import _range_edges

SLOTS = 3


def plain_features(locator, matches, passage, states, slots):
    slot_bias, slot_gate = locator.from_slot(slots).chunk(2, -1)
    rows = []
    for token, edges in enumerate(zip(*_range_edges(passage), strict=True)):
        sums = [matches[..., first:stop].sum(-1).transpose(1, 2) for first, stop in zip(*edges, strict=True)]
        token_bias, token_key = locator.from_token(states[:, token, None]).chunk(2, -1)
        matched = locator.from_matches(torch.cat(sums, -1).clamp(max=12))
        features = functional.gelu(matched + token_bias + slot_bias + slot_gate * token_key)
        rows.append(features + functional.gelu(locator.mix(features)))
    return torch.stack(rows)


@pytest.mark.parametrize("with_gradients", [False, True])
@pytest.mark.parametrize(("questions", "readings"), [(1, 1), (9, 1), (9, 9), (40, 1)])
@pytest.mark.parametrize(
    "context",
    ["Ana", f"{ELECTION.context} " * 2, "# Seats\n\nparty,won\nLabor,40\nGreen,12\n"],
    ids=["short", "long", "table"],
)
def test_features_equal_the_plain_computation(context, questions, readings, with_gradients):
    locator = make_model().heads.locator
    [passage] = ErnieDropProcessor(make_tokenizer())(["Who?"], [context])["passage_tokens"]
    states, slots = torch.randn(readings, len(passage), 32), torch.randn(questions, SLOTS, 32)
    matches = torch.rand(questions, 5, SLOTS, len(passage))
    with torch.set_grad_enabled(with_gradients):
        found = locator._features(matches, slots, [*_range_edges(passage), states.transpose(0, 1)])
        expected = plain_features(locator, matches, passage, states, slots)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    if with_gradients:
        weights = [locator.from_matches.weight, locator.from_slot.weight, locator.from_token.weight]
        gradients = (torch.autograd.grad(features.mean(), weights) for features in (found, expected))
        torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)
