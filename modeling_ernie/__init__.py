"""Ernie. Importing this registers the model with transformers, and the `drop-qa` pipeline."""

from pathlib import Path

from .configuration_ernie_drop import ErnieDropConfig
from .modeling_ernie_drop import ErnieDropForQuestionAnswering
from .net_heads import ErnieDropOutput
from .pipeline_drop_qa import DropQAPipeline
from .processing_ernie_drop import ErnieDropProcessor
from .registration import register
from .retrieval import Collection

__all__ = [
    "DEFAULT_MODEL",
    "METRIC_PATH",
    "Collection",
    "DropQAPipeline",
    "ErnieDropConfig",
    "ErnieDropForQuestionAnswering",
    "ErnieDropOutput",
    "ErnieDropProcessor",
]

DEFAULT_MODEL = str(Path(__file__).parent / "checkpoint")
METRIC_PATH = str(Path(__file__).parent / "evaluation" / "drop_metric" / "drop_metric.py")

register(DEFAULT_MODEL)
