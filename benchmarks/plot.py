"""Draws F1 against speed from the results of `benchmarks.speed`."""

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from .speed import ERNIE, MANY

_OURS, _PEER = "#c2410c", "#475569"


def draw(results: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(7, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    work = results["sets"]["drop"][MANY]
    for label, system in work["systems"].items():
        speed, f1 = system["questions_per_second"], system.get("f1")
        colour = _OURS if label == ERNIE else _PEER
        if f1 is None:
            axes.axvline(speed, color=colour, linestyle=":", linewidth=1)
            axes.annotate(
                f"{label} (speed only)\n{speed:,.1f}/s",
                (speed, 98),
                (5, 0),
                textcoords="offset points",
                va="top",
                color=colour,
                fontsize=9,
            )
        else:
            axes.scatter(speed, f1, s=60, color=colour, zorder=3)
            axes.annotate(
                f"{label}\nF1 {f1:.1f}, {speed:,.1f}/s",
                (speed, f1),
                (0, 8),
                textcoords="offset points",
                ha="center",
                color=colour,
                fontsize=9,
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
            )
    speeds = [system["questions_per_second"] for system in work["systems"].values()]
    axes.set(xscale="log", xlim=(min(speeds) / 2.5, max(speeds) * 2.5), ylim=(0, 100))
    axes.set_xlabel("Questions a second (log scale)")
    axes.set_ylabel(f"F1 on {work['questions']} DROP questions")
    axes.set_title(results["hardware"], fontsize=8, color=_PEER)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file that benchmarks.speed wrote with --output")
    parser.add_argument("image", type=Path)
    arguments = parser.parse_args()
    try:
        results = json.loads(arguments.results.read_bytes())
        if "sets" not in results:
            raise ValueError(f"{arguments.results} was not written by benchmarks.speed")
        draw(results).savefig(arguments.image)
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
