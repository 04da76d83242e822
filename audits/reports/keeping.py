"""The forms of an approved or finished record keep the names and wording of that day.

A report is issued as files. The record's other forms keep their data instead, since some go on showing later progress.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import translation

from audits.common import storage
from audits.reports import kept_values
from audits.reports.copies import Copy
from audits.reports.models import KeptCopy

M = TypeVar("M", bound=Model)


def make_kept_copies(owner: Model, copies: Iterable[Copy]) -> list[KeptCopy]:
    """The copies as they read now, in every language. Saves no row.

    A form can have two owners, such as a finding and its audit. The second takes over what the first has kept.
    """
    kept = []
    of_others = KeptCopy.objects.exclude(owner_model=owner._meta.label_lower, owner_id=owner.pk)
    for copy in copies:
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                data = copy.live_data()
                row = KeptCopy(owner_model=owner._meta.label_lower, owner_id=owner.pk, **copy.place_when_kept)
                row.data = kept_values.to_json(data)
                earlier = of_others.filter(**copy.place_when_kept).last()
            row.names = kept_values.names_in([data[key] for key in copy.form.progress_keys])
            row.logo = data["logo"].name if data["logo"] else ""
            if earlier:
                row.data, row.names, row.logo = earlier.data, row.names | earlier.names, earlier.logo.name
            kept.append(row)
    return kept


def store_kept_copies(owner: Model, kept: Sequence[KeptCopy]) -> None:
    kept_with(owner).delete()
    KeptCopy.objects.bulk_create(kept, batch_size=100)


@transaction.atomic
def keep_name(copy: Copy, record: Model) -> None:
    """If the copy is kept, its progress shows this record by its present name, unless it has an earlier one there."""
    for row in KeptCopy.objects.select_for_update().filter(key=copy.form.key, record_id=copy.record.pk):
        row.names = kept_values.names_in(record) | row.names
        row.save(update_fields=["names"])


def discard_kept_copies(owner: Model) -> None:
    for logo in set(kept_with(owner).values_list("logo", flat=True)):
        storage.release(logo)
    kept_with(owner).delete()


def kept_with(owner: Model) -> QuerySet[KeptCopy]:
    return KeptCopy.objects.filter(owner_model=owner._meta.label_lower, owner_id=owner.pk)


def without_kept_copies(owners: QuerySet[M]) -> QuerySet[M]:
    return owners.exclude(pk__in=KeptCopy.objects.filter(owner_model=owners.model._meta.label_lower).values("owner_id"))
