"""The folder that holds a site's database, files and secret."""

import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def open_data_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot write to the data folder {path}: {error.strerror}") from error
    return path.resolve()


def site_secret(folder: Path) -> str:
    file = folder / "secret.key"
    if not file.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(48))
        Path(draft.name).replace(file)
    return file.read_text()
