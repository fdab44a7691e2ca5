"""Check labelled games: print FILE:LINE: reason for each bad line, then the counts."""

import argparse
import json
import sys
from pathlib import Path

from recipe.generators.football.reader import parse_games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--drop", type=Path, required=True, help="the DROP train file")
    parser.add_argument("--prune", action="store_true", help="delete every game that has a bad line")
    arguments = parser.parse_args()
    passages = json.loads(arguments.drop.read_text(encoding="utf-8"))
    contexts = {f"drop {name}": entry["passage"] for name, entry in passages.items()}

    failed = False
    for path in arguments.files:
        lines = path.read_text(encoding="utf-8").split("\n")
        parsed = parse_games(lines, contexts)
        for number, reason in parsed.problems.items():
            print(f"{path}:{number}: {reason}")
        plays = sum(len(game.plays) for game in parsed.games)
        print(f"{path}: {len(parsed.games)} good games, {plays} plays, {len(parsed.bad_blocks)} bad games")
        if parsed.skipped:
            print(f"{path}: skipped for want of their passage: {', '.join(parsed.skipped)}")
        if parsed.problems and arguments.prune:
            doomed = {number for block in parsed.bad_blocks for number in block}
            kept = [line for number, line in enumerate(lines, 1) if number not in doomed]
            path.write_text("\n".join(kept), encoding="utf-8")
            print(f"{path}: deleted {len(parsed.bad_blocks)} games")
        elif parsed.problems:
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
