"""A job's way from waiting to its end. Each step is one conditional update, so workers can share the queue."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from audits.accounts.models import User
from audits.common import storage
from audits.common.errors import Refusal
from audits.jobs.models import Job
from audits.jobs.registry import Task, tasks

State = Job.State
RETRY_PAUSE = timedelta(minutes=1)
CLOCK_SET_BACK = timedelta(hours=1)  # a stored time this far ahead is more than two machines' clocks disagreeing
KEPT_FOR = timedelta(days=90)


def enqueue(task: Task, by: User | None = None, *, subject: str = "", key: str | None = None, **arguments: Any) -> Job:
    """Queue work, inside the transaction that calls for it. A `key` that was queued before is not queued again."""
    language = translation.get_language() if by else None
    values = {
        "name": task.name,
        "arguments": arguments,
        "subject": subject[:300],
        "started_by": by,
        "language": language or settings.LANGUAGE_CODE,
    }
    if not key:
        return Job.objects.create(**values)
    job, _created = Job.objects.get_or_create(key=key, defaults=values)
    return job


def enqueue_daily() -> None:
    now = timezone.localtime()
    daily = [task.name for task in tasks().values() if task.daily_at is not None]
    # If the clock was set back, the days that it had reached will come again, and need their jobs again.
    Job.objects.filter(name__in=daily, queued_at__gt=now + CLOCK_SET_BACK).exclude(key=None).update(key=None)
    for task in tasks().values():
        if task.daily_at is not None and now.hour >= task.daily_at:
            enqueue(task, key=f"{task.name} {now.date()}")


def delete_old_jobs() -> None:
    """Also the jobs of tasks that an earlier version had."""
    old = Q(queued_at__lt=timezone.now() - KEPT_FOR) & ~Q(state__in=[State.QUEUED, State.RUNNING])
    Job.objects.filter(old | ~Q(name__in=list(tasks()))).delete()


def claim(busy_with: set[str]) -> Job | None:
    """Take the oldest waiting job of a kind that this worker is not already running."""
    now = timezone.now()
    # Only a job that has failed waits for its time. A time further ahead than the pause means a clock set back.
    pausing = Q(queued_at__gt=now, queued_at__lte=now + RETRY_PAUSE) & ~Q(cause="")
    waiting = Job.objects.filter(state=State.QUEUED).exclude(pausing)
    job = waiting.filter(name__in=tasks().keys() - busy_with).order_by("id").first()
    if job is None:
        return None
    claimed = waiting.filter(pk=job.pk).update(state=State.RUNNING, attempt=F("attempt") + 1, heartbeat=now)
    return Job.objects.get(pk=job.pk) if claimed else None


def run(job: Job) -> None:
    with translation.override(job.language):
        try:
            result_url = job.task.run(job, **job.arguments)
        except Refusal as refusal:
            job.while_running().update(state=State.REFUSED, cause=str(refusal))
        except Exception as error:
            if storage.is_disk_full(error):
                fail(job, storage.DISK_FULL)
                return
            logging.exception("Job %s failed", job.pk)
            fail(job, _("It ended with an error: %(error)s") % {"error": f"{type(error).__name__}: {error}"})
        else:
            job.while_running().update(state=State.DONE, cause="", result_url=result_url or "")


def fail(job: Job, cause: StrOrPromise) -> None:
    """Nobody watches the site's own jobs, so those try again by themselves."""
    with translation.override(job.language):
        ending: dict[str, object] = {"state": State.FAILED, "cause": str(cause)}
    if job.started_by_id is None and job.attempt < job.task.attempts:
        ending |= {"state": State.QUEUED, "queued_at": timezone.now() + RETRY_PAUSE}
    job.while_running().update(**ending)


def cancel(job: Job) -> None:
    Job.objects.active().filter(pk=job.pk).update(state=State.CANCELLED)


def cancel_all() -> None:
    """For restored records: the work may have been done since, and whoever wants it can try again."""
    Job.objects.active().update(state=State.CANCELLED)


def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[State.FAILED, State.CANCELLED])
    ended.update(state=State.QUEUED, queued_at=timezone.now(), cause="", done=0, total=0)
