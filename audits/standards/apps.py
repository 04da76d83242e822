from django.apps import AppConfig


class StandardsConfig(AppConfig):
    name = "audits.standards"

    def ready(self) -> None:
        from audits.standards import mirror  # noqa: F401  (connects the signals)
