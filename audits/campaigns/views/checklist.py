"""The checklist page, saving a row from it, and the pages of a single row."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db.models import Max
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render, resolve_url
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.actions.forms import ActionForm
from audits.campaigns import checklist_page, recording
from audits.campaigns.forms.checklist import RowFilters, RowQuestionForm
from audits.campaigns.models import Audit, Item
from audits.campaigns.models.items import SYMBOLS
from audits.campaigns.views.getters import audit_context, visible_audit, visible_item
from audits.common.errors import StaleWrite, require
from audits.common.models import Change
from audits.common.pages import form_page, page_of

ROWS_A_PAGE = 150
MOST_CHANGES_READ = 5000
SAVED_FIELDS = ("notes", "verdict")


def _latest_change() -> int:
    """The `cursor` from which a page asks for later changes. Read it before the rows, so that none is missed."""
    return Change.objects.aggregate(last=Max("id", default=0))["last"]


def _rows_context(request: Request, audit: Audit, items: Sequence[Item], cursor: int) -> dict[str, object]:
    editable = audit.is_open and audit.may_record(request.user)
    return audit_context(request, audit) | {
        "groups": checklist_page.row_groups(audit, items, request.user),
        "editable": editable,
        "barred": audit.barred_departments(request.user) if editable else (),
        "verdicts": [(verdict.value, SYMBOLS[verdict], str(verdict.label)) for verdict in audit.verdicts],
        "cursor": cursor,
    }


def rows(request: Request, pk: int) -> HttpResponse:
    audit, cursor = visible_audit(request, pk), _latest_change()
    filters = RowFilters(request.GET, audit, request.user)
    page = page_of(request, filters.items(), ROWS_A_PAGE)
    context = _rows_context(request, audit, list(page), cursor)
    return render(
        request,
        "campaigns/checklist.html",
        context | {"filters": filters, "page": page, "tally": filters.in_view().tally()},
    )


def item(request: Request, pk: int) -> HttpResponse:
    cursor, item = _latest_change(), visible_item(request, pk)
    context = _rows_context(request, item.audit, [item], cursor)
    return render(
        request, "campaigns/item.html", context | {"row": item, "may_assign": recording.may_assign(item, request.user)}
    )


def _row_json(item: Item) -> dict[str, object]:
    return {"id": item.pk, "version": item.version, "notes": item.notes, "verdict": item.verdict}


def live(request: Request, pk: int) -> JsonResponse:
    """State, progress, and the rows that have changed since the `cursor`."""
    audit, cursor = visible_audit(request, pk), _latest_change()
    filters = RowFilters(request.GET, audit, request.user)
    asked = request.GET.get("cursor", "")
    since = int(asked) if asked.isdecimal() else cursor
    changes = Change.objects.filter(id__gt=since).order_by().values_list("model", "record_id")[:MOST_CHANGES_READ]
    # The model is compared here, so that the database searches by id and not by model.
    changed = {record_id for model, record_id in changes if model == Item._meta.label_lower}
    items = list(filters.visible.filter(pk__in=changed))
    files = checklist_page.files_of(items)
    states = [
        _row_json(each) | {"files": render_to_string("evidence/files.html", {"files": files[each.pk]})}
        for each in items
    ]
    return JsonResponse({"cursor": cursor, "state": audit.state, "tally": filters.in_view().tally(), "rows": states})


@require_POST
def save(request: Request, pk: int) -> JsonResponse:
    item, posted = visible_item(request, pk), request.POST
    seen = {name: posted.get(f"seen_{name}", "") for name in SAVED_FIELDS}
    values: dict[str, Any] = {name: posted[name] for name in SAVED_FIELDS if name in posted}
    try:
        stored = recording.record(item, request.user, seen=seen, **values)
    except StaleWrite as stale:
        item.refresh_from_db()
        return JsonResponse(
            {"error": str(stale), "theirs": _row_json(item), "by": str(item.recorded_by or "")}, status=409
        )
    return JsonResponse(_row_json(stored))


def add_question(request: Request, pk: int) -> HttpResponse:
    audit = visible_audit(request, pk)
    require(audit.may_record(request.user))

    def save(**values: Any) -> str:
        return recording.add_question(audit, request.user, **values).checklist_url

    initial = {"department": request.GET.get("department"), "clauses": request.GET.getlist("clause")}
    back = resolve_url("campaigns:checklist", pk)
    return form_page(request, RowQuestionForm, save, initial=initial, title=_("Add a question"), back=back)


def edit_question(request: Request, pk: int) -> HttpResponse:
    item = visible_item(request, pk)
    require(item.audit.may_record(request.user))
    save = partial(recording.edit_question, item, request.user)
    title = _("Edit the question")
    return form_page(
        request, RowQuestionForm, save, instance=item, title=title, back=item, delete="campaigns:delete_question"
    )


@require_POST
def delete_question(request: Request, pk: int) -> HttpResponse:
    item = visible_item(request, pk)
    recording.delete_question(item, request.user)
    return redirect("campaigns:checklist", item.audit_id)


def assign_action(request: Request, pk: int) -> HttpResponse:
    item = visible_item(request, pk)
    require(recording.may_assign(item, request.user))
    save = partial(recording.assign_action, item, request.user)
    return form_page(request, ActionForm, save, title=_("Add an action"), back=item, context={"intro": item.notes})
