"""Exact probabilities about a set whose members are drawn independently, each with its own logit."""

import torch
from torch import Tensor
from torch.nn import functional

from .program_items import PICKS
from .text_features import Feature

_TINY = 1e-300
# Keeps a product of odds within float64.
_MAX_LOGIT = 14.0


def _sum_before(values: Tensor) -> Tensor:
    return functional.pad(values.cumsum(-1), (1, 0))[..., :-1]


def size_log_probs(logits: Tensor, largest: int) -> Tensor:
    """log P(the set has 0, 1, ... `largest` members), over the last dimension."""
    odds = logits.double().clamp(max=_MAX_LOGIT).exp()
    ways, totals = torch.ones_like(odds), [torch.ones_like(odds[..., 0])]
    for _ in range(largest):
        ending_here = odds * ways
        totals.append(ending_here.sum(-1))
        ways = _sum_before(ending_here)
    return ((torch.stack(totals, -1) + _TINY).log() - odds.log1p().sum(-1, keepdim=True)).float()


def sort_keys(tokens: Tensor, kind: str) -> Tensor:
    """Each token's rank by `number`, `date` or the place of its `word`; 0 where it has none."""
    if kind == "word":
        return torch.arange(1, tokens.shape[-2] + 1, device=tokens.device).expand(tokens.shape[:-1])
    return tokens[..., Feature.VALUE_ORDER if kind == "number" else Feature.DATE_ORDER]


def pick_probs(logits: Tensor, tokens: Tensor) -> Tensor:
    """P(a token is the set's largest, first, ...): [rows, picks, length] from [rows, length]."""
    odds = logits.double().clamp(max=_MAX_LOGIT).exp()
    picked = []
    for pick in PICKS.values():
        keys = sort_keys(tokens, pick.kind)
        order = keys.argsort(dim=-1, descending=pick.descending, stable=True)
        ranked = (odds * (keys > 0)).gather(-1, order)
        ways = ranked
        for _ in range(pick.rank):
            ways = ranked * _sum_before(ways)
        probability = ways * (-ranked.log1p().cumsum(-1)).exp()
        picked.append(torch.zeros_like(odds).scatter(-1, order, probability))
    return torch.stack(picked, 1).float()


def exceeds(first: Tensor, second: Tensor, keys: Tensor) -> Tensor:
    """P(the key that `first` points at is above the one that `second` does), per row."""
    by_key = second.new_zeros(len(keys), 2 * keys.shape[1] + 3).scatter_add(1, keys, second * (keys > 0))
    return (first * _sum_before(by_key).gather(1, keys)).sum(1)
