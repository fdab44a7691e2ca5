"""Take typed fields out of parsed records, with errors that say where a record is wrong."""

from collections.abc import Mapping
from typing import Any


def field(record: Any, name: str, kind: type | tuple[type, ...], where: str, default: Any = None) -> Any:
    """Return `record[name]`. A field without a default is required."""
    if not isinstance(record, Mapping):
        raise ValueError(f"{where} must be an object, not {type(record).__name__}")
    value = record.get(name)
    if value is None:
        if default is None:
            raise ValueError(f"{where} has no {name!r}")
        return default
    if not isinstance(value, kind):
        expected = (kind[0] if isinstance(kind, tuple) else kind).__name__
        raise ValueError(f"{name!r} of {where} must be a {expected}, not {type(value).__name__}")
    return value


def text_field(record: Any, name: str, where: str) -> str:
    text: str = field(record, name, str, where)
    if not text.strip():
        raise ValueError(f"{name!r} of {where} is blank")
    return text


def strings(record: Any, name: str, where: str) -> list[str]:
    values: list[str] = field(record, name, list, where, default=[])
    if not all(isinstance(value, str) for value in values):
        raise ValueError(f"{name!r} of {where} must hold only strings")
    return values
