from collections.abc import Sequence

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from audits import extraction
from audits.accounts.models import User
from audits.common import history, storage
from audits.common.errors import Deleted, Refusal, require
from audits.common.language import list_of
from audits.documents import filing, versions
from audits.documents.models import Document, Revision, Upload
from audits.documents.reading import DocumentContents, read_all
from audits.jobs import queue
from audits.jobs.models import Job
from audits.jobs.registry import task
from audits.standards.importing import refusal_for

Outcome = Upload.Outcome
MAX_FILES = settings.DATA_UPLOAD_MAX_NUMBER_FILES or 0


@task(gettext_lazy("Read own documents"), minutes=180, megabytes=2500)
def read_documents(job: Job, document: int | None, confirmed: bool = False) -> str:
    """Each file is settled in a transaction of its own, so a second run goes on where the first stopped."""
    waiting = list(Upload.objects.filter(job=job, outcome=""))
    readings = read_all([(storage.local_path(str(upload.file)), upload.filename) for upload in waiting])
    assert job.started_by
    for done, (upload, reading) in enumerate(zip(waiting, readings, strict=True), 1):
        try:
            if isinstance(reading, Refusal):
                raise reading
            _file(upload, reading, job.started_by, document, confirmed)
        except Refusal as refusal:
            _settle(upload, Outcome.REFUSED, cause=str(refusal))
        job.progress(done, len(waiting))
    filing.tell_watchers()
    return reverse("documents:batch", args=[job.pk])


def _file(upload: Upload, reading: DocumentContents, by: User, target_id: int | None, confirmed: bool) -> None:
    """A file that is meant for a document, but does not look like a version of it, waits for the person's word."""
    recognised = versions.recognise(reading)
    target = Document.objects.filter(pk=target_id).first() if target_id else None
    if target_id and not target:
        raise Deleted
    if target and target != recognised and not confirmed and not Revision.objects.filter(file=upload.file).exists():
        message = gettext("This file calls itself “%(file)s”, and does not look like a version of “%(document)s”.")
        name = " ".join(filter(None, [reading.code, reading.title, reading.label]))
        upload.outcome, upload.cause = Outcome.DOUBTFUL, message % {"file": name, "document": target}
        upload.save()
        return
    prepared = filing.prepare(reading, target or recognised)
    with transaction.atomic():
        revision, outcome = filing.store(prepared, by, file=str(upload.file), filename=upload.filename)
        _settle(upload, outcome, revision=revision)


@transaction.atomic
def _settle(upload: Upload, outcome: str, *, cause: str = "", revision: Revision | None = None) -> None:
    Upload.objects.filter(pk=upload.pk).update(file="", outcome=outcome, cause=cause, revision=revision)
    storage.release(str(upload.file))


def start_upload(
    files: Sequence[File], by: User, *, document: Document | None = None, version: int | None = None
) -> Job:
    """Keep the files and queue their reading; for a named `document`, as its new version."""
    require(by.can_manage)
    if not 0 < len(files) <= MAX_FILES:
        raise Refusal(gettext("Choose from 1 to %(limit)s files.") % {"limit": MAX_FILES})
    uploads = [Upload(filename=(file.name or "")[-255:]) for file in files]
    for upload, file in zip(uploads, files, strict=True):
        if file.size > extraction.MAX_BYTES:
            upload.outcome, upload.cause = Outcome.REFUSED, str(refusal_for(extraction.Cause.TOO_LARGE))
        else:
            upload.file = storage.store(file)
    with transaction.atomic():
        if document:
            history.check_version(document, version)
        job = queue.enqueue(read_documents, by, subject=list_of(uploads), document=document.pk if document else None)
        for upload in uploads:
            upload.job = job
        Upload.objects.bulk_create(uploads)
    return job


def target_of(job: Job) -> Document | None:
    """The document whose new version this job was to read."""
    return Document.objects.filter(pk=job.arguments["document"]).first()


@transaction.atomic
def file_doubtful(upload: Upload, by: User, *, as_new_version: bool, version: int | None = None) -> Job:
    """Read a file that waits for the person's word again: as the new version after all, or like any other upload."""
    require(by.can_manage)
    upload = history.locked(upload)
    if upload.outcome != Outcome.DOUBTFUL:
        raise Refusal(gettext("This file has already been filed."))
    target_id = None
    if as_new_version:
        target_id = history.check_version(Document(pk=upload.job.arguments["document"]), version).pk
    upload.job = queue.enqueue(read_documents, by, subject=upload.filename, document=target_id, confirmed=True)
    upload.outcome = upload.cause = ""
    upload.save()
    return upload.job
