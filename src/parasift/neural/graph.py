"""The parts that transformer encoders share, as ONNX nodes, written from weights with no torch.

A graph takes word vectors, not ids: the embedding table is most of a model's size, and stays on
disk. The texts of a batch have one length, so nothing is padded or masked.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from parasift.neural.weights import Weights

Config = Mapping[str, Any]


def require(config: Config, settings: Mapping[str, tuple[Any, Any]]) -> None:
    """Each setting has the value that a graph implements, and the one meant by omitting it."""
    for key, (required, default) in settings.items():
        if config.get(key, default) != required:
            raise ValueError(f"its {key} is {config.get(key, default)!r}, not {required!r}")


class Builder:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: Config, weights: Weights) -> None:
        self.config = config
        self.weights = weights
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def model(self, output: str, size: int) -> ModelProto:
        """From `vectors` [batch, length, width] to `output` [batch, size]."""
        graph = helper.make_graph(
            self.nodes,
            self.config["model_type"],
            [_tensor("vectors", "batch", "length", self.width)],
            [_tensor(output, "batch", size)],
            self.constants,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def after_attention(self, hidden: str, context: str, layer: str) -> str:
        hidden = self.residual(hidden, context, f"{layer}.attention.output")
        wide = self.op("Gelu", self.dense(hidden, f"{layer}.intermediate.dense"))
        return self.residual(hidden, wide, f"{layer}.output")

    def attend(self, query: str, key: str, value: str, *terms: str) -> str:
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        for term in terms:
            scores = self.op("Add", scores, term)
        context = self.op("MatMul", self.op("Softmax", scores, axis=-1), value)
        context = self.op("Transpose", context, perm=[0, 2, 1, 3])
        return self.op("Reshape", context, self.ints(0, 0, self.width))

    def residual(self, skipped: str, hidden: str, name: str) -> str:
        total = self.op("Add", self.dense(hidden, f"{name}.dense"), skipped)
        return self.norm(total, f"{name}.LayerNorm")

    def by_head(self, hidden: str) -> str:
        split = self.op("Reshape", hidden, self.ints(0, 0, self.heads, self.width // self.heads))
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def dense(self, hidden: str, name: str, scale: float = 1.0) -> str:
        product = self.op("MatMul", hidden, self.floats(self.weights[f"{name}.weight"].T * scale))
        return self.op("Add", product, self.floats(self.weights[f"{name}.bias"] * scale))

    def norm(self, hidden: str, name: str) -> str:
        gain, bias = (self.floats(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", hidden, gain, bias, epsilon=epsilon)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, values: ArrayLike, dtype: type[np.generic]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def floats(self, values: ArrayLike) -> str:
        return self.constant(values, np.float32)

    def ints(self, *values: int) -> str:
        return self.constant(values, np.int64)


def _tensor(name: str, *shape: int | str) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
