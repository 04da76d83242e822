"""The backups in the backup folder, which other sites may share."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts import setup
from audits.common import configuration
from audits.common.errors import Refusal
from ems.backups import archive, identity, writing
from ems.backups.archive import Manifest
from ems.backups.disk import NoRoom

STAMP = "%Y%m%d-%H%M%S"
KEPT_BEFORE_CHANGES = 3


class Occasion(TextChoices):
    DAILY = "daily", _("Daily backup")
    MANUAL = "manual", _("Made by hand")
    UPGRADE = "before-upgrade", _("Before an upgrade")
    RESTORE = "before-restore", _("Before a restore")


# The number counts a site's backups, since the clock may be set back. Version 0.1 wrote neither key nor number.
NAME = re.compile(
    rf"ems-(?P<time>\d{{8}}-\d{{6}})(-(?P<key>{identity.PATTERN})-(?P<number>\d+))?"
    rf"-(?P<occasion>{'|'.join(Occasion.values)})\.zip"
)


@dataclass
class Backup:
    path: Path
    stamp: str
    key: str
    number: int
    occasion: Occasion

    @property
    def made_at(self) -> datetime:
        return datetime.strptime(self.stamp, STAMP)

    @cached_property
    def manifest(self) -> Manifest | None:
        return _manifest_of(self.path)

    @property
    def size(self) -> int:
        """With its files in the pool, as a download has it."""
        pooled = sum(self.manifest.sizes.values()) if self.manifest else 0
        return self.path.stat().st_size + pooled

    @property
    def is_complete(self) -> bool:
        return self.manifest is not None and not self.manifest.faults

    def belongs_to(self, key: str) -> bool:
        if self.key or not self.manifest:
            return bool(key) and self.key == key
        return identity.is_of_site(self.manifest, key)


def _manifest_of(path: Path) -> Manifest | None:
    """None if the file is damaged, or from a newer version."""
    try:
        with archive.opened(path) as opened:
            return opened.manifest
    except (Refusal, OSError):
        return None


def backups() -> list[Backup]:
    """Of every site. Each site's newest come first."""
    found = []
    for path in configuration.backup_folder().glob("*.zip"):
        if name := NAME.fullmatch(path.name):
            number, occasion = int(name["number"] or 0), Occasion(name["occasion"])
            found.append(Backup(path, name["time"], name["key"] or "", number, occasion))
    return sorted(found, key=lambda backup: (backup.number, backup.stamp), reverse=True)


def own_first(key: str) -> list[Backup]:
    """For a list on a page: this site's, then the others by time."""
    found = backups()
    others = [backup for backup in found if not backup.belongs_to(key)]
    own = [backup for backup in found if backup.belongs_to(key)]
    return own + sorted(others, key=lambda backup: backup.stamp, reverse=True)


def own_backups(occasion: Occasion) -> list[Backup]:
    """Those that this site may delete by itself, newest first."""
    alike = [backup for backup in backups() if backup.occasion is occasion]
    if key := identity.of_database():
        return [backup for backup in alike if backup.belongs_to(key)] if identity.agrees() else []
    # The site is about to get its first key. What is older than its database is of a lost one.
    key, began = identity.first_key(), identity.records_began()
    return [backup for backup in alike if backup.belongs_to(key) and backup.manifest and backup.manifest.time > began]


def check_worth_backing_up() -> None:
    """An empty database that stands in for a lost one must not pass for a backup, nor overwrite one."""
    if setup.is_needed() and not identity.agrees():
        raise Refusal(identity.DISAGREEMENT)


def add(occasion: Occasion, progress: writing.Progress = writing.no_progress) -> tuple[Path, Manifest]:
    """What a person asks for is whole, to be carried away. So is what a version without keys must restore."""
    folder, key = configuration.backup_folder(), identity.of_database()
    parts = ["ems", f"{timezone.localtime():{STAMP}}"]
    if key:
        last_number = max((backup.number for backup in backups() if backup.key == key), default=0)
        parts += [key, str(last_number + 1)]
    path = folder / f"{'-'.join(parts)}-{occasion}.zip"
    while True:
        try:
            if occasion is Occasion.MANUAL or not key:
                return path, writing.write_whole(path, progress)
            return path, writing.write_pooled(path, _pool_of(key), progress)
        except NoRoom as shortage:
            # Not for a restore: the backup that it restores, or the one to try next, may be among the oldest.
            may_delete = occasion in (Occasion.DAILY, Occasion.UPGRADE)
            if not (may_delete and _make_room(shortage)):
                raise


def _make_room(shortage: NoRoom) -> bool:
    """Delete the oldest daily backups, if that gives enough room. The newest complete one always stays."""
    folder = configuration.backup_folder()
    if not folder.exists() or folder.stat().st_dev != shortage.folder.stat().st_dev:
        return False
    doomed, freed = [], 0
    for backup in reversed(_spare(own_backups(Occasion.DAILY), keep=1)):
        doomed.append(backup)
        freed += backup.path.stat().st_size
        if freed >= shortage.lacking:
            for each in doomed:
                each.path.unlink()
            return True
    return False


def thin_out(occasion: Occasion) -> None:
    keep = settings.DAILY_BACKUPS if occasion is Occasion.DAILY else KEPT_BEFORE_CHANGES
    for backup in _spare(own_backups(occasion), max(keep, 1)):
        with suppress(PermissionError):  # Windows cannot delete it while it is being downloaded. It goes next time.
            backup.path.unlink(missing_ok=True)
    key = identity.of_database()
    if key and identity.agrees():
        _clear_pool(key)


def _spare(newest_first: list[Backup], keep: int) -> list[Backup]:
    """All but the newest few, and the last one that has every file."""
    last_complete = next((backup for backup in newest_first if backup.is_complete), None)
    return [backup for backup in newest_first[keep:] if backup is not last_complete]


def delete(backup: Backup) -> None:
    """This site's pool is cleared after its next daily backup. Nothing would clear that of a site which is gone."""
    backup.path.unlink(missing_ok=True)
    if backup.key and backup.key != identity.of_database():
        _clear_pool(backup.key)


def _pool_of(key: str) -> Path:
    return configuration.backup_folder() / f"files-{key}"


def _clear_pool(key: str) -> None:
    """Delete the files that no backup lists any more."""
    pool = _pool_of(key)
    pooled = list(pool.glob("*/*"))  # first, so that none is of a backup that begins after the next check
    if not pooled or writing.is_adding_to(pool):
        return
    needed: set[str] = set()
    # Every ZIP counts: someone may have renamed a backup to keep it. Unlike `glob`, `iterdir` hides no error.
    for path in pool.parent.iterdir():
        if path.suffix.lower() != ".zip":
            continue
        manifest = _manifest_of(path)
        if manifest is None and key in path.name and Occasion.MANUAL not in path.name:
            return  # it may be readable tomorrow, and need any of them
        if manifest and manifest.pool == pool.name:
            needed.update(map(manifest.checksum, manifest.sizes))
    for path in pooled:
        if path.name not in needed:
            with suppress(PermissionError):  # as in `thin_out`
                path.unlink(missing_ok=True)


def check_complete(path: Path, manifest: Manifest) -> None:
    if count := manifest.faults + len(manifest.rescued):
        message = _("%(file)s was written, but %(count)s of the site’s files are lost or altered. Run “ems verify”.")
        raise Refusal(message % {"file": path, "count": count})
