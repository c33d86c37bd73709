"""Judging behind a server, in a process of its own: a thread would hold up every request."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from parasift.crowd.campaign.folder import Campaign, open_campaign
from parasift.crowd.quality.judging import is_appointed, judge_all, load_judge, unjudged
from parasift.errors import ModelError, ParasiftError
from parasift.neural.compute import Compute

_POLL_SECONDS = 1
_RETRY_SECONDS = 10
# The judge looks for new audits, and for a retrained successor, after so many rewrites.
_ROUND = 128
_log = logging.getLogger(__name__)


@contextmanager
def judging_behind(folder: Path, compute: Compute) -> Iterator[None]:
    """Enters once the judge has loaded. Its process never outlives this one, however that ends."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=[folder, compute, theirs], daemon=True)
    process.start()
    theirs.close()
    try:
        try:
            problem = ours.recv()
        except EOFError:
            problem = "The judge's process ended as it started.\nCheck that there is memory for it."
        if problem:
            raise ModelError(problem)
        yield
    finally:
        ours.close()
        process.join()


def _run(folder: Path, compute: Compute, server: Connection) -> None:
    def leave_with_server() -> None:
        with suppress(EOFError, OSError):
            server.recv()
        os._exit(0)  # A transaction that is cut short is rolled back.

    if hasattr(os, "nice"):  # Workers come first.
        os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_server, daemon=True).start()
    try:
        with open_campaign(folder) as campaign:
            _judge_forever(campaign, compute, server)
    except ParasiftError as error:
        server.send(str(error))


def _judge_forever(campaign: Campaign, compute: Compute, server: Connection) -> None:
    judge = load_judge(campaign, compute)
    server.send(None)
    while True:
        try:
            if not is_appointed(campaign, judge):
                judge = load_judge(campaign, compute)
            if not list(judge_all(campaign, judge, unjudged(campaign)[:_ROUND])):
                time.sleep(_POLL_SECONDS)
        except ParasiftError as error:
            _log.error("Judging has stopped, and will be tried again. %s", error)
            time.sleep(_RETRY_SECONDS)
