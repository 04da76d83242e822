"""The worker runs each job in a process of its own, and holds it to the task's time and memory."""

import logging
import sys
import threading
import time
from datetime import datetime

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.common.processes import Limit, LimitedProcess, lower_priority
from audits.jobs import queue
from audits.jobs.models import Job
from audits.jobs.registry import tasks

# Seconds. They are counted on `time.monotonic`, which setting the clock does not move.
TICK = 0.1
HEARTBEAT = 1
SILENCE = 15  # without a new heartbeat, after which a job's worker is taken for dead
CHORES = 5
DAILY_CHORES = 60  # also after the start, whose first minute belongs to people
SHORT_JOB = 4  # seconds of CPU. Someone waits for a short job; once a job proves long, pages come first.
RUN_JOB = [sys.executable, "-P", "-m", "ems", "run_job"]
LIMIT_CAUSES = {
    Limit.TIME: _("It ran past its time limit and was stopped."),
    Limit.MEMORY: _("It went over its memory limit and was stopped."),
}


class RunningJob:
    def __init__(self, job: Job) -> None:
        self.job = job
        command = [*RUN_JOB, str(job.pk)]
        self.child = LimitedProcess(command, seconds=job.task.minutes * 60, megabytes=job.task.megabytes)
        self.last_beat = time.monotonic()

    def goes_on(self) -> bool:
        """Check on the job, and stop its process if it has exceeded a limit or was cancelled."""
        if self.child.has_ended():
            queue.fail(self.job, _("Its process ended unexpectedly."))  # no effect if the job has ended by itself
            return False
        if limit := self.child.exceeded_limit():
            self.child.stop()
            queue.fail(self.job, LIMIT_CAUSES[limit])
            return False
        if time.monotonic() - self.last_beat < HEARTBEAT:
            return True
        still_wanted = self.job.while_running().update(heartbeat=timezone.now())
        if not still_wanted:
            self.child.stop()
            return False
        self.last_beat = time.monotonic()
        lower_priority(self.child.process, after_cpu_seconds=SHORT_JOB)
        return True


class Worker:
    def __init__(self) -> None:
        self.runs: list[RunningJob] = []
        self.first_seen: dict[tuple[int, datetime | None], float] = {}  # by another worker's job and its heartbeat
        self.next_chores = 0.0
        self.next_daily_chores = time.monotonic() + DAILY_CHORES

    def step(self) -> None:
        self.runs = [run for run in self.runs if run.goes_on()]
        if time.monotonic() >= self.next_chores:
            self.fail_abandoned()
            self.next_chores = time.monotonic() + CHORES
        if time.monotonic() >= self.next_daily_chores:
            queue.enqueue_daily()
            queue.delete_old_jobs()
            self.next_daily_chores = time.monotonic() + DAILY_CHORES
        if job := queue.claim({run.job.name for run in self.runs}):
            self.runs.append(RunningJob(job))

    def fail_abandoned(self) -> None:
        """Fail other workers' jobs whose heartbeat has stopped changing. Its time is never compared with a clock."""
        now, first_seen = time.monotonic(), {}
        running = Job.objects.filter(state=Job.State.RUNNING, name__in=list(tasks()))
        for job in running.exclude(pk__in=[run.job.pk for run in self.runs]):
            beat = (job.pk, job.heartbeat)
            first_seen[beat] = self.first_seen.get(beat, now)
            if now - first_seen[beat] >= SILENCE:
                queue.fail(job, _("The worker stopped before it had finished."))
        self.first_seen = first_seen

    def work(self, stop: threading.Event) -> None:
        """Until `stop` is set. Then no job is left running, and the database connection is closed."""
        while not stop.wait(TICK):
            try:
                self.step()
            except Exception:  # the database may be away, or the system short of memory: neither lasts
                logging.exception("The worker will try again")
                connection.close()
                stop.wait(CHORES)
        for run in self.runs:
            run.child.stop()
        connection.close()
