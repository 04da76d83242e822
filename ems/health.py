from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse

from audits.common import storage
from ems import full_disk
from ems.backups import identity


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    if trouble := _trouble():
        return JsonResponse({"status": trouble}, status=503)
    return JsonResponse({"status": "ok"})


def _trouble() -> str | None:
    if full_disk.is_full():
        return "the disk is full"
    if _database_file_is_gone():
        return "the database file has been deleted or emptied"
    try:
        storage.vault.check()
        if not identity.agrees():
            return "the database does not belong to the stored files and backups"
    except DatabaseError:
        return "the database does not answer"
    except (ImproperlyConfigured, OSError):
        return "the file store does not answer"
    return None


def _database_file_is_gone() -> bool:
    """An open connection goes on reading and writing a deleted file, and all of it is lost at the next start."""
    if connection.vendor != "sqlite" or connection.is_in_memory_db():  # type: ignore[attr-defined]
        return False
    file = Path(connection.settings_dict["NAME"])
    return not file.exists() or file.stat().st_size == 0
