from django.db import models


class ExampleRows(models.Model):
    """The rows of one table that the example company made: those with keys above `after`, up to `last`."""

    model = models.CharField(max_length=100)
    after = models.BigIntegerField()
    last = models.BigIntegerField()

    def __str__(self) -> str:
        return self.model
