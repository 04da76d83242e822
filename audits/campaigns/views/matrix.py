import re

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from audits.accounts.models import Department, Request
from audits.campaigns.matrix import Cell, matrix_of, set_responsibilities
from audits.campaigns.models import Responsibility
from audits.common.errors import Refusal, StaleWrite, require
from audits.common.pages import page_of
from audits.standards.checklist import topics
from audits.standards.models import USUAL, Standard

CLAUSES_A_PAGE = 100
CELL_NAME = re.compile(r"(?P<clause>\d{1,12})-(?P<department>\d{1,12})")


def edit(request: Request) -> HttpResponse:
    require(request.user.sees_everything)
    chosen = request.GET.get("standard", "")
    standard = get_object_or_404(Standard, pk=chosen) if chosen.isdecimal() else Standard.objects.by_code(USUAL)
    typed, seen = _posted_cells(request)
    context: dict[str, object] = {}
    if request.method == "POST":
        try:
            set_responsibilities(standard, request.user, typed, seen)
        except Refusal as refusal:  # the page comes back as it is stored now, with the person's cells still to save
            context = {"error": refusal, "conflicts": refusal.conflicts if isinstance(refusal, StaleWrite) else []}
        else:
            messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
    departments = list(Department.objects.all())
    page = page_of(request, [topic.clause for topic in topics(standard)], CLAUSES_A_PAGE)
    roles = matrix_of(standard)
    rows = []
    for clause in page:
        cells = []
        for department in departments:
            stored = roles.get((clause.pk, department.pk), "")
            cells.append((f"{clause.pk}-{department.pk}", stored, typed.get((clause.pk, department.pk), stored)))
        rows.append((clause, cells))
    context |= {
        "standard": standard,
        "standards": Standard.objects.values_list("pk", "code"),
        "departments": departments,
        "page": page,
        "rows": rows,
        "editable": request.user.can_manage,
    }
    return render(request, "campaigns/matrix.html", context)


def _posted_cells(request: Request) -> tuple[dict[Cell, str], dict[Cell, str]]:
    """The page posts only the cells that this person changed: their new roles, and the roles that it showed."""
    typed, seen = {}, {}
    for name, role in request.POST.dict().items():
        if (match := CELL_NAME.fullmatch(name)) and role in ("", *Responsibility.Role.values):
            cell = int(match["clause"]), int(match["department"])
            typed[cell] = role
            if (shown := request.POST.get(f"seen-{name}")) is not None:
                seen[cell] = shown
    return typed, seen
