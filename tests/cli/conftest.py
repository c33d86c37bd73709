import os
import signal
import sys
from contextlib import chdir
from subprocess import CompletedProcess

import pytest

from parasift.cli.app import main


@pytest.fixture
def command(capsysbinary, monkeypatch):
    """As `parasift_cli`, but in this process, which has the libraries imported already.

    `stdin` must fit in a pipe's buffer.
    """
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def command(*arguments, stdin="", cwd="."):
        reading, writing = os.pipe()
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(stdin if isinstance(stdin, bytes) else stdin.encode())
        capsysbinary.readouterr()
        with os.fdopen(reading) as pipe, monkeypatch.context() as patch, chdir(cwd):
            patch.setattr(sys, "argv", ["parasift", *map(str, arguments)])
            patch.setattr(sys, "stdin", pipe)
            with pytest.raises(SystemExit) as end:
                main()
        printed = capsysbinary.readouterr()
        if not isinstance(stdin, bytes):
            printed = map(bytes.decode, printed)
        return CompletedProcess(arguments, end.value.code, *printed)

    return command
