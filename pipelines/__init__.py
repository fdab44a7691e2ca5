"""What people run: the `ernie-drop` command, its report and its demo."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from modeling_ernie import DropQAPipeline

__all__ = ["DropQAPipeline"]


def __getattr__(name: str) -> Any:
    """Imports torch only when the pipeline is asked for, so that the command starts at once."""
    if name == "DropQAPipeline":
        from modeling_ernie import DropQAPipeline

        return DropQAPipeline
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
