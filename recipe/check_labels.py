"""Check files of labelled questions: print FILE:LINE: reason for each bad line, then the counts."""

import argparse
import sys
from pathlib import Path

from recipe.label_files import labelled_passages, verified


def check(path: Path, data: Path, prune: bool) -> bool:
    """Returns whether the file is now free of bad lines."""
    good, bad = 0, dict[int, str]()
    for passage, problems in map(verified, labelled_passages(path, data)):
        good += len(passage.questions)
        bad |= problems
    for number, reason in bad.items():
        print(f"{path}:{number}: {reason}")
    print(f"{path}: {good} verified, {len(bad)} bad")
    if bad and prune:
        lines = enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        path.write_text("\n".join(line for number, line in lines if number not in bad), encoding="utf-8")
    return prune or not bad


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the folder of source data")
    parser.add_argument("--prune", action="store_true", help="delete the bad lines from the files")
    arguments = parser.parse_args()
    clean = [check(path, arguments.data, arguments.prune) for path in arguments.files]
    return int(not all(clean))


if __name__ == "__main__":
    sys.exit(main())
