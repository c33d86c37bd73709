"""Base weights as their publishers ship them: on the Hugging Face hub, or in a folder."""

import hashlib
import sys
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from parasift.assets import sha256
from parasift.errors import ModelError

FILES = ("config.json", "tokenizer.json", "model.safetensors")


def joint_checksum(checksums: tuple[str, ...]) -> str:
    return hashlib.sha256("".join(checksums).encode()).hexdigest()


def download(repository: str, name: str, *, revision: str | None, again: bool = False) -> Path:
    """A file from the hub, which refuses even a public one to a token that has expired."""
    from huggingface_hub import get_token, hf_hub_download

    fetch = partial(hf_hub_download, repository, name, revision=revision, force_download=again)
    try:
        return Path(fetch())
    except Exception as error:
        responses = [getattr(each, "response", None) for each in (error, error.__cause__)]
        if get_token() and any(getattr(each, "status_code", 0) in (401, 403) for each in responses):
            return Path(fetch(token=False))
        raise


@dataclass(frozen=True)
class HubModel:
    """One revision of a published model, with the SHA-256 of each of `FILES`."""

    repository: str
    revision: str
    licence: str
    megabytes: int
    checksums: tuple[str, ...]

    @property
    def digest(self) -> str:
        return joint_checksum(self.checksums)

    def files(self) -> dict[str, Path]:
        """Take each file from the hub's cache, or download it where it is missing or damaged."""
        from huggingface_hub import try_to_load_from_cache

        found = {}
        announced = False
        for name, checksum in zip(FILES, self.checksums, strict=True):
            cached = try_to_load_from_cache(self.repository, name, revision=self.revision)
            if isinstance(cached, str) and sha256(Path(cached)) == checksum:
                found[name] = Path(cached)
                continue
            if not announced:
                print(
                    f"Downloading {self.repository} ({self.megabytes} MB, {self.licence}). "
                    "Later runs need no network.",
                    file=sys.stderr,
                )
                announced = True
            found[name] = self._download(name, checksum, again=isinstance(cached, str))
        return found

    def _download(self, name: str, checksum: str, *, again: bool) -> Path:
        try:
            path = download(self.repository, name, revision=self.revision, again=again)
        except Exception as error:  # The hub's client passes on its HTTP library's own errors.
            origin = error.__cause__ or error
            cause = str(origin).partition("\n")[0].rstrip(". ") or type(origin).__name__
            raise self._unavailable(f"the download failed ({cause})") from error
        if sha256(path) != checksum:
            raise self._unavailable(f"the downloaded {name} doesn't match its checksum")
        return path

    def _unavailable(self, cause: str) -> ModelError:
        return ModelError(
            f"The model {self.repository} is not in the cache, and {cause}.\n"
            "Try again with a network, or go on without one: --model lexical needs no download, "
            f"and --model FOLDER takes a folder with this model's {', '.join(FILES)}."
        )


@dataclass(frozen=True)
class FolderModel:
    """A copy of a published model that the user keeps."""

    folder: Path
    wanted: str = (
        "a folder that `parasift train` wrote, or a copy of an entailment model such as "
        "cross-encoder/nli-deberta-v3-xsmall"
    )
    """What to ask for, if this folder is no model."""

    @cached_property
    def digest(self) -> str:
        return joint_checksum(tuple(sha256(path) for path in self.files().values()))

    def files(self) -> dict[str, Path]:
        if missing := [name for name in FILES if not (self.folder / name).is_file()]:
            raise ModelError(
                f"{self.folder}: not a model folder, as it lacks {', '.join(missing)}.\n"
                f"Give {self.wanted}."
            )
        return {name: self.folder / name for name in FILES}


NLI_XSMALL = HubModel(
    repository="cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    licence="Apache-2.0",
    megabytes=292,
    checksums=(
        "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    ),
)

NLI_BASE = HubModel(
    repository="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    licence="MIT",
    megabytes=378,
    checksums=(
        "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    ),
)

ZEROSHOT_BASE = HubModel(
    repository="MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    revision="8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    licence="MIT",
    megabytes=378,
    checksums=(
        "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f",
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
    ),
)

NLI_LARGE = HubModel(
    repository="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    revision="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    licence="MIT",
    megabytes=879,
    checksums=(
        "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d",
        "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
        "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
    ),
)

NLI_MULTILINGUAL = HubModel(
    repository="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    licence="MIT",
    megabytes=574,
    checksums=(
        "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
        "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
        "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    ),
)

MINILM = HubModel(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    licence="Apache-2.0",
    megabytes=91,
    checksums=(
        "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
)

MINILM_MULTILINGUAL = HubModel(
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    licence="Apache-2.0",
    megabytes=480,
    checksums=(
        "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
)
