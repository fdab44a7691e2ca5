"""Tells transformers about the installed classes. A checkpoint's own code needs none of this."""

import logging

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoProcessor, pipelines

from .configuration_ernie_drop import ErnieDropConfig
from .modeling_ernie_drop import ErnieDropForQuestionAnswering
from .pipeline_drop_qa import DropQAPipeline
from .pipeline_tasks import HUB_TASK, TASK
from .processing_ernie_drop import ErnieDropProcessor


def register(default_model: str) -> None:
    AutoConfig.register(ErnieDropConfig.model_type, ErnieDropConfig)
    AutoModel.register(ErnieDropConfig, ErnieDropForQuestionAnswering)
    AutoModelForQuestionAnswering.register(ErnieDropConfig, ErnieDropForQuestionAnswering)
    AutoProcessor.register(ErnieDropConfig, ErnieDropProcessor)

    registry = pipelines.PIPELINE_REGISTRY
    registry.register_pipeline(
        TASK,
        pipeline_class=DropQAPipeline,
        pt_model=AutoModelForQuestionAnswering,
        default={"model": (default_model, "main")},
        type="text",
    )
    # The removed task's name leads here too, unless another library has taken it.
    registry.supported_tasks.setdefault(HUB_TASK, registry.supported_tasks[TASK])
    # Later releases refuse the names on this list before they look in the registry.
    getattr(pipelines, "REMOVED_TASKS", {}).pop(HUB_TASK, None)

    # The warning is about a default that may change on the Hub. Ours is pinned by the package.
    notice = f"No model was supplied, defaulted to {default_model} "
    logging.getLogger("transformers.pipelines").addFilter(
        lambda record: not str(record.msg).startswith(notice)
    )
