"""Restoring. All that can fail is done beside the site, which then changes in one step."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.db import DatabaseError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal
from audits.common.sql import run
from audits.jobs import queue
from audits.search.upkeep import rebuild_search
from ems.backups import archive, records, shelf
from ems.backups.archive import Archive
from ems.backups.schema import Schema, sqlite_file, using
from ems.datafolder import exclusive

SET_ASIDE = "set-aside-"


def restore(path: Path) -> tuple[archive.Manifest, Path | None]:
    """Return the backup's manifest, and where the site that it replaced is kept."""
    with exclusive(settings.DATA_DIR), archive.opened(path) as backup, archive.scratch_file() as staged:
        backup.check()
        storage.vault.check()
        _check_stopped()
        _stage(backup, staged)
        kept, readable = _keep_present_site()
        with _files_added(backup), _secret_replaced(backup.manifest.secret):
            if connection.vendor == "sqlite":
                _replace_sqlite(staged, None if readable else kept)
            else:
                _replace_postgres(staged, None if readable else kept)
    shelf.thin_out(shelf.Occasion.RESTORE)
    return backup.manifest, kept


def _check_stopped() -> None:
    """A request or job under way would write its old keys into the restored records."""
    if _others_connected():
        raise Refusal(_("The server is running on these records. Stop it, then restore."))


def _others_connected() -> bool:
    if connection.vendor == "postgresql":
        here = "datname = current_database() AND application_name = 'ems' AND pid <> pg_backend_pid()"
        run("SELECT pg_stat_clear_snapshot()")
        return bool(run(f"SELECT 1 FROM pg_stat_activity WHERE {here}"))
    connection.close()
    try:
        run("PRAGMA busy_timeout = 1000")
        run("PRAGMA locking_mode = EXCLUSIVE")  # which any other open connection prevents
        run("BEGIN EXCLUSIVE")
    except DatabaseError as error:  # a damaged database is the usual reason to restore
        return isinstance(error, OperationalError) and "locked" in str(error)
    finally:
        connection.close()
    return False


def _stage(backup: Archive, staged: Path) -> None:
    backup.unpack_records(staged)
    for_sqlite = connection.vendor == "sqlite"
    with sqlite_file(staged) as database, using(database):
        if (schema := Schema()).is_newer:
            raise archive.too_new(backup.manifest.version)
        schema.migrate()
        with transaction.atomic():
            queue.cancel_all()
            if for_sqlite:
                rebuild_search()


def _keep_present_site() -> tuple[Path | None, bool]:
    """As a backup. If it is damaged or from a newer version, name a folder to set it aside in as it is."""
    with suppress(DatabaseError):
        if not (schema := Schema()).is_newer:
            return shelf.add(shelf.Occasion.RESTORE)[0] if schema.applied else None, True
    return settings.DATA_DIR / f"{SET_ASIDE}{timezone.localtime():{shelf.STAMP}}", False


@contextmanager
def _files_added(backup: Archive) -> Iterator[None]:
    """Beside the site's own, which the sweep releases later. They go again if the restore fails."""
    altered = backup.manifest.altered
    wanted = [
        name
        for name in backup.names()
        if not storage.vault.exists(name) or (name not in altered and storage.fault(name))
    ]
    if isinstance(storage.vault, storage.DurableStorage):
        archive.need_room(settings.DATA_DIR / "files", sum(map(backup.size, wanted)))
    with ExitStack() as undo:
        for name in wanted:
            if not storage.vault.exists(name):
                undo.callback(storage.vault.delete, name)
            with backup.open(name) as file:
                storage.vault.save(name, File(file))
        yield
        undo.pop_all()


@contextmanager
def _secret_replaced(secret: str) -> Iterator[None]:
    with ExitStack() as pending:
        if secret:
            file = pending.enter_context(storage.written_whole(settings.DATA_DIR / "secret.key"))
            file.write(secret.encode())
            file.flush()
        yield


def _replace_sqlite(staged: Path, aside: Path | None) -> None:
    _check_stopped()
    live = Path(connection.settings_dict["NAME"])
    journals = list(live.parent.glob(f"{live.name}-*"))
    if aside:
        aside.mkdir(mode=0o700)
        for file in [live, *journals]:
            shutil.copy(file, aside)
    for journal in journals:
        journal.unlink()
    staged.replace(live)


def _replace_postgres(staged: Path, aside: Path | None) -> None:
    prefixes = {config.label for config in apps.get_app_configs()} | {"django", *records.NOT_KEPT}
    with sqlite_file(staged) as source, transaction.atomic():
        _check_stopped()
        if aside:
            run(f'CREATE SCHEMA "{aside.name}"')
        for table in connection.introspection.table_names():
            if aside:
                run(f'ALTER TABLE "{table}" SET SCHEMA "{aside.name}"')
            elif table.partition("_")[0] in prefixes:
                run(f'DROP TABLE "{table}" CASCADE')
        Schema().migrate()
        records.copy_rows(source, apps)
        rebuild_search()
        run("ANALYZE")
        if aside:
            aside.mkdir(mode=0o700)
            (aside / "where.txt").write_text(f'The tables are in the PostgreSQL schema "{aside.name}".\n')
