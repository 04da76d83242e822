from django.db import models


class IndexVersion(models.Model):
    """Which version of the tokeniser filled a search table."""

    table = models.CharField(max_length=100, unique=True)
    version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.table} {self.version}"
