"""Named weights, and the merging of an adapter into them."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

Weights = dict[str, NDArray[np.float32]]

DOWN, UP = ".lora_down", ".lora_up"


def read_weights(path: Path) -> Weights:
    return unpacked(load_file(path))


def read_tensor(path: Path, name: str) -> NDArray[Any]:
    with safe_open(path, "np") as file:
        return np.asarray(file.get_tensor(name))


def adapted_digest(base_digest: str, adapter: Weights) -> str:
    digest = hashlib.sha256(base_digest.encode())
    for name, array in sorted(adapter.items()):
        digest.update(name.encode() + array.tobytes())
    return digest.hexdigest()


def packed(adapter: Weights) -> dict[str, NDArray[np.float16]]:
    """Adapters are stored in half precision."""
    return {name: array.astype(np.float16) for name, array in adapter.items()}


def unpacked(arrays: Mapping[str, NDArray[Any]]) -> Weights:
    return {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}


class MergedWeights(Mapping[str, NDArray[np.float32]]):
    """A file's weights with an adapter folded in, so that it costs nothing at run time.

    `LAYER.lora_up @ LAYER.lora_down`, already scaled, is added to `LAYER.weight`. Any other
    tensor replaces the one of its name: that is how an adapter brings a head of its own. Each is
    read when it is asked for, and none is kept.
    """

    def __init__(self, path: Path, adapter: Weights) -> None:
        self._path, self._adapter = path, adapter
        with safe_open(path, "np") as file:
            self._names = {*file.keys(), *(each for each in adapter if ".lora_" not in each)}

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in self._names or name in self._adapter:
            return self._adapter[name]
        array, layer = (
            read_tensor(self._path, name).astype(np.float32),
            name.removesuffix(".weight"),
        )
        if layer + DOWN in self._adapter:
            array += self._adapter[layer + UP] @ self._adapter[layer + DOWN]
        return array

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
