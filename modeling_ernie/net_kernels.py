"""What depends on the hardware: which kernels run, and how values reach a GPU."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.activations import GELUActivation

_PREFERS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_ROUND_QUERIES, _ROUND_KEYS = 16, 32


def _onednn_linear(states: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")


class _OneDnnLinear(torch.autograd.Function):
    """oneDNN's operator has no gradient of its own."""

    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(states, weight)
        return _onednn_linear(states, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        states, weight = context.saved_tensors
        for_states, for_weight, for_bias = context.needs_input_grad
        rows = gradient.flatten(0, -2)
        return (
            gradient @ weight if for_states else None,
            rows.T @ states.flatten(0, -2) if for_weight else None,
            rows.sum(0) if for_bias else None,
        )


def project(linear: Any, states: Tensor) -> Tensor:
    """In float32 with AVX-512, oneDNN's kernel is up to twice as fast as the default. With AVX2 it is slower.

    It is compiled and kept for each shape, so callers round the number of rows to keep the shapes few.
    """
    is_plain = type(linear) is nn.Linear and states.is_cpu and states.dtype == torch.float32
    if (
        _PREFERS_ONEDNN
        and torch.backends.mkldnn.enabled
        and is_plain
        and not torch.is_autocast_enabled("cpu")
    ):
        multiply = _OneDnnLinear.apply if torch.is_grad_enabled() else _onednn_linear
        return multiply(states, linear.weight, linear.bias)
    return linear(states)


def activate(activation: Any, states: Tensor) -> Tensor:
    """May overwrite `states`, the widest tensor of a layer."""
    is_plain = type(activation) is GELUActivation and not torch.is_grad_enabled()
    return torch.ops.aten.gelu_(states) if is_plain else activation(states)


def round_rows(states: Tensor) -> Tensor:
    """Adds a few rows of zeros, so that oneDNN meets few shapes: 16 for each doubling of the length."""
    multiple = max(4, 2 ** len(states).bit_length() // 32)
    return functional.pad(states, (0, 0, 0, -len(states) % multiple))


def attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None = None, dropout: float = 0.0
) -> Tensor:
    """From [1, heads, tokens, size] to [tokens, heads * size].

    In half precision, a CPU compiles and keeps a kernel for every new shape, which would cost a stream of
    passages a gigabyte. So shapes are rounded where bfloat16 pays, and other inference is in float32.
    """
    if query.is_cpu and query.dtype == torch.bfloat16 and (HAS_BFLOAT16 or torch.is_grad_enabled()):
        attended = _attend_in_few_shapes(query, key, value, mask, dropout)
    elif query.is_cpu and not torch.is_grad_enabled():
        attended = functional.scaled_dot_product_attention(
            query.float(), key.float(), value.float(), None if mask is None else mask.float(), dropout
        ).to(query.dtype)
    else:
        attended = functional.scaled_dot_product_attention(query, key, value, mask, dropout)
    return attended[0].transpose(0, 1).flatten(1)


def _attend_in_few_shapes(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, dropout: float
) -> Tensor:
    """Twice as fast as the fused kernel. Padding spares oneDNN from compiling kernels at every step."""
    asking, attended = query.shape[2], key.shape[2]
    more_queries, more_keys = -asking % _ROUND_QUERIES, -attended % _ROUND_KEYS
    query = functional.pad(query * query.shape[-1] ** -0.5, (0, 0, 0, more_queries))
    key, value = (functional.pad(each, (0, 0, 0, more_keys)) for each in (key, value))
    if mask is None and not torch.is_grad_enabled():
        # A second table of this size would cost more in page faults than in arithmetic.
        scores = query[0] @ key[0].transpose(1, 2)
        scores[..., attended:] = -math.inf
        weights = torch.softmax(scores, -1, out=scores)
    else:
        mask = query.new_zeros(1, attended) if mask is None else functional.pad(mask, (0, 0, 0, more_queries))
        mask = functional.pad(mask, (0, more_keys), value=-math.inf)
        weights = torch.baddbmm(mask, query[0], key[0].transpose(1, 2)).softmax(-1)
    return (functional.dropout(weights, dropout) @ value[0])[None, :, :asking]


def send(values: Tensor | np.ndarray | Sequence[Any], device: torch.device) -> Tensor:
    """Copies from the host without waiting for the work that is queued on a GPU."""
    return torch.as_tensor(values).to(device, non_blocking=device.type == "cuda")
