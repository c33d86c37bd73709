"""The parts that transformer encoders share, as ONNX nodes, written from weights with no torch.

A graph takes word vectors, not ids: the embedding table is most of a model's size, and stays on
disk. The texts of a batch have one length, so nothing is padded or masked.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data

from parasift.neural.quantising import Floats, Rounded, Smoothing
from parasift.neural.runtime import GRAPH, start_session

Config = Mapping[str, Any]
Seen = Mapping[str, Floats]
"""What the layers took in from a sample of texts, by the names of those tensors."""

# Ends the name of each tensor that `Seen` must have.
_INPUT = ".input"
_EXTENSIONS = "com.microsoft"
_CONSTANTS, _LARGE_BYTES, _PAGE_BYTES = "graph.weights", 1024, 4096
# Which of the 256 levels stands for 0. GELU has a floor, so it needs few below that.
_MIDDLE, _GELU_ZERO = 128, 16
_GELU_FLOOR = -0.17


def require(config: Config, settings: Mapping[str, tuple[Any, Any]]) -> None:
    """Each setting has the value that a graph implements, and the one meant by omitting it."""
    for key, (required, default) in settings.items():
        if config.get(key, default) != required:
            raise ValueError(f"its {key} is {config.get(key, default)!r}, not {required!r}")


def save_graph(model: ModelProto, folder: Path) -> Path:
    """Into the `folder` that its builder was given."""
    onnx.save(model, folder / GRAPH)
    return folder / GRAPH


def inputs_seen(model: ModelProto, folder: Path, texts: Iterable[Floats]) -> Seen:
    """Run an fp32 model, which gains outputs for it, on the word vectors of each text."""
    names = [node.output[0] for node in model.graph.node if node.output[0].endswith(_INPUT)]
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = start_session(save_graph(model, folder))
    runs = [session.run(names, {"vectors": vectors[None]}) for vectors in texts]
    return {name: np.vstack([run[at][0] for run in runs]) for at, name in enumerate(names)}


def overflow_probe() -> ModelProto:
    """An int8 layer with the largest products there are. It gives ones for ones, if they fit."""
    width = 64
    graph = Builder({"model_type": "probe", "hidden_size": width, "num_attention_heads": 1}, {}, {})
    mean = Rounded.of(np.full((width, width), 1 / width, np.float32), np.zeros(width, np.float32))
    largest = graph.op("ReduceMax", "vectors", graph.ints(-1))
    [output] = graph.in_integers("vectors", largest, _MIDDLE, [mean])
    return graph.model(graph.op("Flatten", output), width)


class Builder:
    """Each method adds nodes, and names their output. With `seen`, the dense layers are int8."""

    has_fixed_steps = False
    """Whether `project` rounds all tokens by one scale. That is faster, and a little less exact."""

    def __init__(
        self,
        config: Config,
        weights: Mapping[str, Floats],
        seen: Seen | None,
        folder: Path | None = None,
    ) -> None:
        """With a `folder`, large constants go straight to a file there, which the runtime maps."""
        self._file = folder and folder / _CONSTANTS
        if self._file:
            self._file.write_bytes(b"")
        self.seen = seen
        self.config = config
        self.weights = weights
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def model(self, output: str, *shape: int | str) -> ModelProto:
        """From `vectors` [batch, length, width] to `output` [batch, *shape]."""
        graph = helper.make_graph(
            self.nodes,
            self.config["model_type"],
            [_tensor("vectors", "batch", "length", self.width)],
            [_tensor(output, "batch", *shape)],
            self.constants,
        )
        operators = [helper.make_opsetid("", 21), helper.make_opsetid(_EXTENSIONS, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=10)

    def after_attention(self, hidden: str, context: str, layer: str) -> str:
        [mixed] = self.project(context, {f"{layer}.attention.output.dense": 1})
        hidden = self.norm(self.op("Add", mixed, hidden), f"{layer}.attention.output.LayerNorm")
        [wide] = self.project(hidden, {f"{layer}.intermediate.dense": 1})
        narrow = self.narrow(self.op("Gelu", wide), f"{layer}.output.dense")
        return self.norm(self.op("Add", narrow, hidden), f"{layer}.output.LayerNorm")

    def attend(self, query: str, key: str, value: str, *terms: str) -> str:
        """Each is [head, batch, length, ...]."""
        scores = self.dots(query, key)
        for term in terms:
            scores = self.op("Add", scores, term)
        context = self.op("MatMul", self.op("Softmax", scores, axis=-1), value)
        context = self.op("Transpose", context, perm=[1, 2, 0, 3])
        return self.op("Reshape", context, self.ints(0, 0, self.width))

    def dots(self, rows: str, columns: str) -> str:
        """Every vector of one with every vector of the other."""
        return self.op("FusedMatMul", rows, columns, transB=1, domain=_EXTENSIONS)

    def by_head(self, hidden: str) -> str:
        split = self.op("Reshape", hidden, self.ints(0, 0, self.heads, self.width // self.heads))
        return self.op("Transpose", split, perm=[2, 0, 1, 3])

    def project(self, hidden: str, scales: Mapping[str, float]) -> list[str]:
        """Dense layers that share an input, each with a factor for its output."""
        hidden = self._named(hidden, next(iter(scales)) + _INPUT)
        if self.seen is None:
            return [self.dense(hidden, name, scale) for name, scale in scales.items()]
        layers = [self._layer(name, scale) for name, scale in scales.items()]
        smoothing = Smoothing.of(self.seen[hidden], [matrix for matrix, _ in layers])
        centre, spread = smoothing.in_levels() if self.has_fixed_steps else smoothing[:2]
        centred = self.op("Sub", hidden, self.floats(centre))
        smooth = self.op("Mul", centred, self.floats(1 / spread))
        rounded = [
            Rounded.of(matrix * spread[:, None], bias + centre @ matrix) for matrix, bias in layers
        ]
        if self.has_fixed_steps:
            step, level = self.floats(1), self.constant(_MIDDLE, np.uint8)
            integers = self.op("QuantizeLinear", smooth, step, level)
            return [
                self._product(integers, step, level, layer, self.floats(layer.bias))
                for layer in rounded
            ]
        largest = self.op("ReduceMax", self.op("Abs", smooth), self.ints(-1))
        largest = self.op("Max", largest, self.floats(1e-12))
        return self.in_integers(smooth, largest, _MIDDLE, rounded)

    def narrow(self, wide: str, name: str) -> str:
        """The dense layer after GELU. Any of its channels may be large, so none is smoothed."""
        wide = self._named(wide, name + _INPUT)
        if self.seen is None:
            return self.dense(wide, name)
        least = self.floats(-_GELU_FLOOR * (255 - _GELU_ZERO) / _GELU_ZERO)
        largest = self.op("Max", self.op("ReduceMax", wide, self.ints(-1)), least)
        rounded = Rounded.of(*self._layer(name, 1), self.seen[wide].mean(0))
        return self.in_integers(wide, largest, _GELU_ZERO, [rounded])[0]

    def dense(self, hidden: str, name: str, scale: float = 1) -> str:
        matrix, bias = map(self.floats, self._layer(name, scale))
        return self.op("Add", self.op("MatMul", hidden, matrix), bias)

    def in_integers(
        self, hidden: str, largest: str, zero: int, layers: Sequence[Rounded]
    ) -> list[str]:
        """Each token's `largest` value becomes level 255, and 0 the level `zero`."""
        step, level = self.floats(1 / (255 - zero)), self.constant(zero, np.uint8)
        zeros = self.op("Expand", level, self.op("Shape", largest))
        by_token = {"axis": -1, "block_size": len(layers[0].integers)}
        own_steps = self.op("Mul", largest, step)
        integers = self.op("QuantizeLinear", hidden, own_steps, zeros, **by_token)
        outputs = []
        for layer in layers:
            product = self.op("Mul", self._product(integers, step, level, layer), largest)
            outputs.append(self.op("Add", product, self.floats(layer.bias)))
        return outputs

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
        tensor = numpy_helper.from_array(array := np.asarray(values, dtype), name)
        if self._file and array.nbytes >= _LARGE_BYTES:
            with self._file.open("ab") as file:
                file.write(bytes(-file.tell() % _PAGE_BYTES))
                set_external_data(tensor, _CONSTANTS, file.tell(), array.nbytes)
                file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
            tensor = TensorProto.FromString(tensor.SerializeToString())  # Only a copy frees them.
        self.constants.append(tensor)
        return name

    def floats(self, values: ArrayLike) -> str:
        return self.constant(values, np.float32)

    def ints(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def _layer(self, name: str, scale: float) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"].T * scale, self.weights[f"{name}.bias"] * scale

    def _product(self, integers: str, step: str, zero: str, layer: Rounded, *bias: str) -> str:
        matrix, steps = self.constant(layer.integers, np.int8), self.floats(layer.steps)
        inputs = (integers, matrix, step, steps, zero, self.constant(0, np.int8), *bias)
        return self.op("MatMulIntegerToFloat", *inputs, domain=_EXTENSIONS)

    def _named(self, tensor: str, name: str) -> str:
        self.nodes.append(helper.make_node("Identity", [tensor], [name]))
        return name


def _tensor(name: str, *shape: int | str) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
