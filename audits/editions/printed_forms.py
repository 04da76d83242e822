"""The training handout: what changed, for those who work to the standard."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department
from audits.campaigns.matrix import matrix_of
from audits.common.language import list_of
from audits.editions.linking import up_to_date
from audits.editions.models import Change, Comparison, Link
from audits.editions.showing import Marked, Shown, shown
from audits.reports.layout import Each, Facts, Field, Heading, Table, Text, When
from audits.reports.registry import PrintedForm, register
from audits.reports.values import Rich
from audits.standards.models import Clause
from audits.standards.tree import with_parents

MOST_DETAILED = 150
BACKGROUND = (Clause.Kind.MATTER, Clause.Kind.INFORMATIVE)


def handout_data(comparison: Comparison) -> dict[str, Any]:
    rows = [
        row
        for row in shown(comparison, up_to_date(comparison).links.needing_attention())
        if row.link.note or any(clause.kind not in BACKGROUND for clause in row.old + row.new)
    ]
    departments = defaultdict(list)
    names, cells = dict(Department.objects.values_list("pk", "name")), matrix_of(comparison.old, comparison.new)
    for clause, department in sorted(cells, key=lambda cell: (cells[cell], cell)):  # owners first
        departments[clause].append(names[department])
    titles = {pk: clause.full_title for pk, clause in with_parents([row.leading.pk for row in rows]).items()}
    explained = [row for row in rows if row.link.note or (row.link.change != Change.SAME and _says_something(row))]
    # Those that a person has written about are the last to be left out.
    chosen = {row.link.pk for row in sorted(explained, key=lambda row: not row.link.note)[:MOST_DETAILED]}
    cautions = comparison.caveats
    if open_count := sum(row.link.state != Link.State.CONFIRMED for row in rows):
        cautions.append(gettext("Changes that nobody has confirmed yet: %(count)s.") % {"count": open_count})
    if comparison.uncompared:
        message = gettext("Clauses not compared, for want of text in a common language: %(count)s.")
        cautions.append(message % {"count": comparison.uncompared})
    if len(explained) > MOST_DETAILED:
        cautions.append(gettext("All changes are listed; %(count)s are set out in full.") % {"count": MOST_DETAILED})
    return {
        "subject": str(comparison),
        "old": f"{comparison.old} {comparison.old.heading}",
        "new": f"{comparison.new} {comparison.new.heading}",
        "ends_on": comparison.ends_on,
        "counts": list_of(f"{change.label} {count}" for change, count in comparison.tally() if count),
        "cautions": "\n".join(cautions),
        "overview": [
            {
                "old": row.link.old_names or "—",
                "new": row.link.new_names or "—",
                "name": titles[row.leading.pk],
                "change": gettext("Renumbered") if row.link.is_only_renumbered else row.link.get_change_display(),
                "departments": list_of(_departments(row.new, departments) or _departments(row.old, departments)),
            }
            for row in rows
        ],
        "changes": [
            _explanation(row, titles[row.leading.pk] if row.leading.heading else "")
            for row in explained
            if row.link.pk in chosen
        ],
        "attendance": [],
    }


def _says_something(row: Shown) -> bool:
    return bool(row.notes) or any(clause.body for clause in row.old + row.new)


def _departments(clauses: list[Clause], departments: dict[int, list[str]]) -> list[str]:
    return [name for clause in clauses for name in departments[clause.pk]]


def _explanation(row: Shown, title: str) -> dict[str, Any]:
    texts = [{"old": _rich(row.marked[0], "del"), "new": _rich(row.marked[1], "ins")}]
    link = row.link
    numbers = link if row.old and row.new and link.old_names != link.new_names else link.new_names or link.old_names
    return {
        "name": f"{numbers} {title} · {link.get_change_display()}",
        "notes": "\n".join(row.notes),
        "ours": row.link.note and Rich([("b", gettext("What it means for us:") + " "), ("", row.link.note)]),
        "texts": texts if any(clause.body for clause in row.old + row.new) else [],
    }


def _rich(side: list[Marked], style: str) -> Rich:
    runs: list[tuple[str, str]] = []
    for each in side:
        runs.append(("b", "\n" * bool(runs) + f"{each.clause.number} "))
        runs += [(style if differs else "b", text) for differs, text in each.title]
        runs += [("", "\n")] * bool(each.title and each.body)
        runs += [(style if differs else "", text) for differs, text in each.body]
    return Rich(runs or [("", "—")])


OLD, NEW = _("Old edition"), _("New edition")
HANDOUT = register(
    PrintedForm(
        key="transition-handout",
        name=_("Training handout on the new edition"),
        code="EMS-TR-01",
        model=Comparison,
        data=handout_data,
        layout=[
            Facts(
                Field("old", OLD, wide=True),
                Field("new", NEW, wide=True),
                Field("counts", pgettext_lazy("edition", "Change"), wide=True),
                Field("ends_on", _("End of the transition"), wide=True),
            ),
            Text(Field("cautions", _("Cautions"))),
            Heading(_("The changes at a glance")),
            Table(
                Field("overview", _("The changes at a glance")),
                Field("old", OLD, width=1.7),
                Field("new", NEW, width=1.7),
                Field("name", _("Title"), width=4),
                Field("change", pgettext_lazy("edition", "Change"), width=2.1, centred=True),
                Field("departments", _("Departments concerned"), width=3),
                empty=_("Nothing has changed."),
            ),
            When(
                "changes",
                Heading(_("The changes one by one")),
                Each(
                    Field("changes", _("The changes one by one")),
                    Heading(Field("name", _("Title")), level=2),
                    Text(Field("notes", _("What changed"))),
                    Text(Field("ours", _("What it means for us"))),
                    When("texts", Table(Field("texts", _("Text")), Field("old", OLD), Field("new", NEW))),
                ),
            ),
            Heading(_("Training attendance")),
            Table(
                Field("attendance", _("Training attendance")),
                Field("name", _("Full name")),
                Field("department", _("Department")),
                Field("day", _("Date")),
                Field("signature", _("Signature")),
                spare=8,
            ),
        ],
    )
)
