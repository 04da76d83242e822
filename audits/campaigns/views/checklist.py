"""The checklist page and the pages of a single row."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Department, Request
from audits.actions.forms import ActionForm
from audits.campaigns import checklist_page, recording
from audits.campaigns.forms.checklist import RowFilters, RowQuestionForm
from audits.campaigns.models import Audit, Finding, Item
from audits.campaigns.models.items import SYMBOLS
from audits.campaigns.unseen_changes import latest_change
from audits.campaigns.views.getters import audit_context, seen_change, visible_audit, visible_item
from audits.common.errors import require
from audits.common.pages import form_page, page_of, seen_version

ROWS_A_PAGE = 150


def _rows_context(request: Request, audit: Audit, items: Sequence[Item], cursor: int) -> dict[str, object]:
    editable = audit.is_open and audit.may_record(request.user)
    return audit_context(request, audit) | {
        "groups": checklist_page.row_groups(audit, items, request.user),
        "editable": editable,
        "barred": audit.barred_departments(request.user) if editable else (),
        "verdicts": [(verdict.value, SYMBOLS[verdict], str(verdict.label)) for verdict in audit.verdicts],
        "cursor": cursor,
        "all_departments": Department.objects.all(),
        "grades": Finding.Grade.choices,
    }


def rows(request: Request, pk: int) -> HttpResponse:
    audit, cursor = visible_audit(request, pk), latest_change()
    filters = RowFilters(request.GET, audit, request.user)
    page = page_of(request, filters.items(), ROWS_A_PAGE)
    context = _rows_context(request, audit, list(page), cursor)
    return render(
        request,
        "campaigns/checklist.html",
        context | {"filters": filters, "page": page, "tally": filters.in_view().tally()},
    )


def item(request: Request, pk: int) -> HttpResponse:
    cursor, item = latest_change(), visible_item(request, pk)
    context = _rows_context(request, item.audit, [item], cursor)
    return render(
        request, "campaigns/item.html", context | {"row": item, "may_assign": recording.may_assign(item, request.user)}
    )


def add_question(request: Request, pk: int) -> HttpResponse:
    audit = visible_audit(request, pk)
    require(audit.may_record(request.user))

    def save(**values: Any) -> str:
        return recording.add_question(audit, request.user, **values).checklist_url

    initial = {"department": request.GET.get("department"), "clauses": request.GET.getlist("clause")}
    back = resolve_url("campaigns:checklist", pk)
    return form_page(request, RowQuestionForm, save, initial=initial, title=_("Add a question"), back=back)


def edit_question(request: Request, pk: int) -> HttpResponse:
    last_change, item = latest_change(), visible_item(request, pk)
    require(item.audit.may_record(request.user))
    question = _("Delete this row, with the text and citations beside it? They stay in the audit’s history.")
    return form_page(
        request,
        RowQuestionForm,
        partial(recording.edit_question, item, request.user),
        instance=item,
        title=_("Edit the question"),
        back=item,
        template="campaigns/form_with_delete.html",
        context={"delete_route": "campaigns:delete_question", "delete_question": question, "last_change": last_change},
    )


@require_POST
def delete_question(request: Request, pk: int) -> HttpResponse:
    item = visible_item(request, pk)
    recording.delete_question(item, request.user, version=seen_version(request), last_change=seen_change(request))
    return redirect("campaigns:checklist", item.audit_id)


def assign_action(request: Request, pk: int) -> HttpResponse:
    item = visible_item(request, pk)
    require(recording.may_assign(item, request.user))
    save = partial(recording.assign_action, item, request.user)
    context = {"intro": item.notes}
    return form_page(request, ActionForm, save, title=_("Add an action"), back=item, acts_on=item, context=context)
