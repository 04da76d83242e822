"""The backups that the site keeps by itself, in `BACKUP_DIR`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.common.errors import Refusal
from ems.backups import archive

STAMP = "%Y%m%d-%H%M%S"
KEPT_BEFORE_CHANGES = 3


class Occasion(TextChoices):
    DAILY = "daily", _("Daily backup")
    MANUAL = "manual", _("Made by hand")
    UPGRADE = "before-upgrade", _("Before an upgrade")
    RESTORE = "before-restore", _("Before a restore")


NAME = re.compile(rf"ems-(\d{{8}}-\d{{6}})-({'|'.join(Occasion.values)})\.zip")


@dataclass
class Backup:
    path: Path
    made_at: datetime
    occasion: Occasion

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @cached_property
    def is_complete(self) -> bool:
        try:
            with archive.opened(self.path) as opened:
                return not opened.manifest.faults
        except Refusal:
            return False


def backups() -> list[Backup]:
    """Newest first."""
    named = ((path, NAME.fullmatch(path.name)) for path in sorted(settings.BACKUP_DIR.glob("*.zip"), reverse=True))
    return [Backup(path, datetime.strptime(parts[1], STAMP), Occasion(parts[2])) for path, parts in named if parts]


def add(occasion: Occasion, *progress: Callable[[int, int], Any]) -> tuple[Path, archive.Manifest]:
    path = settings.BACKUP_DIR / f"ems-{timezone.localtime():{STAMP}}-{occasion}.zip"
    return path, archive.write(path, *progress)


def thin_out(occasion: Occasion) -> None:
    """Keep the newest few, and always the last one that has every file."""
    kept = settings.DAILY_BACKUPS if occasion is Occasion.DAILY else KEPT_BEFORE_CHANGES
    alike = [backup for backup in backups() if backup.occasion is occasion]
    last_complete = next((backup for backup in alike if backup.is_complete), None)
    for backup in alike[kept:]:
        if backup is not last_complete:
            backup.path.unlink()


def check_complete(path: Path, manifest: archive.Manifest) -> None:
    if manifest.faults:
        message = _("%(file)s was written, but %(count)s of the site’s files are lost or altered. Run “ems verify”.")
        raise Refusal(message % {"file": path, "count": manifest.faults})
