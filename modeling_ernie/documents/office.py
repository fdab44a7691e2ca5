"""What Word and Excel files share: each is a zip archive."""

import zipfile
from pathlib import Path

from ..data.workbooks import check_unpacked_size

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")


def check_archive(path: Path) -> None:
    with path.open("rb") as stream:
        if stream.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            raise ValueError(
                f"encrypted, or in Office's old format; save it as {path.suffix} without a password"
            )
    if not zipfile.is_zipfile(path):
        raise ValueError(f"damaged, or not a {path.suffix} file")
    check_unpacked_size(path)
