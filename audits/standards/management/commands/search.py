from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from audits.common import commands
from audits.common.errors import Refusal
from audits.standards.finder import Hits
from audits.standards.models import Standard


class Command(commands.Command):
    help = "Search the clauses, best first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", help='words, "a phrase", AND, OR, NOT, or a clause number')
        parser.add_argument("--standard", metavar="CODE")
        parser.add_argument("--scope", default="", metavar="N", help="only this clause and those under it")
        parser.add_argument("--limit", type=int, metavar="N", help="default: every match")
        parser.add_argument("--json", action="store_true")

    def handle(
        self, *args: Any, query: str, standard: str | None, scope: str, limit: int | None, **options: Any
    ) -> None:
        if limit is not None and limit < 1:
            raise Refusal(_("The limit must be 1 or more."))
        hits = Hits(query, Standard.objects.by_code(standard) if standard else None, scope)
        rows = [hit.as_json() for hit in hits[:limit]]
        if options["json"]:
            self.print_json(rows)
            return
        for row in rows:
            page = f"  (p. {row['page']})" if row["page"] else ""
            self.stdout.write(f"{row['standard']}  {row['number']} {row['title']}{page}\n    {row['snippet']}")
        self.stdout.write(_("Clauses found: %(count)s") % {"count": len(hits)})
