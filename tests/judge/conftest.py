import json
from pathlib import Path

import pytest

from parasift import Judge


@pytest.fixture(scope="session")
def judge():
    return Judge.load()


@pytest.fixture(scope="session")
def cases():
    def read(name):
        lines = (Path(__file__).parent.parent / "cases" / name).read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    return read
