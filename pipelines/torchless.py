"""The parts of `modeling_ernie` that need no torch, imported without it.

Importing `modeling_ernie` registers the model with transformers, which takes seconds. Giving this module
that package's `__path__` makes the same files importable here without running its `__init__`, so bad input
is refused, and predictions are scored, with no such wait. Classes imported this way are not identical to
the package's own: pass only plain data between the two.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__all__ = ["limits", "text_numbers", "readers", "records", "scores", "table_passages", "tables"]

if TYPE_CHECKING:
    from modeling_ernie import limits, text_numbers
    from modeling_ernie.data import readers, records, table_passages, tables
    from modeling_ernie.evaluation import scores
else:
    __path__ = list(find_spec("modeling_ernie").submodule_search_locations)
    _NESTED = {name: f"data.{name}" for name in ("readers", "records", "table_passages", "tables")}
    _NESTED["scores"] = "evaluation.scores"

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f".{_NESTED.get(name, name)}", __name__)
