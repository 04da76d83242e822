"""Bring the site, new or old, up to this version."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from audits.common.errors import Refusal
from audits.common.sql import run
from audits.common.storage import vault
from audits.search.upkeep import rebuild_outdated_search
from audits.standards.outlines.install import install_outlines
from ems.backups.schema import Schema
from ems.datafolder import exclusive

UPGRADE_LOCK = 14001


def prepare() -> None:
    vault.check()
    with exclusive(settings.DATA_DIR), _alone_among_machines():
        schema = Schema()
        if schema.is_newer:
            raise Refusal(_("A newer ems has upgraded these records. Install it, or restore a backup made before."))
        if schema.is_behind:
            _upgrade(schema)
        rebuild_outdated_search()
        install_outlines()


@contextmanager
def _alone_among_machines() -> Iterator[None]:
    shared = connection.vendor == "postgresql"
    if shared:
        run("SELECT pg_advisory_lock(%s)", UPGRADE_LOCK)
    yield  # after an error the command ends, and its lock with it
    if shared:
        run("SELECT pg_advisory_unlock(%s)", UPGRADE_LOCK)


def _upgrade(schema: Schema) -> None:
    from ems.backups import shelf

    if schema.applied:
        shelf.add(shelf.Occasion.UPGRADE)
        shelf.thin_out(shelf.Occasion.UPGRADE)
    try:
        schema.migrate()
    except Exception as error:
        message = _("The upgrade failed and changed nothing, so the earlier version still works. The cause: %(cause)s")
        raise Refusal(message % {"cause": f"{type(error).__name__}: {error}"}) from error
