"""The folder that holds a site's database, files and secret."""

import os
import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

LOCK_TIMEOUT = 24 * 3600  # seconds: whoever holds the lock is upgrading or restoring, and frees it by ending


def chosen_data_folder() -> Path:
    return Path(os.environ.get("EMS_DATA_DIR") or platformdirs.user_data_dir("ems", appauthor=False))


def open_data_folder(path: Path) -> Path:
    """Only its owner can read what ems keeps there. A folder that has other uses keeps its own permissions."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(path.iterdir()):
            with suppress(PermissionError):  # a mounted volume may belong to someone else
                path.chmod(0o700)
        for name in ("files", "cache", "tmp"):
            (path / name).mkdir(mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot write to the data folder {path}: {error.strerror}") from error
    return path.resolve()


def private_file(path: Path) -> Path:
    if not path.exists():
        path.touch(mode=0o600)
    return path


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """One process at a time. SQLite's file lock works on every system, and ends with its process."""
    with closing(sqlite3.connect(private_file(folder / "lock"), timeout=LOCK_TIMEOUT)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")  # so that it can be taken on a full disk
        lock.execute("BEGIN EXCLUSIVE")
        yield


def site_secret(folder: Path) -> str:
    file = folder / "secret.key"
    if not file.exists():
        with exclusive(folder):
            if not file.exists():
                draft = private_file(folder / "secret.part")
                draft.write_text(secrets.token_urlsafe(48))
                draft.replace(file)
    return file.read_text()
