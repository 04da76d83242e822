"""A site's records as one SQLite file, whichever database they come from or go to."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from django.apps.registry import Apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import CharField, Field, Max, Model
from django.db.models.functions import Length

from audits.common import storage
from audits.common.rooms import modules_named
from audits.common.sql import run
from ems.backups.schema import Schema, keep_keys_past, last_keys, sqlite_file, using

BATCH = 200
# Sessions and reset links would let whoever reads a backup into the running site.
NOT_KEPT = ["django_session", settings.CACHES["default"]["LOCATION"]]


def snapshot(path: Path) -> None:
    """The records as they are at one moment. Nobody has to wait for it."""
    live = connections["default"]
    if live.vendor == "sqlite":
        run("VACUUM INTO %s", str(path))
    else:
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            schema = Schema()
            with sqlite_file(path) as copy, using(copy):
                Schema().migrate(schema.latest if schema.is_behind else None)
                with transaction.atomic():
                    copy_rows(live, schema.registry())
    with sqlite_file(path) as copy, using(copy):
        run("PRAGMA secure_delete = ON")
        for table in set(NOT_KEPT) & set(copy.introspection.table_names()):
            run(f"DELETE FROM {table}")
        if not Schema().is_behind:
            for mirror in modules_named("mirror"):  # a restore rebuilds them, and they hardly compress
                mirror.INDEX.drop()
                mirror.INDEX.create()


def cited_files(registry: Apps) -> Iterator[str]:
    """Each name once."""
    lists = [
        each.model._base_manager.filter(**{f"{each.name}__gt": ""}).order_by().values_list(each.name, flat=True)
        for each in storage.file_fields(registry)
    ]
    if lists:
        first, *others = lists
        yield from first.distinct().union(*others).iterator()


def size() -> int:
    """Of the database, in bytes."""
    if connection.vendor == "sqlite":
        return run("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]
    return run("SELECT pg_database_size(current_database())")[0][0]


def copy_rows(source: BaseDatabaseWrapper, registry: Apps) -> None:
    """Make the default database hold what the source does. Both have the tables of the registry's models."""
    models = [
        model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]
    for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
        run(statement)  # migrations may have put rows there
    for model in models:
        _copy_table(model, source)
    with using(source):
        reached = last_keys()
    keep_keys_past(reached)


def _copy_table(model: type[Model], source: BaseDatabaseWrapper) -> None:
    target = connections["default"]
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    table = target.ops.quote_name(model._meta.db_table)
    columns = [target.ops.quote_name(str(field.column)) for field in fields]
    if target.vendor == "postgresql":
        _widen(model, fields, source)
    query = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields)).query
    rows = query.get_compiler(connection=source).results_iter(chunked_fetch=True, chunk_size=BATCH)
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(fields))})"
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            prepared = [
                [field.get_db_prep_save(_without_nul(value), target) for field, value in zip(fields, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(insert, prepared)


def _widen(model: type[Model], fields: list[Field], source: BaseDatabaseWrapper) -> None:
    """SQLite lets a text be longer than its column. PostgreSQL does not, and none may be cut or left behind."""
    limits = {field: field.max_length for field in fields if isinstance(field, CharField) and field.max_length}
    with using(source):
        longest = model._base_manager.aggregate(**{f"_{f.name}": Max(Length(f.name), default=0) for f in limits})
    for field, limit in limits.items():
        if (length := longest[f"_{field.name}"]) > limit:
            run(f'ALTER TABLE "{model._meta.db_table}" ALTER "{field.column}" TYPE varchar({length})')


def _without_nul(value: object) -> object:
    """The one character that PostgreSQL cannot hold."""
    if isinstance(value, str):
        return value.replace("\0", "")
    if isinstance(value, list):
        return list(map(_without_nul, value))
    if isinstance(value, dict):
        return {_without_nul(key): _without_nul(member) for key, member in value.items()}
    return value
