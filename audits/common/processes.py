"""Child processes that are held to a time limit and a memory limit. Plain Python: no Django here."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import IO

import psutil

PARENT = "EMS_PARENT_PID"  # the environment variable that `stop_with_parent` reads
CHECK_EVERY = 0.02  # seconds
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19)  # only Windows has the name


class Limit(Enum):
    TIME = "time"
    MEMORY = "memory"


class LimitedProcess:
    """Starts a program. The caller asks `exceeded_limit` from time to time, and calls `stop` if there is one."""

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        seconds: float,
        megabytes: float,
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
        stdin: IO[bytes] | int = subprocess.DEVNULL,
        stdout: IO[bytes] | None = None,
        stderr: IO[bytes] | None = None,
    ) -> None:
        variables = {**os.environ, **(environment or {}), PARENT: str(os.getpid())}
        self.process = psutil.Popen(command, env=variables, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr)
        self.deadline = time.monotonic() + seconds
        self.allowed_megabytes = megabytes

    def has_ended(self, wait: float = 0) -> bool:
        try:
            self.process.wait(wait)
        except psutil.TimeoutExpired:
            return False
        return True

    def exceeded_limit(self) -> Limit | None:
        if time.monotonic() > self.deadline:
            return Limit.TIME
        if megabytes(self.process) > self.allowed_megabytes:
            return Limit.MEMORY
        return None

    def stop(self) -> None:
        kill(self.process)
        self.process.wait()


@dataclass(frozen=True)
class ProcessResult:
    exceeded: Limit | None  # the limit at which the program was stopped
    exit_code: int
    stdout: bytes
    stderr: bytes


def run(
    command: Sequence[str | Path],
    *,
    seconds: float,
    megabytes: float,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> ProcessResult:
    """Run a program until it ends or exceeds a limit. `environment` is added to this process's own."""
    # Files, not pipes: a full pipe would block the program, and its children could hold one open after it has ended.
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        source.write(stdin)
        source.seek(0)
        child = LimitedProcess(
            command,
            seconds=seconds,
            megabytes=megabytes,
            environment=environment,
            folder=folder,
            stdin=source,
            stdout=output,
            stderr=errors,
        )
        exceeded = None
        try:
            while not exceeded and not child.has_ended(wait=CHECK_EVERY):
                exceeded = child.exceeded_limit()
        finally:
            if not child.has_ended():
                child.stop()
        output.seek(0)
        errors.seek(0)
        return ProcessResult(exceeded, child.process.returncode, output.read(), errors.read())


def family(process: psutil.Process) -> list[psutil.Process]:
    """The process and all below it. On Windows a virtual environment's python.exe only starts the real one."""
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def megabytes(process: psutil.Process) -> float:
    """The memory that the process's family uses."""
    total = 0
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total / 2**20


def lower_priority(process: psutil.Process, *, after_cpu_seconds: float) -> None:
    """Lower the priority of the process's family, if it has used that much CPU time."""
    with suppress(psutil.Error):
        members = family(process)
        if sum(member.cpu_times().user for member in members) <= after_cpu_seconds:
            return
        for member in members:
            if psutil.LINUX:  # there, each thread has a priority of its own
                for thread in member.threads():
                    psutil.Process(thread.id).nice(LOW_PRIORITY)
            else:
                member.nice(LOW_PRIORITY)


def kill(process: psutil.Process) -> None:
    """Kill the process's family: parents first, or they would start new children."""
    members = family(process)
    if process.pid == os.getpid():
        members = [*members[1:], process]  # it cannot kill the others once it is dead
    for member in members:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def stop_with_parent() -> None:
    """Called in a child process: kill it and its children as soon as its parent has ended, in whatever way."""

    def watch(pid: int) -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        kill(psutil.Process())

    if pid := os.environ.get(PARENT):
        threading.Thread(target=watch, args=[int(pid)], daemon=True).start()
