import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parent.parent
PATIENCE_MS = 60_000

# Tests keep their models in the checkout, and never touch the user's own caches.
os.environ["PARASIFT_CACHE"] = str(ROOT / ".cache")
os.environ["HF_HUB_CACHE"] = str(ROOT / ".cache" / "hub")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def parasift_cli():
    """Run the real command in a process of its own."""

    def run(*arguments, stdin=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "parasift", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
            check=False,
            **options,
        )

    return run


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, its thread can run no other event loop."""
    path = shutil.which(os.environ.get("CHROMIUM") or "chromium")
    if not path:
        pytest.fail("These tests need Chromium: run `make chromium`, or set CHROMIUM to its path.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(
            executable_path=path, args=flags, chromium_sandbox=not is_root
        )


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own. A script error or CSP breach fails the test."""
    problems = []
    with ExitStack() as stack:

        def watch(message):
            if "Content Security Policy" in message.text:
                problems.append(message.text)

        def new_page(**options):
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("console", watch)
            return page

        yield new_page
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
