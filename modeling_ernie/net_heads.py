"""The heads: everything that the network decides about a question, as scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from .net_kernels import send
from .net_locator import SLOTS, WORD_SLOTS, Located, Locator
from .net_pairs import (
    MASKED,
    OWNER_LAYOUTS,
    OWNER_RELATION_SIZES,
    OWNER_SIZE,
    PAIR_RELATIONS,
    ROLE_SIZE,
    ROLES,
    mask_edges,
)
from .program_choices import EXTENTS, PICK_NAMES, SCALES
from .program_items import RELATIONS
from .program_operations import find_operation
from .program_primitives import PRIMITIVES
from .text_features import Feature, holds_value

TALLIES = 10
_KEYWORDS = 256
# "Under 30", "less than 30", "30 or more": the words that make a number a threshold lie this far before it.
BOUND_NEIGHBOURS = (1, 2, -2)
# Most tokens are in no set and no span; training starts from there.
_RARE = 5.0
# Likewise, most sets are no whole group, and most thresholds apply to every set.
_USUAL = 3.0
_OPERANDS = len(SLOTS) - 1


@dataclass
class ErnieDropOutput(ModelOutput):
    """Head scores, one row per question. `L` is the passage's length and `T` the question's."""

    loss: Tensor | None = None
    operation_logits: Tensor = None  # type: ignore[assignment]  # [operations]
    scale_logits: Tensor = None  # type: ignore[assignment]  # [scales]
    tally_logits: Tensor = None  # type: ignore[assignment]  # [10]
    pick_logits: Tensor = None  # type: ignore[assignment]  # [slots, picks]
    pointer_logits: Tensor = None  # type: ignore[assignment]  # [slots, L]
    member_logits: Tensor = None  # type: ignore[assignment]  # [slots, L]
    span_logits: Tensor = None  # type: ignore[assignment]  # [start and end, L]
    tag_logits: Tensor = None  # type: ignore[assignment]  # [outside, begin and inside, L]
    owner_queries: Tensor = None  # type: ignore[assignment]  # [2 * (size + relations), L]
    owner_keys: Tensor = None  # type: ignore[assignment]  # [2 * (size + 1), L]
    question_pointer_logits: Tensor = None  # type: ignore[assignment]  # [slots, T]
    question_span_logits: Tensor = None  # type: ignore[assignment]  # [start and end of answer and two options, T]
    bound_logits: Tensor = None  # type: ignore[assignment]  # [no bound and relations, T]
    cue_logits: Tensor = None  # type: ignore[assignment]  # [slots, T]
    extent_logits: Tensor = None  # type: ignore[assignment]  # [slots, extents]
    filter_logits: Tensor = None  # type: ignore[assignment]  # [first two slots, L]
    scope_logits: Tensor = None  # type: ignore[assignment]  # [every set, the first and the second, T]
    unit_logits: Tensor = None  # type: ignore[assignment]  # [T]
    role_keys: Tensor = None  # type: ignore[assignment]  # [slots, role size, L]
    role_weights: Tensor = None  # type: ignore[assignment]  # [roles, role size + pair relations]
    pair_logits: Tensor = None  # type: ignore[assignment]  # [slots, pair relations]
    owner_layout_logits: Tensor = None  # type: ignore[assignment]  # [start and end, layouts]
    sign_logits: Tensor = None  # type: ignore[assignment]  # [zero, plus and minus, L]; the poster's design only


class Heads(nn.Module):
    def __init__(self, hidden_size: int, size: int, operations: Sequence[str]) -> None:
        super().__init__()
        used = [find_operation(name).primitives for name in operations]
        # An array, since a list is slow to send and a buffer would be stored with the weights.
        self.primitive_counts = np.array(
            [[each.count(name) for name in PRIMITIVES] for each in used], np.float32
        )
        self.locator = Locator(hidden_size, size)
        self.operand = nn.Linear(size, 2)
        self.answer = nn.Linear(size, 7)
        self.pick = nn.Linear(hidden_size, len(PICK_NAMES))
        self.question_token = nn.Linear(hidden_size, 6 + 1 + len(RELATIONS))
        self.question_pointer = nn.Linear(hidden_size, _OPERANDS)
        self.owner_question = nn.Linear(hidden_size, 2 * (OWNER_SIZE + sum(OWNER_RELATION_SIZES)))
        self.owner_item = nn.Linear(hidden_size, 2 * (OWNER_SIZE + sum(OWNER_RELATION_SIZES)))
        self.owner_token = nn.Linear(hidden_size, 2 * OWNER_SIZE)
        self.bound_from_neighbours = nn.Linear(hidden_size, len(BOUND_NEIGHBOURS) * (1 + len(RELATIONS)))
        self.keywords = nn.Linear(hidden_size, _KEYWORDS)
        self.selector_input = nn.Linear(2 * hidden_size + 3 * size + _KEYWORDS, hidden_size)
        self.operation_from_keywords = nn.Linear(_KEYWORDS, len(operations))
        self.selector = nn.Linear(hidden_size, len(operations) + len(SCALES) + TALLIES)
        self.primitive_selector = nn.Linear(hidden_size + _KEYWORDS, len(PRIMITIVES))
        self.filter_and_role = nn.Linear(size, 1 + ROLE_SIZE)
        self.roles = nn.Embedding(len(ROLES), ROLE_SIZE + PAIR_RELATIONS)
        self.pair = nn.Linear(hidden_size, PAIR_RELATIONS)
        self.extent = nn.Linear(hidden_size + size, len(EXTENTS))
        self.scope_and_unit = nn.Linear(hidden_size, 1 + WORD_SLOTS + 1)
        self.owner_layout = nn.Linear(hidden_size, 2 * OWNER_LAYOUTS)

    @torch.no_grad()
    def start_new_operations(self, is_new: Sequence[bool]) -> None:
        """Training takes the scores far below zero, so a row of zeros would win every question at first.

        Halfway to the average operation, a new one disturbs little, and is still learnt in a short run.
        """
        new = torch.tensor(is_new)
        for layer in (self.selector, self.operation_from_keywords):
            for rows in (layer.weight[: len(new)], layer.bias[: len(new)]):
                rows[new] = rows[~new].sum(0) / max(1, 2 * is_new.count(False))

    def forward(
        self,
        passage_tokens: Tensor,
        passage_states: Tensor,
        question_tokens: Tensor,
        question_states: Tensor,
        word_embeddings: Tensor,
        values: Tensor,
    ) -> dict[str, Tensor]:
        """Scores the questions of one passage. `question_states` starts with [CLS]."""
        summary, words = question_states[:, 0], question_states[:, 1 : 1 + question_tokens.shape[1]]
        located = self.locator(
            passage_tokens, passage_states, question_tokens, words, summary, word_embeddings, values
        )
        scores = self._passage_scores(located, passage_tokens, values) | self._question_scores(
            words, question_tokens
        )
        # The selector sees what the slots found: whether two events have dates decides how to order them.
        pointers = torch.cat([scores["pointer_logits"][:, :WORD_SLOTS], scores["span_logits"][:, :1]], 1)
        found = _found(pointers, located.everywhere)
        # One word, such as "months", can decide the operation; a maximum keeps it however long the question.
        is_word = question_tokens[..., Feature.STARTS_WORD, None]
        keywords = (self.keywords(words).relu() * is_word).amax(1)
        mean_word = (words * is_word).sum(1) / is_word.sum(1)
        scores |= self._choices(torch.cat([summary, mean_word, found.flatten(1), keywords], -1), keywords)

        operands, answer = located.slots[:, :-1], located.slots[:, -1]
        members = _found(scores["member_logits"][:, :WORD_SLOTS], located.everywhere[:, :, :WORD_SLOTS])
        members = functional.pad(members, (0, 0, 0, _OPERANDS - WORD_SLOTS))
        items = self.owner_item(passage_states).transpose(1, 2).contiguous()
        keys = self.owner_token(passage_states).transpose(1, 2).expand(len(summary), -1, -1)
        return scores | {
            "pick_logits": self.pick(operands).float(),
            "extent_logits": _first_is_usual(self.extent(torch.cat([operands, members], -1)).float(), -1),
            "pair_logits": self.pair(operands).float(),
            "role_weights": self.roles.weight.float().clone().expand(len(summary), -1, -1),
            "owner_queries": (items + self.owner_question(answer)[..., None]).float(),
            "owner_keys": torch.cat([keys.float(), scores["owner_keys"]], 1),
            "owner_layout_logits": self.owner_layout(answer).float().unflatten(1, (2, -1)),
            "cue_logits": located.cue_logits,
        }

    def _passage_scores(self, located: Located, tokens: Tensor, values: Tensor) -> dict[str, Tensor]:
        layers = (self.operand, self.filter_and_role, self.answer)
        weight, bias = (torch.cat([getattr(layer, name) for layer in layers]) for name in ("weight", "bias"))
        # Every readout runs over every slot: that is cheaper than slicing the features. The role keys also
        # take some features as they are, so that they do not start from zero as their weights do.
        weight = weight + functional.pad(
            torch.eye(ROLE_SIZE, weight.shape[1], dtype=weight.dtype, device=weight.device), (0, 0, 3, 7)
        )
        everywhere, at_values = (
            functional.linear(features, weight, bias).float().permute(1, 2, 3, 0)
            for features in (located.everywhere, located.at_values)
        )
        later = everywhere.new_zeros(*at_values.shape[:-1], len(tokens)).index_copy(3, values, at_values)
        operands = torch.cat([everywhere[:, :WORD_SLOTS], later], 1)
        is_no_item = torch.stack(
            [tokens[:, Feature.STEM] == 0] * WORD_SLOTS + [~holds_value(tokens)] * later.shape[1]
        )
        span, tag, owner_prior = everywhere[:, -1, -7:].split([2, 3, 2], 1)
        return {
            "pointer_logits": operands[:, :, 0].masked_fill(is_no_item, MASKED),
            "member_logits": (2 * operands[:, :, 1] - _RARE).masked_fill(is_no_item, MASKED),
            "filter_logits": operands[:, :WORD_SLOTS, 2].masked_fill(tokens[:, Feature.TABLE] == 0, MASKED),
            "role_keys": operands[:, :, 3 : 3 + ROLE_SIZE],
            "span_logits": mask_edges(span, tokens),
            "tag_logits": torch.cat([tag[:, :1] + _RARE, tag[:, 1:]], 1),
            "owner_keys": owner_prior,
        }

    def _question_scores(self, words: Tensor, tokens: Tensor) -> dict[str, Tensor]:
        span, bound = self.question_token(words).float().transpose(1, 2).split([6, 1 + len(RELATIONS)], 1)
        hints = (self.bound_from_neighbours(words) * tokens[..., Feature.STARTS_WORD, None]).transpose(1, 2)
        for hint, shift in zip(hints.chunk(len(BOUND_NEIGHBOURS), 1), BOUND_NEIGHBOURS, strict=True):
            bound = bound + functional.pad(hint, (2, 2))[..., 2 - shift : 2 - shift + hint.shape[2]]
        scope, unit = self.scope_and_unit(words).float().transpose(1, 2).split([1 + WORD_SLOTS, 1], 1)
        return {
            "question_pointer_logits": self.question_pointer(words).float().transpose(1, 2) - _RARE,
            "question_span_logits": mask_edges(span, tokens),
            "bound_logits": bound,
            "scope_logits": _first_is_usual(scope, 1),
            "unit_logits": unit[:, 0],
        }

    def _choices(self, described: Tensor, keywords: Tensor) -> dict[str, Tensor]:
        """An operation is also scored by its primitives, so that a rare one shares what others teach."""
        hidden = functional.gelu(self.selector_input(described))
        operation, scale, tally = (
            self.selector(hidden).float().split([len(self.primitive_counts), len(SCALES), TALLIES], 1)
        )
        counts = send(self.primitive_counts, hidden.device)
        shared = self.primitive_selector(torch.cat([hidden, keywords], -1)).float() @ counts.T
        return {
            "operation_logits": operation + self.operation_from_keywords(keywords) + shared,
            "scale_logits": scale,
            "tally_logits": tally,
        }


def _found(logits: Tensor, features: Tensor) -> Tensor:
    """Each slot's features where it points: [questions, slots, size]."""
    return torch.einsum("qsl,lqsd->qsd", logits.softmax(-1).detach().to(features.dtype), features)


def _first_is_usual(logits: Tensor, dimension: int) -> Tensor:
    first, others = logits.split([1, logits.shape[dimension] - 1], dimension)
    return torch.cat([first + _USUAL, others], dimension)
