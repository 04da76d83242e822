from collections.abc import Sequence

from django.core.files import File
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from audits import extraction
from audits.accounts.models import User
from audits.common import storage
from audits.common.errors import Refusal, require
from audits.common.language import list_of
from audits.documents import filing
from audits.documents.models import Document, Upload
from audits.documents.reading import read_all
from audits.jobs import queue
from audits.jobs.models import Job
from audits.jobs.registry import task
from audits.standards.importing import refusal_for
from audits.text.vocabulary import segmenter

MAX_FILES = 100  # at a time: Django's own limit on a request


@task(_("Read own documents"), minutes=180, megabytes=2500)
def read_documents(job: Job, document: int | None) -> str:
    """Each file is settled in a transaction of its own, so a second run goes on where the first stopped."""
    waiting = list(Upload.objects.filter(job=job, outcome=""))
    target = Document.objects.filter(pk=document).first() if document else None
    readings = read_all([(storage.local_path(str(upload.file)), upload.filename) for upload in waiting])
    assert job.started_by
    segmenter()  # slow to load, so not while holding the database
    for done, (upload, reading) in enumerate(zip(waiting, readings, strict=True), 1):
        file, upload.file = str(upload.file), ""
        with transaction.atomic():
            if isinstance(reading, Refusal):
                upload.outcome, upload.cause = Upload.Outcome.REFUSED, str(reading)
            else:
                upload.revision, upload.outcome = filing.file_reading(
                    reading, job.started_by, file=file, filename=upload.filename, document=target
                )
            upload.save()
            storage.release(file)
        job.progress(done, len(waiting))
    return reverse("documents:batch", args=[job.pk])


def start_upload(files: Sequence[File], by: User, *, document: Document | None = None) -> Job:
    """Keep the files and queue their reading; for a named `document`, as its new version."""
    require(by.can_manage)
    if not 0 < len(files) <= MAX_FILES:
        raise Refusal(_("Choose from 1 to %(limit)s files.") % {"limit": MAX_FILES})
    uploads = [Upload(filename=(file.name or "")[-255:]) for file in files]
    for upload, file in zip(uploads, files, strict=True):
        if file.size > extraction.MAX_BYTES:
            upload.outcome, upload.cause = Upload.Outcome.REFUSED, str(refusal_for(extraction.Cause.TOO_LARGE))
        else:
            upload.file = storage.store(file)
    with transaction.atomic():
        job = queue.enqueue(read_documents, by, subject=list_of(uploads), document=document and document.pk)
        for upload in uploads:
            upload.job = job
        Upload.objects.bulk_create(uploads)
    return job
