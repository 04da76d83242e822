from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from audits.common import commands, storage
from audits.standards import importing, quality


class Command(commands.Command):
    help = "Store and index a standard's PDF. An existing standard or shipped outline with its code is filled in place."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--code", default="", help="default: the code printed on the document")
        parser.add_argument("--title", default="", help="default: the title printed on the document")
        parser.add_argument("--again", action="store_true", help="read a file that was imported before")
        parser.add_argument("--replace-edits", action="store_true", help="let the PDF replace people's corrections")
        parser.add_argument("--json", action="store_true", help="print the quality report as JSON")

    def handle(self, *args: Any, file: Path, code: str, title: str, **options: Any) -> None:
        with File(file.open("rb")) as pdf:
            importing.check_upload(pdf, again=options["again"])
            found = importing.read(file)
            code = code.strip() or found.code or file.stem
            target = importing.target_for(code)
            importing.check_code(code, target)
            name = storage.store(pdf)
        values: dict[str, Any] = {"file": name, "filename": file.name, "code": code, "title": title or found.title}
        standard = importing.accept(found, None, target=target, keep_edits=not options["replace_edits"], **values)

        report = quality.of_standard(standard)
        if options["json"]:
            return self.print_json({"standard": standard.code, "title": standard.title, **report.as_json()})
        counts = {"code": standard.code, "clauses": report.clause_count, "pages": report.pages}
        self.stdout.write(_("Imported %(code)s: %(clauses)s clauses on %(pages)s pages.") % counts)
        if target:
            self.stdout.write(_("The clauses of %(code)s were filled in place.") % {"code": target.code})
        if kept := standard.clauses.filter(edited=True).count():
            self.stdout.write(_("Corrections kept: %(count)s.") % {"count": kept})
        for warning in report.warnings:
            self.stdout.write(str(warning))
        for label, flags in report.groups:
            self.stdout.write(f"{label}: {', '.join(map(str, flags)) or _('none')}")
        return None
