"""Stored files are named by their SHA-256 and never change, so a name is also a checksum."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import models, transaction


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that appears complete and flushed to disk, or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: File) -> str:
        with written_whole(Path(self.path(name))) as file:
            file.writelines(content.chunks())
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name


def name_for(file: File) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return f"{digest.hexdigest()[:2]}/{digest.hexdigest()}"


def store(file: File) -> str:
    """Keep the file, and return the name to put in a FileField. Call it before the transaction that cites it."""
    return default_storage.save(name_for(file), file)


def checksum(name: str) -> str:
    return name.rpartition("/")[2]


def file_fields() -> list[Any]:
    fields = (field for model in apps.get_models() for field in model._meta.concrete_fields)
    return [field for field in fields if isinstance(field, models.FileField)]


def release(name: str) -> None:
    """Once the transaction is committed, remove a stored file unless a record still cites it."""

    def remove() -> None:
        if not any(field.model._base_manager.filter(**{field.name: name}).exists() for field in file_fields()):
            default_storage.delete(name)

    transaction.on_commit(remove)


def cache_path(*parts: str) -> Path:
    """A place for what can be made again from stored files: page images, thumbnails."""
    return settings.DATA_DIR.joinpath("cache", *parts)


def local_path(name: str) -> Path:
    """Where a library that wants a path can read a stored file, wherever the storage is."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    copy = cache_path("files", name)
    if not copy.exists():
        with default_storage.open(name) as source, written_whole(copy) as target:
            shutil.copyfileobj(source, target)
    return copy
