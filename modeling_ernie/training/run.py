"""One run of `run_drop.py`: load, train, score, save, publish."""

import argparse
import logging
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
from accelerate.utils import set_seed
from transformers.utils import logging as transformers_logging

from ..answering import Prediction, calibrated
from ..checkpoint_weights import Weights, from_bytes, stored_as
from ..configuration_ernie_drop import ErnieDropConfig
from ..data.records import Passage
from ..evaluation.scores import format_summary, summarise
from ..processing_ernie_drop import ErnieDropProcessor
from .arguments import parse_arguments
from .devices import make_accelerator
from .disk import check_writable
from .features import build_features, missing_operations, tokenize_passage
from .head_start import give_head_start
from .loop import Trainer
from .model_card import lineage, notices, render_model_card
from .not_learnt import not_learnt
from .output import (
    check_output_dir,
    resumes_in_place,
    staged,
    write_json,
    write_not_learnt,
    write_predictions,
)
from .publishing import open_repo, push
from .replay import default_replay_ratio, replayed_passages
from .schedule import NOTHING_TO_LEARN
from .sources import Split, load_splits
from .starting_model import load_start
from .state import CHECKPOINTS, find_checkpoint, read_progress, saved_operations
from .validation import fit_calibration, predict, score

logger = logging.getLogger(__name__)
_MOST_TRAINING_QUESTIONS_SCORED = 200
# The final weights, and a state's weights with their two moments.
_COPIES_ON_DISK = 4


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    logging.basicConfig(format="%(message)s")
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        Run(arguments).execute()
    except (ValueError, OSError) as error:
        raise SystemExit(f"run_drop.py: error: {error}") from error


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        """Refuses whatever can be seen to fail before any time goes into training."""
        self.arguments, folder, resumed = arguments, arguments.output_dir, arguments.resume_from_checkpoint
        self.accelerator = make_accelerator(
            arguments.mixed_precision,
            log_with=arguments.report_to if arguments.with_tracking else None,
            project_dir=folder,
        )
        logging.getLogger("modeling_ernie").setLevel(
            logging.INFO if self.accelerator.is_main_process else logging.ERROR
        )
        logger.info(
            "Processes: %d (%s), mixed precision: %s",
            self.accelerator.num_processes,
            self.accelerator.device.type,
            self.accelerator.mixed_precision,
        )
        check_output_dir(folder, arguments.overwrite_output_dir, resumes_in_place(resumed, folder))
        self.checkpoint = find_checkpoint(resumed, folder) if resumed else None
        self.accelerator.wait_for_everyone()
        self.train_split, self.validation_split = load_splits(arguments)
        set_seed(arguments.seed)
        self.start = load_start(arguments)
        self.model, self.tokenizer = self.start.model.to(self.accelerator.device), self.start.tokenizer
        self.processor = ErnieDropProcessor(self.tokenizer)
        for passage in self.validation_split.passages if self.validation_split else ():
            tokenize_passage(passage, self.processor)
        self.repo_id = None
        if self.accelerator.is_main_process:
            size = self.model.get_memory_footprint()
            check_writable(folder, size * _COPIES_ON_DISK if self.train_split else 0)
            if arguments.push_to_hub:
                name = arguments.hub_model_id or folder.resolve().name
                self.repo_id = open_repo(name, not arguments.hub_public).repo_id

    def execute(self) -> dict[str, Any]:
        arguments, results = self.arguments, {}
        if arguments.with_tracking:
            settings = {name: str(value) for name, value in vars(arguments).items()}
            self.accelerator.init_trackers("run_drop", settings)
        checked = self.checked_split()
        if checked:
            results["before"] = self.summary(checked, self.predict(checked))
            logger.info("Before training, on %s: %s", checked.name, _headline(results["before"]))
        if self.train_split:
            results["train"] = self.train(self.train_split)
        if checked and self.model.judge:
            results["train"]["head_start"] = give_head_start(
                self.accelerator, self.model, self.tokenizer, checked, arguments.per_device_eval_batch_size
            )
        # Scores come from the weights as they will be stored.
        stored = stored_as(self.model.state_dict(), arguments.save_dtype)
        self.model.load_state_dict(from_bytes(stored))
        answers = None
        if self.validation_split:
            answers, results["validation"] = self.validate(self.validation_split)
        if checked:
            results["after"] = self.summary(checked, answers or self.predict(checked))
            before, after = _headline(results["before"]), _headline(results["after"])
            logger.info("\nOn %s:\n  before  %s\n  after   %s", checked.name, before, after)
        if self.accelerator.is_main_process:
            self.save(results, answers, stored)
            if self.repo_id:
                logger.info(
                    "Pushed to %s", push(arguments.output_dir, self.repo_id, not arguments.hub_public)
                )
        self.accelerator.wait_for_everyone()
        self.accelerator.end_training()
        return results

    def checked_split(self) -> Split | None:
        """What a fine-tuning is scored on, before and after."""
        if not self.train_split or not self.start.is_trained:
            return None
        return self.validation_split or self.train_split.first(_MOST_TRAINING_QUESTIONS_SCORED).named(
            "training questions, which flatter the model (--validation_file gives a fair score)"
        )

    def train(self, split: Split) -> dict[str, Any]:
        arguments = self.arguments
        arguments.replay_ratio = self.replay_ratio(split)
        self.choose_operations(split)
        replayed = replayed_passages(
            split, arguments.replay_ratio, self.model.config.operations, arguments.seed
        )
        features = self.features([*split.passages, *replayed])
        derivations = list(features["derivations"])
        counts = self.report_derivations(split, derivations[: len(split.passages)])
        replayed_count = sum(count > 0 for row in derivations[len(split.passages) :] for count in row)
        if replayed_count:
            logger.info("General questions replayed with them: %d", replayed_count)
        if not arguments.resume_from_checkpoint and self.accelerator.is_main_process:
            shutil.rmtree(arguments.output_dir / CHECKPOINTS, ignore_errors=True)
        trainer = Trainer(
            self.accelerator,
            self.model,
            features,
            arguments,
            self.quick_f1 if self.validation_split else None,
        )
        progress = trainer.state.progress
        progress.replay_ratio, progress.training_digest = arguments.replay_ratio, split.digest()
        progress.validation_digest = self.validation_split.digest() if self.validation_split else None
        progress = trainer.train(self.checkpoint)
        start = arguments.model_name_or_path or "the bundled model"
        return {
            "data": split.name,
            "started_from": Path(start).name if Path(start).exists() else start,
            "questions": len(counts),
            "without_derivation": counts.count(0),
            "median_derivations": statistics.median(counts),
            "replayed": replayed_count,
            "steps": progress.step,
            "kept_step": progress.best_step or progress.step,
            "questions_seen": progress.questions,
            "tokens_seen": progress.tokens,
            "seconds": round(progress.seconds, 1),
            "processes": self.accelerator.num_processes,
        }

    def replay_ratio(self, split: Split) -> float:
        if self.arguments.replay_ratio is not None:
            return self.arguments.replay_ratio
        if self.checkpoint:
            return read_progress(self.checkpoint).get("replay_ratio", 0.0)
        has_skill_to_keep = self.start.is_trained and self.model.config.design != "poster"
        return default_replay_ratio(split) if has_skill_to_keep else 0.0

    def choose_operations(self, split: Split) -> None:
        """A resumed run keeps those that it began with, though the defaults may have changed since."""
        if self.checkpoint and not self.arguments.operations and self.model.config.design != "poster":
            self.model.set_operations(saved_operations(self.checkpoint, self.model.config.operations))
        if added := missing_operations(split.passages, self.model.config):
            logger.info("New operations: %s", "; ".join(added))
            self.model.set_operations([*self.model.config.operations, *added])

    def features(self, passages: Sequence[Passage]) -> datasets.Dataset:
        config, workers = self.model.config, self.arguments.preprocessing_num_workers
        with self.accelerator.main_process_first():
            return build_features(passages, self.processor, config.operations, workers, config.design)

    def report_derivations(self, split: Split, derivations: list[list[int]]) -> list[int]:
        """Returns each question's count of them."""
        counts = [count for row in derivations for count in row]
        logger.info("Training questions: %d, of which %d have no derivation", len(counts), counts.count(0))
        if self.accelerator.is_main_process:
            path = write_not_learnt(self.arguments.output_dir, list(not_learnt(split.passages, derivations)))
            if not all(counts):
                logger.info("Those cannot be learnt. %s gives the reason for each.", path)
        if not any(counts):
            raise ValueError(NOTHING_TO_LEARN)
        return counts

    def predict(self, split: Split) -> list[Prediction]:
        return predict(
            self.accelerator, self.model, self.tokenizer, split, self.arguments.per_device_eval_batch_size
        )

    def quick_f1(self) -> float:
        """In the training precision."""
        assert self.validation_split
        with self.accelerator.autocast():
            answers = self.predict(self.validation_split)
        return self.summary(self.validation_split, answers)["f1"]

    @staticmethod
    def summary(split: Split, answers: Sequence[Prediction]) -> dict[str, Any]:
        summary = summarise(score(split, answers))
        return {"data": split.name} | {key: summary[key] for key in ("exact_match", "f1", "count")}

    def validate(self, split: Split) -> tuple[list[Prediction], dict[str, Any]]:
        answers = self.calibrate(split) if self.arguments.fit_calibration else self.predict(split)
        summary = {
            "data": split.name,
            "metric": "official" if split.is_drop else "value",
            "official": split.is_drop and not split.is_flattened,
            **summarise(score(split, answers)),
        }
        logger.info("\n".join([split.name, *notices(summary), format_summary(summary)]))
        self.accelerator.log({"exact_match": summary["exact_match"], "f1": summary["f1"]})
        return answers, summary

    def calibrate(self, split: Split) -> list[Prediction]:
        """Refits the model's calibration, and returns its answers with their new scores."""
        config = self.model.config
        existing, config.calibration = config.calibration, ErnieDropConfig().calibration
        answers = self.predict(split)
        # A blank answer is scored as wrong, but does not show that the model's is.
        known = [index for index, question in enumerate(split.questions) if question.answers]
        scores = score(split, answers)
        config.calibration = fit_calibration(
            [answers[index]["score"] for index in known],
            [scores[index].exact_match for index in known],
            existing,
        )
        return [answer | {"score": calibrated(answer["score"], config.calibration)} for answer in answers]

    def save(self, results: dict[str, Any], answers: list[Prediction] | None, stored: Weights) -> None:
        output = self.arguments.output_dir
        # The card must not give away the folders of this machine.
        is_inside = not output.is_absolute() and ".." not in output.parts and output.name
        name = self.repo_id or (output.as_posix() if is_inside else output.resolve().name)
        inherited = lineage(self.start.name, bool(self.train_split and self.train_split.is_drop_release))
        card = render_model_card(name, self.model.config, results, inherited)
        with staged(output) as folder:
            self.model.save_pretrained(folder, state_dict=stored)
            self.tokenizer.save_pretrained(folder)
            (folder / "README.md").write_text(card, encoding="utf-8")
            write_json(folder / "all_results.json", results)
            if self.validation_split and answers:
                write_predictions(folder, self.validation_split, answers)


def _headline(summary: dict[str, Any]) -> str:
    return f"EM {summary['exact_match']:.1f}, F1 {summary['f1']:.1f}"
