"""Restoring. All that can fail is done beside the site, which then changes in one step."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.db import DatabaseError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import storage
from audits.common.errors import Refusal
from audits.common.models import Change
from audits.common.sql import run
from audits.jobs import queue
from audits.jobs.mail import letters
from audits.search.upkeep import rebuild_search
from ems.backups import access, archive, claiming, identity, records, shelf
from ems.backups.archive import BackupFile, Manifest
from ems.backups.disk import need_room, scratch_database
from ems.backups.schema import Schema, sqlite_file, using
from ems.datafolder import exclusive

SET_ASIDE = "set-aside-"


@dataclass
class RestoreResult:
    manifest: Manifest
    kept: Path | None  # where the site that it replaced is
    skipped: list[str]  # files that are damaged both in the backup and on the site
    access_kept: list[str] | None  # see `access.carry_over`


def restore(path: Path, skip_damaged_files: bool = False) -> RestoreResult:
    with exclusive(settings.DATA_DIR), archive.opened(path) as backup, scratch_database() as staged:
        storage.vault.check()
        unusable, skipped = _check(backup, skip_damaged_files)
        _check_stopped()
        _unpack(backup, staged)
        kept, readable = _keep_present_site()
        with sqlite_file(staged) as database, using(database):
            key_in_backup = identity.of_database()
        key = _key_after_restore(backup.manifest, key_in_backup, readable, kept)
        access_kept = _prepare_records(staged, key)
        # In this order, so that no failure takes the files away again once the records cite them.
        with _secret_replaced(backup.manifest.secret), _files_added(backup, unusable):
            if connection.vendor == "sqlite":
                _replace_sqlite(staged, None if readable else kept)
            else:
                _replace_postgres(staged, None if readable else kept)
        claiming.accept_records()
        shelf.thin_out(shelf.Occasion.RESTORE)
    return RestoreResult(backup.manifest, kept, skipped, access_kept)


def _check(backup: BackupFile, skip_damaged_files: bool) -> tuple[list[str], list[str]]:
    """Return the backup's damaged files, and those of them that the site has no sound copy of either."""
    backup.check_records()
    damaged = backup.damaged_files()
    lost = [name for name in damaged if storage.fault(name)]
    if not skip_damaged_files:
        # One bad file in the pool must not spoil every daily backup. A damaged ZIP is not to be trusted at all.
        backup.refuse_for(lost if backup.pool else damaged)
    return damaged, lost


def _key_after_restore(manifest: Manifest, key_in_backup: str, readable: bool, kept: Path | None) -> str:
    """The key stays with the data folder. A copy that took the backup's key would clear away the original's files."""
    present = identity.of_data_folder()
    candidate = present or identity.first_key()
    is_own_backup = key_in_backup == candidate if key_in_backup else identity.is_of_site(manifest, candidate)
    if is_own_backup or (present and readable and identity.of_database() == present):
        return candidate
    # Another site takes the place of one that is lost. That one's mark stays, so its files and backups are kept.
    if not kept and not identity.of_file_store() and claiming.has_stored_files():
        identity.mark_file_store(candidate)
    return identity.new_key()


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


def _unpack(backup: BackupFile, staged: Path) -> None:
    """The backup's records, migrated to this version."""
    backup.unpack_records(staged)
    with sqlite_file(staged) as database, using(database):
        schema = Schema()
        if schema.is_newer:
            raise archive.too_new(backup.manifest.version)
        schema.migrate()


def _prepare_records(staged: Path, key: str) -> list[str] | None:
    for_sqlite = connection.vendor == "sqlite"
    with sqlite_file(staged) as database, using(database), transaction.atomic():
        identity.give_database(key)
        queue.cancel_all()
        letters.discard_unsent()
        if for_sqlite:
            rebuild_search()
        return access.carry_over()


def _keep_present_site() -> tuple[Path | None, bool]:
    """Back it up, and return where to and True.

    If it is damaged or from a newer version, return a folder to set it aside in, and False.
    """
    with suppress(DatabaseError):
        schema = Schema()
        if not schema.is_newer:
            return _back_up_present_site(schema), True
    return settings.DATA_DIR / f"{SET_ASIDE}{timezone.localtime():{shelf.STAMP}}", False


def _back_up_present_site(schema: Schema) -> Path | None:
    if not schema.applied or not (User.objects.exists() or Change.objects.exists()):
        return None  # it holds nothing
    path, _manifest = shelf.add(shelf.Occasion.RESTORE)
    if schema.is_behind:  # its users can be read only from a migrated copy
        with archive.opened(path) as present, scratch_database() as copy:
            _unpack(present, copy)
            with sqlite_file(copy) as database, using(database):
                access.note_everyone()
    else:
        access.note_everyone()
    return path


@contextmanager
def _files_added(backup: BackupFile, unusable: list[str]) -> Iterator[None]:
    """Beside the site's own, which the sweep releases later. They go again if the restore fails."""
    wanted = []
    for name in sorted(set(backup.names()) - set(unusable)):
        is_sound_in_backup = name not in backup.manifest.altered
        if not storage.vault.exists(name) or (is_sound_in_backup and storage.fault(name)):
            wanted.append(name)
    if isinstance(storage.vault, storage.DurableStorage):
        need_room(settings.DATA_DIR / "files", sum(map(backup.size, wanted)))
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
    possible = [live.with_name(f"{live.name}-{kind}") for kind in ("wal", "shm", "journal")]
    journals = [file for file in possible if file.exists()]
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
