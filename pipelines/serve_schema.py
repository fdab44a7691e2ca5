"""How the OpenAPI page describes `POST /`. `modeling_ernie.request_format` does the checking."""

from typing import Any

from modeling_ernie.request_format import PARAMETERS

Schema = dict[str, Any]
_QUESTION = "How many more seats did Labor win than Reform?"
_CONTEXT = "Labor carried 40 seats, Reform 12."
_DOCUMENTS = [
    {"id": "north", "text": "Labor carried 40 seats."},
    {"id": "south", "text": "Reform carried 12."},
]
_REFUSALS = {
    "400": "A bad request",
    "403": "The Host header does not name this machine",
    "408": "The request stalled",
    "413": "The request is too large",
    "429": "Too many requests are waiting",
}


def _typed(*names: str) -> Schema:
    return {"type": names[0] if len(names) == 1 else list(names)}


def _object(properties: Schema, *required: str) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required)}


def _array(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _one_or_many(item: Schema) -> Schema:
    return {"anyOf": [item, _array(item)]}


def _content(schema: Schema, **more: Any) -> Schema:
    return {"content": {"application/json": {"schema": schema, **more}}}


_TEXT, _ID, _OFFSET = _typed("string"), _typed("string", "integer"), _typed("integer", "null")
_INPUT = _object(
    {
        "question": _one_or_many(_TEXT),
        "context": _one_or_many(_TEXT),
        "documents": _array({"anyOf": [_TEXT, _object({"text": _TEXT, "id": _ID}, "text")]}),
    },
    "question",
)
_EVIDENCE = _object({"text": _TEXT, "source": _TEXT, "start": _OFFSET, "end": _OFFSET, "document": _ID})
_RESULT = _object(
    dict.fromkeys(("answer", "display", "type", "operation", "explanation"), _TEXT)
    | {"score": _typed("number"), "start": _OFFSET, "end": _OFFSET, "unit": _typed("string", "null")}
    | {
        "spans": _array(_TEXT),
        "evidence": _array(_EVIDENCE),
        "document": _typed("string", "integer", "null"),
    },
    "answer",
    "score",
)


def describe_answering(has_folder: bool) -> Schema:
    examples = {
        "A context": {"inputs": {"question": _QUESTION, "context": _CONTEXT}},
        "A batch, with candidates": {
            "inputs": [{"question": question, "context": _CONTEXT} for question in (_QUESTION, "Who won?")],
            "parameters": {"top_k": 3},
        },
        "Documents": {"inputs": {"question": _QUESTION, "documents": _DOCUMENTS}},
    }
    if has_folder:
        examples["The server's folder"] = {"inputs": {"question": "What was the total?"}}
    parameters = _object({name: _typed(kind) for name, kind in PARAMETERS.items()})
    request = _object(
        {"inputs": _one_or_many({"anyOf": [_INPUT, _TEXT]}), "parameters": parameters}, "inputs"
    )
    shown = {name: {"value": body} for name, body in examples.items()}
    refusal = _content(_object({"error": _TEXT}, "error"))
    return {
        "requestBody": {"required": True, **_content(request, examples=shown)},
        "responses": {
            "200": {
                "description": "One result, or a list for a batch. With `top_k` above 1, each is a list.",
                **_content({"anyOf": [_RESULT, _array(_one_or_many(_RESULT))]}),
            },
            **{status: {"description": text, **refusal} for status, text in _REFUSALS.items()},
        },
    }
