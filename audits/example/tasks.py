from django.utils.translation import gettext_lazy as _

from audits.example import company
from audits.jobs.models import Job
from audits.jobs.registry import task


@task(_("Build the example company"))
def build_example(job: Job) -> str:
    company.build()
    return "/"
