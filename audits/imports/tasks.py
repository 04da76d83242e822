from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from audits.common.errors import Refusal
from audits.imports import applying, flow
from audits.imports.models import Upload
from audits.jobs.models import Job
from audits.jobs.registry import task

KEPT_FOR = timedelta(days=3)  # over a weekend


@task(gettext_lazy("Import a spreadsheet"), minutes=30, megabytes=2000)
def apply_import(job: Job, upload_id: int, fingerprint: str, ticked_since: list[str], rows: int) -> str:
    """Leads back to the import's own page, which shows how it went."""
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        raise Refusal(gettext("This file has already been imported or discarded."))
    if not upload.is_finished:
        try:
            applying.apply(upload, fingerprint, ticked_since, lambda planned: job.progress(planned, rows))
        except Refusal as refusal:
            flow.save(upload, outcome=applying.nothing_imported(refusal))
        except (PermissionDenied, Http404) as error:
            raise Refusal(gettext("You can no longer import into these records.")) from error
    return upload.get_absolute_url()


def running_import(upload: Upload) -> Job | None:
    return Job.objects.active().filter(name=apply_import.name, arguments__upload_id=upload.pk).first()


@task(gettext_lazy("Clear abandoned imports"), daily_at=3)
def clear_abandoned_imports(job: Job) -> None:
    for upload in Upload.objects.filter(touched_at__lt=timezone.now() - KEPT_FOR):
        flow.discard(upload)
        upload.delete()
