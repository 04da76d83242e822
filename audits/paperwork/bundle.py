"""All of an audit's paperwork that a person may read, and the same as one ZIP with its evidence."""

from itertools import groupby

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.models import Action
from audits.binder import issuing
from audits.binder.copies import Copy
from audits.binder.models import Filing
from audits.binder.registry import forms
from audits.campaigns.models import Audit, Finding, Item, Programme
from audits.evidence.archive import Archive
from audits.office.writer import write_xlsx
from audits.paperwork.distribution import DISTRIBUTION, distribution_sheet
from audits.paperwork.facts import name_of
from audits.paperwork.nonconformity import NONCONFORMITY
from audits.paperwork.planning import PROGRAMME


def copies_of(audit: Audit, user: User) -> list[Copy]:
    """The year's programme, then every room's forms of the audit itself."""
    programmes = PROGRAMME.visible_to(user).filter(year=audit.starts_on.year)
    planned: list[Programme] = list(programmes) if audit.kind == Audit.Kind.INTERNAL else []
    return [Copy(PROGRAMME, programme) for programme in planned] + [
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
    findings = findings_of(audit, user).prefetch_related("evidence", "clauses__standard")
    copies = copies_of(audit, user) + [Copy(NONCONFORMITY, finding) for finding in findings]
    for form, group in groupby(copies, lambda copy: copy.form):
        same = list(group)
        folder = [str(form.name)] if len(same) > 1 else []
        for filename, content in issuing.current_files(same):
            archive.add(content, *folder, filename)
        filings = Filing.objects.visible_to(user).filter(key=form.key, record_id__in={copy.record.pk for copy in same})
        for filing in filings.prefetch_related("evidence"):
            for scan in filing.evidence.all():
                archive.add_evidence(scan, _("Signed copy"), str(form.name))
    if DISTRIBUTION.is_for(audit, user):
        archive.add(write_xlsx([distribution_sheet(audit)]), f"{DISTRIBUTION.name}.xlsx")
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
