from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from audits.accounts.models import Department, Request
from audits.campaigns.matrix import Cell, matrix_of, set_responsibilities
from audits.campaigns.models import Responsibility
from audits.common.errors import require
from audits.common.pages import page_of
from audits.standards.checklist import topics
from audits.standards.models import USUAL, Clause, Standard

CLAUSES_A_PAGE = 100


def edit(request: Request) -> HttpResponse:
    require(request.user.sees_everything)
    chosen = request.GET.get("standard", "")
    standard = get_object_or_404(Standard, pk=chosen) if chosen.isdecimal() else Standard.objects.by_code(USUAL)
    departments = list(Department.objects.all())
    page = page_of(request, [topic.clause for topic in topics(standard)], CLAUSES_A_PAGE)
    if request.method == "POST":
        set_responsibilities(standard, request.user, _posted_roles(request, page, departments))
        messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    roles = matrix_of(standard)
    rows = []
    for clause in page:
        cells = [(_field_name(clause, each), roles.get((clause.pk, each.pk), "")) for each in departments]
        rows.append((clause, cells))
    context = {
        "standard": standard,
        "standards": Standard.objects.values_list("pk", "code"),
        "departments": departments,
        "page": page,
        "rows": rows,
        "editable": request.user.can_manage,
    }
    return render(request, "campaigns/matrix.html", context)


def _field_name(clause: Clause, department: Department) -> str:
    return f"{clause.pk}-{department.pk}"


def _posted_roles(request: Request, clauses: Sequence[Clause], departments: Sequence[Department]) -> dict[Cell, str]:
    """The page posts only the cells that this person changed, so two people's work never overwrites each other's."""
    allowed = {"", *Responsibility.Role.values}
    roles = {}
    for clause in clauses:
        for department in departments:
            role = request.POST.get(_field_name(clause, department))
            if role is not None and role in allowed:
                roles[clause.pk, department.pk] = role
    return roles
