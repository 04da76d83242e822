from django.utils.translation import gettext_lazy as _

from audits.gaps import matches
from audits.jobs.models import Job
from audits.jobs.registry import task
from audits.standards.models import Standard


@task(_("Match own documents with a standard"), minutes=30, megabytes=2500)
def match_documents(job: Job, standard: int) -> None:
    for found in Standard.objects.filter(pk=standard):
        matches.refresh(found)
