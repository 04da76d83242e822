"""Reads office files in a child process, so that no file can exhaust or crash the server."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
from django.utils.translation import gettext as _

from audits.office import limits
from audits.office.errors import OfficeError


def unpack_workbook(data: bytes) -> list[Any]:
    """(name, rows, merges) for each visible sheet."""
    budget = (limits.MAX_ROWS, limits.MAX_CELLS, limits.MAX_CHARACTERS)
    result = run_script(Path(__file__).with_name("unpack.py"), data, *budget)
    if isinstance(result, list):
        return result
    if result == "password":
        raise OfficeError(_("The workbook is protected by a password. Save a copy without one."))
    if result == "memory":
        raise OfficeError(
            _("A sheet is too large to read. Press Ctrl+End to find stray cells far from the table, and delete them.")
        )
    raise limits.too_many_cells() if result == "large" else limits.damaged()


def run_script(script: Path, data: bytes, *arguments: object, seconds: float = limits.MAX_SECONDS) -> Any:
    """What the script pickles, given `data` as its input; "memory" past a limit, and "damaged" if it fails."""
    command = [sys.executable, "-P", str(script), *map(str, arguments)]
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryFile() as source:
        source.write(data)
        source.seek(0)
        pipe, environment = subprocess.PIPE, {**os.environ, "RUST_BACKTRACE": "0"}
        with subprocess.Popen(command, stdin=source, stdout=pipe, stderr=pipe, env=environment) as child:
            while True:
                try:
                    output, errors = child.communicate(timeout=0.02)
                    break
                except subprocess.TimeoutExpired:
                    if time.monotonic() > deadline or _memory(child.pid) > limits.MAX_MEMORY:
                        child.kill()
                        return "memory"
    if child.returncode:
        return "memory" if b"memory" in errors.lower() else "damaged"
    return pickle.loads(output)


def _memory(pid: int) -> int:
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        # On Windows a virtual environment's python.exe only launches the real one.
        family = [process, *process.children()] if psutil.WINDOWS else [process]
        return sum(member.memory_info().rss for member in family)
    return 0
