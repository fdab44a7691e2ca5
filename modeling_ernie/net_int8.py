"""The encoders' matrix products in 8-bit integers, for answering on an x86 CPU.

Each token is rounded on a scale of its own and integer sums are exact, so a token's result does not depend on
what else is in the batch.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .net_kernels import HAS_BFLOAT16, project

# Below this many inputs, rounding costs more than the product saves.
_LEAST_INPUTS = 128
# Torch's row-wise rounding ends each row of bytes with its step and its lowest value, as two floats.
_TRAILING_BYTES = 8
# oneDNN's output scale, zero point and type, and the activation that it would fuse.
_AS_FLOATS = (1.0, 0, torch.float32, "none", (), "")


class Int8Product:
    """Linear layers that take the same input, as one matrix of bytes."""

    @torch.no_grad()
    def __init__(self, weights: Sequence[Tensor], biases: Sequence[Tensor]) -> None:
        weight = torch.cat(list(weights))
        # Without VNNI, pairs of products are added in 16 bits. They fit if their weights' sum is a byte too.
        largest = torch.maximum(weight.abs().amax(1), (weight[:, ::2] + weight[:, 1::2]).abs_().amax(1))
        self.steps = (largest / 127).clamp(min=1e-12)
        rounded = weight.div_(self.steps[:, None]).round_()
        self.row_sums, self.bias = rounded.sum(1) * self.steps, torch.cat(list(biases))
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        padded = functional.pad(rounded.to(torch.int8), (0, _TRAILING_BYTES))
        self.packed = torch.ops.onednn.qlinear_prepack(padded, None)

    def __call__(self, states: Tensor) -> Tensor:
        rows = torch.ops.quantized.embedding_bag_byte_prepack(states)
        step, lowest = rows.view(torch.float32)[:, -2:].split(1, 1)
        product = torch.ops.onednn.qlinear_pointwise(
            rows, 1.0, 0, self.packed, self.steps, self.zero_points, None, *_AS_FLOATS
        )
        return torch.addcmul(self.bias, product, step, out=product).addcmul_(lowest, self.row_sums)


@cache
def has_int8_kernels() -> bool:
    """The operators are private to torch, so they are tried once, on the sums likeliest to overflow."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    weight, states = torch.ones(2, 16, _LEAST_INPUTS, dtype=torch.float32, device="cpu")
    states[:, 0] = -1
    try:
        found = Int8Product([weight], [weight[:, 0]])(states)
    except (AttributeError, RuntimeError):
        return False
    return torch.allclose(found, states @ weight.T + 1, rtol=0.02)


# Filled as the layers are first used, and so good only while the weights stay as they are.
Int8Products = dict[tuple[nn.Module, ...], Int8Product | None]
_in_force: ContextVar[Int8Products | None] = ContextVar("int8_products", default=None)


@contextmanager
def multiplying_with(products: Int8Products | None) -> Iterator[None]:
    """Within this, and in this thread only, the encoders use these products. None means floating point."""
    token = _in_force.set(products)
    try:
        yield
    finally:
        _in_force.reset(token)


def project_each(linears: tuple[Any, ...], states: Tensor) -> Sequence[Tensor]:
    """The outputs of layers of one shape, for [tokens, size]."""
    products = _in_force.get()
    if products is not None:
        if linears not in products:
            products[linears] = _packed(linears)
        if product := products[linears]:
            return product(states).chunk(len(linears), 1)
    return [project(linear, states) for linear in linears]


def rounded_for_attention(projected: Sequence[Tensor]) -> Sequence[Tensor]:
    """Beside int8 products, a text attends to itself in bfloat16, on a processor that has it."""
    if HAS_BFLOAT16 and any((_in_force.get() or {}).values()):
        return [each.bfloat16() for each in projected]
    return projected


def _packed(linears: tuple[Any, ...]) -> Int8Product | None:
    if not all(map(_suits_int8, linears)) or not has_int8_kernels():
        return None
    return Int8Product([linear.weight for linear in linears], [linear.bias for linear in linears])


def _suits_int8(linear: Any) -> bool:
    """An adapter or a hook must still be called."""
    return (
        type(linear) is nn.Linear
        and not (linear._forward_pre_hooks or linear._forward_hooks)
        and linear.weight.is_cpu
        and linear.weight.dtype == torch.float32
        and linear.in_features >= _LEAST_INPUTS
        and linear.in_features % 4 == 0
    )
