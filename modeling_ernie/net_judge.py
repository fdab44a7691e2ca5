"""The judge: a very small network that gives each candidate answer its chance of being right."""

from collections.abc import Mapping, Sequence

import numpy as np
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
_OWN = (
    *FAMILIES,
    # From the first look.
    "probability", "log_probability", "log_operation", "log_best", "is_best", "log_none", "agreement",
    "words", "evidence", "has_layout", "in_table", "operands", "spans", "echo", "unused_values", "is_zero",
    "is_lone_member",
    # From the second.
    "is_reread", "verdict_chance", "log_verdict", "log_unanswerable", "log_null", "log_best_span", "is_read",
    "log_span", "overlap", "mean_evidence", "least_evidence", "missed_evidence",
)  # fmt: skip
# A candidate is also told its rivals' best of these, and what kind of answer the first look leads with.
_CONTESTED = (
    "probability", "log_probability", "agreement", "overlap", "mean_evidence", "least_evidence",
    "verdict_chance",
)  # fmt: skip
CLUES = (*_OWN, *(f"rival_{name}" for name in _CONTESTED), *(f"leader_{name}" for name in FAMILIES))
_NO_RIVAL = -3.0
_SIZE = 32


def clue_table(candidates: Sequence[Mapping[str, float]]) -> Tensor:
    """From one question's candidates, the first look's best first."""
    own = np.array([[clues.get(name, 0.0) for name in _OWN] for clues in candidates], np.float32)
    is_self = np.eye(len(own), dtype=bool)[..., None]
    rivals = np.where(is_self, np.float32(_NO_RIVAL), own[:, [*map(_OWN.index, _CONTESTED)]]).max(1)
    return torch.from_numpy(np.hstack([own, rivals, own[:1, : len(FAMILIES)].repeat(len(own), 0)]))


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # A row for each clue, so that stored rows are matched by name.
        self.clues = nn.Embedding(len(CLUES), 1 + _SIZE)
        self.output = nn.Linear(_SIZE, 1)

    def forward(self, clues: Tensor) -> Tensor:
        """Logits, from [candidates, clues]."""
        weighed = clues.to(self.clues.weight.dtype) @ self.clues.weight
        return weighed[:, 0] + self.output(functional.gelu(weighed[:, 1:]))[:, 0]
