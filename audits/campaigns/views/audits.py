"""The list of audits, a new audit, and an audit's overview and plan."""

from functools import partial
from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Department, Request, User
from audits.campaigns import approval, planning, programme
from audits.campaigns.checklist_building import matrix_rows
from audits.campaigns.forms import audits as forms
from audits.campaigns.models import Audit, Item, Programme, Responsibility
from audits.campaigns.models.items import AUDITED
from audits.campaigns.plan_coverage import coverage
from audits.campaigns.planning import Start
from audits.campaigns.views.getters import audit_context, led_audit, visible_audit
from audits.common.errors import require
from audits.common.pages import form_page, page_of
from audits.standards.models import Standard

AUDITS_A_PAGE = 20


def index(request: Request) -> HttpResponse:
    filters = forms.AuditFilters(request.GET)
    audits = Audit.objects.visible_to(request.user).filter(**filters.chosen).select_related("leader")
    page = page_of(request, audits, AUDITS_A_PAGE)
    items = Item.objects.visible_to(request.user).filter(audit__in=[audit.pk for audit in page]).order_by()
    counts = {row["audit"]: row for row in items.values("audit").annotate(audited=AUDITED, total=Count("pk"))}
    listed = [(audit, counts.get(audit.pk)) for audit in page]
    return render(request, "campaigns/index.html", {"filters": filters, "page": page, "rows": listed})


def new(request: Request) -> HttpResponse:
    require(request.user.can_audit)
    asked = request.GET.get("year", "")
    year = int(asked) if asked in map(str, programme.YEARS) else timezone.localdate().year
    planned = Programme.objects.filter(year=year).first()

    def save(earlier: Audit | None, **values: Any) -> Audit | str:
        if values["start"] != Start.COPY:
            earlier = None  # its field was hidden, and may still hold an earlier choice
        audit = planning.create_audit(request.user, earlier=earlier, **programme.plan_of(year), **values)
        if values["start"] == Start.WHOLE:
            return resolve_url("campaigns:checklist", audit.pk)
        return audit

    return form_page(
        request,
        forms.NewAuditForm,
        save,
        initial={} if request.method == "POST" else _proposal(request, year, planned),
        title=_("New audit"),
        back="campaigns:index",
        template="campaigns/new_audit.html",
        context={"submit": _("Start"), "programme": planned},
    )


def _proposal(request: Request, year: int, planned: Programme | None) -> dict[str, object]:
    """The standards are those in the address, or else the programme's, or else the usual ones."""
    standards = [int(pk) for pk in request.GET.getlist("standard") if pk.isdecimal() and len(pk) < 10]
    if planned and not standards:
        standards = list(planned.standards.values_list("pk", flat=True))
    if not standards:
        standards = list(Standard.objects.usual())
    has_matrix = Responsibility.objects.filter(clause__standard__in=standards).exists()
    return {
        "title": _("%(year)s internal audit") % {"year": year},
        "standards": standards,
        "start": Start.MATRIX if has_matrix else Start.WHOLE,
        "departments": programme.due_departments(year),
    }


def detail(request: Request, pk: int) -> HttpResponse:
    audit, user = visible_audit(request, pk), request.user
    items = Item.objects.filter(audit=audit).visible_to(user)
    sessions = audit.sessions.with_details()
    if not user.sees_everything:
        sessions = sessions.filter(Q(department=None) | Q(department__in=user.department_ids))
    is_being_planned = audit.kind == Audit.Kind.INTERNAL and audit.is_open
    context = {
        "tally": items.tally(),
        "departments": items.by_department(),
        "is_scheduled": audit.is_open and audit.sessions.visits_of(user).exists(),
        "sessions": sessions,
        "coverage": coverage(audit) if user.sees_everything and is_being_planned else None,
        "exemptions": audit.exemptions.select_related("auditor", "department"),
        "plans": is_being_planned and audit.may_lead(user),
        "may_reopen": approval.may_reopen(audit, user),
        "approval_question": _approval_question(audit, user),
    }
    return render(request, "campaigns/overview.html", audit_context(request, audit) | context)


def _approval_question(audit: Audit, user: User) -> str:
    if user.pk == audit.leader_id:
        return _(
            "You led this work, so the report will name you as both its author and its approver. "
            "Approval locks the records and issues the report. Go on?"
        )
    return _("Approval locks the records and issues the report. Go on?")


def edit(request: Request, pk: int) -> HttpResponse:
    audit = led_audit(request, pk)
    save = partial(planning.edit_audit, audit, request.user)
    title = _("Edit the plan")
    return form_page(request, forms.AuditForm, save, instance=audit, title=title, back=audit, delete="campaigns:delete")


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    planning.delete_audit(visible_audit(request, pk), request.user)
    return redirect("campaigns:index")


def build(request: Request, pk: int) -> HttpResponse:
    audit = led_audit(request, pk)
    offered = {row.department_id for row in matrix_rows(audit) if row.department_id}
    return form_page(
        request,
        partial(forms.DepartmentsForm, offered=offered),
        partial(planning.build_from_matrix, audit, request.user),
        title=_("Add from the matrix"),
        back=audit,
        template="campaigns/add_from_matrix.html",
        context={"offered": offered},
    )


@require_POST
def remove_department(request: Request, pk: int, department: int) -> HttpResponse:
    audit = visible_audit(request, pk)
    planning.remove_department(audit, request.user, get_object_or_404(Department, pk=department))
    return redirect("campaigns:close" if "closing" in request.POST else "campaigns:detail", pk)


def excuse(request: Request, pk: int, department: int) -> HttpResponse:
    audit, user = visible_audit(request, pk), request.user
    require(audit.may_record(user))
    save = partial(planning.excuse, audit, user, auditor=user, department=get_object_or_404(Department, pk=department))
    back = resolve_url("campaigns:checklist", pk) + f"?department={department}"
    return form_page(request, forms.ReasonForm, save, title=_("Reason for auditing one’s own department"), back=back)
