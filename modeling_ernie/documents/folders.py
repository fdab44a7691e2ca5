"""List the files under the paths that a user gave, and name each one."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..limits import MAX_DOCUMENTS

# What file managers and open Office programs leave in a folder.
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_LITTER_PREFIXES = (".", "~$")


class FoundFile(NamedTuple):
    """`is_named` says that the user gave this very file, not a folder above it."""

    name: str
    path: Path
    is_named: bool


def find_files(paths: Iterable[Path], exclude: Iterable[Path]) -> list[FoundFile]:
    """Each file once. Its name is its path within the folder, lengthened if another file shares it."""
    files: list[FoundFile] = []
    seen = {path.resolve() for path in exclude}
    for given in paths:
        for path in _walk(given, seen):
            name = path.name or str(path) if path == given else path.relative_to(given).as_posix()
            files.append(FoundFile(name, path, path == given))
            if len(files) > MAX_DOCUMENTS:
                raise ValueError(f"{given}: there are more than the limit of {MAX_DOCUMENTS:,} files")
    namesakes: dict[str, list[str]] = {}
    for file in files:
        namesakes.setdefault(file.name, []).append(os.path.abspath(file.path))
    roots = {name: os.path.commonpath(same) for name, same in namesakes.items() if len(same) > 1}
    return [
        file._replace(name=Path(os.path.relpath(file.path, roots[file.name])).as_posix())
        if file.name in roots
        else file
        for file in files
    ]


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
