"""Building the example company, and taking it away again."""

from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from audits.common.errors import Refusal
from audits.example import campaigns, comparison, documents, editions, registers, reviews
from audits.example.firm import found_firm
from audits.example.models import ExampleRows
from audits.jobs.models import Job
from audits.text.vocabulary import segmenter

PARTS = [campaigns, documents, registers, comparison, editions, reviews]


def exists() -> bool:
    return ExampleRows.objects.exists()


def check_absent() -> None:
    if exists():
        raise Refusal(_("The example company is already here. Remove it first."))


def _is_record(model: Any) -> bool:
    return model.__module__.startswith("audits.") and model is not Job


def _last_keys() -> dict[str, int]:
    models: list[Any] = [model for model in apps.get_models(include_auto_created=True) if _is_record(model)]
    return {
        model._meta.label_lower: model._base_manager.aggregate(last=Max("pk", default=0))["last"] for model in models
    }


def build(scale: int = 1) -> None:
    """One transaction, so that the example's rows are one run of keys in each table."""
    segmenter()  # slow to load, so not while holding the database
    with transaction.atomic():
        _exclude_other_writers()
        check_absent()
        before = _last_keys()
        firm = found_firm()
        for part in PARTS:  # part by part, so that a copy's documents are not matched again by every later copy
            for copy in range(scale):
                firm.copy = copy
                part.build(firm)
        made = {model: last for model, last in _last_keys().items() if last > before[model]}
        ExampleRows.objects.bulk_create(
            ExampleRows(model=model, after=before[model], last=last) for model, last in made.items()
        )


def _exclude_other_writers() -> None:
    """SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        tables = ", ".join(apps.get_model(label)._meta.db_table for label in _last_keys())
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")
