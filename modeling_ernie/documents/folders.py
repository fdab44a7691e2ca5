"""List the files under the paths that a user gave, and name each one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

MAX_FILES = 100_000
# What file managers and open Office programs leave in a folder.
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_LITTER_PREFIXES = (".", "~$")


class FoundFile(NamedTuple):
    """`is_named` says that the user gave this very file, not a folder above it."""

    name: str
    path: Path
    is_named: bool


def find_files(paths: Iterable[Path]) -> list[FoundFile]:
    """Each file once. Its name is its path within the folder, or its whole path if another shares that."""
    files: list[FoundFile] = []
    seen: set[Path] = set()
    for given in paths:
        for path in _walk(given, seen):
            name = path.name or str(path) if path == given else path.relative_to(given).as_posix()
            files.append(FoundFile(name, path, path == given))
            if len(files) > MAX_FILES:
                raise ValueError(f"{given}: there are more than the limit of {MAX_FILES:,} files")
    uses = Counter(file.name for file in files)
    return [file._replace(name=file.path.as_posix()) if uses[file.name] > 1 else file for file in files]


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    """A folder that cannot be listed is given as a file, so that reading it reports the cause."""
    try:
        if (real := path.resolve()) in seen:
            return
        seen.add(real)
        children = sorted(path.iterdir())
    except (OSError, RuntimeError):  # RuntimeError is a link that leads to itself.
        yield path
        return
    for child in children:
        if not child.name.startswith(_LITTER_PREFIXES) and child.name.lower() not in _LITTER:
            yield from _walk(child, seen)
