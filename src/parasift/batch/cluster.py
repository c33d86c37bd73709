"""Shards on a Ray cluster. Ray Data hands them out, and hands a lost one out again."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from parasift.batch.shards import Result, ShardJob
from parasift.errors import InputError, MissingExtraError, ParasiftError

_CONNECT_SECONDS = 10
# Ray speaks gRPC, and so HTTP/2, in which each side's first frame is of the type SETTINGS.
_HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_NO_SETTINGS = b"\0\0\0\4\0\0\0\0\0"
_ADDRESSES = "Give the HOST:PORT that `ray start --head` printed, or auto on one of its nodes."


def check_address(address: str) -> None:
    """Quickly: Ray itself tries a dead address for minutes, and takes `local` for a new cluster."""
    if not (find_spec("ray") and find_spec("pandas")):
        raise MissingExtraError("filter --ray", "ray")
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address  # as Ray reads it
    if address == "auto":
        return
    if address.startswith("ray://"):
        raise InputError(
            f"--ray {address}: Ray Data doesn't run through Ray Client.\n"
            "Run the command on a node of the cluster, or by `ray job submit`, with --ray auto."
        )
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host, port = None, None
    if not (host and port):
        raise InputError(f"--ray {address}: is not the address of a cluster.\n{_ADDRESSES}")
    try:
        with socket.create_connection((host, port), _CONNECT_SECONDS) as link:
            if os.environ.get("RAY_USE_TLS", "0").lower() not in ("1", "true"):
                link.sendall(_HTTP2_PREFACE + _NO_SETTINGS)
                if link.recv(4)[3:] != _NO_SETTINGS[3:4]:
                    raise _unreachable(address, "something else answers, such as the dashboard")
    except (OSError, UnicodeError) as error:
        raise _unreachable(address, getattr(error, "strerror", None) or error) from error


@contextmanager
def joined(address: str) -> Iterator[None]:
    """Be a driver on a running cluster. This never starts one."""
    # Or a thread of Ray Data's that outlasts the block would start one, by its next call.
    os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
    os.environ.setdefault("RAY_DATA_USAGE_DISABLED", "1")
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray
    import ray.data

    on_kill = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:  # Ray raises many kinds, from ValueError to its own.
        raise _unreachable(address, error) from error
    try:
        signal.signal(signal.SIGTERM, on_kill)
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        with redirect_stdout(sys.stderr):  # Ray prints the news of a lost worker.
            yield
    finally:
        ray.shutdown()


def judge_shards(job: ShardJob, shards: Sequence[str], most: int | None) -> Iterator[Result]:
    """Each shard's result as it comes, from as many workers as fit, or at most `most`."""
    import ray
    import ray.data
    from ray.exceptions import RayError

    needs = {"CPU": job.recipe.threads or 1} | ({"GPU": 1} if job.recipe.device == "cuda" else {})
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
    fitting = sum([min(int(has.get(name, 0)) // needs[name] for name in needs) for has in nodes])
    if not fitting:
        wanted = " and ".join(f"{count} {name}" for name, count in needs.items())
        raise InputError(
            f"No node of the Ray cluster has the {wanted} that a worker needs.\n"
            "Add such a node, or change --threads or --device."
        )
    most = min(most or len(shards), len(shards))
    pool = ray.data.ActorPoolStrategy(
        min_size=1, initial_size=min(fitting, most), max_size=most, max_tasks_in_flight_per_actor=1
    )
    items = [{"shard": shard, "number": number} for number, shard in enumerate(shards)]
    results = ray.data.from_items(items, override_num_blocks=len(items)).map(
        _Worker,
        fn_constructor_args=[job],
        compute=pool,
        num_cpus=needs["CPU"],
        num_gpus=needs.get("GPU", 0),
    )
    try:
        for batch in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from batch.to_pylist()  # type: ignore[union-attr]
    except RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise ParasiftError(
            f"A worker on the Ray cluster failed: {cause}\n"
            "See that every node has this version of parasift, and memory enough for its workers."
        ) from error


class _Worker:
    def __init__(self, job: ShardJob) -> None:
        self._job = job

    def __call__(self, item: dict[str, Any]) -> Result:
        return self._job.filter(item["shard"], item["number"])


def _unreachable(address: str, cause: object) -> InputError:
    why = str(cause).strip().partition("\n")[0].rstrip(".")
    return InputError(f"--ray {address}: can't join a Ray cluster there ({why}).\n{_ADDRESSES}")
