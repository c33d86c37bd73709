"""Three ways from a published classifier's files to a function of one encoded pair of texts."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from parasift.assets import cached_folder
from parasift.errors import MissingExtraError
from parasift.neural.compute import Compute
from parasift.neural.general.files import ONNX, TOKENIZER, WEIGHTS, Published
from parasift.neural.runtime import GRAPH, load_tokenizer, plain, require_device, start_session
from parasift.neural.weights import read_weights

Run = Callable[[Encoding], NDArray[np.float32]]

# Part of the cache folder's name. Raise it when what is written there changes.
_GRAPH_VERSION = 1


def load_runner(model: Published, compute: Compute) -> tuple[Tokenizer, Run]:
    if model.runner == "transformers":
        return _in_transformers(model, compute)
    require_device(compute.device)
    if model.runner == "onnx":
        graph = model.folder / next(name for name in ONNX if name in model.files)
    else:
        name = f"classifier-{_GRAPH_VERSION}-{model.digest[:16]}"
        graph = cached_folder(name, lambda draft: _write_graph(model, draft)) / GRAPH
    session = start_session(graph, compute.device)
    wanted = [each.name for each in session.get_inputs()]

    def run(encoding: Encoding) -> NDArray[np.float32]:
        inputs = _inputs(encoding)
        return np.asarray(session.run(None, {name: inputs[name] for name in wanted})[0][0])

    return load_tokenizer(model.folder / TOKENIZER), run


def _inputs(encoding: Encoding) -> dict[str, NDArray[np.int64]]:
    inputs = {
        "input_ids": encoding.ids,
        "attention_mask": encoding.attention_mask,
        "token_type_ids": encoding.type_ids,
    }
    return {name: np.array([values], np.int64) for name, values in inputs.items()}


def _write_graph(model: Published, folder: Path) -> None:
    from parasift.neural.general.bert import build_graph
    from parasift.neural.graph import save_graph

    save_graph(build_graph(model.config, read_weights(model.folder / WEIGHTS), folder), folder)


def _in_transformers(model: Published, compute: Compute) -> tuple[Tokenizer, Run]:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise MissingExtraError(f"The model {model.name}", "transformers") from error

    if model.config.get("model_type") not in transformers.CONFIG_MAPPING:
        raise model.unreadable("it needs its publisher's own code, which parasift never runs")
    safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder, **safely)
    network, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
        model.folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safely
    )
    if missing := sorted(loading["missing_keys"]):  # They would be drawn at random.
        raise model.unreadable(f"its weights lack {missing[0]}")
    network.to(compute.device).eval()

    def run(encoding: Encoding) -> NDArray[np.float32]:
        inputs = {
            name: torch.from_numpy(values).to(compute.device)
            for name, values in _inputs(encoding).items()
            if name in tokenizer.model_input_names
        }
        with torch.inference_mode():
            return np.asarray(network(**inputs).logits[0].cpu())

    return plain(tokenizer.backend_tokenizer), run
