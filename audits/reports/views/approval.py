"""What a room's view does when its `{% approve_button %}` is pressed."""

from dataclasses import asdict

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from audits.accounts.models import Request
from audits.common import history
from audits.common.forms import Form
from audits.common.models import Record
from audits.jobs import queue
from audits.jobs.models import Job
from audits.reports import approving
from audits.reports.tasks import approve_and_issue


class ApprovalForm(Form):
    version = forms.IntegerField(required=False)
    last_change = forms.IntegerField(required=False, min_value=0, max_value=2**62)


def approve_as_seen(request: Request, record: Record) -> HttpResponse:
    """Approve a small record at once. For a large one, lead to the job that does it."""
    form = ApprovalForm(request.POST)
    # A number that cannot be read matches no version.
    seen = approving.Seen(**form.cleaned_data) if form.is_valid() else approving.Seen(version=0)
    rules = approving.rules_for(record)
    if not rules.is_slow(record):
        approving.approve(record, request.user, seen)
        return redirect(rules.page_of(record))

    _stored, seen = approving.checked_for_approval(record, request.user, seen)
    arguments = {"model": record._meta.label_lower, "record_id": record.pk, **asdict(seen)}
    with transaction.atomic():
        history.locked(record)
        own_jobs = Job.objects.active().filter(name=approve_and_issue.name, started_by=request.user)
        job = own_jobs.filter(arguments=arguments).first()
        if job is None:
            job = queue.enqueue(approve_and_issue, request.user, subject=str(record), **arguments)
    return redirect(job)
