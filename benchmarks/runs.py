"""Runs of `run_drop.py` for the experiments, each in its own process and its own folder."""

import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_SCRIPT = Path(__file__).resolve().parents[1] / "run_drop.py"


def run_drop(folder: Path, flags: Sequence[str | Path]) -> dict[str, Any]:
    """The results of a run with these flags. A finished run is reused, and an unfinished one starts again."""
    words, record = [str(flag) for flag in flags], folder / "flags.json"
    if not record.exists():
        print(f"\nRunning {folder}", flush=True)
        command = [sys.executable, str(_SCRIPT), *words, "--output_dir", str(folder)]
        if status := subprocess.run([*command, "--overwrite_output_dir"]).returncode:
            raise SystemExit(f"error: the run in {folder} ended with status {status}")
        record.write_text(json.dumps(words) + "\n", encoding="utf-8")
    elif (earlier := json.loads(record.read_text(encoding="utf-8"))) != words:
        raise SystemExit(
            f"error: {folder} was run with other flags ({shlex.join(earlier)}). "
            "Delete it, or give another --output_dir."
        )
    return json.loads((folder / "all_results.json").read_text(encoding="utf-8"))
