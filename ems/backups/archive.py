"""Reading a backup: a ZIP of `manifest.json`, `records.sqlite3` and `files/`, whose names are their checksums.

A pooled backup has no `files/`. Its files are in a folder beside it, the pool, which holds each of them once for all
of the site's pooled backups.
"""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal
from ems.backups.disk import need_room

WHOLE, POOLED = 1, 2  # the formats
MANIFEST, RECORDS, FILES = "manifest.json", "records.sqlite3", "files/"
UNSOUND = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError)


@dataclass
class Manifest:
    format: int
    version: str  # of ems; empty before an upgrade, since the earlier version must take that backup
    made_at: str
    records_sha256: str
    secret: str  # signs the rows of exported spreadsheets; empty if the environment supplies it
    files: int = 0
    missing: list[str] = field(default_factory=list)  # cited, but not on the site when it was backed up
    altered: dict[str, str] = field(default_factory=dict)  # kept as found: name and actual checksum
    # Only in a pooled backup:
    pool: str = ""  # the folder's name
    sizes: dict[str, int] = field(default_factory=dict)  # of each file, by name
    rescued: list[str] = field(default_factory=list)  # lost or altered on the site, but sound in the pool

    @property
    def faults(self) -> int:
        return len(self.missing) + len(self.altered)

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.made_at)

    def checksum(self, name: str) -> str:
        """Of the file as the backup holds it."""
        return self.altered.get(name, storage.checksum(name))

    def as_json(self) -> str:
        values = asdict(self)
        if self.format == WHOLE:  # version 0.1 refuses a name that it does not know
            del values["pool"], values["sizes"], values["rescued"]
        return json.dumps(values, indent=1)


def in_pool(pool: Path, checksum: str) -> Path:
    return pool / checksum[:2] / checksum


class BackupFile:
    """A backup being read. Only `check` shows that all of it is sound."""

    def __init__(self, path: Path, members: zipfile.ZipFile) -> None:
        self.path, self.members = path, members
        listed = json.loads(members.read(MANIFEST))
        is_known = listed["format"] <= POOLED and set(listed) <= {each.name for each in fields(Manifest)}
        if not is_known or _numbers(listed["version"]) > _numbers(version("ems")):
            raise too_new(listed["version"])
        self.manifest = Manifest(**listed)
        self.made_at = self.manifest.time  # fails here if it is no time
        self.pool = path.with_name(self.manifest.pool) if self.manifest.pool else None

    def names(self) -> list[str]:
        if self.pool:
            return list(self.manifest.sizes)
        return [name.removeprefix(FILES) for name in self.members.namelist() if name.startswith(FILES)]

    def open(self, name: str) -> IO[bytes]:
        if self.pool:
            return in_pool(self.pool, self.manifest.checksum(name)).open("rb")
        return self.members.open(FILES + name)

    def size(self, name: str) -> int:
        return self.manifest.sizes[name] if self.pool else self.members.getinfo(FILES + name).file_size

    def check(self) -> None:
        self.check_records()
        self.refuse_for(self.damaged_files())

    def check_records(self) -> None:
        with _reading(self.path), self.members.open(RECORDS) as file:
            if storage.digest(file) != self.manifest.records_sha256:
                raise ValueError(RECORDS)
            if len(self.names()) != self.manifest.files:
                raise ValueError(FILES)

    def damaged_files(self) -> list[str]:
        return [name for name in self.names() if not self.has_sound(name)]

    def has_sound(self, name: str) -> bool:
        try:
            with self.open(name) as file:
                return storage.digest(file) == self.manifest.checksum(name)
        except UNSOUND:
            return False

    def refuse_for(self, damaged: list[str]) -> None:
        if not damaged:
            return
        if not self.pool:
            raise _unsound(self.path, FILES + damaged[0])
        message = _(
            "%(file)s keeps its files in the folder %(pool)s, where %(count)s of them are missing or damaged. "
            "Copy the whole backup folder, not this file alone."
        )
        raise Refusal(message % {"file": self.path.name, "pool": self.pool, "count": len(damaged)})

    def unpack_records(self, path: Path) -> None:
        need_room(path.parent, 2 * self.members.getinfo(RECORDS).file_size)  # search is rebuilt in it
        with self.members.open(RECORDS) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)


@contextmanager
def opened(path: Path) -> Iterator[BackupFile]:
    with path.open("rb") as file:
        with _reading(path):
            backup = BackupFile(path, zipfile.ZipFile(file))
        yield backup


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UNSOUND as error:
        raise _unsound(path, error) from error


def _unsound(path: Path, cause: object) -> Refusal:
    return Refusal(_("%(file)s is cut off, damaged or not a backup (%(cause)s).") % {"file": path, "cause": cause})


def too_new(made_by: str) -> Refusal:
    return Refusal(_("This backup was made by a newer ems (%(version)s). Upgrade first.") % {"version": made_by})


def _numbers(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", release)[:3]]
