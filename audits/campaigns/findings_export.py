"""The list of findings as a spreadsheet."""

from django.db.models import Prefetch
from django.utils.translation import gettext as _

from audits.actions.models import Action
from audits.campaigns.models import Finding
from audits.campaigns.models.findings import FindingQuerySet
from audits.office.writer import CellLink, Column, Sheet, Value


def findings_sheet(findings: FindingQuerySet, site: str) -> Sheet:
    columns = [
        Column(_("Number"), 10),
        Column(_("Date"), 11),
        Column(_("Source"), 10),
        Column(_("Department"), 12),
        Column(_("Clause"), 12),
        Column(_("Kind"), 10),
        Column(_("Grade"), 7),
        Column(_("What was found"), 36),
        Column(_("Correction"), 24),
        Column(_("Cause"), 24),
        Column(_("Similar cases"), 20),
        Column(_("Corrective action"), 32),
        Column(_("Close by"), 11),
        Column(_("Status"), 12),
        Column(_("Verification"), 24),
        Column(_("Closed on"), 11),
    ]
    actions = Prefetch("actions", Action.objects.select_related("owner"))
    loaded = findings.select_related("department").prefetch_related(actions).iterator(500)
    return Sheet(_("Findings"), columns, (_cells(finding, site) for finding in loaded))


def _cells(finding: Finding, site: str) -> list[Value]:
    """In the order of the columns."""
    actions = [f"{each} · {each.owner} · {each.due} · {finding.progress_of(each)}" for each in finding.actions.all()]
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
        "\n".join(actions),
        finding.due,
        finding.stage_label,
        finding.verification,
        finding.closed_on,
    ]
