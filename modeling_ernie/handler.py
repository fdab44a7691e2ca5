"""What Hugging Face's Inference Endpoints run. A pushed model carries it, beside `requirements.txt`."""

from typing import Any

from transformers import pipeline
from transformers.dynamic_module_utils import get_class_from_dynamic_module


class EndpointHandler:
    def __init__(self, path: str = ".") -> None:
        self.qa: Any = pipeline("drop-qa", model=str(path), trust_remote_code=True)  # type: ignore[call-overload]
        # An endpoint loads this file on its own, where a relative import would fail.
        self.query_class = get_class_from_dynamic_module("request_format.Query", str(path))

    def __call__(self, data: dict[str, Any]) -> Any:
        query = self.query_class(data)
        query.index_documents(self.qa.collections.get)
        return query.reply(self.qa(query.rows, **query.options))
