"""The model: an encoder and the heads that choose a program."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.utils import SAFE_WEIGHTS_NAME, cached_file

from .checkpoint_files import check_json_files, check_model_type, read_weights
from .checkpoint_weights import NEW_IN_FORMAT_2, Rows, Weights, from_bytes, from_format_1, match_rows
from .configuration_ernie_drop import READ_ONCE_ENCODERS, ErnieDropConfig
from .net_embeddings import LayoutEmbeddings
from .net_encoder import PassageMemory, Reader
from .net_focus import Focus, remoteness
from .net_heads import ErnieDropOutput, Heads
from .net_judge import Judge
from .net_kernels import send
from .net_locator import same_stems
from .net_loss import Factors, negative_log_likelihood
from .net_pairs import MASKED
from .net_second_look import SecondLook
from .pipeline_drop_qa import DropQAPipeline  # noqa: F401  (only files reached from here are saved with a model)
from .poster import PosterHeads, embed_words
from .text_features import Feature, holds_value
from .text_tokens import DATE_PARTS, MAGNITUDES

_HUB_OPTIONS = (
    "cache_dir",
    "force_download",
    "proxies",
    "token",
    "revision",
    "local_files_only",
    "subfolder",
)


class Design(NamedTuple):
    """What differs between Ernie and the poster's design."""

    heads: Callable[[ErnieDropConfig, int], nn.Module]
    embed: Callable[[Any, Tensor, Tensor | None], Tensor]


def _embed_features(model: Any, tokens: Tensor, passage: Tensor | None) -> Tensor:
    """A question's words are told whether they occur in its `passage`."""
    stems, words = tokens[..., Feature.STEM], embed_words(model, tokens, None)
    match = (
        torch.zeros_like(stems)
        if passage is None
        else (stems > 0) * (1 + same_stems(tokens, passage).any(-1))
    )
    return (
        words
        + model.magnitude_embeddings(tokens[..., Feature.MAGNITUDE])
        + model.date_embeddings(tokens[..., Feature.DATE_PARTS])
        + model.match_embeddings(match)
        + model.layout_embeddings(tokens, words)
    )


def _ernie_heads(config: ErnieDropConfig, size: int) -> nn.Module:
    return Heads(size, config.head_size, config.operations)


def _poster_heads(config: ErnieDropConfig, size: int) -> nn.Module:
    return PosterHeads(size, config.operations, config.number_values)


# Named functions, since a model keeps its design and a lambda cannot be pickled.
_DESIGNS = {"ernie": Design(_ernie_heads, _embed_features), "poster": Design(_poster_heads, embed_words)}


