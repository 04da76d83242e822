from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.imports import flow
from audits.imports.models import Upload
from audits.jobs.models import Job
from audits.jobs.registry import task

KEPT_FOR = timedelta(days=3)  # over a weekend


@task(_("Clear abandoned imports"), daily_at=3)
def clear_abandoned_imports(job: Job) -> None:
    for upload in Upload.objects.filter(touched_at__lt=timezone.now() - KEPT_FOR):
        flow.discard(upload)
