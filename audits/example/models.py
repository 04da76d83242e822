from django.db import models
from django.utils.translation import gettext as _

from audits.common.errors import Refusal

FIRM_NAME = ("示例金属制品厂", "Example Metalworks")


class ExampleRows(models.Model):
    """The rows of one table that the example company made: those with keys above `after`, up to `last`."""

    model = models.CharField(max_length=100)
    after = models.BigIntegerField()
    last = models.BigIntegerField()

    def __str__(self) -> str:
        return self.model


def example_exists() -> bool:
    return ExampleRows.objects.exists()


def check_no_example() -> None:
    if example_exists():
        raise Refusal(_("The example company is already here. Remove it first."))
