from functools import partial
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Department, Request
from audits.campaigns import checklist_building as rows
from audits.campaigns import lifecycle, planning, programme
from audits.campaigns.forms import audits as forms
from audits.campaigns.models import Audit, Item, Programme, Responsibility, Session
from audits.campaigns.models.items import AUDITED
from audits.campaigns.plan_coverage import coverage
from audits.campaigns.planning import Start
from audits.campaigns.views.getters import audit_context, led_audit, visible_audit
from audits.common.errors import require
from audits.common.pages import form_page, page_of
from audits.standards.models import Standard


def index(request: Request) -> HttpResponse:
    filters = forms.AuditFilters(request.GET)
    page = page_of(
        request, Audit.objects.visible_to(request.user).filter(**filters.chosen).select_related("leader"), 20
    )
    items = Item.objects.visible_to(request.user).filter(audit__in=[audit.pk for audit in page]).order_by()
    counts = {row["audit"]: row for row in items.values("audit").annotate(audited=AUDITED, total=Count("pk"))}
    listed = [(audit, counts.get(audit.pk)) for audit in page]
    return render(request, "campaigns/index.html", {"filters": filters, "page": page, "rows": listed})


def new(request: Request) -> HttpResponse:
    require(request.user.can_audit)
    asked = request.GET.get("year", "")
    year = int(asked) if asked in map(str, programme.YEARS) else timezone.localdate().year
    planned = SimpleLazyObject(lambda: Programme.objects.filter(year=year).first())

    def save(earlier: Audit | None, **values: Any) -> Any:
        earlier = earlier if values["start"] == Start.COPY else None  # the page then hides it
        audit = planning.create_audit(request.user, earlier=earlier, **programme.plan_of(year), **values)
        return resolve_url("campaigns:checklist", audit.pk) if values["start"] == Start.WHOLE else audit

    return form_page(
        request,
        forms.NewAuditForm,
        save,
        initial={} if request.method == "POST" else _proposal(request, year, planned),
        title=_("New audit"),
        back="campaigns:index",
        template="campaigns/new.html",
        context={"submit": _("Start"), "programme": planned},
    )


def _proposal(request: Request, year: int, planned: Any) -> dict[str, Any]:
    asked = [int(pk) for pk in request.GET.getlist("standard") if pk.isdecimal() and len(pk) < 10]
    standards = asked or (planned and [each.pk for each in planned.standards.all()]) or Standard.objects.usual()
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
    sessions = _sessions(audit)
    is_being_planned = audit.kind == Audit.Kind.INTERNAL and audit.is_open
    context = {
        "tally": items.tally(),
        "departments": items.by_department(),
        "is_scheduled": audit.is_open and audit.sessions.visits_of(user).exists(),
        "sessions": sessions
        if user.sees_everything
        else sessions.filter(Q(department=None) | Q(department__in=user.department_ids)),
        "coverage": coverage(audit) if user.sees_everything and is_being_planned else None,
        "exemptions": audit.exemptions.select_related("auditor", "department"),
        "plans": is_being_planned and audit.may_lead(user),
        "may_reopen": lifecycle.may_reopen(audit, user),
    }
    return render(request, "campaigns/overview.html", audit_context(request, audit) | context)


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
    offered = {row.department_id for row in rows.matrix_rows(audit) if row.department_id}
    return form_page(
        request,
        partial(forms.DepartmentsForm, offered=offered),
        partial(planning.build_from_matrix, audit, request.user),
        title=_("Add from the matrix"),
        back=audit,
        template="campaigns/build.html",
        context={"offered": offered},
    )


@require_POST
def remove_department(request: Request, pk: int, department: int) -> HttpResponse:
    audit = visible_audit(request, pk)
    planning.remove_department(audit, request.user, get_object_or_404(Department, pk=department))
    return redirect("campaigns:close" if "closing" in request.POST else "campaigns:detail", pk)


def _sessions(audit: Audit) -> QuerySet[Session]:
    return audit.sessions.select_related("department", "auditor").prefetch_related("clauses")


def edit_session(request: Request, pk: int, session: int | None = None) -> HttpResponse:
    audit = led_audit(request, pk)
    record = get_object_or_404(audit.sessions, pk=session) if session else Session(audit=audit)
    last, back = audit.sessions.last(), f"{audit.get_absolute_url()}#schedule"
    following = {"day": last.day, "starts": last.ends} if last else {"day": audit.starts_on}

    def save(**values: Any) -> str:
        planning.save_session(record, request.user, **values)
        return resolve_url("campaigns:new_session", pk) if "again" in request.POST else back

    return form_page(
        request,
        forms.SessionForm,
        save,
        instance=record,
        initial={} if session else following | {"department": request.GET.get("department")},
        title=_("Schedule") if session else _("Add to the schedule"),
        back=back,
        delete="campaigns:delete_session",
        template="campaigns/session_form.html",
        context=audit_context(request, audit) | {"sessions": _sessions(audit), "again": not session},
    )


@require_POST
def delete_session(request: Request, pk: int) -> HttpResponse:
    session = get_object_or_404(Session, pk=pk)
    planning.delete_session(session, request.user)
    return redirect(session.audit)


def excuse(request: Request, pk: int, department: int) -> HttpResponse:
    audit, user = visible_audit(request, pk), request.user
    require(audit.may_record(user))
    save = partial(planning.excuse, audit, user, auditor=user, department=get_object_or_404(Department, pk=department))
    back = resolve_url("campaigns:checklist", pk) + f"?department={department}"
    return form_page(request, forms.ReasonForm, save, title=_("Reason for auditing one’s own department"), back=back)


def close(request: Request, pk: int) -> HttpResponse:
    audit = led_audit(request, pk)
    return form_page(
        request,
        forms.ClosingForm,
        partial(lifecycle.close, audit, request.user),
        instance=audit,
        title=audit.words["close"],
        back=audit,
        template="campaigns/close.html",
        context={
            "ends": lifecycle.loose_ends(audit),
            "departments": [each for each in audit.items.by_department() if each["audited"] < each["total"]],
            "plans": audit.kind == Audit.Kind.INTERNAL and audit.is_open,
            "has_observations": lifecycle.plain_observations(audit, request.user).exists,
            "submit": _("Close and submit for approval"),
        },
    )


@require_POST
def raise_observations(request: Request, pk: int) -> HttpResponse:
    lifecycle.raise_observations(visible_audit(request, pk), request.user)
    return redirect("campaigns:close", pk)


def write_report(request: Request, pk: int) -> HttpResponse:
    audit = led_audit(request, pk)
    save = partial(lifecycle.write_report, audit, request.user)
    return form_page(request, forms.ReportForm, save, instance=audit, title=_("Summary and conclusion"), back=audit)


@require_POST
def approve(request: Request, pk: int) -> HttpResponse:
    return redirect(lifecycle.approve(visible_audit(request, pk), request.user))


def reopen(request: Request, pk: int) -> HttpResponse:
    audit = visible_audit(request, pk)
    require(lifecycle.may_reopen(audit, request.user))
    save, context = partial(lifecycle.reopen, audit, request.user), {"intro": audit.title, "submit": _("Reopen")}
    return form_page(request, forms.ReasonForm, save, title=_("Reopen"), back=audit, context=context)
