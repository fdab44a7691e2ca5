"""What depends on the hardware: which kernel multiplies, and how values reach a GPU."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith(
    "AVX"
)


def project(linear: nn.Module, states: Tensor) -> Tensor:
    """In float32 inference on x86, oneDNN's kernel is up to twice as fast as the default one.

    It is compiled and kept for each shape, so callers round the number of rows to keep the shapes few.
    """
    is_plain = type(linear) is nn.Linear and states.is_cpu and states.dtype == torch.float32
    is_inference = not torch.is_grad_enabled() and not torch.is_autocast_enabled("cpu")
    if _HAS_ONEDNN and torch.backends.mkldnn.enabled and is_plain and is_inference:
        return torch.ops.mkldnn._linear_pointwise(states, linear.weight, linear.bias, "none", [], "")
    return linear(states)


def send(values: Tensor | Sequence[int], device: torch.device) -> Tensor:
    """Copies from the host without waiting for the work that is queued on a GPU."""
    return torch.as_tensor(values).to(device, non_blocking=device.type == "cuda")
