"""The worker runs each job in a process of its own, and holds it to the task's time and memory."""

import logging
import time

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.jobs import processes, queue
from audits.jobs.models import Job

TICK = 0.1
HEARTBEAT = 1
CHORES = 5
DAILY_CHORES = 60  # also after the start, whose first minute belongs to people


class Run:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.process = processes.start("run_job", str(job.pk))
        self.started = self.last_beat = time.monotonic()

    def goes_on(self) -> bool:
        task, now = self.job.task, time.monotonic()
        if self.process.poll() is not None:
            queue.fail(self.job, _("Its process ended unexpectedly."))  # no effect if the job has ended by itself
            return False
        if now - self.started > task.minutes * 60:
            queue.fail(self.job, _("It ran past its time limit and was stopped."))
        elif processes.megabytes(self.process) > task.megabytes:
            queue.fail(self.job, _("It went over its memory limit and was stopped."))
        elif now - self.last_beat < HEARTBEAT:
            return True
        elif self.job.while_running().update(heartbeat=timezone.now()):
            self.last_beat = now
            processes.give_way(self.process)
            return True
        processes.kill(self.process)
        self.process.wait()
        return False


class Worker:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.next_chores = 0.0
        self.next_daily_chores = time.monotonic() + DAILY_CHORES

    def step(self) -> None:
        self.runs = [run for run in self.runs if run.goes_on()]
        if time.monotonic() >= self.next_chores:
            queue.fail_abandoned(*(run.job for run in self.runs))
            self.next_chores = time.monotonic() + CHORES
        if time.monotonic() >= self.next_daily_chores:
            queue.enqueue_daily()
            self.next_daily_chores = time.monotonic() + DAILY_CHORES
        if job := queue.claim({run.job.name for run in self.runs}):
            self.runs.append(Run(job))

    def work(self) -> None:
        while True:
            try:
                self.step()
            except Exception:  # the database may be away, or the system short of memory: neither lasts
                logging.exception("The worker will try again")
                connection.close()
                time.sleep(CHORES)
            time.sleep(TICK)