class ErnieDropForQuestionAnswering(PreTrainedModel):
    """Scores programs for questions on passages. `ErnieDropProcessor` makes the inputs."""

    config: ErnieDropConfig
    config_class = ErnieDropConfig
    base_model_prefix = "ernie_drop"
    main_input_name = "passage_tokens"
    _supports_sdpa = True
    # The heads are small, and their shapes follow each passage: see `net_kernels.attend`.
    _keep_in_fp32_modules_strict = ["heads", "judge"]
    _auto_class: Any = "AutoModelForQuestionAnswering"

    def __init__(self, config: ErnieDropConfig) -> None:
        config.update_format()
        super().__init__(config)
        self.design = _DESIGNS[config.design]
        self.encoder = AutoModel.from_config(config.encoder_config)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None
        embedding_size = self.get_input_embeddings().embedding_dim
        self.magnitude_embeddings = nn.Embedding(MAGNITUDES, embedding_size)
        self.date_embeddings = nn.Embedding(DATE_PARTS, embedding_size)
        self.match_embeddings = nn.Embedding(3, embedding_size)
        self.layout_embeddings = LayoutEmbeddings(embedding_size)
        self.focus = Focus()
        self.heads = self.design.heads(config, config.encoder_config.hidden_size)
        self.second_look = SecondLook(config.encoder_config) if config.second_look else None
        self.judge = Judge() if config.second_look else None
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
        for name, parameter in model.named_parameters():
            if name.startswith(NEW_IN_FORMAT_2):
                nn.init.zeros_(parameter)
        return model.float()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Loads safetensors only, and in float32 unless asked otherwise, however the weights are stored."""
        if kwargs.get("dtype") in (None, "auto") and kwargs.get("torch_dtype") in (None, "auto"):
            kwargs["dtype"] = torch.float32
        name, wants_report = pretrained_model_name_or_path, kwargs.pop("output_loading_info", False)
        hub = {option: kwargs.pop(option) for option in _HUB_OPTIONS if option in kwargs}
        check_json_files(name)
        stored = kwargs.pop("config", None) or ErnieDropConfig.from_pretrained(name, **hub)
        check_model_type(name, stored.model_type)
        config = copy.deepcopy(stored)
        config.update(
            {key: kwargs.pop(key) for key in list(kwargs) if key != "dtype" and key in vars(config)}
        )
        weights = from_bytes(read_weights(cached_file(name, SAFE_WEIGHTS_NAME, **hub) or name))
        config.update_format()
        if stored.format_version == 1:  # Only a model knows the shapes of what that format lacks.
            with torch.device("meta"):
                weights = cls(config).fitted(weights, stored.rows, stored.format_version)
        else:
            weights = match_rows(weights, stored.rows, config.rows)
        kwargs |= {"config": config, "state_dict": weights, "output_loading_info": True}
        kwargs.pop("use_safetensors", None)
        loaded: Any = super().from_pretrained(None, *args, **kwargs)
        model, report = loaded
        if report["missing_keys"]:
            raise ValueError(f"The weights in {name} are incomplete: no {min(report['missing_keys'])}.")
        model.name_or_path = model.config.name_or_path = str(name)
        return (model, report) if wants_report else model

    def fitted(self, weights: Weights, rows: Rows, format_version: int) -> Weights:
        """Weights that were stored in that format and with those rows, as this model takes them."""
        with torch.device("cpu"):
            weights = match_rows(weights, rows, self.config.rows)
            shapes = {name: tensor.shape for name, tensor in self.state_dict().items()}
            return from_format_1(weights, shapes) if format_version == 1 else weights

    def set_operations(self, operations: Sequence[str]) -> None:
        """Keeps what is known of each operation that stays. A new one must then be trained."""
        weights, rows, known = self.state_dict(), self.config.rows, self.config.operations
        self.config.operations = ErnieDropConfig(
            operations=list(operations), design=self.config.design
        ).operations
        heads = self.design.heads(self.config, self.config.encoder_config.hidden_size)
        self.heads = heads.to(self.device).train(self.training)
        self.load_state_dict(match_rows(weights, rows, self.config.rows))
        if isinstance(self.heads, Heads):
            self.heads.start_new_operations([name not in known for name in self.config.operations])

    def later_stages(self) -> list[nn.Module]:
        return [stage for stage in (self.second_look, self.judge) if stage]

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
        value_counts: Tensor,
        labels: Tensor | None = None,
        memories: Sequence[PassageMemory] | None = None,
    ) -> ErnieDropOutput:
        """`labels` are derivations, laid out as `net_loss.py` describes."""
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
        distances = [
            remoteness(table, passage, self.config.window) if self.config.read_once else None
            for table, passage in zip(tables, passages, strict=True)
        ]
        biases = [(None, None) if distance is None else self.focus(distance) for distance in distances]
        states = self._read(passages, questions, memories, [attention for attention, _ in biases])
        parts = [
            self._score(*each)
            for each in zip(passages, tables, states, value_counts.tolist(), biases, strict=True)
        ]
        scores = _merge(parts, [question for group in groups for question in group])
        if labels is None:
            return ErnieDropOutput(**scores)
        with torch.autocast(self.device.type, enabled=False):
            factors = Factors(
                ErnieDropOutput(**scores), passage_tokens[passage_index], question_tokens[:, : max(lengths)]
            )
            return ErnieDropOutput(loss=negative_log_likelihood(factors, labels), **scores)

    def _embed(self, tokens: Tensor, passage: Tensor | None = None) -> Tensor:
        return self.design.embed(self, tokens, passage)

    def _score(
        self,
        passage: Tensor,
        questions: Tensor,
        states: tuple[Tensor, Tensor],
        value_count: int,
        biases: tuple[Any, Any],
    ) -> dict[str, Tensor]:
        words, dtype = self.get_input_embeddings().weight.detach(), next(self.heads.parameters()).dtype
        values = holds_value(passage).byte().argsort(descending=True, stable=True)[:value_count]
        scores = self.heads(passage, states[0].to(dtype), questions, states[1].to(dtype), words, values)
        focused = {"pointer_logits", "span_logits"} & set(scores) if biases[1] is not None else ()
        return scores | {name: scores[name] + biases[1][:, None] for name in focused}

    def _read(
        self,
        passages: list[Tensor],
        questions: list[list[Tensor]],
        memories: Sequence[PassageMemory] | None,
        biases: list[Tensor | None],
    ) -> list[tuple[Tensor, Tensor]]:
        """Per passage: its states, [1 or questions, length, hidden], and its questions' padded states."""
        reader = Reader(self.encoder, self.config)
        if self.config.read_once:
            memories = memories or self.read_passages(passages)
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
            fill = 0.0 if name.startswith(("owner", "role")) else MASKED
            merged[name] = torch.cat(
                [functional.pad(part[name], (0, width - part[name].shape[-1]), value=fill) for part in parts]
            )
    if order == sorted(order):
        return merged
    restore = send(sorted(range(len(order)), key=order.__getitem__), merged["operation_logits"].device)
    return {name: scores[restore] for name, scores in merged.items()}
