"""Approved forms are kept as they were issued, and the scans of signed paper beside them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import history, storage
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.evidence.attaching import attach
from audits.reports.copies import Copy, word_files
from audits.reports.models import Filing, Issue, paper_language
from audits.reports.registry import PrintedForm, forms


@transaction.atomic
def issue(record: Any, by: User) -> None:
    """Store each form that is issued on this record's approval, in every language. The caller has just approved it."""
    for form in forms().values():
        if not (form.frozen and form.is_for(record, by) and form.is_frozen(record)):
            continue
        number = issues_of(form, record).count() + 1
        # The approver's own language first, so that a refusal is in it.
        for language in sorted(dict(settings.LANGUAGES), key=lambda each: each != paper_language()):
            with translation.override(language):
                copy = Copy(form, record, issue=number)
                word, page = (storage.store(ContentFile(content)) for content in (copy.word(), copy.html().encode()))
                files = {"filename": copy.filename, "word": word, "page": page}
            Issue.objects.create(key=form.key, record_id=record.pk, number=number, language=language, by=by, **files)
        # Paper is often signed first and approved on the site afterwards.
        Filing.objects.filter(key=form.key, record_id=record.pk, issue=0).update(issue=number)
        history.note(issues_of(form, record)[0], by, Change.Kind.CREATED, on=record)


def check_deletable(record: Any) -> None:
    """Deleting a record would put what is filed under it out of reach."""
    if Issue.objects.filter(_filed_under(record)).exists() or signed_copies(record).exists():
        raise Refusal(_("A report has been issued or a signed copy filed for this record, so it cannot be deleted."))


def signed_copies(record: Any) -> QuerySet[Filing]:
    return Filing.objects.filter(_filed_under(record)).exclude(evidence=None)


def _filed_under(record: Any) -> Q:
    return Q(key__in=[key for key, form in forms().items() if isinstance(record, form.model)], record_id=record.pk)


def issues_of(form: PrintedForm, record: Any) -> QuerySet[Issue]:
    """In the active language, the latest first."""
    return Issue.objects.filter(key=form.key, record_id=record.pk, language=paper_language())


def issue_in_force(form: PrintedForm, record: Any) -> Issue | None:
    return issues_of(form, record).first() if form.is_frozen(record) else None


def current_files(copies: Sequence[Copy]) -> list[tuple[str, bytes]]:
    """Name and content for copies of one form: as issued while the record is approved, and otherwise live."""
    issues = [issue_in_force(copy.form, copy.record) for copy in copies]
    live = iter(word_files([copy for copy, issued in zip(copies, issues, strict=True) if not issued]))
    return [
        (issued.filename, stored(issued.word)) if issued else (copy.filename, next(live))
        for copy, issued in zip(copies, issues, strict=True)
    ]


def stored(file: Any) -> bytes:
    with file.open("rb"):
        return file.read()


def file_scans(copy: Copy, by: User, files: Iterable[File]) -> Filing:
    """`copy.issue` is the number of the issue that was signed, if any."""
    require(by.can_audit and copy.form.is_for(copy.record, by))
    with transaction.atomic():
        history.locked(copy.record)
        filing = Filing.objects.get_or_create(**place_of(copy))[0]
    for file in files:
        attach(filing, by, file)
    return filing


def place_of(copy: Copy) -> dict[str, Any]:
    return {"key": copy.form.key, "record_id": copy.record.pk, "department": copy.department, "issue": copy.issue}
