from importlib import import_module

from django.apps import AppConfig


class BackupsConfig(AppConfig):
    name = "ems.backups"

    def ready(self) -> None:
        import_module("ems.backups.access")  # connects its signals
