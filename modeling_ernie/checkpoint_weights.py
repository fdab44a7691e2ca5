"""Fits stored weights to the current heads, and stores them compactly.

A head has a row for each name in a list of the config. Rows are matched by name, and a new name starts from
zero. So reading an older format is the same step as adding an operation.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from .net_heads import BOUND_NEIGHBOURS, TALLIES
from .net_judge import CLUES
from .net_locator import SLOTS
from .net_pairs import ROLES
from .program_choices import EXTENTS, PICK_NAMES, SCALES
from .program_items import RELATIONS
from .program_primitives import PRIMITIVES

Weights = dict[str, Tensor]
Rows = Mapping[str, Sequence[str]]
HEAD_ROWS: Rows = {
    "scales": SCALES,
    "picks": PICK_NAMES,
    "relations": tuple(RELATIONS),
    "slots": SLOTS,
    "extents": EXTENTS,
    "primitives": tuple(PRIMITIVES),
    "roles": ROLES,
    "clues": CLUES,
}
FORMAT_1_ROWS: Rows = {
    "scales": ("", "/thousand", "/million", "/billion", "*thousand", "*million"),
    "picks": (
        "direct", "largest", "second_largest", "third_largest", "smallest", "second_smallest", "earliest",
        "latest", "first", "second", "third", "last", "second_last",
    ),
    "relations": (">", ">=", "<", "<=", "="),
    "slots": ("a", "b", "c", "answer"),
    "extents": (),
    "primitives": (),
    "roles": (),
    "clues": (),
}  # fmt: skip
FORMAT_1_OPERATIONS = (
    "none", "span", "question_span", "spans", "tally", "number", "complement", "complement_two", "difference",
    "change", "sum", "sum_three", "sum_minus", "minus_sum", "product", "ratio", "percent_of", "share",
    "percent_change", "percent_decrease", "count", "total", "average", "complement_total", "count_difference",
    "years_between", "full_years_between", "months_between", "weeks_between", "days_between",
    "days_inclusive", "date", "year", "larger", "smaller", "later", "earlier", "told_last", "told_first",
    "more_items", "fewer_items", "owner", "owners", "commonest_owner", "football_points",
)  # fmt: skip
LATER_STAGES = ("second_look.", "judge.")
NEW_IN_FORMAT_2 = (
    "layout_embeddings.", "focus.", "heads.primitive_selector.", "heads.filter_and_role.", "heads.roles.",
    "heads.pair.", "heads.extent.", "heads.scope_and_unit.", "heads.owner_layout.",
)  # fmt: skip
_STEP = ".step"
_LARGEST_BYTE = 127


def _row_names(rows: Rows) -> dict[str, list[str]]:
    bounds = ["", *rows["relations"]]
    return {
        "heads.selector": [
            *rows["operations"],
            *(f"scale {name}" for name in rows["scales"]),
            *map(str, range(TALLIES)),
        ],
        "heads.operation_from_keywords": [*rows["operations"]],
        "heads.primitive_selector": [*rows["primitives"]],
        "heads.roles": [*rows["roles"]],
        "judge.clues": [*rows.get("clues", ())],
        "heads.pick": [*rows["picks"]],
        "heads.extent": [*rows["extents"]],
        "heads.question_token": [*map(str, range(6)), *bounds],
        "heads.bound_from_neighbours": [f"{shift} {name}" for shift in BOUND_NEIGHBOURS for name in bounds],
        "heads.question_pointer": [*rows["slots"][:-1]],
        "heads.locator.cue": [*rows["slots"]],
        "heads.locator.slot_identity": [*rows["slots"]],
    }


def match_rows(weights: Weights, stored: Rows, wanted: Rows) -> Weights:
    old_names, new_names, matched = _row_names(stored), _row_names(wanted), dict(weights)
    for name, tensor in weights.items():
        head = name.rpartition(".")[0]
        if head in old_names and old_names[head] != new_names[head]:
            if len(tensor) != len(old_names[head]):
                raise ValueError(
                    f"{name} has {len(tensor)} rows, but the config names {len(old_names[head])}."
                )
            known = dict(zip(old_names[head], tensor, strict=True))
            matched[name] = torch.stack(
                [known.get(row, torch.zeros_like(tensor[0])) for row in new_names[head]]
            )
    return matched


def from_format_1(weights: Weights, shapes: Mapping[str, torch.Size]) -> Weights:
    """Adds, as zeros, what reads layout and types. Rows are matched apart."""
    grown = weights | {
        name: torch.zeros(shape) for name, shape in shapes.items() if name.startswith(NEW_IN_FORMAT_2)
    }
    if (name := "heads.locator.from_matches.weight") in weights:
        grown[name] = torch.nn.functional.pad(weights[name], (0, shapes[name][1] - weights[name].shape[1]))
    return grown


def stored_as(weights: Weights, dtype: str) -> Weights:
    """`int8` keeps an encoder's matrices as a byte a weight and a step a row, and the rest as float16."""
    if dtype != "int8":
        return {name: tensor.to(getattr(torch, dtype)) for name, tensor in weights.items()}
    stored: Weights = {}
    for name, tensor in weights.items():
        if name.startswith(("encoder.", "second_look.layer.")) and tensor.ndim == 2:
            step = (tensor.float().abs().amax(1, keepdim=True) / _LARGEST_BYTE).clamp(min=1e-12)
            stored |= {name: (tensor / step).round().to(torch.int8), name + _STEP: step}
        else:
            stored[name] = tensor.half()
    return stored


def from_bytes(stored: Weights) -> Weights:
    return {
        name: tensor.float().mul_(stored[name + _STEP]) if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(_STEP)
    }
