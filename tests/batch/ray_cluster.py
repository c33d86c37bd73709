"""Two Ray nodes on loopback: prints their address, and lasts until standard input closes.

Drivers need the same `SETTINGS` in their environment, so set RAY_AUTH_TOKEN for both.
"""

import os
import secrets
import shutil
import sys
import tempfile

SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this keeps Ray to loopback.
    "RAY_ENABLE_AUTO_CONNECT": "0",  # A driver that hasn't joined fails, and starts no cluster.
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(),
    "RAY_enable_metrics_collection": "0",
    "RAY_worker_niceness": "0",  # Or the other tests leave its workers almost no processor time.
}


def main():
    folder = tempfile.mkdtemp(prefix="ray")  # short, as it holds sockets
    os.environ.update(SETTINGS, RAY_TMPDIR=folder)
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and usage statistics off, that process asks cloud metadata addresses
    # where it is, and tells Ray's makers that statistics are off. Ray Data has no need of it.
    assert callable(Node.start_api_server)
    Node.start_api_server = lambda *_, **__: None

    cluster = Cluster()
    try:
        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "resources": {"TPU": 0}}
        cluster.add_node(**node, include_dashboard=False, no_monitor=True)
        cluster.add_node(**node)
        print(cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
