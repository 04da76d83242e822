"""The `ems` command."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["extract"]:
        # Extraction stores nothing, and Django's start would take longer than most PDFs do.
        from audits.extraction.command import main as extract

        sys.exit(extract(sys.argv[2:]))

    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ems.settings")
    execute_from_command_line(["ems", *sys.argv[1:]])
