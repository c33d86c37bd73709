"""A real cluster of two nodes. `test_shards.py` has what needs none."""

import os
import runpy
import signal
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parasift import Judge
from parasift.batch.cluster import check_address
from parasift.errors import InputError

CLUSTER = Path(__file__).with_name("ray_cluster.py")
ENVIRONMENT = os.environ | runpy.run_path(CLUSTER)["SETTINGS"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": ENVIRONMENT}
MAP_BATCHES = """
import sys, ray, pyarrow.parquet as pq
from parasift.batch.sifter import Sifter

ray.init(sys.argv[1], log_to_driver=False)
rows = pq.read_table("in.parquet")
data = ray.data.from_arrow([rows[:1], rows[1:]])
sifter = {"fn": Sifter("lexical")}
actors = {"fn": Sifter, "fn_constructor_args": ["lexical"]}
actors["compute"] = ray.data.ActorPoolStrategy(size=1)
for shape, how in {"pyarrow": sifter, "numpy": sifter, "pandas": actors}.items():
    judged = data.map_batches(**how, batch_format=shape, batch_size=None)
    for number, block in enumerate(ray.get(judged.to_arrow_refs())):
        pq.write_table(block, f"{shape}-{number}.parquet")
"""


@pytest.fixture(scope="module")
def address():
    if sys.platform != "linux":
        pytest.skip("Ray runs several nodes only on Linux")
    with subprocess.Popen([sys.executable, CLUSTER], **PIPES) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield address


def holder(path):
    """The process that has locked this journal, once it has saved something."""
    if path.exists() and path.stat().st_size:
        locks = [line.split() for line in Path("/proc/locks").read_text().splitlines()]
        ours = (lock for lock in locks if lock[-3].endswith(f":{path.stat().st_ino}"))
        return next((int(lock[-4]) for lock in ours), None)
    return None


def test_a_cluster_that_loses_a_worker_agrees_with_a_local_run(
    address, sift, make_rows, save_lines, wait_for, tmp_path
):
    save_lines(tmp_path / "in" / "a.jsonl", make_rows(3600, every=8))
    save_lines(tmp_path / "in" / "day=2" / "b.json", make_rows(200, 3600))
    pq.write_table(pa.Table.from_pylist(make_rows(200, 3800)), tmp_path / "in" / "c.parquet")
    options = ["--evidence", "--allow", "number"]
    command = [sys.executable, "-m", "parasift", "filter", "in", "-o", "out", "--ray", address]
    command += ["--model", "lexical", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, **PIPES) as driver:
        journal = tmp_path / ".out.shards" / "journals" / "a.jsonl"
        worker = wait_for(lambda: driver.poll() is not None or holder(journal))
        assert worker is not True, driver.stderr.read()
        os.kill(worker, signal.SIGKILL)
        assert not (tmp_path / ".out.shards" / "rows" / "a.jsonl").exists()
        printed, said = driver.communicate()
    assert (driver.returncode, printed) == (0, ""), said
    assert "Judged 4,000 pairs in 3 shards from in." in said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert {path.name for path in Path("out").iterdir()} == {"a.jsonl", "c.parquet", "day=2"}
    for shard, format in {"a.jsonl": "jsonl", "day=2/b.json": "jsonl", "c.parquet": "pq"}.items():
        sift(f"in/{shard}", "-o", f"local.{format}", *options)
        assert Path("out", shard).read_bytes() == Path(f"local.{format}").read_bytes()


def test_map_batches_gives_the_verdicts_with_one_schema(address, make_rows, tmp_path):
    rows = make_rows(25, every=1)
    judge = Judge.load("lexical")
    rows.sort(key=lambda row: -judge.check(row["source"], row["candidate"]).score)
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "in.parquet")
    command = [sys.executable, "-c", MAP_BATCHES, address]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    verdicts = list(judge.check_many((r["source"], r["candidate"]) for r in rows))
    assert verdicts[0].reasons == []
    for shape in ("pyarrow", "numpy", "pandas"):
        blocks = pa.concat_tables(map(pq.read_table, tmp_path.glob(f"{shape}-*.parquet")))
        judged = blocks.take([blocks["id"].to_pylist().index(row["id"]) for row in rows])
        assert judged.select(list(rows[0])).to_pylist() == rows
        assert judged["score"].to_pylist() == [verdict.score for verdict in verdicts]
        assert judged["reasons"].to_pylist() == [verdict.reasons for verdict in verdicts]


def test_a_dead_address_is_refused_at_once():
    with socket.socket() as ours:  # It holds the port, and doesn't listen.
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="can't join a Ray cluster there"):
            check_address(f"127.0.0.1:{ours.getsockname()[1]}")


def test_a_web_server_is_no_cluster():
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.handle_request).start()
        with pytest.raises(InputError, match="can't join a Ray cluster there"):
            check_address(f"127.0.0.1:{server.server_port}")


@pytest.mark.parametrize("given", ["local", "", "head", "head:port", "[1", "ray://head"])
def test_what_is_no_address_is_refused(given, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", given or "local")
    for address in (given, "auto"):
        with pytest.raises(InputError, match=r"not the address|Ray Client"):
            check_address(address)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ImportError, match="needs the 'ray' extra"):
        check_address("auto")
