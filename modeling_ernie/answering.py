"""Answers questions in batches, reading each passage once."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch

from .decoding import Candidate, Decoder
from .judging import Contender, contenders, family, places_to_reread, ranking, with_whole_figure_first
from .limits import InputError
from .net_int8 import Int8Products, multiplying_with
from .net_judge import clue_table
from .net_kernels import send
from .net_second_look import Request, reread
from .passage_cache import PassageCache, ReadPassage
from .poster import PosterDecoder
from .processing_ernie_drop import ErnieDropProcessor, collate
from .text_excerpts import CutPassage
from .text_tokens import TokenizedText

Prediction = dict[str, Any]
_DECODERS = {"ernie": Decoder, "poster": PosterDecoder}
# A batch's scores take memory in proportion to its questions times its longest passage.
_CELLS_PER_QUESTION = 512
# So do the keys and values of all its passages, which count most where each has only one question.
_PASSAGE_TOKENS_PER_QUESTION = 128


def calibration_inputs(probability: float) -> tuple[float, float, float]:
    probability = min(max(probability, 1e-6), 1 - 1e-4)
    return math.log(probability), -math.log(1 - probability), 1.0


def calibrated(probability: float, calibration: Sequence[float]) -> float:
    """Beta calibration, which never changes the order of a question's answers."""
    terms = zip(calibration, calibration_inputs(probability), strict=True)
    return 1 / (1 + math.exp(-sum(weight * value for weight, value in terms)))


def rank_scores(probabilities: Sequence[float], calibration: Sequence[float]) -> list[float]:
    """Calibration is fitted on best answers. The others divide the chance that the best is wrong."""
    best, *others = probabilities
    score = calibrated(best, calibration)
    return [score, *(min(score, (1 - score) * other / max(1 - best, other, 1e-9)) for other in others)]


def _fits(questions: int, passage_lengths: Collection[int], batch_size: int) -> bool:
    cells = questions * max(_CELLS_PER_QUESTION, *passage_lengths)
    return cells <= batch_size * _CELLS_PER_QUESTION and (
        len(passage_lengths) == 1 or sum(passage_lengths) <= batch_size * _PASSAGE_TOKENS_PER_QUESTION
    )


def _parameters(model: Any) -> list[torch.Tensor]:
    """A few times as fast as `model.parameters()`, which builds every name."""
    modules = [model]
    for module in modules:
        modules += [child for child in module._modules.values() if child is not None]
    return [tensor for module in modules for tensor in module._parameters.values() if tensor is not None]


