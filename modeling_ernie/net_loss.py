"""The loss: the marginal likelihood of the derivations that give each gold answer.

A derivation is a product of factors, such as "the operation is a difference" and "slot 0 points at
token 17". Labels are rows of `(question, derivation, factor, a, b, c, d, e)`, where `factor` numbers a
method of `Factors` and `a` to `e` are its arguments. Question token `t` has position `-1 - t`.
"""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from .net_heads import ErnieDropOutput
from .net_pairs import MASKED, NO_PREVIOUS, ROLE_SIZE, owner_log_probs, pair_relations
from .net_sets import exceeds, pick_probs, size_log_probs, sort_keys
from .program_items import RELATIONS
from .text_features import Feature, holds_value

FACTORS = (
    "weight", "operation", "scale", "tally", "pick", "direct", "pointer", "empty_set", "member", "size",
    "size_gap", "ordered", "sizes_ordered", "no_bounds", "bound", "span", "question_span", "untagged",
    "tagged", "owned_by_item", "owned_by_slot", "cue", "unsigned", "signed", "extent", "row_filter", "scope",
    "unit", "member_within",
)  # fmt: skip
LABEL_COLUMNS = 8
KINDS = ("number", "date", "word")
KIND_COLUMNS = (Feature.VALUE_ORDER, Feature.DATE_ORDER, Feature.STEM)
_LARGEST_COMPARED_SET = 10
_OWNER_ANCHORS = 6
# In nats: what it costs to mark an entry by another of its words than the labelled one.
_OTHER_WORD = 0.9
# The search for derivations fills no more slots than this.
_SEARCHED_SLOTS = 3


def _log(probability: Tensor) -> Tensor:
    return (probability + 1e-20).log()


def _sum_between(values: Tensor, first: Tensor, last: Tensor) -> Tensor:
    place = torch.arange(values.shape[1], device=values.device)
    return (values * ((place >= first[:, None]) & (place <= last[:, None]))).sum(1)


