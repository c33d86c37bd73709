"""What an encoder may run on."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from numbers import Integral
from typing import Any

from parasift.cpus import usable_cpus
from parasift.errors import InputError

DEVICES = ("cpu", "cuda")


@dataclass(frozen=True)
class Compute:
    """With no `threads`, all the cores that the process may use."""

    threads: int | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.threads is not None and not (
            isinstance(self.threads, Integral) and self.threads >= 1
        ):
            raise InputError(
                f"threads is {self.threads!r}. Give a whole number from 1 up, or leave it out."
            )
        if self.device not in DEVICES:
            raise InputError(f"There is no device {self.device!r}. Give {' or '.join(DEVICES)}.")

    @property
    def cores(self) -> int:
        return int(self.threads or usable_cpus())

    def require_cpu(self, model: str) -> None:
        """For a model with no encoder, which would otherwise ignore the device."""
        if self.device != "cpu":
            raise InputError(
                f"The model {model} has no neural network to run on --device {self.device}.\n"
                "Leave out --device, or use --model default."
            )

    def limited(self) -> AbstractContextManager[object]:
        """Holds BLAS and OpenMP to `threads` inside a `with`, and then gives the caller's back."""
        return _limit(self.cores) if self.threads else nullcontext()

    def limit_libraries(self) -> None:
        """For good, and for those loaded later too: so for commands, which own their process."""
        _limit(self.cores)
        os.environ.setdefault("OMP_NUM_THREADS", str(self.cores))


def _limit(cores: int) -> AbstractContextManager[object]:
    libraries = _libraries()
    limits = {each.prefix: min(each.num_threads, cores) for each in libraries.lib_controllers}
    limiter: AbstractContextManager[object] = libraries.limit(limits=limits)
    return limiter


@cache
def _libraries() -> Any:
    import numpy  # noqa: F401 (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


ALL_CORES = Compute()
