from functools import partial

from django.core.files.base import ContentFile
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.common.errors import Refusal, require
from audits.common.pages import form_page
from audits.jobs import queue
from audits.standards import importing, quality, sample
from audits.standards.forms import AcceptForm
from audits.standards.models import Draft, Standard
from audits.standards.outlines.catalog import outline_for
from audits.standards.tasks import start_import


@require_POST
def upload(request: Request, pk: int | None = None) -> HttpResponse:
    require(request.user.can_manage)
    target = get_object_or_404(Standard, pk=pk) if pk else None
    if not (file := request.FILES.get("file")):
        raise Refusal(_("Choose a PDF first."))
    return redirect(start_import(file, file.name or "", request.user, target=target))


@require_POST
def try_sample(request: Request) -> HttpResponse:
    require(request.user.can_manage)
    return redirect(start_import(ContentFile(sample.sample_pdf()), sample.FILENAME, request.user))


def draft(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_manage)
    draft = get_object_or_404(Draft, pk=pk)
    if not draft.extraction:
        if draft.job and (request.user.is_admin or draft.job.started_by == request.user):
            return redirect(draft.job)
        return redirect("standards:index")
    found = importing.extraction_of(draft)
    proposal = importing.proposal(draft, found)
    target = proposal["target"]
    context = {
        "draft": draft,
        "target": target,
        "edited": [*target.clauses.filter(edited=True), *target.dropped.values()] if target else [],
        "report": quality.of_extraction(found, target.shipped if target else outline_for(proposal["code"])),
        "preview": [clause for clause in found.clauses if clause.number and clause.level <= 2][:60],
        "submit": _("Import"),
    }
    return form_page(
        request,
        partial(AcceptForm, initial=proposal),
        partial(importing.accept, found, request.user, file=str(draft.file), filename=draft.filename),
        title=draft.filename,
        done=_("Imported: %(count)s clauses.") % {"count": sum(bool(clause.number) for clause in found.clauses)},
        back="standards:index",
        template="standards/draft.html",
        context=context,
    )


@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_manage)
    draft = get_object_or_404(Draft, pk=pk)
    if draft.job:
        queue.cancel(draft.job)
    importing.discard(draft)
    return redirect("standards:index")


def report(request: Request, pk: int) -> HttpResponse:
    standard = get_object_or_404(Standard, pk=pk)
    context = {"standard": standard, "report": quality.of_standard(standard) if standard.file else None}
    return render(request, "standards/quality.html", context | {"edited": standard.clauses.filter(edited=True)})
