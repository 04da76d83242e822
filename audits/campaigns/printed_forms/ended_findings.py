"""A finding's form keeps the names and wording of the day on which the finding was closed or withdrawn."""

from django.db import transaction

from audits.campaigns.models import Finding
from audits.campaigns.printed_forms.nonconformity import NONCONFORMITY
from audits.common import history
from audits.reports import keeping
from audits.reports.copies import Copy


def keep_form(finding: Finding) -> None:
    """Call it after the step that ended the finding: the form is filled with no lock held."""
    if keeping.kept_with(finding).exists():  # it was closed before it was withdrawn
        return
    kept = keeping.make_kept_copies(finding, [Copy(NONCONFORMITY, Finding.objects.get(pk=finding.pk))])
    with transaction.atomic():
        history.locked(finding)
        keeping.store_kept_copies(finding, kept)


def keep_forms_of_ended_findings() -> None:
    """Those that ended under a version that kept no forms get theirs as they read now."""
    ended = Finding.objects.filter(state__in=[Finding.State.CLOSED, Finding.State.WITHDRAWN])
    for finding in keeping.without_kept_copies(ended).only("pk"):
        keep_form(finding)