class Factors:
    """Each method gives the log-probability of one kind of factor, for a vector of questions `q`."""

    def __init__(self, scores: ErnieDropOutput, passages: Tensor, questions: Tensor) -> None:
        """`passages` and `questions` are token tables, one row per question."""
        self.scores, self.passages, self.questions = scores, passages, questions

    def weight(self, q: Tensor, hundredths: Tensor, *_: Tensor) -> Tensor:
        return hundredths / 100

    def operation(self, q: Tensor, operation: Tensor, *_: Tensor) -> Tensor:
        return self.scores.operation_logits.log_softmax(-1)[q, operation]

    def scale(self, q: Tensor, scale: Tensor, *_: Tensor) -> Tensor:
        return self.scores.scale_logits.log_softmax(-1)[q, scale]

    def tally(self, q: Tensor, count: Tensor, *_: Tensor) -> Tensor:
        return self.scores.tally_logits.log_softmax(-1)[q, count]

    def pick(self, q: Tensor, slot: Tensor, pick: Tensor, *_: Tensor) -> Tensor:
        return self.scores.pick_logits.log_softmax(-1)[q, slot, pick]

    def direct(
        self, q: Tensor, slot: Tensor, kind: Tensor, position: Tensor, role: Tensor, previous: Tensor
    ) -> Tensor:
        """The slot points straight at this token, given its role and the token of the slot before it."""
        cases, case = torch.stack([q, slot, kind, role, previous], 1).unique(dim=0, return_inverse=True)
        q, slot, kind, role, previous = cases.unbind(1)
        keys, weights = self.scores.role_weights[q, role].split(
            [ROLE_SIZE, self.scores.pair_logits.shape[-1]], 1
        )
        for_role = functional.pad(
            (keys[..., None] * self.scores.role_keys[q, slot]).sum(1), (0, self.questions.shape[1])
        )
        has_previous = previous != NO_PREVIOUS
        before = self._tokens[q, previous * has_previous]
        relations = torch.stack(pair_relations(self._tokens[q], before[:, None]), 1)
        weights = (weights + self.scores.pair_logits[q, slot]) * has_previous[:, None]
        logits = self._pointer_logits[q, slot] + for_role + (weights[..., None] * relations).sum(1)
        return logits.masked_fill(~self._allowed[q, kind], MASKED).log_softmax(-1)[case, position]

    def pointer(self, q: Tensor, slot: Tensor, kind: Tensor, position: Tensor, *given: Tensor) -> Tensor:
        """The slot arrives at this token, straight or by any pick from its set."""
        straight = self.pick(q, slot, torch.zeros_like(q)) + self.direct(q, slot, kind, position, *given)
        return _log(straight.exp() + self._picked[q, slot, position])

    def extent(self, q: Tensor, slot: Tensor, extents: Tensor, *_: Tensor) -> Tensor:
        """The slot's set has one of the extents whose bits are set."""
        log_probs = self.scores.extent_logits.log_softmax(-1)[q, slot]
        bits = extents[:, None] >> torch.arange(log_probs.shape[1], device=q.device)
        return log_probs.masked_fill(bits % 2 == 0, MASKED).logsumexp(1)

    def row_filter(self, q: Tensor, slot: Tensor, cell: Tensor, stem_counts: Tensor, *_: Tensor) -> Tensor:
        """The filter points into this cell's column, and, if the stem counts, at the same word there."""
        tokens, named = self.passages[q], self.passages[q, cell][:, None]
        same = tokens == named
        fits = (
            same[..., Feature.TABLE]
            & same[..., Feature.COLUMN]
            & (same[..., Feature.STEM] | (stem_counts[:, None] == 0))
        )
        return self.scores.filter_logits[q, slot].log_softmax(-1).masked_fill(~fits, MASKED).logsumexp(1)

    def scope(self, q: Tensor, scope: Tensor, token: Tensor, *_: Tensor) -> Tensor:
        """A threshold applies to every set (0), or to one slot's."""
        return self.scores.scope_logits.log_softmax(1)[q, scope, token]

    def unit(self, q: Tensor, token: Tensor, is_asked: Tensor, *_: Tensor) -> Tensor:
        """The answer is, or is not, wanted in the unit that this token of the question names."""
        return functional.logsigmoid(self.scores.unit_logits[q, token] * (2 * is_asked - 1))

    def empty_set(self, q: Tensor, slot: Tensor, *_: Tensor) -> Tensor:
        return functional.logsigmoid(-self.scores.member_logits[q, slot]).sum(-1)

    def member(self, q: Tensor, slot: Tensor, position: Tensor, *_: Tensor) -> Tensor:
        """Added to `empty_set`, puts one token in the set."""
        return self.scores.member_logits[q, slot, position]

    def member_within(
        self, q: Tensor, slot: Tensor, position: Tensor, first: Tensor, last: Tensor, *_: Tensor
    ) -> Tensor:
        """Like `member`, but any one token of this entry may stand for it."""
        logits = self.scores.member_logits[q, slot]
        place = torch.arange(logits.shape[1], device=q.device)
        outside = (place < first[:, None]) | (place > last[:, None])
        return (logits - _OTHER_WORD * (place != position[:, None])).masked_fill(outside, MASKED).logsumexp(1)

    def size(self, q: Tensor, size: Tensor, relation: Tensor, limit: Tensor, *_: Tensor) -> Tensor:
        """The first slot's set has this many members that pass the bound (relation 0 is no bound)."""
        values = self.passages[q, :, Feature.VALUE_ORDER]
        limits = self.questions[q, limit, Feature.VALUE_ORDER][:, None]
        passes = [values >= 0, *((values > 0) & holds(values, limits) for holds in RELATIONS.values())]  # type: ignore[arg-type]
        rows = torch.arange(len(q), device=q.device)
        logits = self.scores.member_logits[q, 0].masked_fill(~torch.stack(passes, 1)[rows, relation], MASKED)
        return size_log_probs(logits, int(size.max()))[rows, size]

    def size_gap(self, q: Tensor, gap: Tensor, *_: Tensor) -> Tensor:
        joint, gaps = self._size_pairs(q)
        return _log((joint * (gaps.abs() == gap[:, None, None])).sum((1, 2)))

    def sizes_ordered(self, q: Tensor, greater_slot: Tensor, *_: Tensor) -> Tensor:
        joint, gaps = self._size_pairs(q)
        return _log((joint * (gaps * (1 - 2 * greater_slot)[:, None, None] > 0)).sum((1, 2)))

    def ordered(self, q: Tensor, greater_slot: Tensor, kind: Tensor, *_: Tensor) -> Tensor:
        """Of the first two slots, this one arrives at the larger number, later date or later word."""
        keys = torch.stack([sort_keys(self.passages, order) for order in KINDS], 1)[q, kind]
        pointer = self._pointer[..., : keys.shape[1]]
        return _log(exceeds(pointer[q, greater_slot, kind], pointer[q, 1 - greater_slot, kind], keys))

    def no_bounds(self, q: Tensor, *_: Tensor) -> Tensor:
        return (self.scores.bound_logits[q].log_softmax(1)[:, 0] * holds_value(self.questions[q])).sum(1)

    def bound(self, q: Tensor, relation: Tensor, token: Tensor, *_: Tensor) -> Tensor:
        """Added to `no_bounds`, makes one of the question's numbers a threshold."""
        return self.scores.bound_logits[q, relation, token] - self.scores.bound_logits[q, 0, token]

    def span(self, q: Tensor, first: Tensor, last: Tensor, *_: Tensor) -> Tensor:
        edges = self.scores.span_logits.log_softmax(-1)
        return edges[q, 0, first] + edges[q, 1, last]

    def question_span(self, q: Tensor, role: Tensor, first: Tensor, last: Tensor, *_: Tensor) -> Tensor:
        """Role 0 is the answer; 1 and 2 are a comparison's options."""
        edges = self.scores.question_span_logits.log_softmax(-1)
        return edges[q, 2 * role, first] + edges[q, 2 * role + 1, last]

    def untagged(self, q: Tensor, *_: Tensor) -> Tensor:
        return self._tags[q, 0].sum(-1)

    def tagged(self, q: Tensor, first: Tensor, last: Tensor, *_: Tensor) -> Tensor:
        """Added to `untagged`, tags one span."""
        gain = self._tags[q, 1:] - self._tags[q, :1]
        return _sum_between(gain[:, 0], first, first) + _sum_between(gain[:, 1], first + 1, last)

    def owned_by_item(self, q: Tensor, anchor: Tensor, first: Tensor, last: Tensor, *_: Tensor) -> Tensor:
        return self._owner(q, anchor[:, None], first, last)[:, 0]

    def owned_by_slot(self, q: Tensor, first: Tensor, last: Tensor, *_: Tensor) -> Tensor:
        """This span owns whatever the first slot arrives at, summed over the likeliest items."""
        pointer = self._pointer[q, 0, KINDS.index("word"), : self.passages.shape[1]]
        likeliest, anchors = pointer.topk(min(_OWNER_ANCHORS, pointer.shape[1]))
        return (_log(likeliest) + self._owner(q, anchors, first, last)).logsumexp(1)

    def cue(self, q: Tensor, slot: Tensor, first: Tensor, last: Tensor, is_own: Tensor, *_: Tensor) -> Tensor:
        """These question tokens name the slot's operand, or another's."""
        logits = self.scores.cue_logits[q, slot] * (2 * is_own[:, None] - 1)
        return _sum_between(functional.logsigmoid(logits), first, last) / (last - first + 1)

    def unsigned(self, q: Tensor, *_: Tensor) -> Tensor:
        is_number = self.passages[q, :, Feature.VALUE_ORDER] > 0
        return (self.scores.sign_logits[q].log_softmax(1)[:, 0] * is_number).sum(1)

    def signed(self, q: Tensor, sign: Tensor, token: Tensor, *_: Tensor) -> Tensor:
        """Added to `unsigned`, adds or subtracts one number."""
        return self.scores.sign_logits[q, sign, token] - self.scores.sign_logits[q, 0, token]

    @cached_property
    def _tokens(self) -> Tensor:
        """By position: the passage's tokens, then the question's reversed."""
        return torch.cat([self.passages, self.questions.flip(1)], 1)

    @cached_property
    def _pointer_logits(self) -> Tensor:
        return torch.cat([self.scores.pointer_logits, self.scores.question_pointer_logits.flip(2)], 2)

    @cached_property
    def _allowed(self) -> Tensor:
        """[questions, kinds, positions]"""
        allowed = self._tokens[..., list(KIND_COLUMNS)].transpose(1, 2) > 0
        allowed[:, KINDS.index("word"), self.passages.shape[1] :] = False
        return allowed

    @cached_property
    def _picked(self) -> Tensor:
        """[questions, slots, positions]: the chance of arriving at a token by a pick from the slot's set."""
        members, picks = (
            self.scores.member_logits[:, :_SEARCHED_SLOTS],
            self.scores.pick_logits[:, :_SEARCHED_SLOTS],
        )
        picked = pick_probs(members.flatten(0, 1), self.passages.repeat_interleave(_SEARCHED_SLOTS, 0))
        from_sets = (picks.softmax(-1)[..., 1:, None] * picked.unflatten(0, members.shape[:2])).sum(2)
        return functional.pad(from_sets, (0, self.questions.shape[1]))

    @cached_property
    def _pointer(self) -> Tensor:
        """[questions, slots, kinds, positions], whatever the slots' roles."""
        logits, picks = (
            self._pointer_logits[:, :_SEARCHED_SLOTS],
            self.scores.pick_logits[:, :_SEARCHED_SLOTS],
        )
        direct = logits[:, :, None].masked_fill(~self._allowed[:, None], MASKED).softmax(-1)
        return picks.softmax(-1)[..., :1, None] * direct + self._picked[:, :, None]

    @cached_property
    def _tags(self) -> Tensor:
        """A word's tag is that of its first piece."""
        return self.scores.tag_logits.log_softmax(1) * self.passages[:, None, :, Feature.STARTS_WORD]

    def _size_pairs(self, q: Tensor) -> tuple[Tensor, Tensor]:
        sizes = size_log_probs(self.scores.member_logits[q, :2], _LARGEST_COMPARED_SET).exp()
        counts = torch.arange(_LARGEST_COMPARED_SET + 1, device=q.device)
        return sizes[:, 0, :, None] * sizes[:, 1, None], counts[:, None] - counts

    def _owner(self, q: Tensor, anchors: Tensor, first: Tensor, last: Tensor) -> Tensor:
        scores = self.scores
        columns = torch.arange(scores.owner_queries.shape[1], device=q.device)
        queries = scores.owner_queries[q[:, None, None], columns, anchors[..., None]]
        edges = owner_log_probs(
            queries, scores.owner_keys[q], scores.owner_layout_logits[q], self.passages[q], anchors
        )
        rows = torch.arange(len(q), device=q.device)
        return edges[rows, :, 0, first] + edges[rows, :, 1, last]


def negative_log_likelihood(factors: Factors, labels: Tensor) -> Tensor:
    """The mean over the questions that have a derivation."""
    question, derivation, kind = labels[:, :3].unbind(1)
    width = int(derivation.max()) + 1
    cell = question * width + derivation
    totals = torch.zeros(len(factors.questions) * width, device=labels.device)
    for number in kind.unique().tolist():
        rows = kind == number
        log_probs = getattr(factors, FACTORS[number])(question[rows], *labels[rows, 3:].unbind(1))
        totals = totals.index_add(0, cell[rows], log_probs)
    exists = torch.zeros_like(totals, dtype=torch.bool).index_fill(0, cell, True)
    return -totals.masked_fill(~exists, -torch.inf).view(-1, width)[question.unique()].logsumexp(1).mean()
