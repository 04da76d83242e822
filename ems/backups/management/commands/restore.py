from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from audits.common import commands
from ems.backups.restoring import restore


class Command(commands.Command):
    help = "Replace the site with a backup, keeping what it replaces. Stop the server first."
    prepares_database = False  # it may be damaged, or newer than this version

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, file: Path, json: bool, **options: Any) -> None:
        manifest, kept = restore(file)
        if json:
            self.print_json({"made_at": manifest.made_at, "kept": kept and str(kept), "faults": manifest.faults})
            return
        self.stdout.write(
            _("Restored the site as it was at %(time)s.") % {"time": manifest.made_at[:16].replace("T", " ")}
        )
        if kept:
            self.stdout.write(_("What it replaced is kept in %(file)s") % {"file": kept})
        if manifest.faults:
            message = _("%(count)s files were lost or altered before this backup was made. Run “ems verify”.")
            self.stdout.write(message % {"count": manifest.faults})
