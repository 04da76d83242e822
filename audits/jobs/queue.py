"""A job's way from waiting to its end. Each step is one conditional update, so workers can share the queue."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.errors import Refusal
from audits.jobs.models import Job
from audits.jobs.registry import Task, tasks

State = Job.State
SILENCE = timedelta(seconds=15)
UNATTENDED_ATTEMPTS = 3
RETRY_PAUSE = timedelta(minutes=1)
KEPT_FOR = timedelta(days=90)


def enqueue(task: Task, by: User | None = None, *, subject: str = "", key: str | None = None, **arguments: Any) -> Job:
    """Queue work, inside the transaction that calls for it. A `key` that was queued before is not queued again."""
    language = (by and translation.get_language()) or settings.LANGUAGE_CODE
    values = {
        "name": task.name,
        "arguments": arguments,
        "subject": subject[:300],
        "started_by": by,
        "language": language,
    }
    return Job.objects.get_or_create(key=key, defaults=values)[0] if key else Job.objects.create(**values)


def enqueue_daily() -> None:
    now = timezone.localtime()
    for task in tasks().values():
        if task.daily_at is not None and now.hour >= task.daily_at:
            enqueue(task, key=f"{task.name} {now.date()}")
    Job.objects.filter(Q(queued_at__lt=now - KEPT_FOR) | ~Q(name__in=list(tasks()))).delete()


def claim(busy_with: set[str]) -> Job | None:
    """Take the oldest waiting job of a kind that this worker is not already running."""
    waiting = Job.objects.filter(state=State.QUEUED, queued_at__lte=timezone.now())
    job = waiting.filter(name__in=tasks().keys() - busy_with).order_by("id").first()
    if job and waiting.filter(pk=job.pk).update(
        state=State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now()
    ):
        return Job.objects.get(pk=job.pk)
    return None


def run(job: Job) -> None:
    with translation.override(job.language):
        try:
            result_url = job.task.run(job, **job.arguments)
        except Refusal as refusal:
            job.while_running().update(state=State.REFUSED, cause=str(refusal))
        except Exception as error:
            logging.exception("Job %s failed", job.pk)
            fail(job, _("It ended with an error: %(error)s") % {"error": f"{type(error).__name__}: {error}"})
        else:
            job.while_running().update(state=State.DONE, cause="", result_url=result_url or "")


def fail(job: Job, cause: Any) -> None:
    """Nobody watches the site's own jobs, so those try again by themselves."""
    with translation.override(job.language):
        ending: dict[str, Any] = {"state": State.FAILED, "cause": str(cause)}
    if job.started_by_id is None and job.attempt < UNATTENDED_ATTEMPTS:
        ending |= {"state": State.QUEUED, "queued_at": timezone.now() + RETRY_PAUSE}
    job.while_running().update(**ending)


def fail_abandoned(*own: Job) -> None:
    """A worker's own jobs are alive, however long their heartbeat has had to wait for the database."""
    silent = Job.objects.filter(state=State.RUNNING, heartbeat__lt=timezone.now() - SILENCE)
    for job in silent.exclude(pk__in=[each.pk for each in own]):
        fail(job, translation.gettext_lazy("The worker stopped before it had finished."))


def cancel(job: Job) -> None:
    Job.objects.active().filter(pk=job.pk).update(state=State.CANCELLED)


def cancel_all() -> None:
    """For restored records: the work may have been done since, and whoever wants it can try again."""
    Job.objects.active().update(state=State.CANCELLED)


def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[State.FAILED, State.CANCELLED])
    ended.update(state=State.QUEUED, queued_at=timezone.now(), cause="", done=0, total=0)
