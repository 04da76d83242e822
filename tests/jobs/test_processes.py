import sys

import psutil
import pytest

from audits.common import processes
from tests.server import is_alive, wait_for


def run(code, seconds=60, **options):
    return processes.run([sys.executable, "-c", code], seconds=seconds, megabytes=150, **options)


def test_a_program_gets_its_input_and_gives_its_output_and_exit_code():
    code = "import os, sys; sys.stdout.buffer.write(sys.stdin.buffer.read() * 2); sys.exit(os.environ['WORD'])"
    result = run(code, stdin=b"x" * 500_000, environment={"WORD": "broken"})
    assert (result.exceeded, result.exit_code, result.stderr.strip()) == (None, 1, b"broken")
    assert result.stdout == b"x" * 1_000_000


def test_a_program_is_stopped_at_its_time_limit():
    assert run("import time; time.sleep(60)", seconds=0.1).exceeded == processes.Limit.TIME


def test_the_memory_of_a_programs_child_counts_and_the_child_is_stopped_too():
    inner = "import os, time; print(os.getpid(), flush=True); x = b'x' * 300_000_000; time.sleep(60)"
    result = run(f"import subprocess, sys; subprocess.run([sys.executable, '-c', {inner!r}])")
    assert result.exceeded == processes.Limit.MEMORY
    pid = int(result.stdout)
    wait_for(lambda: not any(is_alive(each) for each in psutil.process_iter() if each.pid == pid))


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux gives each thread a priority")
def test_every_thread_of_a_long_job_gets_a_lower_priority():
    code = "import threading; threading.Thread(target=input).start(); print(flush=True)"
    with psutil.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1) as job:
        job.stdout.readline()
        usual = job.nice()
        processes.lower_priority(job, after_cpu_seconds=4)
        assert job.nice() == usual
        processes.lower_priority(job, after_cpu_seconds=-1)
        assert [psutil.Process(each.id).nice() for each in job.threads()] == [processes.LOW_PRIORITY] * 2
        job.communicate(b"\n")
