"""The model: an encoder and the heads that choose a program."""

from collections.abc import Sequence
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, PreTrainedModel

from .configuration_ernie_drop import READ_ONCE_ENCODERS, ErnieDropConfig
from .focus import ATTENTION_PENALTY, POINTER_PENALTY, remoteness
from .net_encoder import PassageMemory, Reader
from .net_heads import MASKED, ErnieDropOutput, Heads
from .net_kernels import send
from .net_locator import same_stems
from .net_loss import Factors, negative_log_likelihood
from .pipeline_drop_qa import DropQAPipeline  # noqa: F401  (only files reached from here are saved with a model)
from .poster import PosterHeads
from .text_tokens import DATE_PARTS, MAGNITUDES, Feature


class ErnieDropForQuestionAnswering(PreTrainedModel):
    """Scores programs for questions on passages. `ErnieDropProcessor` makes the inputs."""

    config: ErnieDropConfig
    config_class = ErnieDropConfig
    base_model_prefix = "ernie_drop"
    main_input_name = "passage_tokens"
    _supports_sdpa = True
    # The heads are small, and their shapes follow each passage: see `kernels.attend`.
    _keep_in_fp32_modules_strict = ["heads"]
    _auto_class: Any = "AutoModelForQuestionAnswering"

    def __init__(self, config: ErnieDropConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None
        embedding_size = self.get_input_embeddings().embedding_dim
        self.magnitude_embeddings = nn.Embedding(MAGNITUDES, embedding_size)
        self.date_embeddings = nn.Embedding(DATE_PARTS, embedding_size)
        self.match_embeddings = nn.Embedding(3, embedding_size)
        hidden_size = config.encoder_config.hidden_size
        self.heads = (
            PosterHeads(hidden_size, config.operations, config.number_values)
            if config.design == "poster"
            else Heads(hidden_size, config.head_size, len(config.operations))
        )
        self.post_init()

    @classmethod
    def from_encoder(
        cls, name_or_path: str, tokenizer: Any, **settings: Any
    ) -> "ErnieDropForQuestionAnswering":
        """A pretrained encoder with new heads. `settings` are `ErnieDropConfig`'s."""
        encoder_config = AutoConfig.from_pretrained(name_or_path)
        encoder_config.update(settings.pop("encoder_settings", {}))
        settings.setdefault("read_once", encoder_config.model_type in READ_ONCE_ENCODERS)
        special = [tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id]
        model = cls(ErnieDropConfig(encoder_config, special_token_ids=special, **settings))
        weights = AutoModel.from_pretrained(
            name_or_path, config=encoder_config, use_safetensors=True
        ).state_dict()
        model.encoder.load_state_dict({name: weights[name] for name in model.encoder.state_dict()})
        for embedding in (model.magnitude_embeddings, model.date_embeddings, model.match_embeddings):
            nn.init.zeros_(embedding.weight)
        for layer in model.heads.modules():
            if isinstance(layer, nn.Linear):
                layer.reset_parameters()
        return model.float()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Loads safetensors only, and in float32 unless asked otherwise, however the weights are stored."""
        if kwargs.get("dtype") in (None, "auto") and kwargs.get("torch_dtype") in (None, "auto"):
            kwargs["dtype"] = torch.float32
        name_or_path = pretrained_model_name_or_path
        wants_report = kwargs.pop("output_loading_info", False)
        kwargs |= {"use_safetensors": True, "output_loading_info": True}
        try:
            loaded: Any = super().from_pretrained(name_or_path, *args, **kwargs)
        except SafetensorError as error:
            raise ValueError(f"The weights in {name_or_path} are truncated or damaged: {error}") from error
        model, report = loaded
        if report["missing_keys"]:
            raise ValueError(
                f"The weights in {name_or_path} are incomplete: no {min(report['missing_keys'])}."
            )
        return (model, report) if wants_report else model

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.get_input_embeddings()

    def read_passages(self, tables: Sequence[Tensor]) -> list[PassageMemory]:
        """Encodes unpadded token tables, for `forward(memories=...)` to reuse. Needs `read_once`."""
        return Reader(self.encoder, self.config).passages([self._embed(table) for table in tables])

    def forward(
        self,
        passage_tokens: Tensor,
        passage_lengths: Tensor,
        question_tokens: Tensor,
        question_lengths: Tensor,
        passage_index: Tensor,
        labels: Tensor | None = None,
        memories: Sequence[PassageMemory] | None = None,
    ) -> ErnieDropOutput:
        """`labels` are derivations, laid out as `likelihood.py` describes."""
        lengths = question_lengths.tolist()
        if max(lengths) > self.config.window // 2:
            raise ValueError(
                f"a question has {max(lengths)} tokens; this encoder takes {self.config.window // 2}"
            )
        passages = [
            table[:length] for table, length in zip(passage_tokens, passage_lengths.tolist(), strict=True)
        ]
        groups: list[list[int]] = [[] for _ in passages]
        for question, passage in enumerate(passage_index.tolist()):
            groups[passage].append(question)
        tables = [
            question_tokens[
                send(group, question_tokens.device), : max(lengths[question] for question in group)
            ]
            for group in groups
        ]
        questions = [
            [
                row[: lengths[question]]
                for question, row in zip(group, self._embed(table, passage), strict=True)
            ]
            for group, table, passage in zip(groups, tables, passages, strict=True)
        ]
        remote = [
            remoteness(table, passage, self.config.window)
            if self.config.read_once and not self.training
            else None
            for table, passage in zip(tables, passages, strict=True)
        ]
        states = self._read(passages, questions, memories, remote)
        words, dtype = self.get_input_embeddings().weight.detach(), next(self.heads.parameters()).dtype
        parts = [
            self.heads(passage, passage_states.to(dtype), table, question_states.to(dtype), words)
            for passage, table, (passage_states, question_states) in zip(
                passages, tables, states, strict=True
            )
        ]
        for part, distance in zip(parts, remote, strict=True):
            if distance is not None:
                for name in ("pointer_logits", "span_logits"):
                    part[name] = part[name] - POINTER_PENALTY * distance[:, None]
        scores = _merge(parts, [question for group in groups for question in group])
        if labels is None:
            return ErnieDropOutput(**scores)
        with torch.autocast(self.device.type, enabled=False):
            factors = Factors(
                ErnieDropOutput(**scores), passage_tokens[passage_index], question_tokens[:, : max(lengths)]
            )
            return ErnieDropOutput(loss=negative_log_likelihood(factors, labels), **scores)

    def _embed(self, tokens: Tensor, passage: Tensor | None = None) -> Tensor:
        """A question's words are told whether they occur in its `passage`."""
        if self.config.design == "poster":
            return self.get_input_embeddings()(tokens[..., Feature.ID])
        stems = tokens[..., Feature.STEM]
        match = torch.zeros_like(stems)
        if passage is not None:
            match = (stems > 0) * (1 + same_stems(tokens, passage).any(-1))
        return (
            self.get_input_embeddings()(tokens[..., Feature.ID])
            + self.magnitude_embeddings(tokens[..., Feature.MAGNITUDE])
            + self.date_embeddings(tokens[..., Feature.DATE_PARTS])
            + self.match_embeddings(match)
        )

    def _read(
        self,
        passages: list[Tensor],
        questions: list[list[Tensor]],
        memories: Sequence[PassageMemory] | None,
        remote: list[Tensor | None],
    ) -> list[tuple[Tensor, Tensor]]:
        """Per passage: its states, [1 or questions, length, hidden], and its questions' padded states."""
        reader = Reader(self.encoder, self.config)
        if self.config.read_once:
            memories = memories or self.read_passages(passages)
            biases = [None if distance is None else -ATTENTION_PENALTY * distance for distance in remote]
            asked = iter(reader.questions(questions, memories, biases))
            return [
                (memory.states[None], pad_sequence([next(asked) for _ in group], batch_first=True))
                for memory, group in zip(memories, questions, strict=True)
            ]
        embedded = [self._embed(passage) for passage in passages]
        pairs = [
            (question, text) for group, text in zip(questions, embedded, strict=True) for question in group
        ]
        read = iter(reader.jointly(pairs))
        grouped = [[next(read) for _ in group] for group in questions]
        return [
            (
                torch.stack([text for _, text in group]),
                pad_sequence([asked for asked, _ in group], batch_first=True),
            )
            for group in grouped
        ]


def _merge(parts: list[dict[str, Tensor]], order: list[int]) -> dict[str, Any]:
    """Pads the passages' scores to one length, and restores the order of the questions."""
    merged = parts[0]
    if len(parts) > 1:
        merged = {}
        for name in parts[0]:
            width = max(part[name].shape[-1] for part in parts)
            fill = 0.0 if name.startswith("owner") else MASKED
            merged[name] = torch.cat(
                [functional.pad(part[name], (0, width - part[name].shape[-1]), value=fill) for part in parts]
            )
    if order == sorted(order):
        return merged
    restore = send(sorted(range(len(order)), key=order.__getitem__), merged["operation_logits"].device)
    return {name: scores[restore] for name, scores in merged.items()}
