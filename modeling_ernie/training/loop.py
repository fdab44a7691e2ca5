"""The training loop."""

import argparse
import contextlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import datasets
import torch
from accelerate import Accelerator
from tqdm.auto import tqdm

from .features import Unit, make_batch
from .schedule import Batch, Schedule, learning_rate_factor
from .state import Progress, RunState

logger = logging.getLogger(__name__)


def make_optimizer(model: Any, weight_decay: float) -> torch.optim.Optimizer:
    """Word embeddings stay frozen: most words never occur in training, and must stay comparable.

    So do the second look and the judge, which have trainers of their own.
    """
    for frozen in (model.get_input_embeddings(), *model.later_stages()):
        frozen.requires_grad_(False)
    groups: dict[tuple[bool, bool], list[torch.Tensor]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            groups.setdefault((name.startswith("encoder."), parameter.ndim > 1), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "is_encoder": is_encoder, "weight_decay": weight_decay * is_matrix}
            for (is_encoder, is_matrix), parameters in groups.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )


class Trainer:
    """`evaluate` returns the model's current F1, or is None without validation data."""

    def __init__(
        self,
        accelerator: Accelerator,
        model: Any,
        features: datasets.Dataset,
        arguments: argparse.Namespace,
        evaluate: Callable[[], float] | None = None,
    ) -> None:
        self.accelerator, self.model, self.arguments, self.evaluate = accelerator, model, arguments, evaluate
        self.features = features.with_format("numpy")
        batches = arguments.gradient_accumulation_steps * accelerator.num_processes
        units_per_step = arguments.per_device_train_batch_size * batches
        derivations = list(features["derivations"])
        self.lengths = list(features["lengths"])
        self.schedule = Schedule(
            derivations,
            arguments.questions_per_passage,
            arguments.per_device_train_batch_size,
            batches,
            arguments.seed,
            arguments.tokens_per_batch,
            self.tokens_of,
        )
        self.total_steps = (
            arguments.max_train_steps or arguments.num_train_epochs * self.schedule.steps_per_epoch
        )
        self.wrapped, self.optimizer = accelerator.prepare(
            model, make_optimizer(model, arguments.weight_decay)
        )
        # Autocast is entered by hand, so that evaluation can choose its own precision.
        accelerator.unwrap_model(self.wrapped, keep_fp32_wrapper=False)
        recipe = {
            "seed": arguments.seed,
            "batch size": [units_per_step, arguments.questions_per_passage],
            "training set": [len(derivations), sum(map(len, derivations))],
        }
        recipe |= {"packing": [arguments.tokens_per_batch, batches]} if arguments.tokens_per_batch else {}
        self.state = RunState(model, self.optimizer, Progress(recipe))

    def tokens_of(self, unit: Unit) -> int:
        *questions, passage = self.lengths[unit[0]]
        return passage + sum(questions[question] for question in unit[1])

    def train(self, checkpoint: Path | None = None) -> Progress:
        """Leaves the best evaluated weights in the model."""
        if checkpoint:
            self.state.load(checkpoint)
            logger.info("Resuming at step %d", self.state.progress.step)
        progress, arguments, scaler = self.state.progress, self.arguments, self.accelerator.scaler
        if scaler and progress.scaler:
            scaler.load_state_dict(progress.scaler)
        losses = []
        with tqdm(
            total=self.total_steps,
            initial=progress.step,
            disable=not self.accelerator.is_main_process,
            mininterval=1,
        ) as bar:
            while not self._is_finished():
                losses.append(self._timed_step())
                bar.update()
                is_last = self._is_finished()
                if progress.step % arguments.logging_steps == 0 or is_last:
                    loss = self.accelerator.reduce(torch.stack(losses).mean(), "sum").item()
                    bar.set_postfix(
                        loss=f"{loss:.3f}",
                        questions=progress.questions,
                        tokens=progress.tokens,
                        refresh=False,
                    )
                    self.accelerator.log({"train_loss": loss}, step=progress.step)
                    losses = []
                # The final weights are scored anyway; they need it here only to be compared.
                if progress.best_f1 is not None if is_last else progress.step % arguments.eval_steps == 0:
                    self._keep_if_best()
                if progress.step % arguments.checkpointing_steps == 0 or is_last:
                    self._save()
        if self.state.best_weights:
            self.model.load_state_dict(self.state.best_weights)
        return progress

    def step(self, step: list[Batch], rate_factor: float) -> torch.Tensor:
        """One update, on the mean loss over the step's questions however they are divided."""
        arguments, accelerator = self.arguments, self.accelerator
        self.model.train()
        for group in self.optimizer.param_groups:
            group["lr"] = rate_factor * (
                arguments.learning_rate if group["is_encoder"] else arguments.head_learning_rate
            )
        units = [unit for batch in step for unit in batch]
        batches = step[accelerator.process_index :: accelerator.num_processes]
        total = torch.zeros((), device=accelerator.device)
        for batch in batches:
            # A process left with nothing still joins the gradient exchange, with weight 0.
            inputs = make_batch(self.features, batch or units[:1])
            share = _question_count(batch) / _question_count(units)
            with contextlib.nullcontext() if batch is batches[-1] else accelerator.no_sync(self.wrapped):
                with accelerator.autocast():
                    loss = self.wrapped(
                        **{name: value.to(accelerator.device) for name, value in inputs.items()}
                    ).loss
                accelerator.backward(loss * share * accelerator.num_processes)
            total += loss.detach() * share
        if arguments.max_grad_norm:
            accelerator.clip_grad_norm_(self.model.parameters(), arguments.max_grad_norm)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return total

    def _timed_step(self) -> torch.Tensor:
        progress, started = self.state.progress, time.monotonic()
        # Dropout follows from the step's number, so that no generator state needs saving.
        torch.manual_seed(hash((self.arguments.seed, progress.step, self.accelerator.process_index)))
        batches = self.schedule.batches(progress.step)
        done = max((progress.step + 0.5) / self.total_steps, self._share_of_time())
        loss = self.step(
            batches, learning_rate_factor(done, self.arguments.warmup_ratio, self.arguments.final_rate_ratio)
        )
        progress.step += 1
        progress.questions += sum(map(_question_count, batches))
        progress.tokens += sum(self.tokens_of(unit) for batch in batches for unit in batch)
        # Processes share one clock, or they would stop at different steps.
        elapsed = torch.tensor(time.monotonic() - started, device=self.accelerator.device)
        progress.seconds += self.accelerator.reduce(elapsed, "mean").item()
        return loss

    def _save(self) -> None:
        """A diverged run must not replace its last good state."""
        progress, scaler = self.state.progress, self.accelerator.scaler
        if not all(parameter.isfinite().all() for parameter in self.model.parameters()):
            raise ValueError(f"Training diverged by step {progress.step}. Lower --learning_rate.")
        if self.accelerator.is_main_process:
            progress.scaler = scaler.state_dict() if scaler else {}
            self.state.save(self.arguments.output_dir)

    def _share_of_time(self) -> float:
        minutes = self.arguments.max_train_minutes
        return self.state.progress.seconds / (60 * minutes) if minutes else 0.0

    def _is_finished(self) -> bool:
        return self.state.progress.step >= self.total_steps or self._share_of_time() >= 1

    def _keep_if_best(self) -> None:
        if self.evaluate is None:
            return
        progress = self.state.progress
        self.model.eval()
        f1 = self.evaluate()
        logger.info("Step %d: F1 %.2f", progress.step, f1)
        self.accelerator.log({"eval_f1": f1}, step=progress.step)
        if progress.best_f1 is None or f1 >= progress.best_f1:
            progress.best_f1, progress.best_step = f1, progress.step
            self.state.best_weights = {
                name: value.to("cpu", copy=True) for name, value in self.model.state_dict().items()
            }


def _question_count(units: list[Unit]) -> int:
    return sum(len(questions) for _, questions in units)
