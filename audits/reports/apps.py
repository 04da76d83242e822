from django.apps import AppConfig


class ReportsConfig(AppConfig):
    name = "audits.reports"
    label = "binder"  # released tables, migrations and history carry this name
