"""Finding spaCy's English model, which is not on PyPI."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from parasift.assets import cached_folder
from parasift.errors import MissingExtraError, ModelError

FOLDER_VARIABLE = "PARASIFT_SPACY_MODEL"

_NAME = "en_core_web_sm"
_VERSION = "3.8.0"
_CHANNEL = "conda-forge"
# Of the channel's package: 13 MB, by Explosion, under the MIT licence.
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_TIMEOUT_SECONDS = 300

_log = logging.getLogger(__name__)


def find_model() -> Path | str:
    """What to give `spacy.load`: the user's folder, else an installed copy, else a fetched one."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return _model_in(Path(chosen).expanduser())
    if find_spec(_NAME):
        return _NAME
    return _model_in(cached_folder(f"{_NAME}-{_VERSION}", _fetch))


def _model_in(folder: Path) -> Path:
    for config in (folder / "config.cfg", *sorted(folder.glob(f"{_NAME}-*/config.cfg"))):
        if config.is_file():
            return config.parent
    raise ModelError(
        f"{folder}: no spaCy model here (there is no config.cfg).\n"
        f"Set {FOLDER_VARIABLE} to the folder of {_NAME} {_VERSION}, or unset it."
    )


def _fetch(folder: Path) -> None:
    import asyncio

    if not find_spec("rattler"):
        raise MissingExtraError("Fetching the parser's model", "syntax")
    _log.warning("Fetching %s %s (13 MB) from %s, once.", _NAME, _VERSION, _CHANNEL)
    # A thread of its own, because a notebook's thread already runs an event loop.
    with TemporaryDirectory(dir=folder) as scratch, ThreadPoolExecutor(1) as thread:
        try:
            package = thread.submit(asyncio.run, _download(Path(scratch))).result()
        except Exception as error:  # rattler's errors have no common base
            raise ModelError(
                f"Can't fetch spaCy's {_NAME} from {_CHANNEL}: {error}\n"
                f"Check the network, or install it (python -m spacy download {_NAME}), "
                f"or set {FOLDER_VARIABLE} to a folder that holds it."
            ) from error
        _model_in(package / "site-packages" / _NAME).rename(folder / f"{_NAME}-{_VERSION}")


async def _download(scratch: Path) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client.default_client(timeout=_TIMEOUT_SECONDS)
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    wanted = f"spacy-model-{_NAME} =={_VERSION}"
    found = await gateway.query([_CHANNEL], ["noarch"], [wanted], recursive=False)
    expected = bytes.fromhex(_SHA256)
    urls = [record.url for records in found for record in records if record.sha256 == expected]
    if not urls:
        raise ModelError("the channel lists no package with the expected checksum")
    package = scratch / "package"
    digest, _ = await download_and_extract(client, urls[0], package)
    if digest != expected:
        raise ModelError("the download doesn't have the expected checksum")
    return package
