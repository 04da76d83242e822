import hashlib

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import User


class Token(models.Model):
    """A personal API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens", editable=False)
    name = models.CharField(_("What it is for"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["id"]
        verbose_name = _("API token")

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()
