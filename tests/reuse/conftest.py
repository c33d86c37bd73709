from pathlib import Path

import pytest

from parasift.reuse.reading.reader import Reader
from parasift.reuse.request import Request

EXAMPLE = Path(__file__).parents[2] / "examples" / "reuse"


@pytest.fixture(scope="session")
def example():
    return EXAMPLE


@pytest.fixture(scope="session")
def readers():
    return {model: Reader(model) for model in ("default", "lexical")}


@pytest.fixture(scope="session")
def detect(readers):
    def run(suspicious, sources=None, *, model="lexical", **options):
        return Request.checked(suspicious, sources, **options).run(readers[model])

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
