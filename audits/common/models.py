from django.conf import settings
from django.db import models
from django.utils import timezone


class Record(models.Model):
    """A row that people edit. `history.update` raises its version, so a stale write can be refused."""

    version = models.PositiveIntegerField(default=1, editable=False)

    class Meta:
        abstract = True


class Change(models.Model):
    """Who did what to a record, and when."""

    class Kind(models.TextChoices):
        CREATED = "created"
        CHANGED = "changed"
        DELETED = "deleted"

    model = models.CharField(max_length=60)
    record_id = models.BigIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    # The part of the record that changed, if not the record itself: a row of a schedule, a piece of evidence.
    part_model = models.CharField(max_length=60, blank=True)
    part = models.TextField(blank=True)
    values = models.JSONField(default=dict)  # field name: [before, after]
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["model", "record_id"])]

    def __str__(self) -> str:
        return f"{self.model} {self.record_id} {self.kind}"
