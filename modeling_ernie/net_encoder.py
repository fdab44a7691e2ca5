"""Runs the encoder: once per passage, or jointly with each question.

Reading once, passage tokens attend only to their window of the passage, and a question's tokens
attend to themselves and to the whole passage at every layer. Sequences are concatenated, never
padded, so a batch costs what its tokens cost.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from .configuration_ernie_drop import ErnieDropConfig
from .net_int8 import project_each, rounded_for_attention
from .net_kernels import activate, attend, round_rows, send

# On a CPU, a pass's activations stay in the cache, however long the passage. A GPU wants fewer, larger ones.
_TOKENS_PER_CPU_PASS, _TOKENS_PER_GPU_PASS = 1024, 16384
_TOKENS_PER_JOINT_PASS = 4096
# In training and on a GPU, questions share one attention call, whose cost grows with the square of this.
_TOKENS_PER_ATTENTION = 96
# Attention takes the layer's number and its queries, keys and values, each [1, heads, tokens, size].
# It gives the result for each stretch of tokens in turn.
Attention = Callable[[int, Tensor, Tensor, Tensor], list[Tensor]]


@dataclass(frozen=True)
class Window:
    """Tokens `start:stop` are encoded together; the states of `first_owned:stop_owned` are kept."""

    start: int
    stop: int
    first_owned: int
    stop_owned: int

    def owned(self, offset: int) -> slice:
        """The kept tokens of a sequence in which this window begins at `offset`."""
        return slice(offset + self.first_owned - self.start, offset + self.stop_owned - self.start)


@dataclass
class PassageMemory:
    """All that questions need of a passage: its final states, and each layer's keys and values."""

    states: Tensor
    keys: list[Tensor]
    values: list[Tensor]


class _Asked(NamedTuple):
    """A passage's questions."""

    lengths: list[int]
    memory: PassageMemory
    bias: Tensor | None


