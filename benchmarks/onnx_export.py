"""Makes a span reader as fast as ONNX Runtime's own tools can: fused layers, and products in int8."""

import tempfile
import warnings
from pathlib import Path

import onnx
import onnxruntime
import torch
from huggingface_hub import cached_assets_path
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import AutoModelForQuestionAnswering

_INPUTS, _OUTPUTS = ["input_ids", "attention_mask"], ["start_logits", "end_logits"]


def cached_graph(name: str) -> Path:
    """The model's graph in Hugging Face's cache, exported on first use."""
    path = cached_assets_path("ernie-drop", name, f"onnxruntime-{onnxruntime.__version__}") / "int8.onnx"
    if not path.exists():
        print(f"Exporting {name} to {path}", flush=True)
        export(name, path)
    return path


def export(name: str, path: Path) -> None:
    # The optimizer recognises attention only as this implementation and torch's tracing exporter write it.
    model = AutoModelForQuestionAnswering.from_pretrained(
        name, dtype=torch.float32, use_safetensors=True, attn_implementation="eager"
    )
    config, padded = model.config, torch.ones(2, 3, dtype=torch.long).tril()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings(action="ignore"):
        floats, quantized = Path(folder, "floats.onnx"), Path(folder, "quantized.onnx")
        torch.onnx.export(
            model,
            (),
            floats,
            kwargs={each: padded.clone() for each in _INPUTS},
            input_names=_INPUTS,
            output_names=_OUTPUTS,
            dynamic_axes={each: {0: "batch", 1: "tokens"} for each in _INPUTS + _OUTPUTS},
            opset_version=17,
            dynamo=False,
        )
        fused = optimize_model(
            str(floats), "bert", config.num_attention_heads, config.hidden_size, opt_level=0
        )
        if fused.get_fused_operator_statistics()["Attention"] != config.num_hidden_layers:
            raise ValueError(
                f"ONNX Runtime did not fuse the attention of {name}, which would slow it unfairly"
            )
        fused.save_model_to_file(str(floats))
        quantize_dynamic(
            floats,
            quantized,
            op_types_to_quantize=["Attention", "MatMul"],
            per_channel=True,
            reduce_range=True,  # Without VNNI, sums of full bytes overflow.
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        quantized.replace(path)
