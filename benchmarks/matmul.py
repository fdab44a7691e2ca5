"""The machine's matrix-multiplication rate, and how much of that work the encoder needs."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.data.records import Passage

from .harness import timed

_SECONDS_PER_TRIAL = 0.3
# Rows, inputs and outputs: a small encoder's feed-forward layer, and a large square.
_CPU_SHAPES = ((512, 384, 1536), (1024, 1024, 1024))
_GPU_SHAPES = ((8192, 8192, 8192),)


@torch.inference_mode()
def matmul_rates(device: torch.device, dtype: torch.dtype) -> dict[str, float]:
    """The best GFLOP/s that each of torch's paths reaches. They differ twofold on some processors."""
    rates: dict[str, float] = {}
    for rows, inputs, outputs in _CPU_SHAPES if device.type == "cpu" else _GPU_SHAPES:
        states, weight = (torch.randn(size, inputs, device=device, dtype=dtype) for size in (rows, outputs))
        paths: dict[str, Callable[[], Any]] = {"default": partial(functional.linear, states, weight)}
        if device.type == "cpu" and dtype == torch.float32 and torch.backends.mkldnn.is_available():
            packed = torch.ops.mkldnn._reorder_linear_weight(weight, rows)
            paths["oneDNN"] = partial(
                torch.ops.mkldnn._linear_pointwise, states, packed, None, "none", [], ""
            )
        for name, multiply in paths.items():
            rates[name] = max(rates.get(name, 0), 2 * rows * inputs * outputs / _fastest(multiply) / 1e9)
    return rates


def _fastest(function: Callable[[], Any]) -> float:
    seconds, deadline = [timed(function)[0]], time.perf_counter() + _SECONDS_PER_TRIAL
    while time.perf_counter() < deadline:
        seconds.append(timed(function)[0])
    return min(seconds)


def encoder_flops(qa: Any, passages: Sequence[Passage]) -> int:
    """The layers' linear maps and attention. Heads, padding and overlap of windows count as overhead."""
    config, processor = qa.model.config, ErnieDropProcessor(qa.tokenizer)
    encoder = config.encoder_config
    weights = sum(
        layer.weight.numel() for layer in qa.model.encoder.modules() if type(layer) is torch.nn.Linear
    )

    def cost(tokens: int, attended: int) -> int:
        return tokens * (2 * weights + 4 * encoder.num_hidden_layers * encoder.hidden_size * attended)

    total = 0
    for passage in passages:
        tokens = processor.passage(passage.context)
        length = len(tokens)
        asked = [len(processor.question(question.text, tokens)) + 2 for question in passage.questions]
        if config.read_once:
            total += cost(length + 2, min(length + 2, config.window))
            total += sum(cost(size, length + size) for size in asked)
        else:
            total += sum(cost(length + size, min(length + size, config.window)) for size in asked)
    return total
