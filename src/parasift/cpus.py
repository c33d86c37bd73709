"""How many cores this process may use, which in a container is fewer than the machine has."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath


def usable_cpus(root: Path = Path("/")) -> int:
    """The cores that the process may run on, or its control group's quota if that is less."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *(math.ceil(quota) for quota in _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """Those of the process's group and the groups above it. A container mounts its own on top."""
    top = root / "sys/fs/cgroup"
    for line in _read(root / "proc/self/cgroup").splitlines():
        controllers, _, name = line.partition(":")[2].partition(":")
        group = PurePosixPath(name.lstrip("/"))
        for each in (group, *group.parents):
            if not controllers:  # Version 2.
                yield from _share(_read(top / each / "cpu.max"))
            elif "cpu" in controllers.split(","):
                files = (top / "cpu" / each / f"cpu.cfs_{part}_us" for part in ("quota", "period"))
                yield from _share(" ".join(map(_read, files)))


def _share(quota_and_period: str) -> Iterator[float]:
    """Nothing where there is no limit, which is written as `max` or -1."""
    match quota_and_period.split():
        case [quota, period] if quota.isdecimal() and period.isdecimal() and int(quota):
            yield int(quota) / int(period)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
