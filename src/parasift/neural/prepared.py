"""Published weights, turned once into what the runtime loads, and kept in the cache."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Literal

import numpy as np

from parasift.assets import cached_folder
from parasift.errors import ModelError
from parasift.neural.compute import Compute
from parasift.neural.published import FolderModel, HubModel
from parasift.neural.quantising import SAMPLE, Floats
from parasift.neural.runtime import (
    PROBE,
    Runtime,
    load_tokenizer,
    require_device,
    shared_tokenizer,
)
from parasift.neural.weights import MergedWeights, Weights, adapted_digest, read_tensor

# Part of the cache folders' names. Raise one when what is written there changes.
_VOCABULARY_VERSION = 2
_GRAPH_VERSION = 3

# The module that builds the graph. It is imported only then, as `onnx` is slow to load.
Architecture = Literal["bert", "deberta"]
_DESCRIPTIONS = {"bert": "a BERT sentence encoder", "deberta": "a DeBERTa-v3 classifier"}


def load_runtime(
    architecture: Architecture,
    base: HubModel | FolderModel,
    adapter: Weights,
    compute: Compute,
    *,
    int8: bool,
) -> Runtime:
    """The vocabulary is most of the size, so all the adapters of one model share it."""
    int8 = int8 and compute.device == "cpu"  # The CUDA provider lacks the integer layers.
    require_device(compute.device)
    files = cache(base.files)
    vocabulary = cached_folder(
        f"vocabulary-{_VOCABULARY_VERSION}-{base.digest[:16]}",
        lambda draft: _write_vocabulary(architecture, files(), draft),
    )
    sample = partial(_sample, vocabulary) if int8 else None
    digest = adapted_digest(base.digest, adapter)
    graph = cached_folder(
        f"{architecture}-{_GRAPH_VERSION}-{'int8' if int8 else 'fp32'}-{digest[:16]}",
        lambda draft: _write_graph(architecture, files(), adapter, draft, sample),
    )
    return Runtime(vocabulary, graph, compute)


def _write_vocabulary(architecture: Architecture, files: dict[str, Path], folder: Path) -> None:
    with _reading(architecture, files):
        load_tokenizer(files["tokenizer.json"])
        table = import_module(f"parasift.neural.{architecture}").WORD_EMBEDDINGS
        embeddings = read_tensor(files["model.safetensors"], table)
    np.save(folder / "embeddings.npy", embeddings)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(files[name], folder / name)


def _write_graph(
    architecture: Architecture,
    files: dict[str, Path],
    adapter: Weights,
    folder: Path,
    sample: Callable[[], list[Floats]] | None,
) -> None:
    """With a `sample` of texts, as word vectors, the graph is int8."""
    import onnx

    from parasift.neural.graph import inputs_seen, overflow_probe, save_graph

    build = import_module(f"parasift.neural.{architecture}").build_graph
    with _reading(architecture, files):
        config = json.loads(files["config.json"].read_text(encoding="utf-8"))
        weights = MergedWeights(files["model.safetensors"], adapter)
        graph = build(config, weights, None, folder)
    if sample:
        graph = build(config, weights, inputs_seen(graph, folder, sample()), folder)
        onnx.save(overflow_probe(), folder / PROBE)
    save_graph(graph, folder)


def _sample(vocabulary: Path) -> list[Floats]:
    embeddings = np.load(vocabulary / "embeddings.npy", mmap_mode="r")
    tokenizer = shared_tokenizer(vocabulary / "tokenizer.json")
    return [embeddings[tokenizer.encode(*pair).ids].astype(np.float32) for pair in SAMPLE]


@contextmanager
def _reading(architecture: Architecture, files: dict[str, Path]) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # `tokenizers` raises the bare class.
        raise ModelError(
            f"{files['config.json'].parent}: can't be read as {_DESCRIPTIONS[architecture]}: "
            f"{error}.\nCopy the model's files again, or use --model default."
        ) from error
