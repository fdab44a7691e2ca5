"""The task names by which `transformers.pipeline` finds Ernie's pipeline."""

from typing import Any

TASK = "drop-qa"
# The Hub builds its snippet from the card's `pipeline_tag`, which must be a task that the Hub knows.
HUB_TASK = "question-answering"


def task_entry() -> dict[str, Any]:
    return {"impl": "pipeline_drop_qa.DropQAPipeline", "pt": ["AutoModelForQuestionAnswering"]}


class CustomPipelines(dict[str, Any]):
    """A loaded config's `custom_pipelines`, of which `pipeline` asks two things that no plain dict suits.

    It infers the task only where exactly one is listed, so this lists one. And it runs the repo's code
    for any task that is `in` here, so both names are for a checkpoint's code, and neither for the package.
    """

    def __init__(self) -> None:
        super().__init__({TASK: task_entry()})

    def __contains__(self, task: object) -> bool:
        return task in (TASK, HUB_TASK) and __name__.startswith("transformers_modules.")

    def __getitem__(self, task: str) -> dict[str, Any]:
        """A new entry each time, since `pipeline` overwrites parts of it."""
        if task not in (TASK, HUB_TASK):
            raise KeyError(task)
        return task_entry()
