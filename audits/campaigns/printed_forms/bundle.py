"""All of an audit's paperwork that a person may read, and the same as one ZIP with its evidence."""

from itertools import groupby

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.models import Action
from audits.campaigns.models import Audit, Finding, Item
from audits.campaigns.printed_forms.distribution import DISTRIBUTION, distribution_sheet
from audits.campaigns.printed_forms.facts import name_of
from audits.campaigns.printed_forms.matrix import MATRIX
from audits.campaigns.printed_forms.nonconformity import CLAUSES, NONCONFORMITY
from audits.campaigns.printed_forms.planning import PROGRAMME
from audits.evidence.archive import Archive
from audits.office.writer import write_xlsx
from audits.reports.bundling import add_forms
from audits.reports.copies import Copy
from audits.reports.registry import forms


def copies_of(audit: Audit, user: User) -> list[Copy]:
    """The responsibility matrix and the year's programme, then every room's forms of the audit itself."""
    matrices = MATRIX.visible_to(user).filter(pk__in=audit.standards.all())
    programmes = PROGRAMME.visible_to(user).filter(year=audit.starts_on.year)
    planned = [(MATRIX, matrices), (PROGRAMME, programmes)] if audit.kind == Audit.Kind.INTERNAL else []
    return [Copy(form, record) for form, records in planned for record in records] + [
        Copy(form, audit, department)
        for form in forms().values()
        if form.is_for(audit, user)
        for department in form.copies_for(audit, user)
    ]


def findings_of(audit: Audit, user: User) -> QuerySet[Finding]:
    standing = audit.findings.standing().filter(pk__in=NONCONFORMITY.visible_to(user))
    return standing.with_stage().select_related("department").order_by("year", "serial")


def bundle(audit: Audit, user: User) -> Archive:
    archive = Archive()
    findings = findings_of(audit, user).prefetch_related("evidence", CLAUSES)
    copies = copies_of(audit, user) + [Copy(NONCONFORMITY, finding) for finding in findings]
    copies.sort(key=lambda copy: (copy.form.frozen is not None, copy.form == DISTRIBUTION))  # what sums up comes last
    places = add_forms(archive, copies, user)
    if DISTRIBUTION in places:
        archive.add(write_xlsx([distribution_sheet(audit)]), f"{places[DISTRIBUTION]}.xlsx")
    _add_row_evidence(archive, audit, user)
    for finding in findings:
        for evidence in finding.evidence.all():
            archive.add_evidence(evidence, _("Evidence"), finding.number)
        for action in Action.objects.visible_to(user).filter(findings=finding).prefetch_related("evidence"):
            for evidence in action.evidence.all():
                archive.add_evidence(evidence, _("Evidence"), finding.number, _("Corrective action"))
    return archive


def _add_row_evidence(archive: Archive, audit: Audit, user: User) -> None:
    """In folders named after the row's number on its department's checklist."""
    items = Item.objects.filter(audit=audit).visible_to(user).select_related("department").prefetch_related("evidence")
    for department, rows in groupby(items.iterator(500), lambda item: item.department):
        for number, item in enumerate(rows, 1):
            for evidence in item.evidence.all():
                archive.add_evidence(evidence, _("Evidence"), name_of(department), f"{number:03} {item.reference}")
