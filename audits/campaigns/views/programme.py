from functools import partial

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Department, Organisation, Request
from audits.campaigns import programme
from audits.campaigns.forms.programme import ProgrammeForm
from audits.campaigns.matrix import matrix_of, set_responsibilities
from audits.campaigns.models import Programme, Responsibility
from audits.common.errors import require
from audits.common.pages import form_page, page_of
from audits.standards.checklist import topics
from audits.standards.models import USUAL, Standard


def _programme(year: int) -> Programme:
    if year not in programme.YEARS:
        raise Http404
    return Programme.objects.filter(year=year).first() or Programme(year=year)


def annual(request: Request, year: int | None = None) -> HttpResponse:
    require(request.user.sees_everything)
    record = _programme(year or timezone.localdate().year)
    context = {"programme": record, "progress": programme.progress(record.year), "months": range(1, 13)}
    return render(request, "campaigns/programme.html", context)


def edit_annual(request: Request, year: int) -> HttpResponse:
    require(request.user.can_manage)
    record = _programme(year)
    return form_page(
        request,
        ProgrammeForm,
        partial(programme.save_programme, record, request.user),
        instance=record,
        initial={} if record.pk else {"standards": Standard.objects.usual(), "scope": Organisation.current().scope},
        title=str(record),
        back=resolve_url("campaigns:programme", year),
        template="campaigns/programme_form.html",
        context={"months": range(1, 13)},
    )


@require_POST
def approve_annual(request: Request, year: int, version: int) -> HttpResponse:
    return redirect(programme.approve_programme(get_object_or_404(Programme, year=year), request.user, version=version))


def matrix(request: Request) -> HttpResponse:
    require(request.user.sees_everything)
    chosen = request.GET.get("standard", "")
    standard = get_object_or_404(Standard, pk=chosen) if chosen.isdecimal() else Standard.objects.by_code(USUAL)
    departments, cells = list(Department.objects.all()), matrix_of(standard)
    page = page_of(request, [topic.clause for topic in topics(standard)], 100)
    shown = {f"{clause.pk}-{each.pk}": (clause.pk, each.pk) for clause in page for each in departments}
    if request.method == "POST":
        # Only cells that this person changed are posted, so two people's work never overwrites each other's.
        roles = {cell: request.POST[name] for name, cell in shown.items() if name in request.POST}
        valid = {cell: role for cell, role in roles.items() if role in ("", *Responsibility.Role.values)}
        set_responsibilities(standard, request.user, valid)
        messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    context = {
        "standard": standard,
        "standards": Standard.objects.values_list("pk", "code"),
        "departments": departments,
        "page": page,
        "rows": [
            (clause, [(f"{clause.pk}-{each.pk}", cells.get((clause.pk, each.pk), "")) for each in departments])
            for clause in page
        ],
        "editable": request.user.can_manage,
    }
    return render(request, "campaigns/matrix.html", context)
