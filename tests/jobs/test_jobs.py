import sys
from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine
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


@pytest.mark.parametrize("clock_error", [timedelta(days=-400), timedelta(0), timedelta(days=400)])
def test_a_job_fails_when_its_heartbeat_stops_whatever_the_clocks_say(chore, cast, monkeypatch, clock_error):
    monkeypatch.setattr(worker, "SILENCE", 1e-9)
    queue.enqueue(chore, cast.manager)
    job, other_worker = queue.claim(set()), worker.Worker()
    for _ in range(3):
        Job.objects.update(heartbeat=timezone.now() + clock_error)
        other_worker.fail_abandoned()
    assert job.while_running().exists()
    other_worker.fail_abandoned()
    job.refresh_from_db()
    assert (job.can_retry, job.cause) == (True, "The worker stopped before it had finished.")


@pytest.mark.parametrize("set_back", [timedelta(seconds=30), timedelta(days=400)])
def test_a_queued_job_starts_after_the_clock_is_set_back(chore, cast, set_back):
    job = queue.enqueue(chore, cast.manager)
    with time_machine.travel(timezone.now() - set_back):
        assert queue.claim(set()) == job


def test_a_failed_job_pauses_for_a_minute_and_no_longer_when_the_clock_is_set_back(chore):
    job = queue.enqueue(chore)
    run_jobs()
    assert queue.claim(set()) is None
    with time_machine.travel(timezone.now() - timedelta(days=400)):
        assert queue.claim(set()) == job


def test_days_that_come_again_after_the_clock_is_set_back_get_their_daily_work(chore):
    start = timezone.now()
    for days in (0, 1, 2, 0, 1, 2):
        with time_machine.travel(start + timedelta(days=days), tick=False):
            queue.enqueue_daily()
    assert Job.objects.filter(name="chore").count() == 5


def test_a_clock_set_forward_does_not_clear_away_waiting_jobs(chore, cast):
    queue.cancel(queue.enqueue(chore, cast.manager))
    waiting = queue.enqueue(chore, cast.manager)
    with time_machine.travel(timezone.now() + timedelta(days=400)):
        queue.delete_old_jobs()
    assert list(Job.objects.all()) == [waiting]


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
