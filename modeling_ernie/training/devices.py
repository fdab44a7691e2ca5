"""Sets up the processes and the devices that a run uses."""

from datetime import timedelta
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, InitProcessGroupKwargs

# The other processes wait while the first finds derivations, which can outlast NCCL's ten minutes.
_LONGEST_WAIT = timedelta(hours=24)


def make_accelerator(mixed_precision: str | None, **settings: Any) -> Accelerator:
    accelerator = Accelerator(
        # The loss needs float64, which Apple's GPUs lack.
        cpu=torch.backends.mps.is_available(),
        mixed_precision=mixed_precision,
        kwargs_handlers=[
            # A batch without, say, an owner question gives that head no gradient.
            DistributedDataParallelKwargs(find_unused_parameters=True, gradient_as_bucket_view=True),
            InitProcessGroupKwargs(timeout=_LONGEST_WAIT),
        ],
        **settings,
    )
    # Accelerate would report fp16, and compute in float32.
    if accelerator.mixed_precision == "fp16" and accelerator.device.type == "cpu":
        raise ValueError("fp16 needs a GPU. On a CPU, give --mixed_precision bf16 or no.")
    return accelerator
