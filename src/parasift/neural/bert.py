"""BERT (Devlin et al. 2019) as an ONNX graph that gives the sum of its tokens' vectors."""

import math
from collections.abc import Mapping
from pathlib import Path

from onnx import ModelProto

from parasift.neural.graph import Builder, Config, Seen, require
from parasift.neural.quantising import Floats

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"

_REQUIRED = {
    "model_type": ("bert", None),
    "hidden_act": ("gelu", "gelu"),
    "position_embedding_type": ("absolute", "absolute"),
}


def build_graph(
    config: Config, weights: Mapping[str, Floats], seen: Seen | None, folder: Path
) -> ModelProto:
    require(config, _REQUIRED)
    graph = Builder(config, weights, seen, folder)
    places = weights["embeddings.position_embeddings.weight"]
    table = graph.floats(places + weights["embeddings.token_type_embeddings.weight"][0])
    length = graph.op("Shape", "vectors", start=1, end=2)
    in_use = graph.op("Slice", table, graph.ints(0), length)
    hidden = graph.norm(graph.op("Add", "vectors", in_use), "embeddings.LayerNorm")
    hidden = layers(graph, hidden)
    # ReduceMean would add up in an order that depends on the size of the batch.
    ones = graph.op("Expand", graph.floats([[1]]), length)
    return graph.model(graph.op("Flatten", graph.op("MatMul", ones, hidden)), graph.width)


def layers(graph: Builder, hidden: str) -> str:
    scale = 1 / math.sqrt(graph.width / graph.heads)
    for index in range(graph.config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        name = f"{layer}.attention.self"
        scales = {f"{name}.query": scale, f"{name}.key": 1, f"{name}.value": 1}
        query, key, value = map(graph.by_head, graph.project(hidden, scales))
        hidden = graph.after_attention(hidden, graph.attend(query, key, value), layer)
    return hidden
