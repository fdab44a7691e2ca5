"""Describes every passage token by how well its surroundings match what each operand slot asks for.

A passage that is read once has not seen the question, so this is where the two meet. All slots
share the weights: finding "the Irish" for a difference also finds it for a comparison.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .net_kernels import project
from .text_tokens import Feature

OPERAND_SLOTS = 3
# The last slot describes the answer span.
SLOTS = OPERAND_SLOTS + 1
_CHANNELS = 5
_DISTANCES = (1, 3, 6, 12, 24)
_RANGES = 2 * len(_DISTANCES) + 10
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
    return torch.minimum(lower.clamp(min=0), upper), upper


def _sum_between(running: Tensor, lower: Tensor, upper: Tensor) -> Tensor:
    """[tokens * questions * slots, ranges * channels], in linear time, by differences of a running sum."""
    sums = running.index_select(0, upper.flatten()) - running.index_select(0, lower.flatten())
    return sums.view(len(lower), _RANGES * _CHANNELS, -1).clamp(max=12).transpose(1, 2).flatten(0, 1)


class Locator(nn.Module):
    def __init__(self, hidden_size: int, size: int) -> None:
        super().__init__()
        self.cue = nn.Linear(hidden_size, SLOTS)
        self.importance = nn.Linear(hidden_size, _CHANNELS)
        self.align_question = nn.Linear(hidden_size, _ALIGNMENT_SIZE + 2)
        self.align_passage = nn.Linear(hidden_size, _ALIGNMENT_SIZE)
        self.slot_from_words = nn.Linear(hidden_size, hidden_size)
        self.slot_from_summary = nn.Linear(hidden_size, hidden_size)
        self.slot_identity = nn.Embedding(SLOTS, hidden_size)
        self.slot_norm = nn.LayerNorm(hidden_size)
        self.from_slot = nn.Linear(hidden_size, 2 * size)
        self.from_token = nn.Linear(hidden_size, 2 * size)
        self.from_matches = nn.Linear(_RANGES * _CHANNELS, size)
        self.mix = nn.Linear(size, size)

    def forward(
        self,
        passage_tokens: Tensor,
        passage_states: Tensor,
        question_tokens: Tensor,
        question_states: Tensor,
        summary: Tensor,
        word_embeddings: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Returns features [length, questions, slots, size], slot states and cue logits.

        `passage_states` is [1 or questions, length, hidden]; `summary` is the questions' [CLS] states.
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
        features = self._features((weights @ similarities).float(), passage_tokens, passage_states, slots)
        return features, slots, cue_logits

    def _features(self, matches: Tensor, passage: Tensor, passage_states: Tensor, slots: Tensor) -> Tensor:
        """`matches` is [questions, channels, slots, length]."""
        length, count = len(passage), len(slots)
        running = functional.pad(matches.cumsum(-1), (1, 0)).permute(3, 1, 0, 2).reshape(length + 1, -1)
        slot_bias, slot_gate = self.from_slot(slots).chunk(2, -1)
        spare = (0, 0, 0, -length % _ROUND_LENGTH)
        by_token = [
            *(functional.pad(edges, spare) for edges in _range_edges(passage)),
            project(self.from_token, functional.pad(passage_states, spare)).transpose(0, 1)[:, :, None],
        ]
        step = len(by_token[0])
        if passage.is_cpu and not torch.is_grad_enabled():
            step = _ROUND_LENGTH * max(1, _CELLS_PER_BLOCK // (_ROUND_LENGTH * count * SLOTS))
        blocks = []
        for lower, upper, token in zip(*(part.split(step) for part in by_token), strict=True):
            token_bias, token_key = token.chunk(2, -1)
            nearby = _sum_between(running, lower, upper).to(slots.dtype)
            features = project(self.from_matches, nearby).view(len(token), count, SLOTS, -1) + token_bias
            features = functional.gelu(features.add_(slot_bias).addcmul_(slot_gate, token_key).flatten(0, 2))
            blocks.append(features + functional.gelu(project(self.mix, features)))
        return torch.cat(blocks).view(-1, count, SLOTS, self.mix.out_features)[:length]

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
