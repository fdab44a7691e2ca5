"""What a GPU needs of the network, checked without one.

Tensors on torch's `meta` device have no values, so reading one back, which on a GPU is a wait, raises.
"""

import pytest
import torch
from tiny import make_model, make_tokenizer
from torch.overrides import TorchFunctionMode
from worked_examples import ELECTION

from modeling_ernie import ErnieDropProcessor


class BlockingCopies(TorchFunctionMode):
    """Notes the calls that bring the host's values to the device, other than as `kernels.send` does."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, function.__name__
        result = function(*args, **kwargs)
        parts = [part for arg in args for part in (arg if isinstance(arg, tuple) else [arg])]
        takes_list = name in ("tensor", "as_tensor", "new_tensor", "__getitem__", "__setitem__")
        from_host = any(
            part.is_cpu and part.dim() if torch.is_tensor(part) else takes_list and isinstance(part, list)
            for part in parts
        )
        on_device = any(torch.is_tensor(part) and part.is_meta for part in (result, *parts))
        if from_host and on_device and "non_blocking" not in kwargs:
            self.calls.append(name)
        return result


def test_every_kind_of_blocking_copy_is_noticed():
    values = torch.zeros(3, 4, device="meta")
    with BlockingCopies() as copies:
        values[:, [0, 1]] = values[torch.tensor([0, 1, 2]), :2]
        torch.tensor([1], device="meta") + torch.ones(2).to("meta")
    assert copies.calls == ["__getitem__", "__setitem__", "tensor", "to"]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@torch.no_grad()
def test_scoring_never_waits_for_the_device(dtype):
    model = make_model().to("meta", dtype)
    contexts = ["Ana won.", ELECTION.context, f"{ELECTION.context} " * 20] * 12
    inputs = ErnieDropProcessor(make_tokenizer())(["How many seats did Labor win?"] * 36, contexts)
    inputs |= {name: inputs[name].to("meta") for name in ("passage_tokens", "question_tokens")}
    assert inputs["passage_lengths"].max() > model.config.window
    with BlockingCopies() as copies:
        scores = model(**inputs)
    assert copies.calls == []
    assert all(len(rows) == 36 and rows.is_meta and rows.dtype == torch.float32 for rows in scores.values())
