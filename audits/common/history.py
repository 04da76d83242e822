"""The ways to write a record. Each notes who, when, before and after, in the same transaction.

`by` is the user, or None for a command. `on` files the note under another record, of which this one is a part.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import models, transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError
from django.utils.translation import gettext as _

from audits.common.errors import Conflict, Refusal, StaleWrite
from audits.common.models import Change, Record

M = TypeVar("M", bound=models.Model)
R = TypeVar("R", bound=Record)


@transaction.atomic
def create(record: M, by: Any, /, *, on: models.Model | None = None, reason: str = "", **values: Any) -> M:
    """Save a new record with `values`, which may include many-to-many fields."""
    relations = _assign(record, values)
    record.save()
    for name, related in relations.items():
        getattr(record, name).add(*related)
    note(record, by, Change.Kind.CREATED, on=on, reason=reason)
    return record


@transaction.atomic
def update(
    record: M,
    by: Any,
    /,
    *,
    version: int | None = None,
    on: models.Model | None = None,
    reason: str = "",
    **values: Any,
) -> bool:
    """Write the `values` that differ from the stored ones; say if any did. `version` is the one the editor read."""
    changed = write(locked(record), by, version=version, on=on, reason=reason, **values)
    for name in _assign(record, changed):
        getattr(record, "_prefetched_objects_cache", {}).pop(name, None)  # it was set through another copy
    return bool(changed)


def write(
    stored: models.Model,
    by: Any,
    /,
    *,
    version: int | None = None,
    on: models.Model | None = None,
    reason: str = "",
    **values: Any,
) -> dict[str, Any]:
    """`update` for a record that the caller has read and holds. Returns what was written."""
    if not (changed := _news(stored, values)):
        return {}
    noted = _noted(stored, changed)
    if isinstance(stored, Record):
        if version not in (None, stored.version):
            raise StaleWrite(stored.version, [Conflict(*row) for row in describe(type(stored), noted)])
        changed["version"] = stored.version + 1
    relations = _assign(stored, changed)
    stored.save(update_fields=changed.keys() - relations.keys())
    for name, related in relations.items():
        getattr(stored, name).set(related)
    note(stored, by, Change.Kind.CHANGED, noted, on=on, reason=reason)
    return changed


@transaction.atomic
def update_many(changes: Mapping[R, dict[str, Any]], by: Any, /) -> None:
    """`write` for the plain columns of many records, in a few queries."""
    notes, fields, changed = [], {"version"}, []
    for stored, values in changes.items():
        if news := _news(stored, values):
            notes.append(_change(stored, by, Change.Kind.CHANGED, _noted(stored, news)))
            _assign(stored, news | {"version": stored.version + 1})
            fields.update(news)
            changed.append(stored)
    if changed:  # an upsert, as `bulk_update` builds an expression for each cell and is many times slower
        records = type(changed[0])._base_manager
        records.bulk_create(changed, update_conflicts=True, unique_fields=["pk"], update_fields=fields)
        Change.objects.bulk_create(notes)


def claim(record: Record, version: int | None) -> None:
    """For a change to a record's parts alone: refuse it if stale, and make other editors' copies stale."""
    stored = locked(record)
    if version not in (None, stored.version):
        raise StaleWrite(stored.version, [])
    stored.version = record.version = stored.version + 1
    stored.save(update_fields=["version"])


def save(record: M, by: Any, /, **values: Any) -> M:
    """Create the record if it is new, and update it otherwise."""
    (update if record.pk else create)(record, by, **values)
    return record


@transaction.atomic
def delete(record: models.Model, by: Any, /, *, on: models.Model | None = None, reason: str = "") -> None:
    fields = [field for field in record._meta.concrete_fields if field.editable and not field.primary_key]
    last = {field.name: [plain(getattr(record, field.name)), None] for field in fields}
    note(record, by, Change.Kind.DELETED, {name: pair for name, pair in last.items() if pair[0]}, on=on, reason=reason)
    try:
        record.delete()
    except (ProtectedError, RestrictedError) as error:
        kinds = sorted({str(citing._meta.verbose_name) for citing in error.args[1]})
        message = _("“%(record)s” cannot be deleted, because other records cite it: %(kinds)s.")
        raise Refusal(message % {"record": record, "kinds": ", ".join(kinds)}) from error


def locked(record: M) -> M:
    """The record as stored, held against other writers until the transaction ends."""
    return type(record)._base_manager.select_for_update().get(pk=record.pk)


def note(
    record: models.Model,
    by: Any,
    kind: str,
    values: dict[str, list] | None = None,
    *,
    on: models.Model | None = None,
    reason: str = "",
) -> None:
    _change(record, by, kind, values, on, reason).save()


def _change(
    record: models.Model, by: Any, kind: str, values: dict | None, on: models.Model | None = None, reason: str = ""
) -> Change:
    owner = on or record
    return Change(
        model=owner._meta.label_lower,
        record_id=owner.pk,
        kind=kind,
        by=by,
        part_model=record._meta.label_lower if on else "",
        part=str(record) if on else "",
        values=values or {},
        reason=reason,
    )


def changes_of(record: models.Model) -> QuerySet[Change]:
    return Change.objects.filter(model=record._meta.label_lower, record_id=record.pk).select_related("by")


def describe(model: type[models.Model], values: dict[str, list]) -> list[tuple[str, str, str]]:
    """Label, before and after for each field, in the reader's language."""
    fields: dict[str, Any] = {field.name: field for field in model._meta.get_fields()}
    return [
        (str(fields[name].verbose_name), _shown(fields[name], before), _shown(fields[name], after))
        for name, (before, after) in values.items()
        if name in fields
    ]


def plain(value: Any) -> Any:
    """A field's value as JSON. Related records become their names, which outlive them."""
    if value is None or isinstance(value, str | int | float | dict):
        return value
    if isinstance(value, models.Manager):
        return plain(value.all())
    if isinstance(value, list | tuple | set | QuerySet):
        return [plain(member) for member in value]
    return str(value)


def _shown(field: models.Field, value: Any) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, dict):
        return ", ".join(f"{key}: {member}" for key, member in value.items())
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(dict(field.flatchoices).get(value, value))


def _assign(record: models.Model, values: dict[str, Any]) -> dict[str, Any]:
    """Set the record's own columns, and return the many-to-many values."""
    relations = {name: value for name, value in values.items() if record._meta.get_field(name).many_to_many}
    for name in values.keys() - relations.keys():
        setattr(record, name, values[name])
    return relations


def _news(stored: models.Model, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if not _holds(stored, name, value)}


def _holds(stored: models.Model, name: str, value: Any) -> bool:
    field: Any = stored._meta.get_field(name)
    if field.many_to_many:
        return set(getattr(stored, name).all()) == set(value)
    return getattr(stored, field.attname) == (value.pk if isinstance(value, models.Model) else value)


def _noted(stored: models.Model, news: dict[str, Any]) -> dict[str, list]:
    """Before and after. Fields that are not editable are the product's bookkeeping, and mean nothing to a reader."""
    shown = (name for name in news if getattr(stored._meta.get_field(name), "editable", False))
    return {name: [plain(getattr(stored, name)), plain(news[name])] for name in shown}
