"""Describes every passage token by how well its surroundings match what each operand slot asks for.

A passage that is read once has not seen the question, so this is where the two meet. All slots
share the weights: finding "the Irish" for a difference also finds it for a comparison.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .net_kernels import project
from .program_tree import SLOT_NAMES
from .text_features import Feature, Stretch

# The last slot describes the answer's span.
SLOTS = (*SLOT_NAMES, "answer")
# Later operands are always numbers or dates, so only these two are described at every token.
WORD_SLOTS = 2
_CHANNELS = 5
_DISTANCES = (1, 3, 6, 12, 24)
_RANGES = 2 * len(_DISTANCES) + 10
_ALL_RANGES = _RANGES + len(Stretch)
_ALIGNMENT_SIZE = 64
# Inference on a CPU makes features for about this many pairs of a token and a slot at a time. A block stays
# in the processor's cache, and small blocks of few shapes do not fragment the heap on a long stream.
_CELLS_PER_BLOCK = 2048
_ROUND_LENGTH = 16


def same_stems(questions: Tensor, passage: Tensor) -> Tensor:
    """[..., question length, length]: which of the questions' words are which of the passage's."""
    stems = questions[..., Feature.STEM, None]
    return (stems == passage[:, Feature.STEM]) & (stems > 0)


def _range_edges(tokens: Tensor) -> tuple[Tensor, Tensor]:
    """For each token, [length, ranges] edges of the stretches around it that matches are summed over."""
    place = torch.arange(len(tokens), device=tokens.device)
    sentence, clause = tokens[:, Feature.SENTENCE].contiguous(), tokens[:, Feature.CLAUSE].contiguous()
    is_number = (tokens[:, Feature.VALUE_ORDER] > 0).long()
    numbers_so_far = is_number.cumsum(0)
    before = [
        *(place - distance for distance in _DISTANCES),
        torch.searchsorted(numbers_so_far, numbers_so_far - is_number) + 1,
        torch.searchsorted(clause, clause),
        *(torch.searchsorted(sentence, sentence - back) for back in (0, 1, 3)),
    ]
    after = [
        *(place + 1 + distance for distance in _DISTANCES),
        torch.searchsorted(numbers_so_far, numbers_so_far + 1),
        torch.searchsorted(clause, clause + 1),
        *(torch.searchsorted(sentence, sentence + ahead) for ahead in (1, 2)),
    ]
    lower = torch.stack([*before, place, *[place + 1] * len(after)], 1)
    upper = torch.stack([*[place] * len(before), place + 1, *after], 1).clamp(max=len(tokens))
    lower, stretches = torch.minimum(lower.clamp(min=0), upper), tokens[:, Feature.STRETCHES :]
    return torch.cat([lower, stretches[:, ::2]], 1), torch.cat([upper, stretches[:, 1::2]], 1)


def _word_slots(tensor: Tensor, dimension: int) -> Tensor:
    return torch.cat(
        [tensor.narrow(dimension, 0, WORD_SLOTS), tensor.narrow(dimension, len(SLOTS) - 1, 1)], dimension
    )


def _sum_between(running: Tensor, lower: Tensor, upper: Tensor) -> Tensor:
    """[tokens * questions * slots, ranges * channels], in linear time, by differences of a running sum."""
    sums = running.index_select(0, upper.flatten()) - running.index_select(0, lower.flatten())
    return sums.view(len(lower), _ALL_RANGES * _CHANNELS, -1).clamp(max=12).transpose(1, 2).flatten(0, 1)


class Located(NamedTuple):
    """Features are [tokens, questions, slots, size]."""

    everywhere: Tensor  # of the first two operands and the answer, at every token
    at_values: Tensor  # of the other operands, at the tokens that hold a value
    slots: Tensor
    cue_logits: Tensor


class Locator(nn.Module):
    def __init__(self, hidden_size: int, size: int) -> None:
        super().__init__()
        self.cue = nn.Linear(hidden_size, len(SLOTS))
        self.importance = nn.Linear(hidden_size, _CHANNELS)
        self.align_question = nn.Linear(hidden_size, _ALIGNMENT_SIZE + 2)
        self.align_passage = nn.Linear(hidden_size, _ALIGNMENT_SIZE)
        self.slot_from_words = nn.Linear(hidden_size, hidden_size)
        self.slot_from_summary = nn.Linear(hidden_size, hidden_size)
        self.slot_identity = nn.Embedding(len(SLOTS), hidden_size)
        self.slot_norm = nn.LayerNorm(hidden_size)
        self.from_slot = nn.Linear(hidden_size, 2 * size)
        self.from_token = nn.Linear(hidden_size, 2 * size)
        self.from_matches = nn.Linear(_ALL_RANGES * _CHANNELS, size)
        self.mix = nn.Linear(size, size)

    def forward(
        self,
        passage_tokens: Tensor,
        passage_states: Tensor,
        question_tokens: Tensor,
        question_states: Tensor,
        summary: Tensor,
        word_embeddings: Tensor,
        values: Tensor,
    ) -> Located:
        """`passage_states` is [1 or questions, length, hidden], and `summary` the questions' [CLS] states.

        `values` are the positions of the passage's numbers and dates.
        """
        cue_logits = self.cue(question_states).transpose(1, 2).float()
        cues = cue_logits.sigmoid() * question_tokens[:, None, :, Feature.STARTS_WORD]
        words = (cues / (cues.sum(-1, keepdim=True) + 1e-3)).to(question_states.dtype) @ question_states
        slots = (
            self.slot_from_words(words) + self.slot_from_summary(summary)[:, None] + self.slot_identity.weight
        )
        slots = self.slot_norm(functional.gelu(slots) + words)

        similarities = self._similarities(
            passage_tokens, passage_states, question_tokens, question_states, word_embeddings
        )
        weights = (
            cues[:, None] * self.importance(question_states).float().sigmoid().transpose(1, 2)[:, :, None]
        )
        weights = 6 * weights / (weights.sum(-1, keepdim=True) + 0.5)
        matches = (weights @ similarities).float()
        by_token = [*_range_edges(passage_tokens), passage_states.transpose(0, 1)]
        everywhere = self._features(_word_slots(matches, 2), _word_slots(slots, 1), by_token)
        rest = slice(WORD_SLOTS, -1)
        at_values = self._features(matches[:, :, rest], slots[:, rest], [part[values] for part in by_token])
        return Located(everywhere, at_values, slots, cue_logits)

    def _features(self, matches: Tensor, slots: Tensor, by_token: list[Tensor]) -> Tensor:
        """`matches` is [questions, channels, slots, length]. `by_token` has ranges' edges and states."""
        length, shape = len(by_token[0]), slots.shape[:2]
        if not length:
            return slots.new_zeros(0, *shape, self.mix.out_features)
        running = functional.pad(matches.cumsum(-1), (1, 0)).permute(3, 1, 0, 2).flatten(1).contiguous()
        slot_bias, slot_gate = self.from_slot(slots).chunk(2, -1)
        lower, upper, states = (
            functional.pad(part, (0, 0) * (part.ndim - 1) + (0, -length % _ROUND_LENGTH)) for part in by_token
        )
        by_token = [lower, upper, project(self.from_token, states.contiguous())[:, :, None]]
        step = len(lower)
        if lower.is_cpu and not torch.is_grad_enabled():
            step = _ROUND_LENGTH * max(1, _CELLS_PER_BLOCK // (_ROUND_LENGTH * shape.numel()))
        blocks = []
        for lower, upper, token in zip(*(part.split(step) for part in by_token), strict=True):
            token_bias, token_key = token.chunk(2, -1)
            nearby = _sum_between(running, lower, upper).to(slots.dtype)
            features = project(self.from_matches, nearby).view(len(token), *shape, -1) + token_bias
            features = functional.gelu(features.add_(slot_bias).addcmul_(slot_gate, token_key).flatten(0, 2))
            blocks.append(features + functional.gelu(project(self.mix, features)))
        return torch.cat(blocks).view(-1, *shape, self.mix.out_features)[:length]

    def _similarities(
        self,
        passage: Tensor,
        passage_states: Tensor,
        questions: Tensor,
        question_states: Tensor,
        embeddings: Tensor,
    ) -> Tensor:
        """[questions, channels, question length, length]: five senses in which two tokens match."""
        same_stem = same_stems(questions, passage).float()
        same_piece = questions[..., Feature.ID, None] == passage[:, Feature.ID]
        same_pair = functional.pad((same_piece[:, :-1, :-1] & same_piece[:, 1:, 1:]).float(), (0, 1, 0, 1))

        passage_words = embeddings[passage[:, Feature.ID]].to(passage_states.dtype)
        centre = passage_words.mean(0)
        question_words = functional.normalize(embeddings[questions[..., Feature.ID]] - centre, dim=-1)
        related = (
            (question_words @ functional.normalize(passage_words - centre, dim=-1).T).float() - 0.2
        ).relu()

        query, trust, abstain = self.align_question(question_states).split([_ALIGNMENT_SIZE, 1, 1], -1)
        alignment = (
            query @ self.align_passage(passage_states).transpose(1, 2)
        ).float() / _ALIGNMENT_SIZE**0.5
        alignment = alignment + (4 + trust) * (related + same_stem)
        aligned = torch.cat([alignment, abstain.float() + 4], -1).softmax(-1)[..., :-1]

        rare, rare_pair = (
            match / match.sum(-1, keepdim=True).clamp(min=1) for match in (same_stem, same_pair)
        )
        return torch.stack([same_stem, rare, rare_pair, related, aligned], 1)
