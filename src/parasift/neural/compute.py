"""What an encoder may run on."""

import os
from dataclasses import dataclass
from numbers import Integral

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

    def limit_libraries(self) -> None:
        """Hold BLAS and OpenMP to `cores`. It is for commands, as it binds the whole process."""
        from threadpoolctl import ThreadpoolController

        for library in ThreadpoolController().lib_controllers:
            library.set_num_threads(min(library.num_threads, self.cores))
        os.environ.setdefault("OMP_NUM_THREADS", str(self.cores))  # For those loaded later.


ALL_CORES = Compute()
