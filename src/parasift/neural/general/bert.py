"""BERT's and RoBERTa's classifiers as an ONNX graph, with the usual inputs."""

from pathlib import Path

import numpy as np
from onnx import ModelProto, TensorProto, helper

from parasift.neural import bert
from parasift.neural.graph import Builder, Config
from parasift.neural.weights import Weights

# For each kind of model: the prefix of its encoder's weights, and the two layers of its head.
_ROBERTA = "roberta.", "classifier.dense", "classifier.out_proj"
_KINDS = {
    "bert": ("bert.", "pooler.dense", "classifier"),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
}


def fits(config: Config) -> bool:
    return (
        config.get("model_type") in _KINDS
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def _modern(name: str) -> str:
    """Google's checkpoints, and some that were tuned from them, have TensorFlow's names."""
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def build_graph(config: Config, weights: Weights, folder: Path | None = None) -> ModelProto:
    prefix, pooler, classifier = _KINDS[config["model_type"]]
    weights = {_modern(name.removeprefix(prefix)): array for name, array in weights.items()}
    graph = Builder(config, weights, None, folder)

    def table(name: str, skipped: int = 0) -> str:
        return graph.floats(weights[f"embeddings.{name}_embeddings.weight"][skipped:])

    # RoBERTa counts positions from the one after its padding token's id.
    skipped = 0 if prefix == "bert." else config["pad_token_id"] + 1
    length = graph.op("Shape", "input_ids", start=1)
    hidden = graph.op("Slice", table("position", skipped), graph.ints(0), length)
    hidden = graph.op("Add", hidden, graph.op("Gather", table("word"), "input_ids"))
    types = "token_type_ids" if prefix == "bert." else graph.constant(0, np.int64)
    hidden = graph.op("Add", hidden, graph.op("Gather", table("token_type"), types))
    hidden = bert.layers(graph, graph.norm(hidden, "embeddings.LayerNorm"))
    first = graph.op("Gather", hidden, graph.constant(0, np.int64), axis=1)
    logits = graph.dense(graph.op("Tanh", graph.dense(first, pooler)), classifier)
    model = graph.model(logits, len(weights[f"{classifier}.bias"]))
    del model.graph.input[:]
    model.graph.input.extend(
        helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "length"])
        for name in ("input_ids", "token_type_ids")
    )
    return model
