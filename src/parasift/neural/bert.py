"""BERT (Devlin et al. 2019) as an ONNX graph that gives the mean of its tokens' vectors."""

import math

from onnx import ModelProto

from parasift.neural.graph import Builder, Config, require
from parasift.neural.weights import Weights

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"

_REQUIRED = {
    "model_type": ("bert", None),
    "hidden_act": ("gelu", "gelu"),
    "position_embedding_type": ("absolute", "absolute"),
}


def build_graph(config: Config, weights: Weights) -> ModelProto:
    require(config, _REQUIRED)
    graph = Builder(config, weights)
    places = weights["embeddings.position_embeddings.weight"]
    places = graph.floats(places + weights["embeddings.token_type_embeddings.weight"][0])
    in_use = graph.op("Slice", places, graph.ints(0), graph.op("Shape", "vectors", start=1, end=2))
    hidden = graph.norm(graph.op("Add", "vectors", in_use), "embeddings.LayerNorm")
    scales = {"query": 1 / math.sqrt(graph.width / graph.heads), "key": 1.0, "value": 1.0}
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        query, key, value = (
            graph.by_head(graph.dense(hidden, f"{layer}.attention.self.{part}", scale))
            for part, scale in scales.items()
        )
        hidden = graph.after_attention(hidden, graph.attend(query, key, value), layer)
    return graph.model(graph.op("ReduceMean", hidden, graph.ints(1), keepdims=0), graph.width)
