"""Child processes that never outlive their parent, however it ends."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

PARENT = "EMS_PARENT_PID"
SHORT_JOB = 4  # seconds of CPU
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19)


def start(*arguments: str) -> psutil.Popen:
    environment = os.environ | {PARENT: str(os.getpid())}
    return psutil.Popen([sys.executable, "-P", "-m", "ems", *arguments], env=environment, stdin=subprocess.DEVNULL)


def family(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return [*process.children(recursive=True), process]
    return []


def megabytes(process: psutil.Process) -> float:
    total = 0
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total / 2**20


def give_way(process: psutil.Process) -> None:
    """Someone is waiting for a short job. Once one proves long, people's pages come first."""
    with suppress(psutil.Error):
        members = family(process)
        if sum(member.cpu_times().user for member in members) > SHORT_JOB:
            for member in members:
                # On Linux each thread has a priority of its own, and recognition runs on several.
                for thread in [psutil.Process(each.id) for each in member.threads()] if psutil.LINUX else [member]:
                    thread.nice(LOW_PRIORITY)


def kill(process: psutil.Process) -> None:
    """Parents first, or one would replace its children. A process that is ending itself goes last."""
    members = family(process)
    for member in members if process.pid == os.getpid() else members[-1:] + members[:-1]:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def stop_with_parent() -> None:
    def watch(pid: int) -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        kill(psutil.Process())

    if pid := os.environ.get(PARENT):
        threading.Thread(target=watch, args=[int(pid)], daemon=True).start()
