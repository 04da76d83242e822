from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from audits.common.errors import Deleted
from audits.editions.assessing import start_transition
from audits.editions.linking import up_to_date
from audits.editions.models import Comparison
from audits.gaps import matches
from audits.jobs.models import Job
from audits.jobs.registry import task


@task(_("Compare two editions again"))
def compare_again(job: Job, comparison: int) -> None:
    for found in Comparison.objects.filter(pk=comparison):
        up_to_date(found)


@task(_("Prepare a transition assessment"), minutes=30, megabytes=2500)
def prepare_transition(job: Job, comparison: int) -> str:
    found = Comparison.objects.filter(pk=comparison).first()
    if not (found and job.started_by):
        raise Deleted
    matches.refresh(found.new, job.progress)
    return reverse("campaigns:checklist", args=[start_transition(found, job.started_by).pk])
