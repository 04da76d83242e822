from django.db import models
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from audits.accounts.models import User


class UploadQuerySet(QuerySet["Upload"]):
    def visible_to(self, user: User) -> "UploadQuerySet":
        return self.filter(by=user)


class Upload(models.Model):
    """A spreadsheet and what a person has settled about it, until they import or discard it."""

    importer = models.CharField(max_length=100)  # its key in a room's importers.py
    target = models.BigIntegerField(null=True)
    by = models.ForeignKey(User, models.CASCADE, related_name="+")
    file = models.FileField()
    filename = models.CharField(max_length=255)
    layouts = models.JSONField(default=dict)  # sheet: [header row, [[column, field], …]], null where proposed
    answers = models.JSONField(default=dict)  # by the key of a question, an option or a row left out
    touched_at = models.DateTimeField(default=timezone.now)

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return self.filename

    def get_absolute_url(self) -> str:
        return reverse("imports:preview", args=[self.pk])
