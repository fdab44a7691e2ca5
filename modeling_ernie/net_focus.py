"""Draws a question to the parts of a long passage that share its words.

In a passage of several windows, unrelated text would dilute a question's attention. The network learns how
far to weigh such text down. None of it is cut.
"""

import torch
from torch import Tensor, nn

from .net_locator import same_stems

# Where training starts from.
_FIRST_ATTENTION_WEIGHT, _FIRST_POINTER_WEIGHT = 4.0, 3.0
_REACH = 40


def remoteness(questions: Tensor, passage: Tensor, window: int) -> Tensor | None:
    """[questions, length], from 0 where most of a question's rarer words are near to 1 where none is.

    It fades in as the passage grows from one window to two, and is None below that.
    """
    length = len(passage)
    if length <= window:
        return None
    seen = torch.nn.functional.pad(same_stems(questions, passage).cumsum(-1), (1, 0))
    place = torch.arange(length, device=passage.device)
    is_near = (
        seen[..., (place + _REACH + 1).clamp(max=length)] > seen[..., (place - _REACH).clamp(min=0)]
    ).float()
    rarity = -is_near.mean(-1, keepdim=True).clamp(min=0.01).log()
    # Added in order, so that the padding after a question changes no bit.
    relevance = (is_near * rarity).cumsum(1)[:, -1]
    best = relevance.amax(-1, keepdim=True)
    return (best - relevance) / best.clamp(min=1e-3) * min(1.0, length / window - 1)


class Focus(nn.Module):
    """How many nats the remotest tokens lose, in a question's attention and in its pointers."""

    def __init__(self) -> None:
        super().__init__()
        self.strength = nn.Embedding(2, 1)

    def forward(self, distance: Tensor) -> tuple[Tensor, Tensor]:
        attention, pointers = self.strength.weight.float().exp()
        return -_FIRST_ATTENTION_WEIGHT * attention * distance, -_FIRST_POINTER_WEIGHT * pointers * distance
