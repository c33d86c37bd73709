"""DeBERTa-v3 (He et al. 2021) as an ONNX graph that gives a classifier's logits.

Relative attention is computed only for the distances that a batch holds.
"""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto

from parasift.neural.graph import Builder, Config, Seen, require
from parasift.neural.quantising import Floats

WORD_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
MARKER_WEIGHT, MARKER_BIAS = "marker.weight", "marker.bias"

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


def fits(config: Config) -> bool:
    return all(config.get(key, usual) == needed for key, (needed, usual) in _REQUIRED.items())


def build_graph(
    config: Config, weights: Mapping[str, Floats], seen: Seen | None, folder: Path
) -> ModelProto:
    """A `marker` head gives its outputs for every token, and a `classifier` for the first."""
    require(config, _REQUIRED)
    return _Deberta(config, weights, seen, folder).build()


class _Deberta(Builder):
    def build(self) -> ModelProto:
        self._prepare_positions()
        hidden = self.norm("vectors", "deberta.embeddings.LayerNorm")
        layers = self.config["num_hidden_layers"]
        marks_words = MARKER_BIAS in self.weights
        # Users' stored thresholds rest on how classifiers are rounded, so that stays as it is.
        self.has_fixed_steps = marks_words
        for index in range(layers):
            first_only = index == layers - 1 and not marks_words
            hidden = self.layer(hidden, f"deberta.encoder.layer.{index}", first_only=first_only)
        if marks_words:
            [pooled] = self.project(hidden, {"pooler.dense": 1})
            logits = self.dense(self.op("Gelu", pooled), "marker")
            return self.model(logits, "length", len(self.weights[MARKER_BIAS]))
        pooled = self.op("Gelu", self.dense(hidden, "pooler.dense"))
        logits = self.op("Squeeze", self.dense(pooled, "classifier"), self.ints(1))
        return self.model(logits, len(self.weights["classifier.bias"]))

    def layer(self, hidden: str, name: str, *, first_only: bool) -> str:
        context = self.attention(hidden, f"{name}.attention.self")
        if first_only:
            first = (self.ints(0), self.ints(1), self.ints(1))
            hidden, context = self.op("Slice", hidden, *first), self.op("Slice", context, *first)
        return self.after_attention(hidden, context, name)

    def attention(self, hidden: str, name: str) -> str:
        """Content to content, content to position, and position to content, summed."""
        scale = 1 / math.sqrt(3 * self.width / self.heads)
        scales = {f"{name}.query_proj": scale, f"{name}.key_proj": 1, f"{name}.value_proj": 1}
        query, key, value = map(self.by_head, self.project(hidden, scales))
        to_position = self.relative(query, f"{name}.key_proj", self.rows_descending, 1.0)
        from_position = self.relative(key, f"{name}.query_proj", self.rows_ascending, scale)
        from_position = self.op("Transpose", from_position, perm=[0, 1, 3, 2])
        return self.attend(query, key, value, to_position, from_position)

    def relative(self, content: str, projection: str, rows: str, scale: float) -> str:
        """Each token against each of 2L distances, then rearranged to token against token.

        Token i needs columns L-1-i to 2L-2-i. Reading the [L, 2L] products as rows one shorter
        slides every row one place further than the row above, which lines those columns up.
        """
        weight, bias = self.weights[f"{projection}.weight"], self.weights[f"{projection}.bias"]
        table = (self.positions @ weight.T + bias) * scale
        table = table.reshape(len(table), self.heads, -1).transpose(1, 0, 2)
        in_use = self.op("Gather", self.floats(table), rows, axis=1)
        tokens = self.op("Reshape", content, self.ints(0, -1, self.width // self.heads))
        flat = self.op("Reshape", self.dots(tokens, in_use), self.flat_shape)
        flat = self.op("Slice", flat, self.last_index, self.ints(-1), self.ints(2))
        slid = self.op("Reshape", flat, self.slid_shape)
        return self.op("Slice", slid, self.ints(0), self.length, self.ints(3))

    def _prepare_positions(self) -> None:
        name = "deberta.encoder.LayerNorm"
        table = self.weights["deberta.encoder.rel_embeddings.weight"]
        spread = np.sqrt(table.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        table = (table - table.mean(-1, keepdims=True)) / spread
        self.positions = table * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

        self.length = self.op("Shape", "vectors", start=1, end=2)
        self.last_index = self.op("Sub", self.length, self.ints(1))
        batch = self.op("Shape", "vectors", end=1)
        self.flat_shape = self.op("Concat", self.ints(0), batch, self.ints(-1), axis=0)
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


def position_rows(config: Config) -> NDArray[np.int64]:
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
