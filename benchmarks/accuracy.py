"""Scores the pipeline, at its default settings, on documents, DROP and five other sets.

DROP has its official metric. Elsewhere numbers are compared by value and sign, and [] is "no answer".
The calibration error is of the half of the passages that the score is never fitted on.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean
from typing import Any

from modeling_ernie.evaluation.scores import QuestionScore, score_questions, summarise

from .harness import ask, load_ernie, make_parser, positive, run
from .question_sets import SETS, is_for_calibration, metric_of
from .samples import examples_of, sample_passages
from .tables import print_table

SURE = 0.8


def figures(scores: list[QuestionScore], unfitted: list[QuestionScore]) -> dict[str, Any]:
    summary, sure = summarise(scores), [score for score in scores if (score.score or 0) >= SURE]
    return {
        "questions": len(scores),
        "f1": summary["f1"],
        "exact_match": summary["exact_match"],
        "percent_sure": 100 * len(sure) / len(scores),
        "f1_when_sure": 100 * fmean(score.f1 for score in sure) if sure else None,
        "wrong_when_sure": sum(not score.exact_match for score in sure),
        "calibration_error": summarise(unfitted or scores)["calibration"]["expected_calibration_error"],
        "by_kind": summary["by_type"],
    }


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    qa, results = load_ernie(arguments), {}
    for name in arguments.only:
        passages = SETS[name](arguments.data)
        examples = examples_of(
            sample_passages(passages, arguments.questions, arguments.seed)
            if arguments.questions
            else passages
        )
        answers, questions = ask(qa, examples), [question for question, _ in examples]
        scores = score_questions(questions, answers, metric_of(name))
        pairs = zip(scores, examples, strict=True)
        results[name] = figures(scores, [score for score, (_, text) in pairs if not is_for_calibration(text)])
        print_table(
            [name, "questions", "F1"],
            [[kind, row["count"], row["f1"]] for kind, row in results[name]["by_kind"].items()],
        )
        if arguments.answers:
            rows = (
                {
                    "question": question.text,
                    "gold": question.answers[0].spans,
                    "kind": score.type,
                    "f1": score.f1,
                    "exact_match": score.exact_match,
                }
                | answer
                for question, score, answer in zip(questions, scores, answers, strict=True)
            )
            arguments.answers.mkdir(parents=True, exist_ok=True)
            (arguments.answers / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    print_table(
        [
            "set",
            "questions",
            "F1",
            "EM",
            f"% scored {SURE}+",
            "their F1",
            "of them wrong",
            "calibration error",
        ],
        [[name, *list(row.values())[:-1]] for name, row in results.items()],
    )
    return results


def main() -> None:
    parser = make_parser(__doc__, takes="data")
    add = parser.add_argument
    add("--only", nargs="+", choices=SETS, default=list(SETS), metavar="SET", help=f"of: {', '.join(SETS)}")
    add("--questions", type=positive, help="use a sample of about this many from each set (default: all)")
    add("--answers", type=Path, help="write every answer and its scores into this folder")
    run(parser, measure)


if __name__ == "__main__":
    main()
