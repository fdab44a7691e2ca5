"""Describes every passage token by how well its surroundings match what each operand slot asks for.

A passage that is read once has not seen the question, so this is where the two meet. All slots
share the weights: finding "the Irish" for a difference also finds it for a comparison.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .tokens import Column

OPERAND_SLOTS = 3
# The last slot describes the answer span.
SLOTS = OPERAND_SLOTS + 1
_CHANNELS = 5
_DISTANCES = (1, 3, 6, 12, 24)
_RANGES = 2 * len(_DISTANCES) + 10
_ALIGNMENT_SIZE = 64


def _gelu(values: Tensor) -> Tensor:
    """Spelled out for inference: the CPU's own compiles and keeps a kernel for every new shape, which
    fragments the heap without end on a stream of passages."""
    if values.is_cpu and not torch.is_grad_enabled():
        return (values * 0.5**0.5).erf_().add_(1).mul_(values).mul_(0.5)
    return functional.gelu(values)


def _range_edges(tokens: Tensor) -> tuple[Tensor, Tensor]:
    """For each token, [length, ranges] edges of the stretches around it that matches are summed over."""
    place = torch.arange(len(tokens), device=tokens.device)
    sentence, clause = tokens[:, Column.SENTENCE].contiguous(), tokens[:, Column.CLAUSE].contiguous()
    is_number = (tokens[:, Column.VALUE_ORDER] > 0).long()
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
        cues = cue_logits.sigmoid() * question_tokens[:, None, :, Column.STARTS_WORD]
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
        nearby = self._sum_nearby((weights @ similarities).float(), passage_tokens)

        slot_bias, slot_gate = self.from_slot(slots).chunk(2, -1)
        token_bias, token_key = self.from_token(passage_states).transpose(0, 1)[:, :, None].chunk(2, -1)
        features = self.from_matches(nearby.to(slots.dtype)) + token_bias
        features = _gelu(features + torch.addcmul(slot_bias, slot_gate, token_key))
        return features + _gelu(self.mix(features)), slots, cue_logits

    def _similarities(
        self,
        passage: Tensor,
        passage_states: Tensor,
        questions: Tensor,
        question_states: Tensor,
        embeddings: Tensor,
    ) -> Tensor:
        """[questions, channels, question length, length]: five senses in which two tokens match."""
        stems = questions[..., Column.STEM, None]
        same_stem = ((stems == passage[:, Column.STEM]) & (stems > 0)).float()
        same_piece = questions[..., Column.ID, None] == passage[:, Column.ID]
        same_pair = functional.pad((same_piece[:, :-1, :-1] & same_piece[:, 1:, 1:]).float(), (0, 1, 0, 1))

        passage_words = embeddings[passage[:, Column.ID]]
        centre = passage_words.mean(0)
        question_words = functional.normalize(embeddings[questions[..., Column.ID]] - centre, dim=-1)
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

    @staticmethod
    def _sum_nearby(matches: Tensor, passage: Tensor) -> Tensor:
        """From [questions, channels, slots, length], in linear time, by differences of a running sum."""
        count, _, _, length = matches.shape
        running = functional.pad(matches.cumsum(-1), (1, 0)).permute(3, 1, 0, 2).reshape(length + 1, -1)
        lower, upper = (running.index_select(0, edge.flatten()) for edge in _range_edges(passage))
        sums = (upper - lower).view(length, _RANGES * _CHANNELS, count * SLOTS)
        return sums.clamp(max=12).transpose(1, 2).unflatten(1, (count, SLOTS))
