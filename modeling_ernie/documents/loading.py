"""Load files and folders. A file that cannot be read costs no other file."""

import os
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..data.text_files import UTF_8, naming_file
from ..limits import MAX_COLLECTION_CHARACTERS, check_size
from ..retrieval import has_words
from .folders import FoundFile, find_files
from .formats import reader_for
from .transcript import Transcript

MAX_FILE_BYTES = 500_000_000
_LIBRARIES = "beautifulsoup4 lxml mammoth pdfplumber"

PathLike = str | os.PathLike[str]


class LoadedDocuments:
    """`documents` suits the pipeline's `documents=`. `problems` has a line for whatever was not read."""

    def __init__(self) -> None:
        self.documents: list[dict[str, str]] = []
        self.problems: list[str] = []
        self._transcripts: dict[str, Transcript] = {}
        self._characters = 0

    def cite(self, result: Any) -> Any:
        """Add to each piece of evidence where it stands, in place. Takes a result or lists of them.

        `location` says it in words. Its parts, such as `page`, `line`, `sheet` and `cell`, are keys too.
        """
        if isinstance(result, list):
            return [self.cite(each) for each in result]
        for item in result["evidence"]:
            if item["source"] == "context" and item.get("document") in self._transcripts:
                item.update(self._transcripts[item["document"]].citation_at(item["start"]))
        return result

    def _load(self, file: FoundFile, encoding: str, encoding_flag: str | None) -> None:
        name = self._unused(file.name.encode(errors="replace").decode())
        try:
            with naming_file(name, encoding_flag):
                transcript = _read(file, encoding)
        except ValueError as error:
            self.problems.append(" ".join(str(error).split()))
            return
        self.problems += [f"{name}: {problem}" for problem in transcript.problems]
        if has_words(transcript.text):
            self._transcripts[name] = transcript
            self._characters += transcript.length
            self.documents.append({"id": name, "text": transcript.text})
        elif not transcript.problems:
            self.problems.append(f"{name}: holds no text")
        while transcript.attachments:
            title, content = transcript.attachments.pop(0)
            with tempfile.TemporaryDirectory() as folder:
                # The sender chose the title, so only its suffix reaches the file system.
                suffix = "".join(filter(str.isalnum, Path(title).suffix))[:20]
                path = Path(folder, f"attachment.{suffix}".rstrip("."))
                path.write_bytes(content)
                self._load(FoundFile(f"{name}/{title}", path, is_named=False), encoding, encoding_flag)

    def _unused(self, name: str) -> str:
        copies = (f"{name} ({number})" for number in range(2, len(self._transcripts) + 2))
        if name not in self._transcripts:
            return name
        return next(copy for copy in copies if copy not in self._transcripts)


def load_documents(
    paths: PathLike | Iterable[PathLike],
    encoding: str = UTF_8,
    exclude: Iterable[PathLike] = (),
    encoding_flag: str | None = "--encoding",
) -> LoadedDocuments:
    """Read one path or several, each a file or a folder, except the files and folders in `exclude`.

    `encoding` is for the text that is not UTF-8. `problems` names `encoding_flag` as the way to give it, or
    with None says to save the file as UTF-8.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    loaded = LoadedDocuments()
    for file in find_files(map(Path, given), map(Path, exclude)):
        loaded._load(file, encoding, encoding_flag)
        check_size("collection", loaded._characters, MAX_COLLECTION_CHARACTERS, "characters or more")
    return loaded


def _read(file: FoundFile, encoding: str) -> Transcript:
    """Whatever goes wrong is raised as an error that `naming_file` puts into words."""
    try:
        status = file.path.stat()
        if stat.S_ISDIR(status.st_mode):
            os.listdir(file.path)  # Raises whatever kept it from being listed.
        if not file.is_named and not stat.S_ISREG(status.st_mode):
            raise ValueError("not a regular file")
        reader = reader_for(file.path, file.is_named)
        if status.st_size > MAX_FILE_BYTES:
            raise ValueError(f"has {status.st_size:,} bytes; the limit is {MAX_FILE_BYTES:,}")
        if stat.S_ISREG(status.st_mode) and not status.st_size:
            raise ValueError("the file is empty")
        return reader(file.path, encoding)
    except ModuleNotFoundError as error:
        raise ValueError(f"needs the documents extra, or run: pip install {_LIBRARIES}") from error
    except MemoryError as error:
        raise ValueError("there is not enough memory to read it") from error
    except (ValueError, RecursionError):
        raise
    except Exception as error:  # Each library fails on a damaged file in ways of its own.
        reason = getattr(error, "strerror", None) or f"damaged, or not a {file.path.suffix} file ({error})"
        raise ValueError(reason) from error
