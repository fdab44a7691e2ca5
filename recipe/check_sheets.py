"""Check fact sheets: print FILE:LINE: reason for each bad line, then the counts."""

import argparse
import json
import sys
from pathlib import Path

from recipe.generators.sheets import SheetFile, parse_sheets


def read_contexts(drop: Path | None, xquad: Path | None) -> dict[str, str]:
    """The passages that sheets can name, by their header."""
    contexts = {}
    if drop:
        for name, entry in json.loads(drop.read_text(encoding="utf-8")).items():
            contexts[f"drop {name}"] = entry["passage"]
    if xquad:
        articles = json.loads(xquad.read_text(encoding="utf-8"))["data"]
        paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
        for number, paragraph in enumerate(paragraphs):
            contexts[f"xquad {number}"] = paragraph["context"]
    return contexts


def summarize(parsed: SheetFile) -> str:
    counts = [f"{len(parsed.sheets)} sheets"]
    for kind in ("events", "periods", "groups", "amounts", "listings", "questions"):
        counts.append(f"{sum(len(getattr(sheet, kind)) for sheet in parsed.sheets)} {kind}")
    counts.append(f"{len(parsed.problems)} bad lines")
    if parsed.skipped:
        counts.append(f"skipped for want of their passage: {', '.join(parsed.skipped)}")
    return ", ".join(counts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--drop", type=Path, help="the DROP train file")
    parser.add_argument("--xquad", type=Path, help="the English XQuAD file")
    parser.add_argument("--prune", action="store_true", help="delete the bad lines from the files")
    arguments = parser.parse_args()
    contexts = read_contexts(arguments.drop, arguments.xquad)

    failed = False
    for path in arguments.files:
        lines = path.read_text(encoding="utf-8").split("\n")
        parsed = parse_sheets(lines, contexts, path.stem)
        for number, reason in sorted(parsed.problems.items()):
            print(f"{path}:{number}: {reason}")
        print(f"{path}: {summarize(parsed)}")
        if parsed.problems and arguments.prune:
            kept = [line for number, line in enumerate(lines, 1) if number not in parsed.problems]
            path.write_text("\n".join(kept), encoding="utf-8")
            print(f"{path}: deleted {len(parsed.problems)} lines")
        elif parsed.problems:
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
