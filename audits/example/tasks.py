from django.utils.translation import gettext_lazy as _

from audits.jobs.models import Job
from audits.jobs.registry import task


@task(_("Build the example company"))
def build_example(job: Job) -> str:
    from audits.example import company  # only here, in the job's own process: it can change the clock

    company.build()
    return "/"
