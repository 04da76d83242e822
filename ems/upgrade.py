"""Bring the data folder, new or old, up to this version."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from audits.standards.outlines.install import install_outlines


def prepare() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("createcachetable", verbosity=0)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    install_outlines()
