"""Tells the encoder where each token stands in its document, and what kind of value it is."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .text_features import Feature, Role, Stretch
from .text_tokens import VALUE_KINDS

_COLUMNS = 24


class LayoutEmbeddings(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.role = nn.Embedding(len(Role), size)
        self.edges = nn.Embedding(4, size)
        self.column = nn.Embedding(_COLUMNS, size)
        self.value_kind = nn.Embedding(VALUE_KINDS, size)
        self.header = nn.Linear(size, size, bias=False)

    def forward(self, tokens: Tensor, words: Tensor) -> Tensor:
        """A cell is also given the words of its column's header, which may lie in another window."""
        marks = (
            self.role(tokens[..., Feature.ROLE])
            + self.edges(tokens[..., Feature.EDGES])
            + self.column(tokens[..., Feature.COLUMN].clamp(max=_COLUMNS - 1))
            + self.value_kind(tokens[..., Feature.VALUE_KIND])
        )
        first, stop = tokens[..., Stretch.HEADER.columns].split(1, -1)
        # Asking would make a GPU wait, and in training every weight needs a gradient.
        if tokens.is_cpu and not torch.is_grad_enabled() and torch.equal(first, stop):
            return marks
        running = functional.pad(words.float().cumsum(-2), (0, 0, 1, 0))
        header = running.gather(-2, stop.expand_as(words)) - running.gather(-2, first.expand_as(words))
        return marks + self.header((header / (stop - first).clamp(min=1)).to(words.dtype))
