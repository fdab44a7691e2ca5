"""Scores that relate two tokens: an operand to the one before it, and an item to its owner.

Training and decoding both work these out from the heads' scores, for the pairs that they need.
"""

from typing import Any

import torch
from torch import Tensor

from .program_operations import Slot
from .program_primitives import PRIMITIVES
from .text_features import Feature, Role, Stretch

# Finite, so that sums of masked scores keep their gradients defined.
MASKED = -1e4
# A slot's role is the primitive that takes it, and as which argument.
ROLES = tuple(
    f"{name} {argument}"
    for name, primitive in PRIMITIVES.items()
    for argument in range(min(2, len(primitive.takes)))
)
ROLE_SIZE = 8
NO_PREVIOUS = 1 << 24
PAIR_RELATIONS = 14
OWNER_SIZE = 32
_DISTANCE_EDGES = (-64, -32, -20, -14, -10, -7, *range(-5, 7), 8, 11, 15, 21, 33, 65)
# Tokens, then numbers, clauses and sentences, between an item and its owner.
OWNER_RELATION_SIZES = (len(_DISTANCE_EDGES) + 1, 7, 7, 5)
OWNER_LAYOUTS = len(Stretch) + 2
_ROLE_NUMBERS = {role: number for number, role in enumerate(ROLES)}
# Three powers of e, in the thousandths of `Feature.LOG_VALUE`.
_FAR_APART = 3000


def role_number(slot: Slot) -> int:
    return _ROLE_NUMBERS[f"{slot.primitive} {min(slot.argument, 1)}"]


def mask_edges(logits: Tensor, tokens: Tensor) -> Tensor:
    """Spans start and end at word edges. `logits` is [..., pairs of start and end, length]."""
    edges = torch.stack([tokens[..., Feature.STARTS_WORD], tokens[..., Feature.ENDS_WORD]], -2) == 0
    return logits.float().unflatten(-2, (-1, 2)).masked_fill(edges.unsqueeze(-3), MASKED).flatten(-3, -2)


def pair_relations(tokens: Any, previous: Any) -> list[Any]:
    """How each token stands to the previous operand's, for arrays or tensors."""
    same = tokens == previous
    has_unit, had_unit = tokens[..., Feature.UNIT] > 0, previous[..., Feature.UNIT] > 0
    same_table = same[..., Feature.TABLE] & (tokens[..., Feature.TABLE] > 0)
    apart = abs(tokens[..., Feature.LOG_VALUE] - previous[..., Feature.LOG_VALUE])
    return [
        has_unit & same[..., Feature.UNIT],
        has_unit & had_unit & ~same[..., Feature.VALUE_KIND],
        has_unit ^ had_unit,
        same_table & same[..., Feature.COLUMN],
        same_table & same[..., Feature.BLOCK],
        same_table & ~same[..., Feature.COLUMN] & ~same[..., Feature.BLOCK],
        same[..., Feature.SENTENCE],
        tokens[..., Feature.CLAUSE] > previous[..., Feature.CLAUSE],
        same[..., Feature.VALUE_ORDER],
        tokens[..., Feature.VALUE_ORDER] > previous[..., Feature.VALUE_ORDER],
        apart > _FAR_APART,
        same[..., Feature.DATE_PARTS],
        same[..., Feature.DATE_ORDER] & (tokens[..., Feature.DATE_ORDER] > 0),
        same.all(-1),
    ]


def owner_log_probs(
    queries: Tensor, keys: Tensor, layouts: Tensor, tokens: Tensor, anchors: Tensor
) -> Tensor:
    """Where the owner of each anchor starts and ends: [rows, anchors, 2, length].

    Each row has its anchors' `owner_queries`, its `owner_keys`, `owner_layout_logits` and passage tokens.
    """
    content, *relation_scores = queries.unflatten(2, (2, -1)).split([OWNER_SIZE, *OWNER_RELATION_SIZES], -1)
    logits = torch.einsum("raed,redl->rael", content, keys[:, :-2].unflatten(1, (2, -1))) / OWNER_SIZE**0.5
    logits = logits + keys[:, None, -2:]
    place = torch.arange(tokens.shape[1], device=tokens.device)
    edges = torch.tensor(_DISTANCE_EDGES, device=tokens.device)
    relations = [torch.bucketize(place - anchors[..., None], edges, right=True)]
    counters = (
        (tokens[..., Feature.VALUE_ORDER] > 0).cumsum(1),
        tokens[..., Feature.CLAUSE],
        tokens[..., Feature.SENTENCE],
    )
    for counter, size in zip(counters, OWNER_RELATION_SIZES[1:], strict=True):
        relations.append(
            (counter[:, None] - counter.gather(1, anchors)[..., None] + size // 2).clamp(0, size - 1)
        )
    for scores, relation in zip(relation_scores, relations, strict=True):
        logits = logits + scores.gather(3, relation[:, :, None].expand(-1, -1, 2, -1))
    logits = logits + torch.einsum("rek,ralk->rael", layouts, _owner_layouts(tokens, anchors))
    return mask_edges(logits, tokens[:, None]).log_softmax(-1)


def _owner_layouts(tokens: Tensor, anchors: Tensor) -> Tensor:
    """[rows, anchors, length, layouts]: which of an anchor's stretches a token is in, if any."""
    anchor = tokens.gather(1, anchors[..., None].expand(-1, -1, tokens.shape[2]))[:, :, None]
    place = torch.arange(tokens.shape[1], device=tokens.device)[:, None]
    stretches = anchor[..., Feature.STRETCHES :]
    within = (place >= stretches[..., ::2]) & (place < stretches[..., 1::2])
    elsewhere = (tokens[:, None, :, Feature.BLOCK] != anchor[..., Feature.BLOCK]) & ~within.any(-1)
    in_body = tokens[:, None, :, Feature.ROLE] > Role.HEADER
    return torch.cat([within, torch.stack([elsewhere, elsewhere & in_body], -1)], -1).float()