def cut_windows(length: int, capacity: int) -> list[Window]:
    """Equal overlapping windows, with each token owned by exactly one."""
    margin = capacity // 14
    if length <= capacity:
        return [Window(0, length, 0, length)]
    count = math.ceil(length / (capacity - 2 * margin))
    cuts = [length * number // count for number in range(count + 1)]
    return [
        Window(max(0, first - margin), min(length, stop + margin), first, stop)
        for first, stop in zip(cuts, cuts[1:], strict=False)
    ]


def _runs(sizes: Sequence[int], budget: int) -> Iterator[slice]:
    """Consecutive runs whose sizes add up to at most `budget`, or that hold one item."""
    start = total = 0
    for index, size in enumerate(sizes):
        if total and total + size > budget:
            yield slice(start, index)
            start, total = index, 0
        total += size
    yield slice(start, len(sizes))


class Reader:
    """Takes each text as its input embeddings, [tokens, size]. A question's states start with [CLS]."""

    def __init__(self, encoder: Any, config: ErnieDropConfig) -> None:
        self.encoder, self.config = encoder, config
        self.opening, self.closing, _ = (
            encoder.get_input_embeddings().weight[id_ : id_ + 1] for id_ in config.special_token_ids
        )
        self.device = self.opening.device
        self.dropout = getattr(config.encoder_config, "attention_probs_dropout_prob", 0.0) * encoder.training
        self.passage_type = int(getattr(config.encoder_config, "type_vocab_size", 1) > 1)

    def passages(self, passages: Sequence[Tensor]) -> list[PassageMemory]:
        # Passage positions start past a usual question's, as they do in joint reading.
        offset = self.config.window // 8
        windows = [
            (number, window)
            for number, passage in enumerate(passages)
            for window in cut_windows(len(passage), self.config.window - offset - 1)
        ]
        parts: list[list[PassageMemory]] = [[] for _ in passages]
        budget = _TOKENS_PER_CPU_PASS if self.opening.is_cpu else _TOKENS_PER_GPU_PASS
        for run in _runs([window.stop - window.start for _, window in windows], budget):
            texts = [passages[number][window.start : window.stop] for number, window in windows[run]]
            memories = [PassageMemory(text, [], []) for text in texts]
            owned = [window.owned(1) for _, window in windows[run]]
            attention = partial(
                _attend_within_windows, [len(text) + 2 for text in texts], owned, memories, self.dropout
            )
            states = self._encode(texts, offset, self.passage_type, attention)
            for (number, _), memory, kept, state in zip(windows[run], memories, owned, states, strict=True):
                memory.states = state[kept]
                parts[number].append(memory)
        return [_join(windows) for windows in parts]

    def questions(
        self,
        groups: Sequence[Sequence[Tensor]],
        memories: Sequence[PassageMemory],
        biases: Sequence[Tensor | None] = (),
    ) -> list[Tensor]:
        """The states of each passage's group of questions, in one list.

        A passage's bias, [questions, length], is added to its questions' attention.
        """
        texts = [question for group in groups for question in group]
        asked = [
            _Asked([len(question) + 2 for question in group], memory, bias)
            for group, memory, bias in zip(groups, memories, biases or [None] * len(groups), strict=True)
        ]
        if self.opening.is_cpu and not torch.is_grad_enabled() and not self.dropout:
            return self._encode(texts, 1, 0, partial(_attend_in_turn, asked))
        blocks = []
        for lengths, memory, bias in asked:
            for run in _runs(lengths, _TOKENS_PER_ATTENTION):
                mask = self._question_mask(lengths[run], memory, None if bias is None else bias[run])
                blocks.append((sum(lengths[run]), memory, mask))
        return self._encode(texts, 1, 0, partial(_attend_to_passages, blocks, self.dropout))

    def jointly(self, pairs: Sequence[tuple[Tensor, Tensor]]) -> list[tuple[Tensor, Tensor]]:
        """The states of each (question, passage) pair. A question's are averaged over the windows."""
        plans = [
            cut_windows(len(passage), self.config.window - len(question) - 3) for question, passage in pairs
        ]
        sequences, types = [], []
        for (question, passage), windows in zip(pairs, plans, strict=True):
            for window in windows:
                text = passage[window.start : window.stop]
                sequences.append(torch.cat([self.opening, question, self.closing, text, self.closing]))
                types.append(torch.arange(len(sequences[-1]), device=self.device) >= len(question) + 2)
        states: list[Tensor] = []
        for run in _runs([len(sequence) for sequence in sequences], _TOKENS_PER_JOINT_PASS):
            inputs = {
                "inputs_embeds": pad_sequence(sequences[run], batch_first=True),
                "attention_mask": pad_sequence(
                    [torch.ones_like(row) for row in types[run]], batch_first=True
                ).long(),
            }
            if self.passage_type:
                inputs["token_type_ids"] = pad_sequence(types[run], batch_first=True).long()
            states += self.encoder(**inputs).last_hidden_state.unbind()
        remaining, results = iter(states), []
        for (question, _), windows in zip(pairs, plans, strict=True):
            read = [(window, next(remaining)) for window in windows]
            asked = torch.stack([state[: len(question) + 2] for _, state in read]).mean(0)
            results.append(
                (asked, torch.cat([state[window.owned(len(question) + 2)] for window, state in read]))
            )
        return results

    def _question_mask(
        self, lengths: Sequence[int], memory: PassageMemory, bias: Tensor | None
    ) -> Tensor | None:
        """Keeps questions that share an attention call from seeing each other."""
        if len(lengths) == 1 and bias is None:
            return None
        owner = send([number for number, length in enumerate(lengths) for _ in range(length)], self.device)
        apart = torch.where(owner[:, None] == owner, 0.0, -math.inf).to(memory.keys[0].dtype)
        if bias is None:
            return functional.pad(apart, (len(memory.states), 0))
        return torch.cat([bias[owner].to(apart.dtype), apart], 1)

    def _encode(
        self, texts: Sequence[Tensor], offset: int, token_type: int, attention: Attention
    ) -> list[Tensor]:
        """Wraps each text in [CLS] and [SEP], with its own tokens' positions starting at `offset`."""
        lengths = [len(text) + 2 for text in texts]
        embedded = torch.cat([part for text in texts for part in (self.opening, text, self.closing)])
        positions = [position for text in texts for position in (0, *range(offset, offset + len(text) + 1))]
        position_ids = send(positions, self.device)[None]
        states = self.encoder.embeddings(
            inputs_embeds=embedded[None],
            position_ids=position_ids + self.config.first_position,
            token_type_ids=(position_ids > 0) * token_type,
        )[0]
        states = round_rows(getattr(self.encoder, "embeddings_project", nn.Identity())(states))
        for number, layer in enumerate(self.encoder.encoder.layer):
            states = run_layer(layer, states, len(positions), partial(attention, number))
        return list(states[: len(positions)].split(lengths))


def run_layer(layer: Any, states: Tensor, length: int, attention: Callable[..., list[Tensor]]) -> Tensor:
    block = layer.attention.self
    projected = (
        each[:length].view(1, length, block.num_attention_heads, -1).transpose(1, 2)
        for each in project_each((block.query, block.key, block.value), states)
    )
    parts = attention(*projected)
    attended = torch.cat([*parts, parts[0].new_zeros(len(states) - length, parts[0].shape[1])])
    states = _add_and_normalise(layer.attention.output, attended.to(states.dtype), states)
    [expanded] = project_each((layer.intermediate.dense,), states)
    expanded = activate(layer.intermediate.intermediate_act_fn, expanded)
    return _add_and_normalise(layer.output, expanded, states)


def _add_and_normalise(block: Any, update: Tensor, states: Tensor) -> Tensor:
    [update] = project_each((block.dense,), update)
    return block.LayerNorm(block.dropout(update) + states)


def _attend_within_windows(
    lengths: list[int],
    owned: list[slice],
    memories: list[PassageMemory],
    dropout: float,
    layer: int,
    *projected: Tensor,
) -> list[Tensor]:
    attended = []
    queries, keys, values = (tensor.split(lengths, 2) for tensor in rounded_for_attention(projected))
    for query, key, value, kept, memory in zip(queries, keys, values, owned, memories, strict=True):
        attended.append(attend(query, key, value, dropout=dropout))
        # Copies, so that a cached passage does not keep its batch alive.
        memory.keys.append(key[:, :, kept].contiguous())
        memory.values.append(value[:, :, kept].contiguous())
    return attended


def _attend_to_passages(
    blocks: list[tuple[int, PassageMemory, Tensor | None]], dropout: float, layer: int, *projected: Tensor
) -> list[Tensor]:
    queries, keys, values = (tensor.split([length for length, _, _ in blocks], 2) for tensor in projected)
    return [
        attend(
            query,
            torch.cat([memory.keys[layer], key], 2),
            torch.cat([memory.values[layer], value], 2),
            mask,
            dropout,
        )
        for query, key, value, (_, memory, mask) in zip(queries, keys, values, blocks, strict=True)
    ]


def _attend_in_turn(asked: list[_Asked], layer: int, *projected: Tensor) -> list[Tensor]:
    """One call a question, so that not even its last bit, which int8 would amplify, depends on the others.

    A passage is copied once, and its questions take turns in the room that is left after it.
    """
    lengths = [length for each in asked for length in each.lengths]
    projected = tuple(tensor.float() for tensor in projected)
    questions = zip(*(tensor.split(lengths, 2) for tensor in projected), strict=True)
    attended = []
    for lengths, memory, bias in asked:
        start, room = len(memory.states), projected[0][:, :, : max(lengths)]
        keys, values = (torch.cat([kept[layer], room], 2) for kept in (memory.keys, memory.values))
        for number, length in enumerate(lengths):
            stop = start + length
            query, keys[:, :, start:stop], values[:, :, start:stop] = next(questions)
            mask = None if bias is None else functional.pad(bias[number, None], (0, length))
            attended.append(attend(query, keys[:, :, :stop], values[:, :, :stop], mask))
    return attended


def _join(windows: list[PassageMemory]) -> PassageMemory:
    """Empties the windows layer by layer, so that a long passage is never held twice."""
    joined = PassageMemory(torch.cat([window.states for window in windows]), [], [])
    if len(windows) == 1:
        return PassageMemory(joined.states, windows[0].keys, windows[0].values)
    while windows[0].keys:
        joined.keys.append(torch.cat([window.keys.pop(0) for window in windows], 2))
        joined.values.append(torch.cat([window.values.pop(0) for window in windows], 2))
    return joined
