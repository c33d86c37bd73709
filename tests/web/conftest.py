import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from parasift.web.server import listen


@pytest.fixture
def start_app():
    """Serves `make_app(access)` on a free loopback port, in a thread, and gives the `Listener`."""
    with ExitStack() as stack:

        def start_app(make_app, **options):
            listener = stack.enter_context(listen(**options))
            server = listener.server(make_app(listener.access))
            thread = threading.Thread(target=server.run, args=([listener.socket],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return listener

        yield start_app


@pytest.fixture
def start_command(tmp_path):
    """Runs a command that serves, in `tmp_path`, and gives its process and the link it printed."""
    with ExitStack() as stack:

        def start_command(*arguments):
            command = [sys.executable, "-m", "parasift", *map(str, arguments)]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, **pipes))
            stack.callback(process.kill)
            link = process.stdout.readline().strip()
            assert link.startswith("http"), process.stderr.read()
            return process, link

        yield start_command
