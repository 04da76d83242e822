"""The state of a database's tables, and changing it all at once or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from audits.common.sql import run

MigrationNames = list[tuple[str, str]]  # app label and name


class Schema:
    def __init__(self) -> None:
        self.executor = MigrationExecutor(connections["default"], _run_pending_checks)
        self.loader = self.executor.loader
        self.applied: MigrationNames = [
            name for name in self.loader.applied_migrations if name in self.loader.graph.nodes
        ]

    @property
    def is_newer(self) -> bool:
        """Whether a later version of ems has migrated it."""
        squashed = {name for migration in self.loader.replacements.values() for name in migration.replaces}
        return bool(set(self.loader.applied_migrations) - set(self.applied) - squashed)

    @property
    def is_behind(self) -> bool:
        return bool(self.executor.migration_plan(self.loader.graph.leaf_nodes()))

    @property
    def latest(self) -> MigrationNames:
        """The applied migrations that no other applied one builds on."""
        nodes = self.loader.graph.node_map
        return [name for name in self.applied if not any(child.key in self.applied for child in nodes[name].children)]

    def registry(self) -> Apps:
        """The models as these tables have them."""
        return self.loader.project_state(self.applied).apps if self.is_behind else apps

    def migrate(self, targets: MigrationNames | None = None) -> None:
        # SQLite changes a table by making it anew, which needs foreign keys off and forgets how far its keys had got.
        with connection.constraint_checks_disabled(), transaction.atomic():
            reached = last_keys()
            self.executor.migrate(targets or self.loader.graph.leaf_nodes())
            call_command("createcachetable", verbosity=0)
            keep_keys_past(reached)


def _run_pending_checks(event: str, *details: object) -> None:
    """PostgreSQL cannot alter a table while checks of an earlier migration's rows are pending."""
    if event == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def _sequences() -> dict[str, str]:
    return dict(
        run(
            "SELECT refobjid::regclass::text, objid::regclass::text FROM pg_depend JOIN pg_class ON oid = objid"
            " WHERE relkind = 'S' AND deptype = 'i' AND pg_table_is_visible(oid)"
        )
    )


def last_keys() -> dict[str, int]:
    """The last key given out in each table. History names deleted records by key, so none is ever given twice."""
    if connection.vendor == "postgresql":
        used = "SELECT last_value - (NOT is_called)::int FROM {}"
        return {table: run(used.format(sequence))[0][0] for table, sequence in _sequences().items()}
    has_tables = run("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")
    return dict(run("SELECT name, seq FROM sqlite_sequence")) if has_tables else {}


def keep_keys_past(reached: dict[str, int]) -> None:
    present, tables = last_keys(), connection.introspection.table_names()
    for table, last in reached.items():
        if table not in tables or last <= present.get(table, 0):
            continue
        if connection.vendor == "postgresql":
            run("SELECT setval(%s, %s)", _sequences()[table], last)
        else:
            run("DELETE FROM sqlite_sequence WHERE name = %s", table)
            run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last)


@contextmanager
def using(database: BaseDatabaseWrapper) -> Iterator[BaseDatabaseWrapper]:
    """Make this the default database, in this thread: migrations and search know no other."""
    usual, connections["default"] = connections["default"], database
    try:
        yield database
    finally:
        connections["default"] = usual


@contextmanager
def sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    database = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})["default"]
    try:
        yield database
    finally:
        database.close()
