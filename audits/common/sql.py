"""Plain SQL, where the ORM has no way or too slow a one."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def run(sql: str, *parameters: Any) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[str | int | None]]) -> None:
    """Insert plain values for the named fields, and defaults for the rest.

    `bulk_create` builds and converts an object for every cell, which was most of the time it took to create an audit.
    """
    given: list[Any] = [model._meta.get_field(name) for name in names]
    others: list[Any] = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]
    columns = [connection.ops.quote_name(field.column) for field in [*given, *others]]
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [[*row, *defaults] for row in rows])
