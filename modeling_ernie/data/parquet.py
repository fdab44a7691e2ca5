"""Stream the rows of a Parquet file, with each value as it was written."""

import datetime
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .cell_formats import instant_text

_BATCH_ROWS = 256
_NARROW_FLOATS: dict[str, Any] = {"halffloat": np.float16, "float": np.float32}


def parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet  # Slow to import, and no other format needs it.

    with path.open("rb") as stream:
        for batch in pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=_BATCH_ROWS):
            columns = [
                [_written(value, column.type) for value in column.to_pylist()] for column in batch.columns
            ]
            for values in zip(*columns, strict=True):
                yield dict(zip(batch.schema.names, values, strict=True))


def _written(value: Any, kind: Any) -> Any:
    """`kind` is the value's Arrow type."""
    if isinstance(value, list):
        return [_written(item, getattr(kind, "value_type", None)) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return instant_text(value)
    if isinstance(value, float):
        # Widened as it is, the 32-bit 12.3 would become 12.300000190734863.
        narrow = _NARROW_FLOATS.get(str(getattr(kind, "value_type", kind)), float)
        return None if math.isnan(value) else float(str(narrow(value)))
    return value
