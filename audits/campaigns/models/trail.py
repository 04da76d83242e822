from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.campaigns.models.findings import Finding


class TrailEntry(models.Model):
    """Something that was said or decided about a finding. It is never changed, and keeps the names of its day."""

    class Kind(models.TextChoices):
        DISPUTED = "disputed", _("The department’s objection")
        UPHELD = "upheld", _("The auditor’s reply")
        MOVED = "moved", _("Moved to another department")
        CONFIRMED = "confirmed", _("Confirmed")
        SENT_BACK = "sent_back", _("Not effective, sent back")
        CLOSED = "closed", pgettext_lazy("finding", "Checked and closed")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    finding = models.ForeignKey(Finding, models.CASCADE, related_name="trail")
    kind = models.CharField(max_length=10, choices=Kind)
    day = models.DateField(default=timezone.localdate)
    person = models.CharField(max_length=100)
    department = models.CharField(max_length=100, blank=True)  # for which the person objected or confirmed
    text = models.TextField(blank=True)
    method = models.CharField(max_length=5, choices=Finding.Method, blank=True)
    actions = models.TextField(blank=True)  # those that were sent back, one a line

    class Meta:
        ordering = ["id"]
        verbose_name = _("Finding")

    def __str__(self) -> str:
        return f"{self.day} {self.get_kind_display()}"

    @property
    def is_verification(self) -> bool:
        return self.kind in (self.Kind.SENT_BACK, self.Kind.CLOSED)
