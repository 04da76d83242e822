from dataclasses import replace

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.common.errors import Refusal, require
from audits.common.pages import download
from audits.reports import issuing
from audits.reports.copies import Copy
from audits.reports.models import Filing, Issue, paper_language
from audits.reports.registry import PrintedForm, forms


def declared(key: str) -> PrintedForm:
    if key not in forms():
        raise Http404
    return forms()[key]


def asked_language(request: Request) -> str:
    """That of the paper, which need not be the reader's own."""
    asked = request.GET.get("lang", "")
    return asked if asked in dict(settings.LANGUAGES) else paper_language()


def asked_copy(request: Request, key: str, pk: int) -> tuple[Copy, Issue | None]:
    """The copy that the address names, and the stored issue that stands for it, if there is one."""
    form = declared(key)
    record = get_object_or_404(form.visible_to(request.user), pk=pk)
    departments = {str(each.pk) if each else "": each for each in form.copies_for(record, request.user)}
    issues = {str(each.number): each for each in issuing.issues_of(form, record)} if "issue" in request.GET else {}
    try:
        department = departments[request.GET.get("department", "")]
        issued = issues[request.GET["issue"]] if "issue" in request.GET else issuing.issue_in_force(form, record)
    except KeyError as error:
        raise Http404 from error
    copy = Copy(form, record, department, blank=form.can_be_blank and "blank" in request.GET)
    return (replace(copy, issue=issued.number), issued) if issued else (copy, None)


def read(request: Request, key: str, pk: int) -> HttpResponse:
    language = asked_language(request)
    with translation.override(language):
        copy, issued = asked_copy(request, key, pk)
        copy = replace(copy, abridged="whole" not in request.GET)
        paper = mark_safe(issuing.stored(issued.page).decode() if issued else copy.html())
        issues = list(issuing.issues_of(copy.form, copy.record).prefetch_related("by")) if copy.form.frozen else []
    context = {
        "copy": copy,
        "paper": paper,
        "abridged": not issued and copy.leaves_rows_out,
        "issued": issued,
        "issues": issues,
        "in_force": issues and copy.form.is_frozen(copy.record) and issues[0],
        "other_languages": [pair for pair in settings.LANGUAGES if pair[0] != language],
        "filing": Filing.objects.filter(**issuing.place_of(copy)).first(),
    }
    return render(request, "reports/read.html", context)


def word(request: Request, key: str, pk: int) -> HttpResponse:
    with translation.override(asked_language(request)):
        copy, issued = asked_copy(request, key, pk)
        return (
            download(issuing.stored(issued.word), issued.filename) if issued else download(copy.word(), copy.filename)
        )


@require_POST
def file_scan(request: Request, key: str, pk: int) -> HttpResponse:
    copy, _issued = asked_copy(request, key, pk)
    require(request.user.can_audit)
    if not (files := request.FILES.getlist("files")):
        raise Refusal(_("Choose a file first."))
    filing = issuing.file_scans(copy, request.user, files)
    messages.success(request, _("The signed copy is filed."))
    return redirect(filing)
