"""Trains the second look on excerpts that are built as they are when answering."""

import logging
import random
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from ..net_second_look import SecondLook
from ..rereading import Pair, PairScores, Verdict, make_pair
from ..text_excerpts import CharacterRange, CutPassage, build_excerpt, read_words
from ..text_layout import read_layout

WEIGHTS_FILE, STATE_FILE = "model.safetensors", "state.safetensors"
PEAK_RATE = 1.2e-4
_NEW_PARTS = ("marks", "token_head", "verdict_head")
_NEW_PART_BOOST = 5
_WARM_UP_STEPS = 40
_STEPS_PER_SAVE = 50
_HIDDEN_ANSWER_SHARE = 0.12
_DISTRACTOR_COUNTS = (0, 0, 0, 1, 1, 2)
_EVIDENCE_WEIGHT = 0.1  # Of a sum over tokens.
_CACHED_PASSAGES = 2048

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    """`answer` is set only where one span of the context answers the question."""

    question: str
    context: str
    verdict: Verdict
    evidence: tuple[CharacterRange, ...] = ()
    answer: CharacterRange | None = None

    @property
    def key(self) -> int:
        return zlib.crc32((self.question + self.context).encode())


@dataclass(frozen=True)
class Target:
    """`span` indexes `PairScores.starts` and `ends`. What is None is not known, and is not trained."""

    pair: Pair
    verdict: Verdict
    span: tuple[int, int] | None
    evidence: Tensor | None


@dataclass(frozen=True)
class Leg:
    """Training up to `last_step`, as the learning rate moves evenly to `final_rate` times the peak."""

    last_step: int
    final_rate: float
    budgets: tuple[int, int]
    tokens_per_step: int = 1536
    in_bfloat16: bool = False


class TargetMaker:
    def __init__(self, backend: Any) -> None:
        self.backend = backend
        self.cut = lru_cache(_CACHED_PASSAGES)(lambda context: CutPassage(backend, read_layout(context)))

    def __call__(self, example: Example, budget: int, rng: random.Random) -> Target | None:
        """Returns None where the answer does not fit in the excerpt."""
        passage, question = self.cut(example.context), read_words(self.backend, example.question)
        words = passage.words
        count = min(rng.choice(_DISTRACTOR_COUNTS), len(words.ids))
        # Without gold places, shared words find the near miss that a first look would propose.
        near_miss = [] if example.evidence else passage.matches(question)[:1]
        others = [
            (words.starts[token], words.ends[token])
            for token in (*near_miss, *rng.sample(range(len(words.ids)), count))
        ]
        if example.answer and rng.random() < _HIDDEN_ANSWER_SHARE:
            tokens = build_excerpt(passage, question, others, budget, without=example.evidence)
            answer = {words.stems[token] for token in words.tokens(*example.answer)} - {""}
            if tokens and not answer <= {words.stems[token] for token in tokens}:
                pair = make_pair(self.backend, question, passage, tokens)
                return Target(pair, Verdict.UNANSWERABLE, (0, 0), torch.zeros(len(tokens)))
        tokens = build_excerpt(passage, question, [*example.evidence, *others], budget)
        is_unanswerable = example.verdict == Verdict.UNANSWERABLE
        span = (0, 0) if is_unanswerable else None
        if example.answer:
            inside = words.tokens(*example.answer)
            if not inside or inside[0] not in tokens or inside[-1] not in tokens:
                return None
            span = (1 + tokens.index(inside[0]), 1 + tokens.index(inside[-1]))
        marked = {token for place in example.evidence for token in words.tokens(*place)}
        evidence = (
            torch.tensor([float(token in marked) for token in tokens]) if marked or is_unanswerable else None
        )
        return Target(make_pair(self.backend, question, passage, tokens), example.verdict, span, evidence)


def losses(scores: PairScores, target: Target) -> dict[str, Tensor]:
    parts = {"verdict": -scores.verdict[target.verdict]}
    if target.span is not None:
        parts["span"] = -(scores.starts[target.span[0]] + scores.ends[target.span[1]]) / 2
    if target.evidence is not None:
        total = functional.binary_cross_entropy_with_logits(scores.evidence, target.evidence, reduction="sum")
        # A long quote must not outweigh a single operand.
        parts["evidence"] = _EVIDENCE_WEIGHT * total / (target.evidence.sum() / 4).clamp(min=1).sqrt()
    return parts


def start_from(encoder: Any) -> SecondLook:
    """A second look with the weights of a `BertModel`, and no dropout: a run sees most examples once."""
    second_look = SecondLook(encoder.config)
    second_look.load_state_dict(encoder.embeddings.state_dict() | encoder.encoder.state_dict(), strict=False)
    with torch.no_grad():
        second_look.token_head.bias[-1] = -3.0  # Few tokens are evidence.
    return second_look.eval()


