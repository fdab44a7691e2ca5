"""Ernie. Importing this registers the model with transformers, and the `drop-qa` pipeline."""

from pathlib import Path

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering
from transformers.pipelines import PIPELINE_REGISTRY

from .configuration_ernie_drop import ErnieDropConfig
from .modeling_ernie_drop import ErnieDropForQuestionAnswering
from .net_heads import ErnieDropOutput
from .pipeline_drop_qa import DropQAPipeline
from .processing_ernie_drop import ErnieDropProcessor

__all__ = [
    "DEFAULT_MODEL",
    "METRIC_PATH",
    "DropQAPipeline",
    "ErnieDropConfig",
    "ErnieDropForQuestionAnswering",
    "ErnieDropOutput",
    "ErnieDropProcessor",
]

DEFAULT_MODEL = str(Path(__file__).parent / "checkpoint")
METRIC_PATH = str(Path(__file__).parent / "evaluation" / "drop_metric" / "drop_metric.py")

AutoConfig.register(ErnieDropConfig.model_type, ErnieDropConfig)
AutoModel.register(ErnieDropConfig, ErnieDropForQuestionAnswering)
AutoModelForQuestionAnswering.register(ErnieDropConfig, ErnieDropForQuestionAnswering)
PIPELINE_REGISTRY.register_pipeline(
    "drop-qa",
    pipeline_class=DropQAPipeline,
    pt_model=AutoModelForQuestionAnswering,
    default={"model": (DEFAULT_MODEL, "main")},
    type="text",
)
