from django.apps import AppConfig


class GapsConfig(AppConfig):
    name = "audits.gaps"
    label = "comparison"  # released tables, migrations and history carry this name
