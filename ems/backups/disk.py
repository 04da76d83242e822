"""Room on the disk for a backup or a restore."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from audits.common.errors import Refusal

MB = 2**20
SPARE = 50 * MB  # a backup never takes the room that the running site needs


class NoRoom(Refusal):
    def __init__(self, folder: Path, needed: int, free: int) -> None:
        message = _("The disk of %(folder)s is too full: %(needed)s MB are needed, and %(free)s MB are free.")
        super().__init__(message % {"folder": folder, "needed": needed // MB, "free": free // MB})
        self.folder, self.lacking = folder, needed - free


def need_room(folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < size + SPARE:
        raise NoRoom(folder, size + SPARE, free)


@contextmanager
def scratch_database() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as folder:
        path = Path(folder, "records.sqlite3")
        path.touch(mode=0o600)
        yield path
