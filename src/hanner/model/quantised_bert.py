"""Write a BERT's lower layers as an int8 ONNX graph of fused operators."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from hanner.errors import HannerError

_LEVELS = 63
"""Seven bits: with eight, processors without VNNI overflow as they sum pairs of products."""


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def fused(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self.add(operator, *inputs, domain="com.microsoft", **attributes)

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, vectors: str, layer: Any) -> str:
        weight, bias = _parameters(layer)
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LEVELS
        rounded = np.rint(weight.T / scales).astype(np.int8, order="C")
        return self.fused("DynamicQuantizeMatMul", vectors, rounded, scales, "", bias)

    def normalised(self, vectors: str, skipped: str, norm: Any) -> str:
        total = self.add("Add", vectors, skipped)
        return self.add("LayerNormalization", total, *_parameters(norm), epsilon=norm.eps)


def _parameters(module: Any) -> list[np.ndarray]:
    return [parameter.detach().numpy() for parameter in module.parameters()]


def _layer(graph: _Graph, states: str, layer: Any, heads: int) -> str:
    attention, merging = layer.attention.self, layer.attention.output
    parts = [graph.linear(states, p) for p in (attention.query, attention.key, attention.value)]
    attended = graph.fused("MultiHeadAttention", *parts, "", "", "bias", num_heads=heads)
    states = graph.normalised(graph.linear(attended, merging.dense), states, merging.LayerNorm)
    wide = graph.fused("Gelu", graph.linear(states, layer.intermediate.dense))
    return graph.normalised(graph.linear(wide, layer.output.dense), states, layer.output.LayerNorm)


def write_quantised(encoder: Any, tokens: list[str], depths: Sequence[int], out: Path) -> None:
    """The graph that `FrozenBert` runs, from a Hugging Face encoder and its vocabulary.

    Its outputs are the states after each of `depths` layers.
    """
    config, embeddings, layers = encoder.config, encoder.embeddings, max(depths)
    if config.model_type != "bert" or config.hidden_act != "gelu":
        raise HannerError(f"bert_states needs a BERT, and {config.name_or_path} is not one")
    if layers > config.num_hidden_layers:
        raise HannerError(
            f"bert_states is {layers}, and the encoder has {config.num_hidden_layers} layers"
        )
    (words,), (places,), (kinds,) = (
        _parameters(getattr(embeddings, f"{name}_embeddings"))
        for name in ("word", "position", "token_type")
    )
    graph = _Graph()
    vectors = graph.add("Gather", words.astype(np.float16), "tokens")
    states = graph.normalised(
        graph.add("Cast", vectors, to=TensorProto.FLOAT),
        graph.add("Gather", places + kinds[0], "positions"),
        embeddings.LayerNorm,
    )
    after = [states]
    for layer in encoder.encoder.layer[:layers]:
        after.append(_layer(graph, after[-1], layer, config.num_attention_heads))

    declare = helper.make_tensor_value_info
    inputs = [
        declare("tokens", TensorProto.INT64, ["batch", "length"]),
        declare("positions", TensorProto.INT64, None),  # one row for all texts, or one for each
        declare("bias", TensorProto.FLOAT, [1, 1, "length", "length"]),
    ]
    shape = ["batch", "length", config.hidden_size]
    outputs = [declare(after[depth], TensorProto.FLOAT, shape) for depth in depths]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    helper.set_model_props(model, {"tokens": "\n".join(tokens)})
    onnx.save(model, out)
