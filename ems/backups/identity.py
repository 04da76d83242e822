"""A site's key, which tells its records, files and backups from those of any other site.

It is kept in the database, in the data folder (`site.key`), in the file store (`sites/KEY`) and in the names of the
backups. A database that was deleted and made anew has another key than the rest, so the loss is seen.
"""

import hashlib
import secrets
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Min
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import SiteKey
from audits.common import storage
from audits.common.models import Change
from ems.backups.archive import Manifest

MARKS = "sites"
PATTERN = "[0-9a-f]{12}"
DISAGREEMENT = _(
    "The database is not the one that this site’s files and backups belong to. "
    "It may have been deleted, emptied or replaced. No file or backup is cleared away until this is settled."
)


def new_key() -> str:
    return secrets.token_hex(6)


def first_key() -> str:
    """For a site that had no key. Its earlier backups hold only its secret, so the key starts with that one's hash."""
    return _prefix_for(settings.SECRET_KEY) + secrets.token_hex(3)


def is_of_site(manifest: Manifest, key: str) -> bool:
    """For a backup from before there were keys."""
    if manifest.secret:
        return key.startswith(_prefix_for(manifest.secret))
    return not settings.SECRET_IN_DATA_DIR and key.startswith(_prefix_for(settings.SECRET_KEY))


def _prefix_for(secret: str) -> str:
    return hashlib.sha256(f"site key {secret}".encode()).hexdigest()[:6]


def of_database() -> str:
    """Empty until `claiming.claim_storage` has given it one."""
    has_table = SiteKey._meta.db_table in connection.introspection.table_names()
    return SiteKey.current() if has_table else ""


def of_data_folder() -> str:
    try:
        return _key_file().read_text().strip()
    except FileNotFoundError:
        return ""


def of_file_store() -> set[str]:
    """The keys of all sites that keep files there."""
    try:
        _folders, names = storage.vault.listdir(MARKS)
    except FileNotFoundError:
        return set()
    return {name for name in names if not name.endswith(".part")}


def agrees() -> bool:
    """Whether the data folder and the file store belong to this database."""
    own, marks = SiteKey.current(), of_file_store()
    if not own:
        return not marks and not of_data_folder()
    return own in marks and data_folder_agrees()


def data_folder_agrees() -> bool:
    """The part of `agrees` that needs no call to a bucket."""
    return of_data_folder() in ("", SiteKey.current())


def others_in_file_store() -> set[str]:
    return of_file_store() - {SiteKey.current()}


def give_database(key: str) -> None:
    SiteKey.objects.update_or_create(pk=1, defaults={"key": key})


def give_data_folder(key: str) -> None:
    with storage.written_whole(_key_file()) as file:
        file.write(key.encode())


def mark_file_store(key: str) -> None:
    storage.vault.save(f"{MARKS}/{key}", ContentFile(b"An ems site keeps its files here.\n"))


def unmark_file_store(key: str) -> None:
    storage.vault.delete(f"{MARKS}/{key}")


def records_began() -> datetime:
    """When the database was made, or its first record if that was restored from elsewhere."""
    made_at = MigrationRecorder.Migration.objects.aggregate(first=Min("applied"))["first"]
    return min(made_at, Change.objects.aggregate(first=Min("at", default=made_at))["first"])


def _key_file() -> Path:
    return settings.DATA_DIR / "site.key"
