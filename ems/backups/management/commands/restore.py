from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from audits.common import commands, processes
from ems.backups.restoring import RestoreResult, restore
from ems.upgrade import prepare


class Command(commands.Command):
    help = "Replace the site with a backup, keeping what it replaces. Stop the server first."
    prepares_database = False  # it may be damaged, or newer than this version

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--skip-damaged-files", action="store_true", help="restore all the rest")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, file: Path, skip_damaged_files: bool, json: bool, **options: Any) -> None:
        processes.stop_with_parent()
        result = restore(file, skip_damaged_files)
        if json:
            self.print_json(as_json(result))
        else:
            self.stdout.write("\n".join(report(result)))
        prepare()  # after a restore from a page, the site is served again without a new start


def as_json(result: RestoreResult) -> dict[str, object]:
    return {
        "made_at": result.manifest.made_at,
        "kept": str(result.kept) if result.kept else None,
        "faults": result.manifest.faults + len(result.skipped),
        "access_kept": result.access_kept,
    }


def report(result: RestoreResult) -> Iterator[str]:
    yield _("Restored the site as it was at %(time)s.") % {"time": f"{result.manifest.time:%Y-%m-%d %H:%M}"}
    yield _("Its data folder is %(folder)s") % {"folder": settings.DATA_DIR}
    if result.kept:
        yield _("What it replaced is kept in %(file)s") % {"file": result.kept}
    if result.manifest.faults:
        message = _("%(count)s files were lost or altered before this backup was made. Run “ems verify”.")
        yield message % {"count": result.manifest.faults}
    if result.skipped:
        yield _("%(count)s damaged files were skipped. Run “ems verify”.") % {"count": len(result.skipped)}
    if result.access_kept is None:
        yield _(
            "Accounts are as they were in the backup. Deactivate anyone who has left since, and revoke their tokens."
        )
    elif result.access_kept:
        message = _("These accounts keep their later deactivation, role, password or revoked tokens: %(names)s")
        yield message % {"names": ", ".join(result.access_kept)}
