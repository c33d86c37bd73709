"""Model folders: a JSON manifest beside safetensors arrays. Loading one runs none of its bytes."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from parasift.errors import InputError, ModelError
from parasift.features.sets import FEATURE_SETS, compute
from parasift.judge.predictors import Predictor
from parasift.text.pair import Pair

FORMAT_VERSION = 1
SHIPPED = {name: Path(__file__).parent / "shipped" / name for name in ("wan2006", "burrows2013")}

_FORMAT = "parasift-model"
_MANIFEST = "model.json"


def pair_hashes(pairs: Sequence[Pair]) -> NDArray[np.uint64]:
    """64 bits for each pair, blind to case, spacing and which text comes first."""

    def digest(pair: Pair) -> bytes:
        texts = sorted(" ".join(text.casefold().split()) for text in (pair.source, pair.candidate))
        return hashlib.sha256("\n".join(texts).encode(errors="replace")).digest()[:8]

    return np.frombuffer(b"".join(map(digest, pairs)), dtype="<u8")


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A learner's predictor over named features. It accepts a probability of `threshold` or more.

    `learner` and `trained_on` are a record for people to read; `hashes` are the training pairs'.
    """

    task: str
    features: list[str]
    threshold: float
    predictor: Predictor
    learner: dict[str, Any]
    trained_on: dict[str, Any]
    hashes: NDArray[np.uint64]

    def probabilities(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        return self.predictor.probabilities(compute(self.features, pairs))

    def has_seen(self, pairs: Sequence[Pair]) -> NDArray[np.bool_]:
        """Which of the pairs the model was trained on."""
        return np.isin(pair_hashes(pairs), self.hashes)

    @cached_property
    def digest(self) -> str:
        """A hash of the content, the same wherever the folder is and however it was written."""
        digest = hashlib.sha256(json.dumps(self._fields(), sort_keys=True).encode())
        for name, array in sorted(self._arrays().items()):
            digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
            digest.update(array.tobytes())
        return digest.hexdigest()

    @classmethod
    def load(cls, folder: Path) -> "TrainedModel":
        manifest = _read_manifest(folder)
        try:
            arrays = safetensors.numpy.load(
                (folder / _arrays_name(manifest["digest"])).read_bytes()
            )
            hashes = arrays.pop("pair_hashes")
            model = cls(
                task=manifest["task"],
                features=manifest["features"],
                threshold=manifest["threshold"],
                predictor=Predictor(manifest["formula"], arrays),
                learner=manifest["learner"],
                trained_on=manifest["trained_on"],
                hashes=hashes,
            )
        except KeyError as error:
            raise _damaged(folder, f"it lacks {error}") from error
        except OSError as error:
            raise _damaged(folder, f"its arrays can't be read ({error.strerror})") from error
        except (SafetensorError, TypeError, ValueError) as error:
            raise _damaged(folder, "its arrays can't be read") from error
        if model.digest != manifest["digest"]:
            raise _damaged(folder, "it was edited, or changed after it was written")
        if unknown := [name for name in model.features if name not in FEATURE_SETS["all"]]:
            raise ModelError(
                f"{folder}: the model needs the feature '{unknown[0]}', which this parasift "
                "lacks.\nUpgrade parasift."
            )
        return model

    def save(self, folder: Path) -> None:
        """Write the folder whole or not at all. It may replace a model, and nothing else."""
        check_destination(folder)
        folder = folder.resolve()
        arrays = _arrays_name(self.digest)
        manifest = {
            "format": _FORMAT,
            "format_version": FORMAT_VERSION,
            **self._fields(),
            "digest": self.digest,
        }
        replacing = folder.exists()
        draft = (folder if replacing else folder.parent) / f".{secrets.token_hex(6)}.partial"
        draft.mkdir(parents=True)
        try:
            (draft / arrays).write_bytes(safetensors.numpy.save(self._arrays()))
            (draft / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
            if not replacing:
                draft.rename(folder)
                return
            # Arrays are named by the digest, so the old model is whole until its manifest goes.
            for name in (arrays, _MANIFEST):
                (draft / name).replace(folder / name)
            for path in folder.glob(_arrays_name("?" * 12)):
                if path.name != arrays:
                    path.unlink()
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _fields(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "features": self.features,
            "formula": self.predictor.formula,
            "threshold": self.threshold,
            "learner": self.learner,
            "trained_on": self.trained_on,
        }

    def _arrays(self) -> dict[str, NDArray[Any]]:
        return {**self.predictor.arrays, "pair_hashes": self.hashes}


def check_destination(folder: Path) -> None:
    """Refuse a path that holds anything but a model, before any time is spent on training."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not os.access(nearest, os.W_OK) or (nearest != folder and not nearest.is_dir()):
        raise InputError(
            f"{folder}: can't be written, since {nearest} is no folder that you may write in.\n"
            "Choose another place."
        )
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        ours = f'"{_FORMAT}"'.encode() in (folder / _MANIFEST).read_bytes()
    except OSError:
        ours = False
    if not ours:
        raise InputError(
            f"{folder} already exists, and is not a model folder. It was left as it is.\n"
            "Name a new or empty folder for the model."
        )


def _arrays_name(digest: str) -> str:
    return f"arrays-{digest[:12]}.safetensors"


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
    except OSError as error:
        raise ModelError(
            f"{folder} is not a model folder: can't read {_MANIFEST} in it ({error.strerror}).\n"
            "Name the folder that `parasift train` wrote."
        ) from error
    except (ValueError, RecursionError) as error:
        raise _damaged(folder, f"{_MANIFEST} is not valid JSON") from error
    if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT:
        raise ModelError(
            f"{folder} is not a model folder: its {_MANIFEST} is not parasift's.\n"
            "Name the folder that `parasift train` wrote."
        )
    version = manifest.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise _damaged(folder, "it has no format version")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{folder}: a newer parasift wrote this model (format version {version}; this one "
            f"reads up to {FORMAT_VERSION}).\nUpgrade parasift, or train the model again."
        )
    return manifest


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(
        f"{folder}: the model folder is damaged: {cause}.\n"
        "Restore it from a copy, or train the model again."
    )
