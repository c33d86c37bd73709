import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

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
