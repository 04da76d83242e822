import sys
from dataclasses import replace
from datetime import timedelta

import psutil
import pytest
from django.utils import timezone

from audits.jobs import processes, queue, registry
from audits.jobs.models import Job
from audits.jobs.worker import Run
from tests.server import wait_for
from tests.support import run_jobs


@pytest.fixture
def chore(db, monkeypatch):
    """A task that fails unless told to succeed."""

    def work(job, succeed=False):
        return "/done/" if succeed else str(1 / 0)

    task = registry.Task("chore", work, "Chore", minutes=1, megabytes=100, daily_at=0)
    monkeypatch.setitem(registry.tasks(), "chore", task)
    return task


def test_a_failed_job_shows_its_cause_and_can_be_tried_again(chore, cast, as_user):
    job, client = queue.enqueue(chore, cast.manager), as_user(cast.manager)
    run_jobs()
    assert "ZeroDivisionError" in client.get(job.get_absolute_url()).text
    Job.objects.update(arguments={"succeed": True})
    client.post(f"/jobs/{job.pk}/retry/")
    run_jobs()
    assert client.get(job.get_absolute_url()).url == "/done/"


def test_a_job_whose_worker_fell_silent_fails(chore, cast):
    queue.enqueue(chore, cast.manager)
    job = queue.claim(set())
    queue.fail_abandoned()
    assert job.while_running().exists()
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    queue.fail_abandoned()
    job.refresh_from_db()
    assert (job.can_retry, job.cause) == (True, "The worker stopped before it had finished.")


def test_daily_work_is_queued_once_and_tries_again_by_itself(chore):
    queue.enqueue_daily()
    queue.enqueue_daily()
    Job.objects.exclude(name="chore").delete()
    for _ in range(5):
        Job.objects.update(queued_at=timezone.now())
        run_jobs()
    assert list(Job.objects.values_list("state", "attempt")) == [("failed", 3)]


@pytest.mark.parametrize(
    ("code", "limits", "cause"),
    [
        ("x = b'x' * 300_000_000; input()", {}, "memory limit"),
        ("input()", {"minutes": 0.001}, "time limit"),
        ("import os; os.abort()", {}, "ended unexpectedly"),
        ("input()", None, ""),
    ],
)
def test_the_worker_stops_a_job_at_its_limits_or_when_cancelled(chore, cast, monkeypatch, code, limits, cause):
    monkeypatch.setitem(registry.tasks(), "chore", replace(chore, **limits or {}))
    monkeypatch.setattr(processes, "start", lambda *_: psutil.Popen([sys.executable, "-c", code], stdin=-1))
    queue.enqueue(chore, cast.manager)
    run = Run(queue.claim(set()))
    if limits is None:
        queue.cancel(run.job)
    wait_for(lambda: not run.goes_on())
    job = Job.objects.get()
    assert job.can_retry
    assert cause in job.cause
    assert run.process.poll() is not None


def test_every_thread_of_a_long_job_gives_way(monkeypatch):
    code = "import threading; threading.Thread(target=input).start(); print(flush=True)"
    with psutil.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1) as job:
        job.stdout.readline()
        usual = job.nice()
        processes.give_way(job)
        assert job.nice() == usual
        monkeypatch.setattr(processes, "SHORT_JOB", -1)
        processes.give_way(job)
        threads = [psutil.Process(each.id) for each in job.threads()] if psutil.LINUX else [job, job]
        assert [thread.nice() for thread in threads] == [processes.LOW_PRIORITY] * 2
        job.communicate(b"\n")
