from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from audits.common import commands
from audits.common.errors import Refusal
from ems.backups import checking, claiming


class Command(commands.Command):
    help = "Find missing or altered files, and search indexes that are out of step. Given a backup, check that instead."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path)
        parser.add_argument("--repair", action="store_true", help="rebuild search, and take files from the backups")
        parser.add_argument(
            "--accept-records", action="store_true", help="go on with this database, though the files are another's"
        )
        parser.add_argument("--json", action="store_true")

    def handle(
        self, *args: Any, file: Path | None, repair: bool, accept_records: bool, json: bool, **options: Any
    ) -> None:
        if accept_records:
            claiming.accept_records()
        found = checking.problems_of_backup(file) if file else list(checking.problems())
        if found and repair and not file:
            checking.repair(found)
            found = list(checking.problems())
        if json:
            self.print_json(list(map(asdict, found)))
        else:
            self.stdout.write("\n".join(map(str, found)) or _("Everything is in order."))
        if found:
            raise Refusal(_("Problems found: %(count)s") % {"count": len(found)})
