import csv
import json
import signal
import time
from pathlib import Path

import pytest

from parasift.cli.app import app

EXAMPLE = Path(__file__).parents[2] / "examples" / "rewrites.csv"


@pytest.fixture(scope="session")
def make_rows():
    """Distinct rows with ids. One in `every` is the example's; the rest are quick to judge."""
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        pairs = [(row["source"], row["candidate"]) for row in csv.DictReader(file)]

    def make_rows(count, start=0, every=10):
        rows = []
        for number in range(start, start + count):
            source, candidate = pairs[number // every % len(pairs)]
            source += " " * (number // every // len(pairs))
            if number % every:
                source, candidate = f"Café {number}.", ""
            rows.append({"id": number, "source": source, "candidate": candidate})
        return rows

    return make_rows


@pytest.fixture(scope="session")
def save_lines():
    def save_lines(path, rows):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return save_lines


@pytest.fixture(scope="session")
def wait_for():
    def wait_for(find):
        deadline = time.monotonic() + 120
        while not (found := find()):
            assert time.monotonic() < deadline
            time.sleep(0.005)
        return found

    return wait_for


@pytest.fixture
def sift(tmp_path, monkeypatch, capsys):
    """`filter --model lexical` in this process and the test's folder. Gives its standard error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    on_kill = signal.getsignal(signal.SIGTERM)

    def sift(*arguments):
        capsys.readouterr()
        app(["filter", "--model", "lexical", *map(str, arguments)], standalone_mode=False)
        return capsys.readouterr().err

    yield sift
    signal.signal(signal.SIGTERM, on_kill)
