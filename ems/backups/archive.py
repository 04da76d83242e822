"""The backup file: a ZIP of `manifest.json`, `records.sqlite3` and `files/`, whose names are their checksums."""

import hashlib
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal
from ems.backups import records
from ems.backups.schema import Schema, sqlite_file, using

FORMAT = 1
MANIFEST, RECORDS, FILES = "manifest.json", "records.sqlite3", "files/"
SPARE_DISK = 50 * 2**20  # a backup never takes the room that the running site needs


@dataclass
class Manifest:
    format: int
    version: str
    made_at: str
    records_sha256: str
    secret: str  # signs the rows of exported spreadsheets; empty if the environment supplies it
    files: int = 0
    missing: list[str] = field(default_factory=list)  # cited, but not on the site when it was backed up
    altered: dict[str, str] = field(default_factory=dict)  # kept as found: name and actual checksum

    @property
    def faults(self) -> int:
        return len(self.missing) + len(self.altered)


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as folder:
        path = Path(folder, RECORDS)
        path.touch(mode=0o600)
        yield path


def need_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size + SPARE_DISK:
        figures = {"folder": folder, "needed": (size + SPARE_DISK) // 2**20, "free": free // 2**20}
        raise Refusal(
            _("The disk of %(folder)s is too full: %(needed)s MB are needed, and %(free)s MB are free.") % figures
        )


def cited_files(registry: Any) -> Iterator[str]:
    """Each name once."""
    lists = [
        each.model._base_manager.filter(**{f"{each.name}__gt": ""}).order_by().values_list(each.name, flat=True)
        for each in storage.file_fields(registry)
    ]
    return lists[0].union(lists[0], *lists[1:]).iterator() if lists else iter(())


def write(path: Path, progress: Callable[[int, int], None] = lambda done, total: None) -> Manifest:
    """Back the site up. A lost or altered file does not stop it: the manifest lists those."""
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise Refusal(_("%(file)s exists and is not a backup, so it was left alone.") % {"file": path})
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    need_room(settings.DATA_DIR, records.size())
    with scratch_file() as snapshot:
        records.snapshot(snapshot)
        with sqlite_file(snapshot) as database, using(database):
            registry = Schema().registry()
            total, size = _measure(cited_files(registry))
            need_room(path.parent, size + snapshot.stat().st_size // 2)
            with storage.written_whole(path) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
                manifest = _add_records(archive, snapshot)
                for done, name in enumerate(cited_files(registry)):
                    _add_file(archive, name, manifest)
                    progress(done, total)
                archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, RECORDS).exists()


def _measure(names: Iterator[str]) -> tuple[int, int]:
    count = size = 0
    for name in names:
        count += 1
        size += storage.vault.size(name) if storage.vault.exists(name) else 0
    return count, size


def _add_records(archive: zipfile.ZipFile, snapshot: Path) -> Manifest:
    archive.write(snapshot, RECORDS, zipfile.ZIP_DEFLATED)
    secret = settings.SECRET_KEY if settings.SECRET_IN_DATA_DIR else ""
    with snapshot.open("rb") as file:
        return Manifest(FORMAT, version("ems"), timezone.localtime().isoformat(), storage.digest(file), secret)


def _add_file(archive: zipfile.ZipFile, name: str, manifest: Manifest) -> None:
    try:
        source = storage.vault.open_unchecked(name)
    except FileNotFoundError:
        manifest.missing.append(name)
        return
    with source, archive.open(FILES + name, "w", force_zip64=True) as target:
        found = _copy(source, target)
    manifest.files += 1
    if found != storage.checksum(name):
        manifest.altered[name] = found


def _copy(source: Any, target: IO[bytes]) -> str:
    found = hashlib.sha256()
    while chunk := source.read(2**20):
        found.update(chunk)
        target.write(chunk)
    return found.hexdigest()


class Archive:
    """A backup being read. Only `check` shows that all of it is sound."""

    def __init__(self, members: zipfile.ZipFile) -> None:
        self.members = members
        listed = json.loads(members.read(MANIFEST))
        if listed["format"] > FORMAT or _numbers(listed["version"]) > _numbers(version("ems")):
            raise too_new(listed["version"])
        self.manifest = Manifest(**listed)

    def names(self) -> Iterator[str]:
        return (name.removeprefix(FILES) for name in self.members.namelist() if name.startswith(FILES))

    def open(self, name: str) -> IO[bytes]:
        return self.members.open(FILES + name)

    def size(self, name: str) -> int:
        return self.members.getinfo(FILES + name).file_size

    def check(self) -> None:
        with _reading(self.members.filename):
            expected = {RECORDS: self.manifest.records_sha256}
            expected |= {FILES + name: self.manifest.altered.get(name, storage.checksum(name)) for name in self.names()}
            if len(expected) != self.manifest.files + 1:
                raise ValueError("files")
            for member, checksum in expected.items():
                with self.members.open(member) as file:
                    if storage.digest(file) != checksum:
                        raise ValueError(member)

    def unpack_records(self, path: Path) -> None:
        need_room(path.parent, 2 * self.members.getinfo(RECORDS).file_size)  # search is rebuilt in it
        with self.members.open(RECORDS) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        with _reading(path):
            archive = Archive(zipfile.ZipFile(file))
        yield archive


@contextmanager
def _reading(path: Any) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
        message = _("%(file)s is cut off, damaged or not a backup (%(cause)s).")
        raise Refusal(message % {"file": path, "cause": error}) from error


def too_new(made_by: str) -> Refusal:
    return Refusal(_("This backup was made by a newer ems (%(version)s). Upgrade first.") % {"version": made_by})


def _numbers(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", release)[:3]]
