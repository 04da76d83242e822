import json

from django.core.management import BaseCommand


class Command(BaseCommand):
    """The base of the product's commands. `ems` has prepared the database by the time one runs."""

    requires_system_checks = []  # they load every view, which takes longer than most commands

    def print_json(self, data: object) -> None:
        self.stdout.write(json.dumps(data, ensure_ascii=False, indent=1))
