"""The heads: everything that the network decides about a question, as scores."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from .net_locator import OPERAND_SLOTS, Locator
from .program_choices import PICK_NAMES, RELATIONS, SCALES
from .text_tokens import Feature

# Finite, so that sums of masked scores keep their gradients defined.
MASKED = -1e4
TALLIES = 10
_OWNER_SIZE = 32
_KEYWORDS = 256
# "Under 30", "less than 30", "30 or more": the words that make a number a threshold lie this far before it.
_BOUND_NEIGHBOURS = (1, 2, -2)
_DISTANCE_EDGES = (
    -64,
    -32,
    -20,
    -14,
    -10,
    -7,
    -5,
    -4,
    -3,
    -2,
    -1,
    0,
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    11,
    15,
    21,
    33,
    65,
)
# Tokens, then numbers, clauses and sentences, between an item and its owner.
_RELATION_SIZES = (len(_DISTANCE_EDGES) + 1, 7, 7, 5)
# Most tokens are in no set and no span; training starts from there.
_RARE = 5.0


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
    sign_logits: Tensor = None  # type: ignore[assignment]  # [zero, plus and minus, L]; the poster's design only


def mask_edges(logits: Tensor, tokens: Tensor) -> Tensor:
    """Spans start and end at word edges. `logits` is [..., pairs of start and end, length]."""
    edges = tokens[..., Feature.STARTS_WORD : Feature.ENDS_WORD + 1].transpose(-1, -2) == 0
    return logits.float().unflatten(-2, (-1, 2)).masked_fill(edges.unsqueeze(-3), MASKED).flatten(-3, -2)


class Heads(nn.Module):
    def __init__(self, hidden_size: int, size: int, operations: int) -> None:
        super().__init__()
        self.locator = Locator(hidden_size, size)
        self.operand = nn.Linear(size, 2)
        self.answer = nn.Linear(size, 7)
        self.pick = nn.Linear(hidden_size, len(PICK_NAMES))
        self.question_token = nn.Linear(hidden_size, 6 + 1 + len(RELATIONS))
        self.question_pointer = nn.Linear(hidden_size, OPERAND_SLOTS)
        self.owner_question = nn.Linear(hidden_size, 2 * (_OWNER_SIZE + sum(_RELATION_SIZES)))
        self.owner_item = nn.Linear(hidden_size, 2 * (_OWNER_SIZE + sum(_RELATION_SIZES)))
        self.owner_token = nn.Linear(hidden_size, 2 * _OWNER_SIZE)
        self.bound_from_neighbours = nn.Linear(hidden_size, len(_BOUND_NEIGHBOURS) * (1 + len(RELATIONS)))
        self.keywords = nn.Linear(hidden_size, _KEYWORDS)
        self.selector_input = nn.Linear(2 * hidden_size + 3 * size + _KEYWORDS, hidden_size)
        self.operation_from_keywords = nn.Linear(_KEYWORDS, operations)
        self.selector = nn.Linear(hidden_size, operations + len(SCALES) + TALLIES)

    def forward(
        self,
        passage_tokens: Tensor,
        passage_states: Tensor,
        question_tokens: Tensor,
        question_states: Tensor,
        word_embeddings: Tensor,
    ) -> dict[str, Tensor]:
        """Scores the questions of one passage. `question_states` starts with [CLS]."""
        summary, words = question_states[:, 0], question_states[:, 1 : 1 + question_tokens.shape[1]]
        features, slots, cue_logits = self.locator(
            passage_tokens, passage_states, question_tokens, words, summary, word_embeddings
        )
        # Both readouts run over every slot: that is cheaper than slicing the features.
        weight = torch.cat([self.operand.weight, self.answer.weight])
        bias = torch.cat([self.operand.bias, self.answer.bias])
        readout = functional.linear(features, weight, bias).float().permute(1, 2, 3, 0)
        is_no_item = passage_tokens[:, Feature.STEM] == 0
        pointer = readout[:, :OPERAND_SLOTS, 0].masked_fill(is_no_item, MASKED)
        member = (2 * readout[:, :OPERAND_SLOTS, 1] - _RARE).masked_fill(is_no_item, MASKED)
        span, tag, owner_prior = readout[:, -1, 2:].split([2, 3, 2], 1)
        span = mask_edges(span, passage_tokens)
        question_span, bound = (
            self.question_token(words).float().transpose(1, 2).split([6, 1 + len(RELATIONS)], 1)
        )

        is_word = question_tokens[..., Feature.STARTS_WORD, None]
        hints = (self.bound_from_neighbours(words) * is_word).transpose(1, 2).chunk(len(_BOUND_NEIGHBOURS), 1)
        for hint, shift in zip(hints, _BOUND_NEIGHBOURS, strict=True):
            bound = bound + functional.pad(hint, (2, 2))[..., 2 - shift : 2 - shift + hint.shape[2]]

        # The selector sees what the slots found: whether two events have dates decides how to order them.
        focus = torch.cat([pointer, span[:, :1]], 1).softmax(-1).detach().to(features.dtype)
        first, second, *_, answer = torch.einsum("qsl,lqsd->qsd", focus, features).unbind(1)
        # One word, such as "months", can decide the operation; a maximum keeps it however long the question.
        keywords = (self.keywords(words).relu() * is_word).amax(1)
        mean_word = (words * is_word).sum(1) / is_word.sum(1)
        described = torch.cat([summary, mean_word, first, second, answer, keywords], -1)
        chosen = self.selector(functional.gelu(self.selector_input(described)))
        operation, scale, tally = chosen.float().split(
            [chosen.shape[1] - len(SCALES) - TALLIES, len(SCALES), TALLIES], 1
        )

        items = self.owner_item(passage_states).transpose(1, 2).contiguous()
        queries = items + self.owner_question(slots[:, -1])[..., None]
        keys = self.owner_token(passage_states).transpose(1, 2).expand(len(summary), -1, -1)
        return {
            "operation_logits": operation + self.operation_from_keywords(keywords),
            "scale_logits": scale,
            "tally_logits": tally,
            "pick_logits": self.pick(slots[:, :OPERAND_SLOTS]).float(),
            "pointer_logits": pointer,
            "member_logits": member,
            "span_logits": span,
            "tag_logits": torch.cat([tag[:, :1] + _RARE, tag[:, 1:]], 1),
            "owner_queries": queries.float(),
            "owner_keys": torch.cat([keys.float(), owner_prior], 1),
            "question_pointer_logits": self.question_pointer(words).float().transpose(1, 2) - _RARE,
            "question_span_logits": mask_edges(question_span, question_tokens),
            "bound_logits": bound,
            "cue_logits": cue_logits,
        }


def owner_log_probs(queries: Tensor, keys: Tensor, tokens: Tensor, anchors: Tensor) -> Tensor:
    """Where the owner of each anchor starts and ends: [rows, anchors, 2, length].

    Each row has its `owner_queries`, `owner_keys`, passage tokens and anchor positions.
    """
    query = queries.gather(2, anchors[:, None].expand(-1, queries.shape[1], -1)).transpose(1, 2)
    content, *relation_scores = query.unflatten(2, (2, -1)).split([_OWNER_SIZE, *_RELATION_SIZES], -1)
    logits = torch.einsum("raed,redl->rael", content, keys[:, :-2].unflatten(1, (2, -1))) / _OWNER_SIZE**0.5
    logits = logits + keys[:, None, -2:]
    place = torch.arange(tokens.shape[1], device=tokens.device)
    edges = torch.tensor(_DISTANCE_EDGES, device=tokens.device)
    relations = [torch.bucketize(place - anchors[..., None], edges, right=True)]
    counters = (
        (tokens[..., Feature.VALUE_ORDER] > 0).cumsum(1),
        tokens[..., Feature.CLAUSE],
        tokens[..., Feature.SENTENCE],
    )
    for counter, size in zip(counters, _RELATION_SIZES[1:], strict=True):
        relations.append(
            (counter[:, None] - counter.gather(1, anchors)[..., None] + size // 2).clamp(0, size - 1)
        )
    for scores, relation in zip(relation_scores, relations, strict=True):
        logits = logits + scores.gather(3, relation[:, :, None].expand(-1, -1, 2, -1))
    return mask_edges(logits, tokens[:, None]).log_softmax(-1)
