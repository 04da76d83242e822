from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from audits.common import commands
from ems.backups import shelf, writing


class Command(commands.Command):
    help = "Write one archive of all records and files. People can go on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="by default, a new one in the site's backup folder")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, file: Path | None, json: bool, **options: Any) -> None:
        shelf.check_worth_backing_up()
        if file:
            path, manifest = file, writing.write_whole(file)
        else:
            path, manifest = shelf.add(shelf.Occasion.MANUAL)
        shelf.check_complete(path, manifest)
        if json:
            self.print_json({"file": str(path), "files": manifest.files, "bytes": path.stat().st_size})
        else:
            self.stdout.write(_("The backup is in %(file)s") % {"file": path})
