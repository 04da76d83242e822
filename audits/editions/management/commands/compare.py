from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from audits.common import commands
from audits.common.errors import Refusal
from audits.common.language import list_of, short_language
from audits.editions.models import Change
from audits.editions.proposing import editions_of
from audits.standards.models import Standard


class Command(commands.Command):
    help = "Align two stored standards by content, and say what changed. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("old", metavar="OLD", help="the code of a stored standard")
        parser.add_argument("new", metavar="NEW")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, old: str, new: str, **options: Any) -> None:
        editions = editions_of(Standard.objects.by_code(old), Standard.objects.by_code(new))
        if not (proposals := editions.propose()):
            raise Refusal(_("These standards have no text or titles in a common language, and no map joins them."))
        old_names, new_names = editions.old.names(), editions.new.names()
        numbered = {pk for side in (editions.old, editions.new) for pk, each in side.clauses.items() if each.number}
        ordered = (proposals[index] for index, _moved in editions.in_order([(p.old, p.new) for p in proposals]))
        rows: list[dict[str, Any]] = [
            {
                "old": [old_names[pk] for pk in each.old],
                "new": [new_names[pk] for pk in each.new],
                "change": each.change,
            }
            for each in ordered
            if not numbered.isdisjoint(each.old + each.new)
        ]
        if options["json"]:
            return self.print_json(rows)

        for row in rows:
            sides = (list_of(row[side]) or "—" for side in ("old", "new"))
            self.stdout.write(f"{Change(row['change']).label}\t{' → '.join(sides)}")
        counts = Counter(row["change"] for row in rows)
        self.stdout.write(list_of(f"{change.label} {counts[change]}" for change in Change))
        if left := len(numbered.difference(*(each.old + each.new for each in proposals))):
            self.stdout.write(
                _("Clauses not compared, for want of text in a common language: %(count)s.") % {"count": left}
            )
        for caveat in editions.map.caveats if editions.map else []:
            self.stdout.write(caveat[short_language()])
        return None
