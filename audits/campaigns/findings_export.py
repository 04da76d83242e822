"""The finding register as a table."""

from django.db.models import Prefetch
from django.utils.translation import gettext as _

from audits.actions.models import Action
from audits.campaigns.models import Finding
from audits.campaigns.models.findings import FindingQuerySet
from audits.office.writer import CellLink, Column, Sheet, Value


def register_sheet(findings: FindingQuerySet, site: str) -> Sheet:
    widths = {
        _("Number"): 10,
        _("Date"): 11,
        _("Source"): 10,
        _("Department"): 12,
        _("Clause"): 12,
        _("Kind"): 10,
        _("Grade"): 7,
        _("What was found"): 36,
        _("Correction"): 24,
        _("Cause"): 24,
        _("Similar cases"): 20,
        _("Corrective action"): 32,
        _("Close by"): 11,
        _("Status"): 12,
        _("Verification"): 24,
        _("Closed on"): 11,
    }
    actions = Prefetch("actions", Action.objects.select_related("owner"), to_attr="listed_actions")
    loaded = findings.select_related("department").prefetch_related(actions).iterator(500)
    return Sheet(_("Findings"), [Column(*each) for each in widths.items()], (_row(finding, site) for finding in loaded))


def _row(finding: Finding, site: str) -> list[Value]:
    actions: list[Action] = finding.listed_actions  # type: ignore[attr-defined]
    return [
        CellLink(finding.number, site + finding.get_absolute_url()),
        finding.raised_on,
        finding.get_source_display(),
        str(finding.department or ""),
        finding.reference,
        finding.get_kind_display(),
        finding.get_grade_display(),
        finding.fact,
        finding.correction,
        finding.cause,
        finding.similar_cases,
        "\n".join(f"{each} · {each.owner} · {each.due} · {each.get_state_display()}" for each in actions),
        finding.due,
        finding.stage_label,
        finding.verification,
        finding.closed_on,
    ]
