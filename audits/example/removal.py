"""Removing the example company whole, and none of the site's own records."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import CASCADE, SET_NULL, ForeignKey
from django.utils.translation import gettext as _

from audits.accounts.models import Department, Organisation, User
from audits.actions.models import Action
from audits.campaigns.models import PlannedMonth
from audits.common import storage
from audits.common.language import list_of
from audits.common.models import Change
from audits.documents import mirror as sections
from audits.documents.models import Citation, Section
from audits.evidence.models import Evidence
from audits.example.firm import NAME
from audits.example.models import ExampleRows
from audits.registers.models import Aspect, ScoringRule
from audits.reports.models import Filing, Issue
from audits.reports.registry import forms
from audits.standards import mirror as clauses
from audits.standards.models import Clause

Rows = dict[Any, set[int]]  # keys by model
# What people add while trying the example goes with it, if it hangs on an example record by one of these fields.
PART_OF = {"audit", "item", "finding"}
# These have no life apart from the record that lists them.
OWNED = (Evidence, Action)
MIRRORS = [(clauses.INDEX, Clause), (sections.INDEX, Section)]


@transaction.atomic
def remove() -> list[Any]:
    """Return the example's people and departments that stay, because the site's own records cite them."""
    doomed: Rows = defaultdict(set)
    for rows in ExampleRows.objects.all():
        model = apps.get_model(rows.model)
        doomed[model] = set(
            model._base_manager.filter(pk__gt=rows.after, pk__lte=rows.last).values_list("pk", flat=True)
        )
    doomed.pop(Organisation, None)
    Organisation.objects.filter(name__in=NAME).update(name="")
    if Aspect.objects.count() > len(doomed[Aspect]):  # the firm has scored aspects of its own by the example's rule
        doomed.pop(ScoringRule, None)
    made = {model: set(keys) for model, keys in doomed.items()}
    while _add_dependants(doomed):
        pass
    while _spare_cited(doomed):
        pass
    _delete(doomed)
    ExampleRows.objects.all().delete()
    return [each for model in (Department, User) for each in model.objects.filter(pk__in=made.get(model, ()))]


def _links() -> Iterator[tuple[Any, ForeignKey]]:
    for model in apps.get_models(include_auto_created=True):
        yield from ((model, field) for field in model._meta.concrete_fields if isinstance(field, ForeignKey))


def _batches(keys: set) -> Iterator[list]:
    remaining = iter(keys)
    while batch := list(islice(remaining, 10_000)):
        yield batch


def _values(model: Any, field: str, keys: set, *wanted: str) -> Iterator[tuple]:
    for batch in _batches(keys):
        yield from model._base_manager.filter(**{f"{field}__in": batch}).order_by().values_list(*wanted)


def _is_part(field: ForeignKey) -> bool:
    """Whether a row lives and dies with the one this field points at."""
    if field.model._meta.auto_created:
        return field.related_model is field.model._meta.auto_created
    if field.model is PlannedMonth:  # a year has one programme, so the firm may have made the example's its own
        return field.name == "department"
    return field.remote_field.on_delete is CASCADE or field.name in PART_OF


def _naming(owner: Any, keys: set[int]) -> Iterator[tuple[Any, set[int]]]:
    """The rows that point at these by a name and a number, not by a foreign key."""
    label, papers = owner._meta.label_lower, {form.key for form in forms().values() if form.model is owner}
    for model, name, number, names in [
        (Change, "model", "record_id", {label}),
        (Citation, "holder_model", "holder_id", {label}),
        (Issue, "key", "record_id", papers),
        (Filing, "key", "record_id", papers),
    ]:
        yield model, {pk for pk, record in _values(model, name, names, "pk", number) if record in keys}


def _add_dependants(doomed: Rows) -> bool:
    count = sum(map(len, doomed.values()))
    for model, field in _links():
        if _is_part(field):
            doomed[model] |= {pk for (pk,) in _values(model, field.name, doomed[field.related_model], "pk")}
        elif field.related_model in OWNED and model._meta.auto_created:
            doomed[field.related_model] |= {pk for (pk,) in _values(model, "pk", doomed[model], field.name)}
    for owner, keys in list(doomed.items()):
        for model, about in _naming(owner, keys):
            doomed[model] |= about
    return sum(map(len, doomed.values())) > count


def _spare_cited(doomed: Rows) -> bool:
    """Whatever a surviving row points at survives too, with its parts."""
    count = sum(map(len, doomed.values()))
    for model, field in _links():
        target = field.related_model
        pairs = list(_values(model, field.name, doomed[target], "pk", field.name))
        if field.remote_field.on_delete is not SET_NULL:
            spared = {cited for pk, cited in pairs if pk not in doomed[model]}
            doomed[target] -= spared
            _spare_parts(target, spared, doomed)
    return sum(map(len, doomed.values())) < count


def _spare_parts(owner: Any, keys: set[int], doomed: Rows) -> None:
    if not keys:
        return
    for model, about in _naming(owner, keys):
        doomed[model] -= about
    for model, field in _links():
        if field.related_model is owner and _is_part(field) and model is not PlannedMonth:
            parts = {pk for (pk,) in _values(model, field.name, keys, "pk")} & doomed[model]
            doomed[model] -= parts
            _spare_parts(model, parts, doomed)


def _delete(doomed: Rows) -> None:
    for field in storage.file_fields():
        for name in {name for (name,) in _values(field.model, "pk", doomed[field.model], field.name) if name}:
            storage.release(name)
    for model, field in _links():
        for batch in _batches(doomed[field.related_model]) if field.remote_field.on_delete is SET_NULL else ():
            model._base_manager.filter(**{f"{field.name}__in": batch}).update(**{field.name: None})
    for model, keys in doomed.items():
        for batch in _batches(keys):
            # Past Django's PROTECT, which would stop at rows that are going too. The database checks at commit.
            model._base_manager.filter(pk__in=batch)._raw_delete("default")
    for index, model in MIRRORS:
        index.remove(doomed[model])


def outcome(kept: list[Any]) -> str:
    if kept:
        return _("The example company is gone, except what your own records cite: %(kept)s.") % {"kept": list_of(kept)}
    return _("The example company is gone.")
