"""Plain SQL, where the ORM has no way."""

from typing import Any

from django.db import connection


def run(sql: str, *parameters: Any) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []
