from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import User
from audits.common.errors import Deleted
from audits.gaps import matches
from audits.gaps.assessing import start_assessment
from audits.jobs.models import Job
from audits.jobs.registry import task
from audits.standards.models import Standard


@task(_("Match own documents with a standard"), minutes=30, megabytes=2500)
def match_documents(job: Job, standard: int) -> None:
    for found in Standard.objects.filter(pk=standard):
        matches.refresh(found, job.progress)


@task(_("Prepare a gap analysis"), minutes=30, megabytes=2500)
def prepare_assessment(job: Job, standard: int, title: str, team: list[int]) -> str:
    assessed = Standard.objects.filter(pk=standard).first()
    if not (assessed and job.started_by):
        raise Deleted
    matches.refresh(assessed, job.progress)
    audit = start_assessment(job.started_by, standard=assessed, title=title, team=User.objects.filter(pk__in=team))
    return reverse("campaigns:checklist", args=[audit.pk])
