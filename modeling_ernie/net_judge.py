"""The judge: a very small network that gives each candidate answer its chance of being right."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

FAMILIES = (
    "none",
    "refusal",
    "span",
    "value",
    "owner",
    "list",
    "count",
    "calculation",
    "option",
    "verdict",
    "test",
)
CLUES = (
    *FAMILIES,
    # From the first look.
    "probability", "log_probability", "log_operation", "log_best", "is_best", "log_none", "agreement",
    "words", "evidence", "has_layout", "in_table", "operands", "spans", "echo", "unused_values", "is_zero",
    "is_lone_member",
    # From the second.
    "is_reread", "verdict_chance", "log_verdict", "log_unanswerable", "log_null", "log_best_span", "is_read",
    "log_span", "overlap", "mean_evidence", "least_evidence", "missed_evidence",
)  # fmt: skip
_SIZE = 32


def clue_table(candidates: Sequence[Mapping[str, float]]) -> Tensor:
    return torch.tensor([[float(clues.get(name, 0.0)) for name in CLUES] for clues in candidates])


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # A row for each clue, so that stored rows are matched by name.
        self.clues = nn.Embedding(len(CLUES), 1 + _SIZE)
        self.output = nn.Linear(_SIZE, 1)

    def forward(self, clues: Tensor) -> Tensor:
        """Logits, from [candidates, clues]."""
        weighed = clues @ self.clues.weight
        return weighed[:, 0] + self.output(functional.gelu(weighed[:, 1:]))[:, 0]
