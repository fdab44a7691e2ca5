"""One run of `run_drop.py`: load, train, score, save, publish."""

import argparse
import logging
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, set_seed
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging as transformers_logging

from .. import DEFAULT_MODEL
from ..answering import Prediction, calibrated
from ..checkpoint_weights import Weights, from_bytes, stored_as
from ..configuration_ernie_drop import ErnieDropConfig
from ..evaluation.scores import format_summary, summarise
from ..modeling_ernie_drop import ErnieDropForQuestionAnswering
from ..processing_ernie_drop import ErnieDropProcessor
from .arguments import parse_arguments
from .features import build_features, missing_operations, tokenize_passage
from .loop import Trainer
from .model_card import FLATTENED_NOTICE, render_model_card
from .output import check_output_dir, resumes_in_place, staged, write_json, write_predictions
from .publishing import push
from .sources import Split, load_splits
from .state import CHECKPOINTS, find_checkpoint
from .validation import fit_calibration, predict, score

logger = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    logging.basicConfig(format="%(message)s")
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        Run(arguments).execute()
    except (ValueError, OSError) as error:
        raise SystemExit(f"run_drop.py: error: {error}") from error


def load_model(arguments: argparse.Namespace) -> tuple[Any, Any]:
    """The model and its tokenizer. Sets the learning rates' defaults, which depend on the start."""
    name = arguments.model_name_or_path or DEFAULT_MODEL
    config, tokenizer = AutoConfig.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    is_trained = isinstance(config, ErnieDropConfig)
    if arguments.learning_rate is None:
        arguments.learning_rate = 3e-5 if is_trained else 1.5e-4
    if arguments.head_learning_rate is None:
        arguments.head_learning_rate = 5 * arguments.learning_rate
    if is_trained:
        if any(getattr(arguments, flag) for flag in ("preset", "joint", "num_hidden_layers", "dropout")):
            raise ValueError("--preset, --joint, --num_hidden_layers and --dropout apply only to an encoder.")
        model = ErnieDropForQuestionAnswering.from_pretrained(name)
        if arguments.operations:
            model.set_operations(arguments.operations)
        return model, tokenizer
    if arguments.eval_only:
        raise ValueError(f"{name} is an encoder with no trained heads, so it cannot be evaluated.")
    encoder = {
        key: arguments.dropout for key, value in config.to_dict().items() if "dropout" in key and value
    }
    if arguments.num_hidden_layers:
        encoder["num_hidden_layers"] = min(arguments.num_hidden_layers, config.num_hidden_layers)
    settings = {"operations": arguments.operations} | ({"read_once": False} if arguments.joint else {})
    if arguments.preset:
        settings |= {"design": "poster", "number_values": arguments.poster_number_values}
    return ErnieDropForQuestionAnswering.from_encoder(
        name, tokenizer, encoder_settings=encoder, **settings
    ), tokenizer


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.accelerator = Accelerator(
            # The loss needs float64, which Apple's GPUs lack.
            cpu=torch.backends.mps.is_available(),
            mixed_precision=arguments.mixed_precision,
            log_with=arguments.report_to if arguments.with_tracking else None,
            project_dir=arguments.output_dir,
            # A batch without, say, an owner question gives that head no gradient.
            kwargs_handlers=[
                DistributedDataParallelKwargs(find_unused_parameters=True, gradient_as_bucket_view=True)
            ],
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
        check_output_dir(
            arguments.output_dir,
            arguments.overwrite_output_dir,
            resumes_in_place(arguments.resume_from_checkpoint, arguments.output_dir),
        )
        self.accelerator.wait_for_everyone()
        self.train_split, self.validation_split = load_splits(arguments)
        set_seed(arguments.seed)
        self.model, self.tokenizer = load_model(arguments)
        self.model.to(self.accelerator.device)

    def execute(self) -> dict[str, Any]:
        arguments, results = self.arguments, {}
        if self.validation_split:
            self.check_validation(self.validation_split)
        if arguments.with_tracking:
            settings = {name: str(value) for name, value in vars(arguments).items()}
            self.accelerator.init_trackers("run_drop", settings)
        if self.train_split:
            results["train"] = self.train(self.train_split)
        # Scores come from the weights as they will be stored.
        stored = stored_as(self.model.state_dict(), arguments.save_dtype)
        self.model.load_state_dict(from_bytes(stored))
        answers = None
        if self.validation_split:
            answers, results["validation"] = self.validate(self.validation_split)
        if self.accelerator.is_main_process:
            self.save(results, answers, stored)
            if arguments.push_to_hub:
                repo_id = arguments.hub_model_id or arguments.output_dir.resolve().name
                logger.info("Pushed to %s", push(arguments.output_dir, repo_id, not arguments.hub_public))
        self.accelerator.wait_for_everyone()
        self.accelerator.end_training()
        return results

    def check_validation(self, split: Split) -> None:
        """Bad validation data should stop a run before its training, not after."""
        processor = ErnieDropProcessor(self.tokenizer)
        for passage in split.passages:
            tokenize_passage(passage, processor)

    def train(self, split: Split) -> dict[str, Any]:
        arguments = self.arguments
        if added := missing_operations(split.passages, self.model.config):
            logger.info("New operations: %s", "; ".join(added))
            self.model.set_operations([*self.model.config.operations, *added])
        with self.accelerator.main_process_first():
            processor, config = ErnieDropProcessor(self.tokenizer), self.model.config
            features = build_features(
                split.passages,
                processor,
                config.operations,
                arguments.preprocessing_num_workers,
                config.design,
            )
        counts = [count for row in features["derivations"] for count in row]
        logger.info("Training questions: %d, of which %d have no derivation", len(counts), counts.count(0))
        checkpoint = arguments.resume_from_checkpoint and find_checkpoint(
            arguments.resume_from_checkpoint, arguments.output_dir
        )
        if not arguments.resume_from_checkpoint and self.accelerator.is_main_process:
            shutil.rmtree(arguments.output_dir / CHECKPOINTS, ignore_errors=True)
        trainer = Trainer(
            self.accelerator,
            self.model,
            features,
            arguments,
            self.quick_f1 if self.validation_split else None,
        )
        progress = trainer.train(checkpoint)
        start = arguments.model_name_or_path or "the bundled model"
        return {
            "data": split.name,
            "started_from": Path(start).name if Path(start).exists() else start,
            "questions": len(counts),
            "without_derivation": counts.count(0),
            "median_derivations": statistics.median(counts),
            "steps": progress.step,
            "kept_step": progress.best_step or progress.step,
            "questions_seen": progress.questions,
            "tokens_seen": progress.tokens,
            "seconds": round(progress.seconds, 1),
            "processes": self.accelerator.num_processes,
        }

    def predict(self, split: Split) -> list[Prediction]:
        return predict(
            self.accelerator, self.model, self.tokenizer, split, self.arguments.per_device_eval_batch_size
        )

    def quick_f1(self) -> float:
        """In the training precision."""
        assert self.validation_split
        with self.accelerator.autocast():
            answers = self.predict(self.validation_split)
        return summarise(score(self.validation_split, answers))["f1"]

    def validate(self, split: Split) -> tuple[list[Prediction], dict[str, Any]]:
        config = self.model.config
        if self.arguments.fit_calibration:
            config.calibration = ErnieDropConfig().calibration
        answers = self.predict(split)
        if self.arguments.fit_calibration:
            is_right = [scored.exact_match for scored in score(split, answers)]
            config.calibration = fit_calibration([answer["score"] for answer in answers], is_right)
            answers = [
                answer | {"score": calibrated(answer["score"], config.calibration)} for answer in answers
            ]
        summary = {"data": split.name, "official": not split.is_flattened, **summarise(score(split, answers))}
        logger.info("%s\n%s", FLATTENED_NOTICE if split.is_flattened else split.name, format_summary(summary))
        self.accelerator.log({"exact_match": summary["exact_match"], "f1": summary["f1"]})
        return answers, summary

    def save(self, results: dict[str, Any], answers: list[Prediction] | None, stored: Weights) -> None:
        with staged(self.arguments.output_dir) as folder:
            self.model.save_pretrained(folder, state_dict=stored)
            self.tokenizer.save_pretrained(folder)
            card = render_model_card(self.arguments.output_dir.resolve().name, self.model.config, results)
            (folder / "README.md").write_text(card, encoding="utf-8")
            write_json(folder / "all_results.json", results)
            if self.validation_split and answers:
                write_predictions(folder, self.validation_split, answers)
