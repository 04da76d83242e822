import time

from django.db import models
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import User
from audits.jobs.registry import Task, tasks


class JobQuerySet(QuerySet["Job"]):
    def visible_to(self, user: User) -> "JobQuerySet":
        return self if user.is_admin else self.filter(started_by=user)

    def active(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Failed")
        REFUSED = "refused", _("Refused")  # the input is at fault, so trying again would not help
        CANCELLED = "cancelled", _("Cancelled")

    name = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    subject = models.CharField(max_length=300, blank=True)
    key = models.CharField(max_length=200, null=True, unique=True, blank=True)  # for work that is queued once only
    started_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=10)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    cause = models.TextField(blank=True)
    result_url = models.CharField(max_length=300, blank=True)
    queued_at = models.DateTimeField(default=timezone.now)
    heartbeat = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()
    _reported_at = 0.0

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.task.label} {self.subject}".strip()

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def task(self) -> Task:
        return tasks()[self.name]

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def can_retry(self) -> bool:
        return self.state in (self.State.FAILED, self.State.CANCELLED)

    def while_running(self) -> QuerySet["Job"]:
        """This attempt's row, or nothing once it has been cancelled or given up."""
        return Job.objects.filter(pk=self.pk, attempt=self.attempt, state=self.State.RUNNING)

    def progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._reported_at > 0.3:
            self.while_running().update(done=done, total=total)
            self._reported_at = time.monotonic()
