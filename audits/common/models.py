from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from audits.common.values import describe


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
    version = models.PositiveIntegerField(null=True)  # of the record after this change, if it has versions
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

    @property
    def changed_model(self) -> type[models.Model]:
        return apps.get_model(self.part_model or self.model)

    @property
    def summary(self) -> str:
        """What was done, and to which part."""
        verb = {"created": _("created"), "changed": _("changed"), "deleted": _("deleted")}[self.kind]
        if not self.part:
            return verb
        return f"{verb} {self.changed_model._meta.verbose_name} “{Truncator(self.part).chars(80)}”"

    @property
    def described_values(self) -> list[tuple[str, str, str]]:
        return describe(self.changed_model, self.values)
