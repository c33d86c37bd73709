"""Running a graph on ONNX Runtime: token ids in, a row of numbers for each text out."""

import json
import mmap
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from contextvars import copy_context
from functools import cache, lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from parasift.cancellation import checkpoint
from parasift.errors import ModelError
from parasift.neural.compute import Compute

GRAPH, PROBE = "graph.onnx", "probe.onnx"

# Batches this small keep their activations in the processor's cache.
_BATCH_TOKENS = {"cpu": 512, "cuda": 16_384}
_CUDA = "CUDAExecutionProvider"
_sessions: WeakValueDictionary[tuple[Path, str], onnxruntime.InferenceSession] = (
    WeakValueDictionary()
)

if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
    onnxruntime.disable_telemetry_events()  # For a program that imported it before parasift.


class Runtime:
    """Each core runs whole batches, which is faster than all sharing each one.

    No thread outlives a call, so a runtime works in a forked process too.
    """

    def __init__(self, vocabulary: Path, graph: Path, compute: Compute) -> None:
        self.compute = compute
        self._cores = compute.cores
        self._batch_tokens = _BATCH_TOKENS[compute.device]
        self.config = json.loads((vocabulary / "config.json").read_text(encoding="utf-8"))
        self._embeddings = np.load(vocabulary / "embeddings.npy", mmap_mode="r")
        with ThreadPoolExecutor(min(self._cores, 2)) as pool:  # Each takes tenths of a second.
            session = pool.submit(_shared_session, graph, compute.device)
            tokenizer = pool.submit(shared_tokenizer, vocabulary / "tokenizer.json")
        self._session, self.tokenizer = session.result(), tokenizer.result()
        self.size: int = self._session.get_outputs()[0].shape[-1]

    def run(self, tokens: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        """One row for each list of ids, in order."""
        return np.array(self.run_each(tokens), np.float32).reshape(len(tokens), self.size)

    def run_each(self, tokens: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """For each list of ids, the graph's output, which may have a row for each token."""
        result: dict[int, NDArray[np.float32]] = {}
        caller = copy_context()

        def fill(batch: list[int]) -> None:
            caller.copy().run(checkpoint)
            vectors = self._vectors([tokens[index] for index in batch])
            result.update(zip(batch, self._session.run(None, {"vectors": vectors})[0], strict=True))

        batches = list(_batches(tokens, self._batch_tokens))
        if min(self._cores, len(batches)) > 1:
            with ThreadPoolExecutor(self._cores) as pool:
                list(pool.map(fill, batches))
        else:
            for batch in batches:
                fill(batch)
        return [result[index] for index in range(len(tokens))]

    def _vectors(self, tokens: list[Sequence[int]]) -> NDArray[np.float32]:
        """The table's pages are given back at once, or in time most of it would be resident."""
        vectors = np.asarray(self._embeddings[np.array(tokens)], np.float32)
        if sys.platform != "win32":
            self._embeddings.base.madvise(mmap.MADV_DONTNEED)
        return vectors


def _shared_session(graph: Path, device: str) -> onnxruntime.InferenceSession:
    """Judges for several tasks often have one encoder, and then hold one copy of it."""
    session = _sessions.get((graph, device))
    if session is None:
        unsigned = (graph / PROBE).exists() and _overflows(graph / PROBE)
        session = _sessions[graph, device] = start_session(graph / GRAPH, device, unsigned=unsigned)
    return session


def load_tokenizer(path: Path) -> Tokenizer:
    """Encode one text at a time: the calls for batches start a thread for every core."""
    return plain(Tokenizer.from_file(str(path)))


def plain(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
    return tokenizer


# A tokenizer takes more memory than an int8 graph, and all the adapters of one model have the same.
shared_tokenizer = lru_cache(maxsize=4)(load_tokenizer)


def require_device(device: str) -> None:
    if device == "cuda" and _CUDA not in onnxruntime.get_available_providers():
        raise ModelError(
            "--device cuda needs ONNX Runtime's CUDA provider, which this installation lacks.\n"
            "Get it with `pip uninstall onnxruntime && pip install onnxruntime-gpu`, "
            "or leave out --device."
        )


def start_session(
    graph: Path | bytes, device: str = "cpu", *, unsigned: bool = False
) -> onnxruntime.InferenceSession:
    """With `unsigned`, int8 weights are turned into uint8, whose products are slower."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
    if device == "cpu":
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    try:
        _load_cuda_libraries()
        # TF32 would round away more than the tolerance of a calibrated model.
        providers = [(_CUDA, {"use_tf32": "0"})]
        session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=False)
    except Exception as error:  # The runtime's errors share no base.
        raise _no_cuda(str(error).strip()) from error
    if _CUDA not in session.get_providers():  # It only logs a provider that fails to load.
        raise _no_cuda("it could not be loaded")
    return session


@cache
def _load_cuda_libraries() -> None:
    """Those that pip installed are on no search path."""
    with redirect_stdout(sys.stderr):  # It prints its warnings.
        onnxruntime.preload_dlls()


def _overflows(probe: Path) -> bool:
    """x86 without VNNI adds pairs of int8 products in 16 bits, which large ones don't fit."""
    session = start_session(probe)
    vectors = np.ones((8, 1, session.get_inputs()[0].shape[2]), np.float32)
    return not np.allclose(session.run(None, {"vectors": vectors})[0], 1, atol=0.01)


def _no_cuda(cause: str) -> ModelError:
    return ModelError(
        f"ONNX Runtime's CUDA provider failed to start: {cause.rstrip('.')}.\n"
        "Check that `nvidia-smi` shows a GPU, and that CUDA and cuDNN are the versions that "
        "onnxruntime-gpu asks for; or leave out --device."
    )


def _batches(tokens: Sequence[Sequence[int]], most_tokens: int) -> Iterator[list[int]]:
    """Each of one length. The longest come first, so that the cores finish together."""
    by_length = defaultdict(list)
    for index, ids in enumerate(tokens):
        by_length[len(ids)].append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        rows = max(1, most_tokens // length)
        yield from (indices[start : start + rows] for start in range(0, len(indices), rows))
