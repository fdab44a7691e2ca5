"""FinQA: a report's table and the sentences around the evidence, with the given programs as formulas."""

import random
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from modeling_ernie.data.records import Passage
from recipe.generators.lines import unmarked
from recipe.label_files import read_json

from .report_arithmetic import follow_derivation
from .reports import spell_report

_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_STEP = re.compile(r"(\w+)\(([^,]+), ([^)]+)\)")
_IN_PERCENT = re.compile(r"percent|portion|growth|rate|return|margin|%|\broi\b")
_OTHER_SENTENCES = 3


def read_finqa(path: Path, rng: random.Random) -> list[Passage]:
    pages = defaultdict(list)
    for row in read_json(Path(path)):
        pages[row["id"].rpartition("-")[0]].append(row)
    passages = []
    for page, rows in pages.items():
        report = spell_report(rows[0]["table"], _sentences(rows, rng), rng)
        figures, questions = report.figures(), []
        for asked in (row["qa"] for row in rows):
            if (derivation := _derivation(asked["program"])) and asked["exe_ans"] not in ("yes", "no"):
                question, answer = _retyped(unmarked(asked["question"])), float(asked["exe_ans"])
                # FinQA gives a percentage as a fraction.
                if (
                    _IN_PERCENT.search(question)
                    and "/" in derivation
                    and "*100" not in derivation
                    and abs(answer) < 10
                ):
                    answer *= 100
                questions.append(
                    follow_derivation(question, round(answer, 4), derivation, figures, report.text)
                )
        if kept := tuple(filter(None, questions)):
            passages.append(Passage(f"finqa-{page}", report.text.string, kept))
    return passages


def _retyped(words: str) -> str:
    """Undoes the source's spaces around punctuation, and its repeats such as `5% ( 5 % )`."""
    words = re.sub(r"% \( [-\d.]+ % \)", "%", words)
    return re.sub(r" (?=[,.;:)%?](?!\d))|(?<=[($]) ", "", words)


def _sentences(rows: list[dict[str, Any]], rng: random.Random) -> list[str]:
    sentences = [each.strip(" .") for each in rows[0]["text"].split(" . ") if each.strip(" .")]
    evidence = " ".join(words for row in rows for words in row["qa"]["gold_inds"].values())
    others = rng.sample(sentences, min(len(sentences), _OTHER_SENTENCES))
    kept = (each for each in sentences if each in evidence or each in others or "following table" in each)
    return [_retyped(each).capitalize() + "." for each in kept]


def _derivation(program: str) -> str:
    """The last step as arithmetic, or "" where a step is no plain arithmetic."""
    steps: list[str] = []
    for name, *arguments in _STEP.findall(program):
        if name not in _SIGNS:
            return ""
        terms = [
            steps[int(each[1:])]
            if each[0] == "#"
            else each.replace("const_m", "-").removeprefix("const_").rstrip("%")
            for each in arguments
        ]
        steps.append(f"({_SIGNS[name].join(terms)})")
    return steps[-1] if steps else ""