class Trainer:
    """Goes on from the state in `folder`, if there is one. The examples may change between legs."""

    def __init__(self, second_look: SecondLook, word_embeddings: Tensor, backend: Any, folder: Path) -> None:
        self.second_look, self.word_embeddings, self.folder = second_look, word_embeddings, folder
        self.make_target = TargetMaker(backend)
        named = list(second_look.named_parameters())
        groups = [
            {
                "params": [value for name, value in named if name.startswith(_NEW_PARTS) == is_new],
                "boost": boost,
            }
            for is_new, boost in ((False, 1), (True, _NEW_PART_BOOST))
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.step, self.tokens, self.rate = 0, 0, 1.0
        self.seen: Counter[int] = Counter()
        if (folder / STATE_FILE).exists():
            self._load()

    def train(self, sources: Sequence[tuple[Sequence[Example], float]], leg: Leg) -> None:
        """Draws from each source in proportion to its weight, the least seen examples first."""
        rng = random.Random(self.step)
        targets = self._targets(sources, leg, rng)
        recent: dict[str, list[float]] = {}
        started, tokens_before = time.monotonic(), self.tokens
        while self.step < leg.last_step:
            batch, size = [], 0
            while size < leg.tokens_per_step:
                batch.append(next(targets))
                size += len(batch[-1].pair.rows)
            self.rate += (leg.final_rate - self.rate) / (leg.last_step - self.step)
            self.step, self.tokens = self.step + 1, self.tokens + size
            for parts in self._learn(batch, leg.in_bfloat16):
                for name, loss in parts.items():
                    recent.setdefault(name, []).append(loss.item())
            if self.step % _STEPS_PER_SAVE == 0 or self.step == leg.last_step:
                self._save()
                speed = (self.tokens - tokens_before) / (time.monotonic() - started)
                means = ", ".join(
                    f"{name} {sum(values) / len(values):.3f}" for name, values in sorted(recent.items())
                )
                counts = f"{self.seen.total()} examples, {self.tokens} tokens, {speed:.0f} a second"
                logger.info("step %d: %s; %s", self.step, counts, means)
                recent.clear()

    def _targets(
        self, sources: Sequence[tuple[Sequence[Example], float]], leg: Leg, rng: random.Random
    ) -> Iterator[Target]:
        queues: list[list[Example]] = [[] for _ in sources]
        weights = [weight if examples else 0 for examples, weight in sources]
        if not any(weights):
            raise ValueError("there are no examples to train the second look on")
        while True:
            [source] = rng.choices(range(len(sources)), weights)
            if not queues[source]:
                queues[source] = sorted(
                    sources[source][0], key=lambda example: (-self.seen[example.key], rng.random())
                )
            example = queues[source].pop()
            if target := self.make_target(example, rng.randint(*leg.budgets), rng):
                self.seen[example.key] += 1
                yield target

    def _learn(self, batch: Sequence[Target], in_bfloat16: bool) -> list[dict[str, Tensor]]:
        for group in self.optimizer.param_groups:
            group["lr"] = PEAK_RATE * group["boost"] * self.rate * min(1, self.step / _WARM_UP_STEPS)
        with torch.autocast(self.word_embeddings.device.type, torch.bfloat16, enabled=in_bfloat16):
            scores = self.second_look(self.word_embeddings, [target.pair for target in batch])
        parts = [losses(score, target) for score, target in zip(scores, batch, strict=True)]
        (torch.stack([loss for part in parts for loss in part.values()]).sum() / len(batch)).backward()
        torch.nn.utils.clip_grad_norm_(self.second_look.parameters(), 1.0, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return parts

    def _save(self) -> None:
        weights = self.second_look.state_dict()
        state = {f"weights/{name}": value for name, value in weights.items()}
        for number, moments in self.optimizer.state_dict()["state"].items():
            state |= {f"{number}/{name}": value for name, value in moments.items()}
        state["run/seen"] = torch.tensor(list(self.seen.items()))
        state["run/progress"] = torch.tensor([self.step, self.tokens, self.rate], dtype=torch.float64)
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, tensors in ((STATE_FILE, state), (WEIGHTS_FILE, weights)):
            # A reader, or a run that is stopped, never meets half a file.
            save_file(tensors, self.folder / f"{name}.part")
            (self.folder / f"{name}.part").replace(self.folder / name)

    def _load(self) -> None:
        parts: dict[str, dict[str, Tensor]] = {}
        for key, value in load_file(self.folder / STATE_FILE).items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = value.clone()
        self.second_look.load_state_dict(parts.pop("weights"))
        run = parts.pop("run")
        step, tokens, self.rate = run["progress"].tolist()
        self.step, self.tokens, self.seen = int(step), int(tokens), Counter(dict(run["seen"].tolist()))
        moments = {int(number): part for number, part in parts.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
