"""Whether the records, the stored files and the search indexes agree, and mending what can be."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.db import IntegrityError, connection
from django.utils.translation import gettext_lazy as _

from audits.common import storage
from audits.common.errors import Refusal
from audits.common.rooms import modules_named
from audits.common.sql import run
from audits.search.upkeep import rebuild_search
from ems.backups import archive, identity, records, shelf

KINDS = {
    "identity": _("The database is not the one that the files and backups in %(subject)s belong to."),
    "database": _("The database is damaged: %(subject)s"),
    "missing": _("A file is missing: %(subject)s"),
    "altered": _("A file has been altered: %(subject)s"),
    "index": _("Search is out of step with the records: %(subject)s"),
}


@dataclass(frozen=True)
class Inconsistency:
    kind: str
    subject: str
    cited_by: tuple[str, ...] = ()

    def __str__(self) -> str:
        return KINDS[self.kind] % {"subject": self.subject} + "".join(f" · {record}" for record in self.cited_by)


def problems() -> Iterator[Inconsistency]:
    if not identity.agrees():
        yield Inconsistency("identity", str(settings.DATA_DIR))
    if connection.vendor == "sqlite":
        yield from (Inconsistency("database", line) for (line,) in run("PRAGMA integrity_check(5)") if line != "ok")
        try:
            connection.check_constraints()
        except IntegrityError as error:
            yield Inconsistency("database", str(error))
    for name in records.cited_files(apps):
        if kind := storage.fault(name):
            yield Inconsistency(kind, name, tuple(_citing(name)))
    for mirror in modules_named("mirror"):
        if wrong := mirror.INDEX.drift(mirror.all_entries()):
            yield Inconsistency("index", f"{mirror.INDEX.table} ({len(wrong)})")


def problems_of_backup(path: Path) -> list[Inconsistency]:
    """What the site lacked when it was backed up. A backup that is itself unsound is refused."""
    with archive.opened(path) as backup:
        backup.check()
    missing = [Inconsistency("missing", name) for name in backup.manifest.missing]
    return missing + [Inconsistency("altered", name) for name in backup.manifest.altered]


def _citing(name: str) -> Iterator[str]:
    for field in storage.file_fields():
        for record in field.model._base_manager.filter(**{field.name: name})[:3]:
            yield f"{record._meta.verbose_name} {record}"


def repair(found: list[Inconsistency]) -> None:
    """Rebuild search, and take lost or altered files from the site's backups."""
    if any(problem.kind == "index" for problem in found):
        rebuild_search()
    wanted = {problem.subject for problem in found if problem.kind in ("missing", "altered")}
    for kept in shelf.backups():
        if not wanted:
            return
        with suppress(Refusal), archive.opened(kept.path) as backup:
            for name in wanted.intersection(backup.names()):
                if name not in backup.manifest.altered and backup.has_sound(name):
                    with backup.open(name) as file:
                        storage.vault.save(name, File(file))
                    wanted.remove(name)
