"""DeBERTa-v3 (He et al. 2021) as an ONNX graph, written from its weights with no torch.

The graph takes word vectors, not ids: the embedding table is most of the model's size, and stays
on disk. Relative attention is computed only for the distances that a batch holds.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from parasift.neural.weights import Weights

WORD_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"

# The settings that this graph implements, each with the value that a config means by omitting it.
_REQUIRED = {
    "model_type": ("deberta-v2", None),
    "relative_attention": (True, False),
    "share_att_key": (True, False),
    "position_biased_input": (False, True),
    "norm_rel_ebd": ("layer_norm", "none"),
    "hidden_act": ("gelu", "gelu"),
    "pooler_hidden_act": ("gelu", "gelu"),
    "type_vocab_size": (0, 0),
    "conv_kernel_size": (0, 0),
}


def build_graph(config: Mapping[str, Any], weights: Weights) -> ModelProto:
    """A graph from `vectors` [batch, length, width] and `padding` [batch, length] to `logits`.

    `padding` is 0 at a token and very negative past a text's end. The head is whatever
    `classifier.weight` holds, with any number of outputs.
    """
    for key, (required, default) in _REQUIRED.items():
        if config.get(key, default) != required:
            raise ValueError(f"its {key} is {config.get(key, default)!r}, not {required!r}")
    return _Builder(config, weights).build()


class _Builder:
    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self.config = config
        self.weights = weights
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def build(self) -> ModelProto:
        self._prepare_positions()
        self.padding = self.op("Unsqueeze", "padding", self.ints(1, 2))
        hidden = self.norm("vectors", "deberta.embeddings.LayerNorm")
        layers = self.config["num_hidden_layers"]
        for index in range(layers):
            hidden = self.layer(hidden, f"deberta.encoder.layer.{index}", last=index == layers - 1)
        pooled = self.op("Gelu", self.dense(hidden, "pooler.dense"))
        logits = self.dense(pooled, "classifier")
        self.nodes.append(helper.make_node("Squeeze", [logits, self.ints(1)], ["logits"]))

        def tensor(name: str, *shape: int | str) -> Any:
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

        graph = helper.make_graph(
            self.nodes,
            "deberta",
            [
                tensor("vectors", "batch", "length", self.width),
                tensor("padding", "batch", "length"),
            ],
            [tensor("logits", "batch", len(self.weights["classifier.bias"]))],
            self.constants,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def layer(self, hidden: str, name: str, *, last: bool) -> str:
        context = self.attention(hidden, f"{name}.attention.self")
        if last:  # The head reads the first token alone.
            first = (self.ints(0), self.ints(1), self.ints(1))
            hidden, context = self.op("Slice", hidden, *first), self.op("Slice", context, *first)
        hidden = self.residual(hidden, context, f"{name}.attention.output")
        wide = self.op("Gelu", self.dense(hidden, f"{name}.intermediate.dense"))
        return self.residual(hidden, wide, f"{name}.output")

    def attention(self, hidden: str, name: str) -> str:
        """Content to content, content to position, and position to content, summed."""
        scale = 1 / math.sqrt(3 * self.width / self.heads)
        query = self.by_head(self.dense(hidden, f"{name}.query_proj", scale))
        key = self.by_head(self.dense(hidden, f"{name}.key_proj"))
        value = self.by_head(self.dense(hidden, f"{name}.value_proj"))
        to_position = self.relative(query, f"{name}.key_proj", self.rows_descending, 1.0)
        from_position = self.relative(key, f"{name}.query_proj", self.rows_ascending, scale)
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        for term in (to_position, self.op("Transpose", from_position, perm=[0, 1, 3, 2])):
            scores = self.op("Add", scores, term)
        attention = self.op("Softmax", self.op("Add", scores, self.padding), axis=-1)
        context = self.op("Transpose", self.op("MatMul", attention, value), perm=[0, 2, 1, 3])
        return self.op("Reshape", context, self.ints(0, 0, self.width))

    def relative(self, content: str, projection: str, rows: str, scale: float) -> str:
        """Each token against each of 2L distances, then rearranged to token against token.

        Token i needs columns L-1-i to 2L-2-i. Reading the [L, 2L] products as rows one shorter
        slides every row one place further than the row above, which lines those columns up.
        """
        weight, bias = self.weights[f"{projection}.weight"], self.weights[f"{projection}.bias"]
        table = (self.positions @ weight.T + bias) * scale
        table = table.reshape(len(table), self.heads, -1).transpose(1, 0, 2)
        in_use = self.op("Gather", self.floats(table), rows, axis=1)
        products = self.op("MatMul", content, self.op("Transpose", in_use, perm=[0, 2, 1]))
        flat = self.op("Reshape", products, self.ints(0, 0, -1))
        flat = self.op("Slice", flat, self.last_index, self.ints(-1), self.ints(2))
        slid = self.op("Reshape", flat, self.slid_shape)
        return self.op("Slice", slid, self.ints(0), self.length, self.ints(3))

    def _prepare_positions(self) -> None:
        name = "deberta.encoder.LayerNorm"
        table = self.weights["deberta.encoder.rel_embeddings.weight"]
        spread = np.sqrt(table.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        table = (table - table.mean(-1, keepdims=True)) / spread
        self.positions = table * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

        self.length = self.op("Shape", "padding", start=1)
        self.last_index = self.op("Sub", self.length, self.ints(1))
        self.slid_shape = self.op("Concat", self.ints(0, 0), self.length, self.ints(-1), axis=0)
        one, length = self.constant(1, np.int64), self.op("Squeeze", self.length)
        distances = self.op("Range", self.op("Sub", one, length), self.op("Add", length, one), one)
        self.rows_ascending = self._rows(distances)
        self.rows_descending = self._rows(self.op("Neg", distances))

    def _rows(self, distances: str) -> str:
        rows = position_rows(self.config)
        reach = len(rows) // 2
        lowest, highest = self.constant(-reach, np.int64), self.constant(reach, np.int64)
        index = self.op("Sub", self.op("Clip", distances, lowest, highest), lowest)
        return self.op("Gather", self.constant(rows, np.int64), index)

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


def position_rows(config: Mapping[str, Any]) -> NDArray[np.int64]:
    """The position table's row for each distance. Near ones have a row each, far ones share."""
    buckets = config["position_buckets"]
    limit = config.get("max_relative_positions", -1)
    if limit < 1:
        limit = config["max_position_embeddings"]
    near = buckets // 2
    distance = np.arange(-2 * limit, 2 * limit + 1)
    size = np.abs(distance)
    far = np.ceil(np.log(size.clip(near) / near) / np.log((limit - 1) / near) * (near - 1)) + near
    bucket = np.where(size <= near, distance, far * np.sign(distance))
    return np.asarray((bucket + buckets).clip(0, 2 * buckets - 1), np.int64)
