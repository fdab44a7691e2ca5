"""Finds out early that a folder cannot be written, and leaves nothing half-written when a disk fills."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def check_writable(folder: Path, size: int = 0) -> None:
    """Whether `size` bytes can go into a folder, which need not exist yet."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise OSError(f"Cannot write to {folder}: {error.strerror}.") from error
    if (free := shutil.disk_usage(existing).free) < size:
        raise OSError(f"The run needs {size / 1e6:,.0f} MB in {folder}, and {free / 1e6:,.0f} MB are free.")


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """An empty folder, which is removed again if writing to it fails."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(parents=True)
        yield folder
    except Exception as error:  # For a full disk, tokenizers raises nothing narrower.
        shutil.rmtree(folder, ignore_errors=True)
        raise OSError(f"Could not write to {folder.parent}: {error}") from error
