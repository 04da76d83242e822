"""The forms of an approved record keep the names and wording of that day.

A report is issued as files. The record's other forms keep their data instead, since some go on showing later progress.
"""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db.models import Model, QuerySet
from django.utils import translation

from audits.common import storage
from audits.reports import kept_values
from audits.reports.copies import Copy
from audits.reports.models import KeptCopy


def make_kept_copies(owner: Model, copies: Iterable[Copy]) -> list[KeptCopy]:
    """The copies as they read now, in every language. Saves no row."""
    kept = []
    for copy in copies:
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                data = copy.live_data()
                row = KeptCopy(owner_model=owner._meta.label_lower, owner_id=owner.pk, **copy.place_when_kept)
                row.data = kept_values.to_json(data)
            row.names = kept_values.names_in([data[key] for key in copy.form.progress_keys])
            row.logo = data["logo"].name if data["logo"] else ""
            kept.append(row)
    return kept


def store_kept_copies(owner: Model, kept: Sequence[KeptCopy]) -> None:
    kept_with(owner).delete()
    KeptCopy.objects.bulk_create(kept, batch_size=100)


def discard_kept_copies(owner: Model) -> None:
    for logo in set(kept_with(owner).values_list("logo", flat=True)):
        storage.release(logo)
    kept_with(owner).delete()


def kept_with(owner: Model) -> QuerySet[KeptCopy]:
    return KeptCopy.objects.filter(owner_model=owner._meta.label_lower, owner_id=owner.pk)
