import sys
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from audits.jobs import queue, registry, worker
from audits.jobs.models import Job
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
        ("x = b'x' * 300_000_000; sleep(60)", {}, "memory limit"),
        ("sleep(60)", {"minutes": 0.001}, "time limit"),
        ("import os; os.abort()", {}, "ended unexpectedly"),
        ("sleep(60)", None, ""),
    ],
)
def test_the_worker_stops_a_job_at_its_limits_or_when_cancelled(chore, cast, monkeypatch, code, limits, cause):
    monkeypatch.setitem(registry.tasks(), "chore", replace(chore, **limits or {}))
    monkeypatch.setattr(worker, "RUN_JOB", [sys.executable, "-c", f"from time import sleep; {code}"])
    queue.enqueue(chore, cast.manager)
    run = worker.RunningJob(queue.claim(set()))
    if limits is None:
        queue.cancel(run.job)
    wait_for(lambda: not run.goes_on())
    job = Job.objects.get()
    assert job.can_retry
    assert cause in job.cause
    assert run.child.has_ended()