def _sample(tensor: torch.Tensor) -> torch.Tensor:
    size = tensor.numel()
    step = size // 16 + 1
    return tensor.as_strided((-(-size // step),), (step,))


class Answerer:
    def __init__(self, model: Any, tokenizer: Any, cache_megabytes: float = 0, int8: bool = True) -> None:
        self.model = model
        self.processor = ErnieDropProcessor(tokenizer)
        self.cache = PassageCache(int(cache_megabytes * 1e6))
        self.int8 = int8
        self._packed: tuple[object, Int8Products] = None, {}
        self._views: tuple[object, list[torch.Tensor]] = None, []

    def answer(
        self,
        pairs: Sequence[tuple[str, str]],
        top_k: int = 1,
        batch_size: int = 32,
        first_index: int = 0,
        day_first: bool | None = None,
    ) -> list[list[Prediction]]:
        """The best answers to each (question, context), in order. Errors count from `first_index`."""
        found = self.candidates(pairs, top_k, batch_size, first_index, day_first)
        return [[present(*each, *pair) for each in best] for pair, best in zip(pairs, found, strict=True)]

    def candidates(
        self,
        pairs: Sequence[tuple[str, str]],
        top_k: int = 1,
        batch_size: int = 32,
        first_index: int = 0,
        day_first: bool | None = None,
    ) -> list[list[tuple[Candidate, float]]]:
        """The same answers with their programs, each beside its score."""
        answers: list[list[tuple[Candidate, float]]] = [[] for _ in pairs]
        for index, decoder, rivals in self.contests(pairs, batch_size, first_index, day_first):
            found = decoder.best(top_k, self._ranked(rivals, decoder))
            chances = rank_scores([each.probability for each in found], self.model.config.calibration)
            answers[index] = list(zip(found, chances, strict=True))
        return answers

    def contests(
        self,
        pairs: Sequence[tuple[str, str]],
        batch_size: int = 32,
        first_index: int = 0,
        day_first: bool | None = None,
    ) -> Iterator[tuple[int, Decoder, list[Contender]]]:
        """Each pair's index, its first look, and what the judge chooses among, if the model has one."""
        weights, model = self._weights(), self.model
        products = self._int8_products(weights)
        for batch in self._batches(pairs, batch_size, first_index, weights, day_first):
            with multiplying_with(products):
                decoders = [
                    _DECODERS[model.config.design](scores, model.config.operations, passage.tokens, question)
                    for (_, passage, question), scores in zip(batch, self._score(batch, weights), strict=True)
                ]
                passages = [passage for _, passage, _ in batch]
                rivals = self._look_again(decoders, passages) if model.second_look else None
            for number, (index, _, _) in enumerate(batch):
                yield index, decoders[number], rivals[number] if rivals else []

    def _look_again(self, decoders: list[Decoder], passages: list[ReadPassage]) -> list[list[Contender]]:
        backend, requests = self.processor.backend, list[Request | None]()
        for decoder, passage in zip(decoders, passages, strict=True):
            places = places_to_reread(decoder)
            if places is not None:
                passage.cut = passage.cut or CutPassage(backend, passage.tokens.text.layout)
                requests.append(Request(decoder.question.text.string, passage.cut, places))
            else:
                requests.append(None)
        words = self.model.get_input_embeddings().weight
        read = iter(reread(self.model.second_look, words, backend, list(filter(None, requests))))
        return [
            contenders(decoder, next(read) if request else None)
            for decoder, request in zip(decoders, requests, strict=True)
        ]

    @torch.inference_mode()
    def _ranked(self, rivals: list[Contender], decoder: Decoder) -> list[Candidate]:
        if not rivals:
            return []
        clues = send(clue_table([rival.clues for rival in rivals]), self.model.device)
        chances = self.model.judge(clues).sigmoid().tolist()
        order = ranking([family(rival.candidate) for rival in rivals], chances)
        ranked = [replace(rivals[index].candidate, probability=chances[index]) for index in order]
        return with_whole_figure_first(ranked, decoder.passage.text)

    def _weights(self) -> object:
        """Changes when weights are trained, loaded, replaced, moved or cast.

        Writes through `.data` and fused optimizers pass the version counters by, so a sample of
        every tensor is compared too.
        """
        tensors = _parameters(self.model)
        stamps = [(tensor.data_ptr(), 0 if tensor.is_inference() else tensor._version) for tensor in tensors]
        with torch.inference_mode():
            views = self._views
            if views[0] != stamps:
                views = self._views = stamps, [_sample(tensor) for tensor in tensors]
            sample = torch.cat(views[1])
        is_autocast = torch.is_autocast_enabled(self.model.device.type)
        return stamps, sample.tolist(), self.model.training, is_autocast, self.int8

    def _int8_products(self, weights: object) -> Int8Products | None:
        """Those that were packed from these weights, or a fresh start."""
        packed = self._packed
        if packed[0] != weights:
            packed = self._packed = weights, {}
        is_wanted = self.int8 and not self.model.training and not torch.is_autocast_enabled("cpu")
        return packed[1] if is_wanted else None

    def _batches(
        self,
        pairs: Sequence[tuple[str, str]],
        batch_size: int,
        first_index: int,
        weights: object,
        day_first: bool | None,
    ) -> Iterator[list[tuple[int, ReadPassage, TokenizedText]]]:
        by_context: dict[str, list[int]] = {}
        for index, (_, context) in enumerate(pairs):
            by_context.setdefault(context, []).append(index)
        batch: list[tuple[int, ReadPassage, TokenizedText]] = []
        lengths: dict[str, int] = {}
        for context, indices in by_context.items():
            passage = self.cache.get(context, weights, day_first)
            for index in indices:
                try:
                    passage = passage or ReadPassage(self.processor.passage(context, day_first))
                    question = self.processor.question(pairs[index][0], passage.tokens)
                except ValueError as error:
                    raise InputError(first_index + index, str(error)) from error
                lengths[context] = len(passage.tokens)
                if batch and not _fits(len(batch) + 1, lengths.values(), batch_size):
                    yield batch
                    batch, lengths = [], {context: len(passage.tokens)}
                batch.append((index, passage, question))
        if batch:
            yield batch

    @torch.inference_mode()
    def _score(
        self, batch: list[tuple[int, ReadPassage, TokenizedText]], weights: object
    ) -> list[dict[str, Any]]:
        """Each question's head scores, brought to the host in one transfer per head."""
        passages = list({id(passage): passage for _, passage, _ in batch}.values())
        numbers = {id(passage): number for number, passage in enumerate(passages)}
        inputs = collate(
            [passage.tokens.table for passage in passages],
            [question.table for _, _, question in batch],
            [numbers[id(passage)] for _, passage, _ in batch],
        )
        # Lengths and indices steer Python loops, so they stay on the host.
        inputs |= {
            name: send(inputs[name], self.model.device) for name in ("passage_tokens", "question_tokens")
        }
        memories = None
        if self.model.config.read_once:
            unread = [passage for passage in passages if passage.memory is None]
            tables = [
                inputs["passage_tokens"][numbers[id(passage)], : len(passage.tokens)] for passage in unread
            ]
            for passage, memory in zip(
                unread, self.model.read_passages(tables) if unread else [], strict=True
            ):
                passage.memory = memory
                self.cache.put(passage, weights)
            memories = [passage.memory for passage in passages]
        scores = {
            name: tensor.cpu().numpy() for name, tensor in self.model(**inputs, memories=memories).items()
        }
        return [{name: rows[row] for name, rows in scores.items()} for row in range(len(batch))]


def present(candidate: Candidate, score: float, question: str, context: str) -> Prediction:
    result, texts = candidate.result, {"question": question, "context": context}
    return {
        "answer": ", ".join(result.spans),
        "spans": list(result.spans),
        "type": result.type,
        "unit": result.unit,
        "display": result.display,
        "score": score,
        "start": result.place.start if result.place else None,
        "end": result.place.end if result.place else None,
        "operation": candidate.program.operation,
        "explanation": result.explanation,
        "evidence": [
            {
                "text": texts[item.source][item.start : item.end],
                "source": item.source,
                "start": item.start,
                "end": item.end,
            }
            for item in result.evidence
        ],
    }


def without_answer(answer: Prediction, reason: str) -> Prediction:
    """The result with its answer withheld. It keeps its score."""
    unplaced = {key: None for key in ("unit", "start", "end", "document") if key in answer}
    return (
        answer
        | unplaced
        | {
            "answer": "",
            "spans": [],
            "type": "none",
            "display": "",
            "operation": "none",
            "explanation": reason,
            "evidence": [],
        }
    )
