"""The server that the user named, and the limits that they set on its use."""

import math
import os
import re
from dataclasses import dataclass, field
from numbers import Integral, Real
from urllib.parse import urlsplit

from parasift.errors import InputError
from parasift.neural.chat.usage import Meter

CONCURRENCY, TIMEOUT = 8, 60.0
_THIS_MACHINE = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")


@dataclass(frozen=True)
class Server:
    """`timeout` is in seconds, for one call from its start to its end."""

    url: str
    concurrency: int = CONCURRENCY
    timeout: float = TIMEOUT
    max_calls: int | None = None
    meter: Meter = field(default_factory=Meter)

    def __post_init__(self) -> None:
        _check_url(self.url)
        counts = {"concurrency": (self.concurrency, 1), "max-calls": (self.max_calls or 0, 0)}
        for name, (count, least) in counts.items():
            if not (isinstance(count, Integral) and count >= least):
                raise InputError(f"--llm-{name} is {count!r}. Give a whole number from {least} up.")
        if not (isinstance(self.timeout, Real) and 0 < self.timeout < math.inf):
            raise InputError(f"--llm-timeout is {self.timeout!r}. Give a number of seconds over 0.")

    @property
    def is_local(self) -> bool:
        """Plain HTTP to this machine, which a proxy named in the environment must not get."""
        parts = urlsplit(self.url)
        return parts.scheme == "http" and bool(_THIS_MACHINE.fullmatch(parts.hostname or ""))


def named_url(given: str | None) -> str:
    """There is no default, since the texts go only where the user says."""
    return (given or os.environ.get("OPENAI_BASE_URL", "")).strip().rstrip("/")


def _check_url(url: str) -> None:
    example = "as in --llm-url http://localhost:8080/v1"
    if not url:
        raise InputError(
            "A chat model needs the address of its server, to which your texts will be sent.\n"
            f"Give it, {example}, or set OPENAI_BASE_URL."
        )
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not (is_address and url.isprintable()):
        raise InputError(
            f"--llm-url is no http or https address.\nGive the server's base address, {example}"
        )
    if parts.username or parts.password or parts.query or parts.fragment:
        raise InputError(
            "--llm-url holds a password or a query.\n"
            "Give the base address alone, and put any key in OPENAI_API_KEY."
        )
