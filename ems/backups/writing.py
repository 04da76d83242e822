"""Writing a backup. A lost or altered file does not stop it: the manifest lists those."""

import hashlib
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal
from ems.backups import archive, records
from ems.backups.archive import FILES, MANIFEST, RECORDS, Manifest, in_pool
from ems.backups.disk import need_room, scratch_database
from ems.backups.schema import Schema, sqlite_file, using

Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    pass


def write_whole(path: Path, progress: Progress = no_progress) -> Manifest:
    with _snapshot(path) as (snapshot, manifest, names):
        need_room(path.parent, _size_of(names) + snapshot.stat().st_size // 2)
        with _new_zip(path, snapshot, manifest) as members:
            for done, name in enumerate(names):
                _add_to_zip(members, name, manifest)
                progress(done, len(names))
    return manifest


def write_pooled(path: Path, pool: Path, progress: Progress = no_progress) -> Manifest:
    with _snapshot(path) as (snapshot, manifest, names):
        manifest.format, manifest.pool = archive.POOLED, pool.name
        new_names = [name for name in names if not in_pool(pool, storage.checksum(name)).exists()]
        need_room(path.parent, _size_of(new_names) + snapshot.stat().st_size // 2)
        pool.mkdir(mode=0o700, exist_ok=True)
        with _adding_to(pool), _new_zip(path, snapshot, manifest):
            for done, name in enumerate(names):
                _add_to_pool(pool, name, manifest)
                progress(done, len(names))
    return manifest


@contextmanager
def _adding_to(pool: Path) -> Iterator[None]:
    """Until its ZIP is there, nothing lists a backup's files. The sweep deletes the mark that a killed one leaves."""
    with tempfile.NamedTemporaryFile(dir=pool, suffix=".part"):
        yield


def is_adding_to(pool: Path) -> bool:
    """Whether a backup is under way, in any process."""
    return any(pool.glob("*.part"))


@contextmanager
def _snapshot(path: Path) -> Iterator[tuple[Path, Manifest, list[str]]]:
    """The records at this moment, the start of their manifest, and the files that they cite."""
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise Refusal(_("%(file)s exists and is not a backup, so it was left alone.") % {"file": path})
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    need_room(settings.DATA_DIR, records.size())
    with scratch_database() as snapshot:
        made_at = timezone.localtime().isoformat()
        records.snapshot(snapshot)
        with sqlite_file(snapshot) as database, using(database):
            schema = Schema()
            made_by = "" if schema.is_behind else version("ems")
            names = list(records.cited_files(schema.registry()))
        secret = settings.SECRET_KEY if settings.SECRET_IN_DATA_DIR else ""
        with snapshot.open("rb") as file:
            manifest = Manifest(archive.WHOLE, made_by, made_at, storage.digest(file), secret)
        yield snapshot, manifest, names


@contextmanager
def _new_zip(path: Path, snapshot: Path, manifest: Manifest) -> Iterator[zipfile.ZipFile]:
    with storage.written_whole(path) as file, zipfile.ZipFile(file, "w") as members:
        members.write(snapshot, RECORDS, zipfile.ZIP_DEFLATED)
        yield members
        members.writestr(MANIFEST, manifest.as_json(), zipfile.ZIP_DEFLATED)


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, RECORDS).exists()


def _size_of(names: list[str]) -> int:
    return sum(storage.vault.size(name) for name in names if storage.vault.exists(name))


def _add_to_zip(members: zipfile.ZipFile, name: str, manifest: Manifest) -> None:
    try:
        source = storage.vault.open_unchecked(name)
    except FileNotFoundError:
        manifest.missing.append(name)
        return
    found = hashlib.sha256()
    with source, members.open(FILES + name, "w", force_zip64=True) as target:
        while chunk := source.read(storage.CHUNK):
            found.update(chunk)
            target.write(chunk)
    manifest.files += 1
    if found.hexdigest() != storage.checksum(name):
        manifest.altered[name] = found.hexdigest()


def _add_to_pool(pool: Path, name: str, manifest: Manifest) -> None:
    """Both copies are read each time: all pooled backups rest on the pool's one, and the site's may have gone bad."""
    expected = storage.checksum(name)
    found = None
    with suppress(FileNotFoundError), storage.vault.open_unchecked(name) as source:
        found = storage.digest(source)
        if not _pool_has(pool, expected) and not _pool_has(pool, found):
            source.seek(0)
            with storage.written_whole(in_pool(pool, found)) as target:
                shutil.copyfileobj(source, target)
    if found != expected:
        if _pool_has(pool, expected):
            manifest.rescued.append(name)
        elif found:
            manifest.altered[name] = found
        else:
            manifest.missing.append(name)
            return
    manifest.files += 1
    manifest.sizes[name] = in_pool(pool, manifest.checksum(name)).stat().st_size


def _pool_has(pool: Path, checksum: str) -> bool:
    try:
        with in_pool(pool, checksum).open("rb") as file:
            return storage.digest(file) == checksum
    except FileNotFoundError:
        return False


def as_whole(path: Path) -> Iterator[bytes]:
    """A pooled backup as one whole archive, made while it is sent."""
    outlet = storage.ZipOutlet()
    with archive.opened(path) as backup, zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        members.writestr(MANIFEST, replace(backup.manifest, format=archive.WHOLE).as_json())
        with backup.members.open(RECORDS) as source, members.open(RECORDS, "w", force_zip64=True) as target:
            while chunk := source.read(storage.CHUNK):
                target.write(chunk)
                yield outlet.take()
        for name in backup.names():
            uncompressed = zipfile.ZipInfo(FILES + name)
            with backup.open(name) as source, members.open(uncompressed, "w", force_zip64=True) as target:
                while chunk := source.read(storage.CHUNK):
                    target.write(chunk)
                    yield outlet.take()
    yield outlet.take()
