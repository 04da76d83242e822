from django.apps import apps
from django.utils.translation import gettext_lazy as _

from audits.common.errors import Refusal
from audits.jobs.models import Job
from audits.jobs.registry import task
from audits.reports import approving


@task(_("Approve and issue the report"), minutes=60, megabytes=2000)
def approve_and_issue(job: Job, model: str, record_id: int, version: int, last_change: int) -> str:
    record = apps.get_model(model).objects.filter(pk=record_id).first()
    if record is None:
        raise Refusal(_("The record has been deleted."))
    by = job.started_by
    if by is None or not by.has_access:
        raise Refusal(_("The person who approved it can no longer sign in."))
    approving.approve(record, by, approving.Seen(version, last_change), job.progress)
    return approving.rules_for(record).page_of(record)
