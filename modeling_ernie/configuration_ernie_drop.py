"""The configuration of an Ernie model."""

from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from .checkpoint_weights import FORMAT_1_ROWS, HEAD_ROWS
from .pipeline_tasks import TASK, CustomPipelines, task_entry
from .program_operations import DEFAULT_OPERATIONS, find_operation

FORMAT_VERSION = 2
# These share BERT's layer layout, which reading once steps through itself.
READ_ONCE_ENCODERS = ("bert", "roberta", "xlm-roberta", "camembert", "electra")
JOINT_ENCODERS = (*READ_ONCE_ENCODERS, "modernbert", "distilbert")
_DESIGNS = ("ernie", "poster")
_POSTER_OPERATIONS = ("span", "tally", "question_span", "signed_sum")
_MODEL_CLASS = "modeling_ernie_drop.ErnieDropForQuestionAnswering"


class ErnieDropConfig(PreTrainedConfig):
    """
    Args:
        encoder_config: The encoder's configuration, or its dict.
        read_once: Encode a passage once for all its questions; otherwise jointly with each.
        operations: The names and formulas that the selector chooses among; the named ones by default.
        head_rows: The names of the other heads' rows, by which stored weights are matched on loading.
        design: `ernie`, or `poster` for the plain heads of the design that Ernie starts from.
        number_values: In the poster's design, feed the numbers' values to the add/subtract head.
        head_size: The width of the per-token network that locates operands.
        second_look: Whether the model has a joint reader, and a judge that weighs the two readings.
        calibration: `(a, b, c)` in `score = sigmoid(a log p - b log(1 - p) + c)`.
        special_token_ids: The ids that open, close and pad a sequence.
        format_version: The layout of the weights and of this file.
    """

    model_type = "ernie_drop"
    sub_configs = {"encoder_config": AutoConfig}

    def __init__(
        self,
        encoder_config: PreTrainedConfig | dict[str, Any] | None = None,
        read_once: bool = True,
        operations: list[str] | None = None,
        design: str = "ernie",
        number_values: bool = False,
        head_size: int = 128,
        calibration: list[float] | None = None,
        special_token_ids: list[int] | None = None,
        format_version: int = FORMAT_VERSION,
        head_rows: dict[str, list[str]] | None = None,
        second_look: bool = False,
        **kwargs: Any,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {format_version}, which is newer than this "
                f"release reads ({FORMAT_VERSION}). Upgrade Ernie."
            )
        # A live config is copied: sharing it would reset its attention implementation.
        if isinstance(encoder_config, PreTrainedConfig):
            encoder_config = encoder_config.to_dict()
        encoder = {"model_type": "bert", **(encoder_config or {})}
        _check_encoder(encoder, read_once)
        self.encoder_config = AutoConfig.for_model(**encoder)
        self.read_once = read_once
        self.operations = list(operations or DEFAULT_OPERATIONS)
        if design not in _DESIGNS:
            raise ValueError(f"Unknown design {design!r}. Use one of: {', '.join(_DESIGNS)}.")
        if unknown := [name for name in self.operations if not _has_operation(design, name)]:
            raise ValueError(f"The {design} design has no operation {', '.join(sorted(unknown))}.")
        rows = head_rows or (FORMAT_1_ROWS if format_version == 1 else HEAD_ROWS)
        self.head_rows = {head: list(names) for head, names in rows.items()}
        self.second_look = second_look
        self.design, self.number_values = design, number_values
        self.head_size = head_size
        self.calibration = list(calibration or (1.0, 1.0, 0.0))
        self.special_token_ids = list(special_token_ids or (101, 102, 0))
        self.format_version = format_version
        kwargs["custom_pipelines"] = CustomPipelines()
        super().__init__(**kwargs)

    @property
    def rows(self) -> dict[str, list[str]]:
        return self.head_rows | {"operations": self.operations}

    def update_format(self) -> None:
        """Describes the heads as this release builds them."""
        self.format_version = FORMAT_VERSION
        self.head_rows = {head: list(names) for head, names in HEAD_ROWS.items()}

    @property
    def first_position(self) -> int:
        """RoBERTa's positions start after its padding id."""
        encoder = self.encoder_config
        return (
            encoder.pad_token_id + 1
            if "roberta" in encoder.model_type or encoder.model_type == "camembert"
            else 0
        )

    @property
    def window(self) -> int:
        """The most tokens that the encoder sees at a time."""
        return min(512, self.encoder_config.max_position_embeddings - self.first_position)

    def to_dict(self) -> dict[str, Any]:
        """Always names the code that travels with a checkpoint, for loading without the package."""
        return super().to_dict() | {
            "auto_map": {
                "AutoConfig": "configuration_ernie_drop.ErnieDropConfig",
                "AutoModel": _MODEL_CLASS,
                "AutoModelForQuestionAnswering": _MODEL_CLASS,
                "AutoProcessor": "processing_ernie_drop.ErnieDropProcessor",
            },
            "custom_pipelines": {TASK: task_entry()},
        }

    def to_diff_dict(self) -> dict[str, Any]:
        """Defaults are written too, so that a later release's defaults cannot change a saved model."""
        everything = self.to_dict()
        always = (
            "auto_map",
            "custom_pipelines",
            "encoder_config",
            "format_version",
            "head_rows",
            "operations",
        )
        return super().to_diff_dict() | {key: everything[key] for key in always}


def _has_operation(design: str, name: str) -> bool:
    if design == "poster":
        return name in _POSTER_OPERATIONS
    try:
        return find_operation(name).slots is not None and name != "signed_sum"
    except ValueError:
        return False


def _check_encoder(encoder: dict[str, Any], read_once: bool) -> None:
    kind = encoder["model_type"]
    if kind not in JOINT_ENCODERS:
        raise ValueError(f"A {kind} encoder is not supported. Use one of: {', '.join(JOINT_ENCODERS)}.")
    if read_once and kind not in READ_ONCE_ENCODERS:
        raise ValueError(f"A {kind} encoder cannot read a passage once. Set read_once=False.")
