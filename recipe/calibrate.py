"""Fit the three parameters of a model's score on a part of the development sets, and write them into it."""

import argparse
import json
from pathlib import Path

from benchmarks.harness import ask
from benchmarks.question_sets import SETS, is_for_calibration, metric_of
from benchmarks.samples import examples_of, sample_passages
from modeling_ernie import ErnieDropConfig
from modeling_ernie.evaluation.scores import score_questions
from modeling_ernie.training.validation import fit_calibration
from pipelines.loading import load_pipeline

# Real documents are what users bring, so they make half of the mix.
_QUESTIONS = {"documents": 300, "drop": 150, "squad2": 50, "tatqa": 50}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of source data")
    parser.add_argument("model", type=Path, help="a model's folder")
    arguments = parser.parse_args()

    qa, scores = load_pipeline(str(arguments.model), "cpu", "float32"), []
    unchanged = qa.model.config.calibration = ErnieDropConfig().calibration
    for name, count in _QUESTIONS.items():
        passages = [each for each in SETS[name](arguments.data) if is_for_calibration(each.context)]
        examples = examples_of(sample_passages(passages, count, seed=0))
        scores += score_questions([question for question, _ in examples], ask(qa, examples), metric_of(name))
    chances, are_right = [each.score or 0.0 for each in scores], [each.exact_match for each in scores]
    fitted = {"calibration": fit_calibration(chances, are_right, unchanged)}
    path = arguments.model / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fitted, indent=2) + "\n")
    print(f"{fitted}, from {len(scores):,} questions")


if __name__ == "__main__":
    main()
